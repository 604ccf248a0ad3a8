//! The peer: a recursive Whitted tracer in scalar f32, as a careful programmer would first write it.
//!
//! It skips all that Rushlight skips: faint branches, negligible lights, and bodies behind a full shadow.

use glam::Vec3;

use super::bvh::TriangleHit;
use super::shapes::Shape;

const FAINTEST: f32 = 1.0 / 1024.0;
const NEGLIGIBLE: f32 = 1.0 / 65_536.0;

#[derive(Clone, Copy)]
pub struct Material {
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub reflect: f32,
    pub refract: f32,
    pub ior: f32,
}

pub struct Light {
    pub position: Vec3,
    pub colour: Vec3,
    pub half: f32,
}

#[derive(Default)]
pub struct PlainScene {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    pub max_depth: u32,
    pub lights: Vec<Light>,
    pub bodies: Vec<(Shape, Material)>,
}

struct Point {
    position: Vec3,
    /// Along the true normal, far enough to clear the surface.
    step: Vec3,
}

impl Point {
    fn toward(&self, direction: Vec3) -> Vec3 {
        self.position + self.step * direction.dot(self.step).signum()
    }
}

impl PlainScene {
    pub fn has_meshes(&self) -> bool {
        self.bodies.iter().any(|(shape, _)| matches!(shape, Shape::Mesh(_)))
    }

    pub fn render(&self, width: u32, height: u32, rgba: &mut [u8]) {
        let forward = (self.target - self.eye).normalize();
        let right = forward.cross(self.up).normalize() * (18.0 / 35.0 / height as f32);
        let down = forward.cross(right);
        for (y, row) in rgba.chunks_mut(width as usize * 4).enumerate() {
            for (x, pixel) in row.chunks_mut(4).enumerate() {
                let direction = forward
                    + right * (x as f32 + 0.5 - width as f32 / 2.0)
                    + down * (y as f32 + 0.5 - height as f32 / 2.0);
                let colour = self.trace(self.eye, direction.normalize(), 1.0, 0, false) * 255.0;
                pixel.copy_from_slice(&[colour.x as u8, colour.y as u8, colour.z as u8, 255]);
            }
        }
    }

    /// The colour along a ray, times `weight`.
    fn trace(&self, origin: Vec3, direction: Vec3, weight: f32, depth: u32, is_inside: bool) -> Vec3 {
        let (mut distance, mut nearest) = (f32::MAX, None::<(&(Shape, Material), TriangleHit)>);
        for body in &self.bodies {
            if let Some((nearer, hit)) = body.0.cross(origin, direction, distance, false) {
                (distance, nearest) = (nearer, Some((body, hit)));
            }
        }
        let Some(((shape, material), hit)) = nearest else { return Vec3::splat(0.5 * weight) };
        let position = origin + direction * distance;
        let (face, own_normal) = shape.normals(position, hit);
        let face = face * -face.dot(direction).signum();
        let normal = own_normal * own_normal.dot(face).signum();
        let point = Point { position, step: face * (2e-6 * (position.abs().max_element() + distance + 1.0)) };

        let (mirrored, passed) =
            (weight * material.reflect, weight * (1.0 - material.reflect) * material.refract);
        let (mut colour, mut local_weight) = (Vec3::ZERO, weight - mirrored);
        if depth < self.max_depth && mirrored + passed > 0.0 {
            let normal = if direction.reflect(normal).dot(face) > 0.0 { normal } else { face };
            let mirror = direction.reflect(normal);
            if mirrored >= FAINTEST {
                colour += self.trace(point.toward(mirror), mirror, mirrored, depth + 2, is_inside);
            } else {
                local_weight += mirrored;
            }
            if passed >= FAINTEST {
                let bent =
                    direction.refract(normal, if is_inside { material.ior } else { material.ior.recip() });
                let (onward, is_inside) =
                    if bent == Vec3::ZERO { (mirror, is_inside) } else { (bent, !is_inside) };
                colour += self.trace(point.toward(onward), onward, passed, depth + 1, is_inside);
                local_weight -= passed;
            }
        }
        if local_weight > 0.0 {
            let is_glass_mesh = material.refract > 0.0 && matches!(shape, Shape::Mesh(_));
            colour += self.local_light(
                &point,
                if is_glass_mesh { own_normal } else { normal },
                direction,
                material,
            ) * local_weight;
        }
        colour
    }

    fn local_light(&self, point: &Point, normal: Vec3, direction: Vec3, material: &Material) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for light in &self.lights {
            let origin = point.toward(light.position - point.position);
            let (toward, distance) = (light.position - origin).normalize_and_length();
            let cosine = normal.dot((toward - direction).normalize());
            let highlight = if cosine > 0.5 { cosine.powi(50) } else { 0.0 };
            let answer = material.diffuse * normal.dot(toward).max(0.0) + material.specular * highlight;
            let added = answer * light.colour * (light.half / (light.half + distance * distance));
            if added.element_sum() > NEGLIGIBLE {
                sum += added * self.transmission(origin, toward, distance);
            }
        }
        sum.min(Vec3::ONE)
    }

    fn transmission(&self, origin: Vec3, direction: Vec3, reach: f32) -> f32 {
        let mut share = 1.0;
        for (shape, material) in &self.bodies {
            if shape.cross(origin, direction, reach, true).is_some() {
                share *= material.refract;
                if share == 0.0 {
                    break;
                }
            }
        }
        share
    }
}
