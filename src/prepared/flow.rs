//! Where the points of one frame are in the next, and so their optical flow.

use std::sync::Arc;

use crate::geometry::{Geometry, Mesh};
use crate::math::{DAffine3, DVec3};
use crate::picture::{Camera, Lens};
use crate::scene::{AnimationTime, Pose, SceneGraph};

/// For each shape of a graph, how it moves. One that stays, or is gone from the next frame, has `None`.
pub struct Motion(Vec<Option<ShapeMotion>>);

struct ShapeMotion {
    to_object: DAffine3,
    to_next_scene: DAffine3,
    /// Before and after, if its vertices move.
    meshes: Option<[Arc<Mesh>; 2]>,
}

/// A motion, as a camera and its successor see it.
pub struct Flow<'a> {
    pub motion: &'a Motion,
    pub cameras: [Camera; 2],
}

impl Motion {
    /// The second graph is the first, or an edited clone of it.
    pub fn between(
        (graph, when): (&SceneGraph, &AnimationTime),
        (next, then): (&SceneGraph, &AnimationTime),
    ) -> Self {
        let (pose, next_pose) = (Pose::new(graph, when), Pose::new(next, then));
        let of_shape = |(handle, shape)| {
            let before = pose.shape(graph, shape)?;
            let after = next_pose.shape(next, next.shapes.at(next.shapes.find(handle)?))?;
            let meshes = match (before.geometry, after.geometry) {
                (Geometry::Triangles(old), Geometry::Triangles(new)) => (!Arc::ptr_eq(&old, &new)
                    && old.triangles.len() == new.triangles.len())
                .then_some([old, new]),
                _ => None,
            };
            (meshes.is_some() || before.transform != after.transform).then(|| ShapeMotion {
                to_object: before.transform.inverse(),
                to_next_scene: after.transform,
                meshes,
            })
        };
        Self(graph.shapes.iter().map(of_shape).collect())
    }
}

impl ShapeMotion {
    fn moved(&self, triangle: usize, point: DVec3) -> DVec3 {
        let mut point = self.to_object.transform_point3(point);
        if let Some([old, new]) = &self.meshes {
            let corners = |mesh: &Mesh| mesh.corners(triangle).map(|corner| corner.as_dvec3() + mesh.origin);
            let ([a, b, c], after) = (corners(old), corners(new));
            let normal = (b - a).cross(c - a);
            let per_area = normal / normal.length_squared().max(f64::MIN_POSITIVE);
            let [second, third] =
                [(point - a).cross(c - a), (b - a).cross(point - a)].map(|part| part.dot(per_area));
            point +=
                (after[0] - a) * (1.0 - second - third) + (after[1] - b) * second + (after[2] - c) * third;
        }
        self.to_next_scene.transform_point3(point)
    }
}

impl Flow<'_> {
    /// In pixels, for a point of the scene on this triangle of this shape. It is NaN if the point goes behind a pinhole.
    pub fn at(&self, shape: usize, triangle: usize, point: DVec3) -> [f32; 2] {
        let ([camera, next], motion) = (&self.cameras, self.motion.0.get(shape).and_then(Option::as_ref));
        let moved = motion.map_or(point, |motion| motion.moved(triangle, point));
        let Some((from, to)) = camera.project(point.into()).zip(next.project(moved.into())) else {
            return [f32::NAN; 2];
        };
        let (mut right, width) = (to[0] - from[0], f64::from(camera.size.0));
        if camera.lens() == Lens::Panorama {
            // Across the seam, it takes the shorter way.
            right -= (right / width).round() * width;
        }
        [right as f32, (to[1] - from[1]) as f32]
    }
}
