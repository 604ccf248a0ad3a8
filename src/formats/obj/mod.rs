//! Wavefront OBJ.
//!
//! We read it ourselves because `tobj` takes only UTF-8, cuts concave faces as fans, and gives no place
//! with its errors.

mod assemble;
mod mtl;

use std::collections::HashMap;
use std::path::Path;

use self::assemble::{Attributes, Corner};
use super::files::Files;
use super::log::Log;
use super::polygon::Triangulator;
use super::text::{Text, Word, Words};
use crate::error::{Diagnostic, Result};
use crate::limits;
use crate::math::DVec3;
use crate::scene::Model;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let text = Text::read(files, path)?;
    let log = Log::new(&text);
    let mut reader = Reader::new(&log);
    let mut library = mtl::Library::default();
    for mut line in text.lines() {
        match line.next() {
            Some(key) if key.is("mtllib") => library.load(files, line, &log),
            Some(key) if !key.is_comment() => reader.statement(key, line),
            _ => {}
        }
    }
    let Reader { attributes, mut groups, .. } = reader;
    groups.retain(|group| !group.triangles.is_empty());
    if !log.has_errors() && groups.is_empty() {
        return Err(log.refusal("there is nothing to draw: it has no faces (`f` lines)"));
    }
    if groups.iter().any(|group| group.triangles.len() >= limits::MESH_TRIANGLES) {
        return Err(log.refusal(format!("it is past the limit of {} triangles", limits::MESH_TRIANGLES)));
    }
    let materials: Vec<_> = groups.iter().map(|group| library.material(group.material?, &log)).collect();
    let warnings = log.finish()?;
    let meshes = attributes.assemble(groups.iter().map(|group| group.triangles.as_slice()));
    Ok((Model { parts: meshes.into_iter().zip(materials).collect() }, warnings))
}

/// The faces that share a material.
struct Group<'a> {
    material: Option<Word<'a>>,
    triangles: Vec<[Corner; 3]>,
}

struct Reader<'a, 'l> {
    log: &'l Log<'a>,
    attributes: Attributes,
    groups: Vec<Group<'a>>,
    group_of_material: HashMap<&'a [u8], usize>,
    current_group: usize,
    skipped: Vec<Word<'a>>,
    face: Vec<Corner>,
    outline: Vec<DVec3>,
    triangulator: Triangulator,
}

impl<'a, 'l> Reader<'a, 'l> {
    fn new(log: &'l Log<'a>) -> Self {
        Self {
            log,
            attributes: Attributes::default(),
            groups: vec![Group { material: None, triangles: Vec::new() }],
            group_of_material: HashMap::new(),
            current_group: 0,
            skipped: Vec::new(),
            face: Vec::new(),
            outline: Vec::new(),
            triangulator: Triangulator::default(),
        }
    }

    fn statement(&mut self, key: Word<'a>, line: Words<'a>) {
        // A wrong vertex is still counted, so that the faces after it keep their meaning.
        if key.is("v") {
            self.attributes.positions.push(self.vector(key, line, 3));
        } else if key.is("f") {
            self.face(key, line);
        } else if key.is("vn") {
            // Exporters write NaN for the normals of empty faces.
            let is_nan = line.values().any(|word| word.is("nan") || word.is("-nan"));
            let normal = if is_nan { DVec3::ZERO } else { self.vector(key, line, 3) };
            self.attributes.normals.push(normal.normalize_or_zero().as_vec3().into());
        } else if key.is("vt") {
            let uv = self.vector(key, line, 1);
            self.attributes.uvs.push([uv.x as f32, (1.0 - uv.y) as f32]);
        } else if key.is("usemtl") {
            self.current_group = line.name().map_or(0, |name| {
                *self.group_of_material.entry(name.bytes).or_insert_with(|| {
                    self.groups.push(Group { material: Some(name), triangles: Vec::new() });
                    self.groups.len() - 1
                })
            });
        } else if !["o", "g", "s"].iter().any(|name| key.is(name))
            && self.skipped.len() < limits::DIAGNOSTICS
            && !self.skipped.iter().any(|seen| seen.bytes == key.bytes)
        {
            self.log.warn(key, format!("`{}` lines are skipped", key.shown()));
            self.skipped.push(key);
        }
    }

    /// Up to three numbers, of which `least` must be there.
    fn vector(&self, key: Word<'a>, line: Words<'a>, least: usize) -> DVec3 {
        let (mut vector, mut count) = (DVec3::ZERO, 0);
        for word in line.values().take(3) {
            let Some(number) = self.log.number(word) else { return vector };
            vector[count] = number;
            count += 1;
        }
        if count < least {
            self.log.error(key, format!("`{}` needs {least} numbers, found {count}", key.shown()));
        }
        vector
    }

    fn face(&mut self, key: Word<'a>, line: Words<'a>) {
        self.face.clear();
        for word in line.values() {
            match self.corner(word) {
                Ok(corner) => self.face.push(corner),
                Err(message) => return self.log.error(word, message),
            }
        }
        let triangles = &mut self.groups[self.current_group].triangles;
        match self.face[..] {
            [] | [_] | [_, _] => self.log.warn(key, "a face with fewer than three corners is skipped"),
            [a, b, c] => triangles.push([a, b, c]),
            _ => {
                self.outline.clear();
                self.outline.extend(self.face.iter().map(|corner| self.attributes.position(corner)));
                let cut = self.triangulator.cut(&self.outline);
                triangles.extend(cut.iter().map(|corners| corners.map(|corner| self.face[corner as usize])));
            }
        }
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: Word<'_>) -> Result<Corner, String> {
        let malformed =
            || format!("expected a corner such as `3`, `3/1` or `3/1/2`, found `{}`", word.shown());
        let mut parts = word.bytes.splitn(3, |&byte| byte == b'/');
        let mut index = |what: &str, count: usize| {
            let Some(digits) = parts.next().filter(|digits| !digits.is_empty()) else { return Ok(None) };
            let number: i64 =
                str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).ok_or_else(malformed)?;
            let index = if number < 0 { count as i64 + number } else { number - 1 };
            match u32::try_from(index) {
                Ok(index) if (index as usize) < count => Ok(Some(index)),
                _ => {
                    Err(format!("there is no {what} {number}: {count} come before this face, counted from 1"))
                }
            }
        };
        let Attributes { positions, uvs, normals } = &self.attributes;
        let position = index("vertex", positions.len())?.ok_or_else(malformed)?;
        Ok(Corner::new(position, index("texture coordinate", uvs.len())?, index("normal", normals.len())?))
    }
}
