//! glTF's tree of nodes, and the animations that move it.

use super::buffers::Buffers;
use super::schema::{self, Animation, Root};
use super::{Outcome, item};
use crate::math::{DAffine3, DMat4, DQuat, DVec3};
use crate::scene::clip::{self, Clip, Interpolation, Property, Track};
use crate::scene::rig::{Node, Rig};

/// A broken animation is left out with a warning, since the model can be shown without it.
pub fn read(buffers: &Buffers<'_>, warnings: &mut Vec<String>) -> Outcome<Rig> {
    let mut rig = tree(buffers.root)?;
    for (number, animation) in buffers.root.animations.iter().enumerate() {
        let name = Some(animation.name.trim().to_owned())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| number.to_string());
        match tracks(buffers, animation) {
            Ok(tracks) if tracks.is_empty() => {}
            Ok(tracks) => rig.clips.push(Clip { name, tracks }),
            Err(cause) => warnings.push(format!("the animation {name:?} is left out: {cause}")),
        }
    }
    Ok(rig)
}

pub fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn tree(root: &Root) -> Outcome<Rig> {
    let mut nodes: Vec<Node> = root.nodes.iter().map(|node| at_rest(root, node)).collect();
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            item(&nodes, child, "node")?;
            if nodes[child].parent.replace(parent).is_some() {
                return Err(format!(
                    "node {child} is a child twice, so the nodes form a cycle or are no tree"
                ));
            }
        }
    }
    let mut waiting: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
    let (mut order, mut is_reached) = (Vec::new(), vec![false; nodes.len()]);
    while let Some(node) = waiting.pop() {
        order.push(node);
        is_reached[node] = true;
        waiting.extend(&root.nodes[node].children);
    }
    match is_reached.iter().position(|is_reached| !is_reached) {
        Some(node) => Err(format!("node {node} is in or under a cycle of nodes")),
        None => Ok(Rig { nodes, order, ..Rig::default() }),
    }
}

fn at_rest(root: &Root, node: &schema::Node) -> Node {
    let of_mesh = || Some(&root.meshes.get(node.mesh?)?.weights);
    Node {
        parent: None,
        matrix: node.matrix.map(affine),
        translation: node.translation.into(),
        rotation: node.rotation.map_or(DQuat::IDENTITY, |numbers| clip::rotation(&numbers)),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        weights: node.weights.as_ref().or_else(of_mesh).cloned().unwrap_or_default(),
    }
}

fn tracks(buffers: &Buffers<'_>, animation: &Animation) -> Outcome<Vec<Track>> {
    let mut tracks = Vec::new();
    for channel in &animation.channels {
        // Other targets belong to extensions, which have their own warning.
        let (node, property, width) = match (channel.target.node, channel.target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation, Some(3)),
            (Some(node), "rotation") => (node, Property::Rotation, Some(4)),
            (Some(node), "scale") => (node, Property::Scale, Some(3)),
            (Some(node), "weights") => (node, Property::Weights, None),
            _ => continue,
        };
        item(&buffers.root.nodes, node, "node")?;
        let keyframes = item(&animation.samplers, channel.sampler, "sampler")?;
        let interpolation = match keyframes.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => return Err(format!("{other:?} is not an interpolation")),
        };
        let [times, numbers] =
            [keyframes.input, keyframes.output].map(|accessor| buffers.accessor(accessor, true));
        let (times, numbers) = (times?.numbers, numbers?.numbers);
        buffers.spend(2 * (times.len() + numbers.len()))?;
        let values = times.len() * interpolation.values_per_key();
        if times.is_empty() || !times.is_sorted() {
            return Err("its times are missing or out of order".into());
        } else if numbers.len() != values * width.unwrap_or(numbers.len() / values) {
            return Err(format!("it has {} numbers for {} keyframes", numbers.len(), times.len()));
        }
        tracks.push(Track { node, property, interpolation, times, numbers });
    }
    Ok(tracks)
}
