//! Texture coordinates, and what follows from how they change along a surface.

use super::filter::Lookup;
use crate::math::lanes::*;
use crate::math::{Affine2, Vec2, Vec3s};

/// A quantity that varies over a surface.
#[derive(Clone, Copy)]
pub struct Coordinate<S: Simd> {
    pub value: Floats<S>,
    /// In the layout's space, along the surface.
    pub gradient: Vec3s<S>,
}

/// How eight pixels' cones of rays meet a surface.
pub struct Patch<S: Simd> {
    /// The surface's normal, divided by its product with the direction.
    slant: Vec3s<S>,
    direction: Vec3s<S>,
    width: Floats<S>,
}

impl<S: Simd> Patch<S> {
    #[inline(always)]
    pub fn new(face: Vec3s<S>, direction: Vec3s<S>, width: Floats<S>) -> Self {
        Self { slant: face * face.dot(direction).recip(), direction, width }
    }

    /// The square of the most that a coordinate changes across the cone.
    #[inline(always)]
    pub fn extent_squared(&self, gradient: Vec3s<S>) -> Floats<S> {
        ((gradient - self.slant * gradient.dot(self.direction)) * self.width).length_squared()
    }
}

/// Places on a picture: `u` runs to its right and `v` down it.
#[derive(Clone, Copy)]
pub struct Chart<S: Simd> {
    pub u: Coordinate<S>,
    pub v: Coordinate<S>,
}

impl<S: Simd> Chart<S> {
    #[inline(always)]
    pub fn lookup(&self, patch: &Patch<S>, active: Mask<S>) -> Lookup<S> {
        let extents = [patch.extent_squared(self.u.gradient), patch.extent_squared(self.v.gradient)];
        Lookup { uv: [self.u.value, self.v.value], extents, active }
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Affine2) -> Self {
        let Affine2 { matrix2, translation } = transform;
        Self { u: self.along(matrix2.row(0), translation.x), v: self.along(matrix2.row(1), translation.y) }
    }

    #[inline(always)]
    fn along(&self, weights: Vec2, offset: f32) -> Coordinate<S> {
        let (of_u, of_v) = (floats(self.u.value.simd, weights.x), floats(self.u.value.simd, weights.y));
        Coordinate {
            value: self.u.value * of_u + self.v.value * of_v + offset,
            gradient: self.u.gradient * of_u + self.v.gradient * of_v,
        }
    }

    /// The unit vectors toward the picture's right and its top, on a surface with this unit normal.
    #[inline(always)]
    pub fn axes(&self, normal: Vec3s<S>) -> [Vec3s<S>; 2] {
        // The picture's right is the way along which v stays the same.
        let sideways = normal.cross(self.v.gradient).unit_or(Vec3s::zero(normal.simd()));
        [sideways.times_sign_of(sideways.dot(self.u.gradient)), normal.cross(sideways)]
    }
}
