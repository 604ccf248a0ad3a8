//! Wavefront OBJ.
//!
//! We read it ourselves because `tobj` takes only UTF-8, cuts concave faces as fans, and gives no place
//! with its errors.

mod maps;
mod mtl;

use std::collections::HashMap;
use std::path::Path;

use bstr::ByteSlice;

use super::corners::{ABSENT, Attributes, Corner, Cutter, FLAT, Shapes};
use super::files::Files;
use super::log::Log;
use super::text::{Text, Word, Words};
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::geometry::{Cloud, Mesh};
use crate::limits;
use crate::math::DVec3;
use crate::picture::colour::to_byte;
use crate::scene::Model;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let mut text = Text::read(files, path)?;
    join_continued_lines(&mut text.bytes);
    let log = Log::new(&text);
    let (mut reader, mut library) = (Reader::new(&log), mtl::Library::new(files));
    for mut line in text.lines() {
        match line.next() {
            Some(key) if key.is("mtllib") => library.load(line, &log),
            Some(key) if !key.is_comment() => reader.statement(key, line)?,
            _ => {}
        }
    }
    let Reader { mut attributes, mut groups, meter, .. } = reader;
    drop(meter);
    groups.retain(|group| !group.shapes.is_empty());
    if attributes.colours.as_flattened().iter().any(|&value| value > 1.5) {
        attributes.colours.as_flattened_mut().iter_mut().for_each(|value| *value /= 255.0);
    }
    let mut model = Model::default();
    let material =
        |group: &Group<'_>| Some(model.graph.materials.insert(library.material(group.material?, &log)?));
    let materials: Vec<_> = groups.iter().map(material).collect();
    let warnings = log.finish()?;
    if groups.is_empty() && !attributes.positions.is_empty() {
        let _claim = text.budget.claim(attributes.positions.len(), Cloud::POINT_BYTES, "the points")?;
        model.add_mesh(cloud_of(&attributes), None);
    }
    let meshes = attributes.assemble(groups.iter().map(|group| &group.shapes), &text.budget)?;
    meshes.into_iter().for_each(|(group, mesh)| model.add_mesh(mesh, materials[group]));
    Ok((Model { is_classic: !library.has_physical_keys, ..model }, warnings))
}

/// A file that has only vertices.
fn cloud_of(Attributes { positions, colours, .. }: &Attributes) -> Mesh {
    let mut colours: Vec<_> = colours.iter().map(|rgb| rgb.map(to_byte)).collect();
    if !colours.is_empty() {
        colours.resize(positions.len(), [u8::MAX; 3]);
    }
    Mesh::of_points(positions.iter().copied(), std::iter::empty(), colours)
}

/// A backslash ends a line that goes on in the next, unless it may be part of a comment or a path.
fn join_continued_lines(bytes: &mut [u8]) {
    let (mut from, mut after_number) = (0, false);
    while let Some(at) = bytes[from..].find_byte(b'\\').map(|at| from + at) {
        let end = bytes[at..].find_byteset(b"\r\n").map_or(bytes.len(), |length| at + length);
        if let Some(last) = bytes[from..at].trim_ascii_end().last() {
            after_number = last.is_ascii_digit() || *last == b'f';
        }
        let is_continued = after_number && bytes[at + 1..end].trim_ascii().is_empty();
        from = if is_continued {
            bytes.len().min(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 })
        } else {
            end
        };
        after_number = is_continued;
        if is_continued {
            bytes[at..from].fill(b' ');
        }
    }
}

/// What shares a material.
struct Group<'a> {
    material: Option<Word<'a>>,
    shapes: Shapes,
}

struct Reader<'a, 'l> {
    log: &'l Log<'a>,
    attributes: Attributes,
    groups: Vec<Group<'a>>,
    group_of_material: HashMap<&'a [u8], usize>,
    current_group: usize,
    /// After `s off`.
    is_flat: bool,
    skipped: Vec<Word<'a>>,
    corners: Vec<Corner>,
    cutter: Cutter,
    meter: Meter,
}

impl<'a, 'l> Reader<'a, 'l> {
    fn new(log: &'l Log<'a>) -> Self {
        Self {
            log,
            attributes: Attributes::default(),
            groups: vec![Group { material: None, shapes: Shapes::default() }],
            group_of_material: HashMap::new(),
            current_group: 0,
            is_flat: false,
            skipped: Vec::new(),
            corners: Vec::new(),
            cutter: Cutter::default(),
            meter: Meter::new(&log.text.budget, "a mesh"),
        }
    }

