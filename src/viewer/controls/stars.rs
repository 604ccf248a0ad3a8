//! The controls of a starfield.

use super::steps::{stepped, stepped_count};
use crate::limits;
use crate::scene::Starfield;
use crate::viewer::input::Key;
use crate::viewer::selection::rounded;
use crate::viewer::state::Viewer;

impl Viewer {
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
