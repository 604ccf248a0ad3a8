//! glTF's materials and their textures.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::buffers::Buffers;
use super::material_model::{modes_of, textures_of};
use super::outcome::{Outcome, item};
use super::properties;
use super::schema::{self, Mapping};
use super::textures::{self, picture_of};
use crate::budget::Meter;
use crate::scene::clip::Property;
use crate::scene::dials::MaterialDial;
use crate::scene::{
    AlphaMode, Animated, Animation, Clip, Material, ScalarParam, SceneGraph, TextureBinding, TextureSlot,
    Variant,
};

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
    let clips = graph.animations.values().find_map(Animation::clips).map_or(&[][..], |clips| clips);
    let materials =
        read_used(buffers, choices.iter().map(|choice| choice.own).chain(others).collect(), clips, warnings)?;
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
    clips: &[Clip],
    warnings: &mut Vec<String>,
) -> Outcome<BTreeMap<Option<usize>, Arc<Material>>> {
    let (default, mut animated, mut changes_cutoff) =
        (schema::Material::default(), BTreeSet::new(), BTreeSet::new());
    for track in clips.iter().flat_map(|clip| &clip.tracks) {
        let Property::Material(dial) = track.property else { continue };
        animated.insert(track.target);
        if matches!(dial, MaterialDial::BaseColour | MaterialDial::AlphaCutoff) && track.times.len() > 1 {
            changes_cutoff.insert(Some(track.target));
        }
    }
    let _claim = buffers.budget.claim(used.len(), 2 * size_of::<Material>(), "the materials")?;
    let mut uses = Vec::new();
    for index in used {
        let source = index.map_or(Ok(&default), |index| item(&buffers.root.materials, index, "material"))?;
        let cutoff =
            cutoff_of(&with_numbers(modes_of(source), source)).filter(|_| !changes_cutoff.contains(&index));
        let picture = |(_, slot, used)| {
            let picture = picture_of(buffers, used, cutoff.filter(|_| slot == TextureSlot::BASE));
            picture.map(|picture| Some((slot, used, picture?))).transpose()
        };
        uses.push((index, source, textures_of(source).filter_map(picture).collect::<Outcome<Vec<_>>>()?));
    }
    let pictures = uses.iter().flat_map(|(.., pictures)| pictures).map(|&(.., picture)| picture).collect();
    let (textures, mut materials) = (textures::open(buffers, pictures, warnings)?, BTreeMap::new());
    for (index, source, pictures) in uses {
        let bindings = pictures.into_iter().filter_map(|(slot, used, picture)| {
            let set = used.extensions.transform.tex_coord.unwrap_or(used.tex_coord);
            warnings.extend(
                (set > 1).then(|| format!("TEXCOORD_{set} is not read, so TEXCOORD_0 stands in for it")),
            );
            Some(TextureBinding {
                uses_second_uvs: set == 1,
                ..TextureBinding::new(slot, textures.get(&picture)?.clone())
            })
        });
        let animated = index.filter(|index| animated.contains(index)).map(Animated::by);
        let material = Material { textures: bindings.collect(), animated, ..modes_of(source) };
        materials.insert(index, Arc::new(with_numbers(material, source)));
    }
    Ok(materials)
}

fn with_numbers(mut material: Material, source: &schema::Material) -> Material {
    properties::of_material(source)
        .iter()
        .for_each(|setting| setting.dial.turn(&mut material, &setting.value));
    material
}

/// If it is a cut-out, the least alpha of its base texture at which it is there.
fn cutoff_of(material: &Material) -> Option<u8> {
    let AlphaMode::Mask(cutoff) = material.alpha else { return None };
    Some((cutoff / material[ScalarParam::Opacity] * 255.0).ceil() as u8)
}
