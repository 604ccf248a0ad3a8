//! Where a scene came from, and noticing that its files have changed.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::Result;
use crate::formats::{self, Demo, Disk, Files, Memory, Text};
use crate::scene::Scene;

pub struct Source {
    pub path: PathBuf,
    /// Names and contents. Without them the files are on the disk.
    pub in_memory: Option<Vec<(String, Vec<u8>)>>,
    /// The files that were read last, as they were then.
    stamps: Vec<(PathBuf, Stamp)>,
}

/// When a file was changed, and its length.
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

    /// The scene, and its text unless it is a model. `text` stands in for the main file.
    pub fn read(&mut self, text: Option<&[u8]>) -> Result<(Scene, Option<Text>)> {
        let memory = self
            .in_memory
            .as_ref()
            .map(|files| Memory::new(files.iter().map(|(name, bytes)| (&name[..], &bytes[..]))));
        let files = Recorder {
            files: memory.as_ref().map_or(&Disk, |memory| memory),
            text: text.map(|text| (&*self.path, text)),
            stamps: RefCell::default(),
        };
        let outcome = formats::read(&files, &self.path).and_then(|scene| {
            Ok((scene, (!formats::is_model(&self.path)).then(|| Text::read(&files, &self.path)).transpose()?))
        });
        if memory.is_none() {
            self.stamps = files.stamps.into_inner();
        }
        outcome
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, then)| stamp(path) != *then)
    }

    pub fn has_main_file_changed(&self) -> bool {
        self.stamps.iter().any(|(path, then)| *path == self.path && stamp(path) != *then)
    }

    /// Keeps our own save from counting as a change.
    pub fn note_save(&mut self) {
        self.stamps
            .iter_mut()
            .filter(|(path, _)| *path == self.path)
            .for_each(|(path, then)| *then = stamp(path));
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Notes each file that is read, or looked for in vain.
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
}
