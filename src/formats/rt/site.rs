//! The log as one line of a scene sees it: its messages say which round of a loop they come from.

use std::cell::RefCell;
use std::ops::Deref;

use typed_arena::Arena;

use super::functions::Value;
use crate::formats::log::Log;
use crate::formats::text::Word;

/// A name, and its value when a line was reached.
pub type Binding<'a> = (&'a [u8], Value);

/// What the lines of one reading share.
pub struct Workspace<'a> {
    pub log: &'a Log<'a>,
    pub rounds: Arena<Round<'a>>,
    pub bindings: Arena<Binding<'a>>,
    /// Places with their messages. A line in a loop gets only the first.
    reported: RefCell<foldhash::HashSet<(usize, String)>>,
}

/// One round of a loop, or the time of a frame.
pub struct Round<'a> {
    pub name: &'a [u8],
    pub value: f64,
    pub outer: Option<&'a Round<'a>>,
}

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub workspace: &'a Workspace<'a>,
    pub round: Option<&'a Round<'a>>,
}

impl<'a> Workspace<'a> {
    pub fn new(log: &'a Log<'a>) -> Self {
        Self { log, rounds: Arena::new(), bindings: Arena::new(), reported: RefCell::default() }
    }
}

impl<'a> Deref for Site<'a> {
    type Target = Log<'a>;

    fn deref(&self) -> &Log<'a> {
        self.workspace.log
    }
}

impl Site<'_> {
    pub fn error(&self, at: Word<'_>, message: impl Into<String>) {
        self.if_new(at, "error", message.into())
            .into_iter()
            .for_each(|message| self.workspace.log.error(at, message));
    }

    pub fn warn(&self, at: Word<'_>, message: impl Into<String>) {
        self.if_new(at, "warning", message.into())
            .into_iter()
            .for_each(|message| self.workspace.log.warn(at, message));
    }

    fn if_new(&self, at: Word<'_>, severity: &str, message: String) -> Option<String> {
        let key = if self.round.is_some() { severity.into() } else { message.clone() };
        self.workspace.reported.borrow_mut().insert((at.start, key)).then(|| {
            let rounds = std::iter::successors(self.round, |round| round.outer);
            let mut values =
                Vec::from_iter(rounds.map(|round| {
                    format!("{} = {}", Word { bytes: round.name, start: 0 }.shown(), round.value)
                }));
            values.reverse();
            if values.is_empty() { message } else { format!("{message} (where {})", values.join(", ")) }
        })
    }
}
