//! Camera rays in render space, whose origin is the eye.

use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Camera;

#[derive(Clone, Copy)]
pub struct View {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The picture's size, in pixels.
    pub size: [f32; 2],
    /// Where the view axis meets the picture, in pixels from its top left.
    pub centre: [f32; 2],
    /// A pixel's sides on the picture plane: at distance 1, or at any distance if the view is orthographic.
    pub pixel: [f32; 2],
    pub aperture: f32,
    pub focus: f32,
    pub is_ortho: bool,
}

/// The cone of rays through a pixel, which chooses mip levels (Akenine-Möller et al., "Texture Level of Detail
/// Strategies for Real-Time Ray Tracing", 2019).
#[derive(Clone, Copy, Default)]
pub struct RayCone {
    at_eye: f32,
    per_distance: f32,
}

impl RayCone {
    /// Its width where rays have gone this far. A reflected ray is taken to have come straight from the eye to its origin.
    #[inline(always)]
    pub fn width<S: Simd>(&self, rays: &Rays<S>, distance: Floats<S>) -> Floats<S> {
        (rays.origin.length_squared().sqrt() + distance) * self.per_distance + self.at_eye
    }
}

impl View {
    pub fn new(camera: &Camera, (width, height): (u32, u32)) -> Self {
        let (axes, focus) = (camera.axes().as_mat3(), camera.eye.distance(camera.target));
        // An orthographic view shows what the perspective one shows at the target.
        let plane = if camera.is_ortho { focus } else { 1.0 };
        let (centre, pixel) = match camera.intrinsics {
            // OpenCV's whole numbers are the centres of pixels.
            Some([fx, fy, cx, cy]) => ([cx + 0.5, cy + 0.5], [plane / fx, plane / fy]),
            None => (
                [width, height].map(|side| f64::from(side) / 2.0),
                [2.0 * plane * camera.half_height() / f64::from(height); 2],
            ),
        };
        Self {
            right: axes.x_axis,
            up: axes.y_axis,
            forward: axes.z_axis,
            size: [width as f32, height as f32],
            centre: centre.map(|at| at as f32),
            pixel: pixel.map(|side| side as f32),
            aperture: if camera.is_ortho { 0.0 } else { camera.aperture as f32 },
            focus: focus as f32,
            is_ortho: camera.is_ortho,
        }
    }

    pub fn ray_cone(&self) -> RayCone {
        let (at_eye, per_distance) = if self.is_ortho { (self.pixel[1], 0.0) } else { (0.0, self.pixel[1]) };
        RayCone { at_eye, per_distance }
    }

    /// The rays through these points of the picture, in pixels from its top left.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> Rays<S> {
        self.stretched_rays(x, y).0
    }

    /// As [`rays`](Self::rays), with the distance that each goes for a unit of depth along the view axis.
    #[inline(always)]
    pub fn stretched_rays<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> (Rays<S>, Floats<S>) {
        if self.is_ortho {
            let direction = Vec3s::splat(x.simd, self.forward);
            return (Rays { origin: self.across_picture(x, y), direction }, floats(x.simd, 1.0));
        }
        let point = self.on_picture_plane(x, y);
        let length = point.length_squared().sqrt();
        (Rays { origin: Vec3s::zero(x.simd), direction: point * length.recip() }, length)
    }

    /// Rays through a thin lens, from these points of the unit disk.
    #[inline(always)]
    pub fn rays_through_lens<S: Simd>(
        &self,
        x: Floats<S>,
        y: Floats<S>,
        disk: (Floats<S>, Floats<S>),
    ) -> Rays<S> {
        let origin = self.across(disk.0 * self.aperture, disk.1 * self.aperture);
        Rays { origin, direction: (self.on_picture_plane(x, y) * floats(x.simd, self.focus) - origin).unit() }
    }

    #[inline(always)]
    fn on_picture_plane<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> Vec3s<S> {
        self.across_picture(x, y) + self.forward
    }

    #[inline(always)]
    fn across_picture<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> Vec3s<S> {
        self.across((x - self.centre[0]) * self.pixel[0], (y - self.centre[1]) * -self.pixel[1])
    }

    #[inline(always)]
    fn across<S: Simd>(&self, right: Floats<S>, up: Floats<S>) -> Vec3s<S> {
        Vec3s::splat(right.simd, self.right) * right + Vec3s::splat(right.simd, self.up) * up
    }
}
