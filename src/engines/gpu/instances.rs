//! A frame's instances, materials and lights as records.

use super::atlas::Atlas;
use super::constants::*;
use super::meshes::Meshes;
use super::record::{columns, records};
use crate::error::{Error, Result};
use crate::geometry::primitive::PlacedSurface;
use crate::geometry::{self, UvLayout};
use crate::integrator::FrameContext;
use crate::math::sampling::Purpose;
use crate::math::{Mat3, Vec3, Vec4};
use crate::scene::{self, ColourParam, ScalarParam, TextureSlot};
use crate::settings::Shading;
use crate::shading::lights::Fade;
use crate::texture::Wrap;
use crate::visibility::PlacedGeometry;

records! {
    struct Instance {
        centre: Vec3, form: u32, axis: Vec3, square: f32, limit: f32, root: u32, number: u32, is_culled: u32,
        to_object: [Vec4; 3], to_render: [Vec4; 3], material: Material, uv_projection: UvProjection,
        magnitude: f32, is_smooth: u32, spare: [u32; 2],
    }
    struct Material { diffuse: Vec3, reflection: f32, specular: Vec3, refraction: f32, emit: Vec3, ior: f32, maps: [u32; 2], ignores_vertex_colours: u32, spare: u32 }
    struct UvProjection { axes: [Vec4; 3], centre: Vec3, side: f32, up: Vec3, at_centre: f32 }
    struct TextureBinding { transform: [f32; 6], wrap: [u32; 2], role: u32, scale: f32, first_level: u32, last_level: u32, is_crisp: u32, spare: u32 }
    struct PunctualLight {
        colour: Vec3, radius: f32, place: Vec3, is_sun: u32, toward_light: Vec3, edge_cosine: f32,
        fading: [f32; 2], per_range: f32, sharpness: f32, is_squared: u32, stream: u32, spare: [u32; 2],
    }
}

/// The listed instances and then those of the top level, in its order; and the textures of their materials.
pub fn instances(
    frame: &FrameContext<'_>,
    meshes: &Meshes,
    atlas: &Atlas,
) -> Result<(Vec<Instance>, Vec<TextureBinding>)> {
    let (scene_bvh, shading, mut maps) = (frame.tracer.scene_bvh, frame.shading, Vec::new());
    if !shading.lights.iter().all(|light| light.is_plain()) {
        return Err(Error::device(
            "the GPU cannot draw area lights, fixed-function lights or lights without shadows",
        ));
    } else if shading
        .materials
        .iter()
        .any(|material| material.projection.is_some() || !material.casts_shadows)
    {
        return Err(Error::device("the GPU cannot draw projected textures, or surfaces without shadows"));
    }
    if shading.materials.iter().any(|material| material.pattern.is_some()) {
        return Err(Error::device("the GPU cannot draw patterns"));
    }
    let materials: Vec<Material> =
        shading.materials.iter().map(|own| material(own, atlas, &mut maps)).collect();
    let record = |index: usize| {
        let instance = &scene_bvh.table.instances[index];
        let shape = match &instance.geometry {
            PlacedGeometry::Primitive(placed) => {
                let surface = placed
                    .untransformed()
                    .filter(|it| !matches!(it, PlacedSurface::Cone(it) if !it.is_double));
                let surface = surface.ok_or_else(|| {
                    Error::device("the GPU cannot draw a single cone, or a rotated or scaled primitive")
                })?;
                let uv_projection = uv_projection(&shading.uv_projections[index], placed.transform.position);
                Instance { uv_projection, ..shape_of(surface)? }
            }
            PlacedGeometry::Mesh(placed) => Instance {
                form: MESH,
                centre: placed.transform.position,
                root: meshes.root(index, placed),
                to_object: columns(placed.transform.to_object),
                to_render: columns(placed.transform.to_render),
                is_smooth: (placed.has_normals() && shading.options.normals == Shading::Smooth).into(),
                ..Instance::default()
            },
        };
        Ok(Instance {
            number: index as u32,
            is_culled: instance.properties.is_culled.into(),
            material: materials[instance.properties.material],
            magnitude: instance.magnitude,
            ..shape
        })
    };
    let order = scene_bvh.listed.iter().copied().chain(scene_bvh.sorted.iter().map(|item| item.index()));
    Ok((order.map(record).collect::<Result<_>>()?, maps))
}

