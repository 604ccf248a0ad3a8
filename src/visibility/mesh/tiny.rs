//! Meshes so small that eight rays are quicker to test against every triangle than to lead through a tree.

use arrayvec::ArrayVec;

use super::Nearest;
use super::triangles::{Sheared, Sighting, main_axes, turned};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Mesh;
use crate::visibility::Rays;
use crate::visibility::query::Target;

/// Enough for a box.
const POINTS: usize = 8;
const TRIANGLES: usize = 12;

pub struct TinyMesh {
    /// Each is projected once, however many triangles share it.
    points: Vec<Vec3>,
    /// Each with its number, the largest first, since any hit may end the search.
    triangles: Vec<(i32, [usize; 3])>,
}

impl TinyMesh {
    pub fn of(mesh: &Mesh) -> Option<Self> {
        let mut points = Vec::new();
        let mut number = |corner: Vec3| {
            points.iter().position(|&point| point == corner).unwrap_or_else(|| {
                points.push(corner);
                points.len() - 1
            })
        };
        let count = Some(mesh.triangles.len()).filter(|&count| count <= TRIANGLES)?;
        let mut triangles: Vec<_> =
            (0..count).map(|triangle| (triangle as i32, mesh.corners(triangle).map(&mut number))).collect();
        let size = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).length();
        triangles.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
        (points.len() <= POINTS).then_some(Self { points, triangles })
    }

    /// Rays whose `reach` is 0 are left out.
    #[simd]
    pub fn nearest<S: Simd>(&self, simd: S, rays: &Rays<S>, reach: Floats<S>, target: &Target) -> Nearest<S> {
        let (axes, mut active) = (main_axes(rays.direction), reach.simd_gt(0.0));
        let (rays, mut seen) = (Sheared::new(rays, axes), ArrayVec::<_, POINTS>::new());
        for &point in &self.points {
            seen.push(rays.project(turned(Vec3s::splat(simd, point), axes)));
        }
        let mut nearest = Nearest::none(reach);
        for &(number, [a, b, c]) in &self.triangles {
            let mut sighting = Sighting::new([seen[a], seen[b], seen[c]]);
            sighting.lanes &= active;
            if sighting.lanes.any_true() {
                nearest.offer(rays.settle(sighting, target.cull), number);
                if target.passing.is_some() {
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
