//! MATERIAL blocks, and finding them by name.

use std::collections::BTreeMap;

use super::document::{Block, Document};
use super::textures::Textures;
use super::vocabulary::Kind;
use crate::formats::nearest;
use crate::formats::text::Word;
use crate::math::{Affine2, Vec2, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{Map, Material, Physical, Role, World};

/// The number of the built-in `DEFAULT` among the world's materials.
pub const DEFAULT: usize = 0;

/// Each name's definitions in the file's order, under the name in lower case.
pub struct Materials<'a>(BTreeMap<Vec<u8>, Vec<(Word<'a>, usize)>>);

impl<'a> Materials<'a> {
    pub fn read(document: &Document<'a>, textures: &mut Textures<'_>, world: &mut World) -> Self {
        let built_in = (Word { bytes: b"DEFAULT", start: 0 }, world.add_material(Material::default()));
        let mut names = BTreeMap::from([(b"default".to_vec(), vec![built_in])]);
        for block in document.blocks.iter().filter(|block| block.kind == Kind::Material) {
            let number = world.add_material(read(block, textures));
            if let Some(name) = block.name("NAME") {
                names.entry(name.bytes.to_ascii_lowercase()).or_default().push((name, number));
            } else if block.entry("NAME").is_none() {
                block.log.warn(block.keyword, "this MATERIAL has no NAME, so nothing can use it");
            }
        }
        Self(names)
    }

    /// The material that a block's MATERIAL key names, if it has that key.
    pub fn chosen_by(&self, block: &Block<'_>) -> Option<usize> {
        let name = block.name("MATERIAL")?;
        // RT's save has written stray memory as a name, and RT then loses that material too.
        if name.bytes.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t') {
            block.log.warn(name, "this name is damaged (it holds control characters), so DEFAULT is used");
            return Some(DEFAULT);
        }
        Some(self.find(name.bytes, name.start).unwrap_or_else(|| {
            let known = self.0.values().take(1000).map(|definitions| definitions[0].0.shown());
            let hint = nearest(&name.shown(), known)
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            block
                .log
                .warn(name, format!("there is no material `{}`, so DEFAULT is used{hint}", name.shown()));
            DEFAULT
        }))
    }

    /// `DEFAULT` as a block sees it, since a file may define its own.
    pub fn default_for(&self, block: &Block<'_>) -> usize {
        self.find(b"DEFAULT", block.keyword.start + 1).unwrap_or(DEFAULT)
    }

    /// The last definition before `place`, or else the first after it. Exact letter case is preferred.
    fn find(&self, name: &[u8], place: usize) -> Option<usize> {
        let definitions = self.0.get(&name.to_ascii_lowercase())?;
        let (before, after) =
            definitions.split_at(definitions.partition_point(|(word, _)| word.start < place));
        let mut candidates = before.iter().rev().chain(after);
        let exact = candidates.clone().find(|(word, _)| word.bytes == name);
        exact.or_else(|| candidates.next()).map(|(_, number)| *number)
    }
}

fn read(block: &Block<'_>, textures: &mut Textures<'_>) -> Material {
    let default = Material::default();
    let refract = block.share("REFRACT").unwrap_or(default.refract);
    let is_usable = |ior| refract == 0.0 || (0.01..=100.0).contains(&ior);
    let ior = block
        .number_that("IOR", "from 0.01 to 100", is_usable)
        .filter(|_| refract > 0.0)
        .map(|ior| ior as f32);
    let maps = read_maps(block, textures);
    let diffuse = match (maps.iter().any(|map| map.role == Role::Diffuse), block.entry("EMIT")) {
        (true, _) => Vec3::ONE,
        (false, Some(_)) => Vec3::ZERO,
        (false, None) => default.diffuse,
    };
    let classic = Material {
        diffuse: block.colour("DIFFUSE").unwrap_or(diffuse),
        specular: block.colour("SPECULAR").unwrap_or(default.specular),
        emit: block.unclamped_colour("EMIT").map(|(colour, factor)| colour * factor).unwrap_or(default.emit),
        reflect: block.share("REFLECT").unwrap_or(default.reflect),
        refract,
        ior: ior.unwrap_or(default.ior),
        maps: maps.into(),
        ..default
    };
    let [roughness, metallic] =
        ["ROUGHNESS", "METALLIC"].map(|key| block.within(key, 0.0..=1.0).map(|share| share as f32));
    if roughness.or(metallic).is_none() {
        return classic;
    }
    block.warn_of_unused(&["REFLECT"], "a physical material mirrors by its METALLIC and ROUGHNESS");
    let physical = Physical {
        roughness: roughness.unwrap_or(Physical::PLASTIC.roughness),
        metallic: metallic.unwrap_or(0.0),
        specular: block.entry("SPECULAR").map_or(1.0, |_| classic.specular.max_element()),
        transmission: refract,
        is_volume: true,
        ..Physical::PLASTIC
    };
    let plastic = Material::plastic(classic.diffuse.map(to_linear));
    let emit =
        block.unclamped_colour("EMIT").map_or(Vec3::ZERO, |(colour, factor)| colour.map(to_linear) * factor);
    Material {
        emit,
        ior: ior.unwrap_or(plastic.ior),
        maps: classic.maps,
        physical: Some(physical),
        ..plastic
    }
}

fn read_maps(block: &Block<'_>, textures: &mut Textures<'_>) -> Vec<Map> {
    let repeat = block.entry("REPEAT").and_then(|entry| entry.numbers(&[1, 2], "one number or two"));
    let transform = Affine2::from_scale(
        repeat.map_or(Vec2::ONE, |counts| Vec2::new(counts[0] as f32, counts[counts.len() - 1] as f32)),
    );
    let keys = [("TEXTURE", Role::Diffuse), ("NORMALMAP", Role::Normal { scale: 1.0 })].into_iter();
    keys.filter_map(|(key, role)| Some(Map { transform, ..Map::new(role, textures.named_by(block, key)?) }))
        .collect()
}