    fn statement(&mut self, key: Word<'a>, mut line: Words<'a>) -> Result<()> {
        if key.is("f") || key.is("l") || key.is("p") {
            return self.shape(key, line);
        }
        self.meter.add(if key.is("usemtl") { 2 * size_of::<Group<'_>>() } else { size_of::<[f32; 8]>() })?;
        // A wrong vertex is still counted, so that the faces after it keep their meaning.
        if key.is("v") {
            self.vertex(key, line);
        } else if key.is("s") {
            self.is_flat = line.values().next().is_some_and(|word| word.is("off") || word.is("0"));
        } else if key.is("vn") {
            // Exporters write NaN for the normals of empty faces.
            let is_nan = line.values().any(|word| word.is("nan") || word.is("-nan"));
            let normal = if is_nan { DVec3::ZERO } else { self.vector(key, &mut line, 3) };
            self.attributes.normals.push(normal.normalize_or_zero().as_vec3().into());
        } else if key.is("vt") {
            let uv = self.vector(key, &mut line, 1);
            self.attributes.uvs.push([uv.x as f32, (1.0 - uv.y) as f32]);
        } else if key.is("usemtl") {
            self.current_group = line.name().map_or(0, |name| {
                *self.group_of_material.entry(name.bytes).or_insert_with(|| {
                    self.groups.push(Group { material: Some(name), shapes: Shapes::default() });
                    self.groups.len() - 1
                })
            });
        } else if !["o", "g"].iter().any(|name| key.is(name))
            && self.skipped.len() < limits::DIAGNOSTICS
            && !self.skipped.iter().any(|seen| seen.bytes == key.bytes)
        {
            self.log.warn(key, format!("`{}` lines are skipped", key.shown()));
            self.skipped.push(key);
        }
        Ok(())
    }

    /// Three more numbers are a colour. One more is a weight, which only curves use.
    fn vertex(&mut self, key: Word<'a>, mut line: Words<'a>) {
        self.attributes.positions.push(self.vector(key, &mut line, 3));
        if line.values().nth(2).is_some() {
            let colour = self.vector(key, &mut line, 3).max(DVec3::ZERO).as_vec3();
            self.attributes.colours.resize(self.attributes.positions.len() - 1, [1.0; 3]);
            self.attributes.colours.push(colour.into());
        }
    }

    /// Up to three numbers, of which `least` must be there.
    fn vector(&self, key: Word<'a>, line: &mut Words<'a>, least: usize) -> DVec3 {
        let (mut vector, mut count) = (DVec3::ZERO, 0);
        for word in line.take_while(|word| !word.is_comment()).take(3) {
            let Some(number) = self.log.number(word) else { return vector };
            vector[count] = number;
            count += 1;
        }
        if count < least {
            self.log.error(key, format!("`{}` needs {least} numbers, found {count}", key.shown()));
        }
        vector
    }

    fn shape(&mut self, key: Word<'a>, line: Words<'a>) -> Result<()> {
        self.corners.clear();
        for word in line.values() {
            // A face's corners become triangles, for which the cutter pays.
            if !key.is("f") || self.corners.len() == self.corners.capacity() {
                self.meter.add(size_of::<Corner>() * if key.is("f") { self.corners.len() } else { 3 })?;
            }
            match self.corner(word) {
                Ok(corner) => self.corners.push(corner),
                Err(message) => {
                    self.log.error(word, message);
                    return Ok(());
                }
            }
        }
        let shapes = &mut self.groups[self.current_group].shapes;
        if key.is("p") {
            shapes.points.extend(&self.corners);
        } else if key.is("l") {
            shapes.lines.extend(self.corners.windows(2).map(|ends| [ends[0], ends[1]]));
        } else if self.corners.len() < 3 {
            self.log.warn(key, "a face with fewer than three corners is skipped");
        } else {
            self.cutter.add(&self.corners, &self.attributes, shapes, &mut self.meter)?;
        }
        Ok(())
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
        let Attributes { positions, uvs, normals, .. } = &self.attributes;
        let position = index("vertex", positions.len())?.ok_or_else(malformed)?;
        let uv = index("texture coordinate", uvs.len())?.unwrap_or(ABSENT);
        let normal = index("normal", normals.len())?.unwrap_or(if self.is_flat { FLAT } else { ABSENT });
        Ok(Corner { uv, normal, ..Corner::at(position) })
    }
}
