//! The controls of a starfield.

use super::steps::{stepped, stepped_count};
use crate::formats::Changes;
use crate::limits;
use crate::scene::Starfield;
use crate::viewer::key::Key;
use crate::viewer::rounding::rounded;
use crate::viewer::state::Viewer;

impl Viewer {
    pub(super) fn begin_edit_of_stars(&mut self, key: &str) -> bool {
        let obstacle = self.document.text.as_ref().and_then(|text| Changes::obstacle_to_stars(text, key));
        let may_edit = obstacle.inspect(|cause| self.refuse("change", cause)).is_none() && self.may_edit();
        if may_edit {
            self.document.begin_edit();
        }
        may_edit
    }

    pub(super) fn reseed_stars(&mut self) {
        if self.begin_edit_of_stars("SEED")
            && let Some(field) = &mut self.document.scene.starfield
        {
            field.seed = field.seed.wrapping_add(1);
            self.show_message("New stars");
            self.invalidate();
        }
    }

    pub(super) fn adjust_stars(&mut self, key: Key, steps: f64) {
        let Some(field) = &mut self.document.scene.starfield else { return };
        if matches!(key, Key::Up | Key::Down) {
            let speed =
                rounded(stepped(field.speed / Starfield::FPS, steps, 1e-4, 1e-4..=0.25), 5) * Starfield::FPS;
            // A star's depth depends on speed × time. Rescale the time, or the stars would jump.
            self.seconds *= field.speed / speed.max(f64::MIN_POSITIVE);
            field.speed = speed;
        } else {
            field.count = stepped_count(field.count, steps, 1, limits::STARS / 5);
        }
        let message = format!("{} stars at speed {:.4}", field.count, field.speed / Starfield::FPS);
        self.show_message(message);
    }
}
