//! Pixel buffers, colour and comparison.

mod buffer;
mod canvas;
pub mod colour;
mod compare;
mod environment;
mod region;
mod report;
pub mod tone;

pub use buffer::{Encoding, Picture, RegionInfo};
pub use canvas::{Canvas, Tile, channels, pack, unpack};
pub use compare::Difference;
pub use environment::{Environment, Panorama};
pub use report::Report;
