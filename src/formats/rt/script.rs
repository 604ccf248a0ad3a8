//! Running the part of a program that depends on time, for a later frame. That reads no file.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::building::{self, Library, Wanted};
use super::dependence::Dependence;
use super::interpreter::{self, Run};
use super::program::Program;
use super::site::Workspace;
use crate::budget::Budget;
use crate::error::Result;
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::scene::{Moment, Script};

pub struct TimedProgram {
    program: Program,
    dependence: Dependence,
    library: Library,
    copies: Copies,
    size: (u32, u32),
}

/// Where files were found, and the contents of those that the library does not hold.
#[derive(Default)]
struct Copies {
    places: HashMap<PathBuf, PathBuf>,
    contents: HashMap<PathBuf, Vec<u8>>,
}

struct Copier<'f> {
    files: &'f dyn Files,
    copies: RefCell<Copies>,
}

impl TimedProgram {
    /// `size` is the scene's.
    pub fn new(
        mut program: Program,
        dependence: Dependence,
        (files, mut library): (&dyn Files, Library),
        size: (u32, u32),
    ) -> Self {
        let copier = Copier { files, copies: RefCell::default() };
        {
            // A fault in a branch matters only to a frame that takes it.
            let log = Log::new(&program.text);
            let workspace = Workspace::new(&log);
            let (document, _) = interpreter::run(&program, &workspace, Run::Rehearsal(&dependence.is_needed));
            building::build(
                &document,
                (&copier, &mut library),
                Wanted { is_timed: &dependence.is_timed, later_size: Some(size) },
            );
        }
        library.forget_failures();
        program.text.budget = Budget::default();
        Self { program, dependence, library, copies: copier.copies.into_inner(), size }
    }
}

impl Script for TimedProgram {
    fn at(&self, seconds: f64) -> Result<Moment> {
        let (Dependence { is_timed, is_needed }, log) = (&self.dependence, Log::new(&self.program.text));
        let moment = {
            let workspace = Workspace::new(&log);
            let (document, _) = interpreter::run(&self.program, &workspace, Run::Frame(is_needed, seconds));
            building::build(
                &document,
                (&self.copies, &mut self.library.clone()),
                Wanted { is_timed, later_size: Some(self.size) },
            )
            .moment
        };
        log.finish().map(|_| moment)
    }
}

impl Files for Copies {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.places.get(path).cloned()
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.contents
            .get(path)
            .cloned()
            .ok_or_else(|| io::Error::other("it could not be read when the scene was opened"))
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        Ok(self.contents.get(path).map_or(0, Vec::len) as u64)
    }
}

impl Files for Copier<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.files
            .locate(path)
            .inspect(|found| drop(self.copies.borrow_mut().places.insert(path.into(), found.clone())))
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files
            .bytes(path)
            .inspect(|bytes| drop(self.copies.borrow_mut().contents.insert(path.into(), bytes.clone())))
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        self.files.length(path)
    }

    fn budget(&self) -> Budget {
        self.files.budget()
    }
}
