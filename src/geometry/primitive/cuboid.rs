//! The box, intersected as three slabs.

use super::quadric::first_ahead;
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DMat3, DVec3, Mat3, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Cuboid {
    pub size: DVec3,
    pub rotation: DMat3,
}

#[derive(Clone, Copy)]
pub struct PlacedCuboid {
    pub centre: Vec3,
    pub half: Vec3,
    pub to_box: Mat3,
}

impl Analytic for Cuboid {
    type Placed = PlacedCuboid;

    fn bounds(&self) -> Bounds {
        Bounds::around(DVec3::ZERO, self.rotation.abs() * self.size / 2.0)
    }

    fn area(&self) -> f64 {
        let DVec3 { x, y, z } = self.size;
        2.0 * (x * y + y * z + z * x)
    }

    fn placed_at(&self, position: DVec3) -> (PlacedCuboid, f64) {
        let placed = PlacedCuboid {
            centre: position.as_vec3(),
            half: (self.size / 2.0).as_vec3(),
            to_box: self.rotation.transpose().as_mat3(),
        };
        (placed, position.abs().max_element() + self.size.max_element() / 2.0)
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        let Mat3 { x_axis, y_axis, z_axis } = self.rotation.as_mat3();
        let layout = UvLayout::Box { size: self.size.as_vec3(), up: (self.rotation * up).as_vec3() };
        UvProjection { axes: [x_axis, y_axis, z_axis], layout }
    }
}

impl Intersect for PlacedCuboid {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        let origin = (rays.origin - self.centre).transformed(&self.to_box);
        let direction = rays.direction.transformed(&self.to_box);
        let x = slab(origin.x, direction.x, self.half.x);
        let y = slab(origin.y, direction.y, self.half.y);
        let z = slab(origin.z, direction.z, self.half.z);
        let (entry, exit) = (x.0.max(y.0).max(z.0), x.1.min(y.1).min(z.1));
        let lanes = active & entry.simd_le(exit);
        if !lanes.any_true() {
            return None;
        }
        Some(first_ahead(
            Intersection { lanes, distance: entry },
            Intersection { lanes, distance: exit },
            cull,
        ))
    }

    /// That of the nearest face.
    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, _: Ints<S>) -> Vec3s<S> {
        let points = (points - self.centre).transformed(&self.to_box);
        let (outside, one) = (points.abs() - self.half, floats(points.simd(), 1.0));
        let on_x = outside.x.simd_ge(outside.largest());
        let on_y = !on_x & outside.y.simd_ge(outside.z);
        let normal = Vec3s::new(
            only(on_x, one.copysign(points.x)),
            only(on_y, one.copysign(points.y)),
            only(!(on_x | on_y), one.copysign(points.z)),
        );
        normal.transformed(&self.to_box.transpose())
    }
}

/// Where rays enter and leave the slab from −`half` to `half` on one axis.
#[inline(always)]
fn slab<S: Simd>(origin: Floats<S>, direction: Floats<S>, half: f32) -> (Floats<S>, Floats<S>) {
    // The lower bound keeps a ray that runs along a face from making 0 × ∞.
    let inv_dir = direction.abs().max(1e-20).copysign(direction).recip();
    let far_face = floats(origin.simd, half).copysign(direction);
    ((-far_face - origin) * inv_dir, (far_face - origin) * inv_dir)
}
