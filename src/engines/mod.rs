//! The engines. They differ in how they find the first hit and how far they follow light; none imports another.

pub mod diagram;
mod film;
#[cfg(feature = "gpu")]
pub mod gpu;
mod layers;
pub mod path;
pub mod raster;
mod shot;
pub mod stage;
pub mod staging;
pub mod whitted;

pub use film::Film;
use layers::Follower;
pub use shot::{Shot, Tally};

/// A frame that more than one device can draw.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    Whitted(&'a Shot<'a>, &'a Tally),
    Stage(&'a staging::Sheet<'a>),
    Diagram(&'a staging::Figure<'a>),
}
