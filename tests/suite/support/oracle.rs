//! A slow, obvious tracer in f64. It shares no code with Rushlight, has no search tree and prunes no branch.

use glam::DVec3;

use super::GAIN;
use super::meshes::Mesh;
use super::pixels::places;
use super::sketch::{Body, Shape, Sketch, rotation};

/// A crossing nearer than this is the surface that the ray starts on.
const OWN_SURFACE: f64 = 1e-7;

pub struct Oracle<'a> {
    sketch: &'a Sketch,
    /// For each body, the triangles about its position if it is a box or a mesh.
    triangles: Vec<Vec<[DVec3; 3]>>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub body: usize,
    pub distance: f64,
    /// As the shape has it, whichever side the ray comes from.
    pub normal: DVec3,
}

impl<'a> Oracle<'a> {
    pub fn new(sketch: &'a Sketch) -> Self {
        let placed = |mesh: &Mesh, scale: DVec3, turn: DVec3| {
            mesh.mapped(|point| rotation(turn) * (point * scale)).corners().collect()
        };
        let triangles = |body: &Body| match &body.shape {
            Shape::Box { size, turn } => placed(&Mesh::cube(), size / 2.0, *turn),
            Shape::Mesh { mesh, scale, turn } => placed(mesh, *scale, *turn),
            _ => Vec::new(),
        };
        Self { sketch, triangles: sketch.bodies.iter().map(triangles).collect() }
    }

    /// The unit direction through each pixel's centre, row by row.
    pub fn camera_rays(&self, width: u32, height: u32) -> impl Iterator<Item = DVec3> + use<> {
        let back = (self.sketch.eye - self.sketch.target).normalize();
        let right = DVec3::Z.cross(back).normalize();
        let pixel = 18.0 / 35.0 / f64::from(height);
        let from_middle = move |at: u32, count: u32| (f64::from(at) + 0.5 - f64::from(count) / 2.0) * pixel;
        places(width, height).map(move |(x, y)| {
            (right * from_middle(x, width) - back.cross(right) * from_middle(y, height) - back).normalize()
        })
    }

    /// RGBA, with one sample a pixel.
    pub fn picture(&self, width: u32, height: u32) -> Vec<[u8; 4]> {
        let bytes = |colour: DVec3| colour.extend(1.0).to_array().map(|value| (255.0 * value) as u8);
        self.camera_rays(width, height)
            .map(|ray| bytes(self.colour(self.sketch.eye, ray, 0, false)))
            .collect()
    }

    pub fn first_hit(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let hits = (0..self.sketch.bodies.len()).filter_map(|body| self.hit_body(body, origin, direction));
        hits.reduce(|best, later| if later.distance <= best.distance { later } else { best })
    }

    fn colour(&self, origin: DVec3, direction: DVec3, depth: u32, is_inside: bool) -> DVec3 {
        let Some(hit) = self.first_hit(origin, direction) else { return DVec3::splat(0.5) };
        let Body { shape, material, .. } = &self.sketch.bodies[hit.body];
        let point = origin + direction * hit.distance;
        let facing = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
        let is_glass_mesh = matches!(shape, Shape::Mesh { .. }) && material.refract > 0.0;
        let local = self.local(hit.body, point, if is_glass_mesh { hit.normal } else { facing }, -direction);

        let (mut reflected, mut refracted) = (DVec3::ZERO, local);
        let mirror = direction.reflect(facing);
        if depth < self.sketch.max_depth && material.reflect > 0.0 {
            reflected = self.colour(point, mirror, depth + 2, is_inside);
        }
        if depth < self.sketch.max_depth && material.refract > 0.0 {
            refracted =
                match direction.refract(facing, if is_inside { material.ior } else { 1.0 / material.ior }) {
                    DVec3::ZERO => self.colour(point, mirror, depth + 1, is_inside),
                    bent => self.colour(point, bent, depth + 1, !is_inside),
                };
        }
        local.lerp(refracted, material.refract).lerp(reflected, material.reflect)
    }

