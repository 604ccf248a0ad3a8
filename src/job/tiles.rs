//! Dividing a picture into tiles over threads.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Progress, Workers};
use crate::math::Level;
use crate::picture::Canvas;

/// The means of one render.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub workers: &'a Workers,
    pub level: Level,
    pub progress: &'a Progress,
}

/// A square of the picture, cut short at its right and bottom edges.
pub struct Tile<'a, 'c> {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    band: &'a Mutex<Canvas<'c>>,
}

impl<'c> Tile<'_, 'c> {
    /// The canvas to put this tile's pixels on. Tiles in one row share it, so hold it briefly.
    pub fn canvas(&self) -> MutexGuard<'_, Canvas<'c>> {
        self.band.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job<'_> {
    /// Calls `draw` for each tile of `side` pixels, until the job is cancelled.
    pub fn each_tile(&self, canvas: Canvas<'_>, side: usize, draw: &(impl Fn(&Tile<'_, '_>) + Sync)) {
        let (rows, width) = (canvas.rows(), canvas.columns().end);
        let bands = rows.len().div_ceil(side);
        if bands > 1 {
            let (upper, lower) = canvas.split(bands / 2 * side);
            self.workers.join(|| self.each_tile(upper, side, draw), || self.each_tile(lower, side, draw));
            return;
        }
        let band = Mutex::new(canvas);
        self.workers.each(width.div_ceil(side), |column| {
            if !self.progress.is_cancelled() {
                let columns = column * side..width.min((column + 1) * side);
                draw(&Tile { columns, rows: rows.clone(), band: &band });
            }
        });
    }
}
