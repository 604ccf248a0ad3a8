//! MTL files, as physical materials.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::maps::Maps;
use crate::error::{Diagnostic, Result};
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::formats::text::{Text, Word, Words};
use crate::math::{DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};

pub struct Library<'f> {
    files: &'f dyn Files,
    maps: Maps<'f>,
    materials: HashMap<Vec<u8>, Material>,
    /// The first of those names, by its lower case.
    names: HashMap<Vec<u8>, Vec<u8>>,
    files_read: HashSet<PathBuf>,
    files_missing: usize,
    pub has_physical_keys: bool,
}

/// The lines of one material: each key, and what follows it.
struct Definition<'a, 'l> {
    lines: Vec<(Word<'a>, Words<'a>)>,
    log: &'l Log<'a>,
}

impl<'f> Library<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self {
            files,
            maps: Maps::new(files),
            materials: HashMap::new(),
            names: HashMap::new(),
            files_read: HashSet::new(),
            files_missing: 0,
            has_physical_keys: false,
        }
    }

    /// Reads what an `mtllib` line names: one file with spaces in its name, or else several files.
    pub fn load(&mut self, line: Words<'_>, log: &Log<'_>) {
        let Some(whole) = line.name() else { return };
        let find = |name: Word<'_>| self.files.find(name.bytes, &log.text.path);
        let paths = find(whole).map(|path| vec![path]).or_else(|| line.values().map(find).collect());
        let Some(paths) = paths else {
            self.files_missing += 1;
            return log
                .warn(whole, format!("cannot find `{}`, so its materials are plain grey", whole.shown()));
        };
        for path in paths {
            if self.files_read.insert(path.clone()) {
                log.adopt(whole, self.read(&path).map(|warnings| ((), warnings)));
            }
        }
    }

    /// The material that a `usemtl` line names.
    pub fn material(&self, name: Word<'_>, log: &Log<'_>) -> Option<Material> {
        let in_any_case = || self.materials.get(self.names.get(&name.bytes.to_ascii_lowercase())?);
        let material = self.materials.get(name.bytes).or_else(in_any_case);
        // Exporters write `usemtl` for no material too, and a missing file has had its warning.
        let is_placeholder = name.is("none") || name.is("(null)");
        if material.is_none() && !is_placeholder && !self.files_read.is_empty() && self.files_missing == 0 {
            log.warn(name, format!("no MTL file defines `{}`, so it is plain grey", name.shown()));
        }
        material.cloned()
    }

    fn read(&mut self, path: &Path) -> Result<Vec<Diagnostic>> {
        let text = Text::read(self.files, path)?;
        let log = Log::new(&text);
        // A line may be a whole material.
        let _claim = text.budget.claim(text.lines().count(), size_of::<Material>(), "the materials")?;
        let lines: Vec<_> = text.lines().filter_map(|mut line| Some((line.next()?, line))).collect();
        for lines in lines.chunk_by(|_, (key, _)| !key.is("newmtl")) {
            if let Some(name) = lines[0].1.name().filter(|_| lines[0].0.is("newmtl")) {
                let material = self.define(&Definition { lines: lines.into(), log: &log });
                self.materials.insert(name.bytes.into(), material);
                self.names.entry(name.bytes.to_ascii_lowercase()).or_insert(name.bytes.into());
            }
        }
        log.finish()
    }

    fn define(&mut self, keys: &Definition<'_, '_>) -> Material {
        let scalar = |parameter| TextureSlot::Scalar { parameter, channel: 0 };
        let slots: [(&[&str], TextureSlot); 6] = [
            (&["map_Kd"], TextureSlot::BASE),
            (&["map_Ke"], TextureSlot::EMISSION),
            (&["norm", "map_Kn", "map_bump", "bump"], TextureSlot::Normal { scale: 1.0 }),
            (&["map_d"], scalar(ScalarParam::Opacity)),
            (&["map_Pr"], scalar(ScalarParam::Roughness)),
            (&["map_Pm"], scalar(ScalarParam::Metallic)),
        ];
        let read = |(names, slot): (&[&str], TextureSlot)| {
            self.maps.read(slot, names.iter().find_map(|name| keys.line(name))?.1, keys.log)
        };
        let mut maps: Vec<TextureBinding> = slots.into_iter().filter_map(read).collect();
        let is_mapped = |slot: TextureSlot| maps.iter().any(|map| map.slot == slot);
        self.has_physical_keys |=
            ["Pr", "Pm", "Ps", "Pc", "map_Pr", "map_Pm"].iter().any(|name| keys.line(name).is_some());

        // Exporters leave a colour black, or out, where a map takes its place.
        let colour = |name: &str, slot: TextureSlot| {
            let given = keys.colour(name).filter(|&colour| colour != Vec3::ZERO || !is_mapped(slot));
            given.or(is_mapped(slot).then_some(Vec3::ONE))
        };
        let amount =
            |name: &str, of: ScalarParam| if is_mapped(scalar(of)) { Some(1.0) } else { keys.fraction(name) };
        let of_shininess = keys.number("Ns").map(|power| (2.0 / (power.max(0.0) + 2.0)).sqrt().sqrt());
        let plain =
            colour("Kd", TextureSlot::BASE).map_or_else(|| Material::plain(false).clone(), Material::pbr);
        let roughness =
            amount("Pr", ScalarParam::Roughness).or(of_shininess).unwrap_or(plain[ScalarParam::Roughness]);
        let material = plain
            .with(ScalarParam::Metallic, amount("Pm", ScalarParam::Metallic).unwrap_or(0.0))
            .with(ScalarParam::Roughness, roughness)
            .with(ScalarParam::Clearcoat, keys.fraction("Pc").unwrap_or(0.0))
            .with(ScalarParam::ClearcoatRoughness, keys.fraction("Pcr").unwrap_or(0.0))
            .with(ColourParam::Sheen, Vec3::splat(keys.fraction("Ps").unwrap_or(0.0)))
            .with(ScalarParam::SheenRoughness, 0.5)
            .with(ColourParam::Emission, colour("Ke", TextureSlot::EMISSION).unwrap_or(Vec3::ZERO));
        let opacity = keys.opacity();

        // The same picture's alpha must not count twice.
        let diffuse = maps.iter().find(|map| map.slot == TextureSlot::BASE).map(|map| map.texture.clone());
        let is_opacity = |map: &TextureBinding| {
            matches!(map.slot, TextureSlot::Scalar { parameter: ScalarParam::Opacity, .. })
        };
        let has_holes = diffuse.as_ref().is_some_and(|texture| texture.has_alpha(&keys.log.text.budget));
        maps.retain(|map| {
            !(is_opacity(map)
                && has_holes
                && diffuse.as_ref().is_some_and(|own| std::sync::Arc::ptr_eq(own, &map.texture)))
        });
        let alpha = if opacity < 1.0 || has_holes || maps.iter().any(is_opacity) {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        };
        Material { alpha, textures: maps.into(), ..material }.with(ScalarParam::Opacity, opacity)
    }
}

