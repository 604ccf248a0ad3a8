//! What there is to draw, as plain data. Readers hand on only checked values: no bad index, no NaN.

mod camera;
mod info;
mod light;
mod material;
mod mesh;
mod primitive;
mod starfield;
mod texture;
mod time;
mod world;

pub use camera::Camera;
pub use info::Info;
pub use light::{Light, Source};
pub use material::Material;
pub use mesh::{Mesh, Model, Vertex};
pub use primitive::{Primitive, Shape};
pub use starfield::Starfield;
pub use texture::{Mip, Texture};
pub use time::Time;
pub use world::{Object, Placement, World};

use crate::error::Diagnostic;
use crate::job::Settings;

/// Something to draw: a scene file, a model or a demo.
#[derive(Clone)]
pub struct Scene {
    /// The file's name, for messages.
    pub(crate) name: String,
    pub(crate) world: World,
    /// The backdrop, or the whole picture if the world is empty.
    pub(crate) starfield: Option<Starfield>,
    /// What the file itself asks for. The caller's settings override these.
    pub(crate) settings: Settings,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Scene {
    /// What was skipped or guessed while reading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The picture size that the scene asks for, as width and height.
    pub fn size(&self) -> (u32, u32) {
        self.settings.size.unwrap_or((1600, 900))
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scene({:?})", self.name)
    }
}
