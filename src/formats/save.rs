//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Diagnostic, Error, ErrorKind, Result};

/// Writes beside the target and renames into place, so that a failure leaves any old file as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Renaming over a link would replace the link, not the file that it names.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_path_buf());
        let mut file = create_beside(&target)?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.persist(target)?;
        Ok(())
    };
    write().map_err(|cause| failure(path, &cause))
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| {
        Error::new(
            ErrorKind::Io,
            Diagnostic::in_file(path.display(), format!("cannot make the folder: {cause}")),
        )
    })
}

/// Finds out, before a long render, whether its result could be written.
#[cfg(feature = "cli")]
pub fn check_writable(path: &Path) -> Result<()> {
    create_beside(path).map(drop).map_err(|cause| failure(path, &cause))
}

fn create_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    if target.exists() && !target.is_file() {
        return Err(io::Error::other("something other than a regular file has that name"));
    }
    // Created as any new file is, where the library's default would be private to its owner.
    tempfile::Builder::new().prefix(".rushlight-").make_in(folder, |path| std::fs::File::create_new(path))
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::in_file(path.display(), format!("cannot write it: {cause}")))
}
