//! A quota in use.

use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};

use bytesize::ByteSize;

use super::machine;
use super::quota::Quota;
use crate::error::{Diagnostic, Error, ErrorKind, Result};

/// Asking the system takes some microseconds, so it is done only once for so many bytes.
pub(super) const STEP: u64 = 2 << 20;
/// This much stays free for what is too small to be claimed.
const RESERVE: u64 = 48 << 20;

/// The bytes of all the claims in the process. They may not be filled yet, so the system does not know of them.
static PROMISED: AtomicU64 = AtomicU64::new(0);

/// What one read or render may still take. Clones share it.
#[derive(Clone, Default)]
pub struct Budget(Arc<State>);

#[derive(Default)]
struct State {
    quota: Quota,
    /// The sum of the claims since the system was last asked.
    unchecked: AtomicU64,
    refusal: OnceLock<Error>,
}

/// Why the budget has ended some work. It becomes any reader's kind of error, and [`Budget::settle`] restores it.
#[derive(Debug)]
pub struct Refusal(Error);

impl From<Refusal> for Error {
    fn from(Refusal(error): Refusal) -> Self {
        error
    }
}

impl From<Refusal> for String {
    fn from(Refusal(error): Refusal) -> Self {
        error.to_string()
    }
}

impl From<Refusal> for std::io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::other(String::from(refusal))
    }
}

/// Permission to allocate. It keeps other threads from counting on the same memory, so hold it until that is filled.
#[must_use]
#[derive(Default)]
pub struct Claim(u64);

impl Drop for Claim {
    fn drop(&mut self) {
        if self.0 > 0 {
            PROMISED.fetch_sub(self.0, Relaxed);
        }
    }
}

impl Budget {
    pub fn new(quota: Quota) -> Self {
        Self(Arc::new(State { quota: quota.from_now(), ..State::default() }))
    }

    /// Starts again with this quota. An unlimited budget that has refused nothing is reused, to spare each frame an allocation.
    pub fn renew(&mut self, quota: Quota) {
        if [quota, self.0.quota] != [Quota::default(); 2] || self.has_refused() {
            *self = Self::new(quota);
        }
    }

    /// Whether a claim or a check has failed.
    pub fn has_refused(&self) -> bool {
        self.0.refusal.get().is_some()
    }

