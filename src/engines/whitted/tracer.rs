//! Drawing tiles, one batch of samples at a time.

use arrayvec::ArrayVec;

use super::batch::{Batch, TILE};
use crate::film::SweepKind;
use crate::integrator::direct::{DirectIntegrator, SLOTS};
use crate::integrator::{FrameContext, Stats, first_hit};
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::math::{Vec3s, dispatch};
use crate::picture::{Canvas, Tile};
use crate::shading::{HitGroups, OcclusionTester};
use crate::visibility::{QUERIES, Queries, Query, QueryKind};

#[derive(Default)]
pub struct WhittedTracer {
    scratch: PerWorker<Scratch>,
}

impl WhittedTracer {
    /// There is a canvas for each of the frame's planes.
    pub fn draw<const N: usize>(
        &mut self,
        frame: &FrameContext<'_>,
        job: Job<'_>,
        canvases: ArrayVec<Canvas<'_>, N>,
        stats: &Stats,
    ) {
        self.scratch.provide_for(job.workers);
        let tiles = canvases[0].columns().len().div_ceil(TILE) * canvases[0].rows().len().div_ceil(TILE);
        job.progress.start(tiles as u64 * u64::from(frame.resolver.samples));
        job.each_tile_of_all(canvases, (TILE, TILE), &|tiles| {
            let scratch = &mut *self.scratch.mine(job.workers);
            let has_hits = match frame.kind() {
                SweepKind::FirstHit => {
                    dispatch!(job.level, simd => scratch.draw_first_hits(simd, frame, job, tiles))
                }
                _ => dispatch!(job.level, simd => scratch.draw_samples(simd, frame, job, &mut tiles[0])),
            };
            stats.add(std::mem::take(&mut scratch.integrator.rays), has_hits);
        });
    }
}

#[derive(Default)]
struct Scratch {
    integrator: DirectIntegrator,
    /// For each slot of the batch: red, green, blue and coverage.
    samples: Vec<[f32; 4]>,
    /// The same for each pixel of the tile, row by row, summed over its samples, and then the unlit and the clear share.
    pixels: [Vec<f32>; 6],
}

