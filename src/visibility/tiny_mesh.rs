//! Meshes so small that eight rays are quicker to test against every triangle than to lead through a tree.

use super::mesh_tree::Nearest;
use super::triangles::{Crossings, Sheared};
use super::{NOTHING, Rays, beats};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Mesh;

/// Enough for a box.
const POINTS: usize = 8;
const TRIANGLES: usize = 12;

pub struct TinyMesh {
    /// Each is projected once, however many triangles share it.
    points: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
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
        let triangles = (0..count).map(|triangle| mesh.corners(triangle).map(&mut number)).collect();
        (points.len() <= POINTS).then_some(Self { points, triangles })
    }

    #[simd]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        cull: bool,
    ) -> Nearest<S> {
        let Vec3s { x, y, z } = rays.direction.abs();
        let main_axes =
            x.simd_ge(y.max(z)).select(ints(simd, 0), y.simd_ge(z).select(ints(simd, 1), ints(simd, 2)));
        let (rays, mut seen) = (Sheared::new(rays, main_axes, cull), [Vec3s::zero(simd); POINTS]);
        for (seen, &point) in seen.iter_mut().zip(&self.points) {
            *seen = rays.project_for_all(point);
        }
        let mut nearest = Nearest { distance: reach, triangle: ints(simd, NOTHING) };
        for (number, &[a, b, c]) in (0..).zip(&self.triangles) {
            if let Some(Crossings { lanes, distance }) =
                rays.cross_projected([seen[a % POINTS], seen[b % POINTS], seen[c % POINTS]], active)
            {
                let wins = lanes & beats(distance, ints(simd, number), nearest.distance, nearest.triangle);
                nearest = Nearest {
                    distance: wins.select(distance, nearest.distance),
                    triangle: wins.select(ints(simd, number), nearest.triangle),
                };
            }
        }
        nearest
    }
}
