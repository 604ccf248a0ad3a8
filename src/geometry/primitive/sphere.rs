//! The sphere.

use std::f64::consts::PI;

use super::quadric::{first_ahead, unit_normal};
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sphere {
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub struct PlacedSphere {
    pub centre: Vec3,
    pub radius_squared: f32,
}

impl Analytic for Sphere {
    type Placed = PlacedSphere;

    fn bounds(&self) -> Bounds {
        Bounds::around(DVec3::ZERO, DVec3::splat(self.radius))
    }

    fn area(&self) -> f64 {
        4.0 * PI * self.radius * self.radius
    }

    fn placed_at(&self, position: DVec3) -> (PlacedSphere, f64) {
        let placed =
            PlacedSphere { centre: position.as_vec3(), radius_squared: (self.radius * self.radius) as f32 };
        (placed, position.abs().max_element() + self.radius)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        UvProjection::about(up, up, UvLayout::Spherical)
    }
}

impl PlacedSphere {
    /// Where the rays' lines enter and leave it.
    #[inline(always)]
    pub fn roots<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>) -> Option<[Intersection<S>; 2]> {
        let to_centre = Vec3s::splat(active.token(), self.centre) - rays.origin;
        let middle = to_centre.dot(rays.direction);
        let discriminant = floats(active.token(), self.radius_squared)
            - (to_centre - rays.direction * middle).length_squared();
        let lanes = active & discriminant.simd_gt(0.0);
        if !lanes.any_true() {
            return None;
        }
        let half = discriminant.sqrt();
        Some([
            Intersection { lanes, distance: middle - half },
            Intersection { lanes, distance: middle + half },
        ])
    }
}

impl Intersect for PlacedSphere {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let [entry, exit] = self.roots(rays, active)?;
        Some(first_ahead(entry, exit, cull))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, _: Ints<S>) -> Vec3s<S> {
        unit_normal(points - self.centre)
    }

    fn bounding_radius(&self) -> Option<f32> {
        Some(self.radius_squared.sqrt())
    }
}
