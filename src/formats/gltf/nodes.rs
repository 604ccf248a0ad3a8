//! The tree of a glTF scene, with its lights and cameras.

use super::buffers::Buffers;
use super::materials::MaterialChoice;
use super::outcome::{Outcome, item};
use super::properties;
use super::schema::{self, Root};
use super::shapes::{self, FileNode, affine};
use crate::math::{DAffine3, DQuat, DVec3, Vec3};
use crate::picture::{Lens, Optics};
use crate::scene::{
    Animated, Animation, AnimationTime, AttachedCamera, Clip, Falloff, Light, LightKind, Model, Node, NodeId,
    Pose, SceneCamera, Transform, clip, hull,
};

/// The model without its materials, and each shape's choice of them.
pub fn read(buffers: &Buffers<'_>, clips: Vec<Clip>) -> Outcome<(Model, Vec<MaterialChoice>)> {
    let (root, mut model) = (buffers.root, Model::default());
    let nodes = tree(root, &clips, &mut model)?;
    let shown = shown_nodes(root, |node| model.graph.nodes[nodes[node].handle].parent == Some(model.root))?;
    let materials = shapes::read(buffers, &nodes, &shown, &mut model)?;

    let graph = &mut model.graph;
    for &node in &shown {
        if let Some(schema::NodeLight { light: number }) = root.nodes[node].extensions.light {
            let light = item(&root.extensions.lights.lights, number, "light")?;
            graph.lights.insert(light_of(light, nodes[node].handle, number)?);
        }
    }
    let mut cameras: Vec<_> =
        shown.iter().filter_map(|&node| Some((root.nodes[node].camera?, &nodes[node]))).collect();
    cameras.sort_by_key(|(camera, _)| *camera);
    let centre = if cameras.is_empty() {
        DVec3::ZERO
    } else {
        hull::centre(graph, &Pose::new(graph, &AnimationTime::REST))
    };
    for (number, node) in cameras {
        let camera = camera_of(item(&root.cameras, number, "camera")?, &node.rest, centre);
        graph.cameras.insert(AttachedCamera {
            camera,
            node: Some(node.handle),
            animated: Some(Animated::by(number)),
        });
    }
    if !clips.is_empty() {
        let targets = nodes.iter().map(|node| node.handle).collect();
        graph.animations.insert(Animation::Clips { clips: clips.into(), targets });
    }
    Ok((model, materials))
}

/// Adds all the file's nodes under the model's root, and returns them in the file's order.
fn tree(root: &Root, clips: &[Clip], model: &mut Model) -> Outcome<Vec<FileNode>> {
    let graph = &mut model.graph;
    let add = |source: &schema::Node| {
        let node = node_of(root, source, model.root);
        FileNode {
            rest: node.transform.to_affine(),
            is_visible: node.is_visible,
            handle: graph.nodes.insert(node),
            is_animated: false,
        }
    };
    let mut nodes: Vec<_> = root.nodes.iter().map(add).collect();
    let tracks = || clips.iter().flat_map(|clip| &clip.tracks);
    tracks()
        .filter(|track| !track.property.is_dial())
        .for_each(|track| nodes[track.target].is_animated = true);
    // Only an animated skin knows which node it belongs to, and so which clips its material follows.
    if tracks().any(|track| track.property.is_dial()) {
        nodes
            .iter_mut()
            .zip(&root.nodes)
            .for_each(|(node, source)| node.is_animated |= source.skin.is_some());
    }

    let mut is_child = vec![false; nodes.len()];
    for (parent, source) in nodes.iter().zip(&root.nodes) {
        for &child in &source.children {
            graph.nodes[item(&nodes, child, "node")?.handle].parent = Some(parent.handle);
            if std::mem::replace(&mut is_child[child], true) {
                return Err(format!(
                    "node {child} is a child twice, so the nodes form a cycle or are no tree"
                ));
            }
        }
    }
    let mut waiting: Vec<usize> = (0..nodes.len()).filter(|&node| !is_child[node]).collect();
    let mut is_reached = vec![false; nodes.len()];
    while let Some(parent) = waiting.pop() {
        is_reached[parent] = true;
        let FileNode { rest, is_animated, is_visible, .. } = nodes[parent];
        for &child in &root.nodes[parent].children {
            nodes[child].rest = rest * nodes[child].rest;
            nodes[child].is_animated |= is_animated;
            nodes[child].is_visible &= is_visible;
            waiting.push(child);
        }
    }
    match is_reached.iter().position(|is_reached| !is_reached) {
        Some(node) => Err(format!("node {node} is in or under a cycle of nodes")),
        None => Ok(nodes),
    }
}

fn node_of(root: &Root, source: &schema::Node, parent: NodeId) -> Node {
    let transform = match source.matrix {
        Some(columns) => Transform::Matrix(affine(columns)),
        None => Transform::Quaternion {
            scale: source.scale.map_or(DVec3::ONE, DVec3::from),
            rotation: source.rotation.map_or(DQuat::IDENTITY, |numbers| clip::rotation(&numbers)),
            translation: source.translation.into(),
        },
    };
    let of_mesh = || Some(&root.meshes.get(source.mesh?)?.weights);
    Node {
        name: source.name.as_ref().and_then(|name| name.as_str()).map(Box::from),
        is_visible: source.extensions.visibility.visible.unwrap_or(true),
        weights: source.weights.as_ref().or_else(of_mesh).cloned().unwrap_or_default().into(),
        ..Node::new(Some(parent), transform)
    }
}

/// Those of the file's scene, in the order of its tree.
fn shown_nodes(root: &Root, is_top: impl Fn(usize) -> bool) -> Outcome<Vec<usize>> {
    let mut waiting = match root.scenes.is_empty() {
        true => (0..root.nodes.len()).filter(|&node| is_top(node)).collect(),
        false => item(&root.scenes, root.scene, "scene")?.nodes.clone(),
    };
    let (mut shown, mut is_shown) = (Vec::new(), vec![false; root.nodes.len()]);
    waiting.reverse();
    while let Some(index) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        if !std::mem::replace(&mut is_shown[index], true) {
            shown.push(index);
            waiting.extend(node.children.iter().rev());
        }
    }
    Ok(shown)
}

fn light_of(source: &schema::Light, node: NodeId, number: usize) -> Outcome<Light> {
    let kind = match source.kind.as_str() {
        "directional" => LightKind::Sun,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner_angle: 0.0, outer_angle: 0.0 },
        other => return Err(format!("{other:?} is not a type of light")),
    };
    let mut light = Light {
        node,
        kind,
        direction: DVec3::NEG_Z,
        colour: Vec3::ONE,
        falloff: Falloff::Physical { range: f64::INFINITY },
        size: 0.0,
        casts_shadows: true,
        animated: Some(Animated::by(number)),
    };
    properties::of_light(source).iter().for_each(|setting| setting.dial.turn(&mut light, &setting.value));
    Ok(light)
}

fn camera_of(source: &schema::Camera, rest: &DAffine3, centre: DVec3) -> SceneCamera {
    let is_ortho = source.perspective.is_none() && source.orthographic.is_some();
    let optics =
        Optics { lens: if is_ortho { Lens::Orthographic } else { Lens::Pinhole }, ..Optics::default() };
    let mut camera = SceneCamera { optics, ..SceneCamera::facing(rest, centre) };
    properties::of_camera(source).iter().for_each(|setting| setting.dial.turn(&mut camera, &setting.value));
    camera
}
