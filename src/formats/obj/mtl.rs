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
use crate::scene::{Alpha, Map, Material, Physical, Role, Share};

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
        let share = |share| Role::Share { share, channel: 0 };
        let roles: [(&[&str], Role); 6] = [
            (&["map_Kd"], Role::Diffuse),
            (&["map_Ke"], Role::Emit),
            (&["norm", "map_Kn", "map_bump", "bump"], Role::Normal { scale: 1.0 }),
            (&["map_d"], share(Share::Opacity)),
            (&["map_Pr"], share(Share::Roughness)),
            (&["map_Pm"], share(Share::Metallic)),
        ];
        let read = |(names, role): (&[&str], Role)| {
            self.maps.read(role, names.iter().find_map(|name| keys.line(name))?.1, keys.log)
        };
        let mut maps: Vec<Map> = roles.into_iter().filter_map(read).collect();
        let is_mapped = |role: Role| maps.iter().any(|map| map.role == role);
        self.has_physical_keys |=
            ["Pr", "Pm", "Ps", "Pc", "map_Pr", "map_Pm"].iter().any(|name| keys.line(name).is_some());

        // Exporters leave a colour black, or out, where a map takes its place.
        let colour = |name: &str, role: Role| {
            let given = keys.colour(name).filter(|&colour| colour != Vec3::ZERO || !is_mapped(role));
            given.or(is_mapped(role).then_some(Vec3::ONE))
        };
        let amount = |name: &str, of: Share| if is_mapped(share(of)) { Some(1.0) } else { keys.share(name) };
        let of_shininess = keys.number("Ns").map(|power| (2.0 / (power.max(0.0) + 2.0)).sqrt().sqrt());
        let physical = Physical {
            metallic: amount("Pm", Share::Metallic).unwrap_or(0.0),
            roughness: amount("Pr", Share::Roughness).or(of_shininess).unwrap_or(Physical::PLASTIC.roughness),
            clearcoat: keys.share("Pc").unwrap_or(0.0),
            clearcoat_roughness: keys.share("Pcr").unwrap_or(0.0),
            sheen: Vec3::splat(keys.share("Ps").unwrap_or(0.0)),
            sheen_roughness: 0.5,
            ..Physical::PLASTIC
        };
        let plain = colour("Kd", Role::Diffuse).map_or(Material::of_model(false), Material::plastic);
        let (emit, opacity) = (colour("Ke", Role::Emit).unwrap_or(Vec3::ZERO), keys.opacity());

        // The same picture's alpha must not count twice.
        let diffuse = maps.iter().find(|map| map.role == Role::Diffuse).map(|map| map.texture.clone());
        let is_opacity = |map: &Map| matches!(map.role, Role::Share { share: Share::Opacity, .. });
        let has_holes = diffuse.as_ref().is_some_and(|texture| texture.has_alpha());
        maps.retain(|map| {
            !(is_opacity(map)
                && has_holes
                && diffuse.as_ref().is_some_and(|own| std::sync::Arc::ptr_eq(own, &map.texture)))
        });
        let alpha = if opacity < 1.0 || has_holes || maps.iter().any(is_opacity) {
            Alpha::Blend
        } else {
            Alpha::Opaque
        };
        Material { emit, opacity, alpha, maps: maps.into(), physical: Some(physical), ..plain }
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

    fn share(&self, name: &str) -> Option<f32> {
        Some(self.number(name)?.clamp(0.0, 1.0))
    }

    fn colour(&self, name: &str) -> Option<Vec3> {
        Some(self.numbers(name)?.as_vec3().clamp(Vec3::ZERO, Vec3::ONE).map(to_linear))
    }

    fn opacity(&self) -> f32 {
        let opacity = self.share("d").or(self.share("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        if opacity == 0.0 {
            self.log.warn(
                self.lines[0].0,
                "this material would be invisible, which exporters write for opaque, so it is drawn opaque",
            );
        }
        if opacity == 0.0 { 1.0 } else { opacity }
    }
}
