//! Finding nodes, and changing what each has of its own.

use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DAffine3, Matrix, affine_of, matrix_of};
use crate::scene::{self, Animation, AnimationTime, Clip, NodeId, Pose, Scene, Transform, Version, World};

/// Names a node of one scene, and of that scene's clones, until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    handle: NodeId,
    lineage: Version,
}

pub(super) fn checked_pose(pose: Matrix) -> Result<Transform> {
    let pose =
        affine_of(pose, limits::MAGNITUDE).map_err(|cause| Error::settings(format!("the pose {cause}")))?;
    match pose.matrix3.determinant().abs() > 1e-36 {
        true => Ok(Transform::Matrix(pose)),
        false => Err(Error::settings("the pose flattens what it moves: its determinant is 0")),
    }
}

impl Scene {
    /// Every edit goes through this, once it can no longer fail.
    pub(super) fn edit(&mut self) -> &mut World {
        self.world.edition = Some(Version::next());
        &mut self.world
    }

    pub(super) fn check_3d(&self) -> Result<()> {
        self.stage.as_ref().map_or(Ok(()), |_| {
            Err(Error::settings("a 2D stage has no nodes, and cannot be part of a 3D scene"))
        })
    }

    pub(super) fn node(&self, handle: NodeId) -> Node {
        Node { handle, lineage: self.lineage }
    }

    pub(super) fn handle(&self, Node { handle, lineage }: Node) -> Result<NodeId> {
        let nodes = &self.world.graph.nodes;
        match nodes.find(handle).map(|position| nodes.at(position)) {
            _ if lineage != self.lineage => Err(Error::settings("the node belongs to another scene")),
            Some(node) if !node.is_removed => Ok(handle),
            _ => Err(Error::settings("the node has been removed from the scene")),
        }
    }

    fn read(&self, node: Node) -> Result<&scene::Node> {
        Ok(&self.world.graph.nodes[self.handle(node)?])
    }

    fn write(&mut self, node: Node) -> Result<&mut scene::Node> {
        let handle = self.handle(node)?;
        Ok(&mut self.edit().graph.nodes[handle])
    }

    fn nodes_that(&self, is_wanted: impl Fn(&scene::Node) -> bool) -> impl Iterator<Item = Node> {
        let nodes =
            self.world.graph.nodes.iter().filter(move |(_, node)| !node.is_removed && is_wanted(node));
        nodes.map(|(handle, _)| self.node(handle))
    }

    /// Whether it has been changed since it was read. The Python package asks, to choose how to pickle it.
    #[doc(hidden)]
    pub fn is_edited(&self) -> bool {
        self.world.edition.is_some()
    }

