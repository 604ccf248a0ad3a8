//! The closest hits of eight rays.

use crate::math::lanes::*;

/// Stands for no instance, or no triangle.
pub const NOTHING: i32 = -1;

/// Of equal distances the highest instance and then the highest triangle wins, so the order of search cannot matter.
#[derive(Clone, Copy)]
pub struct Hits<S: Simd> {
    pub distance: Floats<S>,
    pub instance: Ints<S>,
    /// On a solid it is the face, and on any other primitive it means nothing.
    pub triangle: Ints<S>,
}

impl<S: Simd> Hits<S> {
    /// Nothing yet, within `t_max`.
    #[inline(always)]
    pub fn none(t_max: Floats<S>) -> Self {
        Self { distance: t_max, instance: ints(t_max.simd, NOTHING), triangle: ints(t_max.simd, NOTHING) }
    }

    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        self.instance.simd_gt(NOTHING)
    }

    /// Takes `instance` in the `offered` lanes where it wins, and returns those lanes.
    #[inline(always)]
    pub fn offer(&mut self, offered: Mask<S>, distance: Floats<S>, instance: usize) -> Mask<S> {
        let instance = ints(distance.simd, instance as i32);
        let wins = offered & beats(distance, instance, self.distance, self.instance);
        self.distance = blend(wins, distance, self.distance);
        self.instance = wins.select(instance, self.instance);
        wins
    }
}

/// Where a hit is nearer than the best so far, or as near and later in the file.
#[inline(always)]
pub(super) fn beats<S: Simd>(
    distance: Floats<S>,
    index: Ints<S>,
    best: Floats<S>,
    best_index: Ints<S>,
) -> Mask<S> {
    distance.simd_lt(best) | (distance.simd_eq(best) & index.simd_gt(best_index))
}
