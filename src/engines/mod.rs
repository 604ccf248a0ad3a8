//! The engines. They differ in how they find the first hit and how far they follow light; none imports another.

pub mod diagram;
#[cfg(feature = "gpu")]
pub mod gpu;
mod layers;
pub mod path;
pub mod raster;
mod shot;
pub mod stage;
pub mod starfield;
pub mod whitted;

use layers::Follower;
pub use shot::{Shot, Tally};

use crate::stage_setup::{DiagramContext, StageContext};

/// A frame that more than one device can draw.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    Whitted(&'a Shot<'a>, &'a Tally),
    Stage(&'a StageContext<'a>),
    Diagram(&'a DiagramContext<'a>),
}
