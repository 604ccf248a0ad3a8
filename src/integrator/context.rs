//! What every 3D engine is given, and what it gives back.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::film::{Plane, Resolver, SweepKind};
use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::shading::ShadingContext;
use crate::visibility::{InstanceTable, SceneBvh, View};

/// One sweep of one frame, with every setting decided and the scene placed around the eye.
pub struct FrameContext<'a> {
    pub view: View,
    pub scene_bvh: &'a SceneBvh,
    pub shading: &'a ShadingContext,
    /// There is at least one, and all are of one kind.
    pub planes: &'a [Plane],
    pub resolver: Resolver<'a>,
    pub seed: u64,
    /// RT's depth budget.
    pub max_depth: u32,
}

/// Counts that threads add to.
#[derive(Default)]
pub struct Stats {
    pub rays: AtomicU64,
    pub triangles: AtomicU64,
    pub has_hits: AtomicBool,
}

impl Stats {
    pub fn add(&self, rays: u64, has_hits: bool) {
        self.rays.fetch_add(rays, Relaxed);
        self.has_hits.fetch_or(has_hits, Relaxed);
    }
}

impl<'a> FrameContext<'a> {
    #[inline(always)]
    pub fn table(&self) -> &'a InstanceTable {
        &self.scene_bvh.table
    }

    #[inline(always)]
    pub fn kind(&self) -> SweepKind {
        self.planes[0].kind()
    }

    /// Whether the planes need more of a hit than its distance and its instance.
    #[inline(always)]
    pub fn needs_surfaces(&self) -> bool {
        self.kind() != SweepKind::FirstHit || self.shading.has_alpha || self.planes.contains(&Plane::Normal)
    }

    /// A pixel's only sample lies at its centre.
    #[inline(always)]
    pub fn camera_rays<S: Simd>(&self, sampler: &Sampler<S>) -> Rays<S> {
        let (x, y): (Floats<S>, Floats<S>) = (sampler.x.to_float(), sampler.y.to_float());
        if self.resolver.samples == 1 {
            return self.view.rays(x + 0.5, y + 0.5);
        }
        let (right, down) = sampler.square(Purpose::Pixel);
        match self.view.aperture > 0.0 {
            true => self.view.rays_through_lens(x + right, y + down, sampler.disk(Purpose::Lens)),
            false => self.view.rays(x + right, y + down),
        }
    }
}
