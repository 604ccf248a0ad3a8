//! Binning the stars into the tiles that they overlap.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::context::TILE;
use super::flight::{Flight, pixels_between};
use super::trail::Trail;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::math::dispatch;
use crate::math::lanes::*;

/// How many stars are culled at a time, before the survivors are binned.
const BLOCK: usize = 1024;
/// Fewer stars than this are not worth another thread.
const MIN_CHUNK: usize = 1 << 14;
/// Every chunk has a list for every tile, so more chunks would cost more memory than they save time.
const MAX_CHUNKS: usize = 32;

#[derive(Default)]
pub struct Bins {
    /// Consecutive ranges of ranks, nearest first, so that a tile's lists concatenate in order of depth.
    chunks: Vec<Chunk>,
    tiles_across: usize,
}

#[derive(Default)]
struct Chunk {
    /// For each tile, row by row, the ranks of its stars.
    lists: Vec<Vec<i32>>,
}

/// How many tiles there are across and down.
pub fn grid((width, height): (u32, u32)) -> [usize; 2] {
    [(width as usize).div_ceil(TILE[0]), (height as usize).div_ceil(TILE[1])]
}

impl Bins {
    pub fn fill(&mut self, flight: &Flight, size: (u32, u32), job: Job<'_>) -> Result<()> {
        let ([across, down], count) = (grid(size), flight.count as usize);
        let chunks = (count / MIN_CHUNK).clamp(1, MAX_CHUNKS.min(2 * job.workers.count()));
        self.chunks.resize_with(chunks, Chunk::default);
        self.tiles_across = across;
        // More of the far stars are in view, so their chunks are shorter. The cost of culling grows with the depth
        // and that of binning with its cube; the exponent 0.4 about balances their sum.
        let start = |chunk: usize| (count as f64 * libm::pow(chunk as f64 / chunks as f64, 0.4)) as usize;
        let entries = AtomicUsize::new(0);
        job.workers.each_run(&mut self.chunks, 1, |index, run| {
            let (chunk, end) = (&mut run[0], start(index + 1));
            chunk.lists.resize_with(across * down, Vec::new);
            chunk.lists.iter_mut().for_each(Vec::clear);
            let mut meter = Meter::new(job.budget, "the stars");
            for first in (start(index)..end).step_by(BLOCK) {
                if entries.load(Relaxed) > limits::STAR_TILES || job.has_ended() {
                    return;
                }
                let ranks = first..end.min(first + BLOCK);
                let added = dispatch!(job.level, simd => chunk.add(simd, flight, ranks, size));
                entries.fetch_add(added, Relaxed);
                // A refusal ends the job.
                drop(meter.add(added * size_of::<i32>()));
            }
        });
        if entries.into_inner() > limits::STAR_TILES {
            self.chunks.clear();
            return Err(Error::settings(format!(
                "the stars touch more than the limit of {} tiles in all; lower COUNT, RADIUS, STREAK or the size",
                limits::STAR_TILES
            )));
        }
        Ok(())
    }

    /// Fills `ranks` with the stars of the tile that has this top left pixel, nearest first.
    pub fn gather(&self, [x, y]: [usize; 2], ranks: &mut Vec<i32>) {
        let tile = y / TILE[1] * self.tiles_across + x / TILE[0];
        ranks.clear();
        self.chunks.iter().for_each(|chunk| ranks.extend_from_slice(&chunk.lists[tile]));
    }
}

impl Chunk {
    /// Culls and bins a block of stars. Returns how many entries it added.
    #[simd]
    fn add<S: Simd>(&mut self, simd: S, flight: &Flight, ranks: Range<usize>, size: (u32, u32)) -> usize {
        let (mut survivors, mut count) = ([0; BLOCK + LANES], 0);
        for first in ranks.clone().step_by(LANES) {
            let candidates = lane_numbers(simd) + first as i32;
            let may_be_visible = flight.may_be_visible(candidates) & candidates.simd_lt(ranks.end as i32);
            candidates.compress(may_be_visible).store_slice(&mut survivors[count..count + LANES]);
            count += LaneSet::of(may_be_visible).size();
        }
        let (across, mut entries) = (grid(size)[0], 0);
        for first in (0..count).step_by(LANES) {
            let ranks = &survivors[first..first + LANES];
            let stars = flight.stars(Ints::from_slice(simd, ranks));
            let ([x, y], [tail_x, tail_y], glow_radius) = (stars.head, stars.tail, stars.glow_radius);
            let [left, right] =
                pixels_between(x.min(tail_x) - glow_radius, x.max(tail_x) + glow_radius, size.0 as f32);
            let [top, bottom] =
                pixels_between(y.min(tail_y) - glow_radius, y.max(tail_y) + glow_radius, size.1 as f32);
            let is_visible = left.simd_lt(right) & top.simd_lt(bottom) & first_lanes(simd, count - first);
            let (first_column, last_column) = (left >> TILE[0].ilog2(), (right - 1) >> TILE[0].ilog2());
            let (first_row, last_row) = (top >> TILE[1].ilog2(), (bottom - 1) >> TILE[1].ilog2());
            let first_tile = *(first_row * across as i32 + first_column);
            let is_in_one = LaneSet::of(first_column.simd_eq(last_column) & first_row.simd_eq(last_row));
            for lane in LaneSet::of(is_visible) {
                if is_in_one.0 >> lane & 1 != 0 {
                    self.lists[first_tile[lane] as usize].push(ranks[lane]);
                    entries += 1;
                    continue;
                }
                for row in first_row[lane] as usize..last_row[lane] as usize + 1 {
                    let mut columns = left[lane] as usize..right[lane] as usize;
                    if flight.has_trails() {
                        let rows = row * TILE[1]..(row + 1) * TILE[1];
                        columns = Trail::of(&stars, lane).span(rows, columns, glow_radius[lane]);
                    }
                    for column in columns.start / TILE[0]..columns.end.div_ceil(TILE[0]) {
                        self.lists[row * across + column].push(ranks[lane]);
                        entries += 1;
                    }
                }
            }
        }
        entries
    }
}
