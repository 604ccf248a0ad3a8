//! Picks the engine, and keeps what it prepared between frames.

mod accelerator;
mod dressing;
mod flat;
mod light;
mod plan;
mod ray_caster;
mod region;
mod renderer;
mod solid;
mod timing;
mod viewpoint;

pub use accelerator::adapters;
pub(crate) use plan::Plan;
pub use ray_caster::{Hit, Ray, RayCaster};
pub use renderer::Renderer;

use crate::error::Result;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::settings::Settings;

/// Draws one picture of a scene. For several, a [`Renderer`] saves preparing the scene each time.
pub fn render(scene: &Scene, settings: &Settings) -> Result<Picture> {
    Renderer::new().render(scene, settings)
}
