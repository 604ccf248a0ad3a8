//! Sharing the work: threads, tiles, progress and cancelling.

mod adapter;
mod progress;
mod slice;
mod tiles;
mod workers;

pub use adapter::Adapter;
pub use progress::Progress;
pub use slice::{Finished, Slice};
pub use tiles::Job;
pub use workers::{PerWorker, Workers};
