//! Collecting a text file's errors and warnings, each with its location.

use std::cell::RefCell;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use bstr::ByteSlice;

use super::defects::Defects;
use super::text::{Text, Word};
use crate::embedded::IS_LEAN;
use crate::error::{Diagnostic, Error, Result};
use crate::limits;

/// Parsing continues after an error, so that one run reports them all.
pub struct Log<'a> {
    pub text: &'a Text,
    errors: RefCell<Diagnostics>,
    warnings: RefCell<Diagnostics>,
    pub defects: Defects,
}

#[derive(Default)]
struct Diagnostics {
    /// Each with its byte offset, for sorting into the file's order.
    kept: Vec<(usize, Diagnostic)>,
    omitted: usize,
}

impl Diagnostics {
    fn add(&mut self, offset: usize, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.kept.len() < limits::DIAGNOSTICS {
            self.kept.push((offset, diagnostic()));
        } else {
            self.omitted += 1;
        }
    }

    fn in_order(mut self, text: &Text) -> Vec<Diagnostic> {
        self.kept.sort_by_key(|(offset, _)| *offset);
        let rest = Diagnostic::in_file(text.path.display(), format!("and {} more", self.omitted));
        self.kept
            .into_iter()
            .map(|(_, diagnostic)| diagnostic)
            .chain((self.omitted > 0).then_some(rest))
            .collect()
    }
}

impl<'a> Log<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, errors: RefCell::default(), warnings: RefCell::default(), defects: Defects::default() }
    }

    pub fn error(&self, at: Word<'_>, message: impl Into<String>) {
        self.errors.borrow_mut().add(at.start, || self.point_at(at.span(), message.into()));
    }

    pub fn warn(&self, at: Word<'_>, message: impl Into<String>) {
        self.warnings.borrow_mut().add(at.start, || self.point_at(at.span(), message.into()));
    }

    /// A warning that a large file may earn on every line.
    pub fn note(&self, at: Word<'_>, message: &str) {
        self.defects.note(message, || self.place_of(at));
    }

    fn place_of(&self, word: Word<'_>) -> String {
        format!("line {}", self.text.line_at(word.start))
    }

    /// An error that is about the whole file.
    pub fn refusal(&self, message: impl Into<String>) -> Error {
        super::refusal(&self.text.path, message)
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().kept.is_empty()
    }

    /// A number as any exporter writes it, or why it is none. It may be NaN or infinite.
    #[inline]
    pub fn lenient_number(&self, word: Word<'_>) -> Result<f64, String> {
        let number = self.defects.number(word.bytes, || self.place_of(word));
        let is_allowed = |number: &f64| number.abs() <= limits::MAGNITUDE || !number.is_finite();
        number.filter(is_allowed).map_or_else(|| word.number(), Ok)
    }

    /// Merges in the diagnostics of another file, which the word `at` refers to.
    pub fn adopt<T>(&self, at: Word<'_>, outcome: Result<(T, Vec<Diagnostic>)>) -> Option<T> {
        let add = |list: &RefCell<Diagnostics>, diagnostics: &[Diagnostic]| {
            diagnostics.iter().for_each(|found| list.borrow_mut().add(at.start, || found.clone()));
        };
        match &outcome {
            Ok((_, warnings)) => add(&self.warnings, warnings),
            Err(error) => add(&self.errors, error.diagnostics()),
        }
        outcome.ok().map(|(value, _)| value)
    }

    /// The warnings, or an error if there were any errors.
    pub fn finish(self) -> Result<Vec<Diagnostic>> {
        let [errors, mut warnings] =
            [self.errors, self.warnings].map(|found| found.into_inner().in_order(self.text));
        warnings.extend(self.defects.warnings(&self.text.path));
        if errors.is_empty() { Ok(warnings) } else { Err(Error::content(errors, warnings)) }
    }

    pub fn point_at(&self, span: Range<usize>, message: String) -> Diagnostic {
        const MAX_EXCERPT_CHARS: usize = 1000;
        let bytes = &self.text.bytes;
        let before = &bytes[..span.start];
        let line = self.text.line_at(span.start);
        let start = before.rfind_byteset(b"\r\n").map_or(0, |at| at + 1);
        let end = bytes[span.end..].find_byteset(b"\r\n").map_or(bytes.len(), |at| span.end + at);
        let [left, word, right] = [start..span.start, span.clone(), span.end..end].map(|piece| {
            let printable =
                |c: char| if c.is_control() && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
            bytes[piece].chars().take(MAX_EXCERPT_CHARS).map(printable).collect::<String>()
        });
        let file = self.text.file_at(span.start).0.display().to_string();
        let snippet = Snippet::source(format!("{left}{word}{right}"))
            .path(&file)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(left.len()..left.len() + word.len()));
        // The page's editor shows the place itself.
        let excerpt =
            (!IS_LEAN).then(|| Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]));
        Diagnostic { message, file: Some(file), line: Some(line), excerpt }
    }
}
