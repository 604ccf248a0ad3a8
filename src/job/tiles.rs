//! Dividing a picture into tiles over threads.

use super::progress::Progress;
use super::slice::Slice;
use super::workers::Workers;
use crate::error::Result;
use crate::math::Level;
use crate::picture::{Canvas, Tile};

/// What a render runs with: its threads, SIMD level, progress and time slice.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub workers: &'a Workers,
    pub level: Level,
    pub progress: &'a Progress,
    /// `None` draws the whole picture in one go.
    pub slice: Option<&'a Slice<'a>>,
}

impl Job<'_> {
    /// Whether the tile under way may be left unfinished.
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled() || self.slice.is_some_and(|slice| (slice.is_abandoned)())
    }

    /// Calls `draw` in parallel for each tile of this size, clipped to the canvas, until the job is cancelled.
    pub fn each_tile(&self, canvas: Canvas<'_>, size: (usize, usize), draw: &(dyn Fn(&mut Tile<'_>) + Sync)) {
        let bands = canvas.rows().len().div_ceil(size.1);
        if bands > 1 {
            let (upper, lower) = canvas.split(bands / 2 * size.1);
            self.workers.join(|| self.each_tile(upper, size, draw), || self.each_tile(lower, size, draw));
        } else {
            self.each_in_band(&mut canvas.into_tile(), size.0, draw);
        }
    }

    /// Calls `draw` for each band of this many rows in turn, until the job is cancelled or a call fails.
    pub fn each_band(
        &self,
        mut canvas: Canvas<'_>,
        height: usize,
        mut draw: impl FnMut(Canvas<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        while !canvas.rows().is_empty() && outcome.is_ok() && !self.progress.is_cancelled() {
            let (band, rows) = (canvas.rows().start, canvas.rows().len().min(height));
            let upper;
            (upper, canvas) = canvas.split(rows);
            match self.slice {
                // Bands are keyed by a column that no tile has, so the two cannot be confused if the device changes.
                Some(slice) => slice.draw_if_due((usize::MAX, band), || outcome = draw(upper)),
                None => outcome = draw(upper),
            }
        }
        outcome
    }

    fn each_in_band(&self, band: &mut Tile<'_>, width: usize, draw: &(dyn Fn(&mut Tile<'_>) + Sync)) {
        let tiles = band.columns.len().div_ceil(width);
        if tiles > 1 {
            let mut right = band.split_off(tiles / 2 * width);
            self.workers
                .join(|| self.each_in_band(band, width, draw), || self.each_in_band(&mut right, width, draw));
        } else if !self.progress.is_cancelled() {
            match self.slice {
                Some(slice) => slice.draw_if_due((band.columns.start, band.rows.start), || draw(band)),
                None => draw(band),
            }
        }
    }
}