    fn local(&self, body: usize, point: DVec3, normal: DVec3, view: DVec3) -> DVec3 {
        let value = |bytes: [u8; 3]| DVec3::from_array(bytes.map(f64::from)) / 255.0;
        let material = &self.sketch.bodies[body].material;
        let mut sum = DVec3::ZERO;
        for light in &self.sketch.lights {
            let (toward, distance) = (light.position - point).normalize_and_length();
            let falloff = light.half.map_or(1.0, |half| half / (half + distance * distance));
            let through: f64 = (0..self.sketch.bodies.len())
                .filter(|&other| {
                    self.hit_body(other, point, toward).is_some_and(|hit| hit.distance < distance)
                })
                .map(|other| self.sketch.bodies[other].material.refract)
                .product();
            let answer = value(material.diffuse) * normal.dot(toward).max(0.0)
                + value(material.specular) * normal.dot((view + toward).normalize()).max(0.0).powi(50);
            sum += value(light.colour) * GAIN * light.intensity * falloff * through * answer;
        }
        sum.min(DVec3::ONE)
    }

    fn hit_body(&self, body: usize, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let Body { shape, position, .. } = &self.sketch.bodies[body];
        let origin = origin - position;
        let crossings = match shape {
            Shape::Box { .. } | Shape::Mesh { .. } => self.triangles[body]
                .iter()
                .filter_map(|corners| cross_triangle(corners, origin, direction))
                .collect(),
            _ => cross_primitive(shape, origin, direction),
        };
        let ahead =
            crossings.into_iter().filter(|&(distance, _)| distance > OWN_SURFACE && distance.is_finite());
        let (distance, normal) = ahead.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { body, distance, normal: normal.normalize() })
    }
}

/// The distance and normal of each crossing, ahead or behind.
fn cross_primitive(shape: &Shape, origin: DVec3, direction: DVec3) -> Vec<(f64, DVec3)> {
    let at = |distance: f64| origin + direction * distance;
    let flat = |normal: DVec3| vec![(-origin.dot(normal) / direction.dot(normal), normal)];
    // The points p where |p|² − stretch × (p·axis)² = radius², whose gradient is the normal.
    let quadric = |axis: DVec3, stretch: f64, radius: f64| {
        let gradient = |p: DVec3| p - axis * stretch * p.dot(axis);
        let (a, b) = (direction.dot(gradient(direction)), direction.dot(gradient(origin)));
        let root = (b * b - a * (origin.dot(gradient(origin)) - radius * radius)).sqrt();
        [(-b - root) / a, (-b + root) / a].map(|distance| (distance, gradient(at(distance)))).to_vec()
    };
    let mut crossings = match *shape {
        Shape::Sphere { radius } | Shape::Hemisphere { radius, .. } => quadric(DVec3::Z, 0.0, radius),
        Shape::Plane { normal } | Shape::Disk { normal, .. } => flat(normal),
        Shape::Cylinder { axis, radius, .. } => quadric(axis, 1.0, radius),
        Shape::Cone { axis, angle, .. } => quadric(axis, angle.to_radians().cos().powi(-2), 0.0),
        Shape::Box { .. } | Shape::Mesh { .. } => unreachable!("these are triangles"),
    };
    crossings.retain(|&(distance, _)| match *shape {
        Shape::Hemisphere { axis, .. } => at(distance).dot(axis) <= 0.0,
        Shape::Disk { radius, .. } => at(distance).length() <= radius,
        Shape::Cylinder { axis, limit: Some(limit), .. } | Shape::Cone { axis, limit: Some(limit), .. } => {
            at(distance).dot(axis).abs() <= limit
        }
        _ => true,
    });
    crossings
}

fn cross_triangle(&[a, b, c]: &[DVec3; 3], origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
    let normal = (b - a).cross(c - a);
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let point = origin + direction * distance;
    let is_left_of = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(normal) >= 0.0;
    (is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a)).then_some((distance, normal))
}
