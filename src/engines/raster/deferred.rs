//! Shading what the buffers show.

use arrayvec::ArrayVec;

use super::buffer::VisibilityId;
use super::projection::Projection;
use crate::engines::{Follower, Shot};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::settings::Pass;
use crate::shading::{Lit, LitList, Shadows};
use crate::visibility::{Hits, QUERIES, TraversalScratch};

/// How many groups of eight pixels are shaded together.
pub const SPAN: usize = QUERIES;

/// One thread's means of shading.
pub struct DeferredShader<'a> {
    pub shot: &'a Shot<'a>,
    pub projection: &'a Projection,
    pub traversal: &'a mut TraversalScratch,
    pub rays: u64,
    pub has_hits: bool,
    /// Whether the frame suits a palette of its triangles' colours.
    pub has_palette: bool,
}

/// Eight pixels to shade. Those that show nothing are skipped.
#[derive(Clone, Copy)]
pub struct Fragments<S: Simd> {
    pub x: Ints<S>,
    pub y: Ints<S>,
    /// Where to shade, from each pixel's top left.
    pub within: [Floats<S>; 2],
    pub id: VisibilityId<S>,
    pub inv_depth: Floats<S>,
    /// Which sample of the pixels this is.
    pub sample: u32,
}

impl<S: Simd> Fragments<S> {
    /// The centres of the eight pixels from (x, y) rightward.
    #[inline(always)]
    pub fn in_row((x, y): (usize, usize), id: VisibilityId<S>, inv_depth: Floats<S>) -> Self {
        let simd = inv_depth.simd;
        let (x, y) = (lane_numbers(simd) + x as i32, ints(simd, y as i32));
        Self { x, y, within: [floats(simd, 0.5); 2], id, inv_depth, sample: 0 }
    }
}

/// Groups of eight pixels that are shaded together. Their places are in their samplers.
pub struct Span<S: Simd> {
    lit: LitList<S>,
    /// The share of each pixel that is covered. Once they are shaded, their light is times this.
    coverage: ArrayVec<Floats<S>, SPAN>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { lit: LitList::new(), coverage: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.coverage.is_full()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.coverage.clear();
    }

    #[inline(always)]
    pub fn groups(&mut self, simd: S) -> impl Iterator<Item = (&Lit<S>, &Floats<S>)> {
        self.lit.first(simd, self.coverage.len()).iter().zip(&self.coverage)
    }
}

impl DeferredShader<'_> {
    #[inline(always)]
    pub fn add<S: Simd>(&self, fragments: Fragments<S>, span: &mut Span<S>) {
        let (Fragments { x, y, within, id, inv_depth, sample }, simd) = (fragments, fragments.x.simd);
        let (index, view) = (span.coverage.len(), &self.shot.view);
        let lit = &mut span.lit.first(simd, index + 1)[index];
        let (rays, stretch) =
            view.stretched_rays(x.to_float::<Floats<S>>() + within[0], y.to_float::<Floats<S>>() + within[1]);
        let hits = Hits {
            distance: self.projection.depth(inv_depth) * stretch,
            instance: id.instance,
            triangle: id.triangle,
        };
        (lit.rays, lit.hits, lit.active) = (rays, hits, hits.found());
        lit.sampler = Sampler { x, y, index: ints(simd, sample as i32), seed: self.shot.seed };
        span.coverage.push(only(hits.found(), floats(simd, 1.0)));
    }

    /// Gives the span's groups their light, and black where nothing is seen.
    ///
    /// Taking every group through one step before the next lets the processor overlap their waits.
    #[simd]
    pub fn shade<S: Simd>(&mut self, simd: S, span: &mut Span<S>) {
        let (shot, groups) = (self.shot, span.lit.first(simd, span.coverage.len()));
        if matches!(shot.pass, Pass::Depth | Pass::Mask) && !shot.shader.has_cutouts {
            for Lit { rays, hits, surface, light, .. } in groups {
                *light = shot.unlit_value(rays, hits, surface).unwrap_or(*light).only(hits.found());
                self.has_hits |= hits.found().any_true();
            }
            return;
        }
        let has_hits = shot.shader.find_surfaces(simd, &shot.scene_bvh.table, groups);
        if shot.shader.style.is_layered {
            for (lit, coverage) in groups.iter_mut().zip(&mut span.coverage) {
                let (shadows, sampler) = (self.shadows(&lit.sampler), lit.sampler);
                (lit.light, *coverage) = Follower { shot, shadows, sampler, has_mirrors: false }.look(lit);
                self.has_hits |= coverage.simd_gt(0.0).any_true();
            }
            return;
        }
        self.has_hits |= has_hits;
        if let (Some(first), Pass::Colour) = (groups.first(), shot.pass) {
            let shadows = shot.shadows.then_some(self.shadows(&first.sampler));
            shot.shader.local_light(simd, groups, shadows);
        }
        for Lit { rays, hits, surface, light, .. } in groups {
            // No ray follows a mirror, so it shows the background.
            let colour = light.mixed(Vec3s::splat(simd, shot.film.background), surface.reflect);
            *light = shot.unlit_value(rays, hits, surface).unwrap_or(colour).only(hits.found());
        }
    }

    #[inline(always)]
    fn shadows<S: Simd>(&mut self, sampler: &Sampler<S>) -> Shadows<'_> {
        // The first sample may have to stand for the whole pixel.
        let soft_rays = if sampler.index[0] == 0 { Shadows::SOFT_RAYS } else { Shadows::SOFT_RAYS / 4 };
        Shadows { scene_bvh: self.shot.scene_bvh, traversal: self.traversal, rays: &mut self.rays, soft_rays }
    }
}
