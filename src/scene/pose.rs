//! A scene graph at one moment: where its nodes are, and what its clips make of materials, lights and cameras.

use std::borrow::Cow;
use std::sync::Arc;

use super::animated::Animated;
use super::animation::{Animation, AnimationTime};
use super::camera::SceneCamera;
use super::clip::{self, Clip, Property, Track};
use super::graph::{AttachedCamera, Deformation, SceneGraph, Shape};
use super::light::Light;
use super::material::Material;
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
    /// The same for visibility.
    visibility: foldhash::HashMap<usize, bool>,
    /// For the nodes of models whose clips turn dials, which of the graph's animations that is.
    animations: foldhash::HashMap<usize, usize>,
    /// The values of those dials, by the animation and their tracks' target.
    dials: foldhash::HashMap<[usize; 2], Vec<(Property, Vec<f64>)>>,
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
        self.visibility.clear();
        self.animations.clear();
        self.dials.clear();
        (0..graph.animations.len()).for_each(|number| self.animate(graph, number, when));

        self.models.clear();
        self.models.push(DAffine3::IDENTITY);
        self.nodes.clear();
        self.nodes.resize(graph.nodes.len(), None);
        (0..graph.nodes.len()).for_each(|node| self.resolve(graph, node));
    }

    fn animate(&mut self, graph: &SceneGraph, number: usize, when: &AnimationTime) {
        let animation = graph.animations.at(number);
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
                    if track.property.is_dial() {
                        self.dials
                            .entry([number, track.target])
                            .or_default()
                            .push((track.property, track.at(seconds)));
                    } else {
                        self.apply(graph, track, graph.nodes.position(targets[track.target]), seconds);
                    }
                }
                if clip.tracks.iter().any(|track| track.property.is_dial()) {
                    self.animations.extend(targets.iter().map(|&node| (graph.nodes.position(node), number)));
                }
            }
        }
    }

    fn apply(&mut self, graph: &SceneGraph, track: &Track, node: usize, seconds: f64) {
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
            Property::Weight(target) => {
                let weights =
                    self.weights.entry(node).or_insert_with(|| graph.nodes.at(node).weights.to_vec());
                weights.resize(weights.len().max(target + 1), 0.0);
                return weights[target] = value[0];
            }
            Property::Visibility => return self.visibility.extend([(node, value[0] != 0.0)]),
            Property::Material(_) | Property::Light(_) | Property::Camera(_) => return,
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
            let Node { id, is_visible, is_removed, is_model_root, transform, .. } = *graph.nodes.at(position);
            let is_shown =
                self.visibility.get(&position).map_or(is_visible, |&is_shown| is_shown && !is_removed);
            parent = PosedNode {
                to_model: parent.to_model * self.local[position].to_affine(),
                model: parent.model,
                id: if id == 0 { parent.id } else { id },
                is_visible: parent.is_visible && is_shown,
                is_animated: parent.is_animated
                    || self.local[position] != transform
                    || is_shown != is_visible,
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
        let node = Some(self.node(graph, shape.node))
            .filter(|node| node.is_visible && self.node(graph, shape.owner()).is_visible)?;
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

    /// The dials of something at this node. An instance of a mesh hangs from a node of its own, under the file's.
    fn dials(&self, graph: &SceneGraph, node: NodeId, animated: Option<Animated>) -> &[(Property, Vec<f64>)] {
        let animation = || {
            graph.ancestors(node).take(2).find_map(|node| self.animations.get(&graph.nodes.position(node)))
        };
        animated
            .and_then(|animated| self.dials.get(&[*animation()?, animated.target]))
            .map_or(&[], Vec::as_slice)
    }

    /// What a material is now, on this shape.
    pub fn material<'a>(
        &self,
        graph: &SceneGraph,
        shape: &Shape,
        at_rest: &'a Material,
    ) -> Cow<'a, Material> {
        let mut material = Cow::Borrowed(at_rest);
        for (property, value) in self.dials(graph, shape.owner(), at_rest.animated) {
            if let Property::Material(dial) = property {
                dial.turn(material.to_mut(), value);
            }
        }
        material
    }

    /// What a light is now, in its node's space.
    pub fn light(&self, graph: &SceneGraph, mut light: Light) -> Light {
        for (property, value) in self.dials(graph, light.node, light.animated) {
            if let Property::Light(dial) = property {
                dial.turn(&mut light, value);
            }
        }
        light
    }

    /// What a camera at this node is now, in the scene's space.
    pub fn camera(&self, graph: &SceneGraph, node: NodeId, attached: &AttachedCamera) -> SceneCamera {
        let mut camera = attached.camera;
        for (property, value) in self.dials(graph, node, attached.animated) {
            if let Property::Camera(dial) = property {
                dial.turn(&mut camera, value);
            }
        }
        camera.placed(&self.placement_of(graph, node))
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
        let is_modest = || self.transform.abs_diff_eq(DAffine3::ZERO, limits::MAGNITUDE);
        match &self.geometry {
            Geometry::Triangles(mesh) | Geometry::Billboards(mesh) => mesh.is_within_limit(&self.transform),
            Geometry::Splats(splats) => {
                is_modest() && splats.bounds.transformed(&self.transform).magnitude() <= limits::MAGNITUDE
            }
            Geometry::Primitive(_) => is_modest(),
        }
    }
}
