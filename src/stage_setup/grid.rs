//! Binning boxes into the tiles of a picture.

use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::math::DVec2;

/// A tile's side in pixels. One row of a tile fits the bits of a `u64`.
pub const TILE: usize = 64;

/// For each tile, the indices of the boxes that overlap it, in ascending order.
#[derive(Default)]
pub struct TileGrid {
    lists: Vec<Vec<u32>>,
    shape: [usize; 2],
    /// A tile's size in stage units.
    tile_size: DVec2,
}

impl TileGrid {
    pub fn fill(
        &mut self,
        (width, height): (u32, u32),
        pixel: DVec2,
        boxes: impl Iterator<Item = [DVec2; 2]>,
        budget: &Budget,
    ) -> Result<()> {
        (self.shape, self.tile_size) =
            ([width, height].map(|side| (side as usize).div_ceil(TILE)), pixel * TILE as f64);
        self.lists.resize_with(self.shape[0] * self.shape[1], Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        let mut meter = Meter::new(budget, "the stage's tiles");
        for (index, bounds) in (0..).zip(boxes) {
            for tile in self.tiles_under(bounds) {
                meter.add(size_of::<u32>())?;
                self.lists[tile].push(index);
            }
        }
        Ok(())
    }

    pub fn tiles_under(&self, [low, high]: [DVec2; 2]) -> impl Iterator<Item = usize> + use<> {
        let (first, end, shape) = (low / self.tile_size, high / self.tile_size + 1.0, self.shape);
        let span = move |axis: usize| first[axis] as usize..(end[axis] as usize).min(shape[axis]);
        span(1).flat_map(move |row| span(0).map(move |column| row * shape[0] + column))
    }

    pub fn tiles(&self) -> usize {
        self.lists.len()
    }

    pub fn tiles_across(&self) -> usize {
        self.shape[0]
    }

    pub fn tile_at(&self, x: usize, y: usize) -> usize {
        y / TILE * self.shape[0] + x / TILE
    }

    pub fn of(&self, tile: usize) -> &[u32] {
        &self.lists[tile]
    }
}
