//! The engines. They differ in how they find the first hit and how far they follow light; none imports another.

pub mod raster;
mod shot;
pub mod whitted;

pub use shot::{Shot, Tally};
