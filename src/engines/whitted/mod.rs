//! The Whitted ray tracer.
//!
//! A tile's samples are traced in batches, one generation of rays at a time. Each hit adds its weighted local
//! light to its sample and queues its reflected and refracted rays, which packs them into full lanes again.
//! Queues keep their order, so a sample's terms are added in an order that depends on nothing but its own rays.

mod batch;
mod bounce;
mod queue;

use arrayvec::ArrayVec;

pub use self::batch::TILE;
use self::batch::{Batch, SLOTS};
use self::queue::{Bundle, Queue};
use super::{Follower, Shot, Tally};
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{Vec3s, dispatch};
use crate::picture::{Canvas, Tile};
use crate::shading::{Lit, LitList, Shadows};
use crate::visibility::{QUERIES, Queries, Query, QueryKind, TraversalScratch};

#[derive(Default)]
pub struct Whitted {
    scratch: PerWorker<Scratch>,
}

impl Whitted {
    pub fn draw(&mut self, shot: &Shot<'_>, job: Job<'_>, canvas: Canvas<'_>, tally: &Tally) {
        self.scratch.provide_for(job.workers);
        let tiles = canvas.columns().len().div_ceil(TILE) * canvas.rows().len().div_ceil(TILE);
        job.progress.start(tiles as u64 * u64::from(shot.film.samples));
        job.each_tile(canvas, (TILE, TILE), &|tile| {
            let scratch = &mut *self.scratch.mine(job.workers);
            dispatch!(job.level, simd => scratch.draw_tile(simd, shot, job, tile, tally));
        });
    }
}

#[derive(Default)]
struct Scratch {
    /// Reflected rays, then refracted ones. Keeping them apart keeps neighbours alike.
    current: [Queue; 2],
    next: [Queue; 2],
    /// For each slot of the batch: red, green, blue, and 1 if its camera ray hit.
    samples: Vec<[f32; 4]>,
    /// The same for each pixel of the tile, row by row, summed over its samples.
    pixels: [Vec<f32>; 4],
    traversal: TraversalScratch,
    rays: u64,
}

/// The rays of a queue from `first` onward.
struct Round<'a> {
    shot: &'a Shot<'a>,
    batch: &'a Batch,
    queue: &'a Queue,
    first: usize,
    from_camera: bool,
}

/// What eight rays add to their samples, once their hits are lit.
struct Terms<S: Simd> {
    slots: Ints<S>,
    /// Of the local light.
    weight: Floats<S>,
    /// For the lanes that get none.
    unlit: Vec3s<S>,
}

impl Scratch {
    #[simd]
    fn draw_tile<S: Simd>(
        &mut self,
        simd: S,
        shot: &Shot<'_>,
        job: Job<'_>,
        tile: &mut Tile<'_>,
        tally: &Tally,
    ) {
        self.rays = 0;
        let mut lit = LitList::new();
        for plane in &mut self.pixels {
            plane.clear();
            plane.resize(TILE * TILE, 0.0);
        }
        for batch in Batch::all(tile, shot) {
            if job.is_cancelled() {
                return;
            }
            self.trace_batch(simd, shot, &batch, &mut lit);
            for (samples, pixel) in self.samples.chunks_exact(batch.samples_per_pixel()).zip(batch.pixels()) {
                let sum = samples.iter().fold([0.0; 4], |sum, &sample| add(sum, sample));
                self.pixels.iter_mut().zip(sum).for_each(|(plane, value)| plane[pixel] += value);
            }
            job.progress.advance(1);
        }
        let [red, green, blue, hits] = &self.pixels;
        tally.add(self.rays, hits.iter().any(|&hits| hits > 0.0));
        for (row, y) in tile.rows.clone().enumerate() {
            for x in tile.columns.clone().step_by(LANES) {
                let at = row * TILE + x - tile.columns.start;
                let sum = Vec3s::new(load(simd, red, at), load(simd, green, at), load(simd, blue, at));
                shot.film.develop(tile, (x, y), sum, load(simd, hits, at));
            }
        }
    }

    #[inline(always)]
    fn trace_batch<S: Simd>(&mut self, simd: S, shot: &Shot<'_>, batch: &Batch, lit: &mut LitList<S>) {
        self.samples.clear();
        self.samples.resize(SLOTS, [0.0; 4]);
        self.queue_camera_rays(simd, shot, batch);
        let mut from_camera = true;
        while self.next.iter().any(|queue| !queue.is_empty()) {
            let mut current = std::mem::replace(&mut self.next, std::mem::take(&mut self.current));
            for queue in &mut current {
                self.rays += queue.len() as u64;
                for first in (0..queue.len()).step_by(QUERIES * LANES) {
                    let round = Round { shot, batch, queue, first, from_camera };
                    self.trace_round(simd, &round, lit);
                }
                queue.clear();
            }
            (self.current, from_camera) = (current, false);
        }
    }

