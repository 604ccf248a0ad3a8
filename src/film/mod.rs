//! The film: the planes that a render fills, and the last stage, which turns sums of samples into pixels.

mod depths;
mod ground_layer;
mod matte;
pub mod overlay;
mod planes;
mod resolver;

pub use depths::SurfaceDepths;
pub use ground_layer::GroundLayer;
pub use overlay::Overlay;
pub use planes::{Canvases, Film, Sharing, Sweep, SweepKind};
pub use resolver::Resolver;
