//! Edits that go through the text, and the reasons for refusing an edit.

use std::ops::RangeInclusive;

use super::input::Request;
use super::interaction::Mode;
use super::rounding::{decimals_for, rounded};
use super::stage_view;
use super::state::Viewer;
use crate::formats::{self, Changes, Passages, Text};
use crate::math::DVec3;
use crate::scene::SceneCamera;

impl Viewer {
    /// Selects what the block at this line of the text makes, or nothing. Lines count from 1.
    #[doc(hidden)]
    pub fn select_line(&mut self, line: usize) {
        if self.controls.grab.is_some() || self.controls.dragged.is_some() {
            return;
        }
        let passage =
            self.document.edited_text().filter(|_| self.document.draft.is_none()).and_then(|text| {
                let start = text.lines().nth(line.checked_sub(1)?)?.span().start;
                Passages::of(&text).0.iter().position(|passage| passage.span().contains(&start))
            });
        self.select_passages(passage.as_slice());
    }

    /// The numbers must be in order.
    fn select_passages(&mut self, wanted: &[usize]) {
        let numbers = self.document.passage_numbers().into_iter().enumerate();
        let chosen =
            numbers.filter(|(_, passage)| passage.is_some_and(|own| wanted.binary_search(&own).is_ok()));
        self.select(chosen.map(|(origin, _)| origin));
    }

    pub(super) fn select(&mut self, origins: impl IntoIterator<Item = usize>) {
        self.controls.selection.0 = origins.into_iter().collect();
        (self.outline.is_stale, self.is_frame_stale) = (true, true);
        self.follow_stage_view();
    }

    /// Whether these keys of some origins' blocks can be written. If they cannot, the user is told why.
    pub(super) fn may_edit_keys(&mut self, verb: &str, edits: &[(usize, Vec<&str>)]) -> bool {
        let (passages, scene) = (self.document.text.as_ref().map(Passages::of), &self.document.scene);
        let obstacle = passages.as_ref().and_then(|passages| {
            edits.iter().find_map(|(origin, keys)| {
                let origin = scene.source_map.origins[*origin];
                let Some(number) = passages.starting_at(origin.start) else {
                    return Some("it is in an included file".into());
                };
                let is_timed = origin.is_timed && !keys.is_empty();
                passages.0[number].obstacle(keys).or(is_timed.then(|| "it depends on time".into()))
            })
        });
        match obstacle {
            Some(cause) => self.refuse(verb, &format!("{cause}. Change it in the text")),
            None => return self.may_edit(),
        }
        false
    }

    /// Whether the text can take an edit. If it cannot, the user is told.
    pub(super) fn may_edit(&mut self) -> bool {
        if self.document.draft.is_some() {
            self.show_message(
                "Nothing can be changed here until the mistake in the text is mended or undone",
            );
        }
        self.document.draft.is_none()
    }

    pub(super) fn refuse(&mut self, verb: &str, cause: &str) {
        self.show_message(format!("Cannot {verb} this: {cause}"));
    }

    /// Whether anything is selected. If nothing is, the user is told.
    pub(super) fn has_selection_to(&mut self, verb: &str) -> bool {
        if self.controls.selection.0.is_empty() {
            self.show_message(format!("Click something first, to {verb} it"));
        }
        !self.controls.selection.0.is_empty()
    }

    /// The text to rewrite. If there is none, the user is told.
    fn text_to_edit(&mut self) -> Option<Text> {
        let text = self.document.edited_text();
        if text.is_none() {
            self.show_message("That needs a scene file. Saving makes one, with this view");
        }
        text.filter(|_| self.may_edit())
    }

    fn rewrite(&mut self, text: &Text, bytes: Vec<u8>, done: &str) -> bool {
        let mut outcome = Ok(());
        self.reread(|document| {
            outcome = document.rewrite(&text.encode_alike(bytes));
            true
        });
        match &outcome {
            Ok(()) => self.show_message(done),
            Err(error) => {
                let cause = error.diagnostics().first().map_or("", |cause| cause.message());
                self.show_message(format!("That would leave a mistake in the text: {cause}"));
            }
        }
        outcome.is_ok()
    }

    /// The text, and the numbers of the selection's passages, if they can be copied and removed.
    fn selected_passages(&mut self, verb: &str) -> Option<(Text, Vec<usize>)> {
        let edits = Vec::from_iter(self.controls.selection.0.iter().map(|&origin| (origin, Vec::new())));
        if !self.has_selection_to(verb) || !self.may_edit_keys(verb, &edits) {
            return None;
        }
        let numbers = self.document.passage_numbers();
        let mut chosen = Vec::from_iter(edits.iter().filter_map(|(origin, _)| numbers[*origin]));
        chosen.sort_unstable();
        Some((self.text_to_edit()?, chosen))
    }

