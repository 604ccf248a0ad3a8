//! glTF's materials and their textures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::buffers::Buffers;
use super::material_model::{cutoff_of, material_of, textures_of};
use super::outcome::{Outcome, item};
use super::schema::{self, Mapping};
use super::textures::{self, picture_of};
use crate::budget::Meter;
use crate::math::{Affine2, Mat2, Vec2};
use crate::scene::{Material, SceneGraph, TextureBinding, TextureSlot, Variant};

/// A primitive's material, and its others in the file's variants, by their indices in the file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaterialChoice {
    own: Option<usize>,
    mappings: Arc<[Mapping]>,
}

impl MaterialChoice {
    pub fn of(primitive: &schema::Primitive) -> Self {
        Self { own: primitive.material, mappings: primitive.extensions.variants.mappings[..].into() }
    }
}

/// Reads the materials that are used, and gives them to the shapes.
pub fn read(
    buffers: &Buffers<'_>,
    of_shapes: &[MaterialChoice],
    graph: &mut SceneGraph,
    warnings: &mut Vec<String>,
) -> Outcome<()> {
    let choices: BTreeSet<_> = of_shapes.iter().collect();
    let others = choices.iter().flat_map(|choice| &*choice.mappings).map(|mapping| Some(mapping.material));
    let materials =
        read_used(buffers, choices.iter().map(|choice| choice.own).chain(others).collect(), warnings)?;
    let names = buffers.root.extensions.variants.variants.iter().map(|variant| variant.name.trim().into());
    let unmapped: Vec<_> = names.map(|name| Variant { name, material: None }).collect();
    let (mut handles, mut meter) = (BTreeMap::new(), Meter::new(&buffers.budget, "the variants"));
    for choice in choices {
        meter.add(size_of::<Material>() + size_of_val(&unmapped[..]))?;
        let mut variants = unmapped.clone();
        for Mapping { material, variants: numbers } in &*choice.mappings {
            for &number in numbers {
                item(&variants, number, "variant")?;
                variants[number].material = Some(materials[&Some(*material)].clone());
            }
        }
        let own = Material { variants: variants.into(), ..Material::clone(&materials[&choice.own]) };
        handles.insert(choice, graph.materials.insert(own));
    }
    for (shape, choice) in graph.shapes.values_mut().zip(of_shapes) {
        shape.material = Some(handles[choice]);
    }
    Ok(())
}

fn read_used(
    buffers: &Buffers<'_>,
    used: BTreeSet<Option<usize>>,
    warnings: &mut Vec<String>,
) -> Outcome<BTreeMap<Option<usize>, Arc<Material>>> {
    let default = schema::Material::default();
    let source = |index: &Option<usize>| {
        index.map_or(Ok(&default), |index| item(&buffers.root.materials, index, "material"))
    };
    let sources = used.iter().map(source).collect::<Outcome<Vec<_>>>()?;

    let picture = |source, slot, used| {
        picture_of(buffers, used, if slot == TextureSlot::BASE { cutoff_of(source) } else { None })
    };
    let uses = sources
        .iter()
        .flat_map(|&source| textures_of(source).map(move |(slot, used)| picture(source, slot, used)));
    let pictures = uses.filter_map(Outcome::transpose).collect::<Outcome<_>>()?;
    let textures = textures::open(buffers, pictures, warnings)?;
    let mut materials = BTreeMap::new();
    for (index, source) in used.into_iter().zip(sources) {
        let mut bindings = Vec::new();
        for (slot, used) in textures_of(source) {
            let Some(texture) = picture(source, slot, used)?.and_then(|picture| textures.get(&picture))
            else {
                continue;
            };
            let transform = &used.extensions.transform;
            let set = transform.tex_coord.unwrap_or(used.tex_coord);
            warnings.extend(
                (set > 1).then(|| format!("TEXCOORD_{set} is not read, so TEXCOORD_0 stands in for it")),
            );
            let matrix = Mat2::from_angle(-transform.rotation)
                * Mat2::from_diagonal(transform.scale.map_or(Vec2::ONE, Vec2::from));
            let transform = Affine2::from_mat2_translation(matrix, transform.offset.into());
            bindings.push(TextureBinding {
                slot,
                texture: texture.clone(),
                transform,
                uses_second_uvs: set == 1,
            });
        }
        materials.insert(index, Arc::new(Material { textures: bindings.into(), ..material_of(source) }));
    }
    Ok(materials)
}
