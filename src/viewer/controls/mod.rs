//! What keys and the pointer do. Those that work everywhere are here; each kind of scene has its own module.

mod stage;
mod stars;
mod world;

use super::Viewer;
use super::input::{Key, Request};
use super::selection::{Grab, Selection};
use super::source::Source;
use crate::formats::Demo;
use crate::math::DVec2;

/// Which controls apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    World,
    Diagram,
    Lit,
    Stars,
}

/// What the user is in the middle of.
#[derive(Default)]
pub struct Controls {
    pub selection: Selection,
    pub grab: Option<Grab>,
    /// How far the pointer has gone since the left button went down, unless that press was used up.
    travel: Option<f64>,
    dragged: Option<stage::Dragged>,
    /// Where the pointer holds the first light of a lit stage. It is no edit.
    pub carried_light: Option<[f64; 2]>,
}

impl Viewer {
    pub(super) fn mode(&self) -> Mode {
        let scene = &self.document.scene;
        match &scene.stage {
            Some(stage) if self.settings.rays.unwrap_or(stage.rays) > 0 => Mode::Diagram,
            Some(_) => Mode::Lit,
            None if scene.starfield.is_some() && scene.world.is_empty() => Mode::Stars,
            None => Mode::World,
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        let was_warned = key != Key::Control && std::mem::take(&mut self.is_warned_of_edits);
        if self.controls.grab.is_some() {
            return self.press_while_grabbing(key);
        }
        if self.is_flying() && key != Key::Escape {
            return;
        }
        match (key, self.hands.holds(Key::Control)) {
            (Key::Character('s'), true) => self.save(),
            (Key::Character('z'), true) => self.travel_in_history(self.hands.holds(Key::Shift)),
            (Key::Character('y'), true) => self.travel_in_history(true),
            (Key::Character(_), true) => {}
            (Key::Escape, _) => self.quit(was_warned),
            (Key::Character('q'), _) if self.mode() != Mode::Lit => self.quit(was_warned),
            (Key::Character('h') | Key::F1, _) => {
                (self.shows_help, self.is_frame_stale) = (!self.shows_help, true)
            }
            (Key::Character(' '), _) => {
                self.is_paused = !self.is_paused;
                self.say(if self.is_paused { "Paused" } else { "Playing" });
            }
            (Key::Character('e'), _) => self.start_export(),
            (Key::Tab, _) => self.next_demo(was_warned),
            _ if self.repeats(key) => {
                if self.mode() != Mode::Diagram {
                    self.document.begin_edit();
                }
                self.adjust(key, 1.0);
            }
            _ => match self.mode() {
                Mode::World => self.press_in_world(key),
                Mode::Diagram | Mode::Lit => self.press_on_stage(key),
                Mode::Stars => {}
            },
        }
    }

    pub(super) fn release(&mut self, key: Key) {
        if key == Key::LeftButton {
            self.controls.dragged = None;
            if self.controls.travel.take().is_some_and(|travel| travel < self.click_slack()) {
                self.select_under_pointer();
            }
        }
    }

    pub(super) fn pointer_moved(&mut self, by: DVec2) {
        match self.mode() {
            Mode::World => self.move_in_world(by),
            Mode::Diagram | Mode::Lit => self.move_on_stage(),
            Mode::Stars => {}
        }
    }

    /// Whether holding this key goes on changing a value.
    pub(super) fn repeats(&self, key: Key) -> bool {
        use Key::{Character, Down, Left, Right, Up};
        !self.hands.holds(Key::Control)
            && match self.mode() {
                Mode::World => false,
                Mode::Diagram => matches!(key, Character('+' | '-')),
                Mode::Lit => {
                    matches!(key, Up | Down | Left | Right | Character('q' | 'w' | 'a' | 's' | 'z' | 'x'))
                }
                Mode::Stars => matches!(key, Up | Down | Character('+' | '-')),
            }
    }

    /// Does what this many presses of a repeating key do.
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

    pub(super) fn quit(&mut self, was_warned: bool) {
        if self.may_leave(was_warned) {
            self.requests.push_back(Request::Quit);
        }
    }

    fn may_leave(&mut self, was_warned: bool) -> bool {
        self.is_warned_of_edits = !was_warned && self.document.has_unsaved_edits();
        if self.is_warned_of_edits {
            self.say("There are unsaved edits. Ctrl-S saves them; doing that again drops them");
        }
        !self.is_warned_of_edits
    }

    fn next_demo(&mut self, was_warned: bool) {
        let Some(number) = self.demo.map(|number| (number + 1) % Demo::all().count()) else { return };
        if let (Some(demo), true) = (Demo::all().nth(number), self.may_leave(was_warned)) {
            self.demo = Some(number);
            self.show(Source::of_demo(demo));
        }
    }

    fn travel_in_history(&mut self, is_forward: bool) {
        let has_moved = if is_forward { self.document.redo() } else { self.document.undo() };
        self.controls.dragged = None;
        self.say(
            [["Nothing to undo", "Undone"], ["Nothing to redo", "Redone"]][usize::from(is_forward)]
                [usize::from(has_moved)],
        );
        self.invalidate();
    }
}

/// Each step changes a value by a tenth, and by at least `least`.
fn stepped(value: f64, steps: f64, least: f64, range: std::ops::RangeInclusive<f64>) -> f64 {
    (value + steps * (value * 0.1).max(least)).clamp(range.start().min(value), range.end().max(value))
}

/// As [`stepped`], for a count, which always moves by one or more.
fn stepped_count(count: u32, steps: f64, least: u32, most: u32) -> u32 {
    let exact = stepped(count.into(), steps, 1.0, least.into()..=most.into());
    (if steps > 0.0 { exact.ceil() } else { exact.floor() }) as u32
}
