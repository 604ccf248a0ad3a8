//! What there is to draw, as plain data. Readers hand on only checked values: no bad index, no NaN.

mod camera;
mod creases;
mod framing;
mod info;
mod light;
mod material;
mod mesh;
mod model;
mod primitive;
pub mod stage;
mod starfield;
mod texture;
mod time;
mod world;

pub use camera::Camera;
pub use framing::Orbit;
pub use info::Info;
pub use light::{Fading, Light, Source};
pub use material::{Alpha, Map, Material, Physical, Role, Share};
pub use mesh::{Mesh, Vertex};
pub use model::{Framing, Model, Part};
pub use primitive::{Primitive, Shape};
pub use stage::Stage;
pub use starfield::Starfield;
pub use texture::{Mip, Sampling, Texture, Wrap};
pub use time::Time;
pub use world::{Object, Placement, World};

use crate::error::Diagnostic;
use crate::job::Settings;
pub use crate::picture::{Environment, Panorama};

/// Something to draw: a scene file, a model or a demo.
#[derive(Clone)]
pub struct Scene {
    /// The file's name, for messages.
    pub(crate) name: String,
    pub(crate) world: World,
    /// If there is one, the scene is 2D and its world is empty.
    pub(crate) stage: Option<Stage>,
    /// The backdrop, or the whole picture if the world is empty.
    pub(crate) starfield: Option<Starfield>,
    /// What the file itself asks for. The caller's settings override these.
    pub(crate) settings: Settings,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Scene {
    pub(crate) const SIZE: (u32, u32) = (1600, 900);

    /// What was skipped or guessed while reading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The picture size that the scene asks for, as width and height.
    pub fn size(&self) -> (u32, u32) {
        self.stage.as_ref().map(|stage| stage.size).or(self.settings.size).unwrap_or(Self::SIZE)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scene({:?})", self.name)
    }
}
