//! Meshes so small that testing eight rays against every triangle is quicker than traversing a BVH.

use arrayvec::ArrayVec;

use super::closest::ClosestTriangle;
use super::triangles::{EdgeTest, Sheared, main_axes, turned};
use crate::geometry::{Mesh, Rays};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::query::Target;

/// Enough for a box.
const POINTS: usize = 8;
const TRIANGLES: usize = 12;

pub struct TinyMesh {
    /// The distinct vertices. Each is projected once, however many triangles use it.
    points: Vec<Vec3>,
    /// Each triangle's index in the mesh, and its vertices. The largest come first, since any hit ends a shadow ray.
    triangles: Vec<(i32, [usize; 3])>,
}

impl TinyMesh {
    pub fn of(mesh: &Mesh) -> Option<Self> {
        let mut points = Vec::new();
        let mut weld = |vertex: Vec3| {
            points.iter().position(|&point| point == vertex).unwrap_or_else(|| {
                points.push(vertex);
                points.len() - 1
            })
        };
        let count = Some(mesh.triangles.len()).filter(|count| (1..=TRIANGLES).contains(count))?;
        let mut triangles: Vec<_> =
            (0..count).map(|triangle| (triangle as i32, mesh.corners(triangle).map(&mut weld))).collect();
        let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).length();
        triangles.sort_by(|a, b| area(b.1).total_cmp(&area(a.1)));
        (points.len() <= POINTS).then_some(Self { points, triangles })
    }

    /// The closest hit of each ray. Lanes whose `t_max` is 0 are inactive.
    #[simd]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        t_max: Floats<S>,
        target: &Target,
    ) -> ClosestTriangle<S> {
        let (axes, mut active) = (main_axes(rays.direction), t_max.simd_gt(0.0));
        let (rays, mut projected) = (Sheared::new(rays, axes), ArrayVec::<_, POINTS>::new());
        for &point in &self.points {
            projected.push(rays.project(turned(Vec3s::splat(simd, point), axes)));
        }
        let mut nearest = ClosestTriangle::none(t_max);
        for &(index, [a, b, c]) in &self.triangles {
            let mut edge_test = EdgeTest::new([projected[a], projected[b], projected[c]]);
            edge_test.lanes &= active;
            if edge_test.lanes.any_true() {
                nearest.offer(rays.settle(edge_test, target.cull), index);
                if target.transmittance.is_some() {
                    active &= !nearest.found();
                    if !active.any_true() {
                        break;
                    }
                }
            }
        }
        nearest
    }
}
