//! The closest triangle of each of eight rays so far.

use crate::geometry::Intersection;
use crate::math::lanes::*;
use crate::visibility::hits::{NOTHING, beats};
use crate::visibility::query::{Query, Target};

#[derive(Clone, Copy)]
pub struct ClosestTriangle<S: Simd> {
    pub distance: Floats<S>,
    pub triangle: Ints<S>,
}

impl<S: Simd> ClosestTriangle<S> {
    #[inline(always)]
    pub fn none(t_max: Floats<S>) -> Self {
        Self { distance: t_max, triangle: ints(t_max.simd, NOTHING) }
    }

    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        self.triangle.simd_gt(NOTHING)
    }

    #[inline(always)]
    pub fn offer(&mut self, Intersection { lanes, distance }: Intersection<S>, triangle: i32) {
        let triangle = ints(distance.simd, triangle);
        let wins = lanes & beats(distance, triangle, self.distance, self.triangle);
        self.distance = blend(wins, distance, self.distance);
        self.triangle = wins.select(triangle, self.triangle);
    }

    #[inline(always)]
    pub fn record(&self, target: &Target, query: &mut Query<S>) {
        query.record(target, self.found(), self.distance, Some(self.triangle));
    }
}
