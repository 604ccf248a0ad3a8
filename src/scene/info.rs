//! Counting and measuring what a scene holds.

use std::collections::{HashMap, HashSet};

use super::animation::AnimationTime;
use super::arena::address;
use super::document::Scene;
use super::graph::{AttachedCamera, SceneGraph, Shape};
use super::material::Material;
use super::node::Node;
use super::pose::{Pose, PosedShape};
use super::solidity::Solidity;
use super::stage::{Image, Stage};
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
    /// Gaussian splats.
    pub splats: u64,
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
    /// Whether it has triangles, and they leave no edge open. Vertices at one point count as one.
    pub is_closed: bool,
    /// What the triangles enclose, if they are closed and wound alike. Parts that overlap count twice.
    pub volume: Option<f64>,
    /// The length of its unit in metres, if its file says.
    pub unit: Option<f64>,
    /// The nodes of its tree. A model's own root is not among them.
    pub nodes: Vec<NodeInfo>,
    /// The names of the materials in use, each once. Those without a name are left out.
    pub materials: Vec<String>,
    /// The values that its points and vertices have, for [`Settings::colour_by`](crate::Settings::colour_by): each
    /// one's name, its least and its greatest.
    pub values: Vec<(String, [f64; 2])>,
    /// Its own cameras, in the order that [`Settings::camera`](crate::Settings::camera) counts.
    pub cameras: Vec<CameraInfo>,
}

/// One of [`Info::nodes`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NodeInfo {
    /// What its file calls it.
    pub name: Option<String>,
    /// The place of its parent in the same list.
    pub parent: Option<usize>,
    /// The triangles that are shown at it, without those of its children.
    pub triangles: u64,
}

/// One of [`Info::cameras`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraInfo {
    /// The name of its node.
    pub name: Option<String>,
    /// Where it stands.
    pub eye: [f64; 3],
    /// A point that it looks at.
    pub target: [f64; 3],
    /// Its vertical field of view in degrees. An orthographic camera has none.
    pub fov: Option<f64>,
}

impl Scene {
    /// About how many bytes its meshes, textures and pictures take now. What it shares with other scenes counts too.
    pub fn memory(&self) -> usize {
        let graph = &self.world.graph;
        let meshes =
            graph.geometries.values().filter_map(Geometry::mesh).map(|mesh| (address(mesh), mesh.bytes()));
        let splats = graph.geometries.values().filter_map(Geometry::splats);
        let bindings = graph
            .materials
            .values()
            .flat_map(Material::with_variants)
            .flat_map(|material| &*material.textures);
        let images = self.stage.iter().flat_map(Stage::images).map(Image::texture);
        let textures = bindings.map(|binding| &binding.texture).chain(&self.world.skybox).chain(images);
        let panorama = self.world.environment.iter().flat_map(|environment| &environment.panorama);
        let shared: HashMap<usize, usize> = meshes
            .chain(splats.map(|splats| (address(splats), splats.bytes())))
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
        let mut info = Info { lights: graph.lights.len() as u64, unit: self.unit, ..Info::default() };
        let (pose, mut solidity) = (Pose::new(graph, &AnimationTime::REST), Solidity::default());
        let (mut triangles, mut named) = (vec![0; graph.nodes.len()], HashSet::new());
        for (shape, posed) in pose.shapes(graph) {
            let before = info.triangles;
            bounds = bounds.union(info.add(&posed, &mut solidity));
            triangles[graph.nodes.position(shape.owner())] += info.triangles - before;
            let name = graph.material_of(shape).name.as_deref();
            info.materials
                .extend(name.filter(|&name| !name.is_empty() && named.insert(name)).map(String::from));
        }
        Info {
            bounds: (!bounds.is_empty()).then(|| (bounds.min.into(), bounds.max.into())),
            is_closed: solidity.is_closed(),
            volume: solidity.volume(),
            values: self.world.value_ranges(),
            nodes: self.node_infos(&triangles),
            cameras: graph.cameras.values().map(|attached| CameraInfo::of(attached, graph, &pose)).collect(),
            ..info
        }
    }

    fn node_infos(&self, triangles: &[u64]) -> Vec<NodeInfo> {
        let nodes = &self.world.graph.nodes;
        let is_own_root =
            |node: &Node| self.world.model_up.is_some() && node.is_model_root && node.parent.is_none();
        let is_listed = |node: &Node| !(node.is_removed || is_own_root(node) && node.name.is_none());
        let mut numbers = 0..;
        let places: Vec<Option<usize>> =
            nodes.values().map(|node| is_listed(node).then(|| numbers.next()).flatten()).collect();
        let info = |(node, &triangles): (&Node, _)| {
            let parent = node.parent.and_then(|parent| places[nodes.position(parent)]);
            NodeInfo { name: node.name.as_deref().map(String::from), parent, triangles }
        };
        nodes.values().zip(triangles).filter(|(node, _)| is_listed(node)).map(info).collect()
    }
}

impl CameraInfo {
    fn of(attached: &AttachedCamera, graph: &SceneGraph, pose: &Pose) -> Self {
        let camera = attached.node.map_or(attached.camera, |node| pose.camera(graph, node, attached));
        Self {
            name: attached.node.and_then(|node| graph.nodes[node].name.as_deref()).map(String::from),
            eye: camera.eye.into(),
            target: camera.target.into(),
            fov: (!camera.is_ortho()).then_some(camera.fov),
        }
    }
}

impl Info {
    /// Counts and measures one shape, and returns its bounds.
    fn add(
        &mut self,
        PosedShape { geometry, transform, .. }: &PosedShape,
        solidity: &mut Solidity,
    ) -> Bounds {
        let mesh = match geometry {
            Geometry::Primitive(primitive) => {
                self.primitives += 1;
                let Some(bounds) = geometry.bounds(transform) else { return Bounds::EMPTY };
                // This is exact unless the scale differs by axis.
                self.area += primitive.area() * libm::cbrt(transform.matrix3.determinant()).powi(2);
                return bounds;
            }
            Geometry::Splats(splats) => {
                self.splats += splats.records.len() as u64;
                let centres = splats.records.iter().map(|record| record.centre().as_dvec3());
                return Bounds::of(centres.map(|centre| transform.transform_point3(centre)));
            }
            Geometry::Triangles(mesh) | Geometry::Billboards(mesh) => mesh,
        };
        // The origin is added first, so that meshes which meet give the very same points.
        let (placed, is_mirrored) =
            (|point| transform.transform_point3(mesh.origin + point), transform.matrix3.determinant() < 0.0);
        self.meshes += 1;
        self.triangles += mesh.triangles.len() as u64;
        if mesh.is_points() {
            self.points += mesh.vertex_count() as u64;
        }
        for triangle in 0..mesh.triangles.len() {
            let [a, b, c] = mesh.corners(triangle).map(|corner| placed(corner.as_dvec3()));
            solidity.add([a, b, c], is_mirrored);
            self.area += (b - a).cross(c - a).length() / 2.0;
        }
        Bounds::of(mesh.positions().map(placed))
    }
}
