//! The box around a body that is not in the tree, to test before the body itself.

use super::Rays;
use super::layout::{Body, Form};
use crate::math::lanes::*;
use crate::math::{Bounds, Vec3, Vec3s};

/// More than any test errs by, as a share of the size of the numbers in it.
const PADDING: f64 = 2e-6;

/// The centre and half the size, unless the body is endless or quicker to test than its box.
pub struct Hull(Option<[Vec3; 2]>);

/// Eight rays, ready for hulls.
pub struct Approach<S: Simd> {
    origin: Vec3s<S>,
    /// One over the direction.
    pace: Vec3s<S>,
    /// A far ray's rounding errors grow with its distance.
    padding: Floats<S>,
}

impl Hull {
    pub fn around(body: &Body) -> Self {
        let is_costly = match &body.form {
            Form::Solid(solid) => solid.is_costly(),
            Form::Mesh(_) => true,
        };
        let halves = |bounds: Bounds| [bounds.centre(), bounds.size() / 2.0 + bounds.magnitude() * PADDING];
        Self(
            padded_bounds(body).filter(|_| is_costly).map(|bounds| halves(bounds).map(|part| part.as_vec3())),
        )
    }

    pub fn is_there(&self) -> bool {
        self.0.is_some()
    }

    /// The active rays that may meet the body within `reach`.
    #[inline(always)]
    pub fn met_by<S: Simd>(&self, rays: &Approach<S>, reach: Floats<S>, active: Mask<S>) -> Mask<S> {
        let Some([centre, half]) = self.0 else { return active };
        let middle = (Vec3s::splat(reach.simd, centre) - rays.origin) * rays.pace;
        let extent = (Vec3s::splat(reach.simd, half) + rays.padding) * rays.pace.abs();
        active & (middle - extent).largest().max(0.0).simd_le((middle + extent).smallest().min(reach))
    }
}

impl<S: Simd> Approach<S> {
    /// The divisions are left out unless they `are_needed`.
    #[inline(always)]
    pub fn of(&Rays { origin, direction }: &Rays<S>, are_needed: bool) -> Self {
        let pace = match are_needed {
            true => Vec3s::new(reciprocal(direction.x), reciprocal(direction.y), reciprocal(direction.z)),
            false => direction,
        };
        Self { origin, pace, padding: origin.magnitude() * PADDING as f32 }
    }
}

/// It stays finite.
#[inline(always)]
fn reciprocal<S: Simd>(slope: Floats<S>) -> Floats<S> {
    slope.abs().max(1e-12).copysign(slope).recip()
}

/// The body's box, grown by more than its test can err.
pub fn padded_bounds(body: &Body) -> Option<Bounds> {
    let bounds = body.bounds?;
    let padding = (bounds.magnitude() + f64::from(body.magnitude)) * PADDING;
    Some(Bounds { min: bounds.min - padding, max: bounds.max + padding })
}
