//! A model's tree of nodes, and where its clips put them.

use super::clip::{self, Clip, Property};
use crate::math::{DAffine3, DMat3, DQuat, DVec3};

#[derive(Debug, Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    /// Every node's number, each after its parent's.
    pub order: Vec<usize>,
    pub clips: Vec<Clip>,
    /// The node of each of the model's lights, and of each of its cameras.
    pub lights: Vec<usize>,
    pub cameras: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub parent: Option<usize>,
    /// In place of the next three, unless a clip moves the node.
    pub matrix: Option<DAffine3>,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f64>,
}

/// For each node of a rig.
pub struct Pose {
    /// From the node to the model.
    pub places: Vec<DAffine3>,
    pub weights: Vec<Vec<f64>>,
}

impl Rig {
    /// The clip with this name in any letter case, or else with this number. Without a name, the first.
    pub fn clip(&self, name: Option<&str>) -> Option<usize> {
        let name = name.map(str::trim);
        let find = |is_it: &dyn Fn(&str) -> bool| self.clips.iter().position(|clip| is_it(&clip.name));
        find(&|own| name.is_none_or(|name| own == name))
            .or_else(|| find(&|own| Some(own.to_lowercase()) == name.map(str::to_lowercase)))
            .or_else(|| name?.parse().ok().filter(|&number| number < self.clips.len()))
    }

    /// At these seconds within a clip, or at rest.
    pub fn pose(&self, moment: Option<(&Clip, f64)>) -> Pose {
        let mut nodes = self.nodes.clone();
        for (track, seconds) in
            moment.iter().flat_map(|&(clip, seconds)| clip.tracks.iter().map(move |track| (track, seconds)))
        {
            let (node, value) = (&mut nodes[track.node], track.at(seconds));
            node.matrix.take_if(|_| track.property != Property::Weights);
            match track.property {
                Property::Translation => node.translation = DVec3::from_slice(&value),
                Property::Rotation => node.rotation = clip::rotation(&value),
                Property::Scale => node.scale = DVec3::from_slice(&value),
                Property::Weights => node.weights = value,
            }
        }
        let mut places = vec![DAffine3::IDENTITY; nodes.len()];
        for &number in &self.order {
            let Node { parent, matrix, translation, rotation, scale, .. } = nodes[number];
            let own = matrix
                .unwrap_or_else(|| DAffine3::from_scale_rotation_translation(scale, rotation, translation));
            places[number] = parent.map_or(own, |parent| places[parent] * own);
        }
        Pose { places, weights: nodes.into_iter().map(|node| node.weights).collect() }
    }

    /// For each node, whether any clip moves or morphs it or one above it.
    pub fn moving_nodes(&self) -> Vec<bool> {
        let mut moves = vec![false; self.nodes.len()];
        self.clips.iter().flat_map(|clip| &clip.tracks).for_each(|track| moves[track.node] = true);
        for &number in &self.order {
            moves[number] |= self.nodes[number].parent.is_some_and(|parent| moves[parent]);
        }
        moves
    }
}

/// A scale of 0 on one axis flattens a mesh, and on more it hides it.
pub fn invertible(mut transform: DAffine3) -> Option<DAffine3> {
    for axis in 0..3 {
        if transform.matrix3.col(axis) == DVec3::ZERO {
            let [a, b] = [1, 2].map(|step| transform.matrix3.col((axis + step) % 3));
            *transform.matrix3.col_mut(axis) =
                a.cross(b).normalize_or_zero() * a.length().min(b.length()) * 1e-6;
        }
    }
    (transform.matrix3.determinant() != 0.0).then_some(transform)
}

/// As [`invertible`], for a mesh that must keep its place in the world's list while it is hidden.
pub fn invertible_or_speck(transform: DAffine3) -> DAffine3 {
    invertible(transform).unwrap_or(DAffine3 { matrix3: DMat3::IDENTITY * 1e-9, ..transform })
}
