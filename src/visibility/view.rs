//! Camera rays in render space, whose origin is the eye.

use super::warp::Warp;
use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::Lens;
use crate::scene::SceneCamera;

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
    pub warp: Option<Warp>,
    /// Only what lies between these depths is seen.
    pub near: f32,
    pub far: f32,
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
    /// About how much of the picture a ball would cover, if it were straight ahead.
    pub fn share_of_ball(&self, radius: f64, distance: f64) -> f64 {
        let radius = if self.is_ortho { radius } else { radius / distance };
        let area = f64::from(self.pixel[0] * self.size[0]) * f64::from(self.pixel[1] * self.size[1]);
        (std::f64::consts::PI * radius * radius / area).min(1.0)
    }

    pub fn new(camera: &SceneCamera, (width, height): (u32, u32)) -> Self {
        let (axes, plane) = (camera.axes().as_mat3(), camera.plane_distance());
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
            aperture: if camera.is_ortho() || camera.optics.is_warped() {
                0.0
            } else {
                camera.aperture as f32
            },
            focus: camera.eye.distance(camera.target) as f32,
            is_ortho: camera.is_ortho(),
            warp: camera.optics.is_warped().then(|| Warp::new(&camera.optics, pixel[1] as f32)),
            near: camera.optics.near as f32,
            far: camera.optics.far as f32,
        }
    }

    pub fn ray_cone(&self) -> RayCone {
        let (at_eye, per_distance) = if self.is_ortho { (self.pixel[1], 0.0) } else { (0.0, self.pixel[1]) };
        RayCone { at_eye, per_distance }
    }

    /// The rays from the eye through these points of the picture, in pixels from its top left, and the lanes that have
    /// one: a wide or distorted lens may not fill the picture.
    #[inline(always)]
    pub fn warped_rays<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> (Rays<S>, Mask<S>) {
        let Some(warp) = &self.warp else { return (self.rays(x, y), Mask::splat(x.simd, true)) };
        let (right, down) = ((x - self.centre[0]) * self.pixel[0], (y - self.centre[1]) * self.pixel[1]);
        let (own, is_found) = warp.directions(x.simd, right, down);
        let direction = self.across(own.x, -own.y) + Vec3s::splat(x.simd, self.forward) * own.z;
        (Rays { origin: Vec3s::zero(x.simd), direction }, is_found)
    }

    /// Rays from the eye, started on the near plane instead.
    #[inline(always)]
    pub fn clipped<S: Simd>(&self, rays: Rays<S>) -> Rays<S> {
        if self.near > 0.0 {
            Rays { origin: rays.at(self.distance_to(&rays, self.near)), ..rays }
        } else {
            rays
        }
    }

    /// How far camera rays may go before the far plane. They may start anywhere along their lines.
    #[inline(always)]
    pub fn t_max<S: Simd>(&self, rays: &Rays<S>) -> Floats<S> {
        match self.far.is_finite() {
            true => self.distance_to(rays, self.far).max(f32::MIN_POSITIVE),
            false => floats(rays.origin.simd(), f32::INFINITY),
        }
    }

    #[inline(always)]
    fn distance_to<S: Simd>(&self, rays: &Rays<S>, depth: f32) -> Floats<S> {
        match self.warp.as_ref().is_some_and(|warp| warp.lens != Lens::Pinhole) {
            true => -rays.origin.dot(rays.direction) + depth,
            false => (-rays.origin.dot(self.forward) + depth) / rays.direction.dot(self.forward),
        }
    }

    /// How far along the view axis these points of camera rays are. A panorama has no one axis, and measures from the eye.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, rays: &Rays<S>, distance: Floats<S>) -> Floats<S> {
        if self.warp.as_ref().is_some_and(|warp| warp.lens == Lens::Panorama) {
            return distance + rays.origin.dot(rays.direction);
        }
        let from_origin = distance * rays.direction.dot(self.forward);
        if self.near > 0.0 { from_origin + rays.origin.dot(self.forward) } else { from_origin }
    }

    /// In OpenCV's axes: right, down and ahead.
    #[inline(always)]
    pub fn in_camera_axes<S: Simd>(&self, vector: Vec3s<S>) -> Vec3s<S> {
        Vec3s::new(vector.dot(self.right), vector.dot(-self.up), vector.dot(self.forward))
    }

    /// As [`warped_rays`](Self::warped_rays), for a view without a warp.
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
