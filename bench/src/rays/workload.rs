//! The rays that both sides trace.

use glam::Vec3;

use super::embree::Answer;
use super::shapes::{Shape, View};

/// How far new rays start from the surface, in a scene of the bunny's size.
const CLEARANCE: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct PlainRay {
    pub origin: Vec3,
    pub direction: Vec3,
    pub reach: f32,
}

/// How many times as far away as the bunny the scene is seen.
pub fn scale(view: &View) -> f32 {
    view.eye.length() / 3.3
}

/// In blocks of 4×4 pixels, which is what packets of 16 want.
pub fn camera(&View { eye, target, width, pixels, .. }: &View) -> Vec<PlainRay> {
    let forward = (target - eye).normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let ray = |number: usize| {
        let (block, within) = (number / 16, number % 16);
        let pixel = [block % (pixels / 4) * 4 + within % 4, block / (pixels / 4) * 4 + within / 4];
        let [x, y] = pixel.map(|place| ((place as f32 + 0.5) / pixels as f32 - 0.5) * width);
        PlainRay {
            origin: eye,
            direction: (forward + right * x - right.cross(forward) * y).normalize(),
            reach: f32::INFINITY,
        }
    };
    (0..pixels * pixels).map(ray).collect()
}

/// The points that the camera sees, with their normals, in a multiple of 16.
pub fn seen_points(shape: &Shape, rays: &[PlainRay], hits: &[Answer]) -> Vec<(Vec3, Vec3)> {
    let hits = rays.iter().zip(hits).filter(|(_, hit)| hit.distance.is_finite());
    let mut points: Vec<_> = hits
        .map(|(ray, hit)| {
            let [x, y, z, ..] = hit.normal_and_barycentrics;
            let (own, instance) = (Vec3::new(x, y, z), shape.instances.get(hit.instance as usize));
            let normal = instance.map_or(own, |(_, pose)| pose.transform_vector3(own)).normalize();
            (ray.origin + ray.direction * hit.distance, normal * -normal.dot(ray.direction).signum())
        })
        .collect();
    points.truncate(points.len() / 16 * 16);
    points
}

pub fn shadow(view: &View, points: &[(Vec3, Vec3)]) -> Vec<PlainRay> {
    let ray = |&(point, normal): &(Vec3, Vec3)| {
        let origin = point + normal * CLEARANCE * scale(view);
        PlainRay { origin, direction: (view.light - origin).normalize(), reach: view.light.distance(origin) }
    };
    points.iter().map(ray).collect()
}

/// Cosine-distributed and shuffled. `side` is 1 for outward, and −1 for inward, where nearly all hit.
pub fn bounce(view: &View, points: &[(Vec3, Vec3)], side: f32) -> Vec<PlainRay> {
    let mut random = fastrand::Rng::with_seed(1);
    let ray = |&(point, normal): &(Vec3, Vec3)| {
        let (normal, area, turn) = (normal * side, random.f32(), random.f32() * std::f32::consts::TAU);
        let (across, up) = normal.any_orthonormal_pair();
        let direction = (across * turn.cos() + up * turn.sin()) * area.sqrt() + normal * (1.0 - area).sqrt();
        PlainRay {
            origin: point + normal * CLEARANCE * scale(view),
            direction: direction.normalize(),
            reach: f32::INFINITY,
        }
    };
    let mut rays: Vec<_> = points.iter().map(ray).collect();
    random.shuffle(&mut rays);
    rays
}
