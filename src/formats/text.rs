//! Lines, words and numbers of text files. Text stays bytes, so names in any encoding survive.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::files::Files;
use crate::budget::Budget;
use crate::embedded::IS_LEAN;
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::limits;

#[derive(Clone)]
pub struct Text {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// What making sense of it may take.
    pub budget: Budget,
    /// The first bytes of the file, which hold its byte-order mark if it has one.
    start: Vec<u8>,
    /// The files that have been appended to it, each with where it starts.
    appended: Vec<(usize, PathBuf)>,
}

impl Text {
    /// Reads a file, honouring a byte-order mark.
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::decode(path, &files.read(path)?, files.budget())
    }

    pub fn decode(path: &Path, raw: &[u8], budget: Budget) -> Result<Self> {
        let _claim = budget.claim(raw.len(), 1, "a file's text")?;
        let mut bytes = Vec::with_capacity(raw.len());
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let read = match IS_LEAN {
            true => Read::read_to_end(&mut &*raw, &mut bytes),
            false => decoder.utf8_passthru(true).strip_bom(true).build(raw).read_to_end(&mut bytes),
        };
        read.map_err(|cause| {
            Error::new(ErrorKind::Content, Diagnostic::in_file(path.display(), cause.to_string()))
        })?;
        Ok(Self {
            path: path.to_path_buf(),
            bytes,
            budget,
            start: raw.iter().take(3).copied().collect(),
            appended: Vec::new(),
        })
    }

    /// Drops the zeros, and the Ctrl-Z of DOS, that some exporters leave at the end.
    pub fn unpadded(mut self) -> Self {
        let is_padding = |byte: &u8| matches!(byte, 0 | 0x1A) || byte.is_ascii_whitespace();
        self.bytes.truncate(self.bytes.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1));
        self
    }

    pub fn unlimited_copy(&self) -> Self {
        Self { budget: Budget::default(), ..self.clone() }
    }

    /// Puts another file after it, so that one offset tells a place in either. Gives where that lies.
    pub fn append(&mut self, other: Self) -> Range<usize> {
        let start = self.bytes.len() + 1;
        self.bytes.extend([b'\n'].into_iter().chain(other.bytes));
        self.appended.push((start, other.path));
        start..self.bytes.len()
    }

    /// The file that has this byte, and where it starts.
    pub fn file_at(&self, offset: usize) -> (&Path, usize) {
        let earlier = &self.appended[..self.appended.partition_point(|(start, _)| *start <= offset)];
        earlier.last().map_or((&self.path, 0), |(start, path)| (path, *start))
    }

    /// The number of the line that has this byte, counted from 1 in its file.
    pub fn line_at(&self, offset: usize) -> usize {
        let first = self.file_at(offset).1;
        let before = &self.bytes[first..offset];
        let lone_returns = before.find_iter("\r").filter(|at| self.bytes.get(first + at + 1) != Some(&b'\n'));
        1 + before.find_iter("\n").count() + lone_returns.count()
    }

    /// Encodes UTF-8 text with this file's encoding and byte-order mark.
    pub fn encode_alike(&self, bytes: Vec<u8>) -> Vec<u8> {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{}", bytes.as_bstr()).encode_utf16().flat_map(order).collect()
        };
        match self.start[..] {
            [0xFF, 0xFE, ..] => utf16(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => utf16(u16::to_be_bytes),
            [0xEF, 0xBB, 0xBF] => [&self.start[..], &bytes].concat(),
            _ => bytes,
        }
    }

    /// The words of each line. Lines end in LF, CR or both.
    pub fn lines(&self) -> impl Iterator<Item = Words<'_>> {
        self.lines_in(0..self.bytes.len())
    }

    /// The words in this part of one line.
    pub fn words_in(&self, span: Range<usize>) -> Words<'_> {
        Words { start: span.start, rest: &self.bytes[span] }
    }

    pub fn lines_in(&self, Range { mut start, end }: Range<usize>) -> impl Iterator<Item = Words<'_>> {
        std::iter::from_fn(move || {
            let rest = self.bytes.get(start..end)?;
            let length = rest.find_byteset(b"\r\n").unwrap_or(rest.len());
            let line = Words { rest: &rest[..length], start };
            start += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
            Some(line)
        })
    }
}

