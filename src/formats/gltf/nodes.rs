//! The tree of a glTF scene: where its meshes, lights and cameras are.

use std::collections::hash_map::{Entry, HashMap};
use std::f64::consts::FRAC_PI_4;

use super::buffers::Buffers;
use super::meshes::{self, Pose};
use super::schema::{self, Node, Root};
use super::{Outcome, item};
use crate::limits;
use crate::math::{Bounds, DAffine3, DMat4, DQuat, DVec3, Vec3};
use crate::scene::{Camera, Fading, Light, Model, Part, Source};

/// The parts' materials are still the file's numbers.
pub fn read(buffers: &Buffers<'_>) -> Outcome<Model> {
    let (root, mut model) = (buffers.root, Model::default());
    let (places, tops) = place_nodes(root)?;
    let mut waiting =
        if root.scenes.is_empty() { tops } else { item(&root.scenes, root.scene, "scene")?.nodes.clone() };
    let (mut is_shown, mut shared, mut cameras) = (vec![false; places.len()], HashMap::new(), Vec::new());
    waiting.reverse();
    while let Some(index) = waiting.pop() {
        let (node, place) = (item(&root.nodes, index, "node")?, places[index]);
        if std::mem::replace(&mut is_shown[index], true) {
            continue;
        }
        waiting.extend(node.children.iter().rev());
        if let Some(light) = &node.extensions.light {
            model.lights.push(light_of(item(&root.extensions.lights.lights, light.light, "light")?, &place)?);
        }
        cameras.extend(node.camera.map(|camera| (camera, place)));
        let Some(mesh) = node.mesh else { continue };
        let joints = node.skin.map(|skin| joints_of(buffers, skin, &places)).transpose()?;
        let key = (mesh, (node.skin.is_some() || node.weights.is_some()).then_some(index));
        if let Entry::Vacant(slot) = shared.entry(key) {
            slot.insert(
                parts_of(buffers, mesh, node, joints.as_deref())
                    .map_err(|cause| format!("mesh {mesh}: {cause}"))?,
            );
        }
        // A skin's joints place it, and its node does not.
        let place = if joints.is_some() { DAffine3::IDENTITY } else { place };
        for transform in
            instances_of(buffers, node)?.into_iter().filter_map(|instance| invertible(place * instance))
        {
            model.parts.extend(shared[&key].iter().map(|part| Part { transform, ..part.clone() }));
            if model.parts.len() > limits::PARTS {
                return Err(format!("it is past the limit of {} uses of meshes", limits::PARTS));
            }
        }
    }
    let centres = model
        .parts
        .iter()
        .map(|part| part.transform.transform_point3(part.mesh.origin + part.mesh.bounds.centre()));
    let centre = Bounds::of(centres).centre();
    cameras.sort_by_key(|&(camera, _)| camera);
    for (camera, place) in cameras {
        model.cameras.push(camera_of(item(&root.cameras, camera, "camera")?, &place, centre));
    }
    Ok(model)
}

/// Each node's transform to the model, and the nodes that have no parent.
fn place_nodes(root: &Root) -> Outcome<(Vec<DAffine3>, Vec<usize>)> {
    let mut has_parent = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| &node.children) {
        item(&root.nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(format!("node {child} is a child twice, so the nodes form a cycle or are no tree"));
        }
    }
    let tops: Vec<usize> = (0..root.nodes.len()).filter(|&node| !has_parent[node]).collect();
    let (mut places, mut waiting) =
        (vec![None; root.nodes.len()], Vec::from_iter(tops.iter().map(|&top| (top, DAffine3::IDENTITY))));
    while let Some((index, parent)) = waiting.pop() {
        let node = &root.nodes[index];
        let own = node.matrix.map_or_else(|| trs(node.translation, node.rotation, node.scale), affine);
        places[index] = Some(parent * own);
        waiting.extend(node.children.iter().map(|&child| (child, parent * own)));
    }
    let placed = |(index, place): (usize, Option<_>)| {
        place.ok_or_else(|| format!("node {index} is in or under a cycle of nodes"))
    };
    Ok((places.into_iter().enumerate().map(placed).collect::<Outcome<_>>()?, tops))
}

fn affine(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn trs(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation
        .map(|rotation| DQuat::from_array(rotation).normalize())
        .filter(|rotation| rotation.is_finite());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.unwrap_or(DQuat::IDENTITY),
        translation.into(),
    )
}

/// A scale of 0 on one axis flattens a mesh, and on more it hides it.
fn invertible(mut transform: DAffine3) -> Option<DAffine3> {
    for axis in 0..3 {
        if transform.matrix3.col(axis) == DVec3::ZERO {
            let [a, b] = [1, 2].map(|step| transform.matrix3.col((axis + step) % 3));
            *transform.matrix3.col_mut(axis) =
                a.cross(b).normalize_or_zero() * a.length().min(b.length()) * 1e-6;
        }
    }
    (transform.matrix3.determinant() != 0.0).then_some(transform)
}

fn parts_of(
    buffers: &Buffers<'_>,
    mesh: usize,
    node: &Node,
    joints: Option<&[DAffine3]>,
) -> Outcome<Vec<Part>> {
    let mesh = item(&buffers.root.meshes, mesh, "mesh")?;
    let pose = Pose { weights: node.weights.as_ref().unwrap_or(&mesh.weights), joints };
    let part = |primitive| {
        meshes::read(buffers, primitive, pose)
            .map(|mesh| Some(Part::new(mesh?, primitive.material)))
            .transpose()
    };
    mesh.primitives.iter().filter_map(part).collect()
}

fn joints_of(buffers: &Buffers<'_>, skin: usize, places: &[DAffine3]) -> Outcome<Vec<DAffine3>> {
    let skin = item(&buffers.root.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|accessor| buffers.accessor(accessor, true)).transpose()?;
    let joint = |(number, &node): (usize, &usize)| match &binds {
        Some(binds) if number >= binds.len() => Err("a skin has fewer matrices than joints".into()),
        _ => Ok(*item(places, node, "node")?
            * binds.as_ref().map_or(DAffine3::IDENTITY, |binds| affine(binds.get(number)))),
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
    let count =
        [&translations, &rotations, &scales].into_iter().flatten().map(|list| list.len()).min().unwrap_or(1);
    let instance = |at: usize| {
        let [translation, scale] =
            [&translations, &scales].map(|list| list.as_ref().map(|list| list.get(at)));
        trs(translation.unwrap_or_default(), rotations.as_ref().map(|list| list.get(at)), scale)
    };
    Ok((0..count.min(limits::PARTS + 1)).map(instance).collect())
}

fn light_of(light: &schema::Light, place: &DAffine3) -> Outcome<Light> {
    let (position, direction) = (place.translation, -place.matrix3.z_axis.normalize_or(DVec3::Z));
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
    Camera {
        eye,
        target: eye + forward * distance,
        up: place.matrix3.y_axis,
        fov: fov.map_or(default.fov, f64::to_degrees),
        is_ortho,
        ..default
    }
}
