//! The engines. They differ in how they find the first hit and how far they follow light; none imports another.

pub mod diagram;
pub mod drafting;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod ground;
pub mod path;
pub mod raster;
pub mod splats;
pub mod stage;
pub mod starfield;
pub mod whitted;
mod work;

pub use work::Work;
