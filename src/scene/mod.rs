//! What there is to draw, as plain data. Readers hand on only checked values: no bad index, no NaN.

mod camera;
pub mod clip;
mod creases;
mod deformer;
mod framing;
pub mod hull;
mod info;
mod light;
mod material;
mod mesh;
mod model;
mod motion;
mod primitive;
pub mod rig;
pub mod stage;
mod starfield;
mod texture;
mod time;
mod world;

pub use camera::Camera;
pub use clip::Clip;
pub use deformer::{Deformer, Influences, Target};
pub use framing::Orbit;
pub use info::Info;
pub use light::{Fading, Light, Source};
pub use material::{Alpha, Map, Material, Physical, Role, Share};
pub use mesh::{Mesh, Vertex};
pub use model::{Framing, Model, Part};
pub use motion::{Actor, Moment};
pub use primitive::{Primitive, Shape};
pub use rig::Rig;
pub use stage::Stage;
pub use starfield::Starfield;
pub use texture::{Mip, Sampling, Texture, Wrap};
pub use time::Time;
pub use world::{Object, Placement, World};

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Diagnostic;
pub use crate::picture::{Environment, Panorama};
use crate::settings::Settings;

/// Something to draw: a scene file, a model or a demo.
///
/// ```
/// let scene = rushlight::Scene::open("demo:cube")?;
/// assert_eq!((scene.size(), scene.info().triangles), ((800, 600), 12));
/// # Ok::<(), rushlight::Error>(())
/// ```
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
    pub(crate) files: Vec<PathBuf>,
    /// A hash of what it was made from, which tells the parts of one picture from another's.
    pub(crate) digest: u64,
}

impl Scene {
    pub(crate) const SIZE: (u32, u32) = (1600, 900);

    pub(crate) fn new(name: impl ToString, world: World, settings: Settings) -> Self {
        let (stage, starfield, warnings, files, digest) = Default::default();
        Self { name: name.to_string(), world, stage, starfield, settings, warnings, files, digest }
    }

    /// The files that it was read from, the main one first. With these, [`from_files`](Self::from_files) gives the
    /// same scene on another machine. A demo has none.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The name and the length in seconds of each glTF animation.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f64)> {
        self.world.clips().map(|clip| (&*clip.name, clip.seconds()))
    }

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

/// Tells a shared mesh or texture from all others, for as long as it is held.
pub fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared) as usize
}
