//! Counting and measuring what a scene holds.

use std::collections::HashMap;

use super::animation::AnimationTime;
use super::arena::address;
use super::document::Scene;
use super::graph::Shape;
use super::material::Material;
use super::node::Node;
use super::pose::{Pose, PosedShape};
use super::stage::Image;
use crate::geometry::Geometry;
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
    /// About how many bytes its meshes, textures and pictures take now. What it shares with other scenes counts too.
    pub fn memory(&self) -> usize {
        let graph = &self.world.graph;
        let meshes =
            graph.geometries.values().filter_map(Geometry::mesh).map(|mesh| (address(mesh), mesh.bytes()));
        let bindings = graph
            .materials
            .values()
            .flat_map(Material::with_variants)
            .flat_map(|material| &*material.textures);
        let sprites = self.stage.iter().flat_map(|stage| &stage.sprites);
        let images =
            sprites.flat_map(|sprite| sprite.normal_map.iter().chain([&sprite.image])).map(Image::texture);
        let textures = bindings.map(|binding| &binding.texture).chain(&self.world.skybox).chain(images);
        let panorama = self.world.environment.iter().flat_map(|environment| &environment.panorama);
        let shared: HashMap<usize, usize> = meshes
            .chain(textures.map(|texture| (address(texture), texture.bytes())))
            .chain(panorama.map(|panorama| (address(panorama), size_of_val(&panorama.texels[..]))))
            .collect();
        shared.values().sum::<usize>()
            + graph.nodes.len() * size_of::<Node>()
            + graph.shapes.len() * size_of::<Shape>()
    }

    /// Counts and measures the scene, which takes a pass over every triangle.
    pub fn info(&self) -> Info {
        if let Some(stage) = &self.stage {
            let [lights, sprites, occluders] =
                [stage.lights.len(), stage.sprites.len(), stage.occluders.len()].map(|count| count as u64);
            return Info { lights, sprites, occluders, ..Info::default() };
        }
        let (graph, mut bounds) = (&self.world.graph, Bounds::EMPTY);
        let mut info = Info { lights: graph.lights.len() as u64, ..Info::default() };
        for (_, shape) in Pose::new(graph, &AnimationTime::REST).shapes(graph) {
            bounds = bounds.union(info.add(&shape));
        }
        info.bounds = (!bounds.is_empty()).then(|| (bounds.min.into(), bounds.max.into()));
        info
    }
}

impl Info {
    /// Counts and measures one shape, and returns its bounds.
    fn add(&mut self, PosedShape { geometry, transform, .. }: &PosedShape) -> Bounds {
        let mesh = match geometry {
            Geometry::Primitive(primitive) => {
                self.primitives += 1;
                let Some(bounds) = geometry.bounds(transform) else { return Bounds::EMPTY };
                // This is exact unless the scale differs by axis.
                self.area += primitive.area() * libm::cbrt(transform.matrix3.determinant()).powi(2);
                return bounds;
            }
            Geometry::Triangles(mesh) | Geometry::Billboards(mesh) => mesh,
        };
        let transform = mesh.vertex_transform(transform);
        self.meshes += 1;
        self.triangles += mesh.triangles.len() as u64;
        if mesh.triangles.is_empty() && mesh.lines.is_empty() {
            self.points += mesh.vertex_count() as u64;
        }
        for triangle in 0..mesh.triangles.len() {
            let [a, b, c] =
                mesh.corners(triangle).map(|corner| transform.transform_point3(corner.as_dvec3()));
            self.area += (b - a).cross(c - a).length() / 2.0;
        }
        Bounds::of(mesh.positions().map(|point| transform.transform_point3(point)))
    }
}
