//! Ending a picture early, at its deadline or when it is stopped.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::job::Job;

/// Once it is time to stop, tiles that have no sample yet may try for one for this long.
const GRACE: Duration = Duration::from_millis(700);

/// When the picture is to be finished with the samples that it has.
pub struct Ending<'a> {
    pub deadline: Option<Instant>,
    job: Job<'a>,
    /// When a thread first saw that.
    noticed: OnceLock<Instant>,
}

impl<'a> Ending<'a> {
    pub fn new(time: Option<Duration>, job: Job<'a>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline, job, noticed: OnceLock::new() }
    }

    pub fn is_late(&self) -> bool {
        let is_late = self.job.progress.is_stopped()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late {
            self.noticed.get_or_init(Instant::now);
        }
        is_late
    }

    /// Whether even the batch under way is dropped.
    pub fn is_over(&self) -> bool {
        self.job.is_cancelled()
            || (self.is_late() && self.noticed.get().is_some_and(|at| at.elapsed() > GRACE))
    }
}
