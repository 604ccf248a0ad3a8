//! The tree of a glTF scene: where its meshes, lights and cameras are.

use std::collections::hash_map::{Entry, HashMap};
use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use super::buffers::Buffers;
use super::meshes::{self, Body};
use super::rig::affine;
use super::schema::{self, Node, Root};
use super::{Outcome, item};
use crate::limits;
use crate::math::{Bounds, DAffine3, DQuat, DVec3, Vec3};
use crate::scene::rig::{self, Pose, Rig};
use crate::scene::{Actor, Camera, Fading, Light, Model, Part, Source, clip};

/// The parts' materials are still the file's numbers.
pub fn read(buffers: &Buffers<'_>, mut rig: Rig) -> Outcome<Model> {
    let (root, shown, rest) = (buffers.root, shown_nodes(buffers.root, &rig)?, rig.pose(None));
    let having = |has: fn(&Node) -> bool| shown.iter().copied().filter(move |&node| has(&root.nodes[node]));
    rig.lights = having(|node| node.extensions.light.is_some()).collect();
    rig.cameras = having(|node| node.camera.is_some()).collect();
    rig.cameras.sort_by_key(|&node| root.nodes[node].camera);
    let rig = Arc::new(rig);

    let mut model = Model { parts: parts(buffers, &rig, &rest, &shown)?, ..Model::default() };
    let centres = model
        .parts
        .iter()
        .map(|part| part.transform.transform_point3(part.mesh.origin + part.mesh.bounds.centre()));
    let centre = Bounds::of(centres).centre();
    for (light, node) in
        rig.lights.iter().filter_map(|&node| Some((root.nodes[node].extensions.light.as_ref()?, node)))
    {
        model.lights.push(
            light_of(item(&root.extensions.lights.lights, light.light, "light")?)?.placed(&rest.places[node]),
        );
    }
    for (camera, node) in rig.cameras.iter().filter_map(|&node| Some((root.nodes[node].camera?, node))) {
        model.cameras.push(camera_of(item(&root.cameras, camera, "camera")?, &rest.places[node], centre));
    }
    Ok(Model { rig: (!rig.clips.is_empty()).then_some(rig), ..model })
}

/// Those of the file's scene, in the order of its tree.
fn shown_nodes(root: &Root, rig: &Rig) -> Outcome<Vec<usize>> {
    let mut waiting = match root.scenes.is_empty() {
        true => (0..rig.nodes.len()).filter(|&node| rig.nodes[node].parent.is_none()).collect(),
        false => item(&root.scenes, root.scene, "scene")?.nodes.clone(),
    };
    let (mut shown, mut is_shown) = (Vec::new(), vec![false; rig.nodes.len()]);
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

fn parts(buffers: &Buffers<'_>, rig: &Arc<Rig>, rest: &Pose, shown: &[usize]) -> Outcome<Vec<Part>> {
    let (moves, mut shared, mut parts) = (rig.moving_nodes(), HashMap::new(), Vec::new());
    for &index in shown {
        let node = &buffers.root.nodes[index];
        let Some(number) = node.mesh else { continue };
        let mesh = item(&buffers.root.meshes, number, "mesh")?;
        let joints = node.skin.map(|skin| joints_of(buffers, skin)).transpose()?.unwrap_or_default();
        let is_moving = moves[index] || joints.iter().any(|&(joint, _)| moves[joint]);
        let has_targets = mesh.primitives.iter().any(|primitive| !primitive.targets.is_empty());
        let bends_alone = !joints.is_empty() || has_targets && (is_moving || node.weights.is_some());
        let bodies = match shared.entry((number, bends_alone.then_some(index))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let is_bent = bends_alone || mesh.weights.iter().any(|&weight| weight != 0.0);
                let read = |primitive| meshes::read(buffers, primitive, is_bent, joints.len()).transpose();
                let bodies: Outcome<Vec<Body>> = mesh.primitives.iter().filter_map(read).collect();
                slot.insert(bodies.map_err(|cause| format!("mesh {number}: {cause}"))?)
            }
        };
        let instances = instances_of(buffers, node)?;
        buffers.spend(instances.len() * 4)?;
        if parts.len() + instances.len().saturating_mul(bodies.len()) > limits::PARTS {
            return Err(format!("it is past the limit of {} uses of meshes", limits::PARTS));
        }
        for (instance, body) in
            instances.into_iter().flat_map(|instance| bodies.iter().map(move |body| (instance, body)))
        {
            let actor = Actor {
                rig: rig.clone(),
                node: index,
                instance,
                deformer: body.deformer.clone(),
                joints: joints.clone(),
            };
            let place = actor.place(rest);
            let Some(transform) =
                rig::invertible(place).or(is_moving.then(|| rig::invertible_or_speck(place)))
            else {
                continue;
            };
            let mesh = actor.mesh(rest).unwrap_or_else(|| body.mesh.clone());
            parts.push(Part {
                mesh,
                material: body.material,
                transform,
                actor: is_moving.then(|| Arc::new(actor)),
            });
        }
    }
    Ok(parts)
}

