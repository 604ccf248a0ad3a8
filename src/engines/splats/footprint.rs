//! A splat as the picture sees it: an ellipse that fades from its centre.

use crate::film::overlay::{CELL_SIDE, TILE_CELLS};
use crate::math::lanes::*;

/// The logarithm to base 2 of 1/255. A splat is left out where its opacity is lower.
pub const FAINTEST: f32 = -7.994_353;

/// At an offset (x, y) from its centre its opacity is 2 to the power `peak − (across x + shear y)² − (down y)²`. A
/// completed square keeps its precision for a needle, where the three terms of a conic would cancel.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Footprint {
    /// In pixels, where whole numbers are their centres.
    pub centre: [f32; 2],
    pub across: f32,
    pub shear: f32,
    pub down: f32,
    pub peak: f32,
    pub depth: f32,
    /// Among all the splats of the frame.
    pub number: u32,
    pub colour: [f32; 3],
    _padding: f32,
    /// The first and the last column of pixels that it may reach, and the same rows.
    pub reach: [f32; 4],
}

/// The first and the last column of cells that a footprint may reach, and the same rows, from the overlay's corner.
#[derive(Clone, Copy)]
pub struct CellRect(pub [u16; 4]);

impl CellRect {
    /// The first and the last column of tiles, and the same rows.
    #[inline(always)]
    pub fn tiles(self) -> [usize; 4] {
        let [left, right, top, bottom] = self.0;
        [
            left as usize / TILE_CELLS,
            right as usize / TILE_CELLS,
            top as usize / TILE_CELLS,
            bottom as usize / TILE_CELLS,
        ]
    }

    /// A bit for each cell that it has in one of its tiles.
    #[inline(always)]
    pub fn cells_in(self, column: usize, row: usize) -> u64 {
        let [left, right, top, bottom] = self.0;
        let skipped = |first: u16, last: u16, tile: usize| {
            let start = tile * TILE_CELLS;
            (usize::from(first).saturating_sub(start), (start + TILE_CELLS - 1).saturating_sub(last.into()))
        };
        let ((left, right), (top, bottom)) = (skipped(left, right, column), skipped(top, bottom, row));
        let in_row = 0xFF << left & 0xFF >> right;
        (in_row * 0x0101_0101_0101_0101) & u64::MAX << (8 * top) & u64::MAX >> (8 * bottom)
    }
}

impl Footprint {
    /// A bit for each cell of a tile that the ellipse may touch. `corner` is the tile's, from the ellipse's centre.
    ///
    /// Each lane takes a row of cells.
    #[inline(always)]
    pub fn cells_touched<S: Simd>(&self, simd: S, [left, top]: [f32; 2]) -> u64 {
        let last = CELL_SIDE as f32 - 1.0;
        let upper = lane_numbers(simd).to_float::<Floats<S>>() * CELL_SIDE as f32 + top;
        let lower = upper + last;
        let nearest = upper.max(-lower).max(0.0) * self.down;
        let room = -(nearest * nearest) + (self.peak - FAINTEST);
        let (half, per_cell) = (room.max(0.0).sqrt(), (self.across * CELL_SIDE as f32).recip());
        let (from_upper, from_lower) = (upper * -self.shear, lower * -self.shear);
        let first =
            ((from_upper.min(from_lower) - half) * per_cell - (left + last) / CELL_SIDE as f32).ceil();
        let end = ((from_upper.max(from_lower) + half) * per_cell - left / CELL_SIDE as f32).floor() + 1.0;
        let bits = only(room.simd_ge(0.0), (bit_at(end) - bit_at(first)).max(0.0)).to_int::<Ints<S>>();
        let rows = bits.to_array();
        let mut cells = 0;
        for (row, bits) in rows.into_iter().enumerate() {
            cells |= u64::from(bits as u8) << (8 * row);
        }
        cells
    }
}

/// 2 to a whole power, which is first held between 0 and 8.
#[inline(always)]
fn bit_at<S: Simd>(place: Floats<S>) -> Floats<S> {
    ((place.max(0.0).min(TILE_CELLS as f32).to_int::<Ints<S>>() + 127) << 23).bitcast()
}
