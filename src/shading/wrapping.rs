//! How a picture is wrapped around each kind of primitive.

use std::f32::consts::{PI, TAU};

use super::chart::{Chart, Coordinate};
use crate::math::functions::turns_of;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};
use crate::scene::{Primitive, Shape};

/// Seen from outside, pictures are upright and not mirrored.
pub struct Wrapping {
    pub centre: Vec3,
    /// Right-handed. The third is a flat shape's normal or a round one's axis.
    pub axes: [Vec3; 3],
    pub layout: Layout,
}

pub enum Layout {
    /// One picture has this side, and its middle or its corner at the centre.
    Flat { side: f32, at_centre: f32 },
    /// Longitude and latitude.
    Globe,
    /// Once around, and once along this length.
    Tube { length: f32 },
    /// Once on each face.
    Box { size: Vec3, up: Vec3 },
}

impl Wrapping {
    pub fn new(primitive: &Primitive, origin: DVec3, up: DVec3) -> Self {
        let up = DVec3::AXES[up.abs().max_position()];
        let facing = |out: DVec3| {
            let right =
                up.cross(out).try_normalize().unwrap_or(if up.x == 0.0 { DVec3::X } else { DVec3::Y });
            [right, out.cross(right), out]
        };
        let tube = |limit: f64, girth: f64| Layout::Tube {
            length: if limit.is_finite() { 2.0 * limit } else { girth } as f32,
        };
        let (axes, layout) = match primitive.shape {
            Shape::Plane { normal } => (facing(normal), Layout::Flat { side: 1.0, at_centre: 0.0 }),
            Shape::Disk { normal, radius } => {
                (facing(normal), Layout::Flat { side: 2.0 * radius as f32, at_centre: 0.5 })
            }
            Shape::Sphere { .. } => (facing(up), Layout::Globe),
            Shape::Hemisphere { axis, .. } => (facing(axis), Layout::Globe),
            Shape::Cylinder { axis, radius, limit } => (facing(axis), tube(limit, f64::from(TAU) * radius)),
            Shape::Cone { axis, limit, .. } => (facing(axis), tube(limit, 1.0)),
            Shape::Box { size, rotation } => (
                [rotation.x_axis, rotation.y_axis, rotation.z_axis],
                Layout::Box { size: size.as_vec3(), up: (rotation * up).as_vec3() },
            ),
        };
        Self {
            centre: (primitive.position - origin).as_vec3(),
            axes: axes.map(|axis| axis.as_vec3()),
            layout,
        }
    }

    #[inline(always)]
    pub fn chart<S: Simd>(&self, points: Vec3s<S>, outward: Vec3s<S>) -> Chart<S> {
        let (simd, offset, [right, up, out]) = (points.simd(), points - self.centre, self.axes);
        match self.layout {
            Layout::Flat { side, at_centre } => Chart {
                u: along(offset, Vec3s::splat(simd, right / side), at_centre),
                v: along(offset, Vec3s::splat(simd, -up / side), at_centre),
            },
            Layout::Tube { length } => {
                Chart { u: self.longitude(offset), v: along(offset, Vec3s::splat(simd, -out / length), 0.5) }
            }
            Layout::Globe => {
                let height = offset.dot(out);
                let width = (offset - Vec3s::splat(simd, out) * height).length_squared().sqrt();
                let gradient = (offset * (height / offset.length_squared()) - out) * (width * PI).recip();
                Chart {
                    u: self.longitude(offset),
                    v: Coordinate { value: turns_of(height, width) * 2.0, gradient },
                }
            }
            Layout::Box { size, up } => {
                let is_lid = outward.dot(up).abs().simd_gt(0.5);
                let lid_right = if right.dot(up).abs() < 0.5 { right } else { out };
                let across = Vec3s::select(
                    is_lid,
                    Vec3s::splat(simd, lid_right),
                    Vec3s::splat(simd, up).cross(outward),
                );
                let down = across.cross(outward);
                Chart {
                    u: along(offset, across * self.side_along(across, size).recip(), 0.5),
                    v: along(offset, down * self.side_along(down, size).recip(), 0.5),
                }
            }
        }
    }

    /// The seam is at the back.
    #[inline(always)]
    fn longitude<S: Simd>(&self, offset: Vec3s<S>) -> Coordinate<S> {
        let (simd, [right, back, _]) = (offset.simd(), self.axes);
        let (x, y) = (offset.dot(right), offset.dot(back));
        let around = Vec3s::splat(simd, back) * x - Vec3s::splat(simd, right) * y;
        Coordinate { value: turns_of(-y, x) + 0.5, gradient: around * ((x * x + y * y) * TAU).recip() }
    }

    #[inline(always)]
    fn side_along<S: Simd>(&self, direction: Vec3s<S>, size: Vec3) -> Floats<S> {
        let [x, y, z] = self.axes;
        Vec3s::new(direction.dot(x), direction.dot(y), direction.dot(z)).abs().dot(size)
    }
}

#[inline(always)]
fn along<S: Simd>(offset: Vec3s<S>, gradient: Vec3s<S>, at_centre: f32) -> Coordinate<S> {
    Coordinate { value: offset.dot(gradient) + at_centre, gradient }
}
