//! Splatting the stars of one tile, front to back.
//!
//! Each star adds `transmittance × opacity` of its colour, and takes as much from the transmittance. Every star's
//! colour is a blend of the far and the near colour, so a pixel needs only two numbers: its transmittance, and the
//! weight of the near colour. The rest is the far colour. `docs/starfield.md` gives the opacities' formulas.

use super::bins::Bins;
use super::context::{StarfieldContext, TILE};
use super::flight::{Flight, Stars, pixels_between};
use super::trail::Trail;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::picture::Tile;

/// The square root of the glow's opacity at a star's centre.
const GLOW_ROOT: f32 = 0.55;
/// After each run of this many stars, a tile checks whether it is already opaque.
const CHECK_INTERVAL: usize = 1024;
/// A pixel with less transmittance than this counts as opaque. It is a sixteenth of an 8-bit step.
const MIN_TRANSMITTANCE: f32 = 1.0 / 4096.0;

/// Padded, so that a vector can start at the last pixel.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row {
    transmittance: [f32; TILE[0] + LANES],
    near: [f32; TILE[0] + LANES],
}

impl Row {
    const EMPTY: Self = Self { transmittance: [1.0; TILE[0] + LANES], near: [0.0; TILE[0] + LANES] };

    /// Composites a star behind the eight pixels from `x`.
    #[inline(always)]
    fn add_behind<S: Simd>(&mut self, x: usize, opacity: Floats<S>, nearness: f32) {
        let (transmittance, near) =
            (load(opacity.simd, &self.transmittance, x), load(opacity.simd, &self.near, x));
        let weight = transmittance * opacity;
        store(transmittance - weight, &mut self.transmittance, x);
        store(near + weight * nearness, &mut self.near, x);
    }
}

#[derive(Default)]
pub struct Splatter {
    rows: Vec<Row>,
    ranks: Vec<i32>,
}

impl Splatter {
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        context: &StarfieldContext<'_>,
        flight: &Flight,
        bins: &Bins,
        tile: &mut Tile<'_>,
    ) {
        bins.gather([tile.columns.start, tile.rows.start], &mut self.ranks);
        let count = self.ranks.len();
        if count == 0 {
            let rgba = context.background.map_or([0.0; 4], |colour| [colour.x, colour.y, colour.z, 1.0]);
            return tile.fill(tile.columns.clone(), tile.rows.clone(), rgba);
        }
        self.ranks.extend([0; LANES]);
        self.rows.clear();
        self.rows.resize(tile.rows.len(), Row::EMPTY);
        for first in (0..count).step_by(LANES) {
            if first > 0 && first % CHECK_INTERVAL == 0 && self.flush_opaque(tile.columns.len()) {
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
        self.resolve(simd, context, tile);
    }

    /// Flushes tiny transmittances to 0, before they become slow subnormal numbers. Returns whether the tile is
    /// opaque.
    #[inline(always)]
    fn flush_opaque(&mut self, width: usize) -> bool {
        let mut is_opaque = true;
        for row in &mut self.rows {
            row.transmittance
                .iter_mut()
                .for_each(|transmittance| *transmittance *= f32::from(*transmittance >= MIN_TRANSMITTANCE));
            is_opaque &= row.transmittance[..width].iter().all(|&transmittance| transmittance == 0.0);
        }
        is_opaque
    }

    #[inline(always)]
    fn draw_trail<S: Simd>(&mut self, stars: &Stars<S>, lane: usize, tile: &Tile<'_>) {
        let (trail, centres) = (Trail::of(stars, lane), centres(stars.glow_radius.simd));
        let (head, tail, margin) = (stars.head[1][lane], stars.tail[1][lane], trail.half_width());
        let top = ((head.min(tail) - margin) as usize).max(tile.rows.start);
        for y in top..((head.max(tail) + margin + 1.0) as usize).min(tile.rows.end) {
            for x in trail.span(y..y + 1, tile.columns.clone(), margin).step_by(LANES) {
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
    fn resolve<S: Simd>(&self, simd: S, context: &StarfieldContext<'_>, tile: &mut Tile<'_>) {
        let (far, to_near) = (
            Vec3s::splat(simd, context.field.far),
            Vec3s::splat(simd, context.field.near - context.field.far),
        );
        let (left, width, background) = (tile.columns.start, tile.columns.len(), context.background);
        for (row, y) in self.rows.iter().zip(tile.rows.clone()) {
            for x in (0..width.min(TILE[0])).step_by(LANES) {
                let (transmittance, near) = (load(simd, &row.transmittance, x), load(simd, &row.near, x));
                let alpha = -transmittance + 1.0;
                if let Some(background) = background {
                    let colour =
                        Vec3s::splat(simd, background) * transmittance + far * alpha + to_near * near;
                    tile.put(left + x, y, colour, floats(simd, 1.0));
                } else {
                    let colour = far + to_near * saturate(near / alpha);
                    tile.put(left + x, y, colour.only(alpha.simd_gt(0.0)), alpha);
                }
            }
        }
    }
}

/// Eight stars' disks and glows, in tile coordinates.
///
/// Both are functions of one paraboloid, `height = peak − curve × distance²`, so a pixel needs no square root. The
/// glow is its square. The disk's edge is a ramp in it, one pixel wide, that encloses exactly π × radius².
struct Discs {
    columns: [[i32; LANES]; 2],
    rows: [[i32; LANES]; 2],
    /// The x of the first column, relative to the star.
    offset: [f32; LANES],
    curve: [f32; LANES],
    /// The paraboloid's greatest height in the first row, and its forward difference to the next row.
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
        let Stars { radius, glow_radius, radius_ratio, .. } = *stars;
        let (x, y) = (stars.head[0] - tile.columns.start as f32, stars.head[1] - tile.rows.start as f32);
        let [left, right] = pixels_between(x - glow_radius, x + glow_radius, tile.columns.len() as f32);
        // Rounding the height up gives stars of similar depth the same row count, which helps branch prediction.
        let [top, bottom] = pixels_between(
            y - glow_radius,
            y - glow_radius + (glow_radius * 2.0).ceil(),
            tile.rows.len() as f32,
        );
        let (peak, opacity, glow_squared) =
            (radius_ratio * GLOW_ROOT, radius_ratio * radius_ratio, glow_radius * glow_radius);
        let (curve, steepness) = (peak / glow_squared, (radius * 2.0).recip());
        let down = top.to_float::<Floats<S>>() + 0.5 - y;
        Self {
            columns: [*left, *right],
            rows: [*top, *bottom],
            offset: *(left.to_float::<Floats<S>>() - x),
            curve: *curve,
            height: *(peak - curve * down * down),
            fall: *(curve * (down * 2.0 + 1.0)),
            slope: *(radius_ratio * glow_squared * steepness * GLOW_ROOT.recip()),
            base: *(opacity * ((radius * radius - glow_squared) * steepness + 0.5)),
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
                // The remainder lets the compiler drop the bounds check.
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
