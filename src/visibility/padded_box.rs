//! The box around an instance, to test before the instance itself.

use super::query::Query;
use super::table::Instance;
use crate::math::lanes::*;
use crate::math::{Bounds, Vec3, Vec3s};

/// More than any test errs by, as a fraction of the size of the numbers in it.
pub const PADDING: f64 = 2e-6;

#[derive(Clone, Copy)]
pub struct PaddedBox {
    centre: Vec3,
    half: Vec3,
}

impl PaddedBox {
    pub fn around(bounds: Bounds) -> Self {
        let half = bounds.size() / 2.0 + bounds.magnitude() * PADDING;
        Self { centre: bounds.centre().as_vec3(), half: half.as_vec3() }
    }

    /// The rays that may meet the instance within their `t_max`, and where they leave its box or end.
    #[inline(always)]
    pub fn met_by<S: Simd>(&self, query: &Query<S>) -> (Mask<S>, Floats<S>) {
        // A far ray's rounding errors grow with its distance.
        self.grown_and_met_by(query, query.rays.origin.magnitude() * PADDING as f32)
    }

    /// The rays around which some other ray may meet it, if that strays no more than `spread` for each unit of the way.
    #[inline(always)]
    pub fn met_by_cone<S: Simd>(&self, query: &Query<S>, spread: Floats<S>) -> Mask<S> {
        let origin = query.rays.origin;
        let farthest = ((origin - self.centre).abs() + self.half).length_squared().sqrt();
        let rounding = (origin.magnitude() + farthest) * (4.0 * PADDING as f32);
        self.grown_and_met_by(query, farthest.min(query.hits.distance) * spread + rounding).0
    }

    #[inline(always)]
    fn grown_and_met_by<S: Simd>(&self, query: &Query<S>, growth: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (origin, simd) = (query.rays.origin, query.rays.origin.simd());
        let middle = (Vec3s::splat(simd, self.centre) - origin) * query.inv_dir;
        let extent = (Vec3s::splat(simd, self.half) + growth) * query.inv_dir.abs();
        let exit = (middle + extent).smallest().min(query.hits.distance);
        (query.active() & (middle - extent).largest().max(0.0).simd_le(exit), exit)
    }
}

/// The instance's box, grown by more than its test can err.
pub fn padded_bounds(instance: &Instance) -> Option<Bounds> {
    let bounds = instance.bounds?;
    let padding = (bounds.magnitude() + f64::from(instance.magnitude)) * PADDING;
    Some(Bounds { min: bounds.min - padding, max: bounds.max + padding })
}
