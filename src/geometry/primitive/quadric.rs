//! What the round primitives share.
//!
//! Their quadratics are solved about the ray's nearest point to the shape, which keeps small, far shapes exact
//! (Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019).

use crate::geometry::rays::Intersection;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};

/// How far a unit circle around `axis` reaches along x, y and z.
pub fn circle_extent(axis: DVec3) -> DVec3 {
    (1.0 - axis * axis).max(DVec3::ZERO).map(f64::sqrt)
}

/// The first hit ahead of rays whose lines enter a shape at `entry` and leave it at `exit`.
#[inline(always)]
pub fn first_ahead<S: Simd>(entry: Intersection<S>, exit: Intersection<S>, cull: bool) -> Intersection<S> {
    let entry = entry.only(entry.distance.simd_gt(0.0));
    if cull {
        return entry;
    }
    // A ray can leave one half of a double cone before it enters the other.
    let exit = exit.only(exit.distance.simd_gt(0.0) & !(entry.lanes & entry.distance.simd_le(exit.distance)));
    Intersection {
        lanes: entry.lanes | exit.lanes,
        distance: exit.lanes.select(exit.distance, entry.distance),
    }
}

/// Normalises a gradient. Where it vanishes, as at a cone's apex, any direction will do.
#[inline(always)]
pub fn unit_normal<S: Simd>(gradient: Vec3s<S>) -> Vec3s<S> {
    let length_squared = gradient.length_squared();
    Vec3s::select(
        length_squared.simd_gt(0.0),
        gradient * length_squared.sqrt().recip(),
        Vec3s::splat(gradient.simd(), Vec3::Z),
    )
}

/// A vector's length along an axis, and its part across it.
#[inline(always)]
pub fn split<S: Simd>(vector: Vec3s<S>, axis: Vec3) -> (Floats<S>, Vec3s<S>) {
    let height = vector.dot(axis);
    (height, vector - Vec3s::splat(vector.simd(), axis) * height)
}

/// Rays, split along an axis and across it. At distance `t` the height is `start + climb × t`, and the part across is
/// `offset + drift × t`.
pub struct AlongAxis<S: Simd> {
    pub start: Floats<S>,
    pub climb: Floats<S>,
    pub offset: Vec3s<S>,
    pub drift: Vec3s<S>,
}

impl<S: Simd> AlongAxis<S> {
    #[inline(always)]
    pub fn new(origin: Vec3s<S>, direction: Vec3s<S>, axis: Vec3) -> Self {
        let ((start, offset), (climb, drift)) = (split(origin, axis), split(direction, axis));
        Self { start, climb, offset, drift }
    }

    /// The hits at these distances whose height is within ±`limit`.
    #[inline(always)]
    pub fn within(&self, limit: f32, lanes: Mask<S>, distance: Floats<S>) -> Intersection<S> {
        Intersection { lanes: lanes & (self.start + self.climb * distance).abs().simd_le(limit), distance }
    }
}
