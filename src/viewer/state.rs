//! The viewer's state, and what follows from it. The other files add its behaviour.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use super::document::Document;
use super::export::Export;
use super::input::{InputState, Request};
use super::interaction::{Controls, Mode};
use super::message::Message;
use super::outline::Outline;
use super::progressive::ProgressiveRenderer;
use super::projection::StageProjection;
use super::stage_view::{Carrying, StageView};
use crate::error::{Error, Result};
use crate::formats;
use crate::math::DVec2;
use crate::render::ResolvedSettings;
use crate::scene::{Scene, Thing};
use crate::settings::Settings;

/// Shows one scene and lets the user move about in it and edit it.
pub struct Viewer {
    pub(super) document: Document,
    /// The index of the demo on show, if Tab cycles through them.
    pub(super) demo: Option<usize>,
    pub(super) folder: Option<PathBuf>,
    pub(super) can_quit: bool,
    /// The caller's settings. `settings` is the same with the user's changes.
    pub(super) initial_settings: Settings,
    pub(super) settings: Settings,

    pub(super) input: InputState,
    pub(super) controls: Controls,
    pub(super) carrying: Carrying,
    pub(super) stage_view: StageView,
    pub(super) requests: VecDeque<Request>,
    pub(super) is_paused: bool,
    pub(super) shows_help: bool,
    pub(super) shows_frame_time: bool,
    pub(super) shows_lights: bool,
    pub(super) is_warned_of_edits: bool,
    pub(super) is_reload_deferred: bool,
    pub(super) message: Option<Message>,

    /// The times of the latest update, preview and poll of the files, by the caller's clock.
    pub(super) now: Duration,
    pub(super) previewed: Duration,
    pub(super) files_checked: Duration,
    /// The animation time.
    pub(super) seconds: f64,
    /// Whether an animation was playing or a key was repeating at the latest update.
    pub(super) was_running: bool,

    pub(super) size: (u32, u32),
    pub(super) scale: f64,
    pub(super) progressive: ProgressiveRenderer,
    pub(super) outline: Outline,
    pub(super) export: Option<Export>,
    /// How many helpers draw regions for it, and when what they have delivered is to be shown.
    pub(super) helpers: usize,
    pub(super) news_due: Option<Duration>,
    pub(super) frame: Vec<u8>,
    pub(super) is_frame_stale: bool,
}

impl Viewer {
    /// The width and height of the next frame. Until the first resize, they are the scene's.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The frame of the latest [`update`](Self::update): RGBA, in rows from the top.
    pub fn frame(&self) -> &[u8] {
        &self.frame
    }

    /// Takes the oldest request that the shell has yet to carry out.
    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    /// The scene with the user's edits.
    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// The scene file's last valid text, with the user's edits. `None` for a model.
    pub fn text(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.document.edited_text()?.bytes).into_owned())
    }

    /// The text for an editor: as it was last typed, mistakes and all, with lines that end in line feeds. `None` for a
    /// model.
    #[doc(hidden)]
    pub fn typed_text(&self) -> Option<String> {
        self.document.current_text(None).map(|(_, bytes)| formats::as_typed(&bytes))
    }

    /// Why the latest text or file could not be read. The last good scene is on show meanwhile.
    pub fn error(&self) -> Option<&Error> {
        self.document.load_error.as_ref()
    }

    pub(super) fn mode(&self) -> Mode {
        let scene = &self.document.scene;
        match &scene.stage {
            Some(stage) if self.settings.rays.unwrap_or(stage.rays) > 0 => Mode::Diagram,
            Some(_) => Mode::Lit,
            None if scene.starfield.is_some() && scene.world.is_empty() => Mode::Stars,
            None => Mode::World,
        }
    }

    pub(super) fn invalidate(&mut self) {
        self.progressive.restart();
        self.outline.is_stale = true;
    }

    pub(super) fn name(&self) -> String {
        self.document.source.path.file_name().unwrap_or_default().display().to_string()
    }

    pub(super) fn is_animated(&self) -> bool {
        let scene = &self.document.scene;
        scene.starfield.as_ref().is_some_and(|field| field.speed > 0.0)
            || self.settings.turntable.is_some()
            || scene.timeline.is_some()
            || !scene.world.graph.animations.is_empty()
    }

    /// The picture's top left and size within the frame. A stage is letterboxed; any other scene fills the frame.
    pub(super) fn picture_area(&self) -> ((u32, u32), (u32, u32)) {
        let Some(stage) = &self.document.scene.stage else { return ((0, 0), self.size) };
        let [(width, height), (own_width, own_height)] = [self.size, stage.size];
        let size = (
            width.min(height * own_width / own_height).max(1),
            height.min(width * own_height / own_width).max(1),
        );
        (((width - size.0) / 2, (height - size.1) / 2), size)
    }

    pub(super) fn view_settings(&self) -> Settings {
        let (width, height) = self.picture_area().1;
        Settings { time: None, ..self.settings.clone() }.size(width, height).transparent(false)
    }

    pub(super) fn resolved(&self) -> Result<ResolvedSettings> {
        ResolvedSettings::new(&self.document.scene, &self.view_settings())
    }

    /// The document's scene at the moment on show.
    pub(super) fn scene_now(&self) -> Option<Cow<'_, Scene>> {
        self.document.scene.at(self.resolved().ok()?.when.time).ok()
    }

    pub(super) fn stage_projection(&self) -> Option<StageProjection> {
        let (scene, (corner, size)) = (self.scene_now()?, self.picture_area());
        let stage = scene.stage.as_ref()?;
        let area = [corner, size].map(|(x, y)| DVec2::new(x.into(), y.into()));
        Some(StageProjection {
            camera: self.stage_view.camera_over(stage.camera),
            stage_size: stage.size,
            area,
        })
    }

    /// The carried light is put out while it would hide what an edit does.
    pub(super) fn follow_stage_view(&mut self) {
        let is_light = |thing| matches!(thing, Thing::StageLight(_));
        let is_editing = self.controls.dragged.is_some()
            || self.controls.selection.things(&self.document.scene).any(is_light);
        let carried_to = self.carrying.position().filter(|_| self.mode() == Mode::Lit && !is_editing);
        if std::mem::replace(&mut self.stage_view.carried_to, carried_to) != carried_to {
            self.invalidate();
        }
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Viewer({:?})", self.document.scene)
    }
}
