//! The update loop: key repeat, animation, reloading, and the next slice of rendering.

use std::time::Duration;

use super::document::Document;
use super::drawing::Host;
use super::interaction::Mode;
use super::navigation;
use super::progressive::RenderTask;
use super::state::Viewer;
use crate::error::Result;
use crate::settings::{Engine, Pass};

/// The time that a preview may take. It leaves enough to present the frame at 30 Hz.
const PREVIEW_BUDGET: Duration = Duration::from_millis(15);
/// Refining waits this long after a change, so that it does not flicker during a drag.
const REFINE_DELAY: Duration = Duration::from_millis(120);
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
        let (host, now) = (Host { clock: &clock, has_input: &has_input }, clock());
        // Time in which nothing was animating or held down is skipped.
        let seconds = if self.was_running { now.saturating_sub(self.now).as_secs_f64() } else { 0.0 };
        self.now = now;
        self.apply_held_keys(seconds.min(0.25));
        self.advance_animation(seconds);
        self.poll_files();
        self.carrying.advance(now);
        self.is_frame_stale |= self.news_due.take_if(|due| *due <= now).is_some();
        self.was_running = self.has_active_keys() || self.is_playing();
        if let Err(error) = self.draw(host).and_then(|()| self.advance_export(host)) {
            self.progressive.give_up();
            self.show_error(&error);
        }
        if let Some(message) = &mut self.message
            && *message.end.get_or_insert(clock() + message.duration) <= now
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
        let is_busy = self.is_frame_stale
            || self.progressive.needs_preview()
            || self.export.as_ref().is_some_and(|export| !export.drawing.is_waiting());
        let next_frame = || {
            Duration::try_from_secs_f64((1.0 - (self.seconds * self.fps()).fract()) / self.fps())
                .unwrap_or_default()
        };
        let times = [
            is_busy.then_some(self.now),
            (self.progressive.can_refine() && !self.is_playing()).then_some(self.previewed + REFINE_DELAY),
            self.carrying.due(),
            self.news_due,
            self.has_active_keys().then_some(self.now + KEY_REPEAT),
            self.is_playing().then(|| self.now + next_frame()),
            self.message.as_ref().map(|message| message.end.unwrap_or(self.now)),
            self.document.source.in_memory.is_none().then_some(self.files_checked + FILE_CHECK),
        ];
        times.into_iter().flatten().min()
    }

    fn has_active_keys(&self) -> bool {
        self.is_flying() || self.controls.adjusted.is_some()
    }

    fn is_playing(&self) -> bool {
        self.is_animated() && !self.is_paused
    }

    fn fps(&self) -> f64 {
        self.resolved().map_or(1.0, |resolved| resolved.when.time.fps)
    }

    fn apply_held_keys(&mut self, seconds: f64) {
        if self.is_flying() {
            self.fly(seconds);
        }
        for (key, presses) in self.input.advance(seconds) {
            if self.controls.adjusted == Some(key) {
                self.adjust(key, presses);
            }
        }
    }

    fn advance_animation(&mut self, seconds: f64) {
        if self.is_playing() {
            self.seconds += seconds;
        }
        let frame = self
            .initial_settings
            .frame
            .unwrap_or(0)
            .saturating_add((self.seconds * self.fps() + 1e-6) as u64);
        if self.settings.frame.replace(frame) != Some(frame) {
            self.invalidate();
        }
    }

    fn poll_files(&mut self) {
        if self.now < self.files_checked + FILE_CHECK {
            return;
        }
        self.files_checked = self.now;
        let was_deferred = std::mem::take(&mut self.is_reload_deferred);
        if !self.document.source.has_changed() {
            return;
        }
        self.is_reload_deferred = self.document.has_unsaved_edits() || self.controls.grab.is_some();
        if !self.is_reload_deferred {
            self.reread(Document::reload);
        } else if !was_deferred {
            self.show_message("A file changed, but your edits are kept. Undo them to load it, or save them");
        }
    }

    fn draw(&mut self, host: Host<'_>) -> Result<()> {
        let (resolved, mut settings, is_playing) =
            (self.resolved()?, self.view_settings(), self.is_playing());
        if self.outline.is_stale {
            let scene = self.controls.selection.alone(&self.document.scene);
            // Pin the camera, or a model would be framed again around its selected part.
            let settings = navigation::with_camera(&settings, &resolved.camera);
            self.outline.trace(scene, settings, self.size)?;
            self.is_frame_stale = true;
        }
        let is_due =
            self.progressive.can_refine() && !is_playing && self.now >= self.previewed + REFINE_DELAY;
        let is_preview = self.progressive.needs_preview();
        if !is_preview && !is_due {
            return Ok(());
        }
        if resolved.pass == Pass::Depth {
            // The depth view is normalised over the whole picture, so it cannot be rendered in slices. The
            // rasterizer is quickest, and every engine finds the same depths.
            settings = settings.engine(Engine::Raster);
        }
        let can_draft = self.mode() == Mode::World
            && resolved.pass != Pass::Depth
            && (resolved.engine != Engine::Raster || resolved.shadows);
        let (scene, is_path) = (
            self.stage_view.applied_to(&self.document.scene, &settings)?,
            self.mode() == Mode::World && resolved.engine == Engine::Path,
        );
        let task = RenderTask {
            scene: &scene,
            settings,
            size: resolved.size,
            samples: resolved.samples,
            can_draft,
            denoises_paths: is_path.then_some(resolved.path.denoise),
            helpers: self.helpers,
        };
        let budget = if is_playing {
            PREVIEW_BUDGET.max(Duration::from_secs_f64(0.7 / resolved.when.time.fps.max(20.0)))
        } else {
            PREVIEW_BUDGET
        };
        self.is_frame_stale = true;
        if !is_preview {
            return self.progressive.refine(&task, host);
        }
        let outcome = self.progressive.preview(&task, budget, host);
        self.previewed = (host.clock)();
        outcome
    }
}
