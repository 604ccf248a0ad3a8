//! Showing a file's text in an editor that knows only Unicode and line feeds, and taking it back with its bytes kept.

use std::borrow::Cow;
use std::collections::HashMap;

use bstr::ByteSlice;
use encoding_rs::WINDOWS_1252;

use crate::embedded::IS_LEAN;

/// A line's bytes, and those of its end.
type Line<'a> = (&'a [u8], &'a [u8]);

/// A line that is not UTF-8 is shown as Latin-1.
pub fn as_typed(bytes: &[u8]) -> String {
    lines_of(bytes).into_iter().map(|(line, _)| shown(line)).collect::<Vec<_>>().join("\n")
}

/// The bytes of `typed`. A line that was in `old` keeps its bytes, and a new one is encoded and ended like the others.
pub fn retyped(old: &[u8], typed: &str) -> Vec<u8> {
    let (before, after) =
        (lines_of(old), Vec::from_iter(typed.split('\n').map(|line| line.trim_end_matches('\r'))));
    let is_same = |(old, new): &(&Line<'_>, &&str)| shown(old.0) == **new;
    let head = before.iter().zip(&after).take_while(is_same).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(is_same).count();
    let between: HashMap<_, _> =
        before[head..before.len() - tail].iter().map(|line| (shown(line.0), line)).collect();
    let usual_end = Some(before[0].1).filter(|end| !end.is_empty()).unwrap_or(b"\n");

    let (is_latin_1, mut bytes) = (!old.is_utf8(), Vec::new());
    for (number, &line) in after.iter().enumerate() {
        let lines_left = after.len() - number;
        let kept = match () {
            () if number < head => Some(&before[number]),
            () if lines_left <= tail => Some(&before[before.len() - lines_left]),
            () => between.get(line).copied(),
        };
        let in_latin_1 = || {
            (!IS_LEAN && is_latin_1).then(|| WINDOWS_1252.encode(line).0).filter(|bytes| shown(bytes) == line)
        };
        bytes.extend(&*kept.map(|kept| kept.0.into()).or_else(in_latin_1).unwrap_or(line.as_bytes().into()));
        if lines_left > 1 {
            bytes.extend(kept.map(|kept| kept.1).filter(|end| !end.is_empty()).unwrap_or(usual_end));
        }
    }
    bytes
}

fn shown(line: &[u8]) -> Cow<'_, str> {
    if IS_LEAN || line.is_utf8() {
        line.to_str_lossy()
    } else {
        WINDOWS_1252.decode_without_bom_handling(line).0
    }
}

/// The last has no end, and may be empty.
fn lines_of(mut rest: &[u8]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    while let Some(length) = rest.find_byteset(b"\r\n") {
        let end = length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        lines.push((&rest[..length], &rest[length..end]));
        rest = &rest[end..];
    }
    lines.push((rest, &[]));
    lines
}
