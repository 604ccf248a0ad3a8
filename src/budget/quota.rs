//! The time and the memory that a caller allows.

use std::time::{Duration, Instant};

use super::machine;

/// How much time and memory reading or drawing may take.
///
/// By default there is no timeout, and the memory is all that the process can get. Going past either is an error.
///
/// ```
/// use rushlight::{ErrorKind, Quota, Scene, Settings};
///
/// let quota = Quota::default().timeout(std::time::Duration::from_secs(60)).max_memory(200 << 20).from_now();
/// let scene = Scene::open_limited("demo:cube", None, quota)?;
/// let poster = rushlight::render(&scene, &Settings::default().quota(quota).size(16_000, 16_000));
/// assert_eq!(poster.unwrap_err().kind(), ErrorKind::OutOfMemory);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Quota {
    pub(super) timeout: Option<Duration>,
    pub(super) max_memory: Option<u64>,
    /// When the time began to count, and the bytes that the process held when the memory did.
    pub(super) started: Option<Instant>,
    pub(super) held_before: Option<u64>,
}

impl Quota {
    /// Ends the work with [`ErrorKind::TimedOut`](crate::ErrorKind::TimedOut) after this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Ends the work with [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) before the process grows by more
    /// than this many bytes. What its other threads take meanwhile counts too.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Starts to count, so that all the calls that get this quota share it. Otherwise each call has all of it.
    pub fn from_now(self) -> Self {
        Self {
            started: self.started.or_else(|| self.timeout.map(|_| Instant::now())),
            held_before: self.held_before.or_else(|| self.max_memory.map(|_| machine::resident_bytes())),
            ..self
        }
    }

    /// The same memory, with the whole time ahead.
    pub(crate) fn with_new_time(self) -> Self {
        Self { started: None, ..self }.from_now()
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        Some(self.timeout?.saturating_sub(self.started?.elapsed()))
    }
}
