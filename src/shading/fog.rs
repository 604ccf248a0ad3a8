//! Fog in render space. Its density is exponential in height, so its integral along a ray has a closed form.

use std::f32::consts::LOG2_E;

use crate::geometry::Rays;
use crate::math::functions::exp2;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};
use crate::picture::tone::Tone;
use crate::scene::Fog;

#[derive(Clone, Copy)]
pub struct PlacedFog {
    /// Its colour as it is shown, and the radiance that is shown so.
    pub colour: Vec3,
    pub radiance: Vec3,
    pub scatter: f32,
    /// The scene's own, at its base.
    pub distance: f32,
    /// The base-2 logarithm of its density at the eye.
    level: f32,
    /// Up, over the height in which it thins to 1 / e.
    thinning: Vec3,
}

impl PlacedFog {
    /// `up` is a unit vector.
    pub fn new(fog: &Fog, (eye, up): (DVec3, DVec3), tone: Tone) -> Self {
        let (colour, above) = (Vec3::from(fog.colour), (eye.dot(up) - fog.base) / fog.height);
        Self {
            colour,
            radiance: tone.light_shown_as(colour),
            scatter: fog.scatter,
            distance: fog.distance as f32,
            level: -libm::log2(fog.distance) as f32 - above as f32 * LOG2_E,
            thinning: (up / fog.height).as_vec3(),
        }
    }

    #[inline(always)]
    fn level_at<S: Simd>(&self, points: Vec3s<S>) -> Floats<S> {
        points.dot(self.thinning * -LOG2_E) + self.level
    }

    /// The share of light that it scatters in a unit of length.
    #[inline(always)]
    pub fn density<S: Simd>(&self, points: Vec3s<S>) -> Floats<S> {
        exp2(self.level_at(points).min(60.0))
    }

    /// The share of light that gets so far along rays. A length may be endless.
    #[simd]
    pub fn transmittance<S: Simd>(&self, _simd: S, rays: &Rays<S>, length: Floats<S>) -> Floats<S> {
        let length = length.min(self.distance * 1e6);
        // Measuring from the denser end keeps every exponential within range.
        let rise = rays.direction.dot(self.thinning) * length;
        let (densest, drop) =
            (exp2((self.level_at(rays.origin) - rise.min(0.0) * LOG2_E).min(60.0)), rise.abs());
        let mean = drop
            .simd_lt(0.03)
            .select(drop * (drop * (1.0 / 6.0) - 0.5) + 1.0, (-exp2(drop * -LOG2_E) + 1.0) / drop);
        let depth = densest * mean * length;
        only(depth.simd_lt(20.0), exp2(depth * -LOG2_E))
    }
}
