//! Seeded random scenes.

use glam::DVec3;

use super::meshes::Mesh;
use super::sketch::{Body, Light, Material, Shape, Sketch};

pub struct Dice(fastrand::Rng);

impl Sketch {
    /// A floor and `count` other bodies, which go through the kinds of shape in turn.
    pub fn random(seed: u64, count: usize) -> Self {
        let mut dice = Dice::new(seed);
        // Many bodies must be small, or they would hide each other.
        let size = (4.0 / count as f64).cbrt().min(1.0);
        let floor = Body {
            shape: Shape::Plane { normal: (DVec3::Z + dice.direction() * 0.1).normalize() },
            position: DVec3::NEG_Z * 2.0,
            material: dice.material(),
        };
        let body = |number| Body {
            shape: dice.shape(seed as usize + number, size),
            position: dice.vector(-1.0, 1.0) * DVec3::new(2.5, 2.5, 1.5),
            material: dice.material(),
        };
        let bodies = [floor].into_iter().chain((0..count).map(body)).collect();
        Self {
            max_depth: dice.0.u32(1..=6),
            eye: dice.direction().with_z(0.0).normalize() * 11.0 + DVec3::Z * dice.between(1.0, 7.0),
            target: dice.vector(-0.3, 0.3),
            lights: (0..dice.0.u32(1..=3)).map(|_| dice.light()).collect(),
            bodies,
        }
    }

    /// The same without mirrors or glass.
    pub fn opaque(mut self) -> Self {
        for Body { material, .. } in &mut self.bodies {
            (material.reflect, material.refract) = (0.0, 0.0);
        }
        self
    }
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    pub fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.between(low, high)))
    }

    pub fn direction(&mut self) -> DVec3 {
        self.vector(-1.0, 1.0).normalize()
    }

    fn perhaps(&mut self, chance: f64, low: f64, high: f64) -> Option<f64> {
        (self.0.f64() < chance).then(|| self.between(low, high))
    }

    fn colour(&mut self) -> [u8; 3] {
        [(); 3].map(|()| self.0.u8(60..))
    }

    fn light(&mut self) -> Light {
        Light {
            position: self.vector(-7.0, 7.0).with_z(self.between(3.0, 8.0)),
            colour: self.colour(),
            intensity: self.between(0.15, 0.35),
            half: self.perhaps(0.7, 40.0, 200.0),
            size: 0.0,
        }
    }

    fn material(&mut self) -> Material {
        Material {
            diffuse: self.colour(),
            specular: self.colour(),
            reflect: self.perhaps(0.4, 0.1, 0.8).unwrap_or(0.0),
            refract: self.perhaps(0.4, 0.3, 1.0).unwrap_or(0.0),
            ior: self.between(1.0, 1.8),
        }
    }

    fn shape(&mut self, kind: usize, size: f64) -> Shape {
        let (axis, turn) = (self.direction(), self.vector(-180.0, 180.0));
        let (radius, sides) = (self.between(0.6, 1.3) * size, self.vector(0.5, 1.2) * size);
        let limit = self.perhaps(0.85, 0.6 * size, 1.5 * size);
        let slimness = if limit.is_some() { 1.0 } else { 0.2 };
        match kind % 8 {
            0 => Shape::Sphere { radius },
            1 => Shape::Hemisphere { radius, axis },
            2 => Shape::Mesh { mesh: Mesh::ball(1), scale: sides, turn },
            3 => Shape::Disk { normal: axis, radius },
            4 => Shape::Cylinder { axis, radius: radius * 0.7 * slimness, limit },
            5 => Shape::Cone { axis, angle: self.between(15.0, 45.0) * slimness, limit },
            6 => Shape::Box { size: sides * 1.6, turn },
            _ => Shape::Mesh { mesh: Mesh::cube(), scale: sides * 0.8, turn },
        }
    }
}
