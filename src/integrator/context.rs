//! What every 3D engine is given, and what it gives back.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::film::{Resolver, SweepKind};
use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::picture::Tile;
use crate::prepared::Flow;
use crate::settings::{Axes, Pass};
use crate::shading::ShadingContext;
use crate::shading::lights::LightSampler;
use crate::visibility::{InstanceTable, Tracer, View};

/// One sweep of one frame, with every setting decided and the scene placed around the eye.
pub struct FrameContext<'a> {
    pub view: View,
    pub tracer: Tracer<'a>,
    pub shading: &'a ShadingContext,
    /// It is prepared only as far as the integrator needs it.
    pub light_sampler: &'a LightSampler,
    /// There is at least one. Any after the first describe first hits.
    pub planes: &'a [Pass],
    pub data: DataOptions<'a>,
    pub resolver: Resolver<'a>,
    pub seed: u64,
    /// RT's depth budget.
    pub max_depth: u32,
}

/// How the planes of the first hit are measured.
#[derive(Clone, Copy)]
pub struct DataOptions<'a> {
    /// A surface that is less opaque than this is looked through.
    pub alpha_cutoff: f32,
    pub axes: Axes,
    /// If that is among the planes.
    pub flow: Option<&'a Flow<'a>>,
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
        &self.tracer.scene_bvh.table
    }

    #[inline(always)]
    pub fn kind(&self) -> SweepKind {
        SweepKind::of(self.planes[0])
    }

    /// The planes that describe first hits, which are the last ones.
    #[inline(always)]
    pub fn first_hit_planes(&self) -> &'a [Pass] {
        &self.planes[usize::from(self.kind() != SweepKind::FirstHit)..]
    }

    /// Whether those need the normal or the opacity at a hit.
    #[inline(always)]
    pub fn needs_surfaces(&self) -> bool {
        self.has_holes() || self.planes.contains(&Pass::Normal)
    }

    /// Whether they may have to look through a surface.
    #[inline(always)]
    pub fn has_holes(&self) -> bool {
        self.shading.has_alpha && self.data.alpha_cutoff > 0.0
    }

    /// Fills a rectangle of each plane's tile with what is there where nothing is hit.
    #[inline(always)]
    pub fn clear<S: Simd>(&self, simd: S, tiles: &mut [Tile<'_>], columns: Range<usize>, rows: Range<usize>) {
        let (sampled, data) = tiles.split_at_mut(tiles.len() - self.first_hit_planes().len());
        for tile in sampled {
            self.resolver.resolve_background(simd, tile, columns.clone(), rows.clone());
        }
        for tile in data {
            tile.clear(columns.clone(), rows.clone());
        }
    }

    /// The rays, from the near plane, and the lanes that have one. A pixel's only sample lies at its centre.
    #[inline(always)]
    pub fn camera_rays<S: Simd>(&self, sampler: &Sampler<S>) -> (Rays<S>, Mask<S>) {
        let (x, y): (Floats<S>, Floats<S>) = (sampler.x.to_float(), sampler.y.to_float());
        let (half, is_alone) = (floats(x.simd, 0.5), self.resolver.samples == 1);
        let (right, down) = if is_alone { (half, half) } else { sampler.square(Purpose::Pixel) };
        let (rays, lanes) = match self.view.aperture > 0.0 && !is_alone {
            true => (
                self.view.rays_through_lens(x + right, y + down, sampler.disk(Purpose::Lens)),
                Mask::splat(x.simd, true),
            ),
            false => self.view.warped_rays(x + right, y + down),
        };
        (self.view.clipped(rays), lanes)
    }
}
