//! Time slicing: drawing a picture a few tiles at a time, so that the caller can handle other work in between.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The tiles of a picture that are finished, each known by its top left pixel.
pub type Finished = Mutex<HashSet<(usize, usize)>>;

/// One time slice of work on a picture.
pub struct Slice<'a> {
    finished: &'a Finished,
    /// Once this returns true, no further tile is started. A slice always starts at least one, so that it makes
    /// progress.
    is_over: &'a (dyn Fn() -> bool + Sync),
    /// Once this returns true, even the tiles under way are dropped.
    pub(super) is_abandoned: &'a (dyn Fn() -> bool + Sync),
    /// The left, top, width and height of the part of the picture whose tiles are wanted.
    area: [u32; 4],
    has_started: AtomicBool,
    has_skipped_tiles: AtomicBool,
}

impl<'a> Slice<'a> {
    pub fn new(
        finished: &'a Finished,
        is_over: &'a (dyn Fn() -> bool + Sync),
        is_abandoned: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        Self {
            finished,
            is_over,
            is_abandoned,
            area: [0, 0, u32::MAX, u32::MAX],
            has_started: false.into(),
            has_skipped_tiles: false.into(),
        }
    }

    /// Leaves out the tiles that start outside this area.
    pub fn within(self, area: [u32; 4]) -> Self {
        Self { area, ..self }
    }

    /// Notes that work other than tiles is left for a later slice.
    pub fn postpone(&self) {
        self.has_skipped_tiles.store(true, Relaxed);
    }

    pub(super) fn wants(&self, (x, y): (usize, usize)) -> bool {
        let [left, top, width, height] = self.area.map(|number| number as usize);
        x.wrapping_sub(left) < width && y.wrapping_sub(top) < height
    }

    /// Whether the picture is complete, after a render with this slice.
    pub fn was_last(&self) -> bool {
        !self.has_skipped_tiles.load(Relaxed)
    }

    /// Draws a tile unless it is already finished or the slice has ended.
    pub(super) fn draw_if_due(&self, tile: (usize, usize), draw: impl FnOnce()) {
        let finished = || self.finished.lock().unwrap_or_else(PoisonError::into_inner);
        if finished().contains(&tile) {
            return;
        }
        if !(self.has_started.swap(true, Relaxed) && (self.is_over)() || (self.is_abandoned)()) {
            draw();
            if !(self.is_abandoned)() {
                finished().insert(tile);
                return;
            }
        }
        self.postpone();
    }
}