fn joints_of(buffers: &Buffers<'_>, skin: usize) -> Outcome<Arc<[(usize, DAffine3)]>> {
    let skin = item(&buffers.root.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|accessor| buffers.accessor(accessor, true)).transpose()?;
    buffers.spend(skin.joints.len() * 26)?;
    let joint = |(number, &node): (usize, &usize)| match &binds {
        Some(binds) if number >= binds.len() => Err("a skin has fewer matrices than joints".into()),
        _ => item(&buffers.root.nodes, node, "node")
            .map(|_| (node, binds.as_ref().map_or(DAffine3::IDENTITY, |binds| affine(binds.get(number))))),
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

fn instances_of(buffers: &Buffers<'_>, node: &Node) -> Outcome<Vec<DAffine3>> {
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
    Ok((0..count.min(limits::PARTS + 1)).map(instance).collect())
}

/// It is still to be placed.
fn light_of(light: &schema::Light) -> Outcome<Light> {
    let (position, direction) = (DVec3::ZERO, DVec3::NEG_Z);
    let [core_angle, half_angle] =
        [light.spot.inner_cone_angle, light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)].map(f64::to_degrees);
    let source = match light.kind.as_str() {
        "directional" => Source::Sun { direction },
        "point" => Source::Point { position },
        "spot" => Source::Spot { position, direction, core_angle, half_angle },
        other => return Err(format!("{other:?} is not a type of light")),
    };
    let colour = (light.color.map_or(Vec3::ONE, Vec3::from) * light.intensity.unwrap_or(1.0))
        .clamp(Vec3::ZERO, Vec3::splat(1e12));
    let range =
        light.range.filter(|&range| range > 0.0 && light.kind != "directional").unwrap_or(f64::INFINITY);
    Ok(Light { source, colour, fading: Fading::Physical { range }, size: 0.0 })
}

/// Its target is as far ahead as the model's centre, so that it orbits and focuses sensibly.
fn camera_of(camera: &schema::Camera, place: &DAffine3, centre: DVec3) -> Camera {
    let (eye, forward) = (place.translation, -place.matrix3.z_axis.normalize_or(DVec3::Z));
    let distance =
        Some((centre - eye).dot(forward)).filter(|&distance| distance > eye.length() * 1e-6).unwrap_or(1.0);
    let of_ortho = camera.orthographic.as_ref().map(|ortho| 2.0 * libm::atan(ortho.ymag.abs() / distance));
    let fov = camera.perspective.as_ref().map(|perspective| perspective.yfov).or(of_ortho);
    let (default, is_ortho) = (Camera::default(), camera.perspective.is_none() && of_ortho.is_some());
    let fov = fov.map_or(default.fov, f64::to_degrees);
    Camera { eye: DVec3::ZERO, target: DVec3::Z * distance, fov, is_ortho, ..default }.placed(place)
}
