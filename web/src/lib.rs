//! The viewer as a JavaScript class. `site/worker.js` is its only caller.

use std::time::Duration;

use js_sys::{Uint8Array, Uint8ClampedArray};
use rushlight::viewer::{Event, Key, Request, Viewer};
use rushlight::{Demo, Diagnostic, Error, Pass, Settings};
use wasm_bindgen::prelude::*;

/// Milliseconds, and how often they may be doubled.
const PATIENCE: f64 = 1000.0;
const MOST_DOUBLINGS: i32 = 3;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen(js_name = demoNames)]
pub fn demo_names() -> Vec<String> {
    Demo::all().map(|demo| demo.name().into()).collect()
}

#[wasm_bindgen(js_name = demoDescriptions)]
pub fn demo_descriptions() -> Vec<String> {
    Demo::all().map(|demo| demo.description().into()).collect()
}

/// The one of these files that is most likely the model to open.
#[wasm_bindgen(js_name = likeliestModel)]
pub fn likeliest_model(names: Vec<String>) -> Option<String> {
    let number = rushlight::bindings::likeliest_model(names.iter().map(|name| (name.as_ref(), 0)))?;
    Some(names[number].clone())
}

#[wasm_bindgen(getter_with_clone)]
pub struct Problem {
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    #[wasm_bindgen(js_name = isError)]
    pub is_error: bool,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Status {
    pub name: String,
    pub engine: Option<String>,
    pub stage: bool,
    pub cull: bool,
    pub depth: bool,
    pub paused: bool,
    pub finished: bool,
    pub unsaved: bool,
    pub milliseconds: f64,
    pub samples: u32,
    pub triangles: f64,
    pub width: u32,
    pub height: u32,
}

/// A viewer, once something has been opened. If opening fails, what was open stays.
#[wasm_bindgen]
#[derive(Default)]
pub struct Session {
    viewer: Option<Viewer>,
    /// How often a tile has outlasted its time since the scene last changed.
    overruns: i32,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = openDemo)]
    pub fn open_demo(&mut self, name: &str) -> Vec<Problem> {
        self.take_over(Viewer::open(format!("demo:{name}"), Settings::default()))
    }

    #[wasm_bindgen(js_name = openFiles)]
    pub fn open_files(&mut self, main: &str, names: Vec<String>, contents: Vec<Uint8Array>) -> Vec<Problem> {
        let contents: Vec<Vec<u8>> = contents.iter().map(Uint8Array::to_vec).collect();
        let files = names.iter().map(String::as_str).zip(contents.iter().map(Vec::as_slice));
        // A demo that was downloaded comes back without its art.
        let is_given = |name: &str| names.iter().any(|own| name.rsplit('/').next() == Some(own));
        let art = Demo::all().flat_map(|demo| demo.files().skip(1));
        let art = art.filter(|(name, _)| !is_given(name));
        let files = files.chain(art.map(|(name, content)| (name as &str, content as &[u8])));
        self.take_over(Viewer::from_files_to_mend(main, files, Settings::default()))
    }

    pub fn text(&self) -> Option<String> {
        self.viewer.as_ref()?.typed_text()
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: &str) {
        self.overruns = 0;
        // A mistake is among the problems.
        self.viewer.iter_mut().for_each(|viewer| drop(viewer.set_typed_text(text)));
    }

    /// Those of the text as it is now.
    pub fn problems(&self) -> Vec<Problem> {
        match &self.viewer {
            Some(viewer) => {
                viewer.error().map_or_else(|| listed(&[], viewer.scene().warnings()), problems_of)
            }
            None => Vec::new(),
        }
    }

    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.handle(Event::Resized { width, height, scale });
    }

    pub fn point(&mut self, x: f64, y: f64) {
        self.handle(Event::Moved([x, y]));
    }

    /// `name` and `code` are a `KeyboardEvent`'s, or the name is `Button` and a `PointerEvent`'s `button`.
    pub fn key(&mut self, name: &str, code: &str, is_down: bool) {
        let key = match name {
            "Escape" => Key::Escape,
            "F1" => Key::F1,
            "ArrowUp" => Key::Up,
            "ArrowDown" => Key::Down,
            "ArrowLeft" => Key::Left,
            "ArrowRight" => Key::Right,
            "Shift" => Key::Shift,
            "Control" | "Meta" => Key::Control,
            "Button0" => Key::LeftButton,
            "Button1" => Key::MiddleButton,
            "Button2" => Key::RightButton,
            _ => match name.parse() {
                Ok(character) => Key::of_character(character, code),
                Err(_) => return,
            },
        };
        self.handle(if is_down { Event::Pressed(key) } else { Event::Released(key) });
    }

    pub fn scroll(&mut self, clicks: f64) {
        self.handle(Event::Scrolled(clicks));
    }

    pub fn unfocus(&mut self) {
        self.handle(Event::Unfocused);
    }

    /// The new frame, if there is one.
    pub fn update(&mut self) -> Option<Uint8ClampedArray> {
        let viewer = self.viewer.as_mut()?;
        // A worker cannot hear of input while it works, so it drops a slow tile to listen. The next try gets longer.
        let deadline = now() + PATIENCE * 2_f64.powi(self.overruns.min(MOST_DOUBLINGS));
        let has_changed = viewer.update(|| Duration::from_secs_f64(now() / 1e3), || now() > deadline);
        self.overruns += i32::from(now() > deadline);
        has_changed.then(|| viewer.frame().into())
    }

    /// Milliseconds until the next update is due, if one is.
    pub fn delay(&self) -> Option<f64> {
        Some(self.viewer.as_ref()?.next_update()?.as_secs_f64() * 1e3 - now())
    }

    #[wasm_bindgen(js_name = nextDownload)]
    pub fn next_download(&mut self) -> Option<Download> {
        std::iter::from_fn(|| self.viewer.as_mut()?.next_request()).find_map(|request| match request {
            Request::Download { name, bytes } => Some(Download { name, bytes }),
            _ => None,
        })
    }

    pub fn status(&self) -> Option<Status> {
        let viewer = self.viewer.as_ref()?;
        let (status, (width, height)) = (viewer.status(), viewer.size());
        Some(Status {
            name: status.name,
            engine: status.engine.map(|engine| engine.to_string()),
            stage: viewer.scene().stage().is_some(),
            cull: status.cull,
            depth: status.pass == Pass::Depth,
            paused: status.is_paused,
            finished: status.is_finished,
            unsaved: status.has_unsaved_edits,
            milliseconds: status.frame_time.as_secs_f64() * 1e3,
            samples: status.samples,
            triangles: status.triangles as f64,
            width,
            height,
        })
    }
}

impl Session {
    fn handle(&mut self, event: Event) {
        self.viewer.iter_mut().for_each(|viewer| viewer.handle(event));
    }

    /// Returns why it could not be opened.
    fn take_over(&mut self, opened: Result<Viewer, Error>) -> Vec<Problem> {
        let failure = opened.map(|viewer| *self = Self { viewer: Some(viewer), overruns: 0 }).err();
        failure.as_ref().map(problems_of).unwrap_or_default()
    }
}

fn problems_of(error: &Error) -> Vec<Problem> {
    listed(error.diagnostics(), error.warnings())
}

fn listed(errors: &[Diagnostic], warnings: &[Diagnostic]) -> Vec<Problem> {
    let problem = |is_error| {
        move |found: &Diagnostic| Problem {
            message: found.message().into(),
            file: found.file().map(Into::into),
            line: found.line(),
            is_error,
        }
    };
    errors.iter().map(problem(true)).chain(warnings.iter().map(problem(false))).collect()
}
