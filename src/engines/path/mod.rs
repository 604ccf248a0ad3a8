//! The path tracer: it shares out samples to the path integrator, decides when to stop, and denoises.

mod denoise;
mod ending;
mod sums;
mod tracer;

pub use denoise::REACH as DENOISER_REACH;
#[cfg(feature = "commands")]
pub use denoise::{Block as EvidenceBlock, Evidence};
pub use tracer::{PathOptions, PathTracer};

pub use crate::integrator::path::TILE;
