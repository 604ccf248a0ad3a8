//! Everything that one file describes.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use super::arena::Version;
use super::graph::SceneGraph;
use super::source_map::SourceMap;
use super::stage::Stage;
use super::starfield::Starfield;
use super::time::Time;
use super::timeline::Timeline;
use super::world::World;
use crate::error::{Diagnostic, Error, Result};
use crate::math::DVec3;
use crate::memo::Memo;
use crate::settings::Settings;

/// Something to draw: a scene file, a model, a demo, or what a program has [put together](Self::add).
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
    pub(crate) hints: Vec<Diagnostic>,
    pub(crate) files: Vec<PathBuf>,
    /// If its file speaks of time. All else in it is as at time 0.
    pub(crate) timeline: Option<Arc<Timeline>>,
    /// A hash of what it was made from, which tells the parts of one picture from another's.
    pub(crate) digest: u64,
    /// That hash once the world has been edited, for its latest edition.
    pub(crate) edited_digest: Memo<Version, u64>,
    /// Clones share it, and so know each other's nodes.
    pub(crate) lineage: Version,
    pub(crate) source_map: SourceMap,
    /// The length of its unit in metres, if its file says.
    pub(crate) unit: Option<f64>,
}

impl Scene {
    pub(crate) const SIZE: (u32, u32) = (1600, 900);

    /// Makes a limit that the scene breaks the fault of its file, if it is still as that file has it.
    pub(crate) fn blamed_for(&self, error: Error) -> Error {
        if self.files.is_empty() || self.world.edition.is_some() {
            error
        } else {
            error.of_content().about(&self.name)
        }
    }

    /// One that is drawn as a model by itself is.
    pub(crate) fn of_model(name: impl ToString, graph: SceneGraph, up: DVec3) -> Self {
        Self::of_world(name, World::of_model(graph, up), Settings::default().size(1024, 1024).samples(4))
    }

    pub(crate) fn of_world(name: impl ToString, world: World, settings: Settings) -> Self {
        let (stage, starfield, warnings, files, digest, source_map) = Default::default();
        Self {
            name: name.to_string(),
            world,
            stage,
            starfield,
            settings,
            warnings,
            hints: Vec::new(),
            timeline: None,
            files,
            digest,
            edited_digest: Memo::default(),
            lineage: Version::next(),
            source_map,
            unit: None,
        }
    }

    /// The files that it was read from, the main one first. With these, [`from_files`](Self::from_files) gives the
    /// same scene on another machine. A demo has none.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The name and the length in seconds of each animation of a glTF or FBX model.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f64)> {
        self.world.clips().map(|clip| (&*clip.name, clip.seconds()))
    }

    /// The names of the looks that a glTF model offers, for [`Settings::variant`].
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.world.variants().map(|name| &**name)
    }

    /// The contents of a 2D scene; `None` for any other.
    pub fn stage(&self) -> Option<&Stage> {
        self.stage.as_ref()
    }

    /// The same, to change between frames. What its file moves with `time` then stays as it is at the start.
    pub fn stage_mut(&mut self) -> Option<&mut Stage> {
        self.timeline.take_if(|_| self.stage.is_some());
        self.stage.as_mut()
    }

    /// What was skipped or guessed while reading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Advice on what is allowed, but is seldom what the author of a first scene wants.
    pub fn hints(&self) -> &[Diagnostic] {
        &self.hints
    }

    /// As its file has it at this time.
    pub(crate) fn at(&self, time: Time) -> Result<Cow<'_, Self>> {
        let Some(timeline) = self.timeline.as_ref().filter(|_| time.frame != 0) else {
            return Ok(Cow::Borrowed(self));
        };
        let mut scene = Self { timeline: None, ..self.clone() };
        timeline.advance(time.frame as f64 / time.fps, &mut scene.world, scene.stage.as_mut())?;
        Ok(Cow::Owned(scene))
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

impl From<Stage> for Scene {
    fn from(stage: Stage) -> Self {
        Self { stage: Some(stage), ..Self::of_world("stage", World::default(), Settings::default()) }
    }
}
