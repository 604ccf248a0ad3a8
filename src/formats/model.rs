//! Picking the reader for a model file.

use std::path::Path;

use super::files::Files;
use super::{extension, obj};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::scene::Model;

/// Whether the name is a model's, in a format that can be read or not.
pub fn is_model(path: &Path) -> bool {
    matches!(
        extension(path).as_str(),
        "obj" | "gltf" | "glb" | "stl" | "ply" | "fbx" | "dae" | "3ds" | "usdz"
    )
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    match extension(path).as_str() {
        "obj" => obj::read(files, path),
        _ => {
            let message = "this kind of model cannot be read; expected an .obj file";
            Err(Error::new(ErrorKind::Content, Diagnostic::in_file(path.display(), message)))
        }
    }
}
