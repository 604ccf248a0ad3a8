//! The path tracer.
//!
//! The picture is drawn in rounds, each of which gives every tile more samples, so it can stop at any time with all of
//! it drawn. A tile's paths go in batches, one vertex of all of them at a time, sorted by the body that they hit.

mod denoise;
mod emitters;
mod lights;
mod media;
mod pool;
mod scatter;
mod sky;
mod sums;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use self::denoise::REACH as DENOISER_REACH;
use self::lights::Lights;
pub use self::sums::TILE;
use self::sums::{Sample, Sums};
use self::walk::{Batch, Course, Walker};
use super::{Shot, Tally};
use crate::film::Film;
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{Vec3s, dispatch};
use crate::picture::tone::Tone;
use crate::picture::{Canvas, Tile};

/// A batch has up to 2 to this power of samples for each pixel.
const BATCH_BITS: u32 = 3;
/// Fewer samples say too little of a tile's noise.
const LEAST_TO_JUDGE: u32 = 16;

/// What may end a path, or the picture before it has all its samples.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub bounces: Option<u32>,
    pub time: Option<Duration>,
    pub noise: Option<f32>,
    pub denoise: bool,
}

#[derive(Default)]
pub struct PathTracer {
    lights: Lights,
    media: Vec<[f32; LANES]>,
    walkers: PerWorker<Walker>,
}

struct Frame<'a> {
    course: Course<'a>,
    effort: Effort,
    deadline: Option<Instant>,
    walkers: &'a PerWorker<Walker>,
    job: Job<'a>,
    tally: &'a Tally,
}

impl PathTracer {
    /// Returns the mean number of samples that a pixel got.
    pub fn draw(
        &mut self,
        shot: &Shot<'_>,
        effort: Effort,
        job: Job<'_>,
        canvas: Canvas<'_>,
        tally: &Tally,
    ) -> u32 {
        let deadline = effort.time.and_then(|time| Instant::now().checked_add(time));
        self.lights.prepare(shot);
        self.media = media::table(&shot.shader.materials).collect();
        self.walkers.provide_for(job.workers);
        let most_bounces = effort.bounces.and_then(|bounces| bounces.try_into().ok()).unwrap_or(i32::MAX);
        let course = Course {
            shot,
            lights: &self.lights,
            media: &self.media,
            most_bounces,
            has_guides: effort.denoise,
        };
        let frame = Frame { course, effort, deadline, walkers: &self.walkers, job, tally };

        let size = [canvas.columns().len(), canvas.rows().len()];
        let (left, top) = (canvas.columns().start, canvas.rows().start);
        let [across, down] = size.map(|side| side.div_ceil(TILE));
        let empty = |tile: usize| Sums {
            corner: [left + tile % across * TILE, top + tile / across * TILE].map(|at| at as i32),
            samples: 0,
            pixels: Vec::new(),
        };
        let mut tiles: Vec<Sums> = (0..across * down).map(empty).collect();
        job.progress.start(tiles.len() as u64 * u64::from(shot.film.samples));
        // A slice has time for only some tiles, so it finishes each by itself.
        let is_whole = job.slice.is_none() || effort.denoise || deadline.is_some();
        if is_whole {
            frame.draw_in_rounds(&mut tiles);
        }
        if effort.denoise && !job.progress.is_cancelled() {
            denoise::denoise(&mut tiles, size, job.workers);
        }
        let tiles: Vec<Mutex<Sums>> = tiles.into_iter().map(Mutex::new).collect();
        let job = Job { slice: job.slice.filter(|_| !is_whole), ..job };
        job.each_tile(canvas, (TILE, TILE), &|tile| {
            let sums = &tiles[(tile.rows.start - top) / TILE * across + (tile.columns.start - left) / TILE];
            let sums = &mut *sums.lock().unwrap_or_else(PoisonError::into_inner);
            if !is_whole {
                frame.sample(sums, shot.film.samples);
            }
            dispatch!(job.level, simd => develop(simd, &shot.film, sums, tile));
        });
        let samples = tiles
            .into_iter()
            .map(|sums| u64::from(sums.into_inner().unwrap_or_else(PoisonError::into_inner).samples));
        samples.sum::<u64>().div_ceil((across * down) as u64) as u32
    }
}

impl Frame<'_> {
    fn draw_in_rounds(&self, tiles: &mut [Sums]) {
        let (most, mut samples) = (self.course.shot.film.samples, 0);
        while samples < most && tiles.iter().any(|sums| self.wants_more(sums)) {
            samples = (samples + (samples / 4).next_multiple_of(1 << BATCH_BITS).clamp(1 << BATCH_BITS, 64))
                .min(most);
            self.job.workers.each_run(tiles, 1, |_, run| self.sample(&mut run[0], samples));
        }
    }

    fn is_late(&self) -> bool {
        self.job.progress.is_stopped() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn wants_more(&self, sums: &Sums) -> bool {
        let tone = self.course.shot.film.tone;
        let is_clean = |level: f32| {
            sums.samples >= LEAST_TO_JUDGE
                && sums.noise((tone != Tone::Stored).then(|| tone.exposure())) <= level
        };
        !self.job.is_cancelled()
            && (sums.samples == 0 || !(self.is_late() || self.effort.noise.is_some_and(is_clean)))
    }

    /// Brings a tile up to this many samples, unless it is to stop before.
    fn sample(&self, sums: &mut Sums, samples: u32) {
        let (walker, end) =
            (&mut *self.walkers.mine(self.job.workers), self.course.shot.view.size.map(|side| side as i32));
        sums.pixels.resize(TILE * TILE, Sample::default());
        while sums.samples < samples && self.wants_more(sums) {
            // A tile that comes too late gets the least that will show it.
            let sample_bits =
                if self.is_late() { 0 } else { (samples - sums.samples).ilog2().min(BATCH_BITS) };
            let batch = Batch { corner: sums.corner, end, first_sample: sums.samples, sample_bits };
            dispatch!(self.job.level, simd => walker.walk(simd, &self.course, &batch));
            for (pixel, samples) in sums.pixels.iter_mut().zip(walker.samples.chunks(1 << sample_bits)) {
                samples.iter().for_each(|sample| pixel.add(sample));
            }
            sums.samples += 1 << sample_bits;
            self.job.progress.advance(1 << sample_bits);
        }
        self.tally
            .add(std::mem::take(&mut walker.rays), sums.pixels.iter().any(|pixel| pixel.coverage > 0.0));
    }
}

#[simd]
fn develop<S: Simd>(simd: S, film: &Film<'_>, sums: &Sums, tile: &mut Tile<'_>) {
    let film = Film { samples: sums.samples.max(1), ..*film };
    for (row, y) in sums.pixels.chunks(TILE).zip(tile.rows.clone()) {
        for (pixels, x) in row.as_chunks::<LANES>().0.iter().zip(tile.columns.clone().step_by(LANES)) {
            let light =
                [0, 1, 2].map(|channel| pixels.map(|pixel| pixel.glow[channel] + pixel.light[channel]));
            film.develop(
                tile,
                (x, y),
                Vec3s::load(simd, &light),
                pixels.map(|pixel| pixel.coverage).simd_into(simd),
            );
        }
    }
}
