//! What the `raster` suite draws: plain arrays for the peers, and the same as a scene for Rushlight.

use std::f32::consts::TAU;
use std::fmt::Write;

use anyhow::{Result, ensure};
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use rushlight::Scene;

use super::physical::{self, Physical};
use super::texture::Texture;
use crate::bunny::Mesh;

pub const BACKGROUND: [u8; 3] = [0x07, 0x0B, 0x12];
pub const AMBIENT: f32 = 0.18;
/// The scenes' `INTENSITY` of 0.24, times the factor that RT gives every light.
pub const BRIGHTNESS: f32 = 0.24 * 3.415;
/// So slow that a few frames show the cube from every side.
pub const FPS: f32 = 2.0;

const FULL_HD: (u32, u32) = (1920, 1080);

pub struct Workload {
    pub name: &'static str,
    pub size: (u32, u32),
    /// The camera is this far along z, and looks at the origin with y up.
    pub distance: f32,
    /// Vertical, in degrees.
    pub fov: f32,
    /// How many frames make one timed run.
    pub frames: u32,
    pub samples: u32,
    pub mesh: Mesh,
    pub normals: Vec<Vec3>,
    pub look: Look,
}

pub enum Look {
    /// A colour for each vertex, lit once a face by a sun in this direction. The mesh spins.
    Flat {
        colours: Vec<Vec3>,
        sun: Vec3,
    },
    /// Blinn-Phong at each pixel.
    Smooth(Lit),
    /// The same times a texture.
    Textured {
        lit: Lit,
        uvs: Vec<Vec2>,
        texture: Texture,
    },
    Physical(Physical),
}

pub struct Lit {
    pub lamp: Vec3,
    pub diffuse: [u8; 3],
    pub specular: f32,
}

impl Workload {
    /// What `demo:cube` holds.
    pub fn cube() -> Self {
        let hues = [0xF0483C_u32, 0x38D0E0, 0x58D858, 0xC060F0, 0x4080FF, 0xFFD038];
        let colours =
            hues.map(u32::to_be_bytes).into_iter().flat_map(|[_, rgb @ ..]| [colour(rgb); 4]).collect();
        let look = Look::Flat { colours, sun: Vec3::new(0.45, 0.6, 1.0).normalize() };
        let mesh = cubes([Mat4::IDENTITY]);
        Self { size: (800, 600), fov: 70.0, frames: 24, ..Self::still("cube", mesh, look) }
    }

    pub fn bunny(name: &'static str, mesh: Mesh) -> Self {
        let lit = Lit { lamp: Vec3::new(3.0, 4.0, 6.0), diffuse: [0xD8, 0xB0, 0x88], specular: 0.5 };
        Self::still(name, mesh, Look::Smooth(lit))
    }

