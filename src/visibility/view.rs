//! The camera in f32, at the origin of a layout.

use super::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Camera;

#[derive(Clone, Copy)]
pub struct View {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The picture's centre, in pixels from its top left.
    pub centre: [f32; 2],
    /// A pixel's side on the picture plane at distance 1.
    pub pixel: f32,
    pub aperture: f32,
    focus: f32,
}

impl View {
    pub fn new(camera: &Camera, (width, height): (u32, u32)) -> Self {
        let axes = camera.axes().as_mat3();
        Self {
            right: axes.x_axis,
            up: axes.y_axis,
            forward: axes.z_axis,
            centre: [width as f32 / 2.0, height as f32 / 2.0],
            pixel: (2.0 * camera.half_height() / f64::from(height)) as f32,
            aperture: camera.aperture as f32,
            focus: camera.eye.distance(camera.target) as f32,
        }
    }

    /// The rays through these points of the picture, in pixels from its top left.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> Rays<S> {
        Rays { origin: Vec3s::zero(x.simd), direction: self.on_picture_plane(x, y).unit() }
    }

    /// The same through a thin lens, from these points of the unit disk.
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
        self.across((x - self.centre[0]) * self.pixel, (y - self.centre[1]) * -self.pixel) + self.forward
    }

    #[inline(always)]
    fn across<S: Simd>(&self, right: Floats<S>, up: Floats<S>) -> Vec3s<S> {
        Vec3s::splat(right.simd, self.right) * right + Vec3s::splat(right.simd, self.up) * up
    }
}
