//! Blending footprints into one tile, front to back, a cell at a time.

use super::footprint::{FAINTEST, Footprint};
use crate::film::SurfaceDepths;
use crate::film::overlay::{CELL_SIDE, Cell, Layer, OverlayTile, TILE_CELLS, TILE_SIDE, cell_of};
use crate::math::lanes::*;
use crate::math::prefetch;

/// A pixel takes no more splats once it lets less than this through, which is half a step of a byte.
pub const OPAQUE: f32 = 1.0 / 512.0;
/// The logarithm to base 2 of 0.99, which is the most that one splat covers.
const DENSEST: f32 = -0.014_499_57;
/// In fewer cells than this, blending is quicker than finding out which of them the ellipse touches.
const MANY_CELLS: u32 = 5;
/// So many footprints ahead are fetched into the cache.
const AHEAD: usize = 6;

/// The channels in which the passes of data keep the depth and the number of a pixel's last splat.
pub const DEPTH: usize = 0;
pub const NUMBER: usize = 1;
pub const THROUGH: usize = 3;

#[derive(Clone, Copy)]
pub enum Blending<'a> {
    /// Colours, over these surfaces if there are any.
    Colour(Option<&'a SurfaceDepths>),
    /// Finding the splat behind which no more than this share gets through.
    FirstHit(f32),
}

/// A footprint, and the cells of the tile that its box covers.
#[derive(Clone, Copy)]
pub struct Entry {
    pub cells: u64,
    pub footprint: u32,
    /// How many pixels it is moved to the right, to show on the other side of a panorama's seam.
    pub shift: f32,
}

#[derive(Default)]
pub struct Bin {
    pub tile: OverlayTile,
    /// Nearest first.
    pub waiting: Vec<Entry>,
    /// A bit for each cell that is not opaque yet.
    pub open: u64,
    /// The depths of the surfaces, cell by cell. It is empty if the tile has none.
    limits: Vec<[f32; CELL_SIDE * CELL_SIDE]>,
}

const COLOUR: u8 = 0;
const COLOUR_OVER_SURFACES: u8 = 1;
const FIRST_HIT: u8 = 2;

impl Bin {
    /// Blends all that waits.
    #[simd]
    pub fn blend<S: Simd>(&mut self, simd: S, footprints: &[Footprint], blending: Blending<'_>) {
        if self.tile.layers.is_empty() {
            self.begin(blending);
        }
        match blending {
            Blending::FirstHit(through) => self.blend_all::<S, FIRST_HIT>(simd, footprints, through),
            _ if self.limits.is_empty() => self.blend_all::<S, COLOUR>(simd, footprints, OPAQUE),
            _ => self.blend_all::<S, COLOUR_OVER_SURFACES>(simd, footprints, OPAQUE),
        }
        self.waiting.clear();
    }

    fn begin(&mut self, blending: Blending<'_>) {
        self.limits.clear();
        if let Blending::Colour(Some(surfaces)) = blending {
            self.limits.resize(TILE_CELLS * TILE_CELLS, [0.0; _]);
            let [left, top] = self.tile.corner;
            for (x, y) in (0..TILE_SIDE * TILE_SIDE).map(|at| (left + at % TILE_SIDE, top + at / TILE_SIDE)) {
                let (cell, at) = cell_of((x, y));
                self.limits[cell][at] = surfaces.near(x as isize, y as isize);
            }
            if self.limits.as_flattened().iter().all(|depth| depth.is_infinite()) {
                self.limits.clear();
            }
        }
        self.tile.provide(if self.limits.is_empty() { 1 } else { 2 });
    }

