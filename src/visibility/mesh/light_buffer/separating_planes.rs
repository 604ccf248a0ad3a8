//! Planes between a light and the whole of a tiny mesh. The lit faces of a box are such planes, and a grid cannot tell
//! the points just outside them from those just inside.

use arrayvec::ArrayVec;

use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};
use crate::visibility::{PlacedLight, PlacedMesh};

/// A quarter of the least ray offset, as a fraction of the coordinates' magnitude.
const MARGIN: f64 = 1.0 / (1 << 22) as f64;

/// Each is a unit normal toward the light, and the most that its product with a point of the mesh can be.
#[derive(Default, Clone)]
pub struct SeparatingPlanes(ArrayVec<(Vec3, f32), 3>);

impl SeparatingPlanes {
    /// From the mesh's first faces that are such planes. `magnitude` is the instance's.
    pub fn new(light: PlacedLight, placed: &PlacedMesh, magnitude: f32) -> Self {
        let (mesh, margin, mut separating_planes) =
            (&placed.mesh, f64::from(magnitude) * MARGIN, Self::default());
        let place = |point: DVec3| {
            placed.transform.to_render.as_dmat3() * point + placed.transform.position.as_dvec3()
        };
        for triangle in 0..mesh.triangles.len() {
            let [a, b, c] = mesh.corners(triangle).map(|corner| place(corner.as_dvec3()));
            let to_light = light.position.as_dvec3() - if light.is_sun { DVec3::ZERO } else { a };
            let across = (b - a).cross(c - a);
            let Some(normal) = (across * across.dot(to_light)).try_normalize().map(|normal| normal.as_vec3())
            else {
                continue;
            };
            let height = |point: DVec3| normal.as_dvec3().dot(point);
            let top = mesh.positions().map(|point| height(place(point))).fold(f64::MIN, f64::max);
            let is_between = top - height(a) < margin && height(to_light) > 1e-3 * to_light.length();
            if is_between
                && !separating_planes.0.is_full()
                && separating_planes.0.iter().all(|plane| plane.0.dot(normal) < 0.999)
            {
                separating_planes.0.push((normal, (top + margin) as f32));
            }
        }
        separating_planes
    }

    /// Those of these lanes whose points are behind every plane, as seen from the light.
    #[inline(always)]
    pub fn are_behind<S: Simd>(&self, points: Vec3s<S>, mut lanes: Mask<S>) -> Mask<S> {
        for &(normal, top) in &self.0 {
            lanes &= points.dot(normal).simd_le(top);
        }
        lanes
    }
}
