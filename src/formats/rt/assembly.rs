//! Sorting a scene's lines into blocks, as they are reached.

use super::document::{Block, Document, Entry};
use super::site::{Binding, Site};
use super::vocabulary::Kind;
use crate::formats::names::choices;
use crate::formats::text::{Word, Words};

pub struct Assembly<'a> {
    document: Document<'a>,
    /// Those that have not ended, the innermost last.
    groups: Vec<Block<'a>>,
    taker: Taker<'a>,
    is_stage: bool,
    opened: usize,
    /// The kinds that count only once, and have come.
    singles: Vec<Kind>,
}

/// What the next key belongs to, unless it is a global one.
enum Taker<'a> {
    Nothing,
    Block(Block<'a>),
    /// The innermost, which has no member yet.
    Group,
    /// Its keys are skipped.
    Unknown,
}

/// A line that has been reached.
#[derive(Clone, Copy)]
pub struct Reached<'a> {
    pub first: Word<'a>,
    pub rest: Words<'a>,
    pub bindings: &'a [Binding<'a>],
    pub log: Site<'a>,
    pub unit: usize,
}

impl<'a> Reached<'a> {
    fn entry(self, name: &'static str) -> Entry<'a> {
        Entry { name, key: self.first, rest: self.rest, bindings: self.bindings, log: self.log }
    }

    fn block(self, kind: Kind, order: usize) -> Block<'a> {
        let (Self { first: keyword, log, unit, .. }, (members, entries)) = (self, Default::default());
        Block { kind, keyword, log, members, order: [order; 2], unit, entries }
    }
}

impl<'a> Assembly<'a> {
    pub fn new(log: Site<'a>, is_stage: bool) -> Self {
        let (first, rest) = (Word { bytes: &[], start: 0 }, log.workspace.log.text.words_in(0..0));
        let globals = Reached { first, rest, bindings: &[], log, unit: 0 }.block(Kind::Globals, 0);
        Self {
            document: Document { globals, blocks: Vec::new() },
            groups: Vec::new(),
            taker: Taker::Nothing,
            is_stage,
            opened: 0,
            singles: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Document<'a> {
        self.end_block();
        self.document
    }

    pub fn end_block(&mut self) {
        if let Taker::Block(block) = std::mem::replace(&mut self.taker, Taker::Nothing) {
            self.keep(block);
        }
    }

    fn keep(&mut self, block: Block<'a>) {
        match self.groups.last_mut() {
            Some(group) if block.kind.is_member() => group.members.push(block),
            Some(group) if block.kind != Kind::Material && !self.is_stage => {
                block.log.error(
                    block.keyword,
                    format!(
                        "a {} cannot stand in a {}; is an END missing?",
                        block.kind.name(),
                        group.kind.name()
                    ),
                );
            }
            _ => self.document.blocks.push(block),
        }
    }

    fn start(&mut self, kind: Kind, line: Reached<'a>) -> Block<'a> {
        self.end_block();
        self.opened += 1;
        if self.singles.contains(&kind) {
            line.log.warn(line.first, format!("there is more than one {}; the last one counts", kind.name()));
        } else if matches!(kind, Kind::Camera | Kind::Fog | Kind::Starfield | Kind::Stage | Kind::Viewer) {
            self.singles.push(kind);
        }
        let mut block = line.block(kind, self.opened);
        block.entries.extend((kind == Kind::Use).then(|| line.entry("USE")));
        block
    }

    pub fn start_group(&mut self, line: Reached<'a>) {
        if self.is_stage {
            self.refuse_foreign(line);
        }
        let group = self.start(Kind::opened_by((line.first, line.rest), false).unwrap_or(Kind::Group), line);
        self.groups.push(group);
        self.taker = Taker::Group;
    }

    pub fn end_group(&mut self) {
        self.end_block();
        if let Some(mut group) = self.groups.pop() {
            group.order[1] = self.opened;
            self.keep(group);
        }
    }

    fn refuse_foreign(&self, Reached { first, log, .. }: Reached<'a>) {
        let cause = match self.is_stage {
            true => "is for 3D scenes, and the STAGE block makes this one 2D",
            false => "is for 2D scenes; add a STAGE block to make this one",
        };
        log.error(first, format!("{} {cause}", first.shown().to_uppercase()));
    }

    pub fn add(&mut self, line @ Reached { first, rest, log, .. }: Reached<'a>) {
        let kinds = Kind::blocks(self.is_stage);
        if let Some(kind) = Kind::opened_by((first, rest), self.is_stage) {
            self.taker = Taker::Block(self.start(kind, line));
        } else if Kind::opened_by((first, rest), !self.is_stage).is_some() {
            self.refuse_foreign(line);
            self.skip_block();
        } else if matches!(self.taker, Taker::Unknown) || self.add_key(line) {
        } else if let Some(&kind) = kinds.iter().find(|kind| first.is(kind.name())) {
            log.error(
                first,
                match kind {
                    Kind::Use => "USE needs the name of a group".into(),
                    _ => format!("{} starts a block, so it stands alone on its line", kind.name()),
                },
            );
            self.skip_block();
        } else if first.is("END") || first.is("ELSE") {
            log.warn(
                first,
                format!("this {} is skipped: only an IF, a FOR and a group take one", first.shown()),
            );
            self.end_block();
        } else if rest.values().next().is_none() {
            let names = Vec::from_iter(
                kinds.iter().chain(Some(&Kind::Stage).filter(|_| !self.is_stage)).map(|kind| kind.name()),
            );
            let hint = choices(&first.shown(), &names);
            log.warn(
                first,
                format!("the unknown block `{}` is skipped, with the keys below it; {hint}", first.shown()),
            );
            self.skip_block();
        } else {
            let kind = self.taker().map_or(Kind::Globals, |block| block.kind);
            let hint = match kinds.iter().find(|other| other.key(first).is_some()) {
                _ if !self.is_stage && kind != Kind::Material && first.is("NAME") => {
                    "only a MATERIAL and a group have one".into()
                }
                Some(_) if !self.is_stage && kind == Kind::Globals && Kind::Group.key(first).is_some() => {
                    "it belongs in a block, and a group's keys come before its first member".into()
                }
                Some(other) => format!(
                    "it belongs in {}, and the keys here are {}",
                    other.name(),
                    kind.keys().join(", ")
                ),
                None => choices(&first.shown(), kind.keys()),
            };
            log.warn(
                first,
                format!("the unknown key `{}` in {} is skipped; {hint}", first.shown(), kind.name()),
            );
        }
    }

    /// Its keys must not change the block before it.
    fn skip_block(&mut self) {
        self.end_block();
        self.taker = Taker::Unknown;
    }

    fn taker(&mut self) -> Option<&mut Block<'a>> {
        match &mut self.taker {
            Taker::Block(block) => Some(block),
            Taker::Group => self.groups.last_mut(),
            Taker::Nothing | Taker::Unknown => None,
        }
    }

    /// Returns whether the open block or the global settings know the key.
    fn add_key(&mut self, line: Reached<'a>) -> bool {
        if let Some(block) = self.taker()
            && let Some(name) = block.kind.key(line.first)
        {
            block.add(line.entry(name));
            return true;
        }
        Kind::Globals.key(line.first).map(|name| self.document.globals.add(line.entry(name))).is_some()
    }
}
