//! The direct integrator, which the rasterizer and the Whitted tracer share: local light, plus one ray for each sharp
//! reflection and refraction (Whitted, "An Improved Illumination Model for Shaded Display", 1980), and several for a rough
//! one (Cook et al., "Distributed Ray Tracing", 1984).
//!
//! It is a wavefront. Each hit adds its weighted local light to its sample and queues the rays that leave it, which packs
//! them into full lanes again. Queues keep their order, so a sample's terms are added in an order that depends on
//! nothing but its own rays. Surfaces that are not opaque are met front to back, so they need no sorting.

mod bsdf;
mod composite;
mod fixed_function;
mod phong;
mod queue;
mod shares;
mod specular;
mod wavefront;

#[cfg(feature = "gpu")]
pub use queue::LEAST_THROUGHPUT;
pub use queue::SLOTS;
pub use wavefront::DirectIntegrator;
