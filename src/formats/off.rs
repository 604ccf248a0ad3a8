//! OFF, Geomview's format, in which ModelNet and many geometry libraries keep meshes.
//!
//! We read it ourselves because `off-rs` takes neither the keyword's prefixes nor ModelNet's run-on first line.

use std::path::Path;

use bstr::ByteSlice;

use super::corners::{ABSENT, Attributes, Corner, Cutter, Shapes, flipped};
use super::defects::LOST_FACE;
use super::failure::no_such_vertex;
use super::files::Files;
use super::log::Log;
use super::text::{Text, Word, Words};
use super::twins;
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::math::DVec3;
use crate::picture::colour::from_bytes;
use crate::scene::{Material, Model};

/// What the letters before `OFF` put after a vertex's position, in this order.
#[derive(Default)]
struct Layout {
    has_normal: bool,
    has_colour: bool,
    has_uv: bool,
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let text = Text::read(files, path)?.unpadded();
    let (log, mut lines) = (Log::new(&text), text.lines().filter(|line| line.values().next().is_some()));
    let (layout, [vertices, faces]) = read_header(&mut lines, &log)?;
    let mut reader = Reader {
        log: &log,
        attributes: Attributes::default(),
        shapes: Shapes::default(),
        face_colours: Vec::new(),
        numbers: Vec::new(),
        cutter: Cutter::default(),
        meter: Meter::new(&text.budget, "a mesh"),
    };
    for number in 0..vertices.saturating_add(faces) {
        let short = || {
            log.refusal(format!("it is cut short: its header counts {vertices} vertices and {faces} faces"))
        };
        let line = lines.next().ok_or_else(short)?;
        match (reader.read_numbers(line)?, number < vertices) {
            (Some(first), true) => reader.vertex(first, &layout),
            (Some(first), false) => reader.face(first, layout.has_colour)?,
            (None, _) => break,
        }
    }
    if let Some(word) = lines.flatten().next().filter(|_| !log.has_errors()) {
        log.warn(word, "what follows the faces that the header counts is ignored");
    }
    let Reader { mut attributes, shapes, face_colours, meter, .. } = reader;
    drop(meter);
    let warnings = log.finish()?;
    let unpainted: Vec<usize> =
        (0..face_colours.len()).filter(|&face| face_colours[face].is_none()).collect();
    if unpainted.len() < face_colours.len() {
        attributes.colours = face_colours.into_iter().map(Option::unwrap_or_default).collect();
        attributes.normalise_colours(1.0);
        unpainted
            .into_iter()
            .for_each(|face| attributes.colours[face] = from_bytes(Material::PLAIN_COLOUR).into());
    } else {
        attributes.normalise_colours(1.0);
    }
    let mut model = Model { is_classic: true, ..Model::default() };
    match shapes.is_empty() {
        true => attributes.to_cloud(&text.budget)?.into_iter().for_each(|cloud| model.add_mesh(cloud, None)),
        false => twins::add_groups(&mut model, &attributes, vec![(shapes, None)], &text.budget)?,
    }
    Ok((model, warnings))
}

/// The keyword is optional, and the counts of vertices and faces may follow it on its line, even with no space between.
fn read_header<'a>(
    lines: &mut impl Iterator<Item = Words<'a>>,
    log: &Log<'a>,
) -> Result<(Layout, [usize; 2])> {
    let mut words: Vec<&[u8]> =
        lines.next().into_iter().flat_map(Words::values).take(4).map(|word| word.bytes).collect();
    let (keyword, mut layout) =
        (words.first().map_or(Vec::new(), |word| word.to_ascii_uppercase()), Layout::default());
    if let Some(at) = keyword.find("OFF") {
        let prefix = &keyword[..at];
        // A small n means any number of dimensions, but files in lower case mean normals by it.
        if prefix.contains(&b'4') || words[0][..=at].ends_with(b"nO") {
            return Err(log.refusal("only OFF in three dimensions can be read"));
        } else if words.get(1).is_some_and(|word| word.eq_ignore_ascii_case(b"binary")) {
            return Err(log.refusal("binary OFF cannot be read; convert it to PLY or to OFF as text"));
        }
        let [has_normal, has_colour, has_uv] = ["N", "C", "ST"].map(|letters| prefix.contains_str(letters));
        (layout, words[0]) = (Layout { has_normal, has_colour, has_uv }, &words[0][at + 3..]);
        words.retain(|word| !word.is_empty());
        if words.is_empty() {
            words.extend(lines.next().into_iter().flat_map(Words::values).take(2).map(|word| word.bytes));
        }
    }
    let count = |at: usize| str::from_utf8(words.get(at)?).ok()?.parse().ok();
    match count(0).zip(count(1)) {
        Some(counts) => Ok((layout, counts.into())),
        None => {
            Err(log
                .refusal("this is not an OFF file: it does not start with its counts of vertices and faces"))
        }
    }
}

