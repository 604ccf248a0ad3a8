//! Putting changes into a scene's text, leaving all else as it is.

use std::ops::Range;

use bstr::ByteSlice;

use super::changes::{Changes, Target};
use super::passages::{Key, Passage, Passages};
use super::vocabulary::{Kind, takes_path};
use crate::formats::text::{Text, Word};
use crate::scene::Environment;

/// Some bytes of the text, and what takes their place.
type Patch = (Range<usize>, Vec<u8>);

impl Changes {
    /// Why some of them cannot be written, and would be left out.
    pub fn obstacle(&self, text: &Text) -> Option<String> {
        let passages = Passages::of(text);
        self.0.iter().find_map(|(target, keys)| {
            target.obstacle(&passages, &Vec::from_iter(keys.iter().map(|key| key.0)))
        })
    }

    /// Why this key of the starfield could not be written.
    pub fn obstacle_to_stars(text: &Text, key: &str) -> Option<String> {
        Target::Last(Kind::Starfield).obstacle(&Passages::of(text), &[key])
    }

    /// `text` must be that of the old scene. The files that it names get `folder` in place of their own, if one is given.
    pub fn applied_to(&self, text: &Text, folder: Option<&str>) -> Vec<u8> {
        let (passages, end) = (Passages::of(text), line_end(text));
        let any_key = passages.0.iter().find_map(|passage| passage.keys.first());
        let new_line = |sibling: Option<&Key>, name: &str, words: &[String]| {
            let indent = sibling.or(any_key).map_or(&b"\t"[..], |key| {
                let line = &text.bytes[key.line.clone()];
                &line[..line.len() - line.trim_start_with(char::is_whitespace).len()]
            });
            [end, indent, name.as_bytes(), b" ", words.join(" ").as_bytes()].concat()
        };

        let (mut patches, mut appended) = (Vec::new(), Vec::new());
        for (target, keys) in &self.0 {
            match (target.among(&passages), target) {
                (Some(passage), _) => {
                    let after_keyword = line_end_after(text, passage.start);
                    for (name, words) in
                        keys.iter().filter(|key| target.obstacle(&passages, &[key.0]).is_none())
                    {
                        match passage.keys.iter().rfind(|key| key.name == *name) {
                            Some(key) => replace_values(text, key, words, &mut patches),
                            None => patches.push((
                                after_keyword..after_keyword,
                                new_line(passage.keys.first(), name, words),
                            )),
                        }
                    }
                }
                (None, Target::Last(kind) | Target::New(kind)) => {
                    let lines = keys.iter().flat_map(|(name, words)| new_line(None, name, words));
                    appended.extend([end, kind.name().as_bytes(), &Vec::from_iter(lines), end].concat());
                }
                (None, Target::At(_)) => {}
            }
        }
        if let Some(folder) = folder {
            patches.extend(file_names(text).map(|name| {
                let own = name.bytes.rsplit_str("/").next().unwrap_or_default();
                (name.span(), [folder.as_bytes(), b"/", own].concat())
            }));
        }
        let edited = patched(text, patches);
        let is_ended = appended.is_empty() || edited.ends_with(end);
        [&edited[..], if is_ended { &[][..] } else { end }, &appended].concat()
    }
}

impl Target {
    fn obstacle(self, passages: &Passages, keys: &[&str]) -> Option<String> {
        let passage = self.among(passages)?;
        // The last block in the text need not be the last that is reached.
        let is_unsure = matches!(self, Self::Last(_)) && passage.is_conditional();
        passage.obstacle(keys).or(is_unsure.then(|| "it stands in an IF".into()))
    }

    fn among(self, passages: &Passages) -> Option<&Passage> {
        match self {
            Self::At(start) => Some(&passages.0[passages.starting_at(start)?]),
            Self::Last(kind) => passages.0.iter().rfind(|passage| passage.kind == kind),
            Self::New(_) => None,
        }
    }
}

/// The text without these blocks, and without the empty line that follows each.
pub fn without<'p>(text: &Text, passages: impl Iterator<Item = &'p Passage>) -> Vec<u8> {
    let next_line = |end: usize| text.lines_in(end..text.bytes.len()).nth(1).map(|line| line.span());
    let whole = |line: &Range<usize>| line.start..next_line(line.end).map_or(line.end, |next| next.start);
    let lines = passages.flat_map(|passage| {
        let gap = next_line(passage.span().end)
            .filter(|line| text.bytes[line.clone()].trim_with(char::is_whitespace).is_empty());
        passage.lines.iter().cloned().chain(gap)
    });
    patched(text, lines.map(|line| (whole(&line), Vec::new())).collect())
}

/// The text with a copy after each of these blocks.
pub fn with_copies<'p>(text: &Text, passages: impl Iterator<Item = &'p Passage>) -> Vec<u8> {
    let end = line_end(text);
    let copy = |passage: &Passage| {
        let lines = passage.lines.iter().flat_map(|line| [end, &text.bytes[line.clone()]]);
        (passage.span().end..passage.span().end, [end].into_iter().chain(lines).flatten().copied().collect())
    };
    patched(text, passages.map(copy).collect())
}

fn patched(text: &Text, mut patches: Vec<Patch>) -> Vec<u8> {
    patches.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut copied) = (Vec::new(), 0);
    for (span, new) in patches {
        edited.extend(text.bytes[copied..span.start].iter().chain(&new));
        copied = span.end;
    }
    edited.extend(&text.bytes[copied..]);
    edited
}

fn replace_values(text: &Text, key: &Key, new: &[String], patches: &mut Vec<Patch>) {
    // A colour may start with the sign that otherwise starts a comment.
    let mut rest = text.words_in(key.line.clone());
    let old: Vec<Word<'_>> = rest.nth(1).into_iter().chain(rest.values()).collect();
    for (old, new) in old.iter().zip(new) {
        if key.name == "COLOUR" || old.number().ok() != new.parse().ok() {
            patches.push((old.span(), new.clone().into()));
        }
    }
    let shared = old.len().min(new.len());
    let added: String = new[shared..].iter().flat_map(|word| [" ", word]).collect();
    patches.push((old[shared - 1].span().end..old[old.len() - 1].span().end, added.into()));
}

fn file_names(text: &Text) -> impl Iterator<Item = Word<'_>> {
    let names_file = |key: &Word<'_>| key.is("INCLUDE") || takes_path(*key);
    let names = text.lines().filter_map(move |mut line| line.next().filter(names_file).and(line.name()));
    names.filter(|name| Environment::named(name.bytes).is_none())
}

fn line_end(text: &Text) -> &'static [u8] {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.bytes.contains_str(end)).unwrap_or("\n").as_bytes()
}

fn line_end_after(text: &Text, start: usize) -> usize {
    text.bytes[start..].find_byteset(b"\r\n").map_or(text.bytes.len(), |at| start + at)
}
