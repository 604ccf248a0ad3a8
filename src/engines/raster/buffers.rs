//! A tile's visibility buffers: what is nearest at one sample of each pixel.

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
    /// For each block of 8×8 pixels, in rows.
    pub blocks: [[Block; TILE_WIDTH / LANES]; TILE_HEIGHT / LANES],
}

/// What is known of a block without looking at its pixels.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Empty,
    /// One body's triangle covers it.
    Whole(i32, i32),
    Mixed,
}

/// What eight pixels show. The body is `NOTHING` where there is none, and the triangle then 0.
#[derive(Clone, Copy)]
pub struct Seen<S: Simd> {
    pub body: Ints<S>,
    pub triangle: Ints<S>,
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    pub fn splat(simd: S, body: i32, triangle: i32) -> Self {
        Self { body: ints(simd, body), triangle: ints(simd, triangle) }
    }

    #[inline(always)]
    pub fn same_as(&self, other: Self) -> Mask<S> {
        self.body.simd_eq(other.body) & self.triangle.simd_eq(other.triangle)
    }
}

impl Buffers {
    /// Inlined, it would make every tile probe a large stack frame.
    #[cold]
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        let blocks = [[Block::Empty; _]; _];
        Box::new(Self { nearness: [UNCOVERED; CELLS], body: [0; CELLS], triangle: [0; CELLS], blocks })
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, area: Area) {
        self.mark(area, Block::Empty);
        for y in area.rows() {
            for x in area.columns().step_by(LANES) {
                store(floats(simd, UNCOVERED), &mut self.nearness, y * STRIDE + x);
            }
        }
    }

    #[inline(always)]
    pub fn mark(&mut self, area: Area, block: Block) {
        let [columns, rows] = area.blocks();
        self.blocks[rows].iter_mut().for_each(|row| row[columns.clone()].fill(block));
    }

    /// Covers eight pixels that show nothing yet.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, at: usize, nearness: Floats<S>, seen: Seen<S>) {
        let at = at.min(CELLS - LANES);
        store(nearness, &mut self.nearness, at);
        seen.body.store_slice(&mut self.body[at..at + LANES]);
        seen.triangle.store_slice(&mut self.triangle[at..at + LANES]);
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
        store(blend(wins, nearness, old), &mut self.nearness, at);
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
        let at = at.min(CELLS - LANES);
        let covered = load(simd, &self.nearness, at).simd_gt(UNCOVERED).to_vector();
        Seen {
            body: load_ints(simd, &self.body, at) | !covered,
            triangle: load_ints(simd, &self.triangle, at) & covered,
        }
    }
}
