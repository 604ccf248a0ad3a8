//! From the buffers to the picture, with one sample for each pixel.

use super::bins::Area;
use super::buffers::{Buffers, STRIDE, Seen};
use super::painter::{Painter, Spots};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::Tile;
use crate::visibility::NOTHING;

const PALETTE: usize = 32;

/// The colours of the last triangles shaded, for frames in which each triangle has just one.
struct Palette {
    /// Each a body and a triangle.
    keys: [(i32, i32); PALETTE],
    colours: [Vec3; PALETTE],
}

impl Painter<'_> {
    #[simd]
    pub fn resolve<S: Simd>(&mut self, simd: S, buffers: &Buffers, area: Area, tile: &mut Tile<'_>) {
        let (shot, left, top) = (self.shot, tile.columns.start, tile.rows.start);
        let is_flat = shot.is_flat();
        let mut palette = Palette { keys: [(NOTHING, 0); PALETTE], colours: [Vec3::ZERO; PALETTE] };
        for row in area.rows() {
            let (y, mut column, end) = (top + row, area.columns().start, area.columns().end);
            while column < end {
                let seen = buffers.seen(simd, row * STRIDE + column);
                let (start, first) = (column, (seen.body[0], seen.triangle[0]));
                let alike = Seen::splat(simd, first.0, first.1);
                let colour = if is_flat { palette.find(first) } else { None };
                if first.0 == NOTHING || colour.is_some() {
                    while column < end && buffers.seen(simd, row * STRIDE + column).same_as(alike).all_true()
                    {
                        column += LANES;
                    }
                }
                if column > start {
                    let run = left + start..(left + column).min(tile.columns.end);
                    match colour.filter(|_| first.0 != NOTHING) {
                        Some(colour) => tile.fill(run, y..y + 1, [colour.x, colour.y, colour.z, 1.0]),
                        None => shot.develop_background(simd, tile, run, y..y + 1),
                    }
                    continue;
                }
                let colours = match if is_flat { palette.find_all(seen) } else { None } {
                    Some(colours) => colours,
                    None => {
                        let spots = Spots {
                            x: lane_numbers(simd) + (left + column) as i32,
                            y: ints(simd, y as i32),
                            within: [floats(simd, 0.5); 2],
                            seen,
                            nearness: load(simd, &buffers.nearness, row * STRIDE + column),
                            sample: 0,
                        };
                        let colours = self.shade(simd, &spots);
                        if is_flat {
                            palette.keep(seen, colours);
                        }
                        colours
                    }
                };
                shot.develop(
                    tile,
                    (left + column, y),
                    colours,
                    only(seen.body.simd_gt(NOTHING), floats(simd, 1.0)),
                );
                column += LANES;
            }
        }
    }
}

impl Palette {
    fn slot((body, triangle): (i32, i32)) -> usize {
        body.wrapping_mul(5).wrapping_add(triangle) as usize % PALETTE
    }

    #[inline(always)]
    fn find(&self, key: (i32, i32)) -> Option<Vec3> {
        (self.keys[Self::slot(key)] == key).then(|| self.colours[Self::slot(key)])
    }

    #[inline(always)]
    fn find_all<S: Simd>(&self, seen: Seen<S>) -> Option<Vec3s<S>> {
        let simd = seen.body.simd;
        let (mut colours, mut waiting) = (Vec3s::zero(simd), LaneSet::of(seen.body.simd_gt(NOTHING)));
        while let Some(lane) = waiting.first() {
            let key = (seen.body[lane], seen.triangle[lane]);
            let lanes = seen.same_as(Seen::splat(simd, key.0, key.1));
            colours = Vec3s::select(lanes, Vec3s::splat(simd, self.find(key)?), colours);
            waiting.remove(LaneSet::of(lanes));
        }
        Some(colours)
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, seen: Seen<S>, colours: Vec3s<S>) {
        for lane in LaneSet::of(seen.body.simd_gt(NOTHING)) {
            let key = (seen.body[lane], seen.triangle[lane]);
            (self.keys[Self::slot(key)], self.colours[Self::slot(key)]) = (key, colours.lane(lane));
        }
    }
}
