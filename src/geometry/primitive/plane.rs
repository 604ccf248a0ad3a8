//! The endless plane.

use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Plane {
    pub normal: DVec3,
}

/// The points whose dot product with the normal is `offset`.
#[derive(Clone, Copy)]
pub struct PlacedPlane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Analytic for Plane {
    type Placed = PlacedPlane;

    fn bounds(&self) -> Bounds {
        Bounds::around(DVec3::ZERO, DVec3::INFINITY)
    }

    fn area(&self) -> f64 {
        f64::INFINITY
    }

    fn placed_at(&self, position: DVec3) -> (PlacedPlane, f64) {
        (PlacedPlane { normal: self.normal.as_vec3(), offset: position.dot(self.normal) as f32 }, 0.0)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        UvProjection::about(self.normal, up, UvLayout::Planar { side: 1.0, at_centre: 0.0 })
    }
}

impl Intersect for PlacedPlane {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let approach = rays.direction.dot(self.normal);
        let distance = (floats(active.token(), self.offset) - rays.origin.dot(self.normal)) / approach;
        let hit = Intersection { lanes: active & distance.simd_gt(0.0), distance };
        Some(if cull { hit.only(approach.simd_lt(0.0)) } else { hit })
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, _: Ints<S>) -> Vec3s<S> {
        Vec3s::splat(points.simd(), self.normal)
    }
}
