//! Where engines put finished pixels: a picture's floats, or the caller's bytes.

use std::ops::Range;

use super::colour::{BYTE_NUDGE, to_byte};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// No tile is higher.
pub const TILE_ROWS: usize = 64;

/// Floats and RGBA pixels both take four bytes, so one kind of slice holds either.
type Cells<'a> = &'a mut [[u8; 4]];

/// A rectangle of a picture's pixels, stored row after row.
pub struct Canvas<'a> {
    cells: Cells<'a>,
    float_channels: Option<usize>,
    width: usize,
    /// The picture's column and row that this canvas starts at.
    left: usize,
    top: usize,
}

impl<'a> Canvas<'a> {
    pub fn of_bytes(rgba: &'a mut [u8], width: usize) -> Self {
        Self { cells: rgba.as_chunks_mut().0, float_channels: None, width, left: 0, top: 0 }
    }

    pub fn of_floats(values: &'a mut [f32], channels: usize, width: usize) -> Self {
        Self {
            cells: bytemuck::cast_slice_mut(values),
            float_channels: Some(channels),
            width,
            left: 0,
            top: 0,
        }
    }

    /// The same pixels, as those from this column and row of a larger picture.
    pub fn starting_at(self, left: usize, top: usize) -> Self {
        Self { left, top, ..self }
    }

    fn cells_per_row(&self) -> usize {
        self.width * self.float_channels.unwrap_or(1)
    }

    pub fn columns(&self) -> Range<usize> {
        self.left..self.left + self.width
    }

    pub fn rows(&self) -> Range<usize> {
        self.top..self.top + self.cells.len() / self.cells_per_row()
    }

    /// The same canvas, for a while.
    pub fn lent(&mut self) -> Canvas<'_> {
        Canvas { cells: self.cells, ..*self }
    }

    /// How many floats make a pixel, or `None` for RGBA bytes.
    pub fn float_channels(&self) -> Option<usize> {
        self.float_channels
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.cells.as_flattened_mut()
    }

    /// The first `rows` rows, and the rest.
    pub fn split(self, rows: usize) -> (Self, Self) {
        let at = rows * self.cells_per_row();
        let (upper, lower) = self.cells.split_at_mut(at);
        (Self { cells: upper, ..self }, Self { cells: lower, top: self.top + rows, ..self })
    }

    /// A band of at most [`TILE_ROWS`] rows as one tile.
    pub fn into_tile(self) -> Tile<'a> {
        let (columns, rows, length) = (self.columns(), self.rows(), self.cells_per_row());
        let mut lines = self.cells.chunks_exact_mut(length);
        let lines = std::array::from_fn(|_| lines.next().unwrap_or_default());
        Tile { columns, rows, lines, float_channels: self.float_channels }
    }
}

/// A rectangle of a canvas, which one thread has to itself. Coordinates are the whole picture's.
pub struct Tile<'a> {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    lines: [Cells<'a>; TILE_ROWS],
    float_channels: Option<usize>,
}

