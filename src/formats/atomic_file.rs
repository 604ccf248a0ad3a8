//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::{Diagnostic, Error, ErrorKind, Result};

/// A file that has no name until it is whole, so that a failure or a kill leaves no partial file and keeps any old one.
pub struct AtomicFile {
    pub file: File,
    /// As the user gave it.
    path: PathBuf,
    /// Renaming over a link would replace the link, not the file that it names.
    target: PathBuf,
    /// Whether it must be on the disk before it takes an old file's place.
    is_synced: bool,
}

impl AtomicFile {
    pub fn new(path: &Path) -> Result<Self> {
        let target = end_of_links(path).ok_or_else(|| failure(path, "its links go round in a circle"))?;
        let file = if !folder_of(&target).is_dir() {
            Err(io::Error::other(format!("there is no folder {}", folder_of(&target).display())))
        } else if target.exists() && !target.is_file() {
            Err(io::Error::other("something other than a regular file has that name"))
        } else if target.metadata().is_ok_and(|old| old.permissions().readonly()) {
            // Renaming needs only the folder's permission, so nothing else would stop it.
            Err(io::Error::other("it is read-only"))
        } else {
            tempfile::tempfile_in(folder_of(&target))
        };
        Ok(Self {
            file: file.map_err(|cause| failure(path, cause))?,
            path: path.into(),
            target,
            is_synced: false,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| self.failure(cause))
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        failure(&self.path, cause)
    }

    pub fn finish(self) -> Result<()> {
        let replace = || {
            let beside = tempfile::Builder::new()
                .prefix(".rushlight-")
                .make_in(folder_of(&self.target), |path| self.link(path).or_else(|_| self.copy(path)))?;
            if self.is_synced {
                File::options().write(true).open(beside.path())?.sync_all()?;
            }
            if let Ok(old) = self.target.metadata() {
                std::fs::set_permissions(beside.path(), old.permissions())?;
            }
            Ok::<_, io::Error>(beside.persist(&self.target)?)
        };
        // Linking fails if the target exists. The file then gets a temporary name, and is renamed over it.
        self.link(&self.target).or_else(|_| replace()).map_err(|cause| self.failure(cause))
    }

    #[cfg(target_os = "linux")]
    fn link(&self, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file));
        Ok(linkat(CWD, own, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn copy(&self, path: &Path) -> io::Result<()> {
        let (mut from, mut to) = (&self.file, File::create_new(path)?);
        let copied = from.rewind().and_then(|()| io::copy(&mut from, &mut to));
        copied.map(drop).inspect_err(|_| drop(std::fs::remove_file(path)))
    }
}

pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = AtomicFile::new(path)?;
    output.write(bytes)?;
    output.finish()
}

/// The same for a file that cannot be made again: not even a power cut leaves an empty one in place of the old.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = AtomicFile { is_synced: true, ..AtomicFile::new(path)? };
    output.write(bytes)?;
    output.finish()
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| {
        Error::new(
            ErrorKind::Io,
            Diagnostic::in_file(path.display(), format!("cannot make the folder: {cause}")),
        )
    })
}

/// The file that a path names, which need not exist yet. Like Linux, it follows no more than 40 links.
fn end_of_links(path: &Path) -> Option<PathBuf> {
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_path_buf()), next).take(41).find(|path| !path.is_symlink())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::in_file(path.display(), format!("cannot write it: {cause}")))
}
