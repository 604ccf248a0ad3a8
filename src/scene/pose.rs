//! Where the nodes of a scene graph are at one moment.

use std::sync::Arc;

use super::animation::{Animation, AnimationTime};
use super::clip::{self, Clip, Property, Track};
use super::graph::{Deformation, SceneGraph, Shape};
use super::node::{Node, NodeId, Transform, invertible};
use crate::geometry::{DeformerPose, Geometry, Mesh};
use crate::limits;
use crate::math::{DAffine3, DMat3, DQuat, DVec3};

/// It keeps its memory from one moment to the next. Its methods take the graph that it was last set from.
#[derive(Default, Clone)]
pub struct Pose {
    /// These are in the order of the graph's nodes.
    local: Vec<Transform>,
    nodes: Vec<Option<PosedNode>>,
    /// The morph weights that a clip has replaced, by node.
    weights: foldhash::HashMap<usize, Vec<f64>>,
    /// From each model's space to the scene's. The first is the identity, for nodes that are in no model.
    models: Vec<DAffine3>,
    unresolved: Vec<usize>,
}

#[derive(Clone, Copy)]
struct PosedNode {
    to_model: DAffine3,
    model: u32,
    id: u32,
    is_visible: bool,
    is_animated: bool,
}

/// A shape as it is at one moment.
#[derive(Clone)]
pub struct PosedShape {
    pub geometry: Geometry,
    /// From object space to the scene's. It is invertible.
    pub transform: DAffine3,
    pub id: u32,
}

impl PosedNode {
    const SCENE: Self =
        Self { to_model: DAffine3::IDENTITY, model: 0, id: 0, is_visible: true, is_animated: false };
}

impl Pose {
    pub fn new(graph: &SceneGraph, when: &AnimationTime) -> Self {
        let mut pose = Self::default();
        pose.set(graph, when);
        pose
    }

    /// The memory of a graph's pose and of a list of its posed shapes.
    pub fn bytes_for(graph: &SceneGraph) -> usize {
        let of_nodes =
            graph.nodes.len().saturating_mul(size_of::<Transform>() + size_of::<Option<PosedNode>>());
        of_nodes.saturating_add(graph.shapes.len().saturating_mul(size_of::<PosedShape>()))
    }

    pub fn set(&mut self, graph: &SceneGraph, when: &AnimationTime) {
        self.local.clear();
        self.local.extend(graph.nodes.values().map(|node| node.transform));
        self.weights.clear();
        graph.animations.values().for_each(|animation| self.animate(graph, animation, when));

        self.models.clear();
        self.models.push(DAffine3::IDENTITY);
        self.nodes.clear();
        self.nodes.resize(graph.nodes.len(), None);
        (0..graph.nodes.len()).for_each(|node| self.resolve(graph, node));
    }

    fn animate(&mut self, graph: &SceneGraph, animation: &Animation, when: &AnimationTime) {
        let above = || animation.nodes().iter().take(1).flat_map(|&node| graph.ancestors(node));
        let own_time = above().find_map(|node| graph.nodes[node].time);
        match animation {
            Animation::Spin { node, degrees_per_second } => {
                let turned = |rate: f64| match own_time {
                    Some(seconds) => rate * seconds % 360.0,
                    None => when.time.wrapped(rate, 360.0),
                };
                if let Transform::Euler { angles, .. } = &mut self.local[graph.nodes.position(*node)] {
                    *angles = *angles % 360.0 + degrees_per_second.map(turned);
                }
            }
            Animation::Clips { clips, targets } => {
                let playing = when.clip.as_ref();
                let own_clip = above().find_map(|node| graph.nodes[node].clip.as_deref());
                let clip = Clip::called(own_clip.or_else(|| playing?.name.as_deref()), clips);
                let Some((clip, played)) = clip.zip(own_time.or(playing.map(|time| time.seconds))) else {
                    return;
                };
                let seconds = clip.looped(played);
                for track in &clip.tracks {
                    self.apply(track, graph.nodes.position(targets[track.target]), seconds);
                }
            }
        }
    }

    fn apply(&mut self, track: &Track, node: usize, seconds: f64) {
        let value = track.at(seconds);
        // glTF forbids a matrix on a node whose transform is animated, so such a matrix is ignored.
        let (mut scale, mut rotation, mut translation) = match self.local[node] {
            Transform::Quaternion { scale, rotation, translation } => (scale, rotation, translation),
            _ => (DVec3::ONE, DQuat::IDENTITY, DVec3::ZERO),
        };
        match track.property {
            Property::Translation => translation = DVec3::from_slice(&value),
            Property::Rotation => rotation = clip::rotation(&value),
            Property::Scale => scale = DVec3::from_slice(&value),
            Property::Weights => return drop(self.weights.insert(node, value)),
        }
        self.local[node] = Transform::Quaternion { scale, rotation, translation };
    }

