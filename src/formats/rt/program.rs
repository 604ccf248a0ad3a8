//! A scene's text as nested statements, with the files that it includes. Nothing is worked out yet.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::vocabulary::Kind;
use crate::budget::Meter;
use crate::formats::files::{Files, folded};
use crate::formats::log::Log;
use crate::formats::text::{Text, Word, Words};
use crate::limits;

/// Where a line is in the text.
pub type Line = Range<usize>;

pub enum Statement {
    /// A key, or the start of a block.
    Plain(Line),
    Let(Line),
    For(Line, Box<[Statement]>),
    If(Line, Box<[Box<[Statement]>; 2]>),
    /// The number is where its END line ends.
    Group(Line, Box<[Statement]>, usize),
    /// The start or the end of an included file. It ends the open block.
    Boundary,
}

pub struct Program {
    /// The included files follow the main one.
    pub text: Text,
    pub statements: Vec<Statement>,
    /// Runs of those that can be left out as wholes: each block with its keys, and each other statement by itself.
    pub units: Vec<Range<usize>>,
    pub is_stage: bool,
    errors: Vec<(Range<usize>, String)>,
}

struct Reader<'a> {
    program: Program,
    files: Option<&'a dyn Files>,
    /// Where each included file lies in the text, and those that are being read.
    included: Vec<(PathBuf, Range<usize>)>,
    open: Vec<String>,
    repeated: usize,
    meter: Meter,
}

impl Program {
    /// Without `files`, nothing is included.
    pub fn read(text: Text, files: Option<&dyn Files>) -> Self {
        let (main_length, open, meter) =
            (text.bytes.len(), vec![folded(&text.path)], Meter::new(&text.budget, "the scene's text"));
        let program =
            Self { text, statements: Vec::new(), units: Vec::new(), is_stage: false, errors: Vec::new() };
        let mut reader = Reader { program, files, included: Vec::new(), open, repeated: 0, meter };
        let statements = reader.file(0..main_length, 0);
        let program = Self { statements, ..reader.program };
        Self { units: program.find_units(), ..program }
    }

    /// One that holds what was wrong in reading it.
    pub fn log(&self) -> Log<'_> {
        let log = Log::new(&self.text);
        for (span, cause) in &self.errors {
            log.error(Word { bytes: &self.text.bytes[span.clone()], start: span.start }, cause);
        }
        log
    }

    /// A line's first word, and the rest.
    pub fn words(&self, line: &Line) -> (Word<'_>, Words<'_>) {
        let mut rest = self.text.words_in(line.clone());
        (rest.next().expect("empty lines are left out"), rest)
    }

    /// Whether any block starts in it.
    fn opens_block(&self, statement: &Statement) -> bool {
        let any = |body: &[Statement]| body.iter().any(|inner| self.opens_block(inner));
        match statement {
            Statement::Plain(line) => Kind::opened_by(self.words(line), self.is_stage).is_some(),
            Statement::Let(_) => false,
            Statement::For(_, body) => any(body),
            Statement::If(_, branches) => branches.iter().any(|body| any(body)),
            Statement::Group(..) | Statement::Boundary => true,
        }
    }

    fn find_units(&self) -> Vec<Range<usize>> {
        let (mut units, mut start) = (Vec::new(), 0);
        for run in self.statements.chunk_by(|_, next| !self.opens_block(next)) {
            let is_block = self.opens_block(&run[0]) && !matches!(run[0], Statement::Boundary);
            let last_key =
                run.iter().rposition(|statement| is_block && !matches!(statement, Statement::Let(_)));
            let end = start + last_key.unwrap_or(0) + 1;
            units.extend(std::iter::once(start..end).chain((end..start + run.len()).map(|at| at..at + 1)));
            start += run.len();
        }
        units
    }
}

