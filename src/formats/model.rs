//! Reading a model file in any format, and the checks that all models pass.

use std::path::Path;

use super::archive::{Archive, Gzipped};
use super::files::Files;
use super::table::{self, Format, Handling};
use super::{extension, refusal};
use crate::embedded::IS_LEAN;
use crate::error::{Diagnostic, Result};
use crate::limits;
use crate::scene::{AnimationTime, Model, Origin, Pose, Scene, SourceMap, Thing};

/// A model by itself.
pub fn scene(name: impl ToString, model: Model) -> Scene {
    // The viewer saves it as a scene file with one OBJECT.
    let origins = vec![Origin { thing: Thing::Node(model.root), start: 0, is_timed: false }];
    let source_map = SourceMap { origins, is_map: false };
    Scene { source_map, unit: model.unit, ..Scene::of_model(name, model.graph, model.up) }
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (model, warnings) = read_unchecked(files, path)?;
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

fn read_unchecked(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let unknown =
        || format!("this kind of model cannot be read; expected one of {}", table::readable_formats());
    let (format, gzipped) = (Format::of(path).ok_or_else(|| refusal(path, unknown()))?, Gzipped(files));
    let files = if extension(path) == "gz" { &gzipped } else { files };
    match format.handling {
        Handling::Read(reader) | Handling::ReadIfNamed(reader) => reader(files, path),
        Handling::Unzip if IS_LEAN => Err(refusal(path, unknown())),
        Handling::Unzip => read_zipped(&Archive::open(files, path)?, path),
        Handling::Level => Err(refusal(
            path,
            "a Tiled map is no model; open it by itself and unpacked, or in a TILEMAP block",
        )),
        Handling::Advise(_) => Err(refusal(path, format.refusal().unwrap_or_default())),
    }
}

fn read_zipped(archive: &Archive, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let entries = || archive.entries().iter().map(|(path, size)| (path.as_path(), *size));
    let Some((main, _)) = table::likeliest_model(entries()).map(|number| &archive.entries()[number]) else {
        return Err(refusal(
            path,
            format!("it holds no model; expected one of {}", table::readable_formats()),
        ));
    };
    let handling = |path| Format::of(path).map(|format| format.handling);
    if matches!(handling(main), Some(Handling::Unzip)) {
        return Err(refusal(main, "an archive inside another is not opened; unpack the outer one"));
    }
    let (model, mut warnings) = read_unchecked(archive, main)?;
    let models = entries()
        .filter(|(path, _)| matches!(handling(path), Some(Handling::Read(_))) && !table::is_hidden(path));
    if let count @ 2.. = models.count() {
        let name = main.strip_prefix(path).unwrap_or(main).display();
        let message =
            format!("it holds {count} models, and only {name} is drawn; unpack it to draw the others");
        warnings.push(Diagnostic::in_file(path.display(), message));
    }
    Ok((model, warnings))
}
