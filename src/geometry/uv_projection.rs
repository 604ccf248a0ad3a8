//! The projections that give primitives their texture coordinates. Seen from outside, a texture is upright and not
//! mirrored.

use std::f32::consts::{PI, TAU};

use super::uv::{SurfaceCoordinate, UvCoordinates};
use crate::math::functions::turns_of;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};

#[derive(Clone, Copy)]
pub struct UvProjection {
    /// Right-handed. The third is a flat shape's normal or a round one's axis.
    pub axes: [Vec3; 3],
    pub layout: UvLayout,
}

#[derive(Clone, Copy)]
pub enum UvLayout {
    /// The texture has this side, and `at_centre` is both coordinates at the shape's centre.
    Planar { side: f32, at_centre: f32 },
    /// Longitude and latitude.
    Spherical,
    /// Once around, and once along this length.
    Cylindrical { length: f32 },
    /// Once on each face.
    Box { size: Vec3, up: Vec3 },
}

impl UvProjection {
    /// About the unit vector `axis`, as upright as it can be. `up` is one of the coordinate axes.
    pub fn about(axis: DVec3, up: DVec3, layout: UvLayout) -> Self {
        let right = up.cross(axis).try_normalize().unwrap_or(if up.x == 0.0 { DVec3::X } else { DVec3::Y });
        Self { axes: [right, axis.cross(right), axis].map(|axis| axis.as_vec3()), layout }
    }

    /// At points that are this far from the shape's centre, and have these outward normals.
    #[inline(always)]
    pub fn at<S: Simd>(&self, offset: Vec3s<S>, outward: Vec3s<S>) -> UvCoordinates<S> {
        let (simd, [right, up, axis]) = (offset.simd(), self.axes);
        match self.layout {
            UvLayout::Planar { side, at_centre } => UvCoordinates {
                u: linear(offset, Vec3s::splat(simd, right / side), at_centre),
                v: linear(offset, Vec3s::splat(simd, -up / side), at_centre),
            },
            UvLayout::Cylindrical { length } => UvCoordinates {
                u: self.longitude(offset),
                v: linear(offset, Vec3s::splat(simd, -axis / length), 0.5),
            },
            UvLayout::Spherical => {
                let height = offset.dot(axis);
                let width = (offset - Vec3s::splat(simd, axis) * height).length_squared().sqrt();
                let gradient = (offset * (height / offset.length_squared()) - axis) * (width * PI).recip();
                UvCoordinates {
                    u: self.longitude(offset),
                    v: SurfaceCoordinate { value: turns_of(height, width) * 2.0, gradient },
                }
            }
            UvLayout::Box { size, up } => {
                let is_lid = outward.dot(up).abs().simd_gt(0.5);
                let lid_right = if right.dot(up).abs() < 0.5 { right } else { axis };
                let across = Vec3s::select(
                    is_lid,
                    Vec3s::splat(simd, lid_right),
                    Vec3s::splat(simd, up).cross(outward),
                );
                let down = across.cross(outward);
                UvCoordinates {
                    u: linear(offset, across * self.side_along(across, size).recip(), 0.5),
                    v: linear(offset, down * self.side_along(down, size).recip(), 0.5),
                }
            }
        }
    }

    /// The seam is at the back.
    #[inline(always)]
    fn longitude<S: Simd>(&self, offset: Vec3s<S>) -> SurfaceCoordinate<S> {
        let (simd, [right, back, _]) = (offset.simd(), self.axes);
        let (x, y) = (offset.dot(right), offset.dot(back));
        let around = Vec3s::splat(simd, back) * x - Vec3s::splat(simd, right) * y;
        SurfaceCoordinate { value: turns_of(-y, x) + 0.5, gradient: around * ((x * x + y * y) * TAU).recip() }
    }

    #[inline(always)]
    fn side_along<S: Simd>(&self, direction: Vec3s<S>, size: Vec3) -> Floats<S> {
        let [x, y, z] = self.axes;
        Vec3s::new(direction.dot(x), direction.dot(y), direction.dot(z)).abs().dot(size)
    }
}

#[inline(always)]
fn linear<S: Simd>(offset: Vec3s<S>, gradient: Vec3s<S>, at_centre: f32) -> SurfaceCoordinate<S> {
    SurfaceCoordinate { value: offset.dot(gradient) + at_centre, gradient }
}
