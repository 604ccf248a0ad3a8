//! Taking the sorted splats a batch at a time, so that those behind opaque cells cost little and nothing grows large.

use super::blend::{Bin, Blending, Entry, OPAQUE};
use super::footprint::{CellRect, Footprint};
use super::order::{self, Key};
use super::projection::{SeenCloud, SplatFrame};
use crate::error::{Error, Result};
use crate::film::overlay::{CELL_SIDE, TILE_SIDE};
use crate::film::{Overlay, SurfaceDepths};
use crate::job::Job;
use crate::limits;
use crate::math::lanes::*;
use crate::math::{dispatch, prefetch};
use crate::picture::Lens;

/// One thread lists so many splats at a time.
const LISTED: usize = 1 << 14;
/// The same for projecting them. A batch has at most so many such runs.
const RUN: usize = 512;
const RUNS: usize = 64;
/// The bins are blended early when they hold this many entries.
const MOST_ENTRIES: usize = 1 << 18;
/// So many splats ahead are fetched into the cache.
const AHEAD: usize = 32;

#[derive(Default)]
pub struct SplatRenderer {
    keys: Vec<Key>,
    spare_keys: Vec<Key>,
    footprints: Vec<Footprint>,
    bins: Vec<Bin>,
}

/// The overlay's tiles, and where footprints land among them.
struct Grid {
    /// The first and the last column of its pixels that are in the picture, and the same rows.
    window: [f32; 4],
    tiles_in_row: usize,
    /// How far a panorama goes before it repeats, or 0.
    period: f32,
}

impl SplatRenderer {
    /// Fills a clear overlay with the splats' colours. Returns whether any splat is in view.
    pub fn draw_colours(
        &mut self,
        frame: &SplatFrame<'_>,
        surfaces: Option<&SurfaceDepths>,
        overlay: &mut Overlay,
        job: Job<'_>,
    ) -> Result<bool> {
        self.draw(frame, Blending::Colour(surfaces), overlay, job)
    }

    /// The same with the splat at which each pixel reaches this opacity, for [`SplatFrame::write_first_hits`].
    pub fn find_first_hits(
        &mut self,
        frame: &SplatFrame<'_>,
        opacity: f32,
        overlay: &mut Overlay,
        job: Job<'_>,
    ) -> Result<bool> {
        self.draw(frame, Blending::FirstHit(through_at(opacity)), overlay, job)
    }

    fn draw(
        &mut self,
        frame: &SplatFrame<'_>,
        blending: Blending<'_>,
        overlay: &mut Overlay,
        job: Job<'_>,
    ) -> Result<bool> {
        let count =
            frame.clouds.iter().map(|placed| placed.splats.records.len()).fold(0, usize::saturating_add);
        if count > limits::SPLATS {
            return Err(
                Error::settings(format!("it is past the limit of {} splats", limits::SPLATS)).of_content()
            );
        }
        let claim = job.budget.claim(
            count.saturating_sub(self.keys.capacity()),
            2 * size_of::<Key>(),
            "the splats",
        )?;
        let (clouds, grid) = (frame.seen_clouds(overlay.pixels()), Grid::new(frame, overlay));
        self.list(&clouds, job);
        order::sort(&mut self.keys, &mut self.spare_keys);
        drop(claim);

        let Self { keys, footprints, bins, .. } = self;
        bins.resize_with(overlay.tiles.len(), Bin::default);
        for (bin, tile) in bins.iter_mut().zip(&mut overlay.tiles) {
            std::mem::swap(&mut bin.tile, tile);
            bin.open = u64::MAX;
            bin.waiting.clear();
        }
        footprints.resize(keys.len().min(RUN * RUNS), Footprint::default());
        for batch in keys.chunks(RUN * RUNS).take_while(|_| !job.is_cancelled()) {
            let (footprints, open) =
                (&mut footprints[..batch.len()], Vec::from_iter(bins.iter().map(|bin| bin.open)));
            job.workers.each_run(footprints, RUN, |first, run| {
                dispatch!(job.level, simd => grid.project(simd, &clouds, (&batch[first..], &open), run));
            });
            let blend = |bins: &mut [Bin]| {
                job.workers.each_run(bins, 4, |_, bins| {
                    for bin in bins.iter_mut().filter(|bin| !bin.waiting.is_empty()) {
                        dispatch!(job.level, simd => bin.blend(simd, footprints, blending));
                    }
                });
            };
            let mut entries = 0;
            for (number, footprint) in (0..).zip(&*footprints) {
                grid.each_tile(footprint, |tile, cells, shift| {
                    if cells & bins[tile].open != 0 {
                        bins[tile].waiting.push(Entry { cells, footprint: number, shift });
                        entries += 1;
                    }
                    false
                });
                if entries > MOST_ENTRIES {
                    blend(bins);
                    entries = 0;
                    if job.is_cancelled() {
                        break;
                    }
                }
            }
            blend(bins);
        }
        bins.iter_mut().zip(&mut overlay.tiles).for_each(|(bin, tile)| std::mem::swap(&mut bin.tile, tile));
        Ok(overlay.tiles.iter().any(|tile| !tile.layers.is_empty()))
    }

