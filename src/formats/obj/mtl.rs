//! MTL files, as physical materials.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::maps::Maps;
use crate::error::{Diagnostic, Result};
use crate::formats::defects::INVISIBLE;
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::formats::names::with_extension;
use crate::formats::text::{Text, Word, Words};
use crate::math::{DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};

pub struct Library<'f> {
    files: &'f dyn Files,
    maps: Maps<'f>,
    materials: HashMap<Vec<u8>, Tiled>,
    /// The first of those names, by its lower case.
    names: HashMap<Vec<u8>, Vec<u8>>,
    files_read: HashSet<PathBuf>,
    files_missing: usize,
    pub has_physical_keys: bool,
}

/// A material for each UDIM tile that has a picture. That for `None` serves everywhere else.
pub type Tiled = BTreeMap<Option<u32>, Material>;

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
        let mut names = vec![(whole, find(whole))];
        if names[0].1.is_none() && line.values().any(|name| find(name).is_some()) {
            names = line.values().map(|name| (name, find(name))).collect();
        }
        let mut paths = Vec::new();
        for (name, path) in names.iter().cloned() {
            // A model and its materials are often renamed together.
            let namesake =
                || self.files.locate(&with_extension(&log.text.path, "mtl")).filter(|_| names.len() == 1);
            let outcome = match path.clone().or_else(namesake).inspect(|path| paths.push(path.clone())) {
                Some(_) if path.is_some() => continue,
                Some(other) => format!("{} is read in its place", other.display()),
                None => "its materials are plain grey".into(),
            };
            self.files_missing += 1;
            log.warn(name, format!("cannot find `{}`, so {outcome}", name.shown()));
        }
        for path in paths {
            if self.files_read.insert(path.clone()) {
                log.adopt(whole, self.read(&path).map(|warnings| ((), warnings)));
            }
        }
    }

    /// The material that a `usemtl` line names.
    pub fn material(&self, name: Word<'_>, log: &Log<'_>) -> Option<&Tiled> {
        let in_any_case = || self.materials.get(self.names.get(&name.bytes.to_ascii_lowercase())?);
        let material = self.materials.get(name.bytes).or_else(in_any_case);
        // Exporters write `usemtl` for no material too, and a missing file has had its warning.
        let is_placeholder = name.is("none") || name.is("(null)");
        if material.is_none() && !is_placeholder && !self.files_read.is_empty() && self.files_missing == 0 {
            log.warn(name, format!("no MTL file defines `{}`, so it is plain grey", name.shown()));
        }
        material
    }

    fn read(&mut self, path: &Path) -> Result<Vec<Diagnostic>> {
        let text = Text::read(self.files, path)?.unpadded();
        let log = Log::new(&text);
        // A line may be a whole material.
        let _claim = text.budget.claim(text.lines().count(), size_of::<Material>(), "the materials")?;
        let lines: Vec<_> = text.lines().filter_map(|mut line| Some((line.next()?, line))).collect();
        for lines in lines.chunk_by(|_, (key, _)| !key.is("newmtl")) {
            if let Some(name) = lines[0].1.name().filter(|_| lines[0].0.is("newmtl")) {
                let keys = Definition { lines: lines.into(), log: &log };
                let tiles: BTreeSet<u32> =
                    lines.iter().flat_map(|(_, line)| self.maps.tiles(*line, &log).to_vec()).collect();
                drop(text.budget.claim(tiles.len(), size_of::<Material>(), "the materials")?);
                let mut tiled: Tiled =
                    tiles.into_iter().map(|tile| (Some(tile), self.define(&keys, Some(tile)))).collect();
                let untiled = match tiled.values().next() {
                    Some(first) => Material { textures: [].into(), ..first.clone() },
                    None => self.define(&keys, None),
                };
                tiled.insert(None, untiled);
                tiled.values_mut().for_each(|material| material.name = Some(name.shown().into()));
                self.materials.insert(name.bytes.into(), tiled);
                self.names.entry(name.bytes.to_ascii_lowercase()).or_insert(name.bytes.into());
            }
        }
        log.finish()
    }

    fn define(&mut self, keys: &Definition<'_, '_>, tile: Option<u32>) -> Material {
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
            self.maps.read((slot, tile), names.iter().find_map(|name| keys.line(name))?.1, keys.log)
        };
        let (mut maps, pictures): (Vec<TextureBinding>, Vec<_>) = slots.into_iter().filter_map(read).unzip();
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

        let is_opacity = |map: &TextureBinding| {
            matches!(map.slot, TextureSlot::Scalar { parameter: ScalarParam::Opacity, .. })
        };
        let (budget, diffuse) =
            (&keys.log.text.budget, pictures.first().filter(|_| maps[0].slot == TextureSlot::BASE));
        let with_holes = diffuse.and_then(|picture| picture.with_holes(budget));
        let is_blended = opacity < 1.0 || with_holes.is_some() || maps.iter().any(is_opacity);
        match (with_holes, diffuse) {
            // The same picture's alpha must not count twice.
            (Some(own), _) => {
                maps.retain(|map| !(is_opacity(map) && std::sync::Arc::ptr_eq(own, &map.texture)))
            }
            (None, Some(picture)) if is_blended => maps[0].texture = picture.opaque(budget).clone(),
            _ => {}
        }
        let alpha = if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque };
        Material { alpha, textures: maps.into(), ..material }.with(ScalarParam::Opacity, opacity)
    }
}

impl<'a> Definition<'a, '_> {
    fn line(&self, name: &str) -> Option<(Word<'a>, Words<'a>)> {
        self.lines.iter().rfind(|(key, _)| key.is(name)).copied()
    }

    fn numbers(&self, name: &str) -> Option<DVec3> {
        let (key, line) = self.line(name)?;
        let finite = |word| {
            self.log
                .lenient_number(word)
                .and_then(|number| if number.is_finite() { Ok(number) } else { word.number() })
        };
        let numbers: Result<Vec<f64>, String> =
            line.values().filter(|word| !word.is("-halo")).map(finite).collect();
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
        let colour = self.numbers(name)?.as_vec3();
        // Some exporters write bytes. A glow may really be brighter than white.
        let is_in_bytes = name == "Kd" && colour.max_element() > 2.0 && colour == colour.round();
        Some((colour / if is_in_bytes { 255.0 } else { 1.0 }).clamp(Vec3::ZERO, Vec3::ONE).map(to_linear))
    }

    fn opacity(&self) -> f32 {
        let opacity = self.fraction("d").or(self.fraction("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        if opacity == 0.0 {
            self.log.warn(self.lines[0].0, INVISIBLE);
        }
        if opacity == 0.0 { 1.0 } else { opacity }
    }
}
