//! Where a scene was read from, and detecting changes to its files.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::budget::Budget;
use crate::error::Result;
use crate::formats::{self, Demo, Disk, Files, Memory, Text};
use crate::scene::Scene;

pub struct Source {
    pub path: PathBuf,
    /// File names and contents. `None` if the files are on disk.
    pub in_memory: Option<Vec<(String, Vec<u8>)>>,
    /// Each file that the latest read used, with its stamp at that time.
    stamps: Vec<(PathBuf, Stamp)>,
}

/// A file's modification time and length, or `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok()
}

impl Source {
    /// A file, or `demo:NAME`.
    pub fn named(path: &Path) -> Result<Self> {
        Ok(match Demo::at(path) {
            Some(demo) => Self::of_demo(demo?),
            None => Self { path: path.into(), in_memory: None, stamps: Vec::new() },
        })
    }

    pub fn of_demo(demo: Demo) -> Self {
        Self::of_files(&format!("{}.rt", demo.name()), demo.files())
    }

    pub fn of_files<'a>(main: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes.into()));
        Self { path: main.into(), in_memory: Some(files.collect()), stamps: Vec::new() }
    }

    /// Reads the scene, and its text unless it is a model. `text` overrides the main file's content.
    pub fn read(&mut self, text: Option<&[u8]>) -> Result<(Scene, Option<Text>)> {
        let memory = Self::memory_of(&self.in_memory);
        let files = Recorder {
            files: memory.as_ref().map_or(&Disk, |memory| memory),
            text: text.map(|text| (&*self.path, text)),
            stamps: RefCell::default(),
        };
        let outcome = formats::read(&files, &self.path, &Budget::default()).and_then(|scene| {
            let has_text = !(formats::is_model(&self.path) || scene.source_map.is_map);
            Ok((scene, has_text.then(|| Text::read(&files, &self.path)).transpose()?))
        });
        if memory.is_none() {
            self.stamps = files.stamps.into_inner();
        }
        outcome
    }

    pub fn main_file(&self) -> Result<Vec<u8>> {
        Self::memory_of(&self.in_memory)
            .map_or_else(|| Disk.read(&self.path), |memory| memory.read(&self.path))
    }

    fn memory_of(files: &Option<Vec<(String, Vec<u8>)>>) -> Option<Memory<'_>> {
        Some(Memory::new(files.as_ref()?.iter().map(|(name, bytes)| (&name[..], &bytes[..]))))
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, recorded)| stamp(path) != *recorded)
    }

    pub fn has_main_file_changed(&self) -> bool {
        self.stamps.iter().any(|(path, recorded)| *path == self.path && stamp(path) != *recorded)
    }

    /// Updates the main file's stamp, so that the viewer's own save triggers no reload.
    pub fn mark_saved(&mut self) {
        self.stamps
            .iter_mut()
            .filter(|(path, _)| *path == self.path)
            .for_each(|(path, recorded)| *recorded = stamp(path));
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Records each file that is read or found missing, so that all of them can be watched.
struct Recorder<'a> {
    files: &'a dyn Files,
    text: Option<(&'a Path, &'a [u8])>,
    stamps: RefCell<Vec<(PathBuf, Stamp)>>,
}

impl Files for Recorder<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let found = self.files.locate(path);
        self.stamps.borrow_mut().extend(found.is_none().then(|| (path.into(), stamp(path))));
        found
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.stamps.borrow_mut().push((path.into(), stamp(path)));
        match self.text {
            Some((main, text)) if main == path => Ok(text.into()),
            _ => self.files.bytes(path),
        }
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        self.files.length(path)
    }
}