    /// Every node, in the order in which they were added.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        self.nodes_that(|_| true)
    }

    /// The nodes that have this name, in that order. Those of a glTF file have the names that it gives them.
    pub fn find(&self, name: &str) -> impl Iterator<Item = Node> {
        self.nodes_that(move |node| node.name.as_deref() == Some(name))
    }

    /// The nodes that have it as their parent.
    pub fn children(&self, node: Node) -> Result<impl Iterator<Item = Node>> {
        let parent = Some(self.handle(node)?);
        Ok(self.nodes_that(move |node| node.parent == parent))
    }

    /// From the node's space to its parent's, while no clip moves it.
    pub fn pose(&self, node: Node) -> Result<Matrix> {
        Ok(matrix_of(self.read(node)?.transform.to_affine()))
    }

    /// From the node's space to the scene's, at the [time](Self::set_time) of a node above it, or else at rest.
    pub fn pose_in_scene(&self, node: Node) -> Result<Matrix> {
        let (handle, graph) = (self.handle(node)?, &self.world.graph);
        Ok(matrix_of(match graph.ancestors(handle).any(|above| graph.nodes[above].time.is_some()) {
            true => Pose::new(graph, &AnimationTime::REST).placement_of(graph, handle),
            false => self.transform_between(handle, None),
        }))
    }

    /// From a node's space to that of one above it, or to the scene's.
    pub(super) fn transform_between(&self, node: NodeId, above: Option<NodeId>) -> DAffine3 {
        let graph = &self.world.graph;
        let steps = graph.ancestors(node).take_while(|&node| Some(node) != above);
        steps.fold(DAffine3::IDENTITY, |below, node| graph.nodes[node].transform.to_affine() * below)
    }

    /// The pose may be any affine transform that flattens nothing.
    pub fn set_pose(&mut self, node: Node, pose: Matrix) -> Result<()> {
        let transform = checked_pose(pose)?;
        self.write(node).map(|node| node.transform = transform)
    }

    /// Gives each node its pose: all of them, or after an error none.
    pub fn set_poses(&mut self, nodes: &[Node], poses: &[Matrix]) -> Result<()> {
        if nodes.len() != poses.len() {
            return Err(Error::settings(format!(
                "there are {} nodes but {} poses",
                nodes.len(),
                poses.len()
            )));
        }
        let check = |(index, (&node, &pose))| {
            let checked = self.handle(node).and_then(|handle| Ok((handle, checked_pose(pose)?)));
            checked.map_err(|error| Error::settings(format!("at index {index}, {error}")))
        };
        let checked: Vec<_> = nodes.iter().zip(poses).enumerate().map(check).collect::<Result<_>>()?;
        let nodes = &mut self.edit().graph.nodes;
        checked.into_iter().for_each(|(handle, transform)| nodes[handle].transform = transform);
        Ok(())
    }

    /// The node that it moves with, if any.
    pub fn parent(&self, node: Node) -> Result<Option<Node>> {
        Ok(self.read(node)?.parent.map(|parent| self.node(parent)))
    }

    /// The node keeps its pose, which is then from the new parent.
    pub fn set_parent(&mut self, node: Node, parent: Option<Node>) -> Result<()> {
        let (handle, parent) = (self.handle(node)?, parent.map(|parent| self.handle(parent)).transpose()?);
        if parent.is_some_and(|parent| self.world.graph.is_under(parent, handle)) {
            return Err(Error::settings(
                "that parent is the node itself or lies under it, which would make a cycle",
            ));
        }
        self.write(node).map(|node| node.parent = parent)
    }

    /// What [`find`](Self::find) knows it by.
    pub fn name(&self, node: Node) -> Result<Option<&str>> {
        Ok(self.read(node)?.name.as_deref())
    }

    /// Several nodes may have one name.
    pub fn set_name(&mut self, node: Node, name: Option<&str>) -> Result<()> {
        self.write(node).map(|node| node.name = name.map(Into::into))
    }

    /// The node's own id, or 0.
    pub fn id(&self, node: Node) -> Result<u32> {
        Ok(self.read(node)?.id)
    }

    /// A surface has the id of the nearest node at or above it whose id is not 0.
    pub fn set_id(&mut self, node: Node, id: u32) -> Result<()> {
        self.write(node).map(|node| node.id = id)
    }

    /// Gives the ids 1, 2 and so on to the topmost nodes that have shapes: each `PRIMITIVE` and `OBJECT` of a scene file,
    /// in the file's order, or a whole model.
    pub fn number_objects(&mut self) {
        let graph = &mut self.edit().graph;
        let mut roots: Vec<_> =
            graph.shapes.values().filter_map(|shape| graph.ancestors(shape.node).last()).collect();
        roots.sort_by_key(|&root| graph.nodes.position(root));
        roots.dedup();
        (1..).zip(roots).for_each(|(id, root)| graph.nodes[root].id = id);
    }

    /// Whether the node itself is shown. One above it may still hide it.
    pub fn is_visible(&self, node: Node) -> Result<bool> {
        Ok(self.read(node)?.is_visible)
    }

    /// A hidden node hides every shape and light under it.
    pub fn set_visible(&mut self, node: Node, is_visible: bool) -> Result<()> {
        self.write(node).map(|node| node.is_visible = is_visible)
    }

    /// What [`set_time`](Self::set_time) gave it.
    pub fn time(&self, node: Node) -> Result<Option<f64>> {
        Ok(self.read(node)?.time)
    }

    /// Shows the animations under the node after so many seconds, whatever the frame. With `None` they follow the frame.
    pub fn set_time(&mut self, node: Node, seconds: Option<f64>) -> Result<()> {
        if let Some(seconds) = seconds.filter(|seconds| !(0.0..=limits::MAGNITUDE).contains(seconds)) {
            return Err(Error::settings(format!("the time must be 0 seconds or more, not {seconds}")));
        }
        self.write(node).map(|node| node.time = seconds)
    }

    /// What [`set_clip`](Self::set_clip) gave it.
    pub fn clip(&self, node: Node) -> Result<Option<&str>> {
        Ok(self.read(node)?.clip.as_deref())
    }

    /// Chooses which clip the models under the node play, by name or number. With `None` it is the frame's, or their first.
    pub fn set_clip(&mut self, node: Node, name: Option<&str>) -> Result<()> {
        let (handle, graph) = (self.handle(node)?, &self.world.graph);
        let is_below = |animation: &&Animation| {
            animation.nodes().iter().take(1).any(|&first| graph.is_under(first, handle))
        };
        let lists = graph.animations.values().filter(is_below).filter_map(Animation::clips);
        if let Some(name) = name.filter(|_| !lists.clone().any(|clips| Clip::called(name, clips).is_some())) {
            let names: Vec<_> = lists.flat_map(|clips| clips.iter().map(|clip| &clip.name)).collect();
            return Err(Error::settings(format!(
                "there is no clip {name:?} under the node: it has {names:?}"
            )));
        }
        drop(lists);
        self.write(node).map(|node| node.clip = name.map(Into::into))
    }
}
