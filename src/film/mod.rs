//! The film: the planes that a render fills, and the last stage, which turns sums of samples into pixels.

mod planes;
mod resolver;

pub use planes::{Film, Sharing, Sweep, SweepKind};
pub use resolver::Resolver;
