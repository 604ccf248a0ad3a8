//! The live viewer and editor: events and time go in, and pictures come out. It knows no window and no browser.
//!
//! A shell passes each event to [`Viewer::handle`], calls [`Viewer::update`] after events and whenever
//! [`Viewer::next_update`] is due, shows the [`Viewer::frame`], and carries out each [`Request`].
//!
//! ```
//! use rushlight::viewer::{Event, Key, Viewer};
//!
//! let mut viewer = Viewer::open("demo:cube", rushlight::Settings::default())?;
//! viewer.handle(Event::Resized { width: 320, height: 240, scale: 1.0 });
//! viewer.handle(Event::Pressed(Key::Character('z')));
//! let started = std::time::Instant::now();
//! assert!(viewer.update(|| started.elapsed(), || false));
//! assert_eq!(viewer.frame().len(), 320 * 240 * 4);
//! # Ok::<(), rushlight::Error>(())
//! ```

mod controls;
mod document;
mod easel;
mod export;
mod input;
mod navigation;
mod outline;
mod overlay;
mod panel;
mod saving;
mod selection;
mod source;
mod status;
mod update;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use input::{Event, Key, Request};
pub use status::Status;

use self::controls::{Controls, Mode};
use self::document::Document;
use self::easel::{Easel, Step};
use self::export::Export;
use self::input::Hands;
use self::outline::Outline;
use self::source::Source;
use self::status::Message;
use crate::error::{Error, Result};
use crate::formats::Demo;
use crate::job::Settings;
use crate::limits;
use crate::math::{DVec2, DVec3};
use crate::render::Plan;
use crate::scene::Scene;

/// Shows one scene and lets the user move about in it and edit it.
pub struct Viewer {
    document: Document,
    /// Which demo is shown, if Tab goes through them.
    demo: Option<usize>,
    folder: Option<PathBuf>,
    /// The caller's settings, and the same with what the user has changed since.
    given: Settings,
    settings: Settings,

    hands: Hands,
    controls: Controls,
    requests: VecDeque<Request>,
    is_paused: bool,
    shows_help: bool,
    is_warned_of_edits: bool,
    is_reload_held_back: bool,
    message: Option<Message>,

    /// By the caller's clock: the latest update, preview and look at the files.
    now: Duration,
    previewed: Duration,
    files_checked: Duration,
    /// How far the animation has got.
    seconds: f64,
    was_running: bool,

    size: (u32, u32),
    scale: f64,
    easel: Easel,
    outline: Outline,
    export: Option<Export>,
    frame: Vec<u8>,
    is_frame_stale: bool,
}

impl Viewer {
    /// Opens what [`Scene::open`] does, and follows changes to its files. The settings' size is that of exports, and their region is ignored.
    pub fn open(path: impl AsRef<Path>, settings: Settings) -> Result<Self> {
        Self::new(Source::named(path.as_ref())?, settings)
    }

