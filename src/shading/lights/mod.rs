//! Lights: punctual ones, the environment and emissive surfaces, and the ways of sampling them.

mod bounce;
mod direct;
mod emitters;
mod environment;
mod environment_sampler;
mod glow;
mod openings;
mod punctual;
mod sampler;
mod transmitted;
mod tree;

pub use direct::{LightResponse, Receiver, add_punctual_lights, add_unshadowed};
pub use environment::PrefilteredEnvironment;
#[cfg(test)]
pub use environment_sampler::EnvironmentSampler;
pub use openings::Openings;
pub use punctual::PunctualLight;
pub use sampler::LightSampler;
pub use transmitted::add_transmitted_lights;
#[cfg(feature = "gpu")]
pub use {direct::NEGLIGIBLE, punctual::Fade, punctual::SHADOW_REACH};
