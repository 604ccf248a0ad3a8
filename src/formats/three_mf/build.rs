//! The archive's parts, and the tree of nodes that its build makes of their objects.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::looks::Paint;
use super::meshes::{self, Printing};
use super::part::{Part, Use};
use super::slicer::Project;
use super::xml::{self, Step};
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::formats::archive::Archive;
use crate::formats::defects::Defects;
use crate::formats::files::Files;
use crate::formats::model_textures::ModelTextures;
use crate::formats::refusal;
use crate::geometry::Geometry;
use crate::limits;
use crate::math::DVec3;
use crate::scene::{GeometryId, MaterialId, Model, Node, NodeId, Shape, Transform};

/// Components may nest this deep. One that holds itself would nest for ever.
const DEEPEST: usize = 64;

struct Builder<'a> {
    archive: &'a Archive,
    path: &'a Path,
    main: PathBuf,
    project: &'a Project,
    defects: &'a Defects,
    parts: HashMap<PathBuf, Rc<Part>>,
    /// By the part, the object and the filament.
    meshes: HashMap<(PathBuf, u32, u32), Rc<Meshes>>,
    materials: HashMap<(PathBuf, Paint), MaterialId>,
    textures: ModelTextures<'a>,
    meter: Meter,
    model: Model,
}

type Meshes = [(GeometryId, Option<MaterialId>)];

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (archive, defects) = (Archive::open(files, path)?, Defects::default());
    let (main, project) = (main_part(&archive, path, &defects)?, Project::read(&archive, path, &defects)?);
    let mut builder = Builder {
        archive: &archive,
        path,
        main: main.clone(),
        project: &project,
        defects: &defects,
        parts: HashMap::new(),
        meshes: HashMap::new(),
        materials: HashMap::new(),
        textures: ModelTextures::new(&archive),
        meter: Meter::new(&files.budget(), "the uses of meshes"),
        model: Model { up: DVec3::Z, ..Model::default() },
    };
    let (part, printing) = (builder.part(&main)?, Printing { project: &project, entry: None, filament: 0 });
    if part.items.is_empty() {
        return Err(refusal(
            path,
            "there is nothing to draw: its build has no items, as when a slicer saves only G-code",
        ));
    }
    part.items.iter().try_for_each(|item| builder.place((item, &main), (builder.model.root, 0), printing))?;
    builder.model.is_classic = builder.parts.values().all(|part| part.properties.finishes.is_empty());
    Ok((Model { unit: Some(part.unit), ..builder.model }, defects.warnings(path)))
}

/// A part's name starts at the archive's root, and may be written as in an address.
fn locate(archive: &Archive, path: &Path, name: &str) -> Option<PathBuf> {
    let decoded = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    [name, &decoded].iter().find_map(|name| archive.locate(&path.join(name.trim_start_matches(['/', '\\']))))
}

fn main_part(archive: &Archive, path: &Path, defects: &Defects) -> Result<PathBuf> {
    let mut named = None;
    if let Some(relationships) = locate(archive, path, "_rels/.rels") {
        xml::walk((archive, &relationships), defects, |step| {
            if let Step::Open(b"Relationship", tag) = step
                && tag.text("Type").ends_with("/3dmodel")
            {
                named.get_or_insert(tag.text("Target"));
            }
            Ok(())
        })?;
    }
    let name = named.as_deref().unwrap_or("/3D/3dmodel.model");
    locate(archive, path, name)
        .ok_or_else(|| refusal(path, format!("this is not a 3MF file: it lacks the part {name:?}")))
}

impl<'a> Builder<'a> {
    fn part(&mut self, path: &Path) -> Result<Rc<Part>> {
        if !self.parts.contains_key(path) {
            self.parts.insert(path.into(), Part::read(self.archive, path, self.defects)?.into());
        }
        Ok(self.parts[path].clone())
    }