/// A token of a file, and its byte offset there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
}

impl Word<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.bytes.len()
    }

    pub fn is(&self, name: &str) -> bool {
        self.bytes.eq_ignore_ascii_case(name.as_bytes())
    }

    pub fn is_comment(&self) -> bool {
        self.bytes.starts_with(b"#")
    }

    /// The word, truncated and made printable for a message.
    pub fn shown(&self) -> String {
        let mut characters =
            self.bytes.chars().map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c });
        let mut shown: String = characters.by_ref().take(100).collect();
        shown.extend(characters.next().map(|_| '…'));
        shown
    }

    /// Parses a finite number within the limit, or says why it is not one.
    pub fn number(&self) -> Result<f64, String> {
        match fast_float2::parse::<f64, _>(self.bytes) {
            Ok(number) if number.abs() <= limits::MAGNITUDE => Ok(number),
            Ok(number) if number.is_finite() => {
                Err(format!("`{}` is too large: the limit is {:e}", self.shown(), limits::MAGNITUDE))
            }
            Ok(_) => Err(format!("expected a finite number, found `{}`", self.shown())),
            Err(_) if self.bytes.contains(&b',') => Err(format!(
                "expected a number, found `{}`: write a decimal point, not a comma, and only spaces between numbers",
                self.shown()
            )),
            Err(_) => Err(format!("expected a number, found `{}`", self.shown())),
        }
    }
}

/// An iterator over the remaining words of a line.
#[derive(Clone, Copy, Debug)]
pub struct Words<'a> {
    rest: &'a [u8],
    start: usize,
}

impl<'a> Words<'a> {
    /// The rest of the line as it stands.
    pub fn rest(self) -> &'a [u8] {
        self.rest
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.rest.len()
    }

    /// The same line from this later offset of the file on.
    pub fn from(self, start: usize) -> Self {
        Self { rest: &self.rest[start - self.start..], start }
    }

    /// The line without this mark at its start.
    pub fn without(self, mark: &[u8]) -> Self {
        self.rest.strip_prefix(mark).map_or(self, |rest| Self { rest, start: self.start + mark.len() })
    }

    /// The words before any comment.
    pub fn values(self) -> impl Iterator<Item = Word<'a>> + Clone {
        self.take_while(|word| !word.is_comment())
    }

    /// The rest of the line as one name, without quotation marks around it.
    ///
    /// Names may hold `#`, so only one that stands alone starts a comment.
    pub fn name(self) -> Option<Word<'a>> {
        let mut words = self.take_while(|word| word.bytes != b"#");
        let first = words.next()?;
        let end = words.last().unwrap_or(first).span().end;
        Some(match &self.rest[first.start - self.start..end - self.start] {
            [b'"', bytes @ .., b'"'] => Word { bytes, start: first.start + 1 },
            bytes => Word { bytes, start: first.start },
        })
    }

    /// Consumes a run of white space if `of_space`, or else a run of anything else.
    #[inline(always)]
    fn take_run(&mut self, of_space: bool) -> Word<'a> {
        let mut length = 0;
        while let Some(&byte) = self.rest.get(length) {
            let (is_space, width) = if byte.is_ascii() {
                (matches!(byte, b' ' | b'\t'..=b'\r'), 1)
            } else {
                let (character, width) = bstr::decode_utf8(&self.rest[length..]);
                (character.is_some_and(char::is_whitespace), width)
            };
            if is_space != of_space {
                break;
            }
            length += width;
        }
        let run = Word { bytes: &self.rest[..length], start: self.start };
        *self = Self { rest: &self.rest[length..], start: self.start + length };
        run
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        self.take_run(true);
        Some(self.take_run(false)).filter(|word| !word.bytes.is_empty())
    }
}
