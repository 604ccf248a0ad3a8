//! The files that the inputs of a call stand for.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::formats;

/// A scene file, a model or a demo to draw.
#[derive(Clone, Debug)]
pub struct Input {
    /// A file, or `demo:NAME`. It is empty for a scene in memory.
    pub path: PathBuf,
    /// For `{name}`. For a file found in a folder, it is relative to that folder.
    pub name: PathBuf,
}

impl Input {
    /// The models and scenes under a folder, or else the path itself.
    pub fn find(path: &Path) -> Result<Vec<Self>> {
        if path.is_dir() {
            return in_folder(path);
        }
        let demo = path.to_str().and_then(|path| path.strip_prefix("demo:"));
        let name = demo.map_or(path, Path::new).file_stem().unwrap_or_default();
        Ok(vec![Self { path: path.into(), name: name.into() }])
    }
}

fn in_folder(folder: &Path) -> Result<Vec<Input>> {
    let failure = |cause: String| Error::new(ErrorKind::Io, Diagnostic::in_file(folder.display(), cause));
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        match entry {
            Ok(entry) => files.push(entry.into_path()),
            Err(cause) if cause.depth() > 0 => unreadable.extend(cause.path().map(Path::to_owned)),
            Err(cause) => return Err(failure(format!("cannot list it: {cause}"))),
        }
    }
    files.retain(|path| !path.is_dir());
    let is_known = |path: &PathBuf| formats::is_model(path) || formats::extension(path) == "rt";
    // RT's scenes have no extension. Beside known models, such files are more likely a LICENSE or a Makefile.
    match files.iter().any(is_known) {
        true => files.retain(is_known),
        false => files.retain(|path| path.extension().is_none()),
    }
    if files.is_empty() && unreadable.is_empty() {
        return Err(failure("there is no model or scene in this folder".into()));
    }
    let within = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let files = files.into_iter().map(|path| Input { name: within(&path).with_extension(""), path });
    // Such a folder fails as a bad file does, under a name that no file beside it can have.
    Ok(files
        .chain(unreadable.into_iter().map(|path| Input { name: within(&path).join("folder"), path }))
        .collect())
}