impl Scratch {
    /// Returns whether any ray hit.
    #[simd]
    fn draw_samples<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        job: Job<'_>,
        tile: &mut Tile<'_>,
    ) -> bool {
        let mut groups = HitGroups::new();
        self.integrator.soft_rays = OcclusionTester::SOFT_RAYS.div_ceil(frame.resolver.samples);
        for channel in &mut self.pixels {
            channel.clear();
            channel.resize(TILE * TILE, 0.0);
        }
        let mut may_show = [true; 4];
        for (quarter, may_show) in may_show.iter_mut().enumerate() {
            let corner =
                [tile.columns.start + quarter % 2 * TILE / 2, tile.rows.start + quarter / 2 * TILE / 2];
            *may_show = frame.tracer.scene_bvh.may_show(
                simd,
                &frame.view,
                (corner, TILE / 2),
                &mut self.integrator.traversal,
            );
        }
        for batch in Batch::all(tile, frame) {
            if job.is_cancelled() {
                return false;
            }
            if self.trace_batch(simd, frame, (&batch, may_show), &mut groups) {
                for (samples, pixel) in
                    self.samples.chunks_exact(batch.samples_per_pixel()).zip(batch.pixels())
                {
                    let add =
                        |a: [f32; 4], b: &[f32; 4]| [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]];
                    let sum = samples.iter().fold([0.0; 4], add);
                    self.pixels.iter_mut().zip(sum).for_each(|(channel, value)| channel[pixel] += value);
                }
                if frame.resolver.takes_shares() {
                    let pixels = batch
                        .pixels()
                        .flat_map(|pixel| std::iter::repeat_n(pixel, batch.samples_per_pixel()));
                    for (slot, pixel) in (0..SLOTS).zip(pixels) {
                        let shares = self.pixels[4..].iter_mut().zip(self.integrator.shares.take(slot));
                        shares.for_each(|(channel, share)| channel[pixel] += share);
                    }
                }
            }
            job.progress.advance(1);
        }
        let [red, green, blue, coverage, unlit, clear] = &self.pixels;
        if !coverage.iter().any(|&coverage| coverage > 0.0) {
            frame.resolver.resolve_background(simd, tile, tile.columns.clone(), tile.rows.clone());
            return false;
        }
        for (row, y) in tile.rows.clone().enumerate() {
            for x in tile.columns.clone().step_by(LANES) {
                let at = row * TILE + x - tile.columns.start;
                let sum = Vec3s::new(load(simd, red, at), load(simd, green, at), load(simd, blue, at));
                let counts = [load(simd, coverage, at), load(simd, unlit, at), load(simd, clear, at)];
                frame.resolver.resolve(tile, (x, y), sum, counts);
            }
        }
        true
    }

    /// Returns whether any ray hit. If so, `samples` holds the batch's results.
    #[inline(always)]
    fn trace_batch<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        (batch, may_show): (&Batch, [bool; 4]),
        groups: &mut HitGroups<S>,
    ) -> bool {
        let mut has_hits = false;
        for first in (0..SLOTS).step_by(QUERIES * LANES).filter(|&first| may_show[batch.quarter_of(first)]) {
            let (groups, mut queries) = (groups.first(simd, QUERIES), Queries::new());
            for first in (first..).step_by(LANES).take(QUERIES) {
                let slots = lane_numbers(simd) + first as i32;
                let sampler = batch.sampler(slots);
                let active = batch.is_in_picture(&sampler);
                if active.any_true() {
                    (groups[queries.len()].slots, groups[queries.len()].sampler) = (slots, sampler);
                    queries.push(self.camera_query(frame, &sampler, active));
                }
            }
            frame.tracer.trace(
                simd,
                &mut queries,
                QueryKind::ClosestHit { cull: true },
                &mut self.integrator.traversal,
            );
            // Only the groups that hit something are shaded.
            let mut count = 0;
            for (index, query) in
                queries.iter().enumerate().filter(|(_, query)| query.hits.found().any_true())
            {
                if count < index {
                    (groups[count].slots, groups[count].sampler) =
                        (groups[index].slots, groups[index].sampler);
                }
                groups[count].rays = query.rays;
                groups[count].hits = query.hits;
                count += 1;
            }
            if count > 0 {
                if !std::mem::replace(&mut has_hits, true) {
                    self.samples.clear();
                    self.samples.resize(SLOTS, [0.0; 4]);
                }
                self.integrator.shade_camera_hits(simd, frame, &mut groups[..count]);
                DirectIntegrator::add_to_samples(&groups[..count], &mut self.samples);
            }
        }
        self.integrator.follow_queued_rays(simd, frame, groups, &mut self.samples);
        has_hits
    }

    /// Returns whether any ray hit. Rows of eight pixels are traced in columns, which keeps their rays coherent.
    #[simd]
    fn draw_first_hits<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        job: Job<'_>,
        tiles: &mut [Tile<'_>],
    ) -> bool {
        let (columns, rows) = (tiles[0].columns.clone(), tiles[0].rows.clone());
        let (mut groups, mut has_hits) = (HitGroups::new(), false);
        for left in columns.clone().step_by(LANES) {
            for top in rows.clone().step_by(QUERIES) {
                let (groups, mut queries) = (groups.first(simd, QUERIES.min(rows.end - top)), Queries::new());
                for (group, y) in groups.iter_mut().zip(top as i32..) {
                    let x = lane_numbers(simd) + left as i32;
                    group.sampler = Sampler { x, y: ints(simd, y), index: ints(simd, 0), seed: frame.seed };
                    queries.push(self.camera_query(frame, &group.sampler, x.simd_lt(columns.end as i32)));
                }
                let DirectIntegrator { traversal, rays, .. } = &mut self.integrator;
                frame.tracer.trace(simd, &mut queries, QueryKind::ClosestHit { cull: true }, traversal);
                for (group, query) in groups.iter_mut().zip(&queries) {
                    (group.rays, group.hits) = (query.rays, query.hits);
                }
                has_hits |= first_hit::write_planes(simd, frame, (groups, false), tiles, (traversal, rays));
            }
        }
        job.progress.advance(1);
        has_hits
    }

    #[inline(always)]
    fn camera_query<S: Simd>(
        &mut self,
        frame: &FrameContext<'_>,
        sampler: &Sampler<S>,
        active: Mask<S>,
    ) -> Query<S> {
        let (rays, lanes) = frame.camera_rays(sampler);
        self.integrator.rays += LaneSet::of(active & lanes).size() as u64;
        Query::new(rays, frame.view.t_max(&rays), active & lanes)
    }
}
