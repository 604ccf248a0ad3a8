//! Drawing the stars of one tile.
//!
//! Every star's colour lies between the far one and the near one, so two numbers describe a pixel: how much of the
//! background still shows, and how much of it is the near colour. The rest is the far colour.

use super::bins::Bins;
use super::flight::{Flight, Stars, pixels_between};
use super::trail::Trail;
use super::{StarfieldContext, TILE};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::Tile;

/// The square root of the glow's opacity at a star's centre.
const GLOW_ROOT: f32 = 0.55;
/// After this many stars, a tile checks whether any more can show.
const ROUND: usize = 1024;
/// A pixel with less than this left to show counts as covered.
const COVERED: f32 = 1.0 / 4096.0;

/// With room for a vector that starts at the last pixel.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row {
    clear: [f32; TILE[0] + LANES],
    near: [f32; TILE[0] + LANES],
}

impl Row {
    const EMPTY: Self = Self { clear: [1.0; TILE[0] + LANES], near: [0.0; TILE[0] + LANES] };

    /// Puts a star behind what the eight pixels from `x` already hold.
    #[inline(always)]
    fn add_behind<S: Simd>(&mut self, x: usize, opacity: Floats<S>, nearness: f32) {
        let (clear, near) = (load(opacity.simd, &self.clear, x), load(opacity.simd, &self.near, x));
        let share = clear * opacity;
        store(clear - share, &mut self.clear, x);
        store(near + share * nearness, &mut self.near, x);
    }
}

#[derive(Default)]
pub struct Plate {
    rows: Vec<Row>,
    ranks: Vec<i32>,
}

impl Plate {
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        sky: &StarfieldContext<'_>,
        flight: &Flight,
        bins: &Bins,
        tile: &mut Tile<'_>,
    ) {
        bins.gather([tile.columns.start, tile.rows.start], &mut self.ranks);
        let count = self.ranks.len();
        if count == 0 {
            let rgba = sky.background.map_or([0.0; 4], |colour| [colour.x, colour.y, colour.z, 1.0]);
            return tile.fill(tile.columns.clone(), tile.rows.clone(), rgba);
        }
        self.ranks.extend([0; LANES]);
        self.rows.clear();
        self.rows.resize(tile.rows.len(), Row::EMPTY);
        for first in (0..count).step_by(LANES) {
            if first > 0 && first % ROUND == 0 && self.settle(tile.columns.len()) {
                break;
            }
            let stars = flight.stars(Ints::from_slice(simd, &self.ranks[first..first + LANES]));
            let discs = Discs::new(&stars, tile);
            for lane in 0..LANES.min(count - first) {
                discs.draw(simd, lane, &mut self.rows);
                if flight.has_trails() {
                    self.draw_trail(&stars, lane, tile);
                }
            }
        }
        self.develop(simd, sky, tile);
    }

    /// Rounds nearly covered pixels, before they sink to slow subnormal numbers, and says whether all are covered.
    #[inline(always)]
    fn settle(&mut self, width: usize) -> bool {
        let mut is_covered = true;
        for row in &mut self.rows {
            row.clear.iter_mut().for_each(|clear| *clear *= f32::from(*clear >= COVERED));
            is_covered &= row.clear[..width].iter().all(|&clear| clear == 0.0);
        }
        is_covered
    }

    #[inline(always)]
    fn draw_trail<S: Simd>(&mut self, stars: &Stars<S>, lane: usize, tile: &Tile<'_>) {
        let (trail, centres) = (Trail::of(stars, lane), centres(stars.reach.simd));
        let (head, tail, reach) = (stars.head[1][lane], stars.tail[1][lane], trail.reach());
        let top = ((head.min(tail) - reach) as usize).max(tile.rows.start);
        for y in top..((head.max(tail) + reach + 1.0) as usize).min(tile.rows.end) {
            for x in trail.span(y..y + 1, tile.columns.clone(), reach).step_by(LANES) {
                let opacity = trail.opacity(centres + x as f32, y as f32 + 0.5);
                self.rows[y - tile.rows.start].add_behind(
                    x - tile.columns.start,
                    opacity,
                    stars.nearness[lane],
                );
            }
        }
    }

    #[inline(always)]
    fn develop<S: Simd>(&self, simd: S, sky: &StarfieldContext<'_>, tile: &mut Tile<'_>) {
        let (far, to_near) =
            (Vec3s::splat(simd, sky.field.far), Vec3s::splat(simd, sky.field.near - sky.field.far));
        let (left, width, background) = (tile.columns.start, tile.columns.len(), sky.background);
        for (row, y) in self.rows.iter().zip(tile.rows.clone()) {
            for x in (0..width.min(TILE[0])).step_by(LANES) {
                let (clear, near) = (load(simd, &row.clear, x), load(simd, &row.near, x));
                let alpha = -clear + 1.0;
                if let Some(background) = background {
                    let colour = Vec3s::splat(simd, background) * clear + far * alpha + to_near * near;
                    tile.put(left + x, y, colour, floats(simd, 1.0));
                } else {
                    let colour = far + to_near * saturate(near / alpha);
                    tile.put(left + x, y, colour.only(alpha.simd_gt(0.0)), alpha);
                }
            }
        }
    }
}

