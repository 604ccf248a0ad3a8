//! Counting and measuring what a scene holds.

use super::{Scene, Time};
use crate::math::Bounds;

/// What is in a scene, in its file's own axes and units. Endless shapes have no part in area or bounds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// Triangles, counting every instance. An n-gon counts as n − 2.
    pub triangles: u64,
    /// Points of point clouds.
    pub points: u64,
    /// Spheres, planes and the other exact shapes.
    pub primitives: u64,
    /// Uses of meshes. A model file gives one mesh for each of its materials.
    pub meshes: u64,
    /// Lights that the file defines.
    pub lights: u64,
    /// The sprites of a stage.
    pub sprites: u64,
    /// The occluders of a stage.
    pub occluders: u64,
    /// The area of all triangles and primitives.
    pub area: f64,
    /// The least and the greatest corner of the tightest box, unless there is nothing to put in one.
    pub bounds: Option<([f64; 3], [f64; 3])>,
}

impl Scene {
    /// Counts and measures the scene, which takes a pass over every triangle.
    pub fn info(&self) -> Info {
        if let Some(stage) = &self.stage {
            let [lights, sprites, occluders] =
                [stage.lights.len(), stage.sprites.len(), stage.occluders.len()].map(|count| count as u64);
            return Info { lights, sprites, occluders, ..Info::default() };
        }
        let world = &self.world;
        let mut info = Info {
            primitives: world.primitives.len() as u64,
            meshes: world.objects.len() as u64,
            lights: world.lights.len() as u64,
            ..Info::default()
        };
        let mut bounds = Bounds::EMPTY;
        for primitive in &world.primitives {
            if let Some(own) = primitive.bounds() {
                bounds = bounds.union(own);
                info.area += primitive.area();
            }
        }
        for object in &world.objects {
            let (mesh, transform) = (&object.mesh, object.transform(Time::START));
            info.triangles += mesh.triangles.len() as u64;
            if mesh.is_marks() {
                info.points += if mesh.lines.is_empty() { mesh.vertices.len() as u64 } else { 0 };
                bounds =
                    bounds.union(Bounds::of(mesh.positions().map(|point| transform.transform_point3(point))));
            }
            for triangle in 0..mesh.triangles.len() {
                let [a, b, c] =
                    mesh.corners(triangle).map(|corner| transform.transform_point3(corner.as_dvec3()));
                info.area += (b - a).cross(c - a).length() / 2.0;
                bounds = bounds.union(Bounds::of([a, b, c]));
            }
        }
        info.bounds = (!bounds.is_empty()).then(|| (bounds.min.into(), bounds.max.into()));
        info
    }
}
