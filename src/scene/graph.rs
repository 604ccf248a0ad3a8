//! The scene graph: a forest of nodes, with the shapes, lights and cameras that hang from them.

use std::sync::Arc;

use super::animated::Animated;
use super::animation::Animation;
use super::arena::{Arena, Handle, Version};
use super::camera::SceneCamera;
use super::light::Light;
use super::material::Material;
use super::node::{Node, NodeId};
use crate::geometry::{Deformer, DeformerPose, Geometry, Mesh};
use crate::math::DAffine3;
use crate::memo::Memo;

pub type GeometryId = Handle<Geometry>;
pub type MaterialId = Handle<Material>;
pub type GeometryVersion = [Version; 4];
pub type GraphVersion = (GeometryVersion, [Version; 3]);

/// Every handle in it names an item of it, and no node is its own ancestor.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct SceneGraph {
    pub nodes: Arena<Node>,
    pub geometries: Arena<Geometry>,
    pub materials: Arena<Material>,
    pub shapes: Arena<Shape>,
    pub lights: Arena<Light>,
    pub cameras: Arena<AttachedCamera>,
    pub animations: Arena<Animation>,
}

/// One use of a geometry, in the space of a node.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Shape {
    pub node: NodeId,
    pub geometry: GeometryId,
    /// Without one, it is a plain plastic.
    pub material: Option<MaterialId>,
    pub deformation: Option<Arc<Deformation>>,
}

/// How nodes deform a shape's mesh.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Deformation {
    #[serde(with = "crate::packing::shared")]
    pub deformer: Arc<Deformer>,
    /// The node that holds the weights of the morph targets.
    pub weights: NodeId,
    /// Each joint's node and its inverse bind matrix.
    pub joints: Vec<(NodeId, DAffine3)>,
    /// Uses of one model share a deformer, whose own memory serves only those in one pose.
    #[serde(skip)]
    pub latest: Memo<DeformerPose, Arc<Mesh>>,
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct AttachedCamera {
    pub camera: SceneCamera,
    /// If it has one, it stands at that node's origin and looks along its −z.
    pub node: Option<NodeId>,
    #[serde(default)]
    pub animated: Option<Animated>,
}

impl Shape {
    /// A copy for another graph, which has this geometry and these copies of its nodes. It has no material yet.
    pub(super) fn moved(&self, geometry: GeometryId, copy_of: impl Fn(NodeId) -> NodeId) -> Self {
        let deformation =
            self.deformation.as_deref().map(|Deformation { deformer, weights, joints, .. }| {
                let joints = joints.iter().map(|&(joint, bind)| (copy_of(joint), bind)).collect();
                Arc::new(Deformation {
                    deformer: deformer.clone(),
                    weights: copy_of(*weights),
                    joints,
                    latest: Memo::default(),
                })
            });
        Self { node: copy_of(self.node), geometry, material: None, deformation }
    }

    /// The node that it belongs to in its file. A skinned mesh does not hang from that, since its joints place it.
    pub fn owner(&self) -> NodeId {
        self.deformation.as_ref().map_or(self.node, |deformation| deformation.weights)
    }
}

impl SceneGraph {
    /// It changes when any surface may have moved, appeared or gone.
    pub fn geometry_version(&self) -> GeometryVersion {
        let Self { nodes, geometries, shapes, animations, .. } = self;
        [nodes.version(), geometries.version(), shapes.version(), animations.version()]
    }

    /// It changes with any edit.
    pub fn version(&self) -> GraphVersion {
        let Self { materials, lights, cameras, .. } = self;
        (self.geometry_version(), [materials.version(), lights.version(), cameras.version()])
    }

    pub fn add_shape(&mut self, node: NodeId, geometry: Geometry, material: Option<MaterialId>) {
        let geometry = self.geometries.insert(geometry);
        self.shapes.insert(Shape { node, geometry, material, deformation: None });
    }

    pub fn has_vertex_colours(&self, shape: &Shape) -> bool {
        self.geometries[shape.geometry].mesh().is_some_and(|mesh| mesh.has_colours())
    }

    pub fn material_of(&self, shape: &Shape) -> &Material {
        match shape.material {
            Some(material) => &self.materials[material],
            None => Material::plain(self.has_vertex_colours(shape)),
        }
    }

    /// The node itself, and then each above it.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Whether the node is the root or lies under it.
    pub fn is_under(&self, node: NodeId, root: NodeId) -> bool {
        self.ancestors(node).any(|above| above == root)
    }

    /// Copies in another graph's nodes, shapes and animations, and returns the copies of its nodes. Meshes are
    /// shared. `material_for` chooses the material of each copied shape.
    pub fn graft(
        &mut self,
        other: &Self,
        mut material_for: impl FnMut(&mut Self, &Shape) -> Option<MaterialId>,
    ) -> Vec<NodeId> {
        let nodes: Vec<_> = other.nodes.values().map(|node| self.nodes.insert(node.clone())).collect();
        let copy_of = |node: NodeId| nodes[other.nodes.position(node)];
        for (&copy, node) in nodes.iter().zip(other.nodes.values()) {
            self.nodes[copy].parent = node.parent.map(copy_of);
        }
        let geometries: Vec<_> =
            other.geometries.values().map(|geometry| self.geometries.insert(geometry.clone())).collect();
        for shape in other.shapes.values() {
            let material = material_for(self, shape);
            self.shapes.insert(Shape {
                material,
                ..shape.moved(geometries[other.geometries.position(shape.geometry)], copy_of)
            });
        }
        for animation in other.animations.values() {
            self.animations.insert(animation.moved(copy_of));
        }
        nodes
    }

    /// The same with its own materials, and with its lights.
    pub fn merge(&mut self, other: &Self) -> Vec<NodeId> {
        let materials: Vec<_> =
            other.materials.values().map(|own| self.materials.insert(own.clone())).collect();
        let nodes = self.graft(other, |_, shape| Some(materials[other.materials.position(shape.material?)]));
        for light in other.lights.values() {
            self.lights.insert(Light { node: nodes[other.nodes.position(light.node)], ..*light });
        }
        nodes
    }

    /// The same graph in the same order, with new handles.
    pub fn renewed(&self) -> Self {
        let mut graph = Self::default();
        let nodes = graph.merge(self);
        for attached in self.cameras.values() {
            let node = attached.node.map(|node| nodes[self.nodes.position(node)]);
            graph.cameras.insert(AttachedCamera { node, ..*attached });
        }
        graph
    }
}