/// Eight stars' circles and glows, in a tile's own coordinates.
///
/// Both are functions of one paraboloid, `height = peak − curve × distance²`, so a pixel needs no square root.
/// The glow is its square. The circle's edge is a ramp in it, a pixel wide, that encloses exactly π × radius².
struct Discs {
    columns: [[i32; LANES]; 2],
    rows: [[i32; LANES]; 2],
    /// From the star to the first column.
    offset: [f32; LANES],
    curve: [f32; LANES],
    /// The paraboloid's greatest height in the first row, and how much lower the next row is.
    height: [f32; LANES],
    fall: [f32; LANES],
    /// The ramp is `height × slope + base`, up to `opacity`.
    slope: [f32; LANES],
    base: [f32; LANES],
    opacity: [f32; LANES],
    nearness: [f32; LANES],
}

impl Discs {
    #[inline(always)]
    fn new<S: Simd>(stars: &Stars<S>, tile: &Tile<'_>) -> Self {
        let Stars { radius, reach, shrinkage, .. } = *stars;
        let (x, y) = (stars.head[0] - tile.columns.start as f32, stars.head[1] - tile.rows.start as f32);
        let [left, right] = pixels_between(x - reach, x + reach, tile.columns.len() as f32);
        // A whole number of rows makes stars of like depth alike, so the processor foresees where their loops end.
        let [top, bottom] =
            pixels_between(y - reach, y - reach + (reach * 2.0).ceil(), tile.rows.len() as f32);
        let (peak, opacity, reach_squared) = (shrinkage * GLOW_ROOT, shrinkage * shrinkage, reach * reach);
        let (curve, steepness) = (peak / reach_squared, (radius * 2.0).recip());
        let down = top.to_float::<Floats<S>>() + 0.5 - y;
        Self {
            columns: [*left, *right],
            rows: [*top, *bottom],
            offset: *(left.to_float::<Floats<S>>() - x),
            curve: *curve,
            height: *(peak - curve * down * down),
            fall: *(curve * (down * 2.0 + 1.0)),
            slope: *(shrinkage * reach_squared * steepness * GLOW_ROOT.recip()),
            base: *(opacity * ((radius * radius - reach_squared) * steepness + 0.5)),
            opacity: *opacity,
            nearness: *stars.nearness,
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, lane: usize, rows: &mut [Row]) {
        let rows = &mut rows[self.rows[0][lane] as usize..self.rows[1][lane] as usize];
        let (mut x, end) = (self.columns[0][lane] as usize, self.columns[1][lane] as usize);
        let (mut across, curve) = (centres(simd) + self.offset[lane], floats(simd, self.curve[lane]));
        while x < end {
            let mut height = floats(simd, self.height[lane]) - curve * across * across;
            let mut fall = floats(simd, self.fall[lane]);
            for row in rows.iter_mut() {
                let (circle, glow_root) = (height * self.slope[lane] + self.base[lane], height.max(0.0));
                let opacity = circle.min(self.opacity[lane]).max(glow_root * glow_root);
                // The remainder tells the compiler that the pixels are within the row.
                row.add_behind(x % TILE[0], opacity, self.nearness[lane]);
                (height, fall) = (height - fall, fall + (curve + curve));
            }
            (x, across) = (x + LANES, across + LANES as f32);
        }
    }
}

/// The centres of the first eight pixels.
#[inline(always)]
fn centres<S: Simd>(simd: S) -> Floats<S> {
    lane_numbers(simd).to_float::<Floats<S>>() + 0.5
}