    /// Hangs a use that stands in this part from a node at this depth. `above` is how that node is printed.
    fn place(
        &mut self,
        (used, from): (&Use, &Path),
        (parent, depth): (NodeId, usize),
        above: Printing<'a>,
    ) -> Result<()> {
        let entry = match above.entry {
            Some(object) => object.components.get(&used.object),
            None => self.project.objects.get(&used.object).filter(|_| depth == 0),
        };
        if entry.is_some_and(|entry| !entry.is_drawn(self.defects)) {
            return Ok(());
        } else if depth > DEEPEST {
            return Err(refusal(
                from,
                format!("its components form a cycle, or nest past the limit of {DEEPEST}"),
            ));
        } else if self.model.graph.nodes.len().max(self.model.graph.shapes.len()) > limits::PARTS {
            return Err(refusal(
                self.path,
                format!("it is past the limit of {} uses of meshes", limits::PARTS),
            ));
        }
        let path = if used.path.is_empty() {
            Some(from.into())
        } else {
            locate(self.archive, self.path, &used.path)
        };
        let path = path.ok_or_else(|| {
            refusal(from, format!("it uses the part {:?}, which the archive lacks", used.path))
        })?;
        let part = self.part(&path)?;
        let object = part
            .objects
            .get(&used.object)
            .ok_or_else(|| refusal(&path, format!("it has no object {}", used.object)))?;
        // PrusaSlicer writes each further copy of an object as a component, and describes only the first.
        let entry = entry.or_else(|| self.project.objects.get(&used.object).filter(|_| path == self.main));
        let filament = entry.map(|entry| entry.filament).filter(|&own| own != 0).unwrap_or(above.filament);
        let printing = Printing { entry, filament, ..above };

        let name =
            entry.map(|entry| &entry.name).into_iter().chain([&object.name]).find(|name| !name.is_empty());
        let name = name.map(|name| name.as_str().into());
        let node = self
            .model
            .graph
            .nodes
            .insert(Node { name, ..Node::new(Some(parent), Transform::Matrix(used.transform)) });
        let meshes = self.meshes((&part, &path), used.object, printing)?;
        self.meter.add(size_of::<Node>() + object.name.len() + meshes.len() * size_of::<Shape>())?;
        for &(geometry, material) in &*meshes {
            self.model.graph.shapes.insert(Shape { node, geometry, material, deformation: None });
        }
        object
            .components
            .iter()
            .try_for_each(|component| self.place((component, &path), (node, depth + 1), printing))
    }

    fn meshes(
        &mut self,
        (part, path): (&Part, &Path),
        object: u32,
        printing: Printing<'_>,
    ) -> Result<Rc<Meshes>> {
        let key = (path.into(), object, printing.filament);
        if let Some(known) = self.meshes.get(&key) {
            return Ok(known.clone());
        }
        let budget = self.archive.budget();
        let made =
            meshes::read((&part.objects[&object], &part.properties), printing, (&budget, self.defects))?;
        let add = |(mesh, paint): (_, Option<Paint>)| {
            let geometry = self.model.graph.geometries.insert(Geometry::of_mesh(Arc::new(mesh)));
            (geometry, paint.map(|paint| self.material((part, path), paint)))
        };
        let meshes: Rc<Meshes> = made.into_iter().map(add).collect();
        self.meshes.insert(key, meshes.clone());
        Ok(meshes)
    }

    fn material(&mut self, (part, path): (&Part, &Path), paint: Paint) -> MaterialId {
        let picture = |id: u32| {
            let missing = (format!("{id}"), Default::default());
            let (name, sampling) = part.properties.pictures.get(&id).unwrap_or(&missing);
            let picture = self.textures.read(
                &name.escape_debug().to_string(),
                locate(self.archive, self.path, name),
                *sampling,
            );
            picture.map_err(|warning| self.defects.warn(warning)).ok()
        };
        *self.materials.entry((path.into(), paint)).or_insert_with(|| {
            let material =
                part.properties.material(paint, picture, (part.unit, &self.archive.budget(), self.defects));
            self.model.graph.materials.insert(material)
        })
    }
}
