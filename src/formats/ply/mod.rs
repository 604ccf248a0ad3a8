//! PLY meshes and point clouds.
//!
//! We read it ourselves because `ply-rs-bw` makes a map of strings for every record.

mod body;
mod header;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::body::Body;
use self::header::{Element, Header};
use super::corners::{ABSENT, Attributes, Corner, Cutter, Shapes};
use super::files::Files;
use super::images;
use super::log::Log;
use super::text::Text;
use crate::error::{Diagnostic, Result};
use crate::math::{DVec3, Vec3};
use crate::scene::{Material, Model, Sampling, TextureBinding, TextureSlot};

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let text = Text::read(files, path)?;
    let log = Log::new(&text);
    let header = Header::read(&log)?;
    let mut reader = Reader::default();
    reader
        .read(&header, Body { rest: &text.bytes[header.end..], encoding: header.encoding })
        .map_err(|cause| log.refusal(cause))?;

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
    let meshes = reader.attributes.assemble([&reader.shapes].into_iter());
    meshes.into_iter().for_each(|(_, mesh)| model.add_mesh(mesh, material));
    Ok((model, log.finish()?))
}

#[derive(Default)]
struct Reader {
    attributes: Attributes,
    shapes: Shapes,
}

impl Reader {
    fn read(&mut self, header: &Header<'_>, mut body: Body<'_>) -> Result<(), String> {
        let mut has_vertices = false;
        for element in &header.elements {
            if element.name.is("vertex") && !std::mem::replace(&mut has_vertices, true) {
                self.read_vertices(element, &mut body)?;
            } else if element.name.is("face") && element.count > 0 {
                self.read_faces(element, &mut body)?;
            } else {
                body.each(element, |_| Ok(()))?;
            }
        }
        if self.shapes.is_empty() {
            // Scanners write NaN where they saw nothing.
            let seen = (0..).zip(&self.attributes.positions).filter(|(_, position)| position.is_finite());
            self.shapes.points = seen.map(|(number, _)| self.corner(number)).collect();
        }
        Ok(())
    }

    fn read_vertices(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Result<(), String> {
        let position = element.find_all([&["x"], &["y"], &["z"]]).ok_or("its vertices lack x, y or z")?;
        let normal = element.find_all([&["nx"], &["ny"], &["nz"]]);
        let uv =
            element.find_all([&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]);
        let (colour, attributes) = (colour_reader(element), &mut self.attributes);
        body.each(element, |record| {
            let vector = |places: [usize; 3]| DVec3::from_array(places.map(|at| record[at][0]));
            attributes.positions.push(vector(position));
            attributes
                .normals
                .extend(normal.map(|places| vector(places).normalize_or_zero().as_vec3().to_array()));
            attributes.uvs.extend(uv.map(|[u, v]| flipped([record[u][0], record[v][0]])));
            attributes.colours.extend(colour.as_ref().map(|colour| colour(record)));
            Ok(())
        })
    }

    fn read_faces(&mut self, element: &Element<'_>, body: &mut Body<'_>) -> Result<(), String> {
        let indices =
            element.find(&["vertex_indices", "vertex_index"]).ok_or("its faces lack vertex_indices")?;
        // MeshLab writes one colour on every vertex of a mesh whose faces have the colours.
        if colour_reader(element).is_some()
            && self.attributes.colours.windows(2).all(|pair| pair[0] == pair[1])
        {
            self.attributes.colours.clear();
        }
        let (uvs, colour) = (
            element.find(&["texcoord"]),
            colour_reader(element).filter(|_| self.attributes.colours.is_empty()),
        );
        let (mut cutter, mut corners, count) =
            (Cutter::default(), Vec::new(), self.attributes.positions.len());
        body.each(element, |record| {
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
                self.attributes.colours.push(colour(record));
            }
            match corners[..] {
                [] | [_] => {}
                [from, to] => self.shapes.lines.push([from, to]),
                _ => cutter.add(&corners, &self.attributes, &mut self.shapes),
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

fn colour_reader(element: &Element<'_>) -> Option<impl Fn(&[Vec<f64>]) -> [f32; 3]> {
    let places = element.find_all([
        &["red", "diffuse_red", "r"],
        &["green", "diffuse_green", "g"],
        &["blue", "diffuse_blue", "b"],
    ])?;
    let white = element.properties[places[0]].scalar.white();
    Some(move |record: &[Vec<f64>]| {
        places.map(|at| if record[at][0] > 0.0 { (record[at][0] / white).min(1.0) as f32 } else { 0.0 })
    })
}

/// The file's v runs up, and ours down.
fn flipped([u, v]: [f64; 2]) -> [f32; 2] {
    [u as f32, (1.0 - v) as f32].map(|at| if at.is_finite() { at } else { 0.0 })
}
