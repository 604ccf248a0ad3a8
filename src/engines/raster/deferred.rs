//! Deferred shading: handing what the visibility buffer shows to the integrators.

use super::buffer::VisibilityId;
use super::projection::Projection;
use crate::integrator::direct::DirectIntegrator;
use crate::integrator::{FrameContext, first_hit};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::picture::Tile;
use crate::shading::{HitGroup, HitGroups, OcclusionTester};
use crate::visibility::{Hits, QUERIES};

/// How many groups of eight pixels are shaded together.
pub const SPAN: usize = QUERIES;

/// One thread's means of shading.
pub struct DeferredShader<'a> {
    pub frame: &'a FrameContext<'a>,
    pub projection: &'a Projection,
    pub integrator: &'a mut DirectIntegrator,
    pub has_hits: bool,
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

/// Groups of eight pixels that are shaded together. Their coordinates are in their samplers.
pub struct Span<S: Simd> {
    groups: HitGroups<S>,
    length: usize,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { groups: HitGroups::new(), length: 0 }
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length == SPAN
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn groups(&mut self, simd: S) -> &mut [HitGroup<S>] {
        self.groups.first(simd, self.length)
    }
}

impl DeferredShader<'_> {
    #[inline(always)]
    pub fn add<S: Simd>(&self, fragments: Fragments<S>, span: &mut Span<S>) {
        let (Fragments { x, y, within, id, inv_depth, sample }, simd) = (fragments, fragments.x.simd);
        let group = &mut span.groups.first(simd, span.length + 1)[span.length];
        let (rays, stretch) = self
            .frame
            .view
            .stretched_rays(x.to_float::<Floats<S>>() + within[0], y.to_float::<Floats<S>>() + within[1]);
        let distance = self.projection.depth(inv_depth) * stretch;
        (group.rays, group.hits) = (rays, Hits { distance, instance: id.instance, triangle: id.triangle });
        group.sampler = Sampler { x, y, index: ints(simd, sample as i32), seed: self.frame.seed };
        group.slots = lane_numbers(simd) + (span.length * LANES) as i32;
        span.length += 1;
    }

    /// Gives the span's groups their radiance and coverage, which are 0 where nothing is seen.
    #[simd]
    pub fn shade<S: Simd>(&mut self, simd: S, span: &mut Span<S>) {
        let groups = span.groups(simd);
        // The first sample may have to stand for the whole pixel.
        let is_first = groups.first().is_none_or(|group| group.sampler.index[0] == 0);
        self.integrator.soft_rays = OcclusionTester::SOFT_RAYS / if is_first { 1 } else { 4 };
        self.integrator.shade_camera_hits(simd, self.frame, groups);
        if self.integrator.has_queued_rays() {
            self.add_what_lies_behind(simd, groups);
        }
        for group in groups {
            self.has_hits |= group.coverage.simd_gt(0.0).any_true();
        }
    }

    /// After that, how much of a group's coverage is of unlit surfaces, and how much shows the background through glass.
    #[inline(always)]
    pub fn take_shares<S: Simd>(&mut self, group: &HitGroup<S>) -> [Floats<S>; 2] {
        let [mut unlit, mut clear] = [floats(group.slots.simd, 0.0); 2];
        if self.frame.resolver.takes_shares() {
            for lane in 0..LANES {
                [unlit[lane], clear[lane]] = self.integrator.shares.take(group.slots[lane] as usize);
            }
        }
        [unlit, clear]
    }

    /// What shows through holes and glass is ray traced.
    #[simd]
    fn add_what_lies_behind<S: Simd>(&mut self, simd: S, groups: &mut [HitGroup<S>]) {
        let mut samples = [[0.0; 4]; SPAN * LANES];
        self.integrator.follow_queued_rays(simd, self.frame, &mut HitGroups::new(), &mut samples);
        for (group, samples) in groups.iter_mut().zip(samples.chunks(LANES)) {
            let [red, green, blue, coverage] = load_rgba(simd, samples);
            group.radiance += Vec3s::new(red, green, blue);
            group.coverage += coverage;
        }
    }

    /// Writes the span, whose groups are rows of pixels, to the planes that describe first hits.
    #[inline(always)]
    pub fn write_first_hits<S: Simd>(
        &mut self,
        simd: S,
        span: &mut Span<S>,
        tiles: &mut [Tile<'_>],
        is_shaded: bool,
    ) {
        let DirectIntegrator { traversal, rays, .. } = self.integrator;
        self.has_hits |= first_hit::write_planes(
            simd,
            self.frame,
            (span.groups(simd), is_shaded),
            tiles,
            (traversal, rays),
        );
    }
}

/// The four channels of the first eight colours.
#[inline(always)]
fn load_rgba<S: Simd>(simd: S, colours: &[[f32; 4]]) -> [Floats<S>; 4] {
    let values = colours[..LANES].as_flattened();
    let first = load(simd, values, 0).deinterleave(load(simd, values, LANES));
    let last = load(simd, values, 2 * LANES).deinterleave(load(simd, values, 3 * LANES));
    let ((red, blue), (green, alpha)) = (first.0.deinterleave(last.0), first.1.deinterleave(last.1));
    [red, green, blue, alpha]
}
