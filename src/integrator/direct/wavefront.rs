//! The loop over generations of rays.

use super::queue::{MOST_PARTS, RayKind, RayQueues, SLOTS, Source};
use super::shares::Shares;
use super::{bsdf, fixed_function, phong};
use crate::integrator::context::FrameContext;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::shading::{ColourPipeline, Detail, HitGroup, HitGroups, OcclusionTester};
use crate::visibility::{QUERIES, Queries, Query, QueryKind, TraversalScratch};

/// One thread's integrator.
#[derive(Default)]
pub struct DirectIntegrator {
    current: RayQueues,
    next: RayQueues,
    /// For each slot, its pixel's column and row and its sample's index, if shading takes random samples.
    samplers: [Vec<i32>; 3],
    pub shares: Shares,
    pub traversal: TraversalScratch,
    /// How many rays it has traced. The caller reads and resets this count.
    pub rays: u64,
    /// Rays to each light that has a size, from each hit.
    pub soft_rays: u32,
}

impl DirectIntegrator {
    /// Gives camera rays and their hits their radiance and coverage, but for what the rays that they queue will add.
    ///
    /// Each group's slots must be eight in a row, below [`SLOTS`].
    #[inline(always)]
    pub fn shade_camera_hits<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        groups: &mut [HitGroup<S>],
    ) {
        self.shade(simd, frame, Source::Camera, groups);
        if self.has_queued_rays() && frame.shading.takes_samples() {
            for HitGroup { slots, sampler, .. } in &*groups {
                for (column, values) in self.samplers.iter_mut().zip([sampler.x, sampler.y, sampler.index]) {
                    column.resize(SLOTS, 0);
                    values.store_slice(&mut column[slots[0] as usize..][..LANES]);
                }
            }
        }
    }

    #[inline(always)]
    pub fn has_queued_rays(&self) -> bool {
        self.next.iter().any(|queue| !queue.is_empty())
    }

    /// Follows the queued rays to their ends, and adds their red, green, blue and coverage to their slots' samples.
    #[simd]
    pub fn follow_queued_rays<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        groups: &mut HitGroups<S>,
        samples: &mut [[f32; 4]],
    ) {
        while self.has_queued_rays() {
            let mut current = std::mem::replace(&mut self.next, std::mem::take(&mut self.current));
            for (queue, kind) in current.iter_mut().zip(RayKind::ALL) {
                self.rays += queue.len() as u64;
                for first in (0..queue.len()).step_by(QUERIES * LANES) {
                    let places = (first..queue.len()).step_by(LANES).take(QUERIES);
                    let (groups, mut queries) = (groups.first(simd, places.len()), Queries::new());
                    for (group, at) in groups.iter_mut().zip(places) {
                        let branches = queue.branches::<S, false>(simd, at);
                        group.slots = branches.slots() & branches.active.to_vector();
                        let (rays, mut t_max) = (queue.rays(simd, at), floats(simd, f32::INFINITY));
                        if kind == RayKind::Culling {
                            t_max = branches.depth().simd_eq(0).select(frame.view.t_max(&rays), t_max);
                        }
                        queries.push(Query::new(rays, t_max, branches.active));
                    }
                    let query_kind = QueryKind::ClosestHit { cull: kind.culls() };
                    frame.tracer.trace(simd, &mut queries, query_kind, &mut self.traversal);
                    for (group, query) in groups.iter_mut().zip(&queries) {
                        group.rays = query.rays;
                        group.hits = query.hits;
                    }
                    let source = Source::Queue { queue, kind, first };
                    self.restore_samplers(frame, groups);
                    for (index, group) in groups.iter_mut().enumerate().filter(|_| kind.is_scattered()) {
                        let branches = source.branches::<S, true>(index, group);
                        group.sampler.index = group.sampler.index * MOST_PARTS as i32 + branches.part();
                        group.spread = Some(branches.spread);
                    }
                    self.shade(simd, frame, source, groups);
                    groups.iter_mut().for_each(|group| group.spread = None);
                    Self::add_to_samples(groups, samples);
                }
                queue.clear();
            }
            self.current = current;
        }
    }

    /// Adds each lane's radiance and coverage to the sample in its slot.
    #[inline(always)]
    pub fn add_to_samples<S: Simd>(groups: &[HitGroup<S>], samples: &mut [[f32; 4]]) {
        for HitGroup { slots, radiance, coverage, .. } in groups {
            let [red, green, blue, coverage] = [*radiance.x, *radiance.y, *radiance.z, **coverage];
            for (lane, slot) in slots.to_array().into_iter().enumerate() {
                let sum = &mut samples[slot as u32 as usize];
                *sum =
                    [sum[0] + red[lane], sum[1] + green[lane], sum[2] + blue[lane], sum[3] + coverage[lane]];
            }
        }
    }

    #[inline(always)]
    fn restore_samplers<S: Simd>(&self, frame: &FrameContext<'_>, groups: &mut [HitGroup<S>]) {
        if frame.shading.takes_samples() {
            for HitGroup { slots, sampler, .. } in groups {
                let mut values = [*slots; 3];
                for (values, column) in values.iter_mut().zip(&self.samplers) {
                    *values = slots.to_array().map(|slot| column[slot as usize]).simd_into(slots.simd);
                }
                *sampler = Sampler { x: values[0], y: values[1], index: values[2], seed: frame.seed };
            }
        }
    }

    #[inline(always)]
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        source: Source<'_>,
        groups: &mut [HitGroup<S>],
    ) {
        let FrameContext { tracer, shading, .. } = *frame;
        let Self { traversal, rays, next, shares, .. } = self;
        let soft_rays = if source.kind().is_scattered() { 1 } else { self.soft_rays };
        let tester = &mut OcclusionTester { tracer, shading, traversal, rays, soft_rays };
        shading.find_surfaces(simd, frame.table(), Detail::Whole, groups);
        match shading.options.pipeline {
            ColourPipeline::Classic => phong::shade(simd, frame, source, groups, next, tester),
            ColourPipeline::FixedFunction => {
                fixed_function::shade(simd, frame, source, groups, (next, shares), tester)
            }
            _ => bsdf::shade(simd, frame, source, groups, (next, shares), tester),
        }
    }
}