    /// Makes the keys of the splats that may show, in the order of their numbers.
    fn list(&mut self, clouds: &[SeenCloud<'_>], job: Job<'_>) {
        self.keys.clear();
        for cloud in clouds.iter().take_while(|_| !job.is_cancelled()) {
            self.spare_keys.resize(cloud.placed.splats.records.len(), 0);
            let mut runs: Vec<&mut [Key]> = self.spare_keys.chunks_mut(LISTED).collect();
            job.workers.each_run(&mut runs, 1, |number, run| {
                let keys = std::mem::take(&mut run[0]);
                let count = dispatch!(job.level, simd => cloud.list(simd, number * LISTED, keys));
                run[0] = &mut keys[..count];
            });
            self.keys.reserve(runs.iter().map(|run| run.len()).sum());
            runs.iter().for_each(|run| self.keys.extend_from_slice(run));
        }
    }
}

/// What a pixel of this opacity lets through. The first splat always counts, and the last need not close the pixel.
pub fn through_at(opacity: f32) -> f32 {
    (1.0 - opacity).clamp(OPAQUE, 0.999)
}

impl Grid {
    fn new(frame @ SplatFrame { camera, .. }: &SplatFrame<'_>, overlay: &Overlay) -> Self {
        Self {
            window: frame.window(overlay.pixels()),
            tiles_in_row: overlay.pixels()[0].len() / TILE_SIDE,
            period: if camera.optics.lens == Lens::Panorama { camera.size.0 as f32 } else { 0.0 },
        }
    }

    /// Makes the footprints of the first keys. `open` has the open cells of each tile.
    #[simd]
    fn project<S: Simd>(
        &self,
        simd: S,
        clouds: &[SeenCloud<'_>],
        (keys, open): (&[Key], &[u64]),
        footprints: &mut [Footprint],
    ) {
        let number_of = |slot: &u16| keys[usize::from(*slot)] as u32;
        let cloud_of = |slot: &u16| clouds.partition_point(|cloud| cloud.first <= number_of(slot)) - 1;
        let mut slots: [u16; RUN] = std::array::from_fn(|slot| slot as u16);
        let mut slots = &mut slots[..footprints.len()];
        if clouds.len() > 1 {
            slots.sort_unstable_by_key(number_of);
        }
        // Lanes take splats of one cloud.
        while let Some(first) = slots.first().map(cloud_of) {
            let (cloud, own);
            (own, slots) = slots.split_at_mut(slots.partition_point(|slot| cloud_of(slot) == first));
            cloud = &clouds[first];
            let (splats, index_of) =
                (&*cloud.placed.splats, |slot: &u16| (number_of(slot) - cloud.first) as usize);
            for (start, group) in (0..).step_by(LANES).zip(own.chunks(LANES)) {
                for slot in own.iter().skip(start + AHEAD).take(LANES) {
                    prefetch(simd, &splats.records, index_of(slot));
                }
                let [first, second] = cloud.footprints(indices(simd, group, index_of));
                let halves = [by_lane(simd, first), by_lane(simd, second)];
                for (lane, &slot) in group.iter().enumerate() {
                    footprints[usize::from(slot)] = bytemuck::cast([*halves[0][lane], *halves[1][lane]]);
                }
            }
            if !cloud.needs_colouring() {
                continue;
            }
            let mut shown = 0;
            for at in 0..own.len() {
                if self.each_tile(&footprints[usize::from(own[at])], |tile, cells, _| cells & open[tile] != 0)
                {
                    for part in 0..splats.degree {
                        prefetch(simd, &splats.harmonics, index_of(&own[at]) * splats.degree + part);
                    }
                    (own[shown], shown) = (own[at], shown + 1);
                }
            }
            for group in own[..shown].chunks(LANES) {
                let colours = cloud.colours(indices(simd, group, index_of));
                for (lane, &slot) in group.iter().enumerate() {
                    footprints[usize::from(slot)].colour = colours.lane(lane).into();
                }
            }
        }
    }

    /// Calls `visit` with each tile that a footprint may reach, the cells there and its shift, until that returns true.
    #[inline(always)]
    fn each_tile(&self, footprint: &Footprint, mut visit: impl FnMut(usize, u64, f32) -> bool) -> bool {
        let ([left, right, top, bottom], window) = (footprint.reach, self.window);
        let shifts = [0.0, -self.period, self.period];
        for &shift in &shifts[..if self.period > 0.0 { 3 } else { 1 }] {
            let (left, right) = (left + shift, right + shift);
            let has_columns = left <= right && left <= window[1] && right >= window[0];
            if !(has_columns && top <= bottom && top <= window[3] && bottom >= window[2]) {
                continue;
            }
            let cell = |pixel: f32, first: f32, last: f32| {
                (pixel.clamp(first, last) - first) as u16 / CELL_SIDE as u16
            };
            let rect = CellRect([
                cell(left, window[0], window[1]),
                cell(right, window[0], window[1]),
                cell(top, window[2], window[3]),
                cell(bottom, window[2], window[3]),
            ]);
            let [left, right, top, bottom] = rect.tiles();
            for row in top..bottom + 1 {
                for column in left..right + 1 {
                    if visit(row * self.tiles_in_row + column, rect.cells_in(column, row), shift) {
                        return true;
                    }
                }
            }
        }
        false
    }
}

/// Spare lanes take the cloud's first splat.
#[inline(always)]
fn indices<S: Simd>(simd: S, slots: &[u16], index_of: impl Fn(&u16) -> usize) -> Ints<S> {
    let mut indices = [0; LANES];
    indices.iter_mut().zip(slots).for_each(|(index, slot)| *index = index_of(slot) as i32);
    indices.simd_into(simd)
}

/// From a vector for each field to one for each lane.
#[inline(always)]
fn by_lane<S: Simd>(simd: S, [a, b, c, d, e, f, g, h]: [Floats<S>; LANES]) -> [Floats<S>; LANES] {
    transpose(simd, [&*a, &*b, &*c, &*d, &*e, &*f, &*g, &*h])
}
