//! Running a program: its names, loops and conditions.

use std::borrow::Cow;

use super::assembly::{Assembly, Reached};
use super::document::Document;
use super::expression::{self, leading_name, names_in};
use super::functions::Value;
use super::program::{Line, Program, Statement};
use super::site::{Round, Site, Workspace};
use crate::budget::Meter;
use crate::formats::text::{Word, Words};
use crate::limits;
use crate::math::DVec3;
use crate::picture::colour;

/// What a line counts for beside its length, toward the limit on loops, and the memory that it may take.
const LEAST_WORK: usize = 16;
const LINE_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub enum Run<'r> {
    /// All of it, at time 0.
    Whole,
    /// The units that are marked, at this time.
    Frame(&'r [bool], f64),
    /// The same through every branch, to find all the files that a frame may need.
    Rehearsal(&'r [bool]),
}

struct Interpreter<'a, 'r> {
    program: &'a Program,
    run: Run<'r>,
    assembly: Assembly<'a>,
    /// By their names in lower case.
    values: foldhash::HashMap<Cow<'a, [u8]>, Value>,
    /// How LET last wrote each of those.
    spellings: foldhash::HashMap<Cow<'a, [u8]>, Word<'a>>,
    log: Site<'a>,
    unit: usize,
    /// How many loops and conditions lie around the line.
    depth: usize,
    work: usize,
    meter: Meter,
}

/// It stops at the first fault in a LET, a FOR or an IF, and says whether it came to the end.
pub fn run<'a>(program: &'a Program, workspace: &'a Workspace<'a>, run: Run<'_>) -> (Document<'a>, bool) {
    let (seconds, meter) = (
        if let Run::Frame(_, seconds) = run { seconds } else { 0.0 },
        Meter::new(&program.text.budget, "the scene's text"),
    );
    let round = matches!(run, Run::Frame(..))
        .then(|| &*workspace.rounds.alloc(Round { name: b"time", value: seconds, outer: None }));
    let (log, values) = (
        Site { workspace, round },
        [(Cow::from(&b"time"[..]), Value::Number(seconds))].into_iter().collect(),
    );
    let mut interpreter = Interpreter {
        program,
        run,
        assembly: Assembly::new(log, program.is_stage),
        values,
        spellings: foldhash::HashMap::default(),
        log,
        unit: 0,
        depth: 0,
        work: 0,
        meter,
    };
    for (unit, statements) in program.units.iter().map(|span| &program.statements[span.clone()]).enumerate() {
        interpreter.unit = unit;
        match run {
            Run::Frame(is_needed, _) | Run::Rehearsal(is_needed) if !is_needed[unit] => {
                interpreter.assembly.end_block()
            }
            _ if interpreter.all(statements).is_none() && !matches!(run, Run::Rehearsal(_)) => {
                return (interpreter.assembly.finish(), false);
            }
            _ => {}
        }
    }
    (interpreter.assembly.finish(), true)
}

fn folded(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().any(u8::is_ascii_uppercase) { name.to_ascii_lowercase().into() } else { name.into() }
}

