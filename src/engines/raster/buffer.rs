//! A tile's visibility buffer: the depth, instance and triangle that are nearest at one sample of each pixel (Burns and
//! Hunt, "The Visibility Buffer", 2013).

use super::pixel_rect::PixelRect;
use crate::math::lanes::*;
use crate::visibility::NOTHING;

/// Wide tiles write long runs of the picture, and these still fit a core's L2 cache.
pub const TILE_WIDTH: usize = 256;
pub const TILE_HEIGHT: usize = 64;
/// Rows have room to spare, so that eight pixels can be read and written from any column.
pub const STRIDE: usize = TILE_WIDTH + LANES;
pub const CELLS: usize = STRIDE * TILE_HEIGHT;

/// The inverse depth of a pixel that nothing covers. Its instance and triangle mean nothing.
const UNCOVERED: f32 = f32::NEG_INFINITY;

#[repr(C, align(32))]
pub struct VisibilityBuffer {
    pub inv_depth: [f32; CELLS],
    instance: [i32; CELLS],
    triangle: [i32; CELLS],
}

/// What eight pixels show. The instance is `NOTHING` where there is none, and the triangle then 0.
#[derive(Clone, Copy)]
pub struct VisibilityId<S: Simd> {
    pub instance: Ints<S>,
    pub triangle: Ints<S>,
}

impl<S: Simd> VisibilityId<S> {
    #[inline(always)]
    pub fn splat(simd: S, instance: i32, triangle: i32) -> Self {
        Self { instance: ints(simd, instance), triangle: ints(simd, triangle) }
    }

    #[inline(always)]
    pub fn same_as(&self, other: Self) -> Mask<S> {
        self.instance.simd_eq(other.instance) & self.triangle.simd_eq(other.triangle)
    }
}

impl VisibilityBuffer {
    /// Inlined, it would make every tile probe a large stack frame.
    #[cold]
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::new(Self { inv_depth: [UNCOVERED; CELLS], instance: [0; CELLS], triangle: [0; CELLS] })
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, area: PixelRect) {
        for y in area.rows() {
            for x in area.columns().step_by(LANES) {
                store(floats(simd, UNCOVERED), &mut self.inv_depth, y * STRIDE + x);
            }
        }
    }

    /// Empties the pixels that show something farther than this.
    #[inline(always)]
    pub fn clip<S: Simd>(&mut self, simd: S, area: PixelRect, inv_far: f32) {
        for y in area.rows() {
            for at in area.columns().step_by(LANES).map(|x| y * STRIDE + x) {
                let inv_depth = load(simd, &self.inv_depth, at);
                store(
                    inv_depth.simd_ge(inv_far).select(inv_depth, floats(simd, UNCOVERED)),
                    &mut self.inv_depth,
                    at,
                );
            }
        }
    }

    /// Whether every pixel of the area already shows something nearer.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, area: PixelRect, inv_depth: f32) -> bool {
        let columns = usize::from(area.low[0])..area.end[0].into();
        for y in area.rows() {
            for x in columns.clone().step_by(LANES) {
                let shows = load(simd, &self.inv_depth, y * STRIDE + x).simd_le(inv_depth);
                if (shows & first_lanes(simd, columns.end - x)).any_true() {
                    return false;
                }
            }
        }
        true
    }

    /// The depth test, for the covered ones of the eight pixels from `at` onward. Of equals, the later wins.
    #[inline(always)]
    pub fn depth_test<S: Simd>(
        &mut self,
        at: usize,
        covered: Mask<S>,
        inv_depth: Floats<S>,
        id: VisibilityId<S>,
    ) {
        let (simd, at) = (inv_depth.simd, at.min(CELLS - LANES));
        let old = load(simd, &self.inv_depth, at);
        let wins = covered & inv_depth.simd_ge(old);
        store(blend(wins, inv_depth, old), &mut self.inv_depth, at);
        wins.select(id.instance, load_ints(simd, &self.instance, at))
            .store_slice(&mut self.instance[at..at + LANES]);
        wins.select(id.triangle, load_ints(simd, &self.triangle, at))
            .store_slice(&mut self.triangle[at..at + LANES]);
    }

    /// The depth test for one pixel.
    #[inline(always)]
    pub fn depth_test_one(&mut self, at: usize, inv_depth: f32, instance: i32, triangle: i32) {
        // A hidden sample is written to a spare cell, which is quicker than a branch that cannot be predicted.
        let at = at.min(CELLS - 1);
        let at = std::hint::select_unpredictable(inv_depth >= self.inv_depth[at], at, CELLS - 1);
        (self.inv_depth[at], self.instance[at], self.triangle[at]) = (inv_depth, instance, triangle);
    }

    #[inline(always)]
    pub fn are_empty<S: Simd>(&self, simd: S, at: usize) -> bool {
        !load(simd, &self.inv_depth, at).simd_gt(UNCOVERED).any_true()
    }

    /// One pixel's instance, triangle and inverse depth.
    #[inline(always)]
    pub fn one(&self, at: usize) -> (i32, i32, f32) {
        let inv_depth = self.inv_depth[at];
        if inv_depth > UNCOVERED {
            (self.instance[at], self.triangle[at], inv_depth)
        } else {
            (NOTHING, 0, inv_depth)
        }
    }

    #[inline(always)]
    pub fn id<S: Simd>(&self, simd: S, at: usize) -> VisibilityId<S> {
        let at = at.min(CELLS - LANES);
        let covered = load(simd, &self.inv_depth, at).simd_gt(UNCOVERED).to_vector();
        VisibilityId {
            instance: load_ints(simd, &self.instance, at) | !covered,
            triangle: load_ints(simd, &self.triangle, at) & covered,
        }
    }
}
