//! Denoising a picture block by block, which bounds the memory that it takes.

use std::ops::Range;

use super::evidence::{Block, Evidence};
use super::features::features;
use super::filter::{Pixel, filtered, pixel_of};
use super::network::{LEVELS, Network};
use crate::engines::path::sums::{PixelSum, TileSums, place_of};
use crate::error::Result;
use crate::integrator::path::TILE;
use crate::job::Job;
use crate::math::Vec3;

/// No pixel changes one that is farther away. With this margin, a block or a region gets the pixels of the whole picture.
pub const REACH: usize = 112;
const _: () = assert!(TILE == 1 << (LEVELS - 1) && REACH.is_multiple_of(TILE));
/// A block's side without its margins.
const LONGEST_SIDE: usize = 640;
/// The most that the evidence and the grids take at one time, for each pixel of a block.
const BLOCK_BYTES: usize = 720;
/// At this many samples the denoiser counts for half, and beyond it for ever less.
const HALF_FADED: f32 = 4096.0;
/// Coverage within this of 0 or 1 is taken to be so, which keeps the background and solid things exact.
const COVERAGE_SNAP: f32 = 0.01;

/// The most memory that [`denoise`] takes for a picture of this size.
pub fn bytes_for(size: [usize; 2]) -> usize {
    let [width, height] = size.map(|side| spans(side).map(|(_, all)| all.len()).max().unwrap_or(0));
    size[0] * size[1] * size_of::<Pixel>() + width * height * BLOCK_BYTES
}

/// Replaces the sums of a picture of this size, whose tiles all have samples and guides.
pub fn denoise(tiles: &mut [TileSums], size: [usize; 2], exposure: f32, job: Job<'_>) -> Result<()> {
    let mut results = vec![Pixel::default(); size[0] * size[1]];
    for (rows, all_rows) in spans(size[1]) {
        for (columns, all_columns) in spans(size[0]) {
            let block = Block::of(tiles, size, [all_columns.clone(), all_rows.clone()]);
            let smooth =
                filtered(&block, &Network::shared()?.logits(features(&block, exposure, job), job), job);
            job.check()?;
            for (x, y) in rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let (across, down) = (x - all_columns.start, y - all_rows.start);
                results[y * size[0] + x] = finished(block.at(across, down), smooth.pixel(across, down));
            }
        }
    }
    for (at, result) in results.into_iter().enumerate() {
        let (tile, place) = place_of([at % size[0], at / size[0]], size[0]);
        let [red, green, blue, coverage, unlit, clear, ..] =
            result.map(|mean| mean * tiles[tile].samples as f32);
        let scattered = Vec3::new(red, green, blue);
        tiles[tile].pixels[place] = PixelSum { scattered, coverage, unlit, clear, ..PixelSum::default() };
    }
    Ok(())
}

/// Along one side: each block's own pixels, and those with its margins, which are whole tiles.
fn spans(side: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let length = side.div_ceil(side.div_ceil(LONGEST_SIDE)).next_multiple_of(TILE);
    (0..side).step_by(length).map(move |start| {
        let with_margins =
            start.saturating_sub(REACH)..(start + length + REACH).min(side.next_multiple_of(TILE));
        (start..side.min(start + length), with_margins)
    })
}

fn finished(own: &Evidence, smooth: &[f32]) -> Pixel {
    let coverage = ((smooth[3] - COVERAGE_SNAP) / (1.0 - 2.0 * COVERAGE_SNAP)).clamp(0.0, 1.0);
    let scale = coverage / smooth[3].max(COVERAGE_SNAP);
    let (noisy, age) = (pixel_of(own.colour(), own, own.clear), own.samples / HALF_FADED);
    let weight = (1.0 + age * age).recip();
    std::array::from_fn(|channel| noisy[channel] + (smooth[channel] * scale - noisy[channel]) * weight)
}