    /// Poses a node after its ancestors. It does not recurse, since a file's nodes may nest to any depth.
    fn resolve(&mut self, graph: &SceneGraph, node: usize) {
        let (mut next, mut parent) = (Some(node), PosedNode::SCENE);
        while let Some(node) = next {
            if let Some(posed) = self.nodes[node] {
                parent = posed;
                break;
            }
            self.unresolved.push(node);
            next = graph.nodes.at(node).parent.map(|parent| graph.nodes.position(parent));
        }
        while let Some(position) = self.unresolved.pop() {
            let Node { id, is_visible, is_model_root, transform, .. } = *graph.nodes.at(position);
            parent = PosedNode {
                to_model: parent.to_model * self.local[position].to_affine(),
                model: parent.model,
                id: if id == 0 { parent.id } else { id },
                is_visible: parent.is_visible && is_visible,
                is_animated: parent.is_animated || self.local[position] != transform,
            };
            if is_model_root {
                self.models.push(self.models[parent.model as usize] * parent.to_model);
                (parent.to_model, parent.model) = (DAffine3::IDENTITY, self.models.len() as u32 - 1);
            }
            self.nodes[position] = Some(parent);
        }
    }

    fn node(&self, graph: &SceneGraph, node: NodeId) -> &PosedNode {
        self.nodes[graph.nodes.position(node)].as_ref().expect("`set` resolves every node")
    }

    /// From a node's space to the scene's, or `None` if it is hidden.
    pub fn transform_of(&self, graph: &SceneGraph, node: NodeId) -> Option<DAffine3> {
        self.node(graph, node).is_visible.then(|| self.placement_of(graph, node))
    }

    /// The same, hidden or not.
    pub fn placement_of(&self, graph: &SceneGraph, node: NodeId) -> DAffine3 {
        let node = self.node(graph, node);
        self.models[node.model as usize] * node.to_model
    }

    /// `None` if it is hidden.
    pub fn shape(&self, graph: &SceneGraph, shape: &Shape) -> Option<PosedShape> {
        let node = Some(self.node(graph, shape.node)).filter(|node| node.is_visible)?;
        // A shape that is scaled to nothing stays as a speck, so that the others keep their indices through a clip.
        let speck = DAffine3 { matrix3: DMat3::IDENTITY * 1e-9, ..node.to_model };
        let geometry = match &shape.deformation {
            Some(deformation) => Geometry::of_mesh(self.deformed(graph, deformation)),
            None => graph.geometries[shape.geometry].clone(),
        };
        let transform = self.models[node.model as usize] * invertible(node.to_model).unwrap_or(speck);
        Some(PosedShape { geometry, transform, id: node.id })
    }

    /// The shapes that are not hidden, in the graph's order.
    pub fn shapes<'a>(
        &'a self,
        graph: &'a SceneGraph,
    ) -> impl Iterator<Item = (&'a Shape, PosedShape)> + Clone {
        graph.shapes.values().filter_map(|shape| Some((shape, self.shape(graph, shape)?)))
    }

    /// Whether a shape may be other than it is at rest.
    pub fn has_moved(&self, graph: &SceneGraph, shape: &Shape) -> bool {
        self.node(graph, shape.node).is_animated || shape.deformation.is_some()
    }

    fn deformed(&self, graph: &SceneGraph, deformation: &Deformation) -> Arc<Mesh> {
        let node = graph.nodes.position(deformation.weights);
        let weights = self.weights.get(&node).map_or(&*graph.nodes.at(node).weights, Vec::as_slice).to_vec();
        let joints = deformation.joints.iter().map(|&(joint, bind)| self.node(graph, joint).to_model * bind);
        let pose = DeformerPose { weights, joints: joints.collect() };
        deformation.latest.get(pose.clone(), || deformation.deformer.deformed(pose))
    }
}

impl PosedShape {
    pub fn is_within_limit(&self) -> bool {
        match self.geometry.mesh() {
            Some(mesh) => mesh.is_within_limit(&self.transform),
            None => self.transform.abs_diff_eq(DAffine3::ZERO, limits::MAGNITUDE),
        }
    }
}