fn shape_of(surface: &PlacedSurface) -> Result<Instance> {
    let shape = |form, centre, axis, square, limit: f32| Instance {
        form,
        centre,
        axis,
        square,
        limit: limit.min(f32::MAX),
        ..Instance::default()
    };
    Ok(match *surface {
        PlacedSurface::Sphere(it) => shape(SPHERE, it.centre, Vec3::ZERO, it.radius_squared, 0.0),
        PlacedSurface::Hemisphere(it) => {
            shape(HEMISPHERE, it.sphere.centre, it.axis, it.sphere.radius_squared, 0.0)
        }
        PlacedSurface::Plane(it) => shape(PLANE, Vec3::ZERO, it.normal, 0.0, it.offset),
        PlacedSurface::Disk(it) => {
            shape(DISK, it.centre, it.plane.normal, it.radius_squared, it.plane.offset)
        }
        PlacedSurface::Cylinder(it) => shape(CYLINDER, it.centre, it.axis, it.radius_squared, it.limit),
        PlacedSurface::Cone(it) => shape(CONE, it.apex, it.axis, it.slope_squared, it.limit),
        PlacedSurface::Cuboid(it) => {
            Instance { to_object: columns(it.to_box), ..shape(BOX, it.centre, it.half, 0.0, 0.0) }
        }
        PlacedSurface::Faces(_) => {
            return Err(Error::device(
                "the GPU cannot draw solids, capped shapes, tori, rounded boxes or lathes",
            ));
        }
    })
}

fn uv_projection(own: &geometry::UvProjection, centre: Vec3) -> UvProjection {
    let [right, up, out] = own.axes;
    let plain =
        UvProjection { axes: columns(Mat3::from_cols(right, up, out)), centre, ..UvProjection::default() };
    match own.layout {
        UvLayout::Planar { side, at_centre } => UvProjection { side, at_centre, ..plain },
        UvLayout::Spherical => plain,
        UvLayout::Cylindrical { length } => UvProjection { side: length, ..plain },
        UvLayout::Box { up, .. } => UvProjection { up, ..plain },
    }
}

fn material(own: &scene::Material, atlas: &Atlas, maps: &mut Vec<TextureBinding>) -> Material {
    let first = maps.len() as u32;
    maps.extend(own.textures.iter().map(|map| {
        let (first_level, sampling) = (atlas.first_level(&map.texture), map.texture.sampling);
        let (role, scale) = match map.slot {
            TextureSlot::Colour(ColourParam::Base) => (DIFFUSE_MAP, 0.0),
            TextureSlot::Colour(ColourParam::Emission) => (EMIT_MAP, 0.0),
            TextureSlot::Colour(ColourParam::Specular) => (SPECULAR_MAP, 0.0),
            TextureSlot::Normal { scale } => (NORMAL_MAP, scale),
            _ => (NOTHING, 0.0),
        };
        TextureBinding {
            transform: map.transform.to_cols_array(),
            wrap: sampling.wrap.map(|wrap| match wrap {
                Wrap::Repeat => REPEATED,
                Wrap::Clamp => CLAMPED,
                Wrap::Mirror => MIRRORED,
            }),
            role,
            scale,
            first_level,
            last_level: first_level + map.texture.level_count() as u32 - 1,
            is_crisp: sampling.is_crisp.into(),
            spare: 0,
        }
    }));
    Material {
        diffuse: own[ColourParam::Base],
        reflection: own[ScalarParam::Reflect],
        specular: own[ColourParam::Specular],
        refraction: own[ScalarParam::Refract],
        emit: own[ColourParam::Emission],
        ior: own[ScalarParam::Ior],
        maps: [first, maps.len() as u32],
        ignores_vertex_colours: own.ignores_vertex_colours.into(),
        spare: 0,
    }
}

pub fn lights(frame: &FrameContext<'_>) -> Vec<PunctualLight> {
    let lights = frame.shading.lights.iter().enumerate().map(|(number, punctual)| {
        let cone = punctual.cone.unwrap_or_default();
        PunctualLight {
            colour: punctual.colour,
            radius: punctual.radius,
            place: punctual.placed.position,
            is_sun: punctual.placed.is_sun.into(),
            toward_light: cone.toward_light,
            edge_cosine: cone.edge_cosine,
            fading: punctual.falloff.unwrap_or_default(),
            per_range: punctual.per_range_squared,
            sharpness: cone.sharpness,
            is_squared: (cone.fade == Fade::Square).into(),
            stream: Purpose::Light(number).stream(frame.seed),
            spare: [0; 2],
        }
    });
    lights.collect()
}
