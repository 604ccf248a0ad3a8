//! Texture coordinates that come from where a point is in object space, whatever the shape.

use super::uv::{SurfaceCoordinate, UvCoordinates};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TextureProjection {
    /// The coordinates are x and y.
    Planar,
    /// By the direction of the point, once it is scaled and shifted.
    Cube { scale: Vec3, offset: Vec3, faces: CubeFaces },
}

/// A cube map's layout: six squares from the top, or one picture for every face. The squares are those toward +x, −x,
/// +y, −y, +z and −z, each turned as in OpenGL.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CubeFaces {
    are_six: bool,
    /// From the middle of a face to the centres of its outer texels.
    reach: f32,
}

impl TextureProjection {
    /// The gradients are in object space too.
    #[simd]
    pub fn at<S: Simd>(&self, simd: S, point: Vec3s<S>) -> UvCoordinates<S> {
        let Self::Cube { scale, offset, faces } = *self else {
            return UvCoordinates {
                u: SurfaceCoordinate { value: point.x, gradient: Vec3s::splat(simd, Vec3::X) },
                v: SurfaceCoordinate { value: point.y, gradient: Vec3s::splat(simd, Vec3::Y) },
            };
        };
        let mut uv = faces.at(point * scale + offset);
        uv.u.gradient *= scale;
        uv.v.gradient *= scale;
        uv
    }
}

impl CubeFaces {
    pub fn of_size(width: usize, height: usize) -> Self {
        Self { are_six: height == 6 * width, reach: 0.5 - 0.5 / width as f32 }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, direction: Vec3s<S>) -> UvCoordinates<S> {
        let (simd, length) = (direction.simd(), direction.abs());
        let (zero, one, major) = (floats(simd, 0.0), floats(simd, 1.0), length.largest());
        let on_x = length.x.simd_ge(major);
        let on_y = !on_x & length.y.simd_ge(major);
        let on_z = !(on_x | on_y);
        let sign = one.copysign(on_x.select(direction.x, on_y.select(direction.y, direction.z)));
        let outward = Vec3s::new(only(on_x, sign), only(on_y, sign), only(on_z, sign));
        let right = Vec3s::new(only(on_y, one) + outward.z, zero, -outward.x);
        let down = Vec3s::new(zero, only(!on_y, -one), outward.y);
        let per_major = major.max(1e-20).recip();
        let (u, mut v) = (
            self.along(right, direction, outward, per_major),
            self.along(down, direction, outward, per_major),
        );
        if self.are_six {
            let face = only(on_y, one * 2.0) + only(on_z, one * 4.0) + only(sign.simd_lt(0.0), one);
            v = SurfaceCoordinate {
                value: (v.value + face) * (1.0 / 6.0),
                gradient: v.gradient * (one / 6.0),
            };
        }
        UvCoordinates { u, v }
    }

    #[inline(always)]
    fn along<S: Simd>(
        &self,
        side: Vec3s<S>,
        direction: Vec3s<S>,
        outward: Vec3s<S>,
        per_major: Floats<S>,
    ) -> SurfaceCoordinate<S> {
        let slope = direction.dot(side) * per_major;
        SurfaceCoordinate {
            value: saturate(slope * 0.5 + 0.5).max(0.5 - self.reach).min(0.5 + self.reach),
            gradient: (side - outward * slope) * (per_major * 0.5),
        }
    }
}
