//! MATERIAL blocks, and finding them by name.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::document::{Block, Document};
use super::pattern::read_pattern;
use super::textures::Textures;
use super::vocabulary::Kind;
use crate::formats::nearest;
use crate::formats::text::Word;
use crate::math::{Affine2, Vec2, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{
    ColourParam, Material, MaterialId, ScalarParam, SceneGraph, ShadingModel, TextureBinding, TextureSlot,
};
use crate::texture::Sampling;

/// Any of these makes a material physical.
const PHYSICAL_KEYS: [(&str, ScalarParam, RangeInclusive<f64>); 8] = [
    ("ROUGHNESS", ScalarParam::Roughness, 0.0..=1.0),
    ("METALLIC", ScalarParam::Metallic, 0.0..=1.0),
    ("DIFFUSE_TRANSMISSION", ScalarParam::DiffuseTransmission, 0.0..=1.0),
    ("DISPERSION", ScalarParam::Dispersion, 0.0..=100.0),
    ("ANISOTROPY", ScalarParam::Anisotropy, 0.0..=1.0),
    ("IRIDESCENCE", ScalarParam::Iridescence, 0.0..=1.0),
    ("IRIDESCENCE_IOR", ScalarParam::FilmIor, 1.0..=10.0),
    ("IRIDESCENCE_THICKNESS", ScalarParam::FilmThickest, 0.0..=1e4),
];

pub struct Materials<'a> {
    /// By the name in lower case, its definitions in the file's order: each one's spelling, its block's `order` and its material.
    names: BTreeMap<Vec<u8>, Vec<(Word<'a>, usize, MaterialId)>>,
    built_in: MaterialId,
}

impl<'a> Materials<'a> {
    pub fn read(document: &Document<'a>, textures: &mut Textures<'_>, graph: &mut SceneGraph) -> Self {
        let built_in = graph.materials.insert(Material::phong());
        let mut names = BTreeMap::from([(
            b"default".to_vec(),
            vec![(Word { bytes: b"DEFAULT", start: 0 }, 0, built_in)],
        )]);
        for block in document.blocks.iter().filter(|block| block.kind == Kind::Material) {
            let (material, name) = (read(block, textures), block.name("NAME"));
            let material =
                graph.materials.insert(Material { name: name.map(|name| name.shown().into()), ..material });
            if let Some(name) = name {
                names.entry(name.bytes.to_ascii_lowercase()).or_default().push((
                    name,
                    block.order[0],
                    material,
                ));
            } else if block.entry("NAME").is_none() {
                block.log.warn(block.keyword, "this MATERIAL has no NAME, so nothing can use it");
            }
        }
        Self { names, built_in }
    }

    /// The material that a block's MATERIAL key names, if it has that key.
    pub fn chosen_by(&self, block: &Block<'_>) -> Option<MaterialId> {
        let name = block.name("MATERIAL")?;
        // RT's save has written stray memory as a name, and RT then loses that material too.
        if name.bytes.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t') {
            block.log.warn(name, "this name is damaged (it holds control characters), so DEFAULT is used");
            return Some(self.built_in);
        }
        Some(self.find(name.bytes, block.order[0]).unwrap_or_else(|| {
            let known = self.names.values().take(1000).map(|definitions| definitions[0].0.shown());
            let hint = nearest(&name.shown(), known)
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            block
                .log
                .warn(name, format!("there is no material `{}`, so DEFAULT is used{hint}", name.shown()));
            self.built_in
        }))
    }

    /// `DEFAULT` as a block sees it, since a file may define its own.
    pub fn default_for(&self, block: &Block<'_>) -> MaterialId {
        self.find(b"DEFAULT", block.order[0]).unwrap_or(self.built_in)
    }

    /// The last definition before `place`, or else the first after it. Exact letter case is preferred.
    fn find(&self, name: &[u8], place: usize) -> Option<MaterialId> {
        let definitions = self.names.get(&name.to_ascii_lowercase())?;
        let (before, after) =
            definitions.split_at(definitions.partition_point(|(_, order, _)| *order < place));
        let mut candidates = before.iter().rev().chain(after);
        let exact = candidates.clone().find(|(word, ..)| word.bytes == name);
        exact.or_else(|| candidates.next()).map(|(.., material)| *material)
    }
}

