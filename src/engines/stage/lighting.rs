//! Adding up the light in one tile.

use super::ground::Ground;
use super::place::{CELLS, Place, Planes, TILE, columns_from};
use super::umbra::{Bands, Pixels};
use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, Vec3s};
use crate::stage_setup::Torch;
use crate::stage_setup::shadow::{Overlap, Window};

#[derive(Default)]
pub struct Lighting {
    light: Planes,
    normals: Planes,
    /// The shadows that cross each square that is being worked on, the largest square's first.
    lists: Vec<u32>,
}

/// One torch on one tile.
struct Beam<'a> {
    torch: &'a Torch,
    ground: &'a Ground,
    /// The tile's first sample, measured from the light.
    first: Vec2,
    pixel: Vec2,
    size: [usize; 2],
}

/// Pixels of a tile.
#[derive(Clone, Copy)]
struct Square {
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
        torches: impl ExactSizeIterator<Item = &'a Torch>,
        ground: &Ground,
        place: &Place,
    ) {
        self.light.fill(ambient);
        if torches.len() == 0 {
            return;
        }
        for at in (0..CELLS).step_by(LANES) {
            self.normals.set(at, ground.normal(simd, at));
        }
        let mut bands = Bands::new(simd);
        for torch in torches {
            let first = (place.first - torch.position).as_vec2();
            let beam = Beam {
                torch,
                ground,
                first,
                pixel: place.pixel.as_vec2(),
                size: [place.columns, place.rows],
            };
            self.lists.clear();
            self.lists.extend(0..torch.shadows.len() as u32);
            self.light_square(simd, &beam, Square { column: 0, row: 0, side: TILE }, 0, &mut bands);
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        self.light.get(simd, at)
    }

    /// The shadows that may cross it are those of the list from `outer` onward.
    #[simd]
    fn light_square<S: Simd>(
        &mut self,
        simd: S,
        beam: &Beam<'_>,
        square: Square,
        outer: usize,
        bands: &mut Bands<S>,
    ) {
        let (torch, inner) = (beam.torch, self.lists.len());
        let low = beam.first + Vec2::new(square.column as f32, square.row as f32) * beam.pixel;
        let high = low + beam.pixel * (square.side - 1) as f32;
        let window = Window::new(simd, [low, high]);
        if low.max(-high).max(Vec2::ZERO).length_squared() >= torch.reach * torch.reach
            || matches!(torch.fence.overlap(simd, &window), Overlap::None)
        {
            return;
        }
        for listed in outer..inner {
            let number = self.lists[listed];
            let shadow = &torch.shadows[number as usize];
            match shadow.fence.overlap(simd, &window) {
                Overlap::None => {}
                Overlap::Whole if shadow.spared[0].cmpgt(high).any() || shadow.spared[1].cmplt(low).any() => {
                    return self.lists.truncate(inner);
                }
                _ => self.lists.push(number),
            }
        }
        let is_at_rim = low.abs().max(high.abs()).length_squared() > torch.reach * torch.reach;
        if self.lists.len() == inner && torch.captor.is_none() && !(is_at_rim && square.side > 2 * LANES) {
            self.add_unshaded(simd, beam, square);
        } else if square.side == LANES {
            self.add_shaded(simd, beam, square, inner, bands);
        } else {
            let side = square.side / 2;
            for (right, down) in [(0, 0), (side, 0), (0, side), (side, side)] {
                let (column, row) = (square.column + right, square.row + down);
                if column < beam.size[0] && row < beam.size[1] {
                    self.light_square(simd, beam, Square { column, row, side }, inner, bands);
                }
            }
        }
        self.lists.truncate(inner);
    }

    #[simd]
    fn add_unshaded<S: Simd>(&mut self, simd: S, beam: &Beam<'_>, square: Square) {
        // Copies can stay in registers, since no store can change them.
        let (glow, colour, first, pixel) =
            (beam.torch.glow(), Vec3s::splat(simd, beam.torch.colour), beam.first, beam.pixel);
        let (light, normals) = (self.light.groups_mut(), self.normals.groups());
        for column in (square.column..square.column + square.side).step_by(LANES) {
            let (x, mut rows) =
                (columns_from(simd, column) * pixel.x + first.x, floats(simd, square.row as f32));
            for row in square.row..square.row + square.side {
                let group = (row * TILE + column) % CELLS / LANES;
                let strength = glow.strength(x, rows * pixel.y + first.y, normals[group].get(simd));
                light[group].set(light[group].get(simd) + colour * strength);
                rows += 1.0;
            }
        }
    }

    /// For a square of 8×8 pixels, and the shadows from `listed` onward.
    #[simd]
    fn add_shaded<S: Simd>(
        &mut self,
        simd: S,
        beam: &Beam<'_>,
        square: Square,
        listed: usize,
        bands: &mut Bands<S>,
    ) {
        let (torch, shadows) = (beam.torch, &self.lists[listed..]);
        let (opaque, tinted) = shadows
            .split_at(shadows.partition_point(|&shadow| torch.shadows[shadow as usize].tint == Vec3::ZERO));
        let (x, ys) = (
            columns_from(simd, square.column) * beam.pixel.x + beam.first.x,
            columns_from(simd, square.row) * beam.pixel.y + beam.first.y,
        );
        let (first, mut rows) =
            (square.row * TILE + square.column, [Pixels { x, y: x, owner: ints(simd, 0) }; LANES]);
        for (row, pixels) in rows.iter_mut().enumerate() {
            (pixels.y, pixels.owner) = (floats(simd, ys[row]), beam.ground.owner(simd, first + row * TILE));
        }
        let (hidden, glow) = (Pixels::hidden_in(&rows, torch, opaque, bands), torch.glow());
        for (row, pixels) in rows.iter().enumerate() {
            let (at, mut colour) = (first + row * TILE, Vec3s::splat(simd, torch.colour));
            let mut strength = glow.strength(x, pixels.y, self.normals.get(simd, at));
            if let Some(captor) = torch.captor {
                strength = only(pixels.owner.simd_eq(captor), strength);
            }
            if !tinted.is_empty() {
                colour = colour * pixels.tint(simd, torch, tinted, bands);
            }
            self.light.set(at, self.light.get(simd, at) + colour * (strength - strength * hidden[row]));
        }
    }
}
