//! An FBX file's tree of nodes, with its meshes and cameras, in the file's own axes and units.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::deformers::{self, Deformers};
use super::materials::Materials;
use super::values::{Allowance, number_of, vector};
use super::{clips, meshes};
use crate::error::{Diagnostic, Result};
use crate::formats::defects::Defects;
use crate::formats::failure::{Outcome, refusal};
use crate::formats::files::Files;
use crate::geometry::{Geometry, Mesh};
use crate::limits;
use crate::math::DVec3;
use crate::picture::{Lens, Optics};
use crate::scene::{
    Animation, AnimationTime, AttachedCamera, Deformation, Model, Node, NodeId, Pose, SceneCamera, Shape,
    Transform, clip, hull,
};

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (bytes, defects) = (files.read(path)?, Defects::default());
    let allowance = Allowance::new(files.budget(), bytes.len());
    let model = load(bytes, &allowance).and_then(|scene| {
        warn_of_losses(&scene, &defects);
        model_of(&scene, Materials::new(files, path, &defects), &allowance, &defects)
    });
    Ok((model.map_err(|cause| refusal(path, cause))?, defects.warnings(path)))
}

fn load(bytes: Vec<u8>, allowance: &Allowance) -> Outcome<ufbx::SceneRoot> {
    let go_on = |_: &ufbx::Progress| match allowance.budget.is_spent() {
        true => ufbx::ProgressResult::Cancel,
        false => ufbx::ProgressResult::Continue,
    };
    let options = ufbx::LoadOpts {
        temp_allocator: allowance.allocator(),
        result_allocator: allowance.allocator(),
        progress_cb: ufbx::ProgressCb::Ref(&go_on),
        // It would also take an OBJ file under this name.
        file_format: ufbx::FileFormat::Fbx,
        // Nodes of its own stand for all that a tree of plain transforms cannot hold.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        ..Default::default()
    };
    ufbx::load_memory(&bytes, options).map_err(|error| allowance.explain(&error))
}

fn warn_of_losses(scene: &ufbx::Scene, defects: &Defects) {
    use ufbx::WarningType::{
        BadBase64Content, IndexClamped, MissingGeometryData, MissingPolygonMapping, TruncatedArray,
    };
    let is_curved = |skin: &ufbx::SkinDeformer| skin.vertices.iter().any(|vertex| vertex.dq_weight > 0.0);
    let losses = [
        (scene.lights.len(), "its lights are left out, since FBX gives them no unit"),
        (
            scene.nurbs_surfaces.len() + scene.nurbs_curves.len() + scene.line_curves.len(),
            "its curves and NURBS surfaces are left out",
        ),
        (
            scene.skin_deformers.iter().filter(|skin| is_curved(skin)).count(),
            "its dual-quaternion skins are blended linearly",
        ),
        (scene.cache_deformers.len(), "its geometry caches are not played"),
    ];
    losses.iter().filter(|(count, _)| *count > 0).for_each(|(_, warning)| defects.warn(warning));
    for warning in &scene.metadata.warnings {
        if matches!(
            warning.type_,
            TruncatedArray | MissingGeometryData | MissingPolygonMapping | IndexClamped | BadBase64Content
        ) {
            defects.warn(format!("some of its data is damaged: {}", warning.description.escape_debug()));
        }
    }
}

