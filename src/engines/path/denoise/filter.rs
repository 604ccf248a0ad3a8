//! Applying the network's kernels.
//!
//! The network guesses each lobe's radiance up to a factor, as its albedo times a shading. A wide filter then finds that
//! factor, as the ratio of the mean radiance to the mean guess, which keeps the picture's light.
//!
//! Those means come from a pyramid. From the coarsest level down, a pixel becomes a weighted mean of the nine around it and of
//! four taps on the level that was filtered before. A last kernel smooths the edges of the finished colour.

use std::f32::consts::LOG2_E;

use super::evidence::{Block, Evidence};
use super::grid::Grid;
use super::network::{KERNEL, LEVELS};
use crate::engines::path::sums::brightness;
use crate::job::Job;
use crate::math::functions::exp2;
use crate::math::lanes::*;
use crate::math::{Vec3, dispatch};

const OWN_TAPS: usize = 9;
/// Where the taps on the coarser level are, as columns and rows of the nine.
const DIAGONALS: [[usize; 2]; 4] = [[0, 0], [2, 0], [0, 2], [2, 2]];
/// The three logits after those of the taps give the shading, in stops.
const SHADING: usize = OWN_TAPS + DIAGONALS.len();
const MOST_STOPS: f32 = 8.0;

/// Red, green and blue, the coverage, and how much is unlit and how much is clear.
pub type Pixel = [f32; LANES];

pub fn pixel_of(colour: Vec3, evidence: &Evidence, clear: f32) -> Pixel {
    [colour.x, colour.y, colour.z, evidence.coverage, evidence.unlit, clear, 0.0, 0.0]
}

/// A grid of [`Pixel`]s. The logits go from the coarsest level.
pub fn filtered(block: &Block, logits: &[Grid], job: Job<'_>) -> Grid {
    let mut levels = vec![Grid::by_rows(block.size, 2 * LANES, job, &|y, row| {
        dispatch!(job.level, simd => guess(simd, block, (&logits[LEVELS - 1], y), row));
    })];
    (1..LEVELS).for_each(|level| levels.push(levels[level - 1].halved(job)));
    let means = levels.iter().rev().zip(logits).fold(None, |coarser: Option<Grid>, (level, logits)| {
        Some(Grid::by_rows(level.size, 2 * LANES, job, &|y, row| {
            dispatch!(job.level, simd => filter_lobes(simd, (level, coarser.as_ref()), (logits, y), row));
        }))
    });
    let means = means.expect("there are levels");
    let joined = Grid::by_rows(block.size, LANES, job, &|y, row| {
        for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = join(block.at(x, y), levels[0].pixel(x, y), means.pixel(x, y));
        }
    });
    Grid::by_rows(block.size, LANES, job, &|y, row| {
        dispatch!(job.level, simd => smooth_edges(simd, (block, &joined), (&logits[LEVELS - 1], y), row));
    })
}

/// Gives each lobe of each pixel eight values: its radiance, the guess at that, and the share that is clear.
#[simd]
fn guess<S: Simd>(simd: S, block: &Block, (logits, y): (&Grid, usize), row: &mut [f32]) {
    for (at, values) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (pixel, lobe) = (block.at(at / 2, y), at % 2);
        let [grey, warm, green] =
            Vec3::from_slice(&logits.pixel(at / 2, y)[lobe * KERNEL + SHADING..]).to_array();
        let stops: Floats<S> =
            [grey + warm / 4.0, grey + green / 4.0, grey - warm / 4.0, 0.0, 0.0, 0.0, 0.0, 0.0]
                .simd_into(simd);
        let shading = *exp2(stops.max(-MOST_STOPS).min(MOST_STOPS));
        let (radiance, guess) = (pixel.radiance[lobe], pixel.divisor(lobe) * Vec3::from_slice(&shading));
        *values = [radiance.x, radiance.y, radiance.z, guess.x, guess.y, guess.z, pixel.clear, 0.0];
    }
}

/// The exponentials of a kernel's first logits, scaled so that the largest is 1. None is small enough to make subnormal numbers.
#[inline(always)]
fn exponentials<S: Simd>(simd: S, logits: &[f32], taps: usize) -> [f32; KERNEL] {
    let (largest, mut weights) = (logits[..taps].iter().copied().fold(f32::MIN, f32::max), [0.0; KERNEL]);
    for first in [0, LANES] {
        store(
            exp2(((load(simd, logits, first) - largest) * LOG2_E).max(-30.0).min(0.0)),
            &mut weights,
            first,
        );
    }
    weights
}

#[simd]
fn filter_lobes<S: Simd>(
    simd: S,
    (level, coarser): (&Grid, Option<&Grid>),
    (logits, y): (&Grid, usize),
    row: &mut [f32],
) {
    let taps = OWN_TAPS + coarser.map_or(0, |_| DIAGONALS.len());
    for (at, result) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (x, lobe) = (at / 2, at % 2);
        let weights = exponentials(simd, &logits.pixel(x, y)[lobe * KERNEL..], taps);
        let (mut sum, mut total) = (floats(simd, 0.0), 0.0);
        for (tap, &weight) in weights[..OWN_TAPS].iter().enumerate() {
            (sum, total) = (
                sum + load(simd, level.bordered(x + tap % 3, y + tap / 3), lobe * LANES) * weight,
                total + weight,
            );
        }
        if let Some(coarser) = coarser {
            for ([right, down], weight) in DIAGONALS.into_iter().zip(&weights[OWN_TAPS..]) {
                let cell = [(x + right).div_ceil(2), (y + down).div_ceil(2)];
                // With these factors, equal logits interpolate the coarser level bilinearly.
                let factor = |cell: usize, own: usize| if cell == own / 2 + 1 { 3.0 } else { 1.0 };
                let weight = weight * factor(cell[0], x) * factor(cell[1], y);
                (sum, total) = (
                    sum + load(simd, coarser.bordered(cell[0], cell[1]), lobe * LANES) * weight,
                    total + weight,
                );
            }
        }
        *result = *(sum / total);
    }
}

fn join(evidence: &Evidence, own: &[f32], means: &[f32]) -> Pixel {
    let guess = |values: &[f32], lobe: usize| Vec3::from_slice(&values[lobe * LANES + 3..]);
    let radiance = |lobe: usize| {
        Vec3::from_slice(&means[lobe * LANES..]) / (guess(means, lobe) + 1e-12) * guess(own, lobe)
    };
    // What is seen through glass is a part of the second lobe, and keeps its share of that.
    let clear =
        means[LANES + 6] / (brightness(Vec3::from_slice(&means[LANES..])) + 1e-20) * brightness(radiance(1));
    pixel_of(radiance(0) + radiance(1) + evidence.emitted, evidence, clear)
}

/// It adds differences, so that pixels which are all alike stay exactly so.
#[simd]
fn smooth_edges<S: Simd>(
    simd: S,
    (block, joined): (&Block, &Grid),
    (logits, y): (&Grid, usize),
    row: &mut [f32],
) {
    for (x, result) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let weights = exponentials(simd, &logits.pixel(x, y)[2 * KERNEL..], OWN_TAPS);
        let (own, mut sum, mut total) = (load(simd, joined.pixel(x, y), 0), floats(simd, 0.0), 0.0);
        for ([x, y], weight) in block.around(x, y).into_iter().zip(weights) {
            (sum, total) = (sum + (load(simd, joined.pixel(x, y), 0) - own) * weight, total + weight);
        }
        *result = *(own + sum / total).max(0.0);
    }
}
