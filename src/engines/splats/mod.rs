//! Gaussian splats: sorted by depth, projected in batches, and blended front to back into the film's overlay.

mod blend;
mod first_hits;
mod footprint;
mod order;
mod projection;
mod renderer;

pub use projection::SplatFrame;
pub use renderer::SplatRenderer;
