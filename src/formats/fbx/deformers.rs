//! Skins and blend shapes.

use std::sync::Arc;

use super::values::{Allowance, affine, number_of, vector};
use crate::formats::failure::Outcome;
use crate::geometry::{Deformer, Influences, Mesh, MorphTarget};
use crate::math::{DAffine3, DMat3, DVec3, Vec3};
use crate::scene::NodeId;

/// The joints that may move one vertex. The lightest of any more are dropped.
const MOST_INFLUENCES: usize = 16;

/// The skin and the blend shapes of one mesh.
pub struct Deformers<'a> {
    mesh: &'a ufbx::Mesh,
    skin: Option<&'a ufbx::SkinDeformer>,
}

/// A channel blends one shape in, or passes through several. Each of those shapes is a morph target.
pub fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels)
}

pub fn weights_at_rest(mesh: &ufbx::Mesh) -> Vec<f64> {
    channels(mesh).flat_map(|channel| weights_at(channel, channel.weight)).collect()
}

/// The weights of a channel's shapes. Each is 1 at its own place along the channel, and 0 at its neighbours' and at 0.
pub fn weights_at(channel: &ufbx::BlendChannel, along: f64) -> Vec<f64> {
    let mut stops: Vec<_> =
        channel.keyframes.iter().map(|key| key.target_weight).zip((0..).map(Some)).collect();
    stops.insert(stops.partition_point(|stop| stop.0 < 0.0), (0.0, None));
    let mut weights = vec![0.0; channel.keyframes.len()];
    let next = stops.partition_point(|stop| stop.0 <= along).min(stops.len() - 1).max(1);
    if let Some(&[(from, before), (to, after)]) = stops.get(next - 1..=next) {
        let fraction =
            Some((along - from) / (to - from)).filter(|fraction| fraction.abs() < 1e6).unwrap_or(0.0);
        let shares = [(before, 1.0 - fraction), (after, fraction)];
        shares
            .into_iter()
            .for_each(|(shape, share)| shape.into_iter().for_each(|shape: usize| weights[shape] = share));
    }
    weights
}

impl<'a> Deformers<'a> {
    pub fn of(mesh: &'a ufbx::Mesh) -> Self {
        let skin = mesh.skin_deformers.first().map(|skin| &**skin).filter(|skin| !skin.clusters.is_empty());
        Self { mesh, skin }
    }

    /// Each joint's node and inverse bind matrix. The mesh's own node comes last, for vertices that no bone moves.
    pub fn joints(&self, nodes: &[NodeId], own: NodeId) -> Vec<(NodeId, DAffine3)> {
        let of_cluster = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
            (
                cluster.bone_node.as_deref().map_or(own, |bone| nodes[number_of(bone)]),
                affine(&cluster.geometry_to_bone),
            )
        };
        self.skin
            .iter()
            .flat_map(|skin| skin.clusters.iter().map(of_cluster).chain([(own, DAffine3::IDENTITY)]))
            .collect()
    }

    /// One part of the mesh, and its deformer if it has one. The node is one that uses it.
    pub fn attach(
        &self,
        mut part: Mesh,
        node: &ufbx::Node,
        allowance: &Allowance,
    ) -> Outcome<(Arc<Mesh>, Option<Arc<Deformer>>)> {
        let (sources, mut targets, mut influences) =
            (std::mem::take(&mut part.given.sources), Vec::new(), Vec::new());
        for key in channels(self.mesh).flat_map(|channel| &channel.keyframes) {
            allowance.spend(sources.len() * 2 * size_of::<[f32; 3]>())?;
            targets.push(target(&key.shape, &sources));
        }
        if let Some(skin) = self.skin {
            let sets = skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES).div_ceil(4);
            allowance.spend(sources.len() * sets * size_of::<[(u32, f32); 4]>())?;
            influences = influences_of(skin, &sources, sets);
            let to_mesh = affine(&node.geometry_to_world).matrix3.inverse();
            let joints: Vec<_> = skin
                .clusters
                .iter()
                .map(|cluster| to_mesh * affine(&cluster.geometry_to_world).matrix3)
                .collect();
            unpose_normals(&mut part, &influences, &joints);
        }
        let (base, is_deformed) = (Arc::new(part), !(targets.is_empty() && influences.is_empty()));
        Ok((
            base.clone(),
            is_deformed.then(|| Arc::new(Deformer { base, targets, influences, latest: Default::default() })),
        ))
    }
}

/// Maya writes the normals of the pose that was on show beside the positions of the bind pose. They are turned back
/// through these joints if they then fit the faces better.
fn unpose_normals(mesh: &mut Mesh, influences: &[Influences], joints: &[DMat3]) {
    let given: Vec<DVec3> = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.normal).as_dvec3()).collect();
    let turned_back = |(vertex, &normal): (usize, &DVec3)| {
        let shares = influences.iter().flat_map(|set| set[vertex]);
        let pose: DMat3 = shares
            .map(|(joint, weight)| {
                *joints.get(joint as usize).unwrap_or(&DMat3::IDENTITY) * f64::from(weight)
            })
            .sum();
        (pose.transpose() * normal).normalize_or(normal)
    };
    let unposed: Vec<DVec3> = given.iter().enumerate().map(turned_back).collect();
    let gain = |(triangle, corners): (usize, &[u32; 3])| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3());
        let change: DVec3 =
            corners.iter().map(|&vertex| unposed[vertex as usize] - given[vertex as usize]).sum();
        (b - a).cross(c - a).normalize_or_zero().dot(change)
    };
    if mesh.triangles.iter().enumerate().map(gain).sum::<f64>() > 1e-3 * mesh.triangles.len() as f64 {
        mesh.vertices
            .iter_mut()
            .zip(unposed)
            .for_each(|(vertex, normal)| vertex.normal = normal.as_vec3().into());
    }
}

/// The library has sorted the control points that a shape moves.
fn target(shape: &ufbx::BlendShape, sources: &[u32]) -> MorphTarget {
    let shifts = |offsets: &[ufbx::Vec3]| {
        let shift = |source: &u32| {
            let at = shape.offset_vertices.binary_search(source).ok()?;
            let shift = vector(*offsets.get(at)?) * shape.offset_weights.get(at).unwrap_or(&1.0);
            Some(shift.as_vec3()).filter(|shift| shift.is_finite())
        };
        sources
            .iter()
            .take_while(|_| !offsets.is_empty())
            .map(|source| shift(source).unwrap_or_default().into())
            .collect()
    };
    MorphTarget {
        positions: shifts(&shape.position_offsets),
        normals: shifts(&shape.normal_offsets),
        ..MorphTarget::default()
    }
}

/// The library has sorted each vertex's weights, with the heaviest first.
fn influences_of(skin: &ufbx::SkinDeformer, sources: &[u32], sets: usize) -> Vec<Influences> {
    let mut influences = vec![vec![[(0, 0.0); 4]; sources.len()]; sets];
    for (vertex, &source) in sources.iter().enumerate() {
        let range = skin.vertices.get(source as usize).map_or(0..0, |own| {
            own.weight_begin as usize..own.weight_begin as usize + (own.num_weights as usize).min(4 * sets)
        });
        let weights = skin.weights.get(range).unwrap_or_default();
        let total: f64 = weights.iter().map(|weight| weight.weight).sum();
        influences[0][vertex][0] = (skin.clusters.len() as u32, 1.0);
        for (at, weight) in weights.iter().enumerate().filter(|_| total > 0.0 && total.is_finite()) {
            influences[at / 4][vertex][at % 4] = (weight.cluster_index, (weight.weight / total) as f32);
        }
    }
    influences
}
