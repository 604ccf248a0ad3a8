//! The film: the planes that a render fills, and the last stage, which turns sums of samples into pixels.

mod ground_layer;
mod matte;
mod planes;
mod resolver;

pub use ground_layer::GroundLayer;
pub use planes::{Film, Sharing, Sweep, SweepKind};
pub use resolver::Resolver;