    /// Returns whether it was done.
    pub(super) fn duplicate(&mut self) -> bool {
        let Some((text, numbers)) = self.selected_passages("duplicate") else { return false };
        let passages = Passages::of(&text);
        let bytes = formats::with_copies(&text, numbers.iter().map(|&number| &passages.0[number]));
        let is_done = self.rewrite(&text, bytes, "Duplicated. The copy lies on the original");
        if is_done {
            self.select_passages(&Vec::from_iter(
                numbers.iter().zip(1..).map(|(number, copies)| number + copies),
            ));
        }
        is_done
    }

    pub(super) fn delete(&mut self) {
        let Some((text, numbers)) = self.selected_passages("delete") else { return };
        let passages = Passages::of(&text);
        self.rewrite(
            &text,
            formats::without(&text, numbers.iter().map(|&number| &passages.0[number])),
            "Deleted",
        );
    }

    pub(super) fn leave_light(&mut self) {
        let Some(position) = self.stage_view.carried_to else {
            return self.show_message("Click an empty place first, to put the light there");
        };
        let changes = Changes::of_new_light(&stage_view::carried_light(&self.document.scene, position));
        if let Some(text) = self.text_to_edit()
            && self.rewrite(&text, changes.applied_to(&text, None), "Left a light here")
        {
            self.carrying = stage_view::Carrying::default();
            self.follow_stage_view();
        }
    }

    /// What would make the file's view the one on show.
    pub(super) fn changes_of_view(&self) -> Changes {
        match (&self.document.scene.stage, self.rounded_camera().filter(|_| self.settings.eye.is_some())) {
            (Some(stage), _) => {
                let own = (stage.camera.offset, stage.camera.zoom);
                Changes::of_stage_camera([own, self.stage_view.camera.unwrap_or(own)])
            }
            (None, camera) => {
                let own = self.document.scene.world.camera().unwrap_or_default();
                Changes::of_camera(&own, &camera.unwrap_or(own))
            }
        }
    }

    pub(super) fn keep_view(&mut self) {
        let Some(text) = self.text_to_edit() else { return };
        let changes = self.changes_of_view();
        if let Some(cause) = changes.obstacle(&text) {
            self.show_message(format!("The camera cannot take this view: {cause}"));
        } else if changes.is_empty() {
            self.show_message("This is the file's own view");
        } else if self.rewrite(&text, changes.applied_to(&text, None), "The view is in the text now") {
            for settings in [&mut self.settings, &mut self.initial_settings] {
                (settings.eye, settings.target, settings.up, settings.fov, settings.zoom) =
                    Default::default();
                (settings.azimuth, settings.elevation) = (None, None);
            }
        }
    }

    pub(super) fn copy_view(&mut self) {
        let Some(SceneCamera { eye, target, up, fov, .. }) =
            self.rounded_camera().filter(|_| self.mode() == Mode::World)
        else {
            return;
        };
        let [eye, target, up] = [eye, target, up].map(|DVec3 { x, y, z }| format!("{x},{y},{z}"));
        let mut flags = format!("--eye={eye} --target={target} --up={up}");
        flags.extend(
            (fov != self.document.scene.world.camera().unwrap_or_default().fov)
                .then(|| format!(" --fov={fov}")),
        );
        self.show_message(format!("Copied {flags}"));
        self.requests.push_back(Request::Copy(flags));
    }

    pub(super) fn rounded_camera(&self) -> Option<SceneCamera> {
        let camera = self.resolved().ok()?.camera;
        let decimals = decimals_for(camera.eye.distance(camera.target), 5.0);
        let [eye, target] =
            [camera.eye, camera.target].map(|point| point.map(|value| rounded(value, decimals)));
        Some(SceneCamera { eye, target, ..camera })
    }

    /// The selection's name, and the lines of its first block if that is in the text.
    pub(super) fn describe_selection(&self) -> Option<(String, Option<RangeInclusive<usize>>)> {
        let (&first, count) = (self.controls.selection.0.first()?, self.controls.selection.0.len());
        let Some(text) = self.document.edited_text() else { return Some((self.name(), None)) };
        let passages = Passages::of(&text);
        let passage = self.document.passage_numbers()[first].map(|number| &passages.0[number]);
        let lines = passage.map(|passage| text.line_at(passage.start)..=text.line_at(passage.span().end));
        let name = match passage.zip(lines.as_ref()) {
            Some((passage, lines)) => format!("{}, line {}", passage.title, lines.start()),
            None => "Something from an included file".into(),
        };
        Some((if count > 1 { format!("{name}, and {} more", count - 1) } else { name }, lines))
    }
}