    /// Opens what [`Scene::from_files`] does.
    pub fn from_files<'a>(
        main: &str,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        settings: Settings,
    ) -> Result<Self> {
        Self::new(Source::of_files(main, files), settings)
    }

    /// Starts on the first demo, and goes to the next on Tab.
    pub fn demos(settings: Settings) -> Result<Self> {
        let first = Demo::all().next().ok_or_else(|| Error::settings("there are no demos"))?;
        let mut viewer = Self { demo: Some(0), ..Self::new(Source::of_demo(first), settings)? };
        viewer.greet();
        Ok(viewer)
    }

    fn new(source: Source, settings: Settings) -> Result<Self> {
        let (document, settings) = (Document::open(source)?, Settings { region: None, ..settings });
        let mut viewer = Self {
            size: Plan::new(&document.scene, &settings)?.size,
            document,
            demo: None,
            folder: None,
            given: settings.clone(),
            settings,
            hands: Hands::default(),
            controls: Controls::default(),
            requests: VecDeque::new(),
            is_paused: false,
            shows_help: false,
            is_warned_of_edits: false,
            is_reload_held_back: false,
            message: None,
            now: Duration::ZERO,
            previewed: Duration::ZERO,
            files_checked: Duration::ZERO,
            seconds: 0.0,
            was_running: false,
            scale: 1.0,
            easel: Easel::default(),
            outline: Outline::default(),
            export: None,
            frame: Vec::new(),
            is_frame_stale: true,
        };
        viewer.greet();
        Ok(viewer)
    }

    /// Lets the viewer write files. Pictures and demos go in this folder; a scene file is saved where it is.
    /// Without one it asks for [downloads](Request::Download).
    #[must_use]
    pub fn saving_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Takes note of an event. Nothing is drawn until the next [`update`](Self::update).
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Resized { width, height, scale } => {
                if limits::check_picture_size(width, height).is_ok() {
                    (self.size, self.scale) =
                        ((width, height), if scale > 0.0 { scale.min(8.0) } else { 1.0 });
                    self.invalidate();
                }
            }
            Event::Moved(place) if DVec2::from(place).is_finite() => {
                let from = std::mem::replace(&mut self.hands.pointer, place);
                self.pointer_moved(DVec2::from(place) - DVec2::from(from));
            }
            Event::Moved(_) => {}
            Event::Pressed(key) => {
                if self.hands.press(key.unshifted()) {
                    self.press(key.unshifted());
                }
            }
            Event::Released(key) => {
                self.hands.release(key.unshifted());
                self.release(key.unshifted());
            }
            Event::Scrolled(clicks) => self.scroll(clicks),
            Event::Unfocused => self
                .hands
                .keys()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|key| self.handle(Event::Released(key))),
            Event::Closed => self.quit(self.is_warned_of_edits),
        }
    }

    /// The width and height of the frames to come. Until a resize, they are the scene's.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// What the latest [`update`](Self::update) left: RGBA, in rows from the top.
    pub fn frame(&self) -> &[u8] {
        &self.frame
    }

    /// The oldest thing that the shell has yet to do.
    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    /// The scene with the user's edits.
    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// The last text that could be read, with the user's edits. A model has none.
    pub fn text(&self) -> Option<String> {
        Some(
            String::from_utf8_lossy(&self.document.changes().applied_to(self.document.text.as_ref()?, None))
                .into_owned(),
        )
    }

    /// Reads this text in place of the scene's file. If it is wrong, the last good scene stays.
    pub fn set_text(&mut self, text: &str) -> Result<()> {
        self.reload(Some(text.as_bytes()));
        self.document.fault.clone().map_or(Ok(()), Err)
    }

    fn show(&mut self, source: Source) {
        match Document::open(source) {
            Ok(document) => {
                (self.document, self.settings, self.seconds, self.is_paused) =
                    (document, self.given.clone(), 0.0, false)
            }
            Err(error) => return self.complain(&error),
        }
        self.start_over();
        self.greet();
    }

    fn reload(&mut self, text: Option<&[u8]>) {
        let camera = self.document.scene.world.camera;
        (self.message, self.is_frame_stale) = (None, true);
        if self.document.reload(text) {
            if camera != self.document.scene.world.camera {
                (self.settings.eye, self.settings.target, self.settings.up) =
                    (self.given.eye, self.given.target, self.given.up);
            }
            self.start_over();
            self.mention_warnings();
        }
    }

    /// For a scene that has just been read.
    fn start_over(&mut self) {
        self.controls = Controls::default();
        self.easel.forget_costs();
        self.invalidate();
    }

    fn invalidate(&mut self) {
        (self.easel.step, self.outline.is_stale) = (Step::Preview, true);
    }

    fn is_moving(&self) -> bool {
        let scene = &self.document.scene;
        scene.starfield.as_ref().is_some_and(|field| field.speed > 0.0)
            || self.settings.turntable.is_some()
            || !scene.world.rigs.is_empty()
            || scene.world.objects.iter().any(|object| object.placement.spin != DVec3::ZERO)
    }

    /// The picture's corner and size. A stage keeps its shape, and all else fills the frame.
    fn picture_area(&self) -> ((u32, u32), (u32, u32)) {
        let Some(stage) = &self.document.scene.stage else { return ((0, 0), self.size) };
        let [(width, height), (own_width, own_height)] = [self.size, stage.size];
        let size = (
            width.min(height * own_width / own_height).max(1),
            height.min(width * own_height / own_width).max(1),
        );
        (((width - size.0) / 2, (height - size.1) / 2), size)
    }

    fn view_settings(&self) -> Settings {
        let (width, height) = self.picture_area().1;
        Settings { time: None, ..self.settings.clone() }.size(width, height).transparent(false)
    }

    fn plan(&self) -> Result<Plan> {
        Plan::new(&self.document.scene, &self.view_settings())
    }

    fn shown_scene(&self) -> Cow<'_, Scene> {
        let mut scene = Cow::Borrowed(&self.document.scene);
        if let (Some(position), Mode::Lit) = (self.controls.carried_light, self.mode()) {
            scene
                .to_mut()
                .stage
                .iter_mut()
                .flat_map(|stage| stage.lights.first_mut())
                .for_each(|light| light.position = position);
        }
        scene
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Viewer({:?})", self.document.scene)
    }
}
