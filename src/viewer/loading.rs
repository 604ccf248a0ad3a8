//! Opening a scene in the viewer, and reading it again.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::document::Document;
use super::input::InputState;
use super::interaction::Controls;
use super::outline::Outline;
use super::progressive::ProgressiveRenderer;
use super::source::Source;
use super::stage_view::{Carrying, StageView};
use super::state::Viewer;
use crate::error::{Error, Result};
use crate::formats::{self, Demo};
use crate::render::ResolvedSettings;
use crate::scene::Scene;
use crate::settings::Settings;

impl Viewer {
    /// Opens a path as [`Scene::open`](crate::Scene::open) does, and reloads it when its files change. The settings'
    /// size applies to exports, and their region is ignored.
    pub fn open(path: impl AsRef<Path>, settings: Settings) -> Result<Self> {
        Self::new(Document::open(Source::named(path.as_ref())?)?, settings)
    }

    /// Opens files in memory, as [`Scene::from_files`](crate::Scene::from_files) does.
    pub fn from_files<'a>(
        main: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        settings: Settings,
    ) -> Result<Self> {
        Self::new(Document::open(Source::of_files(main, files))?, settings)
    }

    /// The same for a shell that has an editor. A scene file with a mistake opens too, with an empty picture and an
    /// [`error`](Self::error).
    #[doc(hidden)]
    pub fn from_files_to_mend<'a>(
        main: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        settings: Settings,
    ) -> Result<Self> {
        Self::new(Document::open_to_mend(Source::of_files(main, files))?, settings)
    }

    /// Starts on the first demo, and goes to the next on Tab.
    pub fn demos(settings: Settings) -> Result<Self> {
        let first = Demo::all().next().ok_or_else(|| Error::settings("there are no demos"))?;
        let mut viewer =
            Self { demo: Some(0), ..Self::new(Document::open(Source::of_demo(first))?, settings)? };
        viewer.show_greeting();
        Ok(viewer)
    }

    fn new(document: Document, settings: Settings) -> Result<Self> {
        let settings = Settings { region: None, ..settings };
        let mut viewer = Self {
            size: ResolvedSettings::new(&document.scene, &settings)?.size,
            document,
            demo: None,
            folder: None,
            can_quit: true,
            initial_settings: settings.clone(),
            settings,
            input: InputState::default(),
            controls: Controls::default(),
            carrying: Carrying::default(),
            stage_view: StageView::default(),
            requests: VecDeque::new(),
            is_paused: false,
            shows_help: false,
            shows_frame_time: false,
            shows_lights: false,
            is_warned_of_edits: false,
            is_reload_deferred: false,
            message: None,
            now: Duration::ZERO,
            previewed: Duration::ZERO,
            files_checked: Duration::ZERO,
            seconds: 0.0,
            was_running: false,
            scale: 1.0,
            progressive: ProgressiveRenderer::default(),
            outline: Outline::default(),
            export: None,
            helpers: 0,
            news_due: None,
            frame: Vec::new(),
            is_frame_stale: true,
        };
        viewer.show_greeting();
        Ok(viewer)
    }

    /// Lets the viewer write files. Pictures and demos go in this folder; a scene file is saved where it is.
    /// Without one it asks for [downloads](super::Request::Download).
    #[must_use]
    pub fn saving_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// For a shell that cannot close, such as a page. The keys that quit then do nothing.
    #[must_use]
    #[doc(hidden)]
    pub fn never_quitting(self) -> Self {
        Self { can_quit: false, ..self }
    }

    /// Reads this text in place of the scene's file, as an edit that can be undone.
    ///
    /// If it is wrong, the last good scene stays on show, and a save keeps the wrong text.
    pub fn set_text(&mut self, text: &str) -> Result<()> {
        self.retype(text.as_bytes())
    }

    /// The same for an editor that began from [`typed_text`](Self::typed_text). The file keeps its encoding, its
    /// line ends and the bytes of every line that is unchanged.
    #[doc(hidden)]
    pub fn set_typed_text(&mut self, typed: &str) -> Result<()> {
        let current = self.document.current_text(None);
        let file = current.map(|(text, bytes)| text.encode_alike(formats::retyped(&bytes, typed)));
        self.retype(file.as_deref().unwrap_or(typed.as_bytes()))
    }

    fn retype(&mut self, file: &[u8]) -> Result<()> {
        // An edit that is under way is kept as it stands, and must not go on in the new scene.
        (self.controls.grab, self.controls.dragged, self.controls.adjusted) = Default::default();
        self.reread(|document| document.retype(file));
        self.error().cloned().map_or(Ok(()), Err)
    }

    pub(super) fn show(&mut self, source: Source) {
        match Document::open(source) {
            Ok(document) => {
                (self.document, self.settings, self.seconds, self.is_paused) =
                    (document, self.initial_settings.clone(), 0.0, false)
            }
            Err(error) => return self.show_error(&error),
        }
        (self.carrying, self.stage_view) = Default::default();
        self.reset_for_new_scene();
        self.show_greeting();
    }

    /// `read` says whether it has given the document a new scene.
    pub(super) fn reread(&mut self, read: impl FnOnce(&mut Document) -> bool) {
        let cameras = |scene: &Scene| (scene.world.camera(), scene.stage.as_ref().map(|stage| stage.camera));
        let before = cameras(&self.document.scene);
        (self.message, self.is_frame_stale) = (None, true);
        if read(&mut self.document) {
            if before != cameras(&self.document.scene) {
                self.stage_view.camera = None;
                (self.settings.eye, self.settings.target, self.settings.up) =
                    (self.initial_settings.eye, self.initial_settings.target, self.initial_settings.up);
            }
            self.reset_for_new_scene();
            self.show_warnings();
        }
    }

    pub(super) fn reset_for_new_scene(&mut self) {
        self.controls = Controls::default();
        self.follow_stage_view();
        self.progressive.reset_costs();
        self.invalidate();
    }
}
