//! Pixel buffers, their cameras, colour and comparison.

mod buffer;
pub mod camera;
mod canvas;
pub mod colour;
mod colour_map;
mod compare;
mod environment;
mod false_colour;
pub mod lettering;
mod optics;
mod panorama;
mod region;
mod report;
mod sky;
mod studio;
pub mod tone;
mod tone_map;

pub use buffer::{Encoding, Picture, RegionInfo};
pub use camera::Camera;
pub use canvas::{Canvas, HALF_STEP, Tile, channels, pack, unpack};
pub use colour_map::ColourMap;
pub use compare::Difference;
pub use environment::Environment;
pub use optics::{Lens, Optics};
pub use panorama::{Panorama, Sun};
pub use report::Report;
pub use tone_map::ToneMap;
