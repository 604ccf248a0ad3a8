//! Dividing a picture into tiles over threads.

use arrayvec::ArrayVec;

use super::progress::Progress;
use super::slice::Slice;
use super::workers::Workers;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::Level;
use crate::picture::{Canvas, Tile};

type Draw<'a> = &'a (dyn Fn(&mut [Tile<'_>]) + Sync);

/// What a render runs with: its threads, SIMD level, progress, budget and time slice.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub workers: &'a Workers,
    pub level: Level,
    pub progress: &'a Progress,
    pub budget: &'a Budget,
    /// `None` draws the whole picture in one go.
    pub slice: Option<&'a Slice<'a>>,
}

impl Job<'_> {
    /// An error if the render was cancelled, or is out of time or memory.
    pub fn check(&self) -> Result<()> {
        self.budget.check()?;
        self.progress.outcome()
    }

    /// Whether [`check`](Self::check) would fail.
    pub fn has_ended(&self) -> bool {
        self.progress.is_cancelled() || self.budget.is_spent()
    }

    /// Whether the tile under way may be left unfinished.
    pub fn is_cancelled(&self) -> bool {
        self.has_ended() || self.slice.is_some_and(|slice| (slice.is_abandoned)())
    }

    /// Calls `draw` in parallel for each tile of this size, clipped to the canvas, until the job is cancelled.
    pub fn each_tile(&self, canvas: Canvas<'_>, size: (usize, usize), draw: &(dyn Fn(&mut Tile<'_>) + Sync)) {
        self.each_in_rows(ArrayVec::from([canvas]), size, &|tiles| draw(&mut tiles[0]));
    }

    /// The same for one or more canvases that cover the same pixels. `draw` gets a tile of each.
    pub fn each_tile_of_all<const N: usize>(
        &self,
        mut canvases: ArrayVec<Canvas<'_>, N>,
        size: (usize, usize),
        draw: Draw<'_>,
    ) {
        // Tiles are large, so a single canvas does not pay for moving room for more.
        match canvases.len() {
            1 => self.each_in_rows(ArrayVec::from([canvases.remove(0)]), size, draw),
            _ => self.each_in_rows(canvases, size, draw),
        }
    }

    fn each_in_rows<const N: usize>(
        &self,
        canvases: ArrayVec<Canvas<'_>, N>,
        size: (usize, usize),
        draw: Draw<'_>,
    ) {
        let bands = canvases[0].rows().len().div_ceil(size.1);
        if bands > 1 {
            let (upper, lower): (ArrayVec<_, N>, ArrayVec<_, N>) =
                canvases.into_iter().map(|canvas| canvas.split(bands / 2 * size.1)).unzip();
            self.workers
                .join(|| self.each_in_rows(upper, size, draw), || self.each_in_rows(lower, size, draw));
        } else {
            let mut band: ArrayVec<_, N> = canvases.into_iter().map(Canvas::into_tile).collect();
            self.each_in_band::<N>(&mut band, size.0, draw);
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
        while !canvas.rows().is_empty() && outcome.is_ok() && !self.has_ended() {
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

    fn each_in_band<const N: usize>(&self, band: &mut [Tile<'_>], width: usize, draw: Draw<'_>) {
        let (tiles, corner) =
            (band[0].columns.len().div_ceil(width), (band[0].columns.start, band[0].rows.start));
        if tiles > 1 {
            let mut right: ArrayVec<_, N> =
                band.iter_mut().map(|tile| tile.split_off(tiles / 2 * width)).collect();
            self.workers.join(
                || self.each_in_band::<N>(band, width, draw),
                || self.each_in_band::<N>(&mut right, width, draw),
            );
        } else if !self.has_ended() {
            match self.slice {
                Some(slice) if !slice.wants(corner) => {}
                Some(slice) => slice.draw_if_due(corner, || draw(band)),
                None => draw(band),
            }
        }
    }
}
