//! A textured glTF model under a sky, which is the shading that model files get.

use std::f32::consts::{PI, TAU};

use anyhow::Result;
use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use rushlight::{Environment, Scene};
use serde_json::json;

use super::texture::Texture;
use crate::bunny::Mesh;

pub struct Physical {
    pub uvs: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    /// Base colour, roughness and metalness, and normals.
    pub maps: [Texture; 3],
}

/// The light from a direction that rises so much. It is linear, so a peer can blur it exactly.
pub fn sky(rise: f32) -> Vec3 {
    vec3(0.9, 0.9, 0.95) + vec3(0.7, 0.75, 0.85) * rise
}

/// A knotted tube of 32,768 triangles with studs of metal, and its normals.
pub fn knot() -> (Mesh, Vec<Vec3>, Physical) {
    const ALONG: u32 = 512;
    const AROUND: u32 = 32;
    let spine = |share: f32| {
        let (turn, (sine, cosine)) = (2.0 * TAU * share, (3.0 * TAU * share).sin_cos());
        (Vec2::from_angle(turn) * (0.62 + 0.28 * cosine) * vec2(1.5, 1.0)).extend(0.35 * sine)
    };
    let (mut mesh, mut normals, mut uvs, mut tangents) =
        (Mesh::default(), Vec::new(), Vec::new(), Vec::new());
    for vertex in 0..(ALONG + 1) * (AROUND + 1) {
        let (ring, step) = (vertex / (AROUND + 1), vertex % (AROUND + 1));
        let (u, v) = (ring as f32 / ALONG as f32, step as f32 / AROUND as f32);
        let tangent = (spine(u + 1e-3) - spine(u - 1e-3)).normalize();
        let (side, (sine, cosine)) = (tangent.cross(Vec3::Z).normalize(), (v * TAU).sin_cos());
        let normal = side * cosine + tangent.cross(side) * sine;
        mesh.positions.push(spine(u) + normal * 0.2);
        normals.push(normal);
        uvs.push(vec2(u * 8.0, v));
        tangents.push(tangent.extend(1.0));
        if ring < ALONG && step < AROUND {
            let next = vertex + AROUND + 1;
            mesh.triangles.extend([[vertex, vertex + 1, next], [next, vertex + 1, next + 1]]);
        }
    }
    let from_stud = |uv: Vec2| ((uv * 6.0).fract() - 0.5) / 0.3;
    let is_stud = |uv| from_stud(uv).length() < 1.0;
    let grain = |uv: Vec2| ((uv.x * 40.0 + (uv.y * 3.0 * TAU).sin()) * TAU).sin();
    let colour =
        |uv| if is_stud(uv) { vec3(0.95, 0.8, 0.45) } else { vec3(0.2, 0.45, 0.6) + 0.05 * grain(uv) };
    let finish = |uv| if is_stud(uv) { vec3(1.0, 0.25, 1.0) } else { vec3(1.0, 0.55 + 0.1 * grain(uv), 0.0) };
    let normal = |uv| {
        let tilt = if is_stud(uv) { from_stud(uv) * vec2(0.5, -0.5) } else { vec2(0.1 * grain(uv), 0.0) };
        tilt.extend(1.0).normalize() * 0.5 + 0.5
    };
    let maps = [Texture::new(1024, colour), Texture::new(1024, finish), Texture::new(1024, normal)];
    (mesh, normals, Physical { uvs, tangents, maps })
}

impl Physical {
    pub fn scene(&self, mesh: &Mesh, normals: &[Vec3]) -> Result<Scene> {
        let arrays: [(&[u8], _, _); 5] = [
            (bytemuck::cast_slice(&mesh.positions), "VEC3", 12),
            (bytemuck::cast_slice(normals), "VEC3", 12),
            (bytemuck::cast_slice(&self.uvs), "VEC2", 8),
            (bytemuck::cast_slice(&self.tangents), "VEC4", 16),
            (bytemuck::cast_slice(&mesh.triangles), "SCALAR", 4),
        ];
        let (mut binary, mut views, mut accessors) = (Vec::<u8>::new(), Vec::new(), Vec::new());
        for (view, (bytes, kind, size)) in arrays.into_iter().enumerate() {
            let (component, count) = (if kind == "SCALAR" { 5125 } else { 5126 }, bytes.len() / size);
            views.push(json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() }));
            accessors.push(
                json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
            );
            binary.extend(bytes);
        }
        let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TANGENT": 3 });
        let maps = json!({ "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 1 } });
        let gltf = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 4, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": maps, "normalTexture": { "index": 2 } }],
            "textures": [{ "source": 0 }, { "source": 1 }, { "source": 2 }],
            "images": [{ "uri": "0.ppm" }, { "uri": "1.ppm" }, { "uri": "2.ppm" }],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "uri": "knot.bin", "byteLength": binary.len() }],
        });
        let (text, [first, second, third]) = (gltf.to_string(), self.maps.each_ref().map(Texture::to_ppm));
        let files = [
            ("knot.gltf", text.as_bytes()),
            ("knot.bin", &binary),
            ("0.ppm", &first),
            ("1.ppm", &second),
            ("2.ppm", &third),
        ];
        let mut scene = Scene::from_files("knot.gltf", files)?;
        scene.set_environment(Some(panorama()?))?;
        Ok(scene)
    }
}

/// The sky, by way of a NumPy file.
fn panorama() -> Result<Environment> {
    let header = format!("{:<117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (128, 256, 3), }");
    let row = |row: u8| [sky(((f32::from(row) + 0.5) / 128.0 * PI).cos()); 256];
    let pixels: Vec<Vec3> = (0..128).flat_map(row).collect();
    let file = [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), bytemuck::cast_slice(&pixels)].concat();
    Ok(Environment::from_file("sky.npy", &file)?)
}
