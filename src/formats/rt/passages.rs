//! Where a scene's blocks and keys are written, and which of them an edit may replace. Nothing is worked out.

use std::ops::Range;

use super::program::{Line, Program, Statement};
use super::vocabulary::Kind;
use crate::formats::text::{Text, Word};
use crate::picture::colour;

/// The blocks of one file that are in no group, in the file's order.
pub struct Passages(pub Vec<Passage>);

pub struct Passage {
    pub(super) kind: Kind,
    /// Where its first word is.
    pub start: usize,
    /// Its own lines, without their ends. All of a group counts as one.
    pub(super) lines: Vec<Line>,
    pub(super) keys: Vec<Key>,
    /// Its kind, and its name, file or type.
    pub title: String,
    nesting: Nesting,
}

pub(super) struct Key {
    pub name: &'static str,
    pub line: Line,
    is_computed: bool,
    is_conditional: bool,
}

/// The loops and conditions around a line.
#[derive(Clone, Copy, Default, PartialEq)]
struct Nesting {
    /// Where the innermost starts, and which of its branches this is.
    branch: Option<(usize, usize)>,
    is_in_loop: bool,
}

struct Finder<'p> {
    program: &'p Program,
    passages: Vec<Passage>,
    /// Whether the last of those takes the next key.
    is_open: bool,
}

impl Passages {
    pub fn of(text: &Text) -> Self {
        let program = Program::read(text.unlimited_copy(), None);
        let mut finder = Finder { program: &program, passages: Vec::new(), is_open: false };
        finder.walk(&program.statements, Nesting::default());
        Self(finder.passages)
    }

    /// The number of the one whose first word is here.
    pub fn starting_at(&self, start: usize) -> Option<usize> {
        self.0.binary_search_by_key(&start, |passage| passage.start).ok()
    }
}

impl Passage {
    /// From the start of its first line to the end of its last.
    pub fn span(&self) -> Range<usize> {
        self.lines[0].start..self.lines[self.lines.len() - 1].end
    }

    pub(super) fn is_conditional(&self) -> bool {
        self.nesting.branch.is_some()
    }

    /// Why one of these keys cannot be written. With none, why the block cannot be copied or removed.
    pub fn obstacle(&self, names: &[&str]) -> Option<String> {
        let of_key = |key: &Key| match names.contains(&key.name) {
            true if key.is_computed => Some(format!("its {} comes from an expression or a name", key.name)),
            is_named => (key.is_conditional && (is_named || names.is_empty()))
                .then(|| format!("its {} stands in an IF or a loop", key.name)),
        };
        self.nesting
            .is_in_loop
            .then(|| "a loop makes it".into())
            .or_else(|| self.keys.iter().find_map(of_key))
    }
}

impl Finder<'_> {
    fn walk(&mut self, statements: &[Statement], nesting: Nesting) {
        for statement in statements {
            match statement {
                Statement::Plain(line) => self.note(line, nesting),
                Statement::Let(_) => {}
                Statement::For(line, body) => {
                    self.walk(body, Nesting { branch: Some((line.start, 0)), is_in_loop: true });
                }
                Statement::If(line, branches) => {
                    for (number, body) in branches.iter().enumerate() {
                        self.walk(body, Nesting { branch: Some((line.start, number)), ..nesting });
                    }
                }
                Statement::Group(line, body, end) => {
                    self.note(line, nesting);
                    let count = self.passages.len();
                    self.walk(body, nesting);
                    self.passages.truncate(count);
                    self.passages
                        .last_mut()
                        .into_iter()
                        .for_each(|group| group.lines = std::iter::once(line.start..*end).collect());
                    self.is_open = false;
                }
                Statement::Boundary => self.is_open = false,
            }
        }
    }

    fn note(&mut self, line: &Line, nesting: Nesting) {
        let words @ (first, rest) = self.program.words(line);
        if let Some(kind) = Kind::opened_by(words, self.program.is_stage) {
            let title = rest
                .name()
                .filter(|_| kind == Kind::Use)
                .map_or(kind.name().into(), |name| format!("USE {}", name.shown()));
            let (lines, keys) = (vec![line.clone()], Vec::new());
            self.passages.push(Passage { kind, start: first.start, lines, keys, title, nesting });
            self.is_open = true;
            return;
        }
        let Some(passage) = self.passages.last_mut().filter(|_| self.is_open) else { return };
        let name = passage.kind.key(first);
        if name.is_some() || Kind::Globals.key(first).is_none() {
            passage.lines.push(line.clone());
        }
        let Some(name) = name else { return };
        if let ("NAME" | "FILE" | "TYPE", Some(value)) = (name, rest.name()) {
            passage.title = format!("{} {}", passage.kind.name(), value.shown());
        }
        let is_written_out = |word: Word<'_>| {
            word.number().is_ok() || (name == "COLOUR" && colour::parse_hex(word.bytes).is_some())
        };
        let (is_computed, is_conditional) = (!rest.values().all(is_written_out), nesting != passage.nesting);
        passage.keys.push(Key { name, line: line.clone(), is_computed, is_conditional });
    }
}
