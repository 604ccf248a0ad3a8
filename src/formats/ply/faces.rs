//! The faces, triangle strips and edges of a PLY file, and the vertices that they join.

use super::body::Body;
use super::header::Element;
use super::vertices::{ColourLayout, VertexLayout};
use crate::budget::Meter;
use crate::formats::corners::{ABSENT, Attributes, Corner, Cutter, Shapes, flipped};
use crate::formats::defects::{Defects, LOST_FACE};
use crate::formats::failure::{Outcome, no_such_vertex};

pub struct Faces<'a> {
    pub attributes: Attributes,
    /// For each texture, and then for faces that name none of them.
    pub shapes: Vec<Shapes>,
    /// What the type of the colours suggests.
    white: f32,
    cutter: Cutter,
    meter: Meter,
    defects: &'a Defects,
}

/// Whether an element joins vertices.
pub fn joins(element: &Element<'_>) -> bool {
    let is_edge =
        element.name.is("edge") && element.find(&["vertex1", "vertex_indices", "vertex_index"]).is_some();
    element.count > 0 && (element.name.is("face") || element.name.is("tristrips") || is_edge)
}

impl<'a> Faces<'a> {
    pub fn new(textures: usize, body: &Body<'a>) -> Self {
        Self {
            attributes: Attributes::default(),
            shapes: (0..=textures).map(|_| Shapes::default()).collect(),
            white: 1.0,
            cutter: Cutter::default(),
            meter: Meter::new(body.budget, "a mesh"),
            defects: body.defects,
        }
    }

    pub fn read_vertices(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Outcome {
        let (layout, attributes) = (VertexLayout::of(element)?, &mut self.attributes);
        self.white = layout.colour.as_ref().map_or(1.0, ColourLayout::white);
        let mut values = layout.value_lists(0);
        body.each(element, |record| {
            self.meter.add(size_of::<[f32; 12]>() + layout.value_bytes())?;
            layout.add_values(record, &mut values);
            attributes.positions.push(layout.position(record));
            attributes.normals.extend(layout.normal(record));
            attributes.uvs.extend(layout.uv(record));
            attributes.colours.extend(layout.colour.as_ref().map(|colour| colour.read(record)));
            Ok(())
        })?;
        attributes.fields = layout.to_fields(values);
        Ok(())
    }

    /// Reads an element that [`joins`] vertices.
    pub fn read(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Outcome {
        let is_edge = element.name.is("edge");
        // Beside faces, edges only say which of their sides are sharp.
        if is_edge && self.shapes.iter().any(|shapes| !shapes.triangles.is_empty()) {
            return body.each(element, |_| Ok(()));
        }
        let ends = element.find_all([&["vertex1"], &["vertex2"]]).filter(|_| is_edge).map(Vec::from);
        let lists = ends.or_else(|| Some(vec![element.find(&["vertex_indices", "vertex_index"])?]));
        let lists = lists.ok_or("its faces lack vertex_indices")?;
        // MeshLab writes one colour on every vertex of a mesh whose faces have the colours.
        let is_plain = self.attributes.colours.windows(2).all(|pair| pair[0] == pair[1]);
        let colour =
            ColourLayout::of(element).filter(|_| is_plain && self.shapes.iter().all(Shapes::is_empty));
        if let Some(colour) = &colour {
            (self.attributes.colours, self.white) = (Vec::new(), colour.white());
        }
        let (uvs, texture) = (element.find(&["texcoord"]), element.find_all([&["texnumber"]]));
        let (is_strip, mut corners, mut number) = (element.name.is("tristrips"), Vec::new(), 0);
        body.each(element, |record| {
            let own_colour = colour.as_ref().map(|colour| {
                self.attributes.colours.push(colour.read(record));
                self.attributes.colours.len() as u32 - 1
            });
            let last = self.shapes.len() - 1;
            let group = texture
                .map_or(0, |[at]| if record[at][0] < 0.0 { last } else { last.min(record[at][0] as usize) });
            let mut indices = lists.iter().flat_map(|&list| &record[list]).peekable();
            while indices.peek().is_some() {
                corners.clear();
                for &index in indices.by_ref().take_while(|&&index| !(is_strip && is_restart(index))) {
                    let corner = self.corner(index)?;
                    corners.push(Corner { colour: own_colour.unwrap_or(corner.colour), ..corner });
                }
                // The cutter pays for triangles. A face may also bring a colour, a line or texture coordinates.
                self.meter.add(size_of::<Corner>() + corners.len() * size_of::<[f32; 2]>())?;
                for (corner, uv) in corners.iter_mut().zip(uvs.map_or(&[][..], |at| record[at].as_chunks().0))
                {
                    corner.uv = self.attributes.uvs.len() as u32;
                    self.attributes.uvs.push(flipped(*uv));
                }
                match is_strip {
                    true => {
                        triangles_of_strip(&corners).try_for_each(|face| self.add(&face, group, number))?
                    }
                    false => self.add(&corners, group, number)?,
                }
            }
            number += 1;
            Ok(())
        })
    }

    /// Makes points of the vertices if nothing has joined them.
    pub fn finish(mut self) -> Outcome<(Attributes, Vec<Shapes>)> {
        self.attributes.normalise_colours(self.white);
        if self.shapes.iter().all(Shapes::is_empty) {
            self.meter.add(self.attributes.positions.len() * size_of::<Corner>())?;
            // Scanners write NaN where they saw nothing.
            let seen = (0..).zip(&self.attributes.positions).filter(|(_, position)| position.is_finite());
            self.shapes[0].points =
                seen.map(|(number, _): (u32, _)| self.corner(number.into())).collect::<Outcome<_>>()?;
        }
        Ok((self.attributes, self.shapes))
    }

    fn add(&mut self, face: &[Corner], group: usize, number: usize) -> Outcome {
        match *face {
            _ if !self.attributes.is_placed(face) => {
                self.defects.note(LOST_FACE, || format!("face {number}"))
            }
            [] | [_] => {}
            [from, to] => self.shapes[group].lines.push([from, to]),
            _ => self.cutter.add(face, &self.attributes, &mut self.shapes[group], &mut self.meter)?,
        }
        Ok(())
    }

    fn corner(&self, index: f64) -> Outcome<Corner> {
        let (vertex, count) = (index as u32, self.attributes.positions.len());
        if !(0.0..count as f64).contains(&index) {
            return Err(no_such_vertex(index, count));
        }
        let has_normal =
            self.attributes.normals.get(vertex as usize).is_some_and(|&normal| normal != [0.0; 3]);
        Ok(Corner { uv: vertex, normal: if has_normal { vertex } else { ABSENT }, ..Corner::at(vertex) })
    }
}

/// That is −1, which an unsigned type holds as its greatest value.
fn is_restart(index: f64) -> bool {
    index == -1.0 || index == f64::from(u32::MAX)
}

/// Strips are joined by triangles that repeat a vertex, which are dropped.
fn triangles_of_strip(strip: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    let wound =
        strip.windows(3).enumerate().map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]]);
    wound.filter(|[a, b, c]| a.position != b.position && b.position != c.position && c.position != a.position)
}
