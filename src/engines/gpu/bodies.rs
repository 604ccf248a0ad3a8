//! A frame's bodies, materials and lamps as records.

use super::atlas::Atlas;
use super::meshes::Meshes;
use super::record::{NONE, columns, records};
use crate::engines::Shot;
use crate::math::sampling::Purpose;
use crate::math::{Mat3, Vec3, Vec4};
use crate::scene::{self, Role, Wrap};
use crate::settings::Shading;
use crate::shading::wrapping::{self, Layout};
use crate::visibility::{PlacedGeometry, Solid};

records! {
    struct Body {
        centre: Vec3, form: u32, axis: Vec3, square: f32, limit: f32, root: u32, number: u32, is_culled: u32,
        to_own: [Vec4; 3], to_layout: [Vec4; 3], material: Material, wrapping: Wrapping,
        magnitude: f32, is_smooth: u32, spare: [u32; 2],
    }
    struct Material { diffuse: Vec3, mirrors: f32, specular: Vec3, passes: f32, emit: Vec3, ior: f32, maps: [u32; 2], spare: [u32; 2] }
    struct Wrapping { axes: [Vec4; 3], centre: Vec3, side: f32, up: Vec3, at_centre: f32 }
    struct Map { transform: [f32; 6], wrap: [u32; 2], role: u32, scale: f32, first_level: u32, last_level: u32, is_crisp: u32, spare: u32 }
    struct Lamp {
        colour: Vec3, radius: f32, place: Vec3, is_sun: u32, toward_light: Vec3, edge_cosine: f32,
        fading: [f32; 2], per_range: f32, sharpness: f32, is_squared: u32, stream: u32, spare: [u32; 2],
    }
}

/// The listed bodies and then those of the tree, in its order; and the maps of their materials.
pub fn bodies(shot: &Shot<'_>, meshes: &Meshes, atlas: &Atlas) -> (Vec<Body>, Vec<Map>) {
    let (scene_bvh, mut maps) = (shot.scene_bvh, Vec::new());
    let materials: Vec<Material> =
        shot.shader.materials.iter().map(|own| material(own, atlas, &mut maps)).collect();
    let body = |number: usize| {
        let body = &scene_bvh.table.instances[number];
        let shape = match &body.geometry {
            PlacedGeometry::Primitive(solid) => {
                Body { wrapping: wrapping(&shot.shader.wrappings[number]), ..shape_of(solid) }
            }
            PlacedGeometry::Mesh(placed) => Body {
                form: 7,
                centre: placed.position,
                root: meshes.root(&placed.mesh),
                to_own: columns(placed.to_object),
                to_layout: columns(placed.to_render),
                is_smooth: (placed.mesh.has_normals && shot.shader.style.shading == Shading::Smooth).into(),
                ..Body::default()
            },
        };
        Body {
            number: number as u32,
            is_culled: body.is_culled.into(),
            material: materials[body.material],
            magnitude: body.magnitude,
            ..shape
        }
    };
    (
        scene_bvh
            .listed
            .iter()
            .copied()
            .chain(scene_bvh.sorted.iter().map(|item| item.index()))
            .map(body)
            .collect(),
        maps,
    )
}

fn shape_of(solid: &Solid) -> Body {
    let shape = |form, centre, axis, square, limit: f32| Body {
        form,
        centre,
        axis,
        square,
        limit: limit.min(f32::MAX),
        ..Body::default()
    };
    match *solid {
        Solid::Sphere { centre, radius_squared } => shape(0, centre, Vec3::ZERO, radius_squared, 0.0),
        Solid::Hemisphere { centre, radius_squared, axis } => shape(1, centre, axis, radius_squared, 0.0),
        Solid::Plane { normal, offset } => shape(2, Vec3::ZERO, normal, 0.0, offset),
        Solid::Disk { normal, offset, centre, radius_squared } => {
            shape(3, centre, normal, radius_squared, offset)
        }
        Solid::Cylinder { centre, axis, radius_squared, limit } => {
            shape(4, centre, axis, radius_squared, limit)
        }
        Solid::Cone { apex, axis, slope_squared, limit } => shape(5, apex, axis, slope_squared, limit),
        Solid::Box { centre, half, to_box } => {
            Body { to_own: columns(to_box), ..shape(6, centre, half, 0.0, 0.0) }
        }
    }
}

fn wrapping(own: &wrapping::Wrapping) -> Wrapping {
    let [right, up, out] = own.axes;
    let plain = Wrapping {
        axes: columns(Mat3::from_cols(right, up, out)),
        centre: own.centre,
        ..Wrapping::default()
    };
    match own.layout {
        Layout::Flat { side, at_centre } => Wrapping { side, at_centre, ..plain },
        Layout::Globe => plain,
        Layout::Tube { length } => Wrapping { side: length, ..plain },
        Layout::Box { up, .. } => Wrapping { up, ..plain },
    }
}

fn material(own: &scene::Material, atlas: &Atlas, maps: &mut Vec<Map>) -> Material {
    let scene::Material { diffuse, specular, emit, reflect, refract, ior, .. } = *own;
    let first = maps.len() as u32;
    maps.extend(own.maps.iter().map(|map| {
        let (first_level, sampling) = (atlas.first_level(&map.texture), map.texture.sampling);
        let (role, scale) = match map.role {
            Role::Diffuse => (0, 0.0),
            Role::Emit => (1, 0.0),
            Role::Specular => (2, 0.0),
            Role::Normal { scale } => (3, scale),
            _ => (NONE, 0.0),
        };
        Map {
            transform: map.transform.to_cols_array(),
            wrap: sampling.wrap.map(|wrap| match wrap {
                Wrap::Repeat => 0,
                Wrap::Clamp => 1,
                Wrap::Mirror => 2,
            }),
            role,
            scale,
            first_level,
            last_level: first_level + map.texture.levels.len() as u32 - 1,
            is_crisp: sampling.is_crisp.into(),
            spare: 0,
        }
    }));
    Material {
        diffuse,
        mirrors: reflect,
        specular,
        passes: refract,
        emit,
        ior,
        maps: [first, maps.len() as u32],
        spare: [0; 2],
    }
}

pub fn lamps(shot: &Shot<'_>) -> Vec<Lamp> {
    let lamps = shot.shader.lamps.iter().enumerate().map(|(number, lamp)| {
        let cone = lamp.cone.unwrap_or_default();
        Lamp {
            colour: lamp.colour,
            radius: lamp.radius,
            place: lamp.place,
            is_sun: lamp.is_sun.into(),
            toward_light: cone.toward_light,
            edge_cosine: cone.edge_cosine,
            fading: lamp.fading.unwrap_or_default(),
            per_range: lamp.per_range,
            sharpness: cone.sharpness,
            is_squared: cone.is_squared.into(),
            stream: Purpose::Light(number).stream(shot.seed),
            spare: [0; 2],
        }
    });
    lamps.collect()
}
