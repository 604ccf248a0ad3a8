//! What lies in front of the surfaces that an engine finds: splats, edges, eye-dome shading and lettering.
//!
//! It holds display values, so no tone map touches it.

use std::ops::Range;

use fearless_simd::f32x4;

use crate::budget::{Budget, Refusal};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

pub const CELL_SIDE: usize = 4;
/// A tile has so many cells along each side, so that one `u64` has a bit for each.
pub const TILE_CELLS: usize = 8;
pub const TILE_SIDE: usize = CELL_SIDE * TILE_CELLS;

/// A square of pixels, row by row: the red, green and blue that are added, and the share that shows of what is behind.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Cell(pub [[f32; CELL_SIDE * CELL_SIDE]; 4]);

/// A tile's cells, row by row.
pub type Layer = [Cell; TILE_CELLS * TILE_CELLS];

/// Whole tiles over a part of the picture.
#[derive(Default)]
pub struct Overlay {
    /// Among the tiles of the whole picture.
    columns: Range<usize>,
    rows: Range<usize>,
    /// Row by row.
    pub tiles: Vec<OverlayTile>,
}

#[derive(Default)]
pub struct OverlayTile {
    /// Its first pixel.
    pub corner: [usize; 2],
    /// None if it is clear. The first lies over the background, and the last over surfaces.
    pub layers: Vec<Layer>,
}

impl Cell {
    pub const CLEAR: Self = Self([[0.0; _], [0.0; _], [0.0; _], [1.0; _]]);
}

impl Overlay {
    /// Makes it clear over these columns and rows of pixels. It keeps its memory.
    pub fn clear(
        &mut self,
        pixels: &[Range<usize>; 2],
        layers: usize,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        [self.columns, self.rows] =
            pixels.clone().map(|run| run.start / TILE_SIDE..run.end.div_ceil(TILE_SIDE));
        let count = self.columns.len() * self.rows.len();
        drop(budget.claim(
            count.saturating_sub(self.tiles.len()),
            layers * size_of::<Layer>(),
            "the overlay",
        )?);
        self.tiles.resize_with(count, OverlayTile::default);
        for (number, tile) in self.tiles.iter_mut().enumerate() {
            let (column, row) = (number % self.columns.len(), number / self.columns.len());
            tile.corner = [self.columns.start + column, self.rows.start + row].map(|tiles| tiles * TILE_SIDE);
            tile.layers.clear();
        }
        Ok(())
    }

    /// The columns and the rows of pixels that it covers, which may go past the picture's.
    pub fn pixels(&self) -> [Range<usize>; 2] {
        [&self.columns, &self.rows].map(|tiles| tiles.start * TILE_SIDE..tiles.end * TILE_SIDE)
    }

    /// The number of the tile that has this pixel.
    #[inline(always)]
    pub fn tile_at(&self, (x, y): (usize, usize)) -> usize {
        (y / TILE_SIDE - self.rows.start) * self.columns.len() + x / TILE_SIDE - self.columns.start
    }

    /// Lays a colour of this opacity over a pixel of the picture, if it has that pixel.
    pub fn paint(&mut self, place @ (x, y): (usize, usize), colour: Vec3, opacity: f32) {
        if self.columns.contains(&(x / TILE_SIDE)) && self.rows.contains(&(y / TILE_SIDE)) {
            let tile = self.tile_at(place);
            self.tiles[tile].paint(place, colour, opacity);
        }
    }

    #[inline(always)]
    pub fn layers_at(&self, place: (usize, usize)) -> &[Layer] {
        &self.tiles[self.tile_at(place)].layers
    }
}

impl OverlayTile {
    /// Gives it so many layers, if it has fewer.
    pub fn provide(&mut self, layers: usize) {
        self.layers.reserve_exact(layers.saturating_sub(self.layers.len()));
        while self.layers.len() < layers {
            self.layers.push(self.layers.first().copied().unwrap_or([Cell::CLEAR; _]));
        }
    }

    /// Takes this share of the light from the surface at one of its pixels.
    pub fn shade_surface(&mut self, place: (usize, usize), lost: f32) {
        self.provide(2);
        let (cell, at) = cell_of(place);
        self.layers[1][cell].0[3][at] *= 1.0 - lost;
    }

    /// Lays a colour of this opacity over one of its pixels.
    pub fn paint(&mut self, place: (usize, usize), colour: Vec3, opacity: f32) {
        self.provide(1);
        let ((cell, at), paint) = (cell_of(place), (colour * opacity).extend(0.0).to_array());
        for layer in &mut self.layers {
            let channels = layer[cell].0.iter_mut().zip(paint);
            channels.for_each(|(channel, added)| channel[at] = channel[at] * (1.0 - opacity) + added);
        }
    }
}

/// Which cell of its tile a pixel is in, and which pixel of that cell it is.
#[inline(always)]
pub fn cell_of((x, y): (usize, usize)) -> (usize, usize) {
    (
        y % TILE_SIDE / CELL_SIDE * TILE_CELLS + x % TILE_SIDE / CELL_SIDE,
        y % CELL_SIDE * CELL_SIDE + x % CELL_SIDE,
    )
}

/// What a layer adds to the eight pixels from a multiple of eight rightward, and the share that it lets through.
#[inline(always)]
pub fn row_of<S: Simd>(simd: S, layer: &Layer, place: (usize, usize)) -> (Vec3s<S>, Floats<S>) {
    let ((cell, at), mut channels) = (cell_of(place), [floats(simd, 0.0); 4]);
    for (number, channel) in channels.iter_mut().enumerate() {
        let left = f32x4::from_slice(simd, &layer[cell].0[number][at..at + CELL_SIDE]);
        *channel = left.combine(f32x4::from_slice(simd, &layer[cell + 1].0[number][at..at + CELL_SIDE]));
    }
    (Vec3s::new(channels[0], channels[1], channels[2]), channels[3])
}