    #[inline(always)]
    fn queue_camera_rays<S: Simd>(&mut self, simd: S, shot: &Shot<'_>, batch: &Batch) {
        for first in (0..SLOTS).step_by(LANES) {
            let slots = lane_numbers(simd) + first as i32;
            let sampler = batch.sampler(slots);
            let active = batch.is_in_picture(&sampler);
            if !active.any_true() {
                continue;
            }
            self.next[0].push(&Bundle::from_camera(shot.camera_rays(&sampler), slots, active));
        }
    }

    #[simd]
    fn trace_round<S: Simd>(&mut self, simd: S, round: &Round<'_>, lit: &mut LitList<S>) {
        let Round { shot, batch, queue, first, from_camera } = *round;
        let places = (first..queue.len()).step_by(LANES).take(QUERIES);
        let mut queries = Queries::new();
        for at in places.clone() {
            let bundle = queue.bundle(simd, at);
            queries.push(Query::new(bundle.rays, floats(simd, f32::INFINITY), bundle.active));
        }
        shot.scene_bvh.trace(
            simd,
            &mut queries,
            QueryKind::ClosestHit { cull: from_camera },
            &mut self.traversal,
        );

        let groups = lit.first(simd, queries.len());
        for (query, lit) in queries.iter().zip(&mut *groups) {
            (lit.rays, lit.hits) = (query.rays, query.hits);
        }
        shot.shader.find_surfaces(simd, &shot.scene_bvh.table, groups);

        if shot.shader.style.is_layered {
            for (lit, at) in groups.iter_mut().zip(places) {
                let slots = queue.bundle(simd, at).slots();
                let (shadows, sampler) = (self.shadows(shot), batch.sampler(slots));
                let (colour, coverage) = Follower { shot, shadows, sampler, has_mirrors: true }.look(lit);
                self.add_to_samples(slots, colour, coverage);
            }
            return;
        }

        let mut terms = ArrayVec::<_, QUERIES>::new();
        for ((Query { hits, .. }, lit), at) in queries.iter().zip(&mut *groups).zip(places) {
            let bundle = queue.bundle(simd, at);
            let (mut weight, mut unlit) = (floats(simd, 0.0), Vec3s::zero(simd));
            if !from_camera {
                unlit = Vec3s::splat(simd, shot.film.background)
                    * only(bundle.active & !hits.found(), bundle.weight);
            }
            if hits.found().any_true() {
                match shot.unlit_value(&bundle.rays, hits, &lit.surface) {
                    Some(value) => unlit = value.only(hits.found()),
                    None => {
                        weight = bounce::branch(
                            &bundle,
                            &lit.surface,
                            hits.found(),
                            shot.max_depth,
                            &mut self.next,
                        )
                    }
                }
            }
            lit.sampler = batch.sampler(bundle.slots());
            lit.active = hits.found() & weight.simd_gt(0.0);
            terms.push(Terms { slots: bundle.slots(), weight, unlit });
        }
        shot.shader.local_light(simd, groups, shot.shadows.then_some(self.shadows(shot)));
        for ((Lit { active, light, .. }, terms), Query { hits, .. }) in
            groups.iter().zip(&terms).zip(&queries)
        {
            let coverage = only(hits.found(), floats(simd, f32::from(from_camera)));
            self.add_to_samples(
                terms.slots,
                Vec3s::select(*active, *light * terms.weight, terms.unlit),
                coverage,
            );
        }
    }

    fn shadows<'a>(&'a mut self, shot: &Shot<'a>) -> Shadows<'a> {
        let soft_rays = Shadows::SOFT_RAYS.div_ceil(shot.film.samples);
        Shadows { scene_bvh: shot.scene_bvh, traversal: &mut self.traversal, rays: &mut self.rays, soft_rays }
    }

    #[inline(always)]
    fn add_to_samples<S: Simd>(&mut self, slots: Ints<S>, colour: Vec3s<S>, coverage: Floats<S>) {
        let (slots, [red, green, blue, hits]) = (*slots, [*colour.x, *colour.y, *colour.z, *coverage]);
        let samples = &mut self.samples[..SLOTS];
        for (lane, slot) in slots.into_iter().enumerate() {
            let sample = &mut samples[slot as usize % SLOTS];
            *sample = add(*sample, [red[lane], green[lane], blue[lane], hits[lane]]);
        }
    }
}

#[inline(always)]
fn add(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}
