//! A scene as plain data, which the oracle traces directly and Rushlight reads as text.

use glam::{DMat3, DVec3};
use rushlight::Scene;

use super::meshes::Mesh;
use super::{scene_with, words};

/// Z is up, and the field of view is the default.
#[derive(Clone)]
pub struct Sketch {
    pub max_depth: u32,
    pub eye: DVec3,
    pub target: DVec3,
    pub lights: Vec<Light>,
    pub bodies: Vec<Body>,
}

#[derive(Clone)]
pub struct Light {
    pub position: DVec3,
    pub colour: [u8; 3],
    pub intensity: f64,
    pub half: Option<f64>,
    /// The oracle knows only 0.
    pub size: f64,
}

#[derive(Clone)]
pub struct Body {
    pub shape: Shape,
    pub position: DVec3,
    pub material: Material,
}

#[derive(Clone)]
pub struct Material {
    pub diffuse: [u8; 3],
    pub specular: [u8; 3],
    pub reflect: f64,
    pub refract: f64,
    pub ior: f64,
}

/// Axes and normals are unit vectors, and angles are degrees.
#[derive(Clone)]
pub enum Shape {
    Sphere { radius: f64 },
    Hemisphere { radius: f64, axis: DVec3 },
    Plane { normal: DVec3 },
    Disk { normal: DVec3, radius: f64 },
    Cylinder { axis: DVec3, radius: f64, limit: Option<f64> },
    Cone { axis: DVec3, angle: f64, limit: Option<f64> },
    Box { size: DVec3, turn: DVec3 },
    Mesh { mesh: Mesh, scale: DVec3, turn: DVec3 },
}

/// What `ROTATE` means: degrees about x, then y, then z.
pub fn rotation(turn: DVec3) -> DMat3 {
    let [x, y, z] = turn.to_array().map(f64::to_radians);
    DMat3::from_rotation_z(z) * DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x)
}

impl Sketch {
    pub fn scene(&self) -> Scene {
        self.scene_at(1.0, DVec3::ZERO)
    }

    /// The scene enlarged by `unit` and then moved, camera and all, so that it should look the same.
    pub fn scene_at(&self, unit: f64, offset: DVec3) -> Scene {
        let place = |point: DVec3| words(point * unit + offset);
        let mut text = format!(
            "MAXDEPTH {}; CAMERA; LOC {}; DIR {};",
            self.max_depth,
            place(self.eye),
            place(self.target)
        );
        for Light { position, colour, intensity, half, size } in &self.lights {
            let (position, colour, size) = (place(*position), hex(*colour), size * unit);
            text += &format!("LIGHT; LOC {position}; COLOUR {colour}; INTENSITY {intensity}; SIZE {size};");
            text.extend(half.map(|half| format!("HALF {};", half * unit * unit)));
        }
        let mut files = Vec::new();
        for (number, body) in self.bodies.iter().enumerate() {
            let Material { diffuse, specular, reflect, refract, ior } = body.material;
            let (name, diffuse, specular) = (format!("body{number}"), hex(diffuse), hex(specular));
            text += &format!("MATERIAL; NAME {name}; DIFFUSE {diffuse}; SPECULAR {specular};");
            text += &format!("REFLECT {reflect}; REFRACT {refract}; IOR {ior};");
            text +=
                &format!("{}; LOC {}; MATERIAL {name};", body.shape.block(&name, unit), place(body.position));
            if let Shape::Mesh { mesh, .. } = &body.shape {
                files.push((name + ".obj", mesh.obj()));
            }
        }
        scene_with(&text, &files.iter().map(|(name, obj)| (name.as_str(), obj.as_str())).collect::<Vec<_>>())
    }
}

impl Shape {
    fn block(&self, name: &str, unit: f64) -> String {
        let reach = |limit: Option<f64>| limit.map_or(-1.0, |limit| limit * unit);
        let keys = match *self {
            Self::Sphere { radius } => format!("sphere; RADIUS {}", radius * unit),
            Self::Hemisphere { radius, axis } => {
                format!("hemisphere; RADIUS {}; DIR {}", radius * unit, words(axis))
            }
            Self::Plane { normal } => format!("plane; NORMAL {}", words(normal)),
            Self::Disk { normal, radius } => {
                format!("disk; NORMAL {}; RADIUS {}", words(normal), radius * unit)
            }
            Self::Cylinder { axis, radius, limit } => {
                format!("cylinder; DIR {}; RADIUS {}; LIMIT {}", words(axis), radius * unit, reach(limit))
            }
            Self::Cone { axis, angle, limit } => {
                format!("cone; DIR {}; ANGLE {angle}; LIMIT {}", words(axis), reach(limit))
            }
            Self::Box { size, turn } => format!("box; SIZE {}; ROTATE {}", words(size * unit), words(turn)),
            Self::Mesh { scale, turn, .. } => {
                return format!(
                    "OBJECT; FILE {name}.obj; SCALE {}; ROTATE {}",
                    words(scale * unit),
                    words(turn)
                );
            }
        };
        format!("PRIMITIVE; TYPE {keys}")
    }
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02X}{green:02X}{blue:02X}")
}
