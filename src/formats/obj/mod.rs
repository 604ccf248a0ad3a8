//! Wavefront OBJ.
//!
//! We read it ourselves because `tobj` takes only UTF-8, cuts concave faces as fans, and gives no place
//! with its errors.

mod maps;
mod mtl;
mod udim;

use std::collections::HashMap;
use std::path::Path;

use bstr::ByteSlice;

use super::corners::{ABSENT, Attributes, Corner, Cutter, FLAT, Shapes, flipped};
use super::defects::{LOST_FACE, SHORT_FACE};
use super::files::Files;
use super::log::Log;
use super::text::{Text, Word, Words};
use super::twins;
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::limits;
use crate::math::DVec3;
use crate::picture::colour;
use crate::scene::{Material, Model};

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let mut text = Text::read(files, path)?.unpadded();
    join_continued_lines(&mut text.bytes);
    let log = Log::new(&text);
    let (mut reader, mut library) = (Reader::new(&log), mtl::Library::new(files));
    for mut line in text.lines() {
        match line.next() {
            Some(key) if key.is("mtllib") => library.load(line, &log),
            Some(key) if key.is("#MRGB") => reader.polypaint(line)?,
            Some(key) if !key.is_comment() => reader.statement(key, line)?,
            _ => {}
        }
    }
    let Reader { mut attributes, groups, polypaint, mut meter, .. } = reader;
    attributes.normalise_colours(1.0);
    if attributes.colours.is_empty() {
        attributes.colours = polypaint;
    }
    if !attributes.colours.is_empty() {
        attributes.colours.resize(attributes.positions.len(), [1.0; 3]);
    }
    let (mut model, mut painted) = (Model::default(), Vec::new());
    for Group { material, shapes } in groups.into_iter().filter(|group| !group.shapes.is_empty()) {
        let mut add = |shapes, material: Option<&Material>| {
            painted.push((shapes, material.map(|material| model.graph.materials.insert(material.clone()))));
        };
        match material.and_then(|name| Some((name, library.material(name, &log)?))) {
            Some((name, tiled)) if tiled.len() > 1 => {
                for (tile, shapes) in udim::split(shapes, &mut attributes, &mut meter)? {
                    if !tiled.contains_key(&Some(tile)) {
                        log.warn(name, format!("`{}` has no picture for the UDIM tile {tile}", name.shown()));
                    }
                    add(shapes, tiled.get(&Some(tile)).or(tiled.get(&None)));
                }
            }
            found => add(shapes, found.and_then(|(_, tiled)| tiled.get(&None))),
        }
    }
    drop(meter);
    let warnings = log.finish()?;
    if painted.is_empty() {
        attributes.to_cloud(&text.budget)?.into_iter().for_each(|cloud| model.add_mesh(cloud, None));
    }
    twins::add_groups(&mut model, &attributes, painted, &text.budget)?;
    Ok((Model { is_classic: !library.has_physical_keys, ..model }, warnings))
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
    /// Whether any vertex is not at finite coordinates.
    has_lost_vertices: bool,
    /// The same for any normal, or it has no length.
    has_lost_normals: bool,
    /// ZBrush's colours of the vertices.
    polypaint: Vec<[f32; 3]>,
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
            has_lost_vertices: false,
            has_lost_normals: false,
            polypaint: Vec::new(),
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
            // Exporters write NaN or 0 for the normals of empty faces.
            let normal = self.vector(key, &mut line, 3).normalize_or_zero();
            self.has_lost_normals |= normal == DVec3::ZERO;
            self.attributes.normals.push(normal.as_vec3().into());
        } else if key.is("vt") {
            let uv = self.vector(key, &mut line, 1);
            if !uv.is_finite() {
                self.log.note(key, "a texture coordinate that is not a finite number is taken as 0");
            }
            self.attributes.uvs.push(flipped([uv.x, uv.y]));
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
        let position = self.vector(key, &mut line, 3);
        self.has_lost_vertices |= !position.is_finite();
        self.attributes.positions.push(position);
        if line.values().nth(2).is_some() {
            let colour = self.vector(key, &mut line, 3).as_vec3();
            self.attributes.colours.resize(self.attributes.positions.len() - 1, [1.0; 3]);
            self.attributes.colours.push(colour.into());
        }
    }

    /// Each vertex has eight hexadecimal digits: a mask, red, green and blue.
    fn polypaint(&mut self, line: Words<'a>) -> Result<()> {
        for digits in line.flat_map(|word| word.bytes.as_chunks::<8>().0) {
            self.meter.add(size_of::<[f32; 3]>())?;
            let value = str::from_utf8(digits).ok().and_then(|digits| u32::from_str_radix(digits, 16).ok());
            let [_, rgb @ ..] = value.unwrap_or(u32::MAX).to_be_bytes();
            self.polypaint.push(colour::from_bytes(rgb).into());
        }
        Ok(())
    }

    /// Up to three numbers, of which `least` must be there.
    fn vector(&self, key: Word<'a>, line: &mut Words<'a>, least: usize) -> DVec3 {
        let (mut vector, mut count) = (DVec3::ZERO, 0);
        for word in line.take_while(|word| !word.is_comment()).take(3) {
            let Ok(number) = self.log.lenient_number(word).map_err(|cause| self.log.error(word, cause))
            else {
                return vector;
            };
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
        if self.has_lost_vertices && !self.attributes.is_placed(&self.corners) {
            self.log.note(key, LOST_FACE);
        } else if key.is("p") {
            shapes.points.extend(&self.corners);
        } else if key.is("l") {
            shapes.lines.extend(self.corners.windows(2).map(|ends| [ends[0], ends[1]]));
        } else if self.corners.len() < 3 {
            self.log.note(key, SHORT_FACE);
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
        // The number as it is written, and its index if there are so many.
        let mut index = |count: usize| {
            let Some(digits) = parts.next().filter(|digits| !digits.is_empty()) else { return Ok(None) };
            let number: i64 =
                str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).ok_or_else(malformed)?;
            let index = if number < 0 { count as i64 + number } else { number - 1 };
            Ok::<_, String>(Some((
                number,
                u32::try_from(index).ok().filter(|&index| (index as usize) < count),
            )))
        };
        let Attributes { positions, uvs, normals, .. } = &self.attributes;
        let (number, position) = index(positions.len())?.ok_or_else(malformed)?;
        let position = position.ok_or_else(|| {
            format!("there is no vertex {number}: {} come before this face, counted from 1", positions.len())
        })?;
        let mut optional = |count: usize, warning: &str| {
            let found = index(count)?.map(|(_, index)| index);
            if found == Some(None) {
                self.log.note(word, warning);
            }
            Ok::<_, String>(found.flatten())
        };
        let uv =
            optional(uvs.len(), "a corner names a texture coordinate that the file lacks, and goes without")?;
        let normal =
            optional(normals.len(), "a corner names a normal that the file lacks, and gets a made one")?
                .filter(|&normal| !self.has_lost_normals || normals[normal as usize] != [0.0; 3])
                .unwrap_or(if self.is_flat { FLAT } else { ABSENT });
        Ok(Corner { uv: uv.unwrap_or(ABSENT), normal, ..Corner::at(position) })
    }
}
