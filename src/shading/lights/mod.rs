//! Lights: punctual ones, the environment and emissive surfaces, and the ways of sampling them.

mod direct;
mod emitters;
mod environment;
mod environment_sampler;
mod punctual;
mod sampler;
mod tree;

pub use direct::{Receiver, add_punctual_lights};
pub use environment::PrefilteredEnvironment;
#[cfg(test)]
pub use environment_sampler::EnvironmentSampler;
pub use punctual::PunctualLight;
pub use sampler::LightSampler;
