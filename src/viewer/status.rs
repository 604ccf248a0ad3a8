//! The status that the viewer reports to its shell, and the messages that it shows to the user.

use std::time::Duration;

use super::interaction::Mode;
use super::message::{Message, error_lines};
use super::panel::{AMBER, Line, WHITE};
use super::progressive::Step;
use super::state::Viewer;
use crate::error::Error;
use crate::settings::{Engine, Pass};

/// The viewer's state, for a title bar or a page's switches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// The name of the scene's file.
    pub name: String,
    /// The engine in use. `None` for a stage or a starfield.
    pub engine: Option<Engine>,
    /// Whether back faces are culled.
    pub cull: bool,
    /// The pass on show.
    pub pass: Pass,
    /// Whether animation is stopped.
    pub is_paused: bool,
    /// Whether the picture is at full quality.
    pub is_finished: bool,
    /// Whether quitting would lose something.
    pub has_unsaved_edits: bool,
    /// How long the latest change took to draw, before any refining.
    pub frame_time: Duration,
    /// The GPU that drew it, or `None` if the processor did.
    pub adapter: Option<String>,
    /// Samples per pixel of the picture as it is now.
    pub samples: u32,
    /// The triangles that the rasterizer drew, or for a ray tracer all those in the scene.
    pub triangles: u64,
}

impl Viewer {
    /// The current status.
    pub fn status(&self) -> Status {
        let (resolved, report) = (self.resolved().ok(), &self.progressive.report);
        Status {
            name: self.document.source.path.file_name().unwrap_or_default().display().to_string(),
            engine: resolved.as_ref().map(|resolved| resolved.engine).filter(|_| self.mode() == Mode::World),
            cull: resolved.is_some_and(|resolved| resolved.cull == Some(true)),
            pass: self.settings.pass,
            is_paused: self.is_paused,
            is_finished: self.progressive.step == Step::Done,
            has_unsaved_edits: self.document.has_unsaved_edits(),
            frame_time: self.progressive.time,
            adapter: report.adapter.clone(),
            samples: report.samples,
            triangles: report.triangles,
        }
    }

    pub(super) fn show_message(&mut self, text: impl Into<String>) {
        self.post(vec![vec![(text.into(), WHITE)]], 3);
    }

    pub(super) fn show_error(&mut self, error: &Error) {
        self.post(error_lines(error), 10);
    }

    pub(super) fn show_greeting(&mut self) {
        let next = if self.demo.is_some() { ", Tab the next demo" } else { "" };
        self.show_message(format!("{}: H shows the keys{next}", self.status().name));
        self.show_warnings();
    }

    pub(super) fn show_warnings(&mut self) {
        let lines = self.document.scene.warnings().iter().take(4).map(|warning| {
            let line = warning.line().map_or(String::new(), |line| format!("Line {line}: "));
            vec![(line + warning.message(), AMBER)]
        });
        if lines.len() > 0 {
            self.post(lines.collect(), 8);
        }
    }

    fn post(&mut self, lines: Vec<Line>, seconds: u64) {
        self.message = Some(Message { lines, duration: Duration::from_secs(seconds), end: None });
        self.is_frame_stale = true;
    }
}
