//! What the viewer says about itself: to its shell, and in passing to the user.

use std::time::Duration;

use super::easel::Step;
use super::panel::{AMBER, Line, WHITE};
use super::{Mode, Viewer, overlay};
use crate::error::Error;
use crate::job::{Engine, Pass};

/// The viewer's state, for a title bar or a page's switches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// The file's.
    pub name: String,
    /// The one chosen. A stage or a starfield has none.
    pub engine: Option<Engine>,
    /// Whether back faces are culled.
    pub cull: bool,
    /// What the picture records.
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
    /// For each pixel of the picture as it is now.
    pub samples: u32,
    /// Those that the rasterizer drew, or all that rays could meet.
    pub triangles: u64,
}

pub struct Message {
    pub lines: Vec<Line>,
    pub lasts: Duration,
    /// It is set when the message is first shown.
    pub end: Option<Duration>,
}

impl Viewer {
    /// Its state now.
    pub fn status(&self) -> Status {
        let (plan, report) = (self.plan().ok(), &self.easel.report);
        Status {
            name: self.document.source.path.file_name().unwrap_or_default().display().to_string(),
            engine: plan.as_ref().map(|plan| plan.engine).filter(|_| self.mode() == Mode::World),
            cull: plan.is_some_and(|plan| plan.cull == Some(true)),
            pass: self.settings.pass,
            is_paused: self.is_paused,
            is_finished: self.easel.step == Step::Nothing,
            has_unsaved_edits: self.document.has_unsaved_edits(),
            frame_time: self.easel.time,
            adapter: report.adapter.clone(),
            samples: report.samples,
            triangles: report.triangles,
        }
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.post(vec![vec![(text.into(), WHITE)]], 3);
    }

    pub(super) fn complain(&mut self, error: &Error) {
        self.post(overlay::lines_of(error), 10);
    }

    pub(super) fn greet(&mut self) {
        let next = if self.demo.is_some() { ", Tab the next demo" } else { "" };
        self.say(format!("{}: H shows the keys{next}", self.status().name));
        self.mention_warnings();
    }

    pub(super) fn mention_warnings(&mut self) {
        let lines = self.document.scene.warnings().iter().take(4).map(|warning| {
            let line = warning.line().map_or(String::new(), |line| format!("Line {line}: "));
            vec![(line + warning.message(), AMBER)]
        });
        if lines.len() > 0 {
            self.post(lines.collect(), 8);
        }
    }

    fn post(&mut self, lines: Vec<Line>, seconds: u64) {
        self.message = Some(Message { lines, lasts: Duration::from_secs(seconds), end: None });
        self.is_frame_stale = true;
    }
}
