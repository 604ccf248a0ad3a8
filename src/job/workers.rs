//! The thread pool, and scratch memory for each thread.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::budget::most_threads;
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::limits;

/// A private pool, which leaves the caller's global rayon pool alone. With one worker there is no pool, and work
/// runs on the calling thread.
#[derive(Default)]
pub struct Workers(Option<ThreadPool>);

impl Workers {
    /// Resolves a thread count, in which 0 means one per core. It is lowered to what the address space has room for.
    pub fn count_for(threads: usize) -> Result<usize> {
        if threads > limits::THREADS {
            return Err(Error::settings(format!(
                "{threads} threads are past the limit of {}",
                limits::THREADS
            )));
        }
        Ok(most_threads().min(if threads == 0 { *CORES } else { threads }))
    }

    pub fn resize(&mut self, threads: usize) -> Result<()> {
        let count = Self::count_for(threads)?;
        if count != self.count() {
            let pool = (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build());
            self.0 = pool.transpose().map_err(|cause| {
                Error::new(ErrorKind::Io, Diagnostic::new(format!("cannot start {count} threads: {cause}")))
            })?;
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    pub fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match &self.0 {
            Some(pool) => pool.join(a, b),
            None => (a(), b()),
        }
    }

    /// Calls `work` in parallel with each chunk of `length` items, and the index of the chunk's first item.
    pub fn each_run<T: Send>(
        &self,
        items: &mut [T],
        length: usize,
        work: impl Fn(usize, &mut [T]) + Send + Sync,
    ) {
        let work = |(chunk, items)| work(chunk * length, items);
        match &self.0 {
            Some(pool) if items.len() > length => {
                pool.install(|| items.par_chunks_mut(length).enumerate().with_max_len(1).for_each(work));
            }
            _ => items.chunks_mut(length).enumerate().for_each(work),
        }
    }
}

/// Cached, because finding it out reads system files.
static CORES: std::sync::LazyLock<usize> =
    std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// Scratch memory for each worker, kept between frames.
#[derive(Default)]
pub struct PerWorker<T>(Vec<Mutex<T>>);

impl<T: Default> PerWorker<T> {
    pub fn provide_for(&mut self, workers: &Workers) {
        self.0.resize_with(workers.count(), Mutex::default);
    }

    /// The calling worker's scratch. Do not fork work while holding it: a stolen task would lock it again and
    /// deadlock.
    pub fn mine(&self, workers: &Workers) -> MutexGuard<'_, T> {
        let index = workers.0.as_ref().and_then(ThreadPool::current_thread_index).unwrap_or(0);
        self.0[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
