//! Picking the reader for a model file.

use std::path::Path;

use super::files::Files;
use super::{extension, gltf, obj, ply, refusal, stl};
use crate::error::{Diagnostic, Result};
use crate::limits;
use crate::scene::{AnimationTime, Model, Pose, Scene, SourceMap};

type Reader = fn(&dyn Files, &Path) -> Result<(Model, Vec<Diagnostic>)>;

/// The extensions of model files. Those without a reader are refused as models, instead of being read as scenes.
const FORMATS: [(&str, Option<Reader>); 9] = [
    ("obj", Some(obj::read)),
    ("gltf", Some(gltf::read)),
    ("glb", Some(gltf::read)),
    ("stl", Some(stl::read)),
    ("ply", Some(ply::read)),
    ("fbx", None),
    ("dae", None),
    ("3ds", None),
    ("usdz", None),
];

/// The extensions of the model files that can be read, in lower case.
pub fn model_extensions() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().filter_map(|(extension, reader)| reader.and(Some(extension)))
}

fn format_of(path: &Path) -> Option<(&'static str, Option<Reader>)> {
    let extension = extension(path);
    FORMATS.into_iter().find(|(known, _)| *known == extension)
}

/// Whether the name is a model's, in a format that can be read or not.
pub fn is_model(path: &Path) -> bool {
    format_of(path).is_some()
}

/// A model by itself.
pub fn scene(name: impl ToString, model: Model) -> Scene {
    // The viewer saves it as a scene file with one OBJECT.
    let source_map = SourceMap { objects: vec![model.root], ..SourceMap::default() };
    Scene { source_map, ..Scene::of_model(name, model.graph, model.up) }
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let Some((_, Some(reader))) = format_of(path) else {
        return Err(refusal(path, "this kind of model cannot be read; expected OBJ, glTF, GLB, STL or PLY"));
    };
    let (model, warnings) = reader(files, path)?;
    if model.graph.shapes.is_empty() {
        return Err(refusal(path, "there is nothing to draw: it has no faces, lines or points"));
    }
    // It is posed here, and again when it is framed.
    let _claim = files.budget().claim(1, Pose::bytes_for(&model.graph), "its nodes")?;
    for (_, shape) in Pose::new(&model.graph, &AnimationTime::REST).shapes(&model.graph) {
        if shape.geometry.mesh().is_some_and(|mesh| mesh.elements() >= limits::MESH_TRIANGLES) {
            return Err(refusal(
                path,
                format!("it is past the limit of {} triangles", limits::MESH_TRIANGLES),
            ));
        } else if !shape.is_within_limit() {
            return Err(refusal(
                path,
                format!("it is past the limit of {:e} on coordinates", limits::MAGNITUDE),
            ));
        }
    }
    Ok((model, warnings))
}
