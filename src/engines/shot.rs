//! What every 3D engine is given, and what it gives back.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::film::Film;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::math::{Vec3, Vec3s};
use crate::settings::Pass;
use crate::shading::{Shader, Surface};
use crate::visibility::{Hits, Rays, SceneBvh, View};

/// One frame, with every setting decided and the world laid out around the eye.
pub struct Shot<'a> {
    pub view: View,
    pub scene_bvh: &'a SceneBvh,
    pub shader: &'a Shader,
    pub pass: Pass,
    pub seed: u64,
    pub max_depth: u32,
    pub shadows: bool,
    /// How far from a model the ground is shaded by it.
    pub ground_reach: f32,
    pub film: Film<'a>,
}

/// Counts that threads add to.
#[derive(Default)]
pub struct Tally {
    pub rays: AtomicU64,
    pub triangles: AtomicU64,
    pub has_hits: AtomicBool,
}

impl Tally {
    pub fn add(&self, rays: u64, has_hits: bool) {
        self.rays.fetch_add(rays, Relaxed);
        self.has_hits.fetch_or(has_hits, Relaxed);
    }
}

impl Shot<'_> {
    /// A pixel's only sample lies at its centre.
    #[inline(always)]
    pub fn camera_rays<S: Simd>(&self, sampler: &Sampler<S>) -> Rays<S> {
        let (x, y): (Floats<S>, Floats<S>) = (sampler.x.to_float(), sampler.y.to_float());
        if self.film.samples == 1 {
            return self.view.rays(x + 0.5, y + 0.5);
        }
        let (right, down) = sampler.square(Purpose::Pixel);
        match self.view.aperture > 0.0 {
            true => self.view.rays_through_lens(x + right, y + down, sampler.disk(Purpose::Lens)),
            false => self.view.rays(x + right, y + down),
        }
    }

    /// What the pass records at first hits, unless it is the lit colour.
    #[inline(always)]
    pub fn unlit_value<S: Simd>(
        &self,
        rays: &Rays<S>,
        hits: &Hits<S>,
        surface: &Surface<S>,
    ) -> Option<Vec3s<S>> {
        let simd = hits.distance.simd;
        Some(match self.pass {
            Pass::Colour => return None,
            Pass::Depth => {
                Vec3s::splat(simd, Vec3::ONE) * (hits.distance * rays.direction.dot(self.view.forward))
            }
            Pass::Normal => surface.normal,
            Pass::Mask => Vec3s::splat(simd, Vec3::ONE),
            // What is unlit has only its own light.
            Pass::Albedo if surface.finish.is_some() => {
                Vec3s::select(surface.diffuse.largest().simd_gt(0.0), surface.diffuse, surface.emit)
            }
            Pass::Albedo => surface.diffuse,
        })
    }
}
