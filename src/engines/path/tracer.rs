//! The picture is drawn in rounds, each of which gives every tile more samples, so it can stop at any time with all of
//! it drawn.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::denoise::{self, Block, denoise};
use super::ending::Ending;
use super::sums::{GuideSum, PixelSum, TileSums};
use crate::error::Result;
use crate::film::Resolver;
use crate::integrator::path::{PathBatch, PathContext, PathIntegrator, TILE};
use crate::integrator::{FrameContext, Stats};
use crate::job::{Job, PerWorker, Slice};
use crate::math::lanes::*;
use crate::math::{Vec3s, dispatch};
use crate::picture::tone::Tone;
use crate::picture::{Canvas, Tile};
use crate::visibility::Tracer;

/// A batch has up to 2 to this power of samples for each pixel.
const BATCH_BITS: u32 = 3;
/// Fewer samples say too little of a tile's noise.
const LEAST_TO_JUDGE: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct PathOptions {
    pub bounces: Option<u32>,
    /// The stopping criteria, which may end the picture before it has all its samples.
    pub time: Option<Duration>,
    pub noise: Option<f32>,
    pub denoise: bool,
    /// In units of white.
    pub clamp: Option<f32>,
    pub regularise: bool,
}

#[derive(Default)]
pub struct PathTracer {
    integrators: PerWorker<PathIntegrator>,
    /// Those of the last picture, if it was drawn in slices and may be resumed.
    sums: Vec<TileSums>,
    /// Whether to keep what the denoiser reads of each picture, and that of the last one.
    pub keeps_evidence: bool,
    pub evidence: Option<Block>,
}

/// What the tiles of a frame share.
struct Rounds<'a> {
    context: PathContext<'a>,
    options: PathOptions,
    ending: &'a Ending<'a>,
    integrators: &'a PerWorker<PathIntegrator>,
    job: Job<'a>,
    stats: &'a Stats,
}

/// How many samples a finished picture has.
pub struct Samples {
    pub mean: u32,
    /// Whether some pixels have none.
    pub has_gaps: bool,
}

impl PathTracer {
    /// Drops the samples so far. Unless this is called, a picture that is drawn in slices adds to the last one's.
    pub fn restart(&mut self) {
        self.sums = Vec::new();
    }

    pub fn draw(
        &mut self,
        frame: &FrameContext<'_>,
        options: PathOptions,
        job: Job<'_>,
        mut canvas: Canvas<'_>,
        stats: &Stats,
    ) -> Result<Samples> {
        let ending = &Ending::new(options.time, job);
        let frame = &FrameContext {
            tracer: Tracer { is_called_off: &|| ending.is_over(), ..frame.tracer },
            ..*frame
        };
        self.integrators.provide_for(job.workers);
        let max_bounces = options.bounces.and_then(|bounces| bounces.try_into().ok()).unwrap_or(i32::MAX);
        let (has_guides, exposure) = (options.denoise || self.keeps_evidence, frame.resolver.tone.exposure());
        let context = PathContext {
            frame,
            lights: frame.light_sampler,
            max_bounces,
            has_guides,
            clamp: options.clamp.map(|whites| whites / exposure),
            regularises: options.regularise,
        };
        let rounds = Rounds { context, options, ending, integrators: &self.integrators, job, stats };

        let size = [canvas.columns().len(), canvas.rows().len()];
        let (left, top) = (canvas.columns().start, canvas.rows().start);
        let [across, down] = size.map(|side| side.div_ceil(TILE));
        job.progress.start((across * down) as u64 * u64::from(frame.resolver.samples));
        // A slice has time for only some tiles, so it finishes each by itself.
        let is_whole = job.slice.is_none() || self.keeps_evidence || ending.deadline.is_some();
        let mut tiles = std::mem::take(&mut self.sums);
        if is_whole || tiles.is_empty() {
            let bytes = size_of::<PixelSum>() + if has_guides { size_of::<GuideSum>() } else { 0 };
            let _claim = job.budget.claim(across * down * TILE * TILE, bytes, "the path tracer's sums")?;
            // It is claimed before any path is traced, so that a refusal comes at once.
            let _for_denoising =
                job.budget.claim(options.denoise.into(), denoise::bytes_for(size), "the denoiser")?;
            let corner =
                |tile: usize| [left + tile % across * TILE, top + tile / across * TILE].map(|at| at as i32);
            tiles = (0..across * down).map(corner).map(TileSums::at).collect();
        }
        let each_tile = |job: Job<'_>, canvas: Canvas<'_>, tiles: &mut [TileSums], is_sampled: bool| {
            let tiles = Vec::from_iter(tiles.iter_mut().map(Mutex::new));
            job.each_tile(canvas, (TILE, TILE), &|tile| {
                let sums =
                    &tiles[(tile.rows.start - top) / TILE * across + (tile.columns.start - left) / TILE];
                let sums = &mut **sums.lock().unwrap_or_else(PoisonError::into_inner);
                if is_sampled {
                    rounds.sample(sums, frame.resolver.samples);
                }
                dispatch!(job.level, simd => resolve(simd, &frame.resolver, sums, tile));
            });
        };
        if is_whole {
            rounds.draw(&mut tiles);
        } else {
            each_tile(job, canvas.lent(), &mut tiles, true);
        }
        let samples = tiles.iter().map(|sums| sums.samples);
        let mean = samples.clone().map(u64::from).sum::<u64>().div_ceil((across * down) as u64) as u32;
        let is_sampled = samples.min() > Some(0);
        let (has_gaps, is_due) =
            (is_whole && !is_sampled, is_whole || job.slice.is_some_and(Slice::was_last));
        // Where a noise level ends a tile depends on how its samples were batched, so such a picture is not resumed.
        let is_kept = !is_whole && (options.noise.is_none() || !is_due);
        if is_whole || (is_due && options.denoise) {
            self.sums = if is_kept { tiles.clone() } else { Vec::new() };
            if has_guides && !job.is_cancelled() && is_sampled {
                self.evidence =
                    self.keeps_evidence.then(|| Block::of(&tiles, size, size.map(|side| 0..side)));
                if options.denoise {
                    denoise(&mut tiles, size, exposure, job)?;
                }
            }
            match job.slice.filter(|_| job.is_cancelled()) {
                Some(slice) => slice.postpone(),
                None => each_tile(Job { slice: None, ..job }, canvas, &mut tiles, false),
            }
        } else if is_kept {
            self.sums = tiles;
        }
        Ok(Samples { mean, has_gaps })
    }
}

