//! Where a tile's samples lie on the stage, and numbers for each of them.

use std::ops::Range;

use crate::math::lanes::*;
use crate::math::lattice::SUBPIXELS;
use crate::math::{DVec2, Vec3, Vec3s};
use crate::picture::Tile;
pub use crate::stage_setup::TILE;

pub const CELLS: usize = TILE * TILE;

/// One sample of each pixel of a tile, on the stage.
pub struct Place {
    pub first: DVec2,
    /// From one to the next.
    pub pixel: DVec2,
    pub columns: usize,
    pub rows: usize,
}

impl Place {
    pub fn new(tile: &Tile<'_>, steps: [i32; 2], pixel: DVec2) -> Self {
        let corner = DVec2::new(tile.columns.start as f64, tile.rows.start as f64);
        let first = (corner + DVec2::from(steps.map(f64::from)) / f64::from(SUBPIXELS)) * pixel;
        Self { first, pixel, columns: tile.columns.len(), rows: tile.rows.len() }
    }

    /// The columns, from a multiple of eight, and the rows that hold a box's samples.
    pub fn under(&self, [low, high]: [DVec2; 2]) -> [Range<usize>; 2] {
        let (first, end) = ((low - self.first) / self.pixel, (high - self.first) / self.pixel + 2.0);
        [
            first.x as usize / LANES * LANES..self.columns.min(end.x as usize),
            first.y as usize..self.rows.min(end.y as usize),
        ]
    }
}

/// The eight columns from this one onward.
#[inline(always)]
pub fn columns_from<S: Simd>(simd: S, column: usize) -> Floats<S> {
    (lane_numbers(simd) + column as i32).to_float()
}

/// Three numbers for each pixel of a tile, in groups of eight pixels.
pub struct Planes(Box<[Group; CELLS / LANES]>);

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
        Self(Box::new([Group([[0.0; LANES]; 3]); CELLS / LANES]))
    }
}

impl Planes {
    #[inline(always)]
    pub fn groups(&self) -> &[Group; CELLS / LANES] {
        &self.0
    }

    #[inline(always)]
    pub fn groups_mut(&mut self) -> &mut [Group; CELLS / LANES] {
        &mut self.0
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        self.0[at % CELLS / LANES].get(simd)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, at: usize, value: Vec3s<S>) {
        self.0[at % CELLS / LANES].set(value);
    }

    #[inline(always)]
    pub fn fill(&mut self, value: Vec3) {
        self.0.fill(Group([[value.x; LANES], [value.y; LANES], [value.z; LANES]]));
    }
}
