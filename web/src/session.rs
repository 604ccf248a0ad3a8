//! A viewer with one scene.

use std::time::Duration;

use js_sys::{Uint8Array, Uint8ClampedArray};
use rushlight::Settings;
use rushlight::viewer::{Event, Request, Viewer};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::names;
use crate::problems::{self, Problem};
use crate::status::Status;

/// Milliseconds, and how often they may be doubled.
const PATIENCE: f64 = 1000.0;
const MOST_DOUBLINGS: i32 = 3;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// A file to download, or without a name a text to copy.
#[wasm_bindgen(getter_with_clone)]
pub struct Handout {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Order {
    pub ticket: u32,
    pub bytes: Vec<u8>,
}

#[wasm_bindgen]
pub struct Session {
    viewer: Viewer,
    /// How often a tile has outlasted its time since the scene last changed.
    overruns: i32,
}

#[wasm_bindgen]
impl Session {
    /// It throws a list of problems if the files cannot be opened.
    #[wasm_bindgen(constructor)]
    pub fn new(main: &str, names: Vec<String>, contents: Vec<Uint8Array>) -> Result<Self, Vec<Problem>> {
        let viewer =
            Viewer::from_files_to_mend(main, Files::new(names, &contents).all(), Settings::default());
        Ok(Self { viewer: viewer.map_err(|error| problems::of_error(&error))?.never_quitting(), overruns: 0 })
    }

    pub fn text(&self) -> Option<String> {
        self.viewer.typed_text()
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, text: &str) {
        self.overruns = 0;
        // A mistake is among the problems.
        drop(self.viewer.set_typed_text(text));
    }

    #[wasm_bindgen(js_name = selectLine)]
    pub fn select_line(&mut self, line: usize) {
        self.viewer.select_line(line);
    }

    /// Those of the text as it is now.
    pub fn problems(&self) -> Vec<Problem> {
        let scene = self.viewer.scene();
        let of_scene = || {
            problems::listed("warning", scene.warnings())
                .chain(problems::listed("hint", scene.hints()))
                .collect()
        };
        self.viewer.error().map_or_else(of_scene, problems::of_error)
    }

    pub fn resize(&mut self, width: u32, height: u32, scale: f64) {
        self.viewer.handle(Event::Resized { width, height, scale });
    }

    pub fn point(&mut self, x: f64, y: f64) {
        self.viewer.handle(Event::Moved([x, y]));
    }

    pub fn key(&mut self, name: &str, code: &str, is_down: bool) {
        if let Some(key) = names::key(name, code) {
            self.viewer.handle(if is_down { Event::Pressed(key) } else { Event::Released(key) });
        }
    }

    pub fn command(&mut self, name: &str) {
        names::command(name).into_iter().for_each(|command| self.viewer.handle(Event::Commanded(command)));
    }

    pub fn scroll(&mut self, clicks: f64) {
        self.viewer.handle(Event::Scrolled(clicks));
    }

    pub fn unfocus(&mut self) {
        self.viewer.handle(Event::Unfocused);
    }

    pub fn leave(&mut self) {
        self.viewer.handle(Event::Left);
    }

    pub fn cancel(&mut self) {
        self.viewer.handle(Event::Cancelled);
    }

    /// The new frame, if there is one.
    pub fn update(&mut self) -> Option<Uint8ClampedArray> {
        // A worker cannot hear of input while it works, so it drops a slow tile to listen. The next try gets longer.
        let deadline = now() + PATIENCE * 2_f64.powi(self.overruns.min(MOST_DOUBLINGS));
        let has_changed = self.viewer.update(|| Duration::from_secs_f64(now() / 1e3), || now() > deadline);
        self.overruns += i32::from(now() > deadline);
        has_changed.then(|| self.viewer.frame().into())
    }

    /// Milliseconds until the next update is due, if one is.
    pub fn delay(&self) -> Option<f64> {
        Some(self.viewer.next_update()?.as_secs_f64() * 1e3 - now())
    }

    #[wasm_bindgen(js_name = nextHandout)]
    pub fn next_handout(&mut self) -> Option<Handout> {
        std::iter::from_fn(|| self.viewer.next_request()).find_map(|request| match request {
            Request::Download { name, bytes } => Some(Handout { name: Some(name), bytes }),
            Request::Copy(text) => Some(Handout { name: None, bytes: text.into() }),
            _ => None,
        })
    }

    pub fn status(&self) -> Status {
        Status::of(&self.viewer)
    }

    #[wasm_bindgen(js_name = useHelpers)]
    pub fn use_helpers(&mut self, count: usize) {
        self.viewer.use_helpers(count);
    }

    #[wasm_bindgen(js_name = nextOrder)]
    pub fn next_order(&mut self, helper: usize) -> Option<Order> {
        self.viewer.next_order(helper).map(|(ticket, bytes)| Order { ticket, bytes })
    }

    pub fn wants(&mut self, ticket: u32) -> bool {
        self.viewer.wants(ticket)
    }

    pub fn deliver(&mut self, ticket: u32, rgba: &[u8]) {
        self.viewer.deliver(ticket, rgba);
    }
}