impl Rounds<'_> {
    fn draw(&self, tiles: &mut [TileSums]) {
        let (most, mut samples) = (self.context.frame.resolver.samples, 0);
        // With a deadline, the first round shows all of the picture as soon as it can.
        if self.ending.deadline.is_some() && self.options.noise.is_none() {
            self.job.workers.each_run(tiles, 1, |_, run| self.sample(&mut run[0], 1));
        }
        while samples < most && tiles.iter().any(|sums| self.wants_more(sums)) {
            samples = (samples + (samples / 4).next_multiple_of(1 << BATCH_BITS).clamp(1 << BATCH_BITS, 64))
                .min(most);
            self.job.workers.each_run(tiles, 1, |_, run| self.sample(&mut run[0], samples));
        }
    }

    fn wants_more(&self, sums: &TileSums) -> bool {
        let tone = self.context.frame.resolver.tone;
        let is_clean = |level: f32| {
            sums.samples >= LEAST_TO_JUDGE
                && sums.noise((tone != Tone::Stored).then(|| tone.exposure())) <= level
        };
        !self.ending.is_over()
            && (sums.samples == 0 || !(self.ending.is_late() || self.options.noise.is_some_and(is_clean)))
    }

    /// Brings a tile up to this many samples, unless it is to stop before.
    fn sample(&self, sums: &mut TileSums, samples: u32) {
        let integrator = &mut *self.integrators.mine(self.job.workers);
        let end = self.context.frame.view.size.map(|side| side as i32);
        sums.pixels.resize(TILE * TILE, PixelSum::default());
        sums.guides.resize(if self.context.has_guides { TILE * TILE } else { 0 }, GuideSum::default());
        while sums.samples < samples && self.wants_more(sums) {
            // A tile that comes too late gets the least that will show it.
            let sample_bits =
                if self.ending.is_late() { 0 } else { (samples - sums.samples).ilog2().min(BATCH_BITS) };
            let batch = PathBatch { corner: sums.corner, end, first_sample: sums.samples, sample_bits };
            dispatch!(self.job.level, simd => integrator.trace_batch(simd, &self.context, &batch));
            // Its rays may have been called off.
            if self.ending.is_over() {
                break;
            }
            for (pixel, samples) in sums.pixels.iter_mut().zip(integrator.samples.chunks(1 << sample_bits)) {
                samples.iter().for_each(|sample| pixel.add(sample));
            }
            self.add_guides(&mut sums.guides, integrator, &batch);
            sums.samples += 1 << sample_bits;
            self.job.progress.advance(1 << sample_bits);
        }
        self.stats
            .add(std::mem::take(&mut integrator.rays), sums.pixels.iter().any(|pixel| pixel.coverage > 0.0));
    }

    /// Samples go to the two halves in runs of a power of two, since such a run is stratified by itself.
    fn add_guides(&self, sums: &mut [GuideSum], integrator: &PathIntegrator, batch: &PathBatch) {
        let run_bits = self.context.frame.resolver.samples.ilog2().saturating_sub(1).min(BATCH_BITS);
        for (slot, (guides, sample)) in (0..).zip(integrator.guides.0.iter().zip(&integrator.samples)) {
            let index = batch.first_sample + slot % (1 << batch.sample_bits);
            let sign = if index >> run_bits & 1 == 0 { 1.0 } else { -1.0 };
            sums[(slot >> batch.sample_bits) as usize].add(guides, sample.scattered, sign);
        }
    }
}

#[simd]
fn resolve<S: Simd>(simd: S, resolver: &Resolver<'_>, sums: &TileSums, tile: &mut Tile<'_>) {
    let resolver = Resolver { samples: sums.samples.max(1), ..*resolver };
    for (row, y) in sums.pixels.chunks(TILE).zip(tile.rows.clone()) {
        for (pixels, x) in row.as_chunks::<LANES>().0.iter().zip(tile.columns.clone().step_by(LANES)) {
            let radiance = [0, 1, 2]
                .map(|channel| pixels.map(|pixel| pixel.emitted[channel] + pixel.scattered[channel]));
            let coverage = pixels.map(|pixel| pixel.coverage).simd_into(simd);
            let unlit = pixels.map(|pixel| pixel.unlit).simd_into(simd);
            let clear = pixels.map(|pixel| pixel.clear).simd_into(simd);
            resolver.resolve(tile, (x, y), Vec3s::load(simd, &radiance), [coverage, unlit, clear]);
        }
    }
}