fn read(block: &Block<'_>, textures: &mut Textures<'_>) -> Material {
    let default = Material::phong();
    let refract = block.share("REFRACT").unwrap_or(0.0);
    let is_usable = |ior| refract == 0.0 || (0.01..=100.0).contains(&ior);
    let ior = block.number_that("IOR", "from 0.01 to 100", is_usable).filter(|_| refract > 0.0);
    let textures = read_textures(block, textures);
    let base = match (textures.iter().any(|texture| texture.slot == TextureSlot::BASE), block.entry("EMIT")) {
        (true, _) => Vec3::ONE,
        _ if block.entry("PATTERN").is_some() => Vec3::ONE,
        (false, Some(_)) => Vec3::ZERO,
        (false, None) => default[ColourParam::Base],
    };
    let (base, specular) = (block.colour("DIFFUSE").unwrap_or(base), block.colour("SPECULAR"));
    let (emission, strength) = block.unclamped_colour("EMIT").unwrap_or_default();
    let reflect = block.share("REFLECT").unwrap_or(0.0);
    let physical = PHYSICAL_KEYS.map(|(key, parameter, range)| (parameter, block.within(key, range)));
    let rotation = block.within("ANISOTROPY_ROTATION", -360.0..=360.0).map(f64::to_radians);
    let translucency = block.colour("DIFFUSE_TRANSMISSION_COLOUR").unwrap_or(base);

    let mut material =
        if physical.iter().all(|(_, given)| given.is_none()) && block.entry("PATTERN_ROUGHNESS").is_none() {
            let specular = specular.unwrap_or(default[ColourParam::Specular]);
            default
                .with(ColourParam::Base, base)
                .with(ColourParam::Specular, specular)
                .with(ColourParam::Emission, emission * strength)
                .with(ScalarParam::Reflect, reflect)
                .with(ScalarParam::Refract, refract)
        } else {
            block.warn_of_unused(&["REFLECT"], "a physical material mirrors by its METALLIC and ROUGHNESS");
            Material { is_volume: true, ..Material::pbr(base.map(to_linear)) }
                .with(ColourParam::Emission, emission.map(to_linear) * strength)
                .with(ScalarParam::Specular, specular.map_or(1.0, Vec3::max_element))
                .with(ColourParam::Translucency, translucency.map(to_linear))
                .with(ScalarParam::Transmission, refract)
        };
    for (parameter, given) in
        physical.into_iter().chain([(ScalarParam::Ior, ior), (ScalarParam::AnisotropyRotation, rotation)])
    {
        material[parameter] = given.map_or(material[parameter], |value| value as f32);
    }
    if block.flag("SHADOW_CATCHER") {
        material.model = ShadingModel::ShadowCatcher;
    }
    Material {
        textures: textures.into(),
        pattern: read_pattern(block).map(|pattern| Arc::new(pattern.into())),
        ..material
    }
}

fn read_textures(block: &Block<'_>, textures: &mut Textures<'_>) -> Vec<TextureBinding> {
    let repeat = block.entry("REPEAT").and_then(|entry| entry.numbers(&[1, 2], "one number or two"));
    let transform = Affine2::from_scale(
        repeat.map_or(Vec2::ONE, |counts| Vec2::new(counts[0] as f32, counts[counts.len() - 1] as f32)),
    );
    let is_crisp = block.choice("FILTER", &[("nearest", true), ("smooth", false)]).unwrap_or(false);
    let keys =
        [("TEXTURE", TextureSlot::BASE), ("NORMALMAP", TextureSlot::Normal { scale: 1.0 })].into_iter();
    keys.filter_map(|(key, slot)| {
        let texture = textures.named_by(block, key)?;
        let texture = if is_crisp {
            texture.with_sampling(Sampling { is_crisp, ..texture.sampling }).into()
        } else {
            texture
        };
        Some(TextureBinding { transform, ..TextureBinding::new(slot, texture) })
    })
    .collect()
}