struct Reader<'a, 'l> {
    log: &'l Log<'a>,
    attributes: Attributes,
    shapes: Shapes,
    /// For each face, unless the vertices have colours.
    face_colours: Vec<Option<[f32; 3]>>,
    /// Those of the latest line.
    numbers: Vec<f64>,
    cutter: Cutter,
    meter: Meter,
}

impl<'a> Reader<'a, '_> {
    /// Returns the line's first word, unless the file has had an error.
    fn read_numbers(&mut self, line: Words<'a>) -> Result<Option<Word<'a>>> {
        self.numbers.clear();
        for word in line.values() {
            self.meter.add(size_of::<Corner>())?;
            self.numbers.extend(self.log.lenient_number(word).map_err(|cause| self.log.error(word, cause)));
        }
        Ok(line.values().next().filter(|_| !self.log.has_errors()))
    }

    fn vertex(&mut self, first: Word<'a>, layout: &Layout) {
        let vector = |at: usize| self.numbers.get(at..at + 3).map(DVec3::from_slice);
        let Some(position) = vector(0) else { return self.log.error(first, "a vertex needs three numbers") };
        self.attributes.positions.push(position);
        if layout.has_normal {
            self.attributes.normals.push(vector(3).unwrap_or_default().normalize_or_zero().as_vec3().into());
        }
        if layout.has_colour {
            self.attributes
                .colours
                .push(vector(if layout.has_normal { 6 } else { 3 }).unwrap_or(DVec3::ONE).as_vec3().into());
        }
        self.attributes.uvs.extend(self.numbers.last_chunk().copied().filter(|_| layout.has_uv).map(flipped));
    }

    /// A count, the indices and perhaps a colour. One number there is a place in a palette, which no file comes with.
    fn face(&mut self, first: Word<'a>, has_vertex_colours: bool) -> Result<()> {
        let Some((indices, rest)) = self.numbers[1..].split_at_checked(self.numbers[0] as usize) else {
            self.log.error(first, "this face has fewer corners than it counts");
            return Ok(());
        };
        let count = self.attributes.positions.len();
        if let Some(index) = indices.iter().find(|index| !(0.0..count as f64).contains(index)) {
            self.log.error(first, no_such_vertex(index, count));
            return Ok(());
        }
        let own_colour = (!has_vertex_colours).then(|| {
            self.face_colours.push(rest.first_chunk().map(|rgb| rgb.map(|value| value as f32)));
            self.face_colours.len() as u32 - 1
        });
        let corner = |&index: &f64| {
            let position = index as u32;
            let has_normal =
                self.attributes.normals.get(position as usize).is_some_and(|normal| *normal != [0.0; 3]);
            let normal = if has_normal { position } else { ABSENT };
            Corner { position, uv: position, normal, colour: own_colour.unwrap_or(position) }
        };
        match indices.iter().map(corner).collect::<Vec<_>>()[..] {
            ref face if !self.attributes.is_placed(face) => self.log.note(first, LOST_FACE),
            [] => {}
            [point] => self.shapes.points.push(point),
            [from, to] => self.shapes.lines.push([from, to]),
            ref face => self.cutter.add(face, &self.attributes, &mut self.shapes, &mut self.meter)?,
        }
        Ok(())
    }
}
