//! Resolves a frame's settings, picks the engine, and keeps what was prepared between frames.

mod accelerator;
mod lighting;
mod ray_caster;
mod region;
mod renderer;
mod resolved;
mod stage_renderer;
mod timing;
mod viewpoint;
mod warnings;
mod world_renderer;

pub use accelerator::adapters;
pub use ray_caster::{Hit, Ray, RayCaster};
pub use renderer::{Renderer, render};
pub(crate) use resolved::ResolvedSettings;
