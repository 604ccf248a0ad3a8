//! What keys and the pointer do. Bindings common to every mode are here; each kind of scene has its own module.

mod commands;
mod stage;
mod stars;
mod steps;
mod world;

use std::collections::BTreeSet;

use super::command::Command;
use super::input::{Event, Request};
use super::interaction::Mode;
use super::key::Key;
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
                let was_inside = std::mem::replace(&mut self.input.is_pointer_inside, true);
                self.pointer_moved(
                    DVec2::from(position) - DVec2::from(if was_inside { from } else { position }),
                );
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
                    self.controls.adjusted = None;
                }
                self.input.release(key.unshifted());
                self.release(key.unshifted());
            }
            Event::Scrolled(clicks) => match self.mode() {
                Mode::World => self.zoom_world(clicks),
                Mode::Diagram | Mode::Lit => self.zoom_stage(clicks),
                Mode::Stars => {}
            },
            Event::Unfocused => self
                .input
                .keys()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|key| self.handle(Event::Released(key))),
            Event::Closed => self.quit(self.is_warned_of_edits),
            Event::Left => (self.input.is_pointer_inside, self.carrying.pointer) = (false, None),
            Event::Cancelled => {
                self.controls.drag_distance = None;
                self.input.release(Key::LeftButton);
                self.take_back_drag();
            }
            Event::Commanded(command) => self.obey(command),
        }
        self.follow_stage_view();
    }

    fn press(&mut self, key: Key) {
        let was_warned = key != Key::Control && std::mem::take(&mut self.is_warned_of_edits);
        if self.controls.grab.is_some() {
            return self.press_while_grabbing(key);
        }
        if self.is_flying() && key != Key::Escape {
            return;
        }
        let command = match (key, self.input.is_down(Key::Control)) {
            (Key::Character('q'), true) | (Key::Escape, _) => return self.quit(was_warned),
            (Key::Character(letter), true) => {
                Command::of_key_with_control(letter, self.input.is_down(Key::Shift))
            }
            (Key::Character('q'), _) if self.mode() != Mode::Lit => return self.quit(was_warned),
            (Key::Character('h') | Key::F1, _) => {
                return (self.shows_help, self.is_frame_stale) = (!self.shows_help, true);
            }
            (Key::Tab, _) => return self.next_demo(was_warned),
            (Key::LeftButton, _) => return self.press_button(),
            _ if self.repeats(key) => return self.begin_adjusting(key),
            _ => Command::of_key(key, self.mode()),
        };
        command.into_iter().for_each(|command| self.obey(command));
    }

    fn press_button(&mut self) {
        self.controls.drag_distance = Some(0.0);
        if matches!(self.mode(), Mode::Diagram | Mode::Lit) {
            self.press_on_stage();
        }
    }

    fn release(&mut self, key: Key) {
        self.controls.adjusted.take_if(|adjusted| *adjusted == key);
        let Some(distance) = self.controls.drag_distance.take_if(|_| key == Key::LeftButton) else { return };
        let is_click = distance < self.drag_threshold();
        match self.mode() {
            Mode::World if self.controls.grab.is_some() => self.end_grab(),
            Mode::World if is_click => {
                let origin = self.pick_in_world();
                self.click_on(origin);
            }
            Mode::Diagram | Mode::Lit => self.release_on_stage(is_click),
            Mode::World | Mode::Stars => {}
        }
    }

    fn pointer_moved(&mut self, delta: DVec2) {
        self.controls.drag_distance.iter_mut().for_each(|distance| *distance += delta.length());
        match self.mode() {
            Mode::World => self.move_in_world(delta),
            Mode::Diagram | Mode::Lit => self.move_on_stage(delta),
            Mode::Stars => {}
        }
    }

    /// With Shift it is added to the selection, or taken out.
    fn click_on(&mut self, origin: Option<usize>) {
        let clicked = BTreeSet::from_iter(origin);
        self.select(if self.input.is_down(Key::Shift) {
            &self.controls.selection.0 ^ &clicked
        } else {
            clicked
        });
    }

    /// How far the pointer must move, in pixels, for a press to be a drag and not a click.
    fn drag_threshold(&self) -> f64 {
        4.0 * self.scale
    }

    /// Whether this key auto-repeats while it is held.
    fn repeats(&self, key: Key) -> bool {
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

    fn begin_adjusting(&mut self, key: Key) {
        let may_begin = match self.mode() {
            Mode::Lit => self.begin_edit_of_light(stage::key_adjusted_by(key)),
            Mode::Stars => {
                self.begin_edit_of_stars(if matches!(key, Key::Up | Key::Down) { "SPEED" } else { "COUNT" })
            }
            Mode::Diagram | Mode::World => true,
        };
        if may_begin {
            self.controls.adjusted = Some(key);
            self.adjust(key, 1.0);
        }
    }

    /// Applies a repeating key this many times. The count may be fractional.
    pub(super) fn adjust(&mut self, key: Key, presses: f64) {
        let is_less = matches!(key, Key::Down | Key::Left | Key::Character('-' | 'q' | 'a' | 'z'));
        let steps = if is_less { -presses } else { presses };
        match self.mode() {
            Mode::Diagram => self.adjust_rays(steps),
            Mode::Lit => self.adjust_light(key, steps),
            Mode::Stars => self.adjust_stars(key, steps),
            Mode::World => return,
        }
        self.invalidate();
    }

    fn quit(&mut self, was_warned: bool) {
        if self.can_quit && self.may_leave(was_warned) {
            self.requests.push_back(Request::Quit);
        }
    }

    /// With unsaved edits, the first attempt to leave only warns.
    fn may_leave(&mut self, was_warned: bool) -> bool {
        self.is_warned_of_edits = !was_warned && self.document.has_unsaved_edits();
        if self.is_warned_of_edits {
            self.show_message("There are unsaved edits. Save them with Ctrl-S, or leave again to drop them");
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
}
