//! Where readers get their bytes: the file system, or a map in memory.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

use super::demos::Demo;
use crate::budget::Budget;
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::math::digest;

pub trait Files {
    /// The real name of the file at `path`, whose letter case may be wrong.
    fn locate(&self, path: &Path) -> Option<PathBuf>;

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// How many bytes that would give.
    fn length(&self, path: &Path) -> io::Result<u64>;

    /// What reading may take.
    fn budget(&self) -> Budget {
        Budget::default()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.bytes(path).map_err(|cause| {
            Error::new(ErrorKind::Io, Diagnostic::in_file(path.display(), format!("cannot read it: {cause}")))
        })
    }

    /// Finds a file that the file `from` refers to: beside it, beside its folder, or in the working folder.
    fn find_by_path(&self, reference: &[u8], from: &Path) -> Option<PathBuf> {
        let (reference, folder) = (as_path(reference), from.parent().unwrap_or(Path::new("")));
        [folder.join(&reference), folder.join("..").join(&reference), reference]
            .iter()
            .find_map(|path| self.locate(path))
    }

    /// The same, but a path from another machine is tried last by its file name alone.
    fn find(&self, reference: &[u8], from: &Path) -> Option<PathBuf> {
        self.find_by_path(reference, from)
            .or_else(|| self.locate(&from.with_file_name(as_path(reference).file_name()?)))
    }
}

/// Names that were given on Windows mean the same everywhere.
pub fn with_slashes(path: &Path) -> PathBuf {
    as_path(path.as_os_str().as_encoded_bytes())
}

fn as_path(reference: &[u8]) -> PathBuf {
    reference.replace("\\", "/").to_path_lossy().into_owned()
}

pub struct Disk;

impl Files for Disk {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for part in path.components().filter(|part| *part != Component::CurDir) {
            let part = part.as_os_str();
            if found.join(part).exists() {
                found.push(part);
            } else {
                let names =
                    Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
                found.push(names.filter(|name| folded(name.as_ref()) == folded(part.as_ref())).min()?);
            }
        }
        found.is_file().then_some(found)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.length(path).and_then(|_| std::fs::read(path))
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        // A device or a pipe might never end.
        match path.metadata()? {
            kind if kind.is_file() => Ok(kind.len()),
            kind if kind.is_dir() => path.read_dir().and(Err(io::Error::other("it is a folder"))),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }
}

/// The disk, of which only one file and one folder may be read. What lies elsewhere counts as missing, so that no
/// message tells whether it exists.
pub struct Confined<'a> {
    main: &'a Path,
    /// With no links in it.
    root: PathBuf,
    has_missed: Cell<bool>,
}

impl<'a> Confined<'a> {
    pub fn new(main: &'a Path, root: &Path) -> io::Result<Self> {
        Ok(Self { main, root: root.canonicalize()?, has_missed: Cell::new(false) })
    }

    /// What may explain a message about a file that was not found.
    pub fn hint(&self) -> Option<Diagnostic> {
        let message = format!("files outside the root {} count as missing", self.root.display());
        self.has_missed.get().then(|| Diagnostic::in_file(self.main.display(), message))
    }

    fn is_inside(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.starts_with(&self.root))
    }

    /// A way that leaves the root and comes back would tell that the folders on it exist.
    fn is_on_known_way(&self, step: &Path) -> bool {
        self.main.starts_with(step)
            || step
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&self.root) || self.root.starts_with(real))
    }
}

impl Files for Confined<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let is_allowed = |found: &PathBuf| {
            self.is_inside(found) && found.ancestors().all(|step| self.is_on_known_way(step))
        };
        let found = Disk.locate(path).filter(is_allowed);
        self.has_missed.set(self.has_missed.get() || found.is_none());
        found
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.length(path).and_then(|_| Disk.bytes(path))
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        // The caller vouches for a main file elsewhere, but one that is reached through the root may be a stranger's link.
        let is_vouched_for =
            path == self.main && !std::path::absolute(path)?.ancestors().any(|step| self.is_inside(step));
        match is_vouched_for || self.is_inside(path) {
            true => Disk.length(path),
            false => {
                Err(io::Error::other(format!("it is missing, or outside the root {}", self.root.display())))
            }
        }
    }
}

/// By their folded names, of which several files may share one.
pub struct Memory<'a>(HashMap<String, Vec<(&'a Path, &'a [u8])>>);

impl<'a> Memory<'a> {
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (name, bytes) in files {
            by_name.entry(folded(name.as_ref())).or_default().push((Path::new(name), bytes));
        }
        Self(by_name)
    }

    fn content(&self, path: &Path) -> io::Result<&'a [u8]> {
        let alike = self.0.get(&folded(path)).into_iter().flatten();
        let best = alike.max_by_key(|(name, _)| (*name == path, name.file_name() == path.file_name()));
        Ok(best.ok_or_else(|| io::Error::other("it is not among the files given"))?.1)
    }
}

impl Files for Memory<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.0.contains_key(&folded(path)).then(|| path.to_path_buf())
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.content(path).map(Vec::from)
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        self.content(path).map(|bytes| bytes.len() as u64)
    }
}

/// Pays for each file that is read, and notes its name and its hash.
pub struct RecordingFiles<'a> {
    files: &'a dyn Files,
    budget: &'a Budget,
    entries: RefCell<Vec<(PathBuf, u64)>>,
}

impl<'a> RecordingFiles<'a> {
    pub fn new(files: &'a dyn Files, budget: &'a Budget) -> Self {
        Self { files, budget, entries: RefCell::default() }
    }

    /// The names, and one hash of all the contents.
    pub fn close(self) -> (Vec<PathBuf>, u64) {
        let (mut names, hashes): (Vec<_>, Vec<_>) = self.entries.into_inner().into_iter().unzip();
        let mut known = HashSet::new();
        names.retain(|name| known.insert(name.clone()));
        (names, digest(bytemuck::cast_slice(&hashes)))
    }
}

impl Files for RecordingFiles<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        art_at(path).map(|_| path.into()).or_else(|| self.files.locate(path))
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(art) = art_at(path) {
            return Ok(art.into());
        }
        let length = self.length(path).map_or(0, |length| length.try_into().unwrap_or(usize::MAX));
        let _claim = self.budget.claim(length, 1, "a file")?;
        self.files.bytes(path).inspect(|bytes| self.entries.borrow_mut().push((path.into(), digest(bytes))))
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        self.files.length(path)
    }

    fn budget(&self) -> Budget {
        self.budget.clone()
    }
}

fn art_at(path: &Path) -> Option<&'static [u8]> {
    Demo::art(with_slashes(path).as_os_str().as_encoded_bytes().strip_prefix(b"demo:")?)
}

/// The path in lower case, with `.` and `..` worked out.
pub fn folded(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in with_slashes(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            part => plain.push(part),
        }
    }
    plain.to_string_lossy().to_lowercase()
}
