//! Drawing a picture a few tiles at a time, so that its caller can attend to other things in between.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The first pixels of a picture's finished tiles.
pub type Finished = Mutex<HashSet<(usize, usize)>>;

/// One stretch of work on a picture.
pub struct Slice<'a> {
    finished: &'a Finished,
    /// Once this holds, no tile is started, provided that one has been.
    is_over: &'a (dyn Fn() -> bool + Sync),
    /// Once this holds, even the tiles under way are dropped.
    pub(super) is_abandoned: &'a (dyn Fn() -> bool + Sync),
    has_started: AtomicBool,
    has_left_some: AtomicBool,
}

impl<'a> Slice<'a> {
    pub fn new(
        finished: &'a Finished,
        is_over: &'a (dyn Fn() -> bool + Sync),
        is_abandoned: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        Self { finished, is_over, is_abandoned, has_started: false.into(), has_left_some: false.into() }
    }

    /// Whether the work that it was given to has finished the picture.
    pub fn was_last(&self) -> bool {
        !self.has_left_some.load(Relaxed)
    }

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
        self.has_left_some.store(true, Relaxed);
    }
}
