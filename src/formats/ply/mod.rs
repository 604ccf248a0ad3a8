//! PLY meshes, point clouds and Gaussian splats.
//!
//! We read it ourselves because `ply-rs-bw` makes a map of strings for every record.

mod body;
mod compressed_splats;
mod faces;
mod header;
mod points;
mod splats;
mod vertices;

use std::path::Path;

use self::body::Body;
use self::faces::Faces;
use self::header::Header;
use self::splats::SplatLayout;
use super::corners::{Attributes, Shapes};
use super::failure::Outcome;
use super::files::Files;
use super::log::Log;
use super::model_textures::ModelTextures;
use super::splats::model_of;
use super::text::{Text, Word};
use super::twins;
use crate::error::{Diagnostic, Result};
use crate::geometry::Splats;
use crate::math::{DVec3, Vec3};
use crate::scene::{Material, Model, TextureBinding, TextureSlot};
use crate::texture::Sampling;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (raw, budget) = (files.read(path)?, files.budget());
    // The data is not copied as text, unless the header is in UTF-16 too.
    let header_end = Header::end_in(&raw);
    let text = Text::decode(path, &raw[..header_end.unwrap_or(raw.len())], budget.clone())?;
    let log = Log::new(&text);
    let header = Header::read(&log)?;
    let start = header_end.map(|end| end - (text.bytes.len() - header.end));
    let rest = start.map_or(&text.bytes[header.end..], |start| &raw[start..]);
    let vertices = header.elements.iter().find(|element| element.name.is("vertex"));
    let layout = vertices.and_then(SplatLayout::of);
    if layout.is_some() || vertices.is_some_and(compressed_splats::are_in) {
        let splats = match (layout, start) {
            (Some(layout), Some(start)) => layout.read(&header, (raw, start), &log.defects, &budget),
            (Some(layout), None) => layout.read(&header, (rest.into(), 0), &log.defects, &budget),
            (None, _) => compressed_splats::read(&header, Body::new(rest, &header, &budget, &log.defects)),
        };
        let splats = splats.map_err(|cause| log.refusal(cause))?;
        let splats = splats.map(|splats| Splats { is_antialiased: header.is_antialiased, ..splats });
        return Ok((model_of(splats, DVec3::NEG_Y), log.finish()?));
    } else if vertices.is_some_and(|vertices| vertices.find(&["f_dc_0", "scale_0", "rot_0"]).is_some()) {
        log.defects
            .warn("its vertices have only some of the properties of splats, so they are drawn as points");
    }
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