impl Tile<'_> {
    /// Cuts off and returns all but the first `columns` columns.
    pub fn split_off(&mut self, columns: usize) -> Self {
        let (at, middle) = (columns * self.float_channels.unwrap_or(1), self.columns.start + columns);
        let lines = self.lines.each_mut().map(|line| line.split_off_mut(at..).unwrap_or_default());
        let right = Self { columns: middle..self.columns.end, rows: self.rows.clone(), lines, ..*self };
        self.columns.end = middle;
        right
    }

    /// Writes the eight pixels from (x, y) rightward, or as many as the row still holds.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, x: usize, y: usize, colour: Vec3s<S>, alpha: Floats<S>) {
        let Some(channels) = self.float_channels else { return self.put_bytes((x, y), pack(colour, alpha)) };
        let (line, at) = (&mut *self.lines[y - self.rows.start], x - self.columns.start);
        let planes = [*colour.x, *colour.y, *colour.z, *alpha];
        // Copies of a fixed length are a few shuffles and stores.
        match (channels, &mut line[at * channels..]) {
            (1, cells) if cells.len() >= LANES => return interleave::<1>(&planes, cells),
            (2, cells) if cells.len() >= 2 * LANES => return interleave::<2>(&planes, cells),
            (3, cells) if cells.len() >= 3 * LANES => return interleave::<3>(&planes, cells),
            (4, cells) if cells.len() >= 4 * LANES => return interleave_four(colour, alpha, cells),
            _ => {}
        }
        for (lane, pixel) in line[at * channels..].chunks_exact_mut(channels).take(LANES).enumerate() {
            for (cell, plane) in pixel.iter_mut().zip(&planes) {
                *cell = plane[lane].to_ne_bytes();
            }
        }
    }

    /// Replaces one pixel of data.
    pub fn put_one(&mut self, (x, y): (usize, usize), value: Vec3) {
        let (line, at) = (&mut *self.lines[y - self.rows.start], x - self.columns.start);
        match self.float_channels {
            Some(channels) => {
                line[at * channels..][..channels]
                    .copy_from_slice(&value.to_array().map(f32::to_ne_bytes)[..channels]);
            }
            None => line[at] = value.extend(1.0).to_array().map(to_byte),
        }
    }

    /// As [`put`](Self::put), for a tile that holds both linear light and packed pixels.
    #[inline(always)]
    pub fn put_light<S: Simd>(
        &mut self,
        (x, y): (usize, usize),
        light: Vec3s<S>,
        alpha: Floats<S>,
        packed: Ints<S>,
    ) {
        let cells = self.float_channels.unwrap_or(1);
        if cells == 4 {
            return self.put(x, y, light, packed.bitcast());
        }
        self.put(x, y, light, alpha);
        let pixels =
            self.lines[y - self.rows.start][(x - self.columns.start) * cells..].chunks_exact_mut(cells);
        pixels.zip(*packed).for_each(|(pixel, packed)| pixel[cells - 1] = packed.to_ne_bytes());
    }

    pub fn holds_bytes(&self) -> bool {
        self.float_channels.is_none()
    }

    /// As [`put`](Self::put), for packed pixels and a tile that holds bytes.
    #[inline(always)]
    pub fn put_bytes<S: Simd>(&mut self, (x, y): (usize, usize), packed: Ints<S>) {
        let cells = &mut self.lines[y - self.rows.start][x - self.columns.start..];
        let packed: [[u8; 4]; LANES] = bytemuck::cast(packed.to_array());
        // A copy of fixed length is one store; the other is a call.
        match cells.first_chunk_mut() {
            Some(eight) => *eight = packed,
            None => cells.copy_from_slice(&packed[..cells.len()]),
        }
    }

    /// As [`fill`](Self::fill), for a tile that holds opaque linear light and the packed pixels that show it.
    #[inline(always)]
    pub fn fill_light(&mut self, columns: Range<usize>, rows: Range<usize>, light: Vec3, shown: Vec3) {
        let packed = f32::from_ne_bytes([to_byte(shown.x), to_byte(shown.y), to_byte(shown.z), u8::MAX]);
        self.fill(columns, rows, light.extend(packed).into());
    }

    /// Gives a rectangle of data its zeros.
    #[inline(always)]
    pub fn clear(&mut self, columns: Range<usize>, rows: Range<usize>) {
        self.fill(columns, rows, [0.0, 0.0, 0.0, 1.0]);
    }

    /// Gives a rectangle one colour and alpha.
    #[inline(always)]
    pub fn fill(&mut self, columns: Range<usize>, rows: Range<usize>, rgba: [f32; 4]) {
        let (channels, floats) = (self.float_channels.unwrap_or(1), rgba.map(f32::to_ne_bytes));
        let bytes = [to_byte(rgba[0]), to_byte(rgba[1]), to_byte(rgba[2]), to_byte(rgba[3])];
        for line in &mut self.lines[rows.start - self.rows.start..][..rows.len()] {
            let cells =
                &mut line[(columns.start - self.columns.start) * channels..][..columns.len() * channels];
            match self.float_channels {
                None => fill_cells(cells, bytes),
                Some(1) => cells.fill(floats[0]),
                Some(2) => cells.as_chunks_mut().0.fill([floats[0], floats[1]]),
                Some(3) => cells.as_chunks_mut().0.fill([floats[0], floats[1], floats[2]]),
                Some(_) => cells.as_chunks_mut().0.fill(floats),
            }
        }
    }
}