    #[inline(always)]
    fn blend_all<S: Simd, const KIND: u8>(&mut self, simd: S, footprints: &[Footprint], opaque: f32) {
        let [left, top] = self.tile.corner;
        let (all, in_front): (&mut Layer, _) = self.tile.layers.split_first_mut().expect("`begin` made one");
        let columns = WideFloats::simd_from(simd, std::array::from_fn(|at| (at % CELL_SIDE) as f32));
        let rows = WideFloats::simd_from(simd, std::array::from_fn(|at| (at / CELL_SIDE) as f32));
        let steps = lane_numbers(simd).to_float::<Floats<S>>() * CELL_SIDE as f32;
        let mut open = self.open;
        for (number, entry) in self.waiting.iter().enumerate() {
            if let Some(later) = self.waiting.get(number + AHEAD) {
                prefetch(simd, footprints, later.footprint as usize);
            }
            let mut cells = entry.cells & open;
            if cells == 0 {
                continue;
            }
            let splat = &footprints[entry.footprint as usize];
            let corner = [left as f32 - (splat.centre[0] + entry.shift), top as f32 - splat.centre[1]];
            if entry.cells.count_ones() >= MANY_CELLS {
                cells &= splat.cells_touched(simd, corner);
            }
            // The two terms of the exponent, split into what depends on the cell's column, on its row, and on the pixel.
            let (by_column, downward) = (((steps + corner[0]) * splat.across).to_array(), steps + corner[1]);
            let by_row = [(downward * splat.shear).to_array(), (downward * splat.down).to_array()];
            let in_cell = [columns * splat.across + rows * splat.shear, rows * splat.down];
            let colour = [splat.colour[0].max(0.0), splat.colour[1].max(0.0), splat.colour[2].max(0.0)];
            while cells != 0 {
                let at = cells.trailing_zeros() as usize % all.len();
                cells &= cells - 1;
                let (column, row) = (at % TILE_CELLS, at / TILE_CELLS);
                let (u, v) = (in_cell[0] + (by_column[column] + by_row[0][row]), in_cell[1] + by_row[1][row]);
                let power = WideFloats::splat(simd, splat.peak) - u * u - v * v;
                let through = WideFloats::simd_from(simd, all[at].0[THROUGH]);
                let is_open = through.simd_gt(opaque);
                open &= !(u64::from(!is_open.any_true()) << at);
                let (takes, zero) = (is_open & power.simd_ge(FAINTEST), WideFloats::splat(simd, 0.0));
                let weight = takes.select(opacity_of(power) * through, zero);
                if KIND == FIRST_HIT {
                    for (channel, value) in [(DEPTH, splat.depth), (NUMBER, f32::from_bits(splat.number))] {
                        let old = WideFloats::simd_from(simd, all[at].0[channel]);
                        all[at].0[channel] = *takes.select(WideFloats::splat(simd, value), old);
                    }
                    all[at].0[THROUGH] = *(through - weight);
                    continue;
                }
                add(&mut all[at], colour, weight);
                if KIND == COLOUR_OVER_SURFACES {
                    let is_in_front = WideFloats::simd_from(simd, self.limits[at]).simd_gt(splat.depth);
                    add(&mut in_front[0][at], colour, is_in_front.select(weight, zero));
                }
            }
        }
        self.open = open;
    }
}

#[inline(always)]
fn add<S: Simd>(Cell(channels): &mut Cell, colour: [f32; 3], weight: WideFloats<S>) {
    for (channel, value) in channels.iter_mut().zip(colour) {
        *channel = *(WideFloats::simd_from(weight.simd, *channel) + weight * value);
    }
    channels[THROUGH] = *(WideFloats::simd_from(weight.simd, channels[THROUGH]) - weight);
}

/// 2 to a power from [`FAINTEST`] to [`DENSEST`], within 0.0003: a cubic for its eighth root, squared three times.
#[inline(always)]
fn opacity_of<S: Simd>(power: WideFloats<S>) -> WideFloats<S> {
    let power = power.max(FAINTEST).min(DENSEST);
    let root = ((power * 7.874_93e-5 + 3.626_264_5e-3) * power + 8.647_255e-2) * power + 0.999_966_9;
    let square = root * root;
    let fourth = square * square;
    fourth * fourth
}
