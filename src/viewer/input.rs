//! The events that a shell (a window or a web page) sends to the viewer, and the requests that it gets back.

use super::command::Command;
use super::key::Key;

/// Something that the user did. Positions are in the frame's pixels, from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The frame must have this size.
    Resized {
        /// In physical pixels.
        width: u32,
        /// In physical pixels.
        height: u32,
        /// Physical pixels per logical pixel.
        scale: f64,
    },
    /// The pointer moved to this position.
    Moved([f64; 2]),
    /// A key or a button went down. One that is down already is ignored, since the viewer repeats keys itself.
    Pressed(Key),
    /// A key or a button went up.
    Released(Key),
    /// The wheel turned by this many clicks; away from the user is positive.
    Scrolled(f64),
    /// Keys and buttons no longer reach the viewer, so all count as released.
    Unfocused,
    /// The window was asked to close.
    Closed,
    /// The pointer left the frame, or the finger was lifted.
    Left,
    /// The press of the left button has turned out to be part of another gesture, so its drag or click is taken back.
    Cancelled,
    /// A button of the shell was pressed.
    Commanded(Command),
}

/// Something that only the shell can do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Close the viewer.
    Quit,
    /// Hand the user a file. A viewer that has a folder to save in never asks this.
    Download {
        /// The file's name.
        name: String,
        /// Its content.
        bytes: Vec<u8>,
    },
    /// Put this text on the clipboard.
    Copy(String),
}

/// The pointer, and the keys that are down.
#[derive(Default)]
pub struct InputState {
    pub pointer: [f64; 2],
    pub is_pointer_inside: bool,
    /// Each key that is down, with the seconds since it was pressed.
    held: Vec<(Key, f64)>,
}

impl InputState {
    const REPEAT_DELAY: f64 = 0.25;
    const REPEATS_PER_SECOND: f64 = 15.0;

    pub fn is_down(&self, key: Key) -> bool {
        self.held.iter().any(|held| held.0 == key)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.held.iter().map(|held| held.0)
    }

    /// Returns whether the key was up.
    pub fn press(&mut self, key: Key) -> bool {
        let was_up = !self.is_down(key);
        self.held.extend(was_up.then_some((key, 0.0)));
        was_up
    }

    pub fn release(&mut self, key: Key) {
        self.held.retain(|held| held.0 != key);
    }

    pub fn release_characters(&mut self) {
        self.held.retain(|held| !matches!(held.0, Key::Character(_)));
    }

    /// Advances time. Returns each repeating key with its number of repeats, which may be fractional.
    pub fn advance(&mut self, seconds: f64) -> Vec<(Key, f64)> {
        self.held.iter_mut().for_each(|held| held.1 += seconds);
        let repeating = self.held.iter().filter(|held| held.1 > Self::REPEAT_DELAY && seconds > 0.0);
        repeating
            .map(|&(key, held)| (key, seconds.min(held - Self::REPEAT_DELAY) * Self::REPEATS_PER_SECOND))
            .collect()
    }
}
