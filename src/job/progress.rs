//! Watching and stopping a render from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Diagnostic, Error, ErrorKind, Result};

/// A handle on a [`Renderer`](crate::Renderer)'s work. Clones share one state, and can be sent to other threads.
///
/// ```
/// use rushlight::{ErrorKind, Renderer, Scene, Settings};
///
/// let (scene, settings) = (Scene::open("demo:cube")?, Settings::default().size(40, 30));
/// let mut renderer = Renderer::new();
/// let progress = renderer.progress();
/// progress.cancel();
/// assert_eq!(renderer.render(&scene, &settings).unwrap_err().kind(), ErrorKind::Cancelled);
/// progress.cancel();
/// assert!(renderer.render(&scene, &settings).is_ok(), "that was too late");
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    state: Arc<State>,
    /// The phase in which the renderer gave it out.
    issued: u64,
    /// Whether it leaves the counting of work to another handle.
    is_muted: bool,
}

#[derive(Debug, Default)]
struct State {
    done: AtomicU64,
    total: AtomicU64,
    /// It grows when a render starts and when it ends, so it is odd during one.
    phase: AtomicU64,
    /// The phases of the latest renders that were cancelled and stopped.
    cancelled: AtomicU64,
    stopped: AtomicU64,
}

impl Progress {
    /// How much of the current or last render is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.state.done.load(Relaxed) as f64 / self.state.total.load(Relaxed).max(1) as f64).min(1.0)
    }

    /// Ends the render in progress with [`ErrorKind::Cancelled`]. Later renders run as usual.
    ///
    /// If none has started since the renderer gave out this handle, it ends the first that does. If one has come and
    /// gone, the call is too late and does nothing.
    pub fn cancel(&self) {
        self.state.cancelled.fetch_max(self.aim(), Relaxed);
    }

    /// Makes the path tracer finish, with the samples that it has, the render that [`cancel`](Self::cancel) would end.
    /// The picture's [`Report::is_partial`](crate::Report::is_partial) then says so.
    pub fn stop(&self) {
        self.state.stopped.fetch_max(self.aim(), Relaxed);
    }

    /// The phase of the render that a request is for, or 0 for none.
    fn aim(&self) -> u64 {
        let phase = self.state.phase.load(Relaxed);
        if phase % 2 == 1 || phase == self.issued { phase | 1 } else { 0 }
    }

    pub(crate) fn issue(&self) -> Self {
        Self { issued: self.state.phase.load(Relaxed), ..self.clone() }
    }

    /// For one of several pictures that are drawn side by side.
    pub(crate) fn muted(&self) -> Self {
        Self { is_muted: true, ..self.clone() }
    }

    /// Does one render's work.
    pub(crate) fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let phase = self.state.phase.fetch_or(1, Relaxed) | 1;
        let outcome = work();
        self.state.phase.store(phase + 1, Relaxed);
        outcome
    }

    pub(crate) fn start(&self, total: u64) {
        if !self.is_muted {
            self.state.done.store(0, Relaxed);
            self.state.total.store(total, Relaxed);
        }
    }

    pub(crate) fn advance(&self, work: u64) {
        if !self.is_muted {
            self.state.done.fetch_add(work, Relaxed);
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.state.stopped.load(Relaxed) == self.state.phase.load(Relaxed) | 1
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.state.cancelled.load(Relaxed) == self.state.phase.load(Relaxed) | 1
    }

    /// An error if the render was cancelled.
    pub(crate) fn outcome(&self) -> Result<()> {
        match self.is_cancelled() {
            true => Err(Error::new(ErrorKind::Cancelled, Diagnostic::new("the render was cancelled"))),
            false => Ok(()),
        }
    }
}
