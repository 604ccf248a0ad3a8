//! The path integrator: unidirectional path tracing with next-event estimation, multiple importance sampling and Russian
//! roulette (Kajiya, "The Rendering Equation", 1986). Its main loop is in `integrator.rs`.

mod batch;
mod beams;
mod guides;
mod integrator;
mod media;
mod queue;
mod roulette;
mod vertex_sampler;

pub use batch::{PathBatch, PathSample, TILE};
pub use guides::PathGuides;
pub use integrator::{PathContext, PathIntegrator};
