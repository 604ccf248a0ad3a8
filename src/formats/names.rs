//! What the names of files and keys say.

use std::path::{Path, PathBuf};

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name that a gzipped file had before. Any other stays as it is.
pub fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.into() }
}

/// The name with another extension, in place of one such as `.obj` or `.obj.gz`.
pub fn with_extension(path: &Path, extension: &str) -> PathBuf {
    without_gz(path).with_extension(extension)
}

/// The name that `word` is most likely a misspelling of, ignoring letter case.
pub fn nearest<T: AsRef<str>>(word: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    // Nothing is near a very long word, and comparing one is slow.
    let word = word.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &T| strsim::jaro_winkler(&word, &name.as_ref().to_lowercase());
    let scored = names.into_iter().map(|name| (likeness(&name), name));
    scored.filter(|(likeness, _)| *likeness > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// What to write in place of an unknown word: the name that it is a slip for, or else all of them.
pub fn choices(word: &str, names: &[&str]) -> String {
    let is_slip = |name: &&str| {
        strsim::osa_distance(&word.to_lowercase(), &name.to_lowercase()) <= (name.len() / 4).max(1)
    };
    match nearest(word, names.iter().copied()).filter(is_slip) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of {}", names.join(", ")),
    }
}
