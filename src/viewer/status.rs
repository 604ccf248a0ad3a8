//! The status that the viewer reports to its shell, and the messages that it shows to the user.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::command::bindings_of;
use super::interaction::Mode;
use super::message::{Message, error_lines};
use super::panel::{AMBER, Line, WHITE};
use super::state::Viewer;
use crate::error::Error;
use crate::render::ResolvedSettings;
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
    /// Whether a finished path-traced picture is denoised.
    pub is_denoised: bool,
    /// Whether a stage is drawn as a ray diagram.
    pub shows_rays: bool,
    /// Whether the lights have been asked to show their marks.
    pub shows_lights: bool,
    /// What is selected, in words.
    pub selection: Option<String>,
    /// The lines of the text that its first block takes, counted from 1.
    pub selected_lines: Option<RangeInclusive<usize>>,
    /// How much of an export is done, from 0 to 1.
    pub export_progress: Option<f64>,
}

impl Viewer {
    /// The current status.
    pub fn status(&self) -> Status {
        // The other passes are drawn by whichever engine suits them.
        let resolved =
            ResolvedSettings::for_pass(&self.document.scene, &self.view_settings(), Pass::Colour).ok();
        let (report, (selection, lines)) = (&self.progressive.report, self.describe_selection().unzip());
        Status {
            name: self.name(),
            engine: resolved.as_ref().map(|resolved| resolved.engine).filter(|_| self.mode() == Mode::World),
            is_denoised: resolved.as_ref().is_some_and(|resolved| resolved.path.denoise),
            cull: resolved.is_some_and(|resolved| resolved.cull == Some(true)),
            pass: self.settings.pass,
            is_paused: self.is_paused,
            is_finished: self.progressive.is_finished(),
            has_unsaved_edits: self.document.has_unsaved_edits(),
            frame_time: self.progressive.time,
            adapter: report.adapter.clone(),
            samples: report.samples,
            triangles: report.triangles,
            shows_rays: self.mode() == Mode::Diagram,
            shows_lights: self.shows_lights,
            selection,
            selected_lines: lines.flatten(),
            export_progress: self.export.as_ref().map(|export| export.drawing.progress()),
        }
    }

    /// The keys and gestures that apply to the scene on show, each with what it does.
    pub fn bindings(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        bindings_of(self.mode()).into_iter().flatten().copied()
    }

    pub(super) fn show_message(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = 3 + text.len() as u64 / 40;
        self.post(vec![vec![(text, WHITE)]], seconds);
    }

    pub(super) fn show_error(&mut self, error: &Error) {
        self.post(error_lines(error), 10);
    }

    pub(super) fn show_greeting(&mut self) {
        let next = if self.demo.is_some() { ", Tab the next demo" } else { "" };
        let first = match self.mode() {
            Mode::World => "Drag to look around",
            Mode::Diagram => "Drag the light",
            Mode::Lit => "The pointer carries a light",
            Mode::Stars => "R gives new stars",
        };
        self.post(vec![vec![(format!("{first}. H shows the keys{next}"), WHITE)]], 6);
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
