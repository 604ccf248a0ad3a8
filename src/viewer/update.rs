//! Letting time pass: repeating keys, animation, reloading, and the next piece of drawing.

use std::time::Duration;

use super::easel::{Pace, Step, Subject};
use super::{Mode, Viewer, navigation};
use crate::error::Result;
use crate::job::{Engine, Pass};

/// What a preview may take, which leaves time to show it within a thirtieth of a second.
const PREVIEW: Duration = Duration::from_millis(15);
/// Refining waits this long after a change, so that it does not flicker during a drag.
const SETTLING: Duration = Duration::from_millis(120);
const KEY_REPEAT: Duration = Duration::from_millis(16);
const FILE_CHECK: Duration = Duration::from_millis(250);

impl Viewer {
    /// Catches up with the clock, does a few milliseconds of drawing, and says whether the [frame](Self::frame) changed.
    ///
    /// `clock` gives the time since any fixed moment. `has_input` may say that events are waiting, which stops
    /// a refinement at once; it should not count a pointer that only hovers.
    pub fn update(
        &mut self,
        clock: impl Fn() -> Duration + Sync,
        has_input: impl Fn() -> bool + Sync,
    ) -> bool {
        let (pace, now) = (Pace { clock: &clock, has_input: &has_input }, clock());
        // Time spent at rest counts for nothing.
        let seconds = if self.was_running { now.saturating_sub(self.now).as_secs_f64() } else { 0.0 };
        self.now = now;
        self.follow_keys(seconds.min(0.25));
        self.follow_clock(seconds);
        self.follow_files();
        self.was_running = self.has_active_keys() || self.is_playing();
        if let Err(error) = self.draw(pace).and_then(|()| self.go_on_exporting(pace)) {
            self.easel.step = Step::Nothing;
            self.complain(&error);
        }
        if let Some(message) = &mut self.message
            && *message.end.get_or_insert(clock() + message.lasts) <= now
        {
            (self.message, self.is_frame_stale) = (None, true);
        }
        let is_stale = std::mem::take(&mut self.is_frame_stale);
        if is_stale {
            self.compose();
        }
        is_stale
    }

    /// When [`update`](Self::update) is next due, by its clock, unless an event comes first. `None` is never.
    pub fn next_update(&self) -> Option<Duration> {
        let is_busy = self.is_frame_stale || self.easel.step == Step::Preview || self.export.is_some();
        let next_frame = || {
            Duration::try_from_secs_f64((1.0 - (self.seconds * self.fps()).fract()) / self.fps())
                .unwrap_or_default()
        };
        let times = [
            is_busy.then_some(self.now),
            (self.easel.step != Step::Nothing && !self.is_playing()).then_some(self.previewed + SETTLING),
            self.has_active_keys().then_some(self.now + KEY_REPEAT),
            self.is_playing().then(|| self.now + next_frame()),
            self.message.as_ref().map(|message| message.end.unwrap_or(self.now)),
            self.document.source.in_memory.is_none().then_some(self.files_checked + FILE_CHECK),
        ];
        times.into_iter().flatten().min()
    }

    fn has_active_keys(&self) -> bool {
        self.is_flying() || self.hands.keys().any(|key| self.repeats(key))
    }

    fn is_playing(&self) -> bool {
        self.is_moving() && !self.is_paused
    }

    fn fps(&self) -> f64 {
        self.plan().map_or(1.0, |plan| plan.time.fps)
    }

    fn follow_keys(&mut self, seconds: f64) {
        if self.is_flying() {
            self.fly(seconds);
        }
        for (key, presses) in self.hands.wait(seconds) {
            if self.repeats(key) {
                self.adjust(key, presses);
            }
        }
    }

    fn follow_clock(&mut self, seconds: f64) {
        if self.is_playing() {
            self.seconds += seconds;
        }
        let frame = self.given.frame.unwrap_or(0).saturating_add((self.seconds * self.fps() + 1e-6) as u64);
        if self.settings.frame.replace(frame) != Some(frame) {
            self.invalidate();
        }
    }

    fn follow_files(&mut self) {
        if self.now < self.files_checked + FILE_CHECK {
            return;
        }
        self.files_checked = self.now;
        let was_held_back = std::mem::take(&mut self.is_reload_held_back);
        if !self.document.source.has_changed() {
            return;
        }
        self.is_reload_held_back = self.document.has_unsaved_edits() || self.controls.grab.is_some();
        if !self.is_reload_held_back {
            self.reload(None);
        } else if !was_held_back {
            self.say("A file changed, but your edits are kept. Undo them to load it, or save them");
        }
    }

    fn draw(&mut self, pace: Pace<'_>) -> Result<()> {
        let (plan, mut settings, is_playing) = (self.plan()?, self.view_settings(), self.is_playing());
        if self.outline.is_stale {
            let selection = &self.controls.selection;
            let scene = (!selection.0.is_empty()).then(|| selection.alone(&self.document.scene));
            // A model would be framed anew around its selected part.
            let settings = navigation::held(&settings, &plan.camera);
            self.outline.trace(scene, settings, self.size)?;
        }
        let is_due = self.easel.step != Step::Nothing && !is_playing && self.now >= self.previewed + SETTLING;
        if self.easel.step != Step::Preview && !is_due {
            return Ok(());
        }
        if plan.pass == Pass::Depth {
            // Its greys need the whole picture at once, so it cannot be sliced. Every engine finds the same depths.
            settings = settings.engine(Engine::Raster);
        }
        let can_be_plainer = self.mode() == Mode::World
            && plan.pass != Pass::Depth
            && (plan.engine != Engine::Raster || plan.shadows);
        let mut easel = std::mem::take(&mut self.easel);
        let subject = Subject {
            scene: &self.shown_scene(),
            settings,
            size: plan.size,
            samples: plan.samples,
            can_be_plainer,
            is_progressive: plan.engine == Engine::Path,
        };
        let budget = if is_playing {
            PREVIEW.max(Duration::from_secs_f64(0.7 / plan.time.fps.max(20.0)))
        } else {
            PREVIEW
        };
        let is_preview = easel.step == Step::Preview;
        let outcome =
            if is_preview { easel.preview(&subject, budget, pace) } else { easel.refine(&subject, pace) };
        (self.easel, self.is_frame_stale) = (easel, true);
        if is_preview {
            self.previewed = (pace.clock)();
        }
        outcome
    }
}
