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
