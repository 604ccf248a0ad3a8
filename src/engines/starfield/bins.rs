//! Listing the stars that touch each tile.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::TILE;
use super::flight::{Flight, pixels_between};
use super::trail::Trail;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::limits;
use crate::math::dispatch;
use crate::math::lanes::*;

/// How many stars are sifted before those that may show are listed.
const BLOCK: usize = 1024;
/// Fewer stars than this are not worth another thread.
const LEAST_SHARE: usize = 1 << 14;
/// Every share has a list for every tile, so more would cost more memory than they saved time.
const MOST_SHARES: usize = 32;

#[derive(Default)]
pub struct Bins {
    /// Runs of ranks, nearest first, so that a tile's lists end to end are in order of depth.
    shares: Vec<Share>,
    tiles_across: usize,
}

#[derive(Default)]
struct Share {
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
        let shares = (count / LEAST_SHARE).clamp(1, MOST_SHARES.min(2 * job.workers.count()));
        self.shares.resize_with(shares, Share::default);
        self.tiles_across = across;
        // More of the far stars show, so their shares are shorter. Sifting grows with the depth and
        // listing with its cube; this power makes their sum about even.
        let start = |share: usize| (count as f64 * libm::pow(share as f64 / shares as f64, 0.4)) as usize;
        let entries = AtomicUsize::new(0);
        job.workers.each_run(&mut self.shares, 1, |number, run| {
            let (share, end) = (&mut run[0], start(number + 1));
            share.lists.resize_with(across * down, Vec::new);
            share.lists.iter_mut().for_each(Vec::clear);
            for first in (start(number)..end).step_by(BLOCK) {
                if entries.load(Relaxed) > limits::STAR_TILES || job.progress.is_cancelled() {
                    return;
                }
                let ranks = first..end.min(first + BLOCK);
                entries
                    .fetch_add(dispatch!(job.level, simd => share.add(simd, flight, ranks, size)), Relaxed);
            }
        });
        if entries.into_inner() > limits::STAR_TILES {
            self.shares.clear();
            return Err(Error::settings(format!(
                "the stars touch more than the limit of {} tiles in all; lower COUNT, RADIUS, STREAK or the size",
                limits::STAR_TILES
            )));
        }
        Ok(())
    }

    /// Makes `ranks` those of the tile with this top left pixel, nearest first.
    pub fn gather(&self, [x, y]: [usize; 2], ranks: &mut Vec<i32>) {
        let tile = y / TILE[1] * self.tiles_across + x / TILE[0];
        ranks.clear();
        self.shares.iter().for_each(|share| ranks.extend_from_slice(&share.lists[tile]));
    }
}

impl Share {
    /// Lists a block of stars, and returns how many entries that made.
    #[simd]
    fn add<S: Simd>(&mut self, simd: S, flight: &Flight, ranks: Range<usize>, size: (u32, u32)) -> usize {
        let (mut sifted, mut count) = ([0; BLOCK + LANES], 0);
        for first in ranks.clone().step_by(LANES) {
            let eight = lane_numbers(simd) + first as i32;
            let may_show = flight.may_show(eight) & eight.simd_lt(ranks.end as i32);
            eight.compress(may_show).store_slice(&mut sifted[count..count + LANES]);
            count += LaneSet::of(may_show).size();
        }
        let (across, mut entries) = (grid(size)[0], 0);
        for first in (0..count).step_by(LANES) {
            let ranks = &sifted[first..first + LANES];
            let stars = flight.stars(Ints::from_slice(simd, ranks));
            let ([x, y], [tail_x, tail_y], reach) = (stars.head, stars.tail, stars.reach);
            let [left, right] = pixels_between(x.min(tail_x) - reach, x.max(tail_x) + reach, size.0 as f32);
            let [top, bottom] = pixels_between(y.min(tail_y) - reach, y.max(tail_y) + reach, size.1 as f32);
            let shows = left.simd_lt(right) & top.simd_lt(bottom) & first_lanes(simd, count - first);
            let (first_column, last_column) = (left >> TILE[0].ilog2(), (right - 1) >> TILE[0].ilog2());
            let (first_row, last_row) = (top >> TILE[1].ilog2(), (bottom - 1) >> TILE[1].ilog2());
            let first_tile = *(first_row * across as i32 + first_column);
            let is_in_one = LaneSet::of(first_column.simd_eq(last_column) & first_row.simd_eq(last_row));
            for lane in LaneSet::of(shows) {
                if is_in_one.0 >> lane & 1 != 0 {
                    self.lists[first_tile[lane] as usize].push(ranks[lane]);
                    entries += 1;
                    continue;
                }
                for row in first_row[lane] as usize..last_row[lane] as usize + 1 {
                    let mut columns = left[lane] as usize..right[lane] as usize;
                    if flight.has_trails() {
                        let rows = row * TILE[1]..(row + 1) * TILE[1];
                        columns = Trail::of(&stars, lane).span(rows, columns, reach[lane]);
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