    /// Whether [`check`](Self::check) would fail.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.has_refused() || (self.0.quota.timeout.is_some() && self.check().is_err())
    }

    /// The items, until the budget is spent. It asks only now and then, so it suits many small steps.
    #[inline(always)]
    pub fn while_it_lasts<'a, T>(&'a self, items: &'a [T]) -> impl Iterator<Item = &'a T> {
        const PER_CHECK: usize = 1024;
        (1..)
            .zip(items)
            .take_while(|(number, _)| number % PER_CHECK != 0 || !self.is_spent())
            .map(|(_, item)| item)
    }

    /// An error if the time is up, or memory has been refused.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.0.quota.time_left().is_some_and(|left| left.is_zero()) {
            return Err(self.time_out());
        }
        self.settle(Ok(())).map_err(Refusal)
    }

    /// The outcome of work, unless something was refused on the way. It may be incomplete then, or blame something else.
    pub fn settle<T>(&self, outcome: Result<T>) -> Result<T> {
        self.0.refusal.get().cloned().map_or(outcome, Err)
    }

    /// Asks for `count` items of `size` bytes. The purpose completes "there is not enough memory for".
    pub fn claim(&self, count: usize, size: usize, purpose: &str) -> Result<Claim, Refusal> {
        self.claim_bytes((count as u64).saturating_mul(size as u64), 0, purpose)
    }

    /// `unfilled` more bytes must be there to be reserved, as when a list doubles.
    pub(super) fn claim_bytes(&self, bytes: u64, unfilled: u64, purpose: &str) -> Result<Claim, Refusal> {
        let is_due = bytes >= STEP || self.0.unchecked.fetch_add(bytes, Relaxed) >= STEP;
        if !is_due {
            return self.settle(Ok(Claim(0))).map_err(Refusal);
        }
        self.0.unchecked.store(0, Relaxed);
        self.check()?;
        // No machine has more, and the sum of the claims cannot overflow.
        let claim = Claim(bytes.min(1 << 50));
        let Some(obstacle) = self.obstacle(PROMISED.fetch_add(claim.0, Relaxed) + claim.0, unfilled) else {
            return Ok(claim);
        };
        let message = format!(
            "there is not enough memory for {purpose}: {} more {obstacle}",
            ByteSize(bytes.max(STEP))
        );
        Err(self.refuse(ErrorKind::OutOfMemory, message))
    }

    /// The largest claim that would be granted now, out of `most`, half of that, a quarter and so on.
    pub fn room_within(&self, most: u64) -> u64 {
        let mut halves = std::iter::successors(Some(most), |bytes| Some(bytes / 2));
        halves
            .find(|bytes| *bytes < STEP || self.obstacle(PROMISED.load(Relaxed) + bytes, 0).is_none())
            .unwrap_or(0)
    }

    /// Whether so many bytes are too few to matter to later claims.
    pub fn is_ample_for(&self, bytes: u64) -> bool {
        bytes < STEP
            || (self.0.quota.max_memory.is_none()
                && (bytes < RESERVE || self.obstacle(16 * bytes, 0).is_none()))
    }

    fn obstacle(&self, bytes: u64, unfilled: u64) -> Option<String> {
        let Quota { max_memory, held_before, .. } = self.0.quota;
        let grown = || machine::resident_bytes().saturating_sub(held_before.unwrap_or(0));
        match max_memory.filter(|&most| grown() + bytes > most) {
            Some(most) => Some(format!("would pass the memory limit of {}", ByteSize(most))),
            None if machine::has_room(bytes + RESERVE, unfilled) => None,
            None => Some("is past the limit of what the process can get".into()),
        }
    }

    /// Refuses work that cannot be stopped and may take minutes, if there is a timeout.
    pub fn allow_endless(&self, work: impl Display) -> Result<(), Refusal> {
        match self.0.quota.timeout {
            Some(_) => {
                Err(self.refuse(ErrorKind::TimedOut, format!("{work} is past the limit under a timeout")))
            }
            None => Ok(()),
        }
    }

    /// Does work that runs other libraries' loops, which cannot be stopped. With a timeout it gets a thread of its own,
    /// which is left to end by itself when the time is up.
    pub fn race<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.check()?;
        let Some(left) = self.0.quota.time_left() else { return work(self) };
        let ((sender, receiver), own) = (mpsc::channel(), self.clone());
        let thread = std::thread::Builder::new()
            .spawn(move || sender.send(work(&own)).is_ok())
            .map_err(|cause| self.refuse(ErrorKind::Io, format!("cannot start a thread: {cause}")))?;
        match receiver.recv_timeout(left) {
            Ok(outcome) => outcome,
            Err(RecvTimeoutError::Timeout) => Err(self.time_out().into()),
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }

    fn time_out(&self) -> Refusal {
        let seconds = self.0.quota.timeout.unwrap_or_default().as_secs_f64();
        self.refuse(ErrorKind::TimedOut, format!("it takes longer than the timeout of {seconds} s"))
    }

    /// Returns the first refusal.
    fn refuse(&self, kind: ErrorKind, message: String) -> Refusal {
        Refusal(self.0.refusal.get_or_init(|| Error::new(kind, Diagnostic::new(message))).clone())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_long_list_is_cut_short_only_when_the_time_is_up() {
        let (items, spent) = (vec![0; 100_000], Budget::new(Quota::default().timeout(Duration::ZERO)));
        assert_eq!(Budget::default().while_it_lasts(&items).count(), items.len());
        assert!(spent.while_it_lasts(&items).count() < 2000 && spent.has_refused());
    }
}
