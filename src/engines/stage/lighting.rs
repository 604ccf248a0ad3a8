//! Accumulating the light in one tile, with a quadtree that culls shadows.

use super::gbuffer::GBuffer;
use super::penumbra::{Intervals, Receivers};
use super::samples::{Planes, SampleGrid, TILE, TILE_PIXELS, columns_from};
use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, Vec3s};
use crate::stage_setup::Light2d;
use crate::stage_setup::shadow::{CullRect, Overlap};

#[derive(Default)]
pub struct Lighting {
    sums: Planes,
    normals: Planes,
    /// A stack of lists: the shadows that overlap each quadtree node on the current path, the root's first.
    shadow_stack: Vec<u32>,
}

/// One light on one tile.
struct TileLight<'a> {
    light: &'a Light2d,
    gbuffer: &'a GBuffer,
    /// The tile's first sample, relative to the light.
    first: Vec2,
    pixel: Vec2,
    size: [usize; 2],
}

/// A node of the quadtree, in the tile's pixels.
#[derive(Clone, Copy)]
struct Quad {
    column: usize,
    row: usize,
    side: usize,
}

impl Lighting {
    #[inline(always)]
    pub fn gather<'a, S: Simd>(
        &mut self,
        simd: S,
        ambient: Vec3,
        lights: impl Iterator<Item = &'a Light2d>,
        gbuffer: &GBuffer,
        grid: &SampleGrid,
    ) {
        self.sums.fill(ambient);
        let mut lights = lights.peekable();
        if lights.peek().is_none() {
            return;
        }
        for at in (0..TILE_PIXELS).step_by(LANES) {
            self.normals.set(at, gbuffer.normal(simd, at));
        }
        let mut intervals = Intervals::new(simd);
        for light in lights {
            let first = (grid.first - light.position).as_vec2();
            let tile = TileLight {
                light,
                gbuffer,
                first,
                pixel: grid.pixel.as_vec2(),
                size: [grid.columns, grid.rows],
            };
            self.shadow_stack.clear();
            self.shadow_stack.extend(0..light.shadows.len() as u32);
            self.light_quad(simd, &tile, Quad { column: 0, row: 0, side: TILE }, 0, &mut intervals);
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        self.sums.get(simd, at)
    }

    /// Lights a node. `shadow_stack[parent_start..]` lists the shadows that may overlap it.
    #[simd]
    fn light_quad<S: Simd>(
        &mut self,
        simd: S,
        tile: &TileLight<'_>,
        quad: Quad,
        parent_start: usize,
        intervals: &mut Intervals<S>,
    ) {
        let (light, start) = (tile.light, self.shadow_stack.len());
        let low = tile.first + Vec2::new(quad.column as f32, quad.row as f32) * tile.pixel;
        let high = low + tile.pixel * (quad.side - 1) as f32;
        let rect = CullRect::new(simd, [low, high]);
        if low.max(-high).max(Vec2::ZERO).length_squared() >= light.emission.range * light.emission.range
            || matches!(light.cone_bounds.overlap(simd, &rect), Overlap::None)
        {
            return;
        }
        for slot in parent_start..start {
            let index = self.shadow_stack[slot];
            let shadow = &light.shadows[index as usize];
            match shadow.bounds.overlap(simd, &rect) {
                Overlap::None => {}
                Overlap::Whole
                    if shadow.caster_bounds[0].cmpgt(high).any()
                        || shadow.caster_bounds[1].cmplt(low).any() =>
                {
                    // The node lies wholly in this shadow's umbra.
                    return self.shadow_stack.truncate(start);
                }
                _ => self.shadow_stack.push(index),
            }
        }
        let is_at_rim =
            low.abs().max(high.abs()).length_squared() > light.emission.range * light.emission.range;
        if self.shadow_stack.len() == start
            && light.enclosing_caster.is_none()
            && !(is_at_rim && quad.side > 2 * LANES)
        {
            self.add_unshadowed(simd, tile, quad);
        } else if quad.side == LANES {
            self.add_shadowed(simd, tile, quad, start, intervals);
        } else {
            let side = quad.side / 2;
            for (right, down) in [(0, 0), (side, 0), (0, side), (side, side)] {
                let (column, row) = (quad.column + right, quad.row + down);
                if column < tile.size[0] && row < tile.size[1] {
                    self.light_quad(simd, tile, Quad { column, row, side }, start, intervals);
                }
            }
        }
        self.shadow_stack.truncate(start);
    }

    #[simd]
    fn add_unshadowed<S: Simd>(&mut self, simd: S, tile: &TileLight<'_>, quad: Quad) {
        // Local copies can stay in registers, since no store can alias them.
        let (emission, colour, first, pixel) =
            (tile.light.emission, Vec3s::splat(simd, tile.light.colour), tile.first, tile.pixel);
        let (sums, normals) = (self.sums.groups_mut(), self.normals.groups());
        for column in (quad.column..quad.column + quad.side).step_by(LANES) {
            let (x, mut rows) =
                (columns_from(simd, column) * pixel.x + first.x, floats(simd, quad.row as f32));
            for row in quad.row..quad.row + quad.side {
                let group = (row * TILE + column) % TILE_PIXELS / LANES;
                let normal = normals[group].get(simd);
                let irradiance =
                    emission.irradiance(x, rows * pixel.y + first.y, [normal.x, normal.y, normal.z]);
                sums[group].set(sums[group].get(simd) + colour * irradiance);
                rows += 1.0;
            }
        }
    }

    /// Lights a leaf of 8×8 pixels, testing each against the shadows in `shadow_stack[start..]`.
    #[simd]
    fn add_shadowed<S: Simd>(
        &mut self,
        simd: S,
        tile: &TileLight<'_>,
        quad: Quad,
        start: usize,
        intervals: &mut Intervals<S>,
    ) {
        let (light, shadows) = (tile.light, &self.shadow_stack[start..]);
        let (opaque, tinted) = shadows
            .split_at(shadows.partition_point(|&shadow| light.shadows[shadow as usize].tint == Vec3::ZERO));
        let (x, ys) = (
            columns_from(simd, quad.column) * tile.pixel.x + tile.first.x,
            columns_from(simd, quad.row) * tile.pixel.y + tile.first.y,
        );
        let (first, mut rows) =
            (quad.row * TILE + quad.column, [Receivers { x, y: x, caster_id: ints(simd, 0) }; LANES]);
        for (row, pixels) in rows.iter_mut().enumerate() {
            (pixels.y, pixels.caster_id) =
                (floats(simd, ys[row]), tile.gbuffer.caster_id(simd, first + row * TILE));
        }
        let (occlusion, emission) =
            (Receivers::block_occlusion(&rows, light, opaque, intervals), light.emission);
        for (row, pixels) in rows.iter().enumerate() {
            let (at, mut colour) = (first + row * TILE, Vec3s::splat(simd, light.colour));
            let normal = self.normals.get(simd, at);
            let mut irradiance = emission.irradiance(x, pixels.y, [normal.x, normal.y, normal.z]);
            if let Some(enclosing_caster) = light.enclosing_caster {
                irradiance = only(pixels.caster_id.simd_eq(enclosing_caster), irradiance);
            }
            if !tinted.is_empty() {
                colour *= pixels.transmittance(simd, light, tinted, intervals);
            }
            self.sums.set(at, self.sums.get(simd, at) + colour * (irradiance - irradiance * occlusion[row]));
        }
    }
}
