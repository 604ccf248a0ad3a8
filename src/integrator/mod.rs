//! The integrators: from camera rays and their first hits to samples. Engines find those hits and share out the work.

mod context;
pub mod direct;
pub mod first_hit;
pub mod path;

pub use context::{DataOptions, FrameContext, Stats};
