//! PLY meshes and point clouds.
//!
//! We read it ourselves because `ply-rs-bw` makes a map of strings for every record.

mod body;
mod header;
mod points;
mod vertices;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::body::Body;
use self::header::{Element, Header};
use self::vertices::{ColourLayout, VertexLayout, flipped};
use super::corners::{ABSENT, Attributes, Corner, Cutter, Shapes};
use super::files::Files;
use super::images;
use super::log::Log;
use super::text::Text;
use crate::budget::Meter;
use crate::error::{Diagnostic, Result};
use crate::geometry::Mesh;
use crate::math::Vec3;
use crate::scene::{Material, Model, TextureBinding, TextureSlot};
use crate::texture::Sampling;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (raw, budget) = (files.read(path)?, files.budget());
    // The data is not copied as text, unless the header is in UTF-16 too.
    let header_end = Header::end_in(&raw);
    let text = Text::decode(path, &raw[..header_end.unwrap_or(raw.len())], budget.clone())?;
    let log = Log::new(&text);
    let header = Header::read(&log)?;
    let rest =
        header_end.map_or(&text.bytes[header.end..], |end| &raw[end - (text.bytes.len() - header.end)..]);
    let mut reader = Reader {
        attributes: Attributes::default(),
        shapes: Shapes::default(),
        cloud: None,
        meter: Meter::new(&budget, "a mesh"),
    };
    reader
        .read(&header, Body { rest, encoding: header.encoding, budget: &budget })
        .map_err(|cause| log.refusal(cause))?;
    drop(raw);

    let (mut model, mut material) = (Model { is_classic: true, ..Model::default() }, None);
    if let Some(name) = header.texture.filter(|_| !reader.attributes.uvs.is_empty()) {
        let found = files.find(name.bytes, path).ok_or("cannot find it".to_string());
        let read = |path: PathBuf| {
            images::read_texture(files, &path, Sampling::default())
                .map_err(|error| error.diagnostics()[0].message.clone())
        };
        match found.and_then(read) {
            Ok(texture) => {
                reader.attributes.colours.clear();
                let textures = [TextureBinding::new(TextureSlot::BASE, Arc::new(texture))].into();
                material =
                    Some(model.graph.materials.insert(Material { textures, ..Material::pbr(Vec3::ONE) }));
            }
            Err(cause) => log.warn(name, format!("the texture `{}` is left out: {cause}", name.shown())),
        }
    }
    drop(reader.meter);
    let meshes = reader.attributes.assemble([&reader.shapes].into_iter(), &budget)?;
    meshes
        .into_iter()
        .map(|(_, mesh)| mesh)
        .chain(reader.cloud)
        .for_each(|mesh| model.add_mesh(mesh, material));
    Ok((model, log.finish()?))
}

struct Reader {
    attributes: Attributes,
    shapes: Shapes,
    /// That of a file with neither faces nor a texture.
    cloud: Option<Mesh>,
    meter: Meter,
}

impl Reader {
    fn read(&mut self, header: &Header<'_>, mut body: Body<'_>) -> Result<(), String> {
        let has_faces = header.elements.iter().any(|element| element.name.is("face") && element.count > 0);
        let mut has_vertices = false;
        for element in &header.elements {
            if element.name.is("vertex") && !std::mem::replace(&mut has_vertices, true) {
                match has_faces || header.texture.is_some() {
                    true => self.read_vertices(element, &mut body)?,
                    false => self.cloud = points::read(element, &mut body)?,
                }
            } else if element.name.is("face") && element.count > 0 {
                self.read_faces(element, &mut body)?;
            } else {
                body.each(element, |_| Ok(()))?;
            }
        }
        if self.shapes.is_empty() {
            self.meter.add(self.attributes.positions.len() * size_of::<Corner>())?;
            // Scanners write NaN where they saw nothing.
            let seen = (0..).zip(&self.attributes.positions).filter(|(_, position)| position.is_finite());
            self.shapes.points = seen.map(|(number, _)| self.corner(number)).collect();
        }
        Ok(())
    }

    fn read_vertices(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Result<(), String> {
        let (layout, attributes) = (VertexLayout::of(element)?, &mut self.attributes);
        body.each(element, |record| {
            self.meter.add(size_of::<[f32; 12]>())?;
            attributes.positions.push(layout.position(record));
            attributes.normals.extend(layout.normal(record));
            attributes.uvs.extend(layout.uv(record));
            attributes.colours.extend(layout.colour(record));
            Ok(())
        })
    }

    fn read_faces(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Result<(), String> {
        let indices =
            element.find(&["vertex_indices", "vertex_index"]).ok_or("its faces lack vertex_indices")?;
        // MeshLab writes one colour on every vertex of a mesh whose faces have the colours.
        if ColourLayout::of(element).is_some()
            && self.attributes.colours.windows(2).all(|pair| pair[0] == pair[1])
        {
            self.attributes.colours.clear();
        }
        let (uvs, colour) = (
            element.find(&["texcoord"]),
            ColourLayout::of(element).filter(|_| self.attributes.colours.is_empty()),
        );
        let (mut cutter, mut corners, count) =
            (Cutter::default(), Vec::new(), self.attributes.positions.len());
        body.each(element, |record| {
            // The cutter pays for triangles. A face may also bring a colour, a line or texture coordinates.
            self.meter.add(size_of::<Corner>() + record[indices].len() * size_of::<[f32; 2]>())?;
            corners.clear();
            for &index in &record[indices] {
                match self.attributes.positions.get(index as usize).filter(|_| index >= 0.0) {
                    Some(position) if position.is_finite() => corners.push(self.corner(index as u32)),
                    Some(_) => return Err(format!("vertex {index} is not at finite coordinates")),
                    None => {
                        return Err(format!("the index {index} is out of range: there are {count} vertices"));
                    }
                }
            }
            for (corner, uv) in corners.iter_mut().zip(uvs.map_or(&[][..], |at| record[at].as_chunks().0)) {
                corner.uv = self.attributes.uvs.len() as u32;
                self.attributes.uvs.push(flipped(*uv));
            }
            if let Some(colour) = &colour {
                corners.iter_mut().for_each(|corner| corner.colour = self.attributes.colours.len() as u32);
                self.attributes.colours.push(colour.read(record));
            }
            match corners[..] {
                [] | [_] => {}
                [from, to] => self.shapes.lines.push([from, to]),
                _ => cutter.add(&corners, &self.attributes, &mut self.shapes, &mut self.meter)?,
            }
            Ok(())
        })
    }

    fn corner(&self, vertex: u32) -> Corner {
        let has_normal =
            self.attributes.normals.get(vertex as usize).is_some_and(|&normal| normal != [0.0; 3]);
        Corner { uv: vertex, normal: if has_normal { vertex } else { ABSENT }, ..Corner::at(vertex) }
    }
}
