//! A scene file's blocks and keys. Every word keeps its place, so that an edit can replace just that word.

use super::vocabulary::Kind;
use crate::budget::Meter;
use crate::formats::log::Log;
use crate::formats::nearest;
use crate::formats::text::{Word, Words};

pub struct Document<'a> {
    pub globals: Block<'a>,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub kind: Kind,
    pub keyword: Word<'a>,
    pub log: &'a Log<'a>,
    entries: Vec<Entry<'a>>,
}

/// One `KEY value…` line.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'static str,
    pub key: Word<'a>,
    pub rest: Words<'a>,
    pub log: &'a Log<'a>,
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

    fn add(&mut self, entry: Entry<'a>) {
        if let Some(earlier) = self.entries.iter().position(|earlier| earlier.name == entry.name) {
            let message =
                format!("{} is given twice in {}; this later one counts", entry.name, self.kind.name());
            self.log.warn(entry.key, message);
            self.entries.remove(earlier);
        }
        self.entries.push(entry);
    }
}

impl<'a> Document<'a> {
    pub fn parse(log: &'a Log<'a>) -> Self {
        let block = |kind, keyword| Block { kind, keyword, log, entries: Vec::new() };
        let mut document =
            Self { globals: block(Kind::Globals, Word { bytes: &[], start: 0 }), blocks: Vec::new() };
        let is_stage =
            log.text.lines().any(|mut line| line.next().is_some_and(|word| word.is(Kind::Stage.name())));
        let (kinds, foreign_kinds) = (Kind::blocks(is_stage), Kind::blocks(!is_stage));
        let mut in_unknown_block = false;
        let mut meter = Meter::new(&log.text.budget, "the scene's text");
        for mut rest in log.text.lines() {
            let Some(first) = rest.next().filter(|word| !word.is_comment()) else { continue };
            // The budget reports the refusal.
            if meter.add(2 * size_of::<Entry<'_>>()).is_err() {
                break;
            }
            let stands_alone = rest.values().next().is_none();
            let named = kinds.iter().copied().find(|kind| first.is(kind.name()));
            if let (Some(kind), true) = (named, stands_alone) {
                if matches!(kind, Kind::Camera | Kind::Starfield | Kind::Stage | Kind::Viewer)
                    && document.last(kind).is_some()
                {
                    log.warn(first, format!("there is more than one {}; the last one counts", kind.name()));
                }
                document.blocks.push(block(kind, first));
                in_unknown_block = false;
            } else if let Some(kind) = foreign_kinds.iter().find(|kind| stands_alone && first.is(kind.name()))
            {
                let cause = match is_stage {
                    true => "is for 3D scenes, and the STAGE block makes this one 2D",
                    false => "is for 2D scenes; add a STAGE block to make this one",
                };
                log.error(first, format!("{} {cause}", kind.name()));
                in_unknown_block = true;
            } else if in_unknown_block || document.add(first, rest) {
                continue;
            } else if let Some(kind) = named {
                log.error(first, format!("{} starts a block, so it stands alone on its line", kind.name()));
                document.blocks.push(block(kind, first));
            } else if stands_alone {
                // Its keys must not change the block before it.
                let names: Vec<_> = kinds
                    .iter()
                    .chain(Some(&Kind::Stage).filter(|_| !is_stage))
                    .map(|kind| kind.name())
                    .collect();
                let message = format!(
                    "the unknown block `{}` is skipped, with the keys below it; {}",
                    first.shown(),
                    hint(first, &names)
                );
                log.warn(first, message);
                in_unknown_block = true;
            } else {
                let kind = document.blocks.last().map_or(Kind::Globals, |block| block.kind);
                let hint = match kinds.iter().find(|other| other.key(first).is_some()) {
                    Some(other) => format!(
                        "it belongs in {}, and the keys here are {}",
                        other.name(),
                        kind.keys().join(", ")
                    ),
                    None => hint(first, kind.keys()),
                };
                log.warn(
                    first,
                    format!("the unknown key `{}` in {} is skipped; {hint}", first.shown(), kind.name()),
                );
            }
        }
        document
    }

    pub fn last(&self, kind: Kind) -> Option<&Block<'a>> {
        self.blocks.iter().rfind(|block| block.kind == kind)
    }

    /// Adds a line to the last block or the global settings, if one of them knows its key.
    fn add(&mut self, key: Word<'a>, rest: Words<'a>) -> bool {
        let mut takers = self.blocks.last_mut().into_iter().chain([&mut self.globals]);
        let taker = takers.find_map(|block| Some((block.kind.key(key)?, block)));
        taker.map(|(name, block)| block.add(Entry { name, key, rest, log: block.log })).is_some()
    }
}

/// What to write in place of an unknown word.
pub fn hint(word: Word<'_>, names: &[&str]) -> String {
    match nearest(&word.shown(), names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of {}", names.join(", ")),
    }
}
