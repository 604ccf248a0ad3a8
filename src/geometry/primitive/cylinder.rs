//! The open cylinder.

use std::f64::consts::PI;

use super::quadric::{AlongAxis, circle_extent, first_ahead, split, unit_normal};
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Cylinder {
    pub axis: DVec3,
    pub radius: f64,
    /// How far it reaches each way along the axis. It may be infinite.
    pub limit: f64,
}

#[derive(Clone, Copy)]
pub struct PlacedCylinder {
    pub centre: Vec3,
    pub axis: Vec3,
    pub radius_squared: f32,
    pub limit: f32,
}

impl Analytic for Cylinder {
    type Placed = PlacedCylinder;

    fn bounds(&self) -> Bounds {
        Bounds::around(DVec3::ZERO, self.axis.abs() * self.limit + circle_extent(self.axis) * self.radius)
    }

    fn area(&self) -> f64 {
        4.0 * PI * self.radius * self.limit
    }

    fn placed_at(&self, position: DVec3) -> (PlacedCylinder, f64) {
        // Any point of an endless axis will do, and the nearest is the most exact.
        let centre =
            if self.limit.is_finite() { position } else { position.reject_from_normalized(self.axis) };
        let placed = PlacedCylinder {
            centre: centre.as_vec3(),
            axis: self.axis.as_vec3(),
            radius_squared: (self.radius * self.radius) as f32,
            limit: self.limit as f32,
        };
        (placed, centre.abs().max_element() + self.radius)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        let girth = f64::from(std::f32::consts::TAU) * self.radius;
        let length = if self.limit.is_finite() { 2.0 * self.limit } else { girth } as f32;
        UvProjection::about(self.axis, up, UvLayout::Cylindrical { length })
    }
}

impl Intersect for PlacedCylinder {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let rays = AlongAxis::new(rays.origin - self.centre, rays.direction, self.axis);
        let per_drift_squared = rays.drift.length_squared().recip();
        let middle = -rays.offset.dot(rays.drift) * per_drift_squared;
        let discriminant = floats(active.token(), self.radius_squared)
            - (rays.offset + rays.drift * middle).length_squared();
        let lanes = active & discriminant.simd_gt(0.0);
        if !lanes.any_true() {
            return None;
        }
        let half = (discriminant * per_drift_squared).sqrt();
        let entry = rays.within(self.limit, lanes, middle - half);
        Some(first_ahead(entry, rays.within(self.limit, lanes, middle + half), cull))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, _: Ints<S>) -> Vec3s<S> {
        unit_normal(split(points - self.centre, self.axis).1)
    }
}