impl<'a> Definition<'a, '_> {
    fn line(&self, name: &str) -> Option<(Word<'a>, Words<'a>)> {
        self.lines.iter().rfind(|(key, _)| key.is(name)).copied()
    }

    fn numbers(&self, name: &str) -> Option<DVec3> {
        let (key, line) = self.line(name)?;
        let numbers: Result<Vec<f64>, String> =
            line.values().filter(|word| !word.is("-halo")).map(|word| word.number()).collect();
        let vector = match numbers.as_deref() {
            Ok(&[one]) => Ok(DVec3::splat(one)),
            Ok(&[r, g, b, ..]) => Ok(DVec3::new(r, g, b)),
            Ok(_) => Err("expected one number or three"),
            Err(cause) => Err(cause.as_str()),
        };
        vector.map_err(|cause| self.log.warn(key, format!("{name} is skipped: {cause}"))).ok()
    }

    fn number(&self, name: &str) -> Option<f32> {
        Some(self.numbers(name)?.x as f32)
    }

    fn fraction(&self, name: &str) -> Option<f32> {
        Some(self.number(name)?.clamp(0.0, 1.0))
    }

    fn colour(&self, name: &str) -> Option<Vec3> {
        Some(self.numbers(name)?.as_vec3().clamp(Vec3::ZERO, Vec3::ONE).map(to_linear))
    }

    fn opacity(&self) -> f32 {
        let opacity = self.fraction("d").or(self.fraction("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        if opacity == 0.0 {
            self.log.warn(
                self.lines[0].0,
                "this material would be invisible, which exporters write for opaque, so it is drawn opaque",
            );
        }
        if opacity == 0.0 { 1.0 } else { opacity }
    }
}
