//! What keys and the pointer do. Bindings common to every mode are here; each kind of scene has its own module.

mod stage;
mod stars;
mod steps;
mod world;

use super::input::{Event, Key, Request};
use super::interaction::Mode;
use super::source::Source;
use super::state::Viewer;
use crate::formats::Demo;
use crate::limits;
use crate::math::DVec2;

impl Viewer {
    /// Handles an event. Nothing is drawn until the next [`update`](Self::update).
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Resized { width, height, scale } => {
                if limits::check_picture_size(width, height).is_ok() {
                    (self.size, self.scale) =
                        ((width, height), if scale > 0.0 { scale.min(8.0) } else { 1.0 });
                    self.invalidate();
                }
            }
            Event::Moved(position) if DVec2::from(position).is_finite() => {
                let from = std::mem::replace(&mut self.input.pointer, position);
                self.pointer_moved(DVec2::from(position) - DVec2::from(from));
            }
            Event::Moved(_) => {}
            Event::Pressed(key) => {
                if self.input.press(key.unshifted()) {
                    self.press(key.unshifted());
                }
            }
            Event::Released(key) => {
                // A Mac reports no release of the keys that went up while Command was down.
                if key == Key::Control && !self.is_flying() {
                    self.input.release_characters();
                }
                self.input.release(key.unshifted());
                self.release(key.unshifted());
            }
            Event::Scrolled(clicks) => self.scroll(clicks),
            Event::Unfocused => self
                .input
                .keys()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|key| self.handle(Event::Released(key))),
            Event::Closed => self.quit(self.is_warned_of_edits),
        }
    }

    fn press(&mut self, key: Key) {
        let was_warned = key != Key::Control && std::mem::take(&mut self.is_warned_of_edits);
        if self.controls.grab.is_some() {
            return self.press_while_grabbing(key);
        }
        if self.is_flying() && key != Key::Escape {
            return;
        }
        match (key, self.input.is_down(Key::Control)) {
            (Key::Character('s'), true) => self.save(),
            (Key::Character('z'), true) => self.undo_or_redo(self.input.is_down(Key::Shift)),
            (Key::Character('y'), true) => self.undo_or_redo(true),
            (Key::Character('q'), true) => self.quit(was_warned),
            (Key::Character(_), true) => {}
            (Key::Escape, _) => self.quit(was_warned),
            (Key::Character('q'), _) if self.mode() != Mode::Lit => self.quit(was_warned),
            (Key::Character('h') | Key::F1, _) => {
                (self.shows_help, self.is_frame_stale) = (!self.shows_help, true)
            }
            (Key::Character(' '), _) => {
                self.is_paused = !self.is_paused;
                self.show_message(if self.is_paused { "Paused" } else { "Playing" });
            }
            (Key::Character('e'), _) => self.start_export(),
            (Key::Tab, _) => self.next_demo(was_warned),
            _ if self.repeats(key) => {
                if self.mode() == Mode::Diagram || self.begin_edit() {
                    self.adjust(key, 1.0);
                }
            }
            _ => match self.mode() {
                Mode::World => self.press_in_world(key),
                Mode::Diagram | Mode::Lit => self.press_on_stage(key),
                Mode::Stars => {}
            },
        }
    }

    fn release(&mut self, key: Key) {
        if key == Key::LeftButton {
            self.controls.dragged = None;
            if self
                .controls
                .drag_distance
                .take()
                .is_some_and(|drag_distance| drag_distance < self.drag_threshold())
            {
                self.select_under_pointer();
            }
        }
    }

    fn pointer_moved(&mut self, delta: DVec2) {
        match self.mode() {
            Mode::World => self.move_in_world(delta),
            Mode::Diagram | Mode::Lit => self.move_on_stage(),
            Mode::Stars => {}
        }
    }

    /// Whether this key auto-repeats while it is held.
    pub(super) fn repeats(&self, key: Key) -> bool {
        use Key::{Character, Down, Left, Right, Up};
        !self.input.is_down(Key::Control)
            && match self.mode() {
                Mode::World => false,
                Mode::Diagram => matches!(key, Character('+' | '-')),
                Mode::Lit => {
                    matches!(key, Up | Down | Left | Right | Character('q' | 'w' | 'a' | 's' | 'z' | 'x'))
                }
                Mode::Stars => matches!(key, Up | Down | Character('+' | '-')),
            }
    }

    /// Applies a repeating key this many times. The count may be fractional.
    pub(super) fn adjust(&mut self, key: Key, presses: f64) {
        let is_less = matches!(key, Key::Down | Key::Left | Key::Character('-' | 'q' | 'a' | 'z'));
        let steps = if is_less { -presses } else { presses };
        match self.mode() {
            Mode::Diagram => self.adjust_rays(steps),
            _ if self.document.draft.is_some() => return,
            Mode::Lit => self.adjust_light(key, steps),
            Mode::Stars => self.adjust_stars(key, steps),
            Mode::World => return,
        }
        self.invalidate();
    }

    /// Starts an edit in the picture, unless the text has a mistake and so cannot take it.
    fn begin_edit(&mut self) -> bool {
        match self.document.draft {
            Some(_) => {
                self.show_message("Nothing can be moved until the mistake in the text is mended or undone")
            }
            None => self.document.begin_edit(),
        }
        self.document.draft.is_none()
    }

    fn quit(&mut self, was_warned: bool) {
        if self.may_leave(was_warned) {
            self.requests.push_back(Request::Quit);
        }
    }

    /// With unsaved edits, the first attempt to leave only warns.
    fn may_leave(&mut self, was_warned: bool) -> bool {
        self.is_warned_of_edits = !was_warned && self.document.has_unsaved_edits();
        if self.is_warned_of_edits {
            self.show_message("There are unsaved edits. Ctrl-S saves them; doing that again drops them");
        }
        !self.is_warned_of_edits
    }

    fn next_demo(&mut self, was_warned: bool) {
        let Some(index) = self.demo.map(|index| (index + 1) % Demo::all().count()) else { return };
        if let (Some(demo), true) = (Demo::all().nth(index), self.may_leave(was_warned)) {
            self.demo = Some(index);
            self.show(Source::of_demo(demo));
        }
    }

    fn undo_or_redo(&mut self, is_forward: bool) {
        let mut has_moved = false;
        self.reread(|document| document.travel(is_forward).inspect(|_| has_moved = true) == Some(true));
        self.controls.dragged = None;
        self.show_message(
            [["Nothing to undo", "Undone"], ["Nothing to redo", "Redone"]][usize::from(is_forward)]
                [usize::from(has_moved)],
        );
        self.invalidate();
    }
}
