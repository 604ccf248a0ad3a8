//! Bytes to scenes and pictures, and back.

mod arrays;
mod atomic_file;
mod corners;
mod demos;
mod environment;
mod files;
mod gltf;
mod images;
mod label;
mod log;
mod model;
mod movie;
mod npy;
mod obj;
mod open;
mod palette;
mod pictures;
mod ply;
mod polygon;
mod rt;
mod stl;
mod text;

pub use arrays::Mesh;
#[cfg(feature = "commands")]
pub use atomic_file::AtomicFile;
pub use atomic_file::{make_folder, write_whole};
pub use demos::Demo;
pub use files::{Disk, Files, Memory};
pub use model::{is_model, model_extensions};
pub use movie::Movie;
pub use open::read;
pub use pictures::PictureFormat;
pub use rt::Changes;
pub use text::Text;

use std::path::Path;

use crate::error::{Diagnostic, Error, ErrorKind};

/// What a library's reader or writer gives.
type Attempt<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// An error that is about a whole file.
fn refusal(path: &Path, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Content, Diagnostic::in_file(path.display(), message))
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name that `word` is most likely a misspelling of, ignoring letter case.
pub fn nearest<T: AsRef<str>>(word: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    // Nothing is near a very long word, and comparing one is slow.
    let word = word.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &T| strsim::jaro_winkler(&word, &name.as_ref().to_lowercase());
    let scored = names.into_iter().map(|name| (likeness(&name), name));
    scored.filter(|(likeness, _)| *likeness > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
