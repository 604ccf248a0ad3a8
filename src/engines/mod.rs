//! The engines. They differ in how they find the first hit and how far they follow light; none imports another.

pub mod diagram;
mod film;
mod layers;
pub mod path;
pub mod raster;
mod shot;
pub mod stage;
pub mod whitted;

pub use film::Film;
use layers::Follower;
pub use shot::{Shot, Tally};
