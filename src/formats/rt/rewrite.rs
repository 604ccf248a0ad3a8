//! Putting changes into a scene's text, leaving all else as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;

use super::changes::{Change, Changes};
use super::definitions::is_hidden;
use super::document::{Block, Entry};
use super::interpreter::{self, Run};
use super::program::Program;
use super::site::Workspace;
use super::vocabulary::Kind;
use crate::formats::text::{Text, Word};
use crate::scene::Environment;

/// Some bytes of the text, and what takes their place.
type Patch = (Range<usize>, Vec<u8>);

impl Changes {
    /// `text` must be that of the old scene. The files that it names get `folder` in place of their own, if one is given.
    pub fn applied_to(&self, text: &Text, folder: Option<&str>) -> Vec<u8> {
        let program = Program::read(text.unlimited_copy(), None);
        let (log, bytes) = (program.log(), &text.bytes[..]);
        let workspace = Workspace::new(&log);
        let (document, _) = interpreter::run(&program, &workspace, Run::Literally);
        let mut by_kind: BTreeMap<&str, Vec<&Block<'_>>> = BTreeMap::new();
        for block in document
            .blocks
            .iter()
            .filter(|block| (block.is_literal || block.kind == Kind::Starfield) && !is_hidden(block))
        {
            let kind =
                if block.kind.is_group() || block.kind == Kind::Use { Kind::Group } else { block.kind };
            by_kind.entry(kind.name()).or_default().push(block);
        }
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| bytes.contains_str(end)).unwrap_or("\n");
        let any_key = document.blocks.iter().find_map(|block| first_key(block));
        let new_line = |block: Option<&Block<'_>>, change: &Change| {
            let indent = block
                .and_then(first_key)
                .or(any_key)
                .map_or(&b"\t"[..], |key| &bytes[line_around(bytes, key).start..key.start]);
            [line_end.as_bytes(), indent, change.key.as_bytes(), b" ", change.words.join(" ").as_bytes()]
                .concat()
        };

        let (mut patches, mut appended) = (Vec::new(), Vec::new());
        for changes in self.0.chunk_by(|a, b| (a.kind, a.block) == (b.kind, b.block)) {
            let blocks = by_kind.get(changes[0].kind.name()).map_or(&[][..], Vec::as_slice);
            let Some(&block) = changes[0].block.map_or(blocks.last(), |number| blocks.get(number)) else {
                appended.extend([line_end, changes[0].kind.name()].concat().bytes());
                appended
                    .extend(changes.iter().flat_map(|change| new_line(None, change)).chain(line_end.bytes()));
                continue;
            };
            for change in changes {
                let end = line_around(bytes, block.keyword).end;
                match block.entry(change.key) {
                    Some(entry) => replace_values(&entry, &change.words, &mut patches),
                    None => patches.push((end..end, new_line(Some(block), change))),
                }
            }
        }
        if let Some(folder) = folder {
            patches.extend(file_names(text).map(|name| {
                let own = name.bytes.rsplit_str("/").next().unwrap_or_default();
                (name.span(), [folder.as_bytes(), b"/", own].concat())
            }));
        }

        patches.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut copied) = (Vec::new(), 0);
        for (span, new) in patches {
            edited.extend(bytes[copied..span.start].iter().chain(&new));
            copied = span.end;
        }
        edited.extend(&bytes[copied..]);
        if !appended.is_empty() && !edited.ends_with(line_end.as_bytes()) {
            edited.extend(line_end.bytes());
        }
        [edited, appended].concat()
    }
}

fn replace_values(entry: &Entry<'_>, new: &[String], patches: &mut Vec<Patch>) {
    // A colour may start with the sign that otherwise starts a comment.
    let mut rest = entry.rest;
    let old: Vec<Word<'_>> = rest.next().into_iter().chain(rest.values()).collect();
    for (old, new) in old.iter().zip(new) {
        if entry.name == "COLOUR" || old.number().ok() != new.parse().ok() {
            patches.push((old.span(), new.clone().into()));
        }
    }
    let shared = old.len().min(new.len());
    let added: String = new[shared..].iter().flat_map(|word| [" ", word]).collect();
    patches.push((old[shared - 1].span().end..old[old.len() - 1].span().end, added.into()));
}

fn first_key<'a>(block: &Block<'a>) -> Option<Word<'a>> {
    block.kind.keys().iter().filter(|key| **key != "USE").find_map(|key| Some(block.entry(key)?.key))
}

fn file_names(text: &Text) -> impl Iterator<Item = Word<'_>> {
    let takes_path = |key: &Word<'_>| key.is("INCLUDE") || Kind::FILE_KEYS.iter().any(|name| key.is(name));
    let names = text.lines().filter_map(move |mut line| line.next().filter(takes_path).and(line.name()));
    names.filter(|name| Environment::named(name.bytes).is_none())
}

fn line_around(bytes: &[u8], word: Word<'_>) -> Range<usize> {
    let start = bytes[..word.start].rfind_byteset(b"\r\n").map_or(0, |at| at + 1);
    start..bytes[word.start..].find_byteset(b"\r\n").map_or(bytes.len(), |at| word.start + at)
}
