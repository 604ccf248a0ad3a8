//! The open cone.

use std::f64::consts::PI;

use super::quadric::{AlongAxis, circle_extent, first_ahead, split, unit_normal};
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Cone {
    pub axis: DVec3,
    /// How much the radius grows for each unit along the axis.
    pub slope: f64,
    /// How far it reaches each way along the axis. It may be infinite.
    pub limit: f64,
    /// A double cone has its apex at the origin. A single one has it at the end of the axis.
    pub is_double: bool,
}

#[derive(Clone, Copy)]
pub struct PlacedCone {
    pub apex: Vec3,
    pub axis: Vec3,
    pub slope_squared: f32,
    pub limit: f32,
    pub is_double: bool,
}

impl Analytic for Cone {
    type Placed = PlacedCone;

    fn bounds(&self) -> Bounds {
        let (tip, rim) = (self.axis * self.limit, circle_extent(self.axis) * self.slope);
        match self.is_double {
            true => Bounds::around(DVec3::ZERO, (self.axis.abs() + rim) * self.limit),
            false => Bounds::around(-tip, rim * 2.0 * self.limit).union(Bounds::of([tip])),
        }
    }

    fn area(&self) -> f64 {
        let halves = if self.is_double { 2.0 } else { 4.0 };
        halves * PI * self.slope * self.limit * self.limit * (1.0 + self.slope * self.slope).sqrt()
    }

    fn placed_at(&self, position: DVec3) -> (PlacedCone, f64) {
        let (position, limit) = if self.is_double {
            (position, self.limit)
        } else {
            (position + self.axis * self.limit, 2.0 * self.limit)
        };
        let placed = PlacedCone {
            apex: position.as_vec3(),
            axis: self.axis.as_vec3(),
            slope_squared: (self.slope * self.slope) as f32,
            limit: limit as f32,
            is_double: self.is_double,
        };
        (placed, position.abs().max_element())
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        let length = if self.limit.is_finite() { 2.0 * self.limit } else { 1.0 } as f32;
        UvProjection::about(self.axis, up, UvLayout::Cylindrical { length })
    }
}

impl Intersect for PlacedCone {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let from_apex = rays.origin - self.apex;
        let shift = -from_apex.dot(rays.direction);
        let rays = AlongAxis::new(from_apex + rays.direction * shift, rays.direction, self.axis);
        let AlongAxis { start, climb, offset, drift } = rays;
        let a = drift.length_squared() - climb * climb * self.slope_squared;
        let b = offset.dot(drift) - start * climb * self.slope_squared;
        let c = offset.length_squared() - start * start * self.slope_squared;
        // This is b² − ac by Lagrange's identity, without the large terms that cancel.
        let discriminant = (drift * start - offset * climb).length_squared() * self.slope_squared
            - offset.cross(drift).length_squared();
        let lanes = active & discriminant.simd_gt(0.0);
        if !lanes.any_true() {
            return None;
        }
        let q = -(b + discriminant.sqrt().copysign(b));
        let (outer, inner, enters_at_outer) = (q / a, c / q, q.simd_lt(0.0));
        let mut entry = rays.within(self.limit, lanes, enters_at_outer.select(outer, inner));
        let mut exit = rays.within(self.limit, lanes, enters_at_outer.select(inner, outer));
        if !self.is_double {
            entry = entry.only((start + climb * entry.distance).simd_le(0.0));
            exit = exit.only((start + climb * exit.distance).simd_le(0.0));
        }
        let entry = Intersection { distance: entry.distance + shift, ..entry };
        Some(first_ahead(entry, Intersection { distance: exit.distance + shift, ..exit }, cull))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, _: Ints<S>) -> Vec3s<S> {
        let (height, across) = split(points - self.apex, self.axis);
        unit_normal(across - Vec3s::splat(points.simd(), self.axis) * (height * self.slope_squared))
    }
}
