//! A scene's blocks and keys, with its loops run. Every word keeps its place, so that a message can point at it.

use super::site::{Binding, Site};
use super::vocabulary::Kind;
use crate::formats::text::{Word, Words};

pub struct Document<'a> {
    pub globals: Block<'a>,
    /// The members of groups are not among them, but materials that stand there are.
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub kind: Kind,
    pub keyword: Word<'a>,
    pub log: Site<'a>,
    pub members: Vec<Block<'a>>,
    /// How many blocks were opened before it started, and before it ended.
    pub order: [usize; 2],
    /// The number of the program's unit that it comes from.
    pub unit: usize,
    pub entries: Vec<Entry<'a>>,
}

/// One `KEY value…` line.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'static str,
    pub key: Word<'a>,
    pub rest: Words<'a>,
    pub bindings: &'a [Binding<'a>],
    pub log: Site<'a>,
}

impl<'a> Block<'a> {
    pub fn entry(&self, name: &str) -> Option<Entry<'a>> {
        assert!(self.kind.keys().contains(&name), "{name} is not in the vocabulary");
        self.entries.iter().find(|entry| entry.name == name).copied()
    }

    /// The same, for a key that must be there.
    pub fn require(&self, name: &str) -> Option<Entry<'a>> {
        let entry = self.entry(name);
        if entry.is_none() {
            let article = if name == "POINTS" { "" } else { "a " };
            self.log.error(self.keyword, format!("this {} needs {article}{name}", self.kind.name()));
        }
        entry
    }

    /// Where a message about this key belongs: at the key, or else at the block.
    pub fn place_of(&self, name: &str) -> Word<'a> {
        self.entry(name).map_or(self.keyword, |entry| entry.key)
    }

    pub fn add(&mut self, entry: Entry<'a>) {
        // A lathe's profile may go on over many lines.
        let adds_up = (self.kind, entry.name) == (Kind::Primitive, "POINTS");
        if let Some(earlier) =
            self.entries.iter().take_while(|_| !adds_up).position(|earlier| earlier.name == entry.name)
        {
            let message =
                format!("{} is given twice in {}; this later one counts", entry.name, self.kind.name());
            entry.log.warn(entry.key, message);
            self.entries.remove(earlier);
        }
        self.entries.push(entry);
    }
}

impl<'a> Document<'a> {
    pub fn last(&self, kind: Kind) -> Option<&Block<'a>> {
        self.blocks.iter().rfind(|block| block.kind == kind)
    }
}
