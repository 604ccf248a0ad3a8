//! The OBJECT block.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::Block;
use super::material::Materials;
use crate::formats::files::Files;
use crate::formats::model;
use crate::limits;
use crate::math::DVec3;
use crate::scene::{Material, Model, Placement, World};

/// The model files read so far, so that one used twice is stored once. A wrong one is `None`.
pub struct Models<'f> {
    files: &'f dyn Files,
    by_path: HashMap<PathBuf, Option<Model>>,
}

impl<'f> Models<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, by_path: HashMap::new() }
    }

    fn named_by(&mut self, block: &Block<'_>) -> Option<&Model> {
        block.require("FILE");
        let (path, name) = block.file(self.files, "FILE")?;
        let read = |path: &PathBuf| block.log.adopt(name, model::read(self.files, path));
        self.by_path.entry(path).or_insert_with_key(read).as_ref()
    }
}

pub fn read(block: &Block<'_>, materials: &Materials<'_>, models: &mut Models<'_>, world: &mut World) {
    let is_usable = |factor: f64| factor.abs() >= limits::MAGNITUDE.recip();
    let scale = block.vector_that("SCALE", "other than 0", is_usable).unwrap_or(DVec3::ONE);
    let [angles, spin, position] =
        ["ROTATE", "SPIN", "LOC"].map(|key| block.vector(key).unwrap_or(DVec3::ZERO));
    let placement = Placement { scale, angles, spin, position };
    let number = world.objects.last().map_or(0, |last| last.block + 1);
    let chosen = materials.chosen_by(block);
    let Some(model) = models.named_by(block) else { return };
    if world.objects.len() + model.parts.len() > limits::PARTS {
        let message = format!("this takes the scene past the limit of {} uses of meshes", limits::PARTS);
        return block.log.error(block.place_of("FILE"), message);
    }
    world
        .rigs
        .extend(model.rig.clone().filter(|rig| !world.rigs.iter().any(|known| Arc::ptr_eq(known, rig))));
    let mut numbers = HashMap::new();
    for part in &model.parts {
        let has_colours = !part.mesh.colours.is_empty();
        let material = chosen.unwrap_or_else(|| {
            *numbers.entry((part.material, has_colours)).or_insert_with(|| {
                let is_plain = model.is_classic && !has_colours;
                let own = part
                    .material
                    .map(|number| model.materials[number].clone())
                    .or((!is_plain).then(|| Material::of_model(has_colours)));
                own.map_or(materials.default_for(block), |own| {
                    world.add_material(if model.is_classic { own.to_classic() } else { own })
                })
            })
        });
        let object = part.placed(placement, material, number);
        if !object.is_within_limit() {
            let message =
                format!("this puts the model past the limit of {:e} on coordinates", limits::MAGNITUDE);
            return block.log.error(block.place_of("SCALE"), message);
        }
        world.objects.push(object);
    }
}
