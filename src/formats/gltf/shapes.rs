//! Hanging glTF's meshes from their nodes, with their skins and instances.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::buffers::Buffers;
use super::materials::MaterialChoice;
use super::meshes::{self, MeshPart};
use super::outcome::{Outcome, item};
use super::schema;
use crate::budget::Meter;
use crate::geometry::{DeformerPose, Geometry};
use crate::limits;
use crate::math::{DAffine3, DMat4, DQuat, DVec3};
use crate::scene::{Deformation, GeometryId, Model, Node, NodeId, Shape, Transform, clip, invertible};

/// One of the file's nodes.
pub struct FileNode {
    pub handle: NodeId,
    /// To the model's space, at rest.
    pub rest: DAffine3,
    /// Whether any clip moves, morphs or hides it, or a node above it.
    pub is_animated: bool,
    /// Whether it and all above it are.
    pub is_visible: bool,
}

/// Adds the shapes of the `shown` nodes, and returns each one's materials.
pub fn read(
    buffers: &Buffers<'_>,
    nodes: &[FileNode],
    shown: &[usize],
    Model { graph, root, .. }: &mut Model,
) -> Outcome<Vec<MaterialChoice>> {
    let (mut shared, mut materials) = (HashMap::<_, Vec<(MeshPart, GeometryId)>>::new(), Vec::new());
    let mut meter = Meter::new(&buffers.budget, "the uses of meshes");
    for &index in shown {
        let (source, node) = (&buffers.root.nodes[index], &nodes[index]);
        let Some(number) = source.mesh else { continue };
        let mesh = item(&buffers.root.meshes, number, "mesh")?;
        let joints = source.skin.map(|skin| joints_of(buffers, skin)).transpose()?.unwrap_or_default();
        let is_animated = node.is_animated || joints.iter().any(|&(joint, _)| nodes[joint].is_animated);
        let has_targets = mesh.primitives.iter().any(|primitive| !primitive.targets.is_empty());
        let deforms_alone = !joints.is_empty() || has_targets && (is_animated || source.weights.is_some());
        let parts = match shared.entry((number, deforms_alone.then_some(index))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let is_deformed = deforms_alone || mesh.weights.iter().any(|&weight| weight != 0.0);
                let read =
                    |primitive| meshes::read(buffers, primitive, is_deformed, joints.len()).transpose();
                let parts: Outcome<Vec<MeshPart>> = mesh.primitives.iter().filter_map(read).collect();
                // What no clip moves is deformed once, here.
                let with_geometry = |part: MeshPart| {
                    let at_rest = part.deformer.as_ref().map(|deformer| {
                        let joints = joints.iter().map(|&(joint, bind)| nodes[joint].rest * bind).collect();
                        deformer.deformed(DeformerPose {
                            weights: graph.nodes[node.handle].weights.to_vec(),
                            joints,
                        })
                    });
                    let geometry = at_rest.map_or_else(|| part.geometry.clone(), Geometry::of_mesh);
                    (part, graph.geometries.insert(geometry))
                };
                let parts = parts.map_err(|cause| format!("mesh {number}: {cause}"))?;
                slot.insert(parts.into_iter().map(with_geometry).collect())
            }
        };
        let instances = instances_of(buffers, source)?;
        buffers.spend(instances.len() * 4)?;
        if materials.len() + instances.len().saturating_mul(parts.len()) > limits::PARTS {
            return Err(format!("it is past the limit of {} uses of meshes", limits::PARTS));
        }
        // An instance has a node, and a shape for each part.
        meter.add(instances.len() * (size_of::<Node>() + parts.len() * 2 * size_of::<Shape>()))?;
        let deformation_of = |(part, _): &(MeshPart, _)| {
            let deformer = part.deformer.clone().filter(|_| is_animated && deforms_alone)?;
            let joints = joints.iter().map(|&(joint, bind)| (nodes[joint].handle, bind)).collect();
            Some(Arc::new(Deformation { deformer, weights: node.handle, joints, latest: Default::default() }))
        };
        let deformations: Vec<_> = parts.iter().map(deformation_of).collect();
        // A skinned mesh is placed by its joints alone, and its own node's transform is ignored.
        let (parent, rest) =
            if joints.is_empty() { (node.handle, node.rest) } else { (*root, DAffine3::IDENTITY) };
        let can_be_seen = |instance: &DAffine3| is_animated || invertible(rest * *instance).is_some();
        for instance in instances.into_iter().filter(can_be_seen).take_while(|_| !parts.is_empty()) {
            let own = if parent == node.handle && source.extensions.instances.is_none() {
                parent
            } else {
                let is_visible = node.is_visible || parent == node.handle || is_animated;
                graph
                    .nodes
                    .insert(Node { is_visible, ..Node::new(Some(parent), Transform::Matrix(instance)) })
            };
            for (&(ref part, geometry), deformation) in parts.iter().zip(&deformations) {
                graph.shapes.insert(Shape {
                    node: own,
                    geometry,
                    material: None,
                    deformation: deformation.clone(),
                });
                materials.push(part.material.clone());
            }
        }
    }
    Ok(materials)
}

pub fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

/// Each joint's node and its inverse bind matrix.
fn joints_of(buffers: &Buffers<'_>, skin: usize) -> Outcome<Vec<(usize, DAffine3)>> {
    let skin = item(&buffers.root.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|accessor| buffers.accessor(accessor, true)).transpose()?;
    buffers.spend(skin.joints.len() * size_of::<(usize, DAffine3)>() / 4)?;
    let joint = |(number, &node): (usize, &usize)| match &binds {
        Some(binds) if number >= binds.len() => Err("a skin has fewer matrices than joints".into()),
        _ => item(&buffers.root.nodes, node, "node")
            .map(|_| (node, binds.as_ref().map_or(DAffine3::IDENTITY, |binds| affine(binds.get(number))))),
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

fn instances_of(buffers: &Buffers<'_>, node: &schema::Node) -> Outcome<Vec<DAffine3>> {
    let read = |name: &str| {
        let accessor =
            node.extensions.instances.as_ref().and_then(|instances| instances.attributes.get(name));
        accessor.map(|&accessor| buffers.accessor(accessor, true)).transpose()
    };
    let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
    let counts: Vec<usize> =
        [&translations, &rotations, &scales].into_iter().flatten().map(|list| list.len()).collect();
    let count = counts.first().copied().unwrap_or(1);
    if counts.iter().any(|&other| other != count) {
        return Err(format!("a node's lists of instances have different lengths: {counts:?}"));
    }
    let instance = |at: usize| {
        DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(DVec3::ONE, |list| list.get(at).into()),
            rotations.as_ref().map_or(DQuat::IDENTITY, |list| clip::rotation(&list.get::<4>(at))),
            translations.as_ref().map_or(DVec3::ZERO, |list| list.get(at).into()),
        )
    };
    let count = count.min(limits::PARTS + 1);
    let _claim = buffers.budget.claim(count, size_of::<DAffine3>(), "the uses of meshes")?;
    Ok((0..count).map(instance).collect())
}