impl<'a> Interpreter<'a, '_> {
    fn all(&mut self, statements: &'a [Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| self.one(statement))
    }

    fn one(&mut self, statement: &'a Statement) -> Option<()> {
        match statement {
            Statement::Plain(line) => self.reach(line).map(|line| self.assembly.add(line)),
            Statement::Boundary => {
                self.assembly.end_block();
                Some(())
            }
            Statement::Group(line, body, _) => {
                self.reach(line).map(|line| self.assembly.start_group(line))?;
                let outcome = self.all(body);
                self.assembly.end_group();
                outcome
            }
            Statement::Let(line) => self.assign(line),
            Statement::For(line, body) => self.within(|this| this.repeat(line, body)),
            Statement::If(line, branches) => self.within(|this| this.choose(line, branches)),
        }
    }

    fn within(&mut self, work: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let log = self.log;
        self.depth += 1;
        let outcome = work(self);
        (self.depth, self.log) = (self.depth - 1, log);
        outcome
    }

    /// Counts the line, and gives its words.
    fn count(&mut self, line: &Line) -> Option<(Word<'a>, Words<'a>)> {
        let words = self.program.words(line);
        self.work += if self.depth > 0 { LEAST_WORK + line.len() } else { 0 };
        if self.work > limits::REPEATED_TEXT {
            return self.fail(
                words.0,
                format!("the loops repeat more than the limit of {} bytes of text", limits::REPEATED_TEXT),
            );
        }
        // The budget reports the refusal.
        self.meter.add(LINE_BYTES + 4 * line.len()).ok().map(|()| words)
    }

    fn reach(&mut self, line: &Line) -> Option<Reached<'a>> {
        let (first, rest) = self.count(line)?;
        let bound = names_in(rest.rest()).filter_map(|name| Some((name, *self.values.get(&folded(name))?)));
        let bindings = self.log.workspace.bindings.alloc_extend(bound);
        Some(Reached { first, rest, bindings, log: self.log, unit: self.unit })
    }

    fn fail<T>(&self, at: Word<'_>, cause: impl Into<String>) -> Option<T> {
        self.log.error(at, cause);
        None
    }

    fn numbers(&self, rest: Words<'a>) -> Option<Vec<f64>> {
        let numbers = expression::numbers(rest, &|name| self.values.get(&folded(name)).copied());
        numbers.map_or_else(|(at, cause)| self.fail(at, cause), Some)
    }

    /// The line's first word, the name after that, and the rest.
    fn named(&mut self, line: &Line) -> Option<(Word<'a>, Word<'a>, Words<'a>)> {
        let (keyword, mut rest) = self.count(line)?;
        let name = rest.next().unwrap_or(keyword);
        let is_taken = ["time", "and", "or", "not"].into_iter().any(|taken| name.is(taken));
        match name != keyword && leading_name(name.bytes) == Some(name.bytes) {
            true if is_taken => self.fail(name, format!("`{}` has a meaning already", name.shown())),
            true => Some((keyword, name, rest)),
            false => self.fail(name, "expected a name of letters, digits and _, which starts with no digit"),
        }
    }

    fn assign(&mut self, line: &Line) -> Option<()> {
        let (keyword, name, rest) = self.named(line)?;
        let is_new =
            |word: &Word<'_>| word.number().is_err() && !self.values.contains_key(&folded(word.bytes));
        let mut later = rest;
        let hex = later.next().filter(is_new).and_then(|word| colour::parse_hex(word.bytes));
        let value = match (hex, &self.numbers(if hex.is_some() { later } else { rest })?[..]) {
            (Some(rgb), []) => Value::Triple(DVec3::from(rgb.map(f64::from)) / 255.0),
            (None, &[number]) => Value::Number(number),
            (None, &[x, y, z]) => Value::Triple(DVec3::new(x, y, z)),
            _ => return self.fail(
                keyword,
                "LET takes a name, and then a number, a point or a colour; put an expression in parentheses",
            ),
        };
        if let Some(other) =
            self.spellings.insert(folded(name.bytes), name).filter(|other| other.bytes != name.bytes)
        {
            self.log.warn(
                name,
                format!("this replaces `{}`, since letter case does not matter in a name", other.shown()),
            );
        }
        self.values.insert(folded(name.bytes), value);
        Some(())
    }

    fn repeat(&mut self, line: &Line, body: &'a [Statement]) -> Option<()> {
        let (keyword, name, rest) = self.named(line)?;
        let (first, last, step) = match self.numbers(rest)?[..] {
            [first, last] => (first, last, 1.0),
            [_, _, 0.0] => return self.fail(keyword, "this loop would never end, since its step is 0"),
            [first, last, step] => (first, last, step),
            _ => {
                return self.fail(keyword, "FOR takes a name, a first and a last number, and perhaps a step");
            }
        };
        // A step such as 0.1 must not miss the last by rounding.
        let rounds = if matches!(self.run, Run::Rehearsal(_)) {
            1.0
        } else {
            ((last - first) / step + 1.0 + 1e-9).floor()
        };
        if rounds * LEAST_WORK as f64 > limits::REPEATED_TEXT as f64 {
            let cause = format!(
                "this loop takes {} from {first} to {last}, which is past the limit on rounds",
                name.shown()
            );
            return self.fail(keyword, cause);
        }
        let (outer, before) = (self.log.round, self.values.get(&folded(name.bytes)).copied());
        for round in 0..rounds as usize {
            let value = first + step * round as f64;
            self.log.round = Some(self.log.workspace.rounds.alloc(Round { name: name.bytes, value, outer }));
            self.values.insert(folded(name.bytes), Value::Number(value));
            self.count(line)?;
            self.all(body)?;
        }
        self.values.remove(&folded(name.bytes));
        self.values.extend(before.map(|before| (folded(name.bytes), before)));
        Some(())
    }

    fn choose(&mut self, line: &Line, [then, otherwise]: &'a [Box<[Statement]>; 2]) -> Option<()> {
        if matches!(self.run, Run::Rehearsal(_)) {
            return self.all(then).and(self.all(otherwise));
        }
        let (keyword, rest) = self.count(line)?;
        match self.numbers(rest)?[..] {
            [truth] => self.all(if truth != 0.0 { then } else { otherwise }),
            _ => self.fail(keyword, "IF takes one number, such as (i > 2)"),
        }
    }
}
