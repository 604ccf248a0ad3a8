//! The files that the inputs of a call stand for.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::formats;

pub struct Input {
    pub path: PathBuf,
    /// For `{name}`. In a folder, it includes the way down from that folder.
    pub name: PathBuf,
}

pub fn find(given: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in given {
        let demo = path.to_str().and_then(|path| path.strip_prefix("demo:"));
        match demo.map_or(path.as_path(), Path::new).file_stem() {
            _ if path.is_dir() => inputs.extend(in_folder(path)?),
            name => inputs.push(Input { path: path.clone(), name: name.unwrap_or_default().into() }),
        }
    }
    Ok(inputs)
}

fn in_folder(folder: &Path) -> Result<Vec<Input>> {
    let failure = |cause: String| Error::new(ErrorKind::Io, Diagnostic::in_file(folder.display(), cause));
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        files.push(entry.map_err(|cause| failure(format!("cannot list it: {cause}")))?.into_path());
    }
    files.retain(|path| !path.is_dir());
    let is_known = |path: &PathBuf| formats::is_model(path) || formats::extension(path) == "rt";
    // RT's scenes have no extension, but beside other models neither have LICENSE and Makefile.
    match files.iter().any(is_known) {
        true => files.retain(is_known),
        false => files.retain(|path| path.extension().is_none()),
    }
    if files.is_empty() {
        return Err(failure("there is no model or scene in this folder".into()));
    }
    let input =
        |path: PathBuf| Input { name: path.strip_prefix(folder).unwrap_or(&path).with_extension(""), path };
    Ok(files.into_iter().map(input).collect())
}
