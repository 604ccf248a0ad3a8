//! PLY meshes and point clouds.
//!
//! We read it ourselves because `ply-rs-bw` makes a map of strings for every record.

mod body;
mod faces;
mod header;
mod points;
mod vertices;

use std::path::Path;

use self::body::Body;
use self::faces::Faces;
use self::header::Header;
use super::corners::{Attributes, Shapes};
use super::failure::Outcome;
use super::files::Files;
use super::log::Log;
use super::model_textures::ModelTextures;
use super::text::{Text, Word};
use super::twins;
use crate::error::{Diagnostic, Result};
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
    let mut model = Model { is_classic: true, ..Model::default() };
    let body = Body::new(rest, &header, &budget, &log.defects);
    let (mut attributes, shapes) =
        read_body(&header, body, &mut model).map_err(|cause| log.refusal(cause))?;
    drop(raw);

    let mut textures = ModelTextures::new(files);
    let mut material = |name: &Word<'_>| {
        let picture = textures.read(&name.shown(), files.find(name.bytes, path), Sampling::default());
        let picture = picture.map_err(|warning| log.warn(*name, warning)).ok()?;
        let textures = [TextureBinding::new(TextureSlot::BASE, picture.plain.clone())].into();
        Some(model.graph.materials.insert(Material { textures, ..Material::pbr(Vec3::ONE) }))
    };
    let names = header
        .textures
        .iter()
        .filter(|_| !attributes.uvs.is_empty())
        .map(Some)
        .chain(std::iter::repeat(None));
    let used = shapes.into_iter().zip(names).filter(|(shapes, _)| !shapes.is_empty());
    let groups: Vec<_> = used.map(|(shapes, name)| (shapes, name.and_then(&mut material))).collect();
    if groups.iter().any(|(_, material)| material.is_some()) {
        attributes.colours.clear();
    }
    twins::add_groups(&mut model, &attributes, groups, &budget)?;
    Ok((model, log.finish()?))
}

/// A file with neither faces nor a texture goes straight into the model, as a cloud.
fn read_body(
    header: &Header<'_>,
    mut body: Body<'_>,
    model: &mut Model,
) -> Outcome<(Attributes, Vec<Shapes>)> {
    let is_cloud = header.textures.is_empty() && !header.elements.iter().any(faces::joins);
    let (mut faces, mut has_vertices) = (Faces::new(header.textures.len(), &body), false);
    for element in &header.elements {
        if element.name.is("vertex") && !std::mem::replace(&mut has_vertices, true) {
            match is_cloud {
                true => points::read(element, &mut body)?
                    .into_iter()
                    .for_each(|cloud| model.add_mesh(cloud, None)),
                false => faces.read_vertices(element, &mut body)?,
            }
        } else if faces::joins(element) {
            faces.read(element, &mut body)?;
        } else {
            body.each(element, |_| Ok(()))?;
        }
    }
    body.finish();
    faces.finish()
}
