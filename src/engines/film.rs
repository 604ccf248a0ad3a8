//! From sums of samples to finished pixels.

use std::ops::Range;

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::{Tile, unpack};

/// How many samples make a pixel, and what lies behind them.
#[derive(Clone, Copy)]
pub struct Film<'a> {
    pub samples: u32,
    /// What rays that hit nothing see. It is black in the passes that hold data.
    pub background: Vec3,
    /// RGBA pixels of the whole picture, row by row, that the camera sees in place of the background.
    pub backdrop: Option<&'a [[u8; 4]]>,
    /// The whole picture's, in pixels.
    pub width: usize,
    pub transparent: bool,
}

impl Film<'_> {
    /// The colour and alpha where there is neither a hit nor a backdrop.
    pub fn empty_pixel(&self) -> (Vec3, f32) {
        if self.transparent { (Vec3::ZERO, 0.0) } else { (self.background, 1.0) }
    }

    /// Puts on the canvas pixels in which nothing is hit. Their columns start at a multiple of eight.
    #[inline(always)]
    pub fn develop_background<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile<'_>,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        if self.backdrop.is_none() {
            let (colour, alpha) = self.empty_pixel();
            return tile.fill(columns, rows, colour.extend(alpha).into());
        }
        for y in rows {
            for x in columns.clone().step_by(LANES) {
                self.develop(tile, (x, y), Vec3s::zero(simd), floats(simd, 0.0));
            }
        }
    }

    /// Puts eight pixels on the canvas, from the sum of their samples that hit something and how many did.
    ///
    /// The background comes in only here, so that it is exact.
    #[inline(always)]
    pub fn develop<S: Simd>(
        &self,
        tile: &mut Tile<'_>,
        (x, y): (usize, usize),
        sum: Vec3s<S>,
        hits: Floats<S>,
    ) {
        let (simd, samples) = (hits.simd, self.samples as f32);
        let coverage = hits / samples;
        if let Some(backdrop) = self.backdrop {
            let (behind, opacity) = unpack(simd, &backdrop[y * self.width + x..]);
            let showing = (-coverage + 1.0) * opacity;
            let colour = sum * floats(simd, samples.recip()) + behind * showing;
            if self.transparent {
                let alpha = coverage + showing;
                tile.put(x, y, colour * alpha.max(f32::MIN_POSITIVE).recip(), alpha);
            } else {
                tile.put(x, y, colour, floats(simd, 1.0));
            }
        } else if self.transparent {
            tile.put(x, y, sum * hits.max(f32::MIN_POSITIVE).recip(), coverage);
        } else {
            let behind = Vec3s::splat(simd, self.background) * (-coverage + 1.0);
            tile.put(x, y, sum * floats(simd, samples.recip()) + behind, floats(simd, 1.0));
        }
    }
}
