//! Eight rays, and where they meet one surface.

use crate::math::Vec3s;
use crate::math::lanes::*;

/// Directions are unit vectors, except in the object space of a scaled mesh, where distances keep the scene's unit.
#[derive(Clone, Copy)]
pub struct Rays<S: Simd> {
    pub origin: Vec3s<S>,
    pub direction: Vec3s<S>,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    pub fn at(&self, distance: Floats<S>) -> Vec3s<S> {
        self.origin + self.direction * distance
    }

    /// About how far each ray gets from the one in `lane`, before that one has gone as far as its `end`.
    #[inline(always)]
    pub fn apart_from(&self, lane: usize, end: Floats<S>) -> Floats<S> {
        let apart = (self.origin - self.origin.spread(lane)).abs()
            + (self.direction - self.direction.spread(lane)).abs() * floats(end.simd, end[lane]);
        apart.largest()
    }

    /// One over the direction. A component counts as at least 1e-12 of the largest, which keeps the result finite.
    #[inline(always)]
    pub fn inv_dir(&self) -> Vec3s<S> {
        let (direction, length) = (self.direction, self.direction.abs());
        let least = length.largest() * 1e-12;
        Vec3s::new(
            length.x.max(least).copysign(direction.x).recip(),
            length.y.max(least).copysign(direction.y).recip(),
            length.z.max(least).copysign(direction.z).recip(),
        )
    }
}

/// The lanes in which a ray crosses a surface, and at what distance.
#[derive(Clone, Copy)]
pub struct Intersection<S: Simd> {
    pub lanes: Mask<S>,
    pub distance: Floats<S>,
}

impl<S: Simd> Intersection<S> {
    #[inline(always)]
    pub fn only(self, keep: Mask<S>) -> Self {
        Self { lanes: self.lanes & keep, ..self }
    }
}
