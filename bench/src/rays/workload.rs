//! The rays that both sides trace.

use glam::Vec3;

use crate::bunny::Mesh;

const SIDE: usize = 1024;
const EYE: Vec3 = Vec3::new(0.5, 0.7, 3.2);
const LIGHT: Vec3 = Vec3::new(-3.0, 5.0, 3.0);
/// How far new rays start from the surface, for a mesh 2 across.
const CLEARANCE: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct PlainRay {
    pub origin: Vec3,
    pub direction: Vec3,
    pub reach: f32,
}

/// In blocks of 4×4 pixels, which is what packets of 16 want.
pub fn camera() -> Vec<PlainRay> {
    let forward = -EYE.normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let ray = |number: usize| {
        let (block, within) = (number / 16, number % 16);
        let pixel = [block % (SIDE / 4) * 4 + within % 4, block / (SIDE / 4) * 4 + within / 4];
        let [x, y] = pixel.map(|place| ((place as f32 + 0.5) / SIDE as f32 - 0.5) * 0.76);
        PlainRay {
            origin: EYE,
            direction: (forward + right * x - right.cross(forward) * y).normalize(),
            reach: f32::INFINITY,
        }
    };
    (0..SIDE * SIDE).map(ray).collect()
}

/// The points that the camera sees, with their normals, in a multiple of 16.
pub fn seen_points(mesh: &Mesh, rays: &[PlainRay], hits: &[(f32, u32)]) -> Vec<(Vec3, Vec3)> {
    let hits = rays.iter().zip(hits).filter(|(_, (distance, _))| distance.is_finite());
    let mut points: Vec<_> = hits
        .map(|(ray, &(distance, triangle))| {
            let [a, b, c] = mesh.corners(triangle as usize);
            let normal = (b - a).cross(c - a).normalize();
            (ray.origin + ray.direction * distance, normal * -normal.dot(ray.direction).signum())
        })
        .collect();
    points.truncate(points.len() / 16 * 16);
    points
}

pub fn shadow(points: &[(Vec3, Vec3)]) -> Vec<PlainRay> {
    let ray = |&(point, normal): &(Vec3, Vec3)| {
        let origin = point + normal * CLEARANCE;
        PlainRay { origin, direction: (LIGHT - origin).normalize(), reach: LIGHT.distance(origin) }
    };
    points.iter().map(ray).collect()
}

/// Cosine-distributed and shuffled. `side` is 1 for outward, and −1 for inward, where nearly all hit.
pub fn bounce(points: &[(Vec3, Vec3)], side: f32) -> Vec<PlainRay> {
    let mut random = fastrand::Rng::with_seed(1);
    let ray = |&(point, normal): &(Vec3, Vec3)| {
        let (normal, area, turn) = (normal * side, random.f32(), random.f32() * std::f32::consts::TAU);
        let (across, up) = normal.any_orthonormal_pair();
        let direction = (across * turn.cos() + up * turn.sin()) * area.sqrt() + normal * (1.0 - area).sqrt();
        PlainRay {
            origin: point + normal * CLEARANCE,
            direction: direction.normalize(),
            reach: f32::INFINITY,
        }
    };
    let mut rays: Vec<_> = points.iter().map(ray).collect();
    random.shuffle(&mut rays);
    rays
}
