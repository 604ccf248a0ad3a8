//! Keys and buttons.

/// A key, or a button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is what is written on the key")]
pub enum Key {
    /// Letter case does not matter. The space bar is `' '`.
    Character(char),
    Escape,
    Tab,
    F1,
    Up,
    Down,
    Left,
    Right,
    Shift,
    /// Control, or Command on a Mac.
    Control,
    LeftButton,
    MiddleButton,
    RightButton,
    /// Delete or Backspace.
    Delete,
}

impl Key {
    /// The key that typed this character. `code` is its place as the web names it, such as `KeyS` or `Digit1`.
    ///
    /// The viewer's keys are all in ASCII, so any other character counts as the one at its place on a US keyboard.
    pub fn of_character(character: char, code: &str) -> Self {
        let in_place =
            code.strip_prefix("Key").or(code.strip_prefix("Digit")).and_then(|name| name.parse().ok());
        Self::Character(in_place.filter(|_| !character.is_ascii()).unwrap_or(character))
    }

    /// Maps a key's shifted and unshifted forms to one, so that its release always matches its press.
    pub(super) fn unshifted(self) -> Self {
        match self {
            Self::Character('=') => Self::Character('+'),
            Self::Character('_') => Self::Character('-'),
            Self::Character(letter) => Self::Character(letter.to_ascii_lowercase()),
            other => other,
        }
    }
}
