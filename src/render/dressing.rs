//! What a frame does to a world: a pose, faces for its marks, a ground, and one colour for all.

use std::borrow::Cow;
use std::sync::Arc;

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::math::{Bounds, DVec3, Vec3};
use crate::picture::colour::{from_bytes, to_linear};
use crate::scene::{Alpha, Material, Mesh, Object, Physical, Primitive, Role, Shape, Vertex, World};
use crate::settings::Settings;

/// The ground is shaded by what lies within this share of the world's size.
pub const GROUND_REACH: f64 = 0.3;

/// A box around the world that is the same in every frame of a motion.
pub fn steady_bounds(world: &World, plan: &Plan) -> Bounds {
    world
        .hull_at(plan.moment.as_ref())
        .map_or_else(|| world.rough_bounds(), |hull| Bounds::of(hull.iter().copied()))
}

/// The length of that box's diagonal.
pub fn extent(bounds: Bounds) -> f64 {
    Some(bounds.size().length()).filter(|size| size.is_normal()).unwrap_or(10.0)
}

pub fn dressed<'a>(world: &'a World, plan: &Plan, settings: &Settings) -> Result<Cow<'a, World>> {
    let mut dressed = match &plan.moment {
        Some(moment) => Cow::Owned(world.posed(moment).map_err(Error::settings)?),
        None => Cow::Borrowed(world),
    };
    if let Some(rgb) = settings.colour {
        for material in &mut dressed.to_mut().materials {
            material.diffuse =
                if material.physical.is_some() { from_bytes(rgb).map(to_linear) } else { from_bytes(rgb) };
            material.maps = material.maps.iter().filter(|map| map.role != Role::Diffuse).cloned().collect();
        }
    }
    for number in (0..world.objects.len()).filter(|&number| world.objects[number].mesh.is_marks()) {
        let world = dressed.to_mut();
        let object = world.objects[number].clone();
        let mut material = Material { is_one_sided: false, ..world.materials[object.material].clone() };
        match (&mut material.physical, object.mesh.has_normals) {
            (_, true) => {}
            (Some(physical), _) => physical.is_unlit = true,
            (None, _) => (material.emit, material.diffuse) = (material.diffuse / 2.0, material.diffuse / 2.0),
        }
        world.objects[number] = Object {
            mesh: Arc::new(faces_of_marks(&object, plan)),
            material: world.add_material(material),
            ..object
        };
    }
    Ok(dressed)
}

pub fn add_ground(world: &mut World, bounds: Bounds, up: DVec3) {
    let size = extent(bounds);
    let drop = bounds.size().dot(up.abs()) / 2.0 + size * 1e-4;
    let physical = Some(Physical { is_shade: true, ..Physical::PLASTIC });
    let material = world.add_material(Material {
        alpha: Alpha::Blend,
        is_one_sided: true,
        physical,
        ..Material::plastic(Vec3::ZERO)
    });
    let shape = Shape::Disk { normal: up, radius: size * (0.5 + GROUND_REACH) };
    world.primitives.push(Primitive { shape, position: bounds.centre() - up * drop, material });
}

/// A rectangle for each point or line, which faces the camera and has the same width on the screen at any distance.
fn faces_of_marks(object: &Object, plan: &Plan) -> Mesh {
    let (marks, camera, axes) = (&object.mesh, &plan.camera, plan.camera.axes());
    let (to_scene, height) = (object.transform(plan.time), f64::from(plan.size.1));
    let (to_mesh, seen) = (to_scene.matrix3.inverse() * axes, |point: DVec3| {
        axes.transpose() * (to_scene.transform_point3(point) - camera.eye)
    });
    // Points that lie on a surface then just close up.
    let spacing = 1.1 * height / (marks.vertices.len() as f64).sqrt();
    let pixels = if marks.lines.is_empty() {
        spacing.clamp(1.5, (height / 60.0).max(2.0))
    } else {
        (height / 600.0).max(1.5)
    };
    let half_width = |depth: f64| {
        pixels * camera.half_height() / height
            * if camera.is_ortho { camera.eye.distance(camera.target) } else { depth.abs() }
    };

    let points =
        (0..marks.vertices.len() as u32).map(|vertex| [vertex; 2]).filter(|_| marks.lines.is_empty());
    let (mut vertices, mut colours) = (Vec::new(), Vec::new());
    let depths = Bounds::of(marks.bounds.corners().map(seen));
    for ends in points.chain(marks.lines.iter().copied()) {
        let [from, to] = ends.map(|end| seen(Vec3::from(marks.vertices[end as usize].position).as_dvec3()));
        let sight = if camera.is_ortho { DVec3::Z } else { from };
        let across = sight.cross(to - from).with_z(0.0).try_normalize().unwrap_or(DVec3::Y);
        let along = DVec3::new(across.y, -across.x, 0.0);
        for (end, depth, way) in [
            (0, from.z, -along - across),
            (0, from.z, across - along),
            (1, to.z, along + across),
            (1, to.z, along - across),
        ] {
            let vertex = marks.vertices[ends[end] as usize];
            vertices.push(Vertex {
                position: (Vec3::from(vertex.position) + (to_mesh * way * half_width(depth)).as_vec3())
                    .into(),
                ..vertex
            });
            // With neither colours nor normals, only its fading into the distance gives a cloud its shape.
            let fading = if marks.has_normals {
                0.0
            } else {
                ((depth - depths.min.z) / depths.size().z.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32
            };
            let grey = 1.0 - 0.85 * if marks.lines.is_empty() { fading } else { 0.0 };
            colours.push(marks.colours.get(ends[end] as usize).copied().unwrap_or([grey, grey, grey, 1.0]));
        }
    }
    let halves = |first: u32| [[first, first + 2, first + 1], [first, first + 3, first + 2]];
    let triangles = (0..vertices.len() as u32).step_by(4).flat_map(halves).collect();
    Mesh { colours, ..Mesh::new(marks.origin, vertices, triangles) }
}
