//! A 2D scene's contents.

mod caster;
mod checks;
mod contents;
mod emission;
mod image;
mod light;
mod occluder;
mod outline;
mod sprite;

pub use caster::{Footprint, ShadowCaster};
pub use contents::Stage;
pub use emission::Emission;
pub use image::Image;
pub use light::Light;
pub use occluder::{Occluder, Shape};
pub use sprite::Sprite;

use super::{Camera, Scene, World};
use crate::settings::Settings;

impl From<Stage> for Scene {
    fn from(stage: Stage) -> Self {
        let world = World { camera: Some(Camera::default()), ..World::default() };
        Self { stage: Some(stage), ..Self::new("stage", world, Settings::default()) }
    }
}

impl Scene {
    /// The contents of a 2D scene; `None` for any other.
    pub fn stage(&self) -> Option<&Stage> {
        self.stage.as_ref()
    }

    /// The same, to change between frames.
    pub fn stage_mut(&mut self) -> Option<&mut Stage> {
        self.stage.as_mut()
    }
}
