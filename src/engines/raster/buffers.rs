//! A tile's visibility buffers: what is nearest at one sample of each pixel.

use std::ops::Range;

use super::bins::Area;
use crate::math::lanes::*;
use crate::visibility::NOTHING;

/// Wide tiles write long runs of the picture, and these still fit a core's second cache.
pub const TILE_WIDTH: usize = 256;
pub const TILE_HEIGHT: usize = 64;
/// Rows have room to spare, so that eight pixels can be read and written from any column.
pub const STRIDE: usize = TILE_WIDTH + LANES;
pub const CELLS: usize = STRIDE * TILE_HEIGHT;

/// The nearness of a pixel that nothing covers. Its body and triangle mean nothing.
const UNCOVERED: f32 = f32::NEG_INFINITY;

#[repr(C, align(32))]
pub struct Buffers {
    pub nearness: [f32; CELLS],
    body: [i32; CELLS],
    triangle: [i32; CELLS],
}

/// What eight pixels show. The body is `NOTHING` where there is none, and the triangle then 0.
#[derive(Clone, Copy)]
pub struct Seen<S: Simd> {
    pub body: Ints<S>,
    pub triangle: Ints<S>,
}

/// Eight cells in a row: their nearness, body and triangle.
type Eight<'a> = (&'a [f32], &'a [i32], &'a [i32]);

impl<S: Simd> Seen<S> {
    #[inline(always)]
    pub fn of(simd: S, (nearness, body, triangle): Eight<'_>) -> Self {
        let covered = load(simd, nearness, 0).simd_gt(UNCOVERED).to_vector();
        Self { body: load_ints(simd, body, 0) | !covered, triangle: load_ints(simd, triangle, 0) & covered }
    }

    #[inline(always)]
    pub fn splat(simd: S, body: i32, triangle: i32) -> Self {
        Self { body: ints(simd, body), triangle: ints(simd, triangle) }
    }

    #[inline(always)]
    pub fn same_as(&self, other: Self) -> Mask<S> {
        self.body.simd_eq(other.body) & self.triangle.simd_eq(other.triangle)
    }
}

impl Default for Buffers {
    fn default() -> Self {
        Self { nearness: [UNCOVERED; CELLS], body: [0; CELLS], triangle: [0; CELLS] }
    }
}

impl Buffers {
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, area: Area) {
        for y in area.rows() {
            for x in area.columns().step_by(LANES) {
                store(floats(simd, UNCOVERED), &mut self.nearness, y * STRIDE + x);
            }
        }
    }

    /// Whether every pixel of the area already shows something nearer.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, area: Area, nearness: f32) -> bool {
        for y in area.rows() {
            for x in area.columns().step_by(LANES) {
                if load(simd, &self.nearness, y * STRIDE + x).simd_le(nearness).any_true() {
                    return false;
                }
            }
        }
        true
    }

    /// The depth test, for the covered ones of the eight pixels from `at` onward. Of equals, the later wins.
    #[inline(always)]
    pub fn offer<S: Simd>(&mut self, at: usize, covered: Mask<S>, nearness: Floats<S>, seen: Seen<S>) {
        let (simd, at) = (nearness.simd, at.min(CELLS - LANES));
        let old = load(simd, &self.nearness, at);
        let wins = covered & nearness.simd_ge(old);
        store(wins.select(nearness, old), &mut self.nearness, at);
        wins.select(seen.body, load_ints(simd, &self.body, at)).store_slice(&mut self.body[at..at + LANES]);
        wins.select(seen.triangle, load_ints(simd, &self.triangle, at))
            .store_slice(&mut self.triangle[at..at + LANES]);
    }

    /// The same for one pixel.
    #[inline(always)]
    pub fn offer_one(&mut self, at: usize, nearness: f32, body: i32, triangle: i32) {
        // A loser is written to a spare cell, which is quicker than a branch that cannot be predicted.
        let at = at.min(CELLS - 1);
        let at = std::hint::select_unpredictable(nearness >= self.nearness[at], at, CELLS - 1);
        (self.nearness[at], self.body[at], self.triangle[at]) = (nearness, body, triangle);
    }

    #[inline(always)]
    pub fn are_empty<S: Simd>(&self, simd: S, at: usize) -> bool {
        !load(simd, &self.nearness, at).simd_gt(UNCOVERED).any_true()
    }

    /// One pixel's body, triangle and nearness.
    #[inline(always)]
    pub fn one(&self, at: usize) -> (i32, i32, f32) {
        let nearness = self.nearness[at];
        if nearness > UNCOVERED {
            (self.body[at], self.triangle[at], nearness)
        } else {
            (NOTHING, 0, nearness)
        }
    }

    #[inline(always)]
    pub fn seen<S: Simd>(&self, simd: S, at: usize) -> Seen<S> {
        Seen::of(
            simd,
            (&self.nearness[at..at + LANES], &self.body[at..at + LANES], &self.triangle[at..at + LANES]),
        )
    }

    #[inline(always)]
    pub fn eights(&self, cells: Range<usize>) -> impl Iterator<Item = Eight<'_>> {
        let numbers = self.body[cells.clone()]
            .chunks_exact(LANES)
            .zip(self.triangle[cells.clone()].chunks_exact(LANES));
        self.nearness[cells]
            .chunks_exact(LANES)
            .zip(numbers)
            .map(|(nearness, (body, triangle))| (nearness, body, triangle))
    }
}