impl Reader<'_> {
    fn error(&mut self, at: Range<usize>, cause: impl Into<String>) {
        self.program
            .errors
            .extend((self.program.errors.len() <= limits::DIAGNOSTICS).then(|| (at, cause.into())));
    }

    fn file(&mut self, span: Range<usize>, depth: usize) -> Vec<Statement> {
        let is_statement = |line: &Words<'_>| line.values().next().is_some();
        let count = self.program.text.lines_in(span.clone()).filter(is_statement).count();
        // The budget reports the refusal.
        if self.meter.add(count * (2 * size_of::<Statement>() + size_of::<Line>())).is_err() {
            return Vec::new();
        }
        let mut lines =
            Vec::from_iter(self.program.text.lines_in(span).filter(is_statement).map(Words::span))
                .into_iter();
        let mut statements = Vec::new();
        // An END that closes nothing is an unknown block.
        while let Some(stray) = self.body(&mut lines, depth, &mut statements) {
            statements.push(Statement::Plain(stray));
        }
        statements
    }

    /// Reads up to an END or an ELSE, and gives its line.
    fn body(
        &mut self,
        lines: &mut std::vec::IntoIter<Line>,
        depth: usize,
        statements: &mut Vec<Statement>,
    ) -> Option<Line> {
        while let Some(line) = lines.next() {
            let words @ (first, _) = self.program.words(&line);
            let (keyword, is_group) =
                (first.span(), Kind::opened_by(words, false).is_some_and(Kind::is_group));
            let [is_if, is_for, is_let, is_include, is_stage] =
                ["IF", "FOR", "LET", "INCLUDE", Kind::Stage.name()].map(|name| first.is(name));
            if first.is("END") || first.is("ELSE") {
                return Some(line);
            } else if (is_if || is_for || is_group || is_include) && depth == limits::NESTING {
                self.error(keyword, format!("this is nested past the limit of {depth} deep"));
                lines.for_each(drop);
            } else if depth > 0 && (first.is("ELSEIF") || first.is("ELIF")) {
                self.error(keyword, "write ELSE, and under it an IF with an END of its own");
            } else if is_include {
                statements.push(Statement::Boundary);
                statements.extend(self.include(&line, depth));
                statements.push(Statement::Boundary);
            } else if is_if || is_for || is_group {
                let (bodies, end) = self.nested((keyword, is_if), lines, depth);
                statements.push(match bodies {
                    bodies if is_if => Statement::If(line, bodies.into()),
                    [body, _] if is_for => Statement::For(line, body),
                    [body, _] => Statement::Group(line, body, end),
                });
            } else {
                self.program.is_stage |= is_stage;
                statements.push(if is_let { Statement::Let(line) } else { Statement::Plain(line) });
            }
        }
        None
    }

    /// What comes before an ELSE and after it, and where the last line ends.
    fn nested(
        &mut self,
        (keyword, is_if): (Range<usize>, bool),
        lines: &mut std::vec::IntoIter<Line>,
        depth: usize,
    ) -> ([Box<[Statement]>; 2], usize) {
        let (mut bodies, mut branch) = ([Vec::new(), Vec::new()], 0);
        let end = loop {
            let Some(line) = self.body(lines, depth + 1, &mut bodies[branch]) else {
                let name = String::from_utf8_lossy(&self.program.text.bytes[keyword.clone()]).to_uppercase();
                self.error(keyword, format!("this {name} has no END"));
                break self.program.text.bytes.len();
            };
            let (first, rest) = self.program.words(&line);
            let (at, is_end, stands_alone) = (first.span(), first.is("END"), rest.values().next().is_none());
            if !stands_alone {
                self.error(at, "END and ELSE stand alone on their lines");
            } else if !is_end && (branch == 1 || !is_if) {
                self.error(at, "this ELSE has no IF");
            }
            if is_end {
                break line.end;
            }
            branch = 1;
        };
        (bodies.map(Vec::into_boxed_slice), end)
    }

    fn include(&mut self, line: &Line, depth: usize) -> Vec<Statement> {
        let Some(files) = self.files.filter(|_| self.program.errors.is_empty()) else { return Vec::new() };
        let (keyword, rest) = self.program.words(line);
        let name = rest.name().unwrap_or(keyword);
        let (at, from) = (name.span(), self.program.text.file_at(name.start).0);
        let missing = || {
            format!(
                "cannot find `{}` beside this file, beside its folder or in the working folder",
                name.shown()
            )
        };
        let found = if name == keyword {
            Err("INCLUDE needs a path".into())
        } else {
            files.find_by_path(name.bytes, from).ok_or_else(missing)
        };
        match found.and_then(|path| Ok((self.load(files, &path)?, path))) {
            Ok((span, path)) => {
                self.open.push(folded(&path));
                let statements = self.file(span, depth + 1);
                self.open.pop();
                statements
            }
            Err(cause) => {
                self.error(at, cause);
                Vec::new()
            }
        }
    }

    /// Where the file lies in the text.
    fn load(&mut self, files: &dyn Files, path: &Path) -> Result<Range<usize>, String> {
        if self.open.contains(&folded(path)) {
            return Err(format!("{} includes itself", path.display()));
        } else if let Some((_, span)) = self.included.iter().find(|(known, _)| known == path) {
            self.repeated += span.len() + 4096;
            let past_limit = || {
                format!(
                    "files are included again and again, past the limit of {} bytes",
                    limits::REPEATED_TEXT
                )
            };
            return Some(span.clone())
                .filter(|_| self.repeated <= limits::REPEATED_TEXT)
                .ok_or_else(past_limit);
        }
        let span = self
            .program
            .text
            .append(Text::read(files, path).map_err(|error| error.diagnostics()[0].to_string())?);
        self.included.push((path.into(), span.clone()));
        Ok(span)
    }
}
