//! Copying a map's tiles into packed planes. Most pixels of a game are tiles, so they never become floats on the way.

use std::ops::Range;

use super::compositor::{Compositor, Paint};
use super::gbuffer::unpacked_normal;
use super::samples::{SampleGrid, TILE, TILE_PIXELS};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3};
use crate::picture::channels;
use crate::stage_setup::maps::{FLAT, PackedTile, PlacedMap};

/// A sample on the border between two texels takes the later one, however its place was rounded.
const NUDGE: f64 = 1e-6;

/// A tile's premultiplied colours and its normals, and its layers unless that is empty.
pub struct PackedPlanes<'a> {
    pub albedo: &'a mut [i32],
    pub normals: &'a mut [i32],
    pub layers: &'a mut [u8],
}

/// Whether [`PackedPlanes::paint`] gives the map its whole look.
pub fn is_plain(PlacedMap { map, .. }: &PlacedMap) -> bool {
    (map.tint, map.opacity, map.unlit, map.gloss) == ([1.0; 3], 1.0, false, 0.0)
}

impl PackedPlanes<'_> {
    #[simd]
    pub fn paint<S: Simd>(&mut self, _simd: S, placed: &PlacedMap, grid: &SampleGrid) {
        let ([width, height], matrix) =
            (placed.map.cell_size().map(|side| side as usize), placed.to_texels.matrix2);
        let (first, across, down) = (
            placed.to_texels.transform_point2(grid.first) + NUDGE,
            matrix.x_axis * grid.pixel.x,
            matrix.y_axis * grid.pixel.y,
        );
        let tile_at = |column: usize, row: usize| {
            let place = row.checked_mul(placed.columns)?.checked_add(column)?;
            placed.tiles.get(place).filter(|_| column < placed.columns)?.as_deref()
        };
        // The cell and the texel within it, along one axis.
        let split = |texels: f64, side: usize| {
            if texels < 0.0 {
                (usize::MAX, 0)
            } else {
                ((texels as u32 / side as u32) as usize, (texels as u32 % side as u32) as usize)
            }
        };
        if across.y != 0.0 {
            for (row, column) in
                (0..grid.rows).flat_map(|row| (0..grid.columns).map(move |column| (row, column)))
            {
                let DVec2 { x, y } = first + across * column as f64 + down * row as f64;
                let ((cell_column, x), (cell_row, y)) = (split(x, width), split(y, height));
                if let Some(tile) = tile_at(cell_column, cell_row) {
                    self.put(row * TILE + column, tile, y * width + x, placed.map.layer);
                }
            }
            return;
        }
        let xs: [_; TILE] = std::array::from_fn(|column| split(first.x + across.x * column as f64, width));
        let ys: [_; TILE] = std::array::from_fn(|row| split(first.y + down.y * row as f64, height));
        for rows in runs(&ys[..grid.rows]) {
            for columns in runs(&xs[..grid.columns]) {
                let Some(tile) = tile_at(xs[columns.start].0, ys[rows.start].0) else { continue };
                for row in rows.clone() {
                    let (line, targets) =
                        (ys[row].1 * width, row * TILE + columns.start..row * TILE + columns.end);
                    if !tile.is_opaque {
                        targets
                            .zip(&xs[columns.clone()])
                            .for_each(|(at, (_, x))| self.put(at, tile, line + x, placed.map.layer));
                        continue;
                    }
                    for (plane, texels) in
                        [(&mut *self.albedo, &tile.albedo), (&mut *self.normals, &tile.normals)]
                    {
                        let (plane, texels) = (&mut plane[targets.clone()], &texels[line..]);
                        match across.x == 1.0 {
                            true => plane.copy_from_slice(&texels[xs[columns.start].1..][..plane.len()]),
                            false => plane
                                .iter_mut()
                                .zip(&xs[columns.clone()])
                                .for_each(|(pixel, (_, x))| *pixel = texels[*x]),
                        }
                    }
                    self.layers.get_mut(targets).into_iter().for_each(|layers| layers.fill(placed.map.layer));
                }
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, at: usize, tile: &PackedTile, texel: usize, layer: u8) {
        let (new, old) = (tile.albedo[texel].to_le_bytes(), self.albedo[at].to_le_bytes());
        let over = |channel: usize| {
            new[channel] + ((u16::from(old[channel]) * u16::from(!new[3]) + 127) / 255) as u8
        };
        match new[3] {
            0 => return,
            u8::MAX => self.albedo[at] = tile.albedo[texel],
            _ => self.albedo[at] = i32::from_le_bytes([0, 1, 2, 3].map(over)),
        }
        if new[3] >= 128 || old[3] == 0 {
            self.normals[at] = tile.normals[texel];
            self.layers.get_mut(at).into_iter().for_each(|own| *own = layer);
        }
    }
}

/// The ranges of places that lie in one cell.
fn runs(places: &[(usize, usize)]) -> impl Iterator<Item = Range<usize>> {
    places
        .chunk_by(|a, b| a.0 == b.0)
        .scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start))
}

/// Lays a map over floats, through spare planes.
#[simd]
pub fn blend<S: Simd>(
    simd: S,
    placed: &PlacedMap,
    grid: &SampleGrid,
    [albedo, normals]: [&mut [i32]; 2],
    compositor: &mut Compositor,
) {
    albedo.fill(0);
    normals.fill(FLAT);
    PackedPlanes { albedo, normals, layers: &mut [] }.paint(simd, placed, grid);
    let (map, scale) = (&placed.map, placed.map.opacity / 255.0);
    for at in (0..TILE_PIXELS).step_by(LANES) {
        let (colour, alpha) = channels(load_ints(simd, albedo, at));
        if alpha.simd_gt(0.0).any_true() {
            let normal = if map.unlit { None } else { Some(unpacked_normal(load_ints(simd, normals, at))) };
            let (colour, alpha) = (colour * (Vec3::from(map.tint) * scale), alpha * scale);
            compositor.blend_over(at, Paint { colour, alpha, normal, layer: map.layer, gloss: map.gloss });
        }
    }
}
