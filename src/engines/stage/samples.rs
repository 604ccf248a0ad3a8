//! Where a tile's samples lie on the stage, and planes that hold a value for each.

use std::ops::Range;

use crate::math::lanes::*;
use crate::math::lattice::SUBPIXELS;
use crate::math::{DVec2, Vec3, Vec3s};
use crate::picture::Tile;
pub use crate::stage_setup::TILE;

pub const TILE_PIXELS: usize = TILE * TILE;

/// A regular grid with one sample in each pixel of a tile, in stage units.
pub struct SampleGrid {
    pub first: DVec2,
    /// The spacing of the samples.
    pub pixel: DVec2,
    pub columns: usize,
    pub rows: usize,
}

impl SampleGrid {
    pub fn new(tile: &Tile<'_>, subpixel: [i32; 2], pixel: DVec2) -> Self {
        let corner = DVec2::new(tile.columns.start as f64, tile.rows.start as f64);
        let first = (corner + DVec2::from(subpixel.map(f64::from)) / f64::from(SUBPIXELS)) * pixel;
        Self { first, pixel, columns: tile.columns.len(), rows: tile.rows.len() }
    }

    /// The columns, starting at a multiple of eight, and the rows whose samples may lie in a box.
    pub fn under(&self, [low, high]: [DVec2; 2]) -> [Range<usize>; 2] {
        let (first, end) = ((low - self.first) / self.pixel, (high - self.first) / self.pixel + 2.0);
        [
            first.x as usize / LANES * LANES..self.columns.min(end.x as usize),
            first.y as usize..self.rows.min(end.y as usize),
        ]
    }
}

/// The indices of the eight columns from this one onward.
#[inline(always)]
pub fn columns_from<S: Simd>(simd: S, column: usize) -> Floats<S> {
    (lane_numbers(simd) + column as i32).to_float()
}

/// Three floats for each pixel of a tile, as a structure of arrays in groups of eight pixels.
pub struct Planes(Box<[Group; TILE_PIXELS / LANES]>);

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Group([[f32; LANES]; 3]);

impl Group {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> Vec3s<S> {
        Vec3s::load(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, value: Vec3s<S>) {
        self.0 = value.to_arrays();
    }
}

impl Default for Planes {
    #[inline(never)]
    fn default() -> Self {
        Self(Box::new([Group([[0.0; LANES]; 3]); TILE_PIXELS / LANES]))
    }
}

impl Planes {
    #[inline(always)]
    pub fn groups(&self) -> &[Group; TILE_PIXELS / LANES] {
        &self.0
    }

    #[inline(always)]
    pub fn groups_mut(&mut self) -> &mut [Group; TILE_PIXELS / LANES] {
        &mut self.0
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        self.0[at % TILE_PIXELS / LANES].get(simd)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, at: usize, value: Vec3s<S>) {
        self.0[at % TILE_PIXELS / LANES].set(value);
    }

    #[inline(always)]
    pub fn fill(&mut self, value: Vec3) {
        self.0.fill(Group([[value.x; LANES], [value.y; LANES], [value.z; LANES]]));
    }
}
