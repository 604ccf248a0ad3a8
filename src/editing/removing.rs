//! Taking nodes out of a scene.

use super::nodes::Node;
use crate::error::Result;
use crate::scene::{NodeId, Scene, SceneGraph, SourceMap};

impl Scene {
    /// Removes the node and everything under it, and frees the meshes and textures that nothing else uses.
    pub fn remove(&mut self, node: Node) -> Result<()> {
        let root = self.handle(node)?;
        self.source_map = SourceMap::default();
        let graph = &mut self.edit().graph;
        let doomed: Vec<_> =
            graph.nodes.iter().map(|(node, _)| node).filter(|&node| graph.is_under(node, root)).collect();
        for node in doomed {
            (graph.nodes[node].is_removed, graph.nodes[node].is_visible) = (true, false);
        }
        let SceneGraph { nodes, shapes, lights, cameras, animations, .. } = graph;
        let stays = |node: NodeId| !nodes[node].is_removed;
        shapes.retain(|shape| stays(shape.node));
        lights.retain(|light| stays(light.node));
        cameras.retain(|camera| camera.node.is_none_or(stays));
        animations.retain(|animation| animation.nodes().iter().copied().any(stays));
        graph.drop_unused();
        Ok(())
    }
}

impl SceneGraph {
    /// Drops the geometries, the materials and the removed nodes that nothing refers to.
    pub(super) fn drop_unused(&mut self) {
        let (mut geometries, mut materials) =
            (vec![false; self.geometries.len()], vec![false; self.materials.len()]);
        for shape in self.shapes.values() {
            geometries[self.geometries.position(shape.geometry)] = true;
            shape
                .material
                .into_iter()
                .for_each(|material| materials[self.materials.position(material)] = true);
        }
        self.geometries.retain_marked(&geometries);
        self.materials.retain_marked(&materials);

        let mut nodes: Vec<bool> = self.nodes.values().map(|node| !node.is_removed).collect();
        let deformations = self.shapes.values().filter_map(|shape| shape.deformation.as_deref());
        let deforming =
            deformations.flat_map(|it| it.joints.iter().map(|(joint, _)| joint).chain([&it.weights]));
        for &needed in deforming.chain(self.animations.values().flat_map(|animation| animation.nodes())) {
            for node in self.ancestors(needed).take_while(|&node| self.nodes[node].is_removed) {
                nodes[self.nodes.position(node)] = true;
            }
        }
        self.nodes.retain_marked(&nodes);
    }
}
