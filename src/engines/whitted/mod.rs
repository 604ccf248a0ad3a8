//! The Whitted ray tracer: it finds first hits by tracing camera rays, and hands them to the direct integrator.

mod batch;
mod tracer;

pub use batch::TILE;
pub use tracer::WhittedTracer;
