//! Watching and stopping a render from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Diagnostic, Error, ErrorKind, Result};

/// A handle on a [`Renderer`](crate::Renderer)'s work. Clones share one state, and can be sent to other threads.
///
/// ```
/// use rushlight::{ErrorKind, Renderer, Scene, Settings};
///
/// let mut renderer = Renderer::new();
/// let progress = renderer.progress();
/// std::thread::spawn(move || progress.cancel()).join().unwrap();
/// let outcome = renderer.render(&Scene::open("demo:cube")?, &Settings::default());
/// assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    stopped: AtomicBool,
}

impl Progress {
    /// How much of the current or last render is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.0.done.load(Relaxed) as f64 / self.0.total.load(Relaxed).max(1) as f64).min(1.0)
    }

    /// Stops the render in progress, or else the next one, with [`ErrorKind::Cancelled`].
    /// Later renders run as usual.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Makes the path tracer finish the render in progress, or else the next one, with the samples that it has.
    /// The picture's [`Report::is_partial`](crate::Report::is_partial) then says so.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// Returns whether a stop was requested, and clears the request.
    pub(crate) fn take_stop(&self) -> bool {
        self.0.stopped.swap(false, Relaxed)
    }

    pub(crate) fn start(&self, total: u64) {
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, work: u64) {
        self.0.done.fetch_add(work, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// An error if the render was cancelled. It clears the request.
    pub(crate) fn outcome(&self) -> Result<()> {
        if self.0.cancelled.swap(false, Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, Diagnostic::new("the render was cancelled")));
        }
        Ok(())
    }
}
