//! Texture coordinates with their differentials, which give filter widths and tangent frames.

use super::transform::RenderTransform;
use crate::math::lanes::*;
use crate::math::{Affine2, Vec2, Vec3s};

/// A quantity that varies over a surface.
#[derive(Clone, Copy)]
pub struct SurfaceCoordinate<S: Simd> {
    pub value: Floats<S>,
    /// In render space, tangent to the surface.
    pub gradient: Vec3s<S>,
}

/// The ellipses in which eight ray cones meet a surface.
pub struct PixelFootprint<S: Simd> {
    /// The surface's normal, divided by its dot product with the direction.
    slant: Vec3s<S>,
    direction: Vec3s<S>,
    width: Floats<S>,
    /// Where its size is only a guess, so that the mip level is rounded down and only one is read.
    pub vague: Option<Mask<S>>,
}

impl<S: Simd> PixelFootprint<S> {
    /// `width` is that of the cones at the surface.
    #[inline(always)]
    pub fn new(geometric_normal: Vec3s<S>, direction: Vec3s<S>, width: Floats<S>) -> Self {
        Self {
            slant: geometric_normal * geometric_normal.dot(direction).recip(),
            direction,
            width,
            vague: None,
        }
    }

    #[inline(always)]
    pub fn vague_in(self, lanes: Mask<S>) -> Self {
        Self { vague: Some(lanes), ..self }
    }

    /// The square of the most that a coordinate with this gradient changes across the footprint.
    #[inline(always)]
    pub fn extent_squared(&self, gradient: Vec3s<S>) -> Floats<S> {
        self.change(gradient).length_squared()
    }

    /// Its gradient over the cone's cross-section, per width of that.
    #[inline(always)]
    pub fn change(&self, gradient: Vec3s<S>) -> Vec3s<S> {
        (gradient - self.slant * gradient.dot(self.direction)) * self.width
    }
}

/// `u` runs to a texture's right and `v` down it, each from 0 to 1.
#[derive(Clone, Copy)]
pub struct UvCoordinates<S: Simd> {
    pub u: SurfaceCoordinate<S>,
    pub v: SurfaceCoordinate<S>,
}

impl<S: Simd> UvCoordinates<S> {
    /// For gradients that are still in object space.
    #[inline(always)]
    pub fn in_render_space(mut self, transform: &RenderTransform) -> Self {
        self.u.gradient = transform.normal_to_render(self.u.gradient);
        self.v.gradient = transform.normal_to_render(self.v.gradient);
        self
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Affine2) -> Self {
        let Affine2 { matrix2, translation } = transform;
        Self {
            u: self.combined(matrix2.row(0), translation.x),
            v: self.combined(matrix2.row(1), translation.y),
        }
    }

    #[inline(always)]
    fn combined(&self, weights: Vec2, offset: f32) -> SurfaceCoordinate<S> {
        let (of_u, of_v) = (floats(self.u.value.simd, weights.x), floats(self.u.value.simd, weights.y));
        SurfaceCoordinate {
            value: self.u.value * of_u + self.v.value * of_v + offset,
            gradient: self.u.gradient * of_u + self.v.gradient * of_v,
        }
    }

    /// The unit tangent and bitangent, toward the texture's right and its top, on a surface with this unit normal.
    #[inline(always)]
    pub fn tangent_frame(&self, normal: Vec3s<S>) -> [Vec3s<S>; 2] {
        // The texture's right is the direction in which v stays the same.
        let sideways = normal.cross(self.v.gradient).unit_or(Vec3s::zero(normal.simd()));
        [sideways.times_sign_of(sideways.dot(self.u.gradient)), normal.cross(sideways)]
    }
}
