//! The diffuse colours of MTL files.

use std::collections::HashMap;
use std::path::Path;

use crate::error::{Diagnostic, Result};
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::formats::text::{Text, Word, Words};
use crate::math::{DVec3, Vec3};
use crate::scene::Material;

#[derive(Default)]
pub struct Library {
    colours: HashMap<Vec<u8>, Option<Vec3>>,
    files_read: usize,
    files_missing: usize,
}

impl Library {
    /// Reads what an `mtllib` line names: one file with spaces in its name, or else several files.
    pub fn load(&mut self, files: &dyn Files, line: Words<'_>, log: &Log<'_>) {
        let Some(whole) = line.name() else { return };
        let find = |name: Word<'_>| files.find(name.bytes, &log.text.path);
        let paths = find(whole).map(|path| vec![path]).or_else(|| line.values().map(find).collect());
        let Some(paths) = paths else {
            self.files_missing += 1;
            return log
                .warn(whole, format!("cannot find `{}`, so its materials are plain grey", whole.shown()));
        };
        for path in paths {
            self.files_read += 1;
            log.adopt(whole, self.read(files, &path).map(|warnings| ((), warnings)));
        }
    }

    /// The material that a `usemtl` line names.
    pub fn material(&self, name: Word<'_>, log: &Log<'_>) -> Option<Material> {
        let colour = self.colours.get(name.bytes);
        // Exporters write `usemtl` for no material too, and a missing file has had its warning.
        let is_placeholder = name.is("none") || name.is("(null)");
        if colour.is_none() && !is_placeholder && self.files_read > 0 && self.files_missing == 0 {
            log.warn(name, format!("no MTL file defines `{}`, so it is plain grey", name.shown()));
        }
        colour.map(|&colour| Material::of_model(colour))
    }

    fn read(&mut self, files: &dyn Files, path: &Path) -> Result<Vec<Diagnostic>> {
        let text = Text::read(files, path)?;
        let log = Log::new(&text);
        let mut current = None;
        let mut has_warned_of_maps = false;
        for mut line in text.lines() {
            let Some(key) = line.next() else { continue };
            if key.is("newmtl") {
                current = line.name().map(|name| self.colours.entry(name.bytes.to_vec()).or_default());
            } else if let (true, Some(colour)) = (key.is("Kd"), &mut current) {
                **colour = read_colour(key, line, &log);
            } else if key.is("map_Kd") && !std::mem::replace(&mut has_warned_of_maps, true) {
                log.warn(key, "the textures of MTL files are skipped; only diffuse colours are read");
            }
        }
        log.finish()
    }
}

fn read_colour(key: Word<'_>, line: Words<'_>, log: &Log<'_>) -> Option<Vec3> {
    let numbers: Result<Vec<f64>, String> = line.values().map(|word| word.number()).collect();
    let colour = match numbers.as_deref() {
        Ok(&[grey]) => Ok(DVec3::splat(grey)),
        Ok(&[r, g, b, ..]) => Ok(DVec3::new(r, g, b)),
        Ok(_) => Err("expected one number or three"),
        Err(cause) => Err(cause.as_str()),
    };
    let colour = colour.map_err(|cause| log.warn(key, format!("this colour is skipped: {cause}"))).ok()?;
    Some(colour.as_vec3().clamp(Vec3::ZERO, Vec3::ONE))
}
