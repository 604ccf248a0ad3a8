//! Which units of a program depend on time, and which others those need. It errs only toward more.

use super::expression::names_in;
use super::program::{Line, Program, Statement};
use super::vocabulary::{Kind, takes_name};

/// Whether it names a value (and not a material or a group), and the name in lower case.
type Name = (bool, Vec<u8>);

pub struct Dependence {
    pub is_timed: Vec<bool>,
    /// These are the timed ones, the surroundings, and all that gives either a name.
    pub is_needed: Vec<bool>,
}

#[derive(Default)]
struct Usage {
    uses: Vec<Name>,
    gives: Vec<Name>,
    is_of_surroundings: bool,
    /// The names that have their value from within the unit, where the walk is.
    own: Vec<Name>,
}

fn value_name(name: &[u8]) -> Name {
    (true, name.to_ascii_lowercase())
}

impl Dependence {
    /// `None` if nothing depends on time.
    pub fn of(program: &Program) -> Option<Self> {
        names_in(&program.text.bytes).find(|name| name.eq_ignore_ascii_case(b"time"))?;
        let mut usages = Vec::from_iter(program.units.iter().map(|_| Usage::default()));
        for (usage, span) in usages.iter_mut().zip(&program.units) {
            usage.walk(program, &program.statements[span.clone()]);
        }
        let marks = |is_marked: &dyn Fn(usize, &Usage) -> bool| {
            Vec::from_iter(usages.iter().enumerate().map(|(at, usage)| is_marked(at, usage)))
        };
        let is_timed = spread(
            marks(&|_, usage| usage.uses.contains(&value_name(b"time"))),
            &usages,
            [|usage| &usage.gives, |usage| &usage.uses],
        );
        let is_needed = spread(
            marks(&|at, usage| is_timed[at] || usage.is_of_surroundings),
            &usages,
            [|usage| &usage.uses, |usage| &usage.gives],
        );
        is_timed.contains(&true).then_some(Self { is_timed, is_needed })
    }
}

/// Marks every unit whose second list shares a name with the first list of a marked one.
fn spread(mut marks: Vec<bool>, usages: &[Usage], [from, to]: [fn(&Usage) -> &Vec<Name>; 2]) -> Vec<bool> {
    let mut by_name = foldhash::HashMap::<_, Vec<usize>>::default();
    for (unit, usage) in usages.iter().enumerate() {
        to(usage).iter().for_each(|name| by_name.entry(name).or_default().push(unit));
    }
    let mut waiting = Vec::from_iter((0..marks.len()).filter(|&unit| marks[unit]));
    while let Some(unit) = waiting.pop() {
        let others = from(&usages[unit]).iter().filter_map(|name| by_name.remove(name)).flatten();
        waiting.extend(others.filter(|&other| !std::mem::replace(&mut marks[other], true)));
    }
    marks
}

impl Usage {
    fn walk(&mut self, program: &Program, statements: &[Statement]) {
        let outer = self.own.len();
        for statement in statements {
            match statement {
                Statement::Plain(line) => self.note_key(program, line),
                Statement::Let(line) => {
                    let name = self.note_named(program, line);
                    self.gives.push(name.clone());
                    self.own.extend(Some(name).filter(|_| self.own.len() < 256));
                }
                Statement::For(line, body) => {
                    let name = self.note_named(program, line);
                    self.own.push(name);
                    self.walk(program, body);
                    self.own.pop();
                }
                Statement::If(line, branches) => {
                    self.note_values(program.words(line).1.values().map(|word| word.bytes));
                    branches.iter().for_each(|body| self.walk(program, body));
                }
                Statement::Group(_, body, _) => self.walk(program, body),
                Statement::Boundary => {}
            }
        }
        self.own.truncate(outer);
    }

    fn note_values<'a>(&mut self, words: impl Iterator<Item = &'a [u8]>) {
        self.uses.extend(words.flat_map(names_in).map(value_name).filter(|name| !self.own.contains(name)));
    }

    /// Notes the values of a LET or a FOR, and gives its name.
    fn note_named(&mut self, program: &Program, line: &Line) -> Name {
        let mut words = program.words(line).1.values().map(|word| word.bytes);
        let name = value_name(words.next().unwrap_or_default());
        self.note_values(words);
        name
    }

    fn note_key(&mut self, program: &Program, line: &Line) {
        let (key, rest) = program.words(line);
        let name = || (false, rest.name().map_or(&b"default"[..], |name| name.bytes).to_ascii_lowercase());
        match Kind::opened_by((key, rest), program.is_stage) {
            Some(Kind::Use | Kind::Primitive | Kind::Object) => self.uses.push(name()),
            Some(kind) => {
                self.is_of_surroundings |=
                    matches!(kind, Kind::Camera | Kind::Fog | Kind::Stage | Kind::Viewer | Kind::Starfield)
            }
            None if key.is("NAME") => self.gives.push(name()),
            None if key.is("MATERIAL") => self.uses.push(name()),
            None => {
                self.is_of_surroundings |= Kind::Globals.key(key).is_some();
                // A colour may start with the sign of a comment, and have a factor after it.
                let mut later = rest;
                let first = later.next().filter(|_| !takes_name(key));
                self.note_values(
                    first
                        .into_iter()
                        .flat_map(|first| [first].into_iter().chain(later.values()))
                        .map(|word| word.bytes),
                );
            }
        }
    }
}