#[inline(always)]
fn interleave<const CHANNELS: usize>(planes: &[[f32; LANES]; 4], cells: &mut [[u8; 4]]) {
    for (at, cell) in cells[..CHANNELS * LANES].iter_mut().enumerate() {
        *cell = planes[at % CHANNELS][at / CHANNELS].to_ne_bytes();
    }
}

/// As [`interleave`], with shuffles where the compiler would gather.
#[inline(always)]
fn interleave_four<S: Simd>(colour: Vec3s<S>, alpha: Floats<S>, cells: &mut [[u8; 4]]) {
    let (red_blue, green_alpha) = (colour.x.interleave(colour.z), colour.y.interleave(alpha));
    let (first, last) = (red_blue.0.interleave(green_alpha.0), red_blue.1.interleave(green_alpha.1));
    cells[..4 * LANES].copy_from_slice(bytemuck::cast_slice(&[*first.0, *first.1, *last.0, *last.1]));
}

/// Short runs are common, and the standard `fill` is slow to start.
#[inline(always)]
fn fill_cells(cells: &mut [[u8; 4]], value: [u8; 4]) {
    let (eights, rest) = cells.as_chunks_mut();
    let eight: [[u8; 4]; LANES] = bytemuck::cast([u32::from_ne_bytes(value); LANES]);
    eights.iter_mut().for_each(|cells| *cells = eight);
    rest.fill(value);
}

/// The colour and alpha of the first eight RGBA pixels. Any that are missing are zero.
#[inline(always)]
pub fn unpack<S: Simd>(simd: S, pixels: &[[u8; 4]]) -> (Vec3s<S>, Floats<S>) {
    let mut eight = [[0; 4]; LANES];
    match pixels.first_chunk() {
        Some(first) => eight = *first,
        None => eight[..pixels.len()].copy_from_slice(pixels),
    }
    let (colour, alpha) = channels(Ints::load_array(simd, bytemuck::cast(eight)));
    (Vec3s::new(colour.x / 255.0, colour.y / 255.0, colour.z / 255.0), alpha / 255.0)
}

/// The colour and alpha of packed pixels, from 0 to 255.
#[inline(always)]
pub fn channels<S: Simd>(packed: Ints<S>) -> (Vec3s<S>, Floats<S>) {
    let colour = Vec3s::new(
        (packed & 0xFF).to_float(),
        (packed >> 8 & 0xFF).to_float(),
        (packed >> 16 & 0xFF).to_float(),
    );
    (colour, (packed >> 24 & 0xFF).to_float())
}

/// Packing truncates, so this is added to a value that is to be rounded.
pub const HALF_STEP: f32 = 0.49 / 255.0;

/// Eight RGBA pixels, one in each lane.
#[inline(always)]
pub fn pack<S: Simd>(colour: Vec3s<S>, alpha: Floats<S>) -> Ints<S> {
    byte(colour.x) | byte(colour.y) << 8 | byte(colour.z) << 16 | byte(alpha) << 24
}

#[inline(always)]
fn byte<S: Simd>(value: Floats<S>) -> Ints<S> {
    (saturate(value) * 255.0 + BYTE_NUDGE).to_int()
}