fn model_of(
    scene: &ufbx::Scene,
    mut materials: Materials<'_>,
    allowance: &Allowance,
    defects: &Defects,
) -> Outcome<Model> {
    let unit = Some(scene.settings.unit_meters).filter(|unit| *unit > 0.0 && unit.is_finite());
    let mut model = Model { up: direction(scene.settings.axes.up), unit, ..Model::default() };
    allowance.spend(scene.nodes.len() * size_of::<Node>())?;
    let nodes = tree(scene, &mut model);
    let mut known = HashMap::new();
    for (source, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?))) {
        let (graph, node) = (&mut model.graph, nodes[number_of(source)]);
        let deformers = Deformers::of(mesh);
        let parts = match known.entry(mesh.element.typed_id) {
            Entry::Occupied(parts) => parts.into_mut(),
            Entry::Vacant(place) => {
                let add = |(slot, part): (usize, Mesh)| {
                    let (part, deformer) = deformers.attach(part, source, allowance)?;
                    Ok((slot, graph.geometries.insert(Geometry::of_mesh(part)), deformer))
                };
                place.insert(
                    meshes::read(mesh, allowance, defects)?
                        .into_iter()
                        .map(add)
                        .collect::<Outcome<Vec<_>>>()?,
                )
            }
        };
        let joints = deformers.joints(&nodes, node);
        graph.nodes[node].weights = deformers::weights_at_rest(mesh).into();
        allowance.spend(parts.len() * (size_of::<Shape>() + size_of_val(&joints[..])))?;
        if graph.shapes.len() + parts.len() > limits::PARTS {
            return Err(format!("it is past the limit of {} uses of meshes", limits::PARTS));
        }
        for (slot, geometry, deformer) in parts {
            let own = source.materials.get(*slot).or(mesh.materials.get(*slot));
            let deformation = deformer.clone().map(|deformer| {
                Arc::new(Deformation {
                    deformer,
                    weights: node,
                    joints: joints.clone(),
                    latest: Default::default(),
                })
            });
            // A skinned mesh is placed by its joints alone.
            let node = if joints.is_empty() { node } else { model.root };
            let material = own.map(|own| materials.handle(own, graph));
            graph.shapes.insert(Shape { node, geometry: *geometry, material, deformation });
        }
    }
    add_cameras(scene, &nodes, &mut model);
    let clips = clips::read(scene, allowance, defects)?;
    if !clips.is_empty() {
        model.graph.animations.insert(Animation::Clips { clips: clips.into(), targets: nodes.into() });
    }
    Ok(model)
}

fn direction(axis: ufbx::CoordinateAxis) -> DVec3 {
    use ufbx::CoordinateAxis::*;
    match axis {
        PositiveX => DVec3::X,
        NegativeX => DVec3::NEG_X,
        PositiveY | Unknown => DVec3::Y,
        NegativeY => DVec3::NEG_Y,
        PositiveZ => DVec3::Z,
        NegativeZ => DVec3::NEG_Z,
    }
}

/// Adds the file's nodes, and returns them in its order, in which a parent comes before its children.
fn tree(scene: &ufbx::Scene, model: &mut Model) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    for source in &scene.nodes {
        let ufbx::Transform { translation, rotation: ufbx::Quat { x, y, z, w }, scale } =
            source.local_transform;
        let (translation, rotation, scale) =
            (vector(translation), clip::rotation(&[x, y, z, w]), vector(scale));
        let parent = source.parent.as_deref();
        // The children of a group of levels of detail are one thing, from fine to coarse.
        let is_coarse = |group: &ufbx::Node| {
            group.attrib_type == ufbx::ElementType::LodGroup
                && number_of(&group.children[0]) != number_of(source)
        };
        let above = parent.and_then(|parent| nodes.get(number_of(parent)).copied()).unwrap_or(model.root);
        let node = Node {
            name: Some(&*source.element.name).filter(|name| !name.is_empty()).map(Box::from),
            is_visible: source.visible && !parent.is_some_and(is_coarse),
            ..Node::new(Some(above), Transform::Quaternion { scale, rotation, translation })
        };
        nodes.push(if source.is_root { model.root } else { model.graph.nodes.insert(node) });
    }
    nodes
}

fn add_cameras(scene: &ufbx::Scene, nodes: &[NodeId], Model { graph, .. }: &mut Model) {
    let cameras =
        || scene.nodes.iter().filter_map(|node| Some((nodes[number_of(node)], node.camera.as_deref()?)));
    let Some(pose) = cameras().next().map(|_| Pose::new(graph, &AnimationTime::REST)) else { return };
    let centre = hull::centre(graph, &pose);
    for (node, source) in cameras() {
        let placement = pose.placement_of(graph, node);
        let mut camera = SceneCamera::facing(&placement, centre);
        camera.fov = match source.projection_mode {
            ufbx::ProjectionMode::Perspective => source.field_of_view_deg.y,
            ufbx::ProjectionMode::Orthographic => {
                camera.optics = Optics { lens: Lens::Orthographic, ..Optics::default() };
                2.0 * libm::atan(source.orthographic_size.y / 2.0 / camera.target.length()).to_degrees()
            }
        };
        graph.cameras.insert(AttachedCamera { camera, node: Some(node), animated: None });
    }
}
