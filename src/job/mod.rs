//! What to draw with, and sharing the work: settings, threads, tiles, progress and cancelling.

mod adapter;
mod progress;
mod settings;
mod slice;
mod tiles;
mod workers;

pub use adapter::Adapter;
pub use progress::Progress;
pub use settings::{Device, Engine, Pass, Settings, Shading};
pub use slice::{Finished, Slice};
pub use tiles::Job;
pub use workers::{PerWorker, Workers};