    /// A heap that fills the view many layers deep, in no order.
    pub fn crates() -> Self {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut signed = || dice.f32() * 2.0 - 1.0;
        let places = (0..1000).map(|_| {
            let depth = 13.0 + 5.0 * signed();
            let place = Vec3::new(signed() * 0.66 * depth, signed() * 0.38 * depth, 4.0 - depth);
            let turn = Quat::from_xyzw(signed(), signed(), signed(), signed()).normalize();
            Mat4::from_scale_rotation_translation(Vec3::splat(0.5), turn, place)
        });
        let mesh = cubes(places);
        let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].repeat(mesh.positions.len() / 4);
        let lit = Lit { lamp: Vec3::new(3.0, 4.0, 6.0), diffuse: [0xFF; 3], specular: 0.25 };
        Self::still("textured crates", mesh, Look::Textured { lit, uvs, texture: planks() })
    }

    /// With the samples that a model file gets.
    pub fn knot() -> Self {
        let (mesh, normals, look) = physical::knot();
        Self { samples: 4, normals, ..Self::still("glTF knot", mesh, Look::Physical(look)) }
    }

    fn still(name: &'static str, mesh: Mesh, look: Look) -> Self {
        let normals = normals(&mesh);
        Self { name, size: FULL_HD, distance: 4.0, fov: 35.0, frames: 1, samples: 1, mesh, normals, look }
    }

    pub fn pixels(&self) -> usize {
        (self.size.0 * self.size.1) as usize
    }

    /// How the mesh is turned in a frame.
    pub fn turn(&self, frame: u32) -> Mat3 {
        let Look::Flat { .. } = self.look else { return Mat3::IDENTITY };
        let (start, seconds) = (35_f32.to_radians(), frame as f32 / FPS);
        Mat3::from_rotation_y(0.6 * seconds - start) * Mat3::from_rotation_x(0.36 * seconds + start)
    }

    /// From the mesh's space to OpenGL's clip space.
    pub fn to_clip(&self, frame: u32) -> Mat4 {
        let aspect = self.size.0 as f32 / self.size.1 as f32;
        glam::camera::rh::proj::opengl::perspective(self.fov.to_radians(), aspect, 1.0, 50.0)
            * Mat4::from_translation(Vec3::NEG_Z * self.distance)
            * Mat4::from_mat3(self.turn(frame))
    }

    pub fn scene(&self) -> Result<Scene> {
        let (lit, uvs, ppm): (_, &[Vec2], _) = match &self.look {
            Look::Flat { .. } => return Ok(Scene::open("demo:cube")?),
            Look::Smooth(lit) => (lit, &[], Vec::new()),
            Look::Textured { lit, uvs, texture } => (lit, uvs, texture.to_ppm()),
            Look::Physical(look) => return look.scene(&self.mesh, &self.normals),
        };
        let Lit { lamp: Vec3 { x, y, z }, diffuse, specular } = lit;
        let hex = |[r, g, b]: [u8; 3]| format!("{r:02X}{g:02X}{b:02X}");
        let text = [
            format!("BACKGROUND {}; AMBIENT FFFFFF {AMBIENT}", hex(BACKGROUND)),
            format!("CAMERA; LOC 0 0 {}; UP 0 1 0; FOV {}", self.distance, self.fov),
            format!("LIGHT; LOC {x} {y} {z}; INTENSITY 0.24; OBJECT; FILE mesh.obj; MATERIAL paint"),
            format!("MATERIAL; NAME paint; DIFFUSE {}; SPECULAR FFFFFF {specular}", hex(*diffuse)),
            if ppm.is_empty() { "" } else { "TEXTURE paint.ppm" }.into(),
        ];
        let (text, obj) = (text.join(";").replace(';', "\n"), self.to_obj(uvs)?);
        let files = [("scene", text.as_bytes()), ("mesh.obj", obj.as_bytes()), ("paint.ppm", &ppm)];
        let scene = Scene::from_files("scene", files)?;
        ensure!(scene.warnings().is_empty(), "{}", scene.warnings()[0]);
        Ok(scene)
    }

    fn to_obj(&self, uvs: &[Vec2]) -> Result<String> {
        let mut text = String::new();
        for (at, normal) in self.mesh.positions.iter().zip(&self.normals) {
            writeln!(text, "v {} {} {}\nvn {} {} {}", at.x, at.y, at.z, normal.x, normal.y, normal.z)?;
        }
        for Vec2 { x, y } in uvs {
            writeln!(text, "vt {x} {y}")?;
        }
        for triangle in &self.mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| vertex + 1);
            match uvs {
                [] => writeln!(text, "f {a}//{a} {b}//{b} {c}//{c}")?,
                _ => writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?,
            }
        }
        Ok(text)
    }
}

pub fn colour(bytes: [u8; 3]) -> Vec3 {
    Vec3::from_array(bytes.map(f32::from)) / 255.0
}

/// Copies of the cube with corners at ±1. Each face has four vertices of its own, in the order +x, -x, +y and on.
fn cubes(places: impl IntoIterator<Item = Mat4>) -> Mesh {
    let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let corners = faces.flat_map(|out| {
        let across = Vec3::new(out.z, out.x, out.y);
        let up = out.cross(across);
        [out - across - up, out + across - up, out + across + up, out - across + up]
    });
    let placed = |place: Mat4| corners.clone().map(move |corner| place.transform_point3(corner));
    let positions: Vec<Vec3> = places.into_iter().flat_map(placed).collect();
    let halves = |first: u32| [[first, first + 1, first + 2], [first, first + 2, first + 3]];
    let triangles = (0..positions.len() as u32).step_by(4).flat_map(halves).collect();
    Mesh { positions, triangles }
}

/// For each vertex, the mean normal of its triangles, weighted by area.
fn normals(mesh: &Mesh) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.positions.len()];
    for (number, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = mesh.corners(number);
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// Wooden boards, with noise in single texels that only mip-mapping smooths away.
fn planks() -> Texture {
    let mut dice = fastrand::Rng::with_seed(2);
    Texture::new(512, |Vec2 { x: u, y: v }| {
        let groove = (v * TAU * 2.0).sin().abs().powf(0.3);
        let grain = ((v * 20.0 + (u * TAU).sin() * 0.6) * TAU).sin();
        let shade = 0.3 + 0.45 * groove + 0.05 * grain + 0.2 * dice.f32();
        Vec3::new(250.0, 160.0 + 50.0 * u, 80.0 + 60.0 * v) * shade / 255.0
    })
}
