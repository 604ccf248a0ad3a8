//! Applying the network's kernels.
//!
//! Each lobe has a pyramid of means. From the coarsest level down, a pixel becomes a weighted mean of the nine around it and
//! of four taps on the level that was filtered before. Radiance and albedo get the same weights, and their ratio is the
//! light that the pixel's own albedo then multiplies. A last kernel smooths the edges of the finished colour.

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

/// Red, green and blue, the coverage, and how much is unlit and how much is clear.
pub type Pixel = [f32; LANES];

pub fn pixel_of(colour: Vec3, evidence: &Evidence, clear: f32) -> Pixel {
    [colour.x, colour.y, colour.z, evidence.coverage, evidence.unlit, clear, 0.0, 0.0]
}

/// A grid of [`Pixel`]s. The logits go from the coarsest level.
pub fn filtered(block: &Block, logits: &[Grid], job: Job<'_>) -> Grid {
    let mut levels = vec![Grid::by_rows(block.size, 2 * LANES, job, &|y, row| {
        for (at, values) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let (pixel, lobe) = (block.at(at / 2, y), at % 2);
            let (radiance, albedo) = (pixel.radiance[lobe], pixel.divisor(lobe));
            *values = [radiance.x, radiance.y, radiance.z, albedo.x, albedo.y, albedo.z, pixel.clear, 0.0];
        }
    })];
    (1..LEVELS).for_each(|level| levels.push(levels[level - 1].halved(job)));
    let lobes = levels.into_iter().rev().zip(logits).fold(None, |coarser: Option<Grid>, (level, logits)| {
        Some(Grid::by_rows(level.size, 2 * LANES, job, &|y, row| {
            dispatch!(job.level, simd => filter_lobes(simd, (&level, coarser.as_ref()), (logits, y), row));
        }))
    });
    let lobes = lobes.expect("there are levels");
    let joined = Grid::by_rows(block.size, LANES, job, &|y, row| {
        for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = join(block.at(x, y), lobes.pixel(x, y));
        }
    });
    Grid::by_rows(block.size, LANES, job, &|y, row| {
        dispatch!(job.level, simd => smooth_edges(simd, (block, &joined), (&logits[LEVELS - 1], y), row));
    })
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

fn join(own: &Evidence, lobes: &[f32]) -> Pixel {
    let albedo = |lobe: usize| Vec3::from_slice(&lobes[lobe * LANES + 3..]) + 1e-12;
    let radiance = |lobe: usize| Vec3::from_slice(&lobes[lobe * LANES..]) / albedo(lobe) * own.divisor(lobe);
    let clear = lobes[LANES + 6] / brightness(albedo(1)) * brightness(own.divisor(1));
    pixel_of(radiance(0) + radiance(1) + own.emitted, own, clear)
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
