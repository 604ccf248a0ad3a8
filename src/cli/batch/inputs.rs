//! The files that the inputs of a call stand for.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::formats::{self, Format, Handling};

/// A scene file, a model or a demo to draw.
#[derive(Clone, Debug)]
pub struct Input {
    /// A file, or `demo:NAME`. It is empty for a scene in memory.
    pub path: PathBuf,
    /// For `{name}`. For a file found in a folder, it is relative to that folder.
    pub name: PathBuf,
}

impl Input {
    /// The models and scenes under a folder, or else the path itself. The warnings say what was passed over.
    pub fn find(path: &Path) -> Result<(Vec<Self>, Vec<Diagnostic>)> {
        if path.is_dir() {
            return in_folder(path);
        }
        let demo = path.to_str().and_then(|path| path.strip_prefix("demo:"));
        let name = formats::without_gz(demo.map_or(path, Path::new)).file_stem().unwrap_or_default().into();
        Ok((vec![Self { path: path.into(), name }], Vec::new()))
    }
}

fn in_folder(folder: &Path) -> Result<(Vec<Input>, Vec<Diagnostic>)> {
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
    let within = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let (mut drawn, mut others): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| is_drawn(path));
    // RT's scenes have no extension. Beside known models, such files are more likely a LICENSE or a Makefile.
    if drawn.is_empty()
        && !others.iter().any(|path| {
            Format::of(path).is_some_and(|format| !matches!(format.handling, Handling::ReadIfNamed(_)))
        })
    {
        drawn.extend(others.extract_if(.., |path| path.extension().is_none()));
    }
    let passed_over = passed_over(others.iter().map(|path| within(path)));
    if drawn.is_empty() && unreadable.is_empty() {
        let causes = ["there is no model or scene in this folder".into()].into_iter().chain(passed_over);
        return Err(failure(causes.collect::<Vec<_>>().join("; ")));
    }
    let (stem, mut namesakes) = (|path: &Path| formats::with_extension(&within(path), ""), HashMap::new());
    drawn.iter().for_each(|path| *namesakes.entry(stem(path)).or_insert(0) += 1);
    let name = |path: &Path| {
        if namesakes[&stem(path)] > 1 && is_often_a_copy(path) { within(path) } else { stem(path) }
    };
    let files = drawn.into_iter().map(|path| Input { name: name(&path), path });
    // Such a folder fails as a bad file does, under a name that no file beside it can have.
    let folders = unreadable.into_iter().map(|path| Input { name: within(&path).join("folder"), path });
    let warnings = passed_over.into_iter().map(|message| Diagnostic::in_file(folder.display(), message));
    Ok((files.chain(folders).collect(), warnings.collect()))
}

fn is_drawn(path: &Path) -> bool {
    match Format::of(path).map(|format| format.handling) {
        Some(Handling::Read(_) | Handling::Level) => true,
        // One that cannot be opened is drawn, and so fails by name.
        Some(Handling::Unzip) => File::open(path).ok().and_then(formats::holds_model).unwrap_or(true),
        Some(Handling::Advise(_) | Handling::ReadIfNamed(_)) => false,
        None => formats::extension(path) == "rt",
    }
}

/// A download often has a model in other forms than these too. Such a file keeps its extension, so that both get a picture.
fn is_often_a_copy(path: &Path) -> bool {
    !["glb", "gltf", "obj", "ply", "rt", "stl", ""].contains(&&*formats::extension(path))
}

/// A sentence for each reason. Files that models use, such as textures, get none.
fn passed_over(paths: impl Iterator<Item = PathBuf>) -> Vec<String> {
    const NAMED: usize = 5;
    let mut by_reason: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for path in paths.filter(|path| !formats::is_side_file(path)) {
        let of_model = Format::of(&path).map(|format| match format.handling {
            Handling::ReadIfNamed(_) => {
                format!("such a file is read as {} only if it is named by itself", format.name)
            }
            _ => format.refusal().unwrap_or("no model that can be read is inside".into()),
        });
        by_reason
            .entry(of_model.unwrap_or("no format has such a name".into()))
            .or_default()
            .push(path.display().to_string());
    }
    let sentence = |(reason, names): (String, Vec<String>)| {
        let more =
            if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
        format!("passed over {}{more}: {reason}", names[..names.len().min(NAMED)].join(", "))
    };
    by_reason.into_iter().map(sentence).collect()
}
