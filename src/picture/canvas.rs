//! Where engines put finished pixels: a picture's floats, or the caller's bytes.

use super::colour::BYTE_NUDGE;
use crate::math::Vec3s;
use crate::math::lanes::*;

/// Whole rows of pixels, which is a picture or a band of one.
pub struct Canvas<'a> {
    /// Floats and RGBA pixels both take four bytes, so one kind of slice holds either.
    cells: &'a mut [[u8; 4]],
    /// How many floats make a pixel, or `None` for RGBA bytes.
    float_channels: Option<usize>,
    width: usize,
    /// The picture's row that this canvas starts at.
    top: usize,
}

impl<'a> Canvas<'a> {
    pub fn of_bytes(rgba: &'a mut [u8], width: usize) -> Self {
        Self { cells: rgba.as_chunks_mut().0, float_channels: None, width, top: 0 }
    }

    pub fn of_floats(values: &'a mut [f32], channels: usize, width: usize) -> Self {
        Self { cells: bytemuck::cast_slice_mut(values), float_channels: Some(channels), width, top: 0 }
    }

    fn cells_per_row(&self) -> usize {
        self.width * self.float_channels.unwrap_or(1)
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.width
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        self.top..self.top + self.cells.len() / self.cells_per_row()
    }

    /// The first `rows` rows, and the rest.
    pub fn split(self, rows: usize) -> (Self, Self) {
        let at = rows * self.cells_per_row();
        let (upper, lower) = self.cells.split_at_mut(at);
        (Self { cells: upper, ..self }, Self { cells: lower, top: self.top + rows, ..self })
    }

    /// Writes the eight pixels from (x, y) rightward, or as many as the row still holds.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, x: usize, y: usize, colour: Vec3s<S>, alpha: Floats<S>) {
        let (at, count) = ((y - self.top) * self.width + x, (self.width - x).min(LANES));
        let Some(channels) = self.float_channels else {
            let packed = byte(colour.x) | byte(colour.y) << 8 | byte(colour.z) << 16 | byte(alpha) << 24;
            let packed = packed.to_array().map(i32::to_le_bytes);
            // A copy of fixed length is one store; the other is a call.
            match count {
                LANES => self.cells[at..at + LANES].copy_from_slice(&packed),
                _ => self.cells[at..at + count].copy_from_slice(&packed[..count]),
            }
            return;
        };
        let planes = [*colour.x, *colour.y, *colour.z, *alpha];
        for (lane, pixel) in self.cells[at * channels..].chunks_exact_mut(channels).take(count).enumerate() {
            for (cell, plane) in pixel.iter_mut().zip(&planes) {
                *cell = plane[lane].to_ne_bytes();
            }
        }
    }
}

#[inline(always)]
fn byte<S: Simd>(value: Floats<S>) -> Ints<S> {
    (saturate(value) * 255.0 + BYTE_NUDGE).to_int()
}
