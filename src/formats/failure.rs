//! How readers and writers fail.

use std::fmt::Display;
use std::path::Path;

use crate::error::{Diagnostic, Error, ErrorKind};

pub const CUT_SHORT: &str = "it is cut short, or its header counts more than it holds";

/// What a library's reader or writer gives.
pub type Attempt<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A value, or why a file is wrong.
pub type Outcome<T = ()> = Result<T, String>;

/// Why a face or a line cannot have this index, among `count` vertices.
#[cold]
pub fn no_such_vertex(index: impl Display, count: usize) -> String {
    format!("the index {index} is out of range: there are {count} vertices")
}

/// An error that is about a whole file.
pub fn refusal(path: &Path, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Content, Diagnostic::in_file(path.display(), message))
}
