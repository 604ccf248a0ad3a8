//! The disk.

use std::f64::consts::PI;

use super::plane::{PlacedPlane, Plane};
use super::quadric::circle_extent;
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Disk {
    pub normal: DVec3,
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub struct PlacedDisk {
    pub plane: PlacedPlane,
    pub centre: Vec3,
    pub radius_squared: f32,
}

impl Analytic for Disk {
    type Placed = PlacedDisk;

    fn bounds(&self) -> Bounds {
        Bounds::around(DVec3::ZERO, circle_extent(self.normal) * self.radius)
    }

    fn area(&self) -> f64 {
        PI * self.radius * self.radius
    }

    fn placed_at(&self, position: DVec3) -> (PlacedDisk, f64) {
        let (plane, magnitude) = Plane { normal: self.normal }.placed_at(position);
        let radius_squared = (self.radius * self.radius) as f32;
        (PlacedDisk { plane, centre: position.as_vec3(), radius_squared }, magnitude)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        UvProjection::about(
            self.normal,
            up,
            UvLayout::Planar { side: 2.0 * self.radius as f32, at_centre: 0.5 },
        )
    }
}

impl Intersect for PlacedDisk {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let hit = self.plane.intersect(rays, active, cull)?;
        Some(hit.only((rays.at(hit.distance) - self.centre).length_squared().simd_le(self.radius_squared)))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        self.plane.normal(points, faces)
    }

    fn bounding_radius(&self) -> Option<f32> {
        Some(self.radius_squared.sqrt())
    }
}
