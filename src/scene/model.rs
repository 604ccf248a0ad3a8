//! What a model file holds.

use std::sync::Arc;

use super::graph::{MaterialId, SceneGraph};
use super::node::{Node, NodeId, Transform};
use crate::geometry::{Geometry, Mesh};
use crate::math::DVec3;

/// A scene graph in the file's own axes and units, whose first node is its one root. Its materials are physical.
#[derive(Clone, Debug)]
pub struct Model {
    pub graph: SceneGraph,
    pub root: NodeId,
    pub up: DVec3,
    /// Whether the file says nothing physical, so that a scene file turns its materials into Phong ones.
    pub is_classic: bool,
    /// The length of its unit in metres, if the file says.
    pub unit: Option<f64>,
}

impl Default for Model {
    fn default() -> Self {
        let mut graph = SceneGraph::default();
        let root = graph.nodes.insert(Node { is_model_root: true, ..Node::new(None, Transform::IDENTITY) });
        Self { graph, root, up: DVec3::Y, is_classic: false, unit: None }
    }
}

impl Model {
    /// Hangs a mesh from the root.
    pub fn add_mesh(&mut self, mesh: Mesh, material: Option<MaterialId>) {
        self.graph.add_shape(self.root, Geometry::of_mesh(Arc::new(mesh)), material);
    }
}
