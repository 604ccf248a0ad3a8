//! Picking the reader for a model file.

use std::path::Path;

use super::files::Files;
use super::{extension, gltf, obj, ply, refusal, stl};
use crate::error::{Diagnostic, Result};
use crate::limits;
use crate::math::DAffine3;
use crate::scene::{Model, Part, Scene, World};
use crate::settings::Settings;

/// Whether the name is a model's, in a format that can be read or not.
pub fn is_model(path: &Path) -> bool {
    matches!(
        extension(path).as_str(),
        "obj" | "gltf" | "glb" | "stl" | "ply" | "fbx" | "dae" | "3ds" | "usdz"
    )
}

/// A model by itself.
pub fn scene(name: impl ToString, model: Model) -> Scene {
    Scene::new(name, World::of_model(model), Settings::default().size(1024, 1024).samples(4))
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (model, warnings) = match extension(path).as_str() {
        "obj" => obj::read(files, path),
        "gltf" | "glb" => gltf::read(files, path),
        "stl" => stl::read(files, path),
        "ply" => ply::read(files, path),
        _ => Err(refusal(path, "this kind of model cannot be read; expected OBJ, glTF, GLB, STL or PLY")),
    }?;
    if model.parts.is_empty() {
        return Err(refusal(path, "there is nothing to draw: it has no faces, lines or points"));
    }
    for Part { mesh, transform, .. } in &model.parts {
        if mesh.triangles.len() >= limits::MESH_TRIANGLES {
            return Err(refusal(
                path,
                format!("it is past the limit of {} triangles", limits::MESH_TRIANGLES),
            ));
        } else if !mesh.is_within_limit(&(*transform * DAffine3::from_translation(mesh.origin))) {
            return Err(refusal(
                path,
                format!("it is past the limit of {:e} on coordinates", limits::MAGNITUDE),
            ));
        }
    }
    Ok((model, warnings))
}
