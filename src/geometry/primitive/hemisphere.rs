//! The hemisphere: an open half shell, on the side that its axis points away from.

use std::f64::consts::PI;

use super::quadric::{circle_extent, first_ahead};
use super::sphere::{PlacedSphere, Sphere};
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Hemisphere {
    pub radius: f64,
    pub axis: DVec3,
}

#[derive(Clone, Copy)]
pub struct PlacedHemisphere {
    pub sphere: PlacedSphere,
    pub axis: Vec3,
}

impl Analytic for Hemisphere {
    type Placed = PlacedHemisphere;

    fn bounds(&self) -> Bounds {
        let extent = |axis: DVec3| {
            DVec3::select(axis.cmple(DVec3::ZERO), DVec3::ONE, circle_extent(axis)) * self.radius
        };
        Bounds { min: -extent(-self.axis), max: extent(self.axis) }
    }

    fn area(&self) -> f64 {
        2.0 * PI * self.radius * self.radius
    }

    fn placed_at(&self, position: DVec3) -> (PlacedHemisphere, f64) {
        let (sphere, magnitude) = Sphere { radius: self.radius }.placed_at(position);
        (PlacedHemisphere { sphere, axis: self.axis.as_vec3() }, magnitude)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        UvProjection::about(self.axis, up, UvLayout::Spherical)
    }
}

impl Intersect for PlacedHemisphere {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let [entry, exit] = self.sphere.roots(rays, active)?;
        let (start, climb) =
            ((rays.origin - self.sphere.centre).dot(self.axis), rays.direction.dot(self.axis));
        let entry = entry.only((start + climb * entry.distance).simd_le(0.0));
        Some(first_ahead(entry, exit.only((start + climb * exit.distance).simd_le(0.0)), cull))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        self.sphere.normal(points, faces)
    }
}
