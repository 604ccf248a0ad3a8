//! An edge-aware filter: à-trous wavelets guided by albedo, normals and each pixel's own variance (Schied et al., 2017).
//!
//! Light is divided by albedo first, so textures stay sharp.

use super::sums::{TileSums, brightness};
use crate::integrator::path::TILE;
use crate::job::Job;
use crate::math::Vec3;

const KERNEL: [f32; 5] = [1.0, 3.0, 4.0, 3.0, 1.0];
/// How far apart the kernel's taps are in each round.
const STEPS: [usize; 4] = [1, 2, 4, 8];
/// How far away a pixel can still change another.
pub const REACH: usize = KERNEL.len() / 2 * (STEPS[0] + STEPS[1] + STEPS[2] + STEPS[3]);
/// A difference whose square is this large makes a tap count about a third as much.
const OF_NORMALS: f32 = 0.04;
const OF_ALBEDOS: f32 = 0.05;
const OF_VARIANCES: f32 = 4.0;

#[derive(Clone, Copy, Default)]
struct Guide {
    albedo: Vec3,
    normal: Vec3,
    coverage: f32,
}

#[derive(Clone, Copy, Default)]
struct Estimate {
    light: Vec3,
    variance: f32,
}

/// For each pixel.
pub const DENOISER_BYTES: usize = size_of::<Guide>() + 2 * size_of::<Estimate>();

impl Guide {
    fn divisor(&self) -> Vec3 {
        self.albedo + 0.02 * self.coverage + 1e-9
    }
}

pub fn denoise(tiles: &mut [TileSums], [width, height]: [usize; 2], job: Job<'_>) {
    let pixel = |at: usize| {
        (
            at / width / TILE * width.div_ceil(TILE) + at % width / TILE,
            at / width % TILE * TILE + at % width % TILE,
        )
    };
    let (guides, mut estimates): (Vec<Guide>, Vec<Estimate>) = (0..width * height)
        .map(pixel)
        .map(|(tile, place)| {
            let (sum, samples) = (&tiles[tile].pixels[place], tiles[tile].samples);
            let per_sample = (samples as f32).recip();
            let guide = Guide {
                albedo: sum.albedo * per_sample,
                normal: sum.normal * per_sample,
                coverage: sum.coverage * per_sample,
            };
            let (light, scale) = (sum.scattered * per_sample / guide.divisor(), brightness(guide.divisor()));
            (guide, Estimate { light, variance: sum.variance(samples) / (scale * scale) })
        })
        .unzip();
    let mut next = estimates.clone();
    for step in STEPS {
        job.workers.each_run(&mut next, width, |first, row| {
            if job.has_ended() {
                return;
            }
            for (x, estimate) in row.iter_mut().enumerate() {
                *estimate = filtered(&guides, &estimates, [x, first / width], [width, height], step);
            }
        });
        std::mem::swap(&mut estimates, &mut next);
    }
    for (at, (guide, estimate)) in guides.iter().zip(estimates).enumerate() {
        let (tile, place) = pixel(at);
        tiles[tile].pixels[place].scattered = estimate.light * guide.divisor() * tiles[tile].samples as f32;
    }
}

fn filtered(
    guides: &[Guide],
    estimates: &[Estimate],
    [x, y]: [usize; 2],
    [width, height]: [usize; 2],
    step: usize,
) -> Estimate {
    let (guide, own) = (guides[y * width + x], estimates[y * width + x]);
    if guide.coverage == 0.0 {
        return own;
    }
    let taps = |at: usize, side: usize| {
        (0..KERNEL.len()).filter_map(move |tap| {
            Some(((at + tap * step).checked_sub(2 * step).filter(|&at| at < side)?, KERNEL[tap]))
        })
    };
    let (mut sum, mut total) = (Estimate::default(), 0.0);
    for (row, down) in taps(y, height) {
        for (column, across) in taps(x, width) {
            let (other_guide, other) = (guides[row * width + column], estimates[row * width + column]);
            let apart = guide.normal.distance_squared(other_guide.normal) / OF_NORMALS
                + guide.albedo.distance_squared(other_guide.albedo) / OF_ALBEDOS
                + own.light.distance_squared(other.light)
                    / 3.0
                    / (OF_VARIANCES * (own.variance + other.variance) + 1e-12);
            // Nearly exp(−apart), in arithmetic that is the same everywhere.
            let near = (1.0 - apart / 4.0).max(0.0);
            let weight = down * across * other_guide.coverage * (near * near) * (near * near);
            sum = Estimate {
                light: sum.light + other.light * weight,
                variance: sum.variance + other.variance * weight * weight,
            };
            total += weight;
        }
    }
    Estimate { light: sum.light / total, variance: sum.variance / (total * total) }
}
