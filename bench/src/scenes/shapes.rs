//! The plain tracer's shapes.

use glam::Vec3;

use super::bvh::{Bvh, TriangleHit};

pub enum Shape {
    Sphere {
        centre: Vec3,
        radius: f32,
    },
    Hemisphere {
        centre: Vec3,
        radius: f32,
        axis: Vec3,
    },
    Plane {
        normal: Vec3,
        offset: f32,
    },
    Disk {
        centre: Vec3,
        normal: Vec3,
        radius: f32,
    },
    /// A cylinder or a cone: the points p from the centre with p·p − widening × (p·axis)² = radius².
    Quadric {
        centre: Vec3,
        axis: Vec3,
        radius: f32,
        widening: f32,
        limit: f32,
    },
    Mesh(Bvh),
}

impl Shape {
    /// The first crossing, no farther than `reach`. With `any`, a mesh gives whichever it finds first.
    #[inline(always)]
    pub fn cross(&self, origin: Vec3, direction: Vec3, reach: f32, any: bool) -> Option<(f32, TriangleHit)> {
        let in_range = |distance: &f32| *distance > 0.0 && *distance <= reach;
        let distance = match *self {
            Self::Sphere { centre, radius } => {
                sphere(origin - centre, direction, radius)?.into_iter().find(in_range)
            }
            Self::Hemisphere { centre, radius, axis } => (sphere(origin - centre, direction, radius)?
                .into_iter())
            .find(|distance| in_range(distance) && (origin + direction * distance - centre).dot(axis) <= 0.0),
            Self::Plane { normal, offset } => {
                Some((offset - origin.dot(normal)) / direction.dot(normal)).filter(in_range)
            }
            Self::Disk { centre, normal, radius } => {
                Some((centre - origin).dot(normal) / direction.dot(normal)).filter(|distance| {
                    in_range(distance)
                        && (origin + direction * distance).distance_squared(centre) <= radius * radius
                })
            }
            Self::Quadric { centre, axis, radius, widening, limit } => {
                let shift = (centre - origin).dot(direction);
                let nearest = origin + direction * shift - centre;
                let (height, climb) = (nearest.dot(axis), direction.dot(axis));
                let (a, b) = (1.0 - widening * climb * climb, -widening * height * climb);
                let room =
                    b * b - a * (nearest.length_squared() - widening * height * height - radius * radius);
                if room <= 0.0 {
                    return None;
                }
                let half = room.sqrt().copysign(a);
                let roots = [(-b - half) / a, (-b + half) / a].into_iter();
                roots
                    .filter(|root| (height + climb * root).abs() <= limit)
                    .map(|root| root + shift)
                    .find(in_range)
            }
            Self::Mesh(ref bvh) => return bvh.cross(origin, direction, reach, any),
        };
        Some((distance?, TriangleHit::default()))
    }

    /// The true normal and the one to shade with.
    pub fn normals(&self, point: Vec3, hit: TriangleHit) -> (Vec3, Vec3) {
        let normal = match *self {
            Self::Sphere { centre, .. } | Self::Hemisphere { centre, .. } => (point - centre).normalize(),
            Self::Plane { normal, .. } | Self::Disk { normal, .. } => normal,
            Self::Quadric { centre, axis, widening, .. } => {
                (point - centre - axis * (widening * (point - centre).dot(axis))).normalize()
            }
            Self::Mesh(ref bvh) => return bvh.normals(hit),
        };
        (normal, normal)
    }
}

#[inline(always)]
fn sphere(from_centre: Vec3, direction: Vec3, radius: f32) -> Option<[f32; 2]> {
    let middle = -from_centre.dot(direction);
    let room = radius * radius - (from_centre + direction * middle).length_squared();
    (room > 0.0).then(|| [middle - room.sqrt(), middle + room.sqrt()])
}
