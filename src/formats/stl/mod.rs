//! STL, binary and ASCII. Its normals are often wrong, so they are made anew from the corners.
//!
//! We read it ourselves because `stl_io` takes a binary file that starts with "solid" for text.

mod binary;

use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::HashTable;

use self::binary::Binary;
use super::corners::{ABSENT, Attributes, Corner, Shapes};
use super::defects::{Defects, LOST_FACE, SHORT_FACE};
use super::files::Files;
use super::log::Log;
use super::text::{Text, Words};
use super::{refusal, twins};
use crate::budget::{Budget, Meter};
use crate::error::{Diagnostic, Result};
use crate::geometry::{Mesh, Vertex};
use crate::math::{Bounds, DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{Material, Model};

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (bytes, budget, defects) = (files.read(path)?, files.budget(), Defects::default());
    let mut model = Model { is_classic: true, up: DVec3::Z, ..Model::default() };
    if let Some(binary) = Binary::new(&bytes, &defects) {
        let (welded, colours) =
            (weld(binary.corners(), 3 * binary.len(), &budget)?, binary.colours(&budget)?);
        drop(bytes);
        add_mesh(&mut model, (DVec3::ZERO, welded), colours, &budget)?;
        return Ok((model, defects.warnings(path)));
    }
    let text = Text::decode(path, &bytes, budget.clone())?.unpadded();
    if let Some(cause) = Binary::shortfall(&bytes).filter(|_| text.bytes.contains(&0)) {
        return Err(refusal(path, cause));
    }
    drop(bytes);
    let log = Log::new(&text);
    let corners = read_text(&log)?;
    let (origin, warnings) = (Mesh::origin_for(Bounds::of(corners.iter().copied())), log.finish()?);
    let welded = weld(corners.iter().map(|corner| (corner - origin).as_vec3()), corners.len(), &budget)?;
    drop(corners);
    add_mesh(&mut model, (origin, welded), Vec::new(), &budget)?;
    Ok((model, warnings))
}

/// There is no colour, one for all the facets, or one for each.
fn add_mesh(
    model: &mut Model,
    (origin, (points, corners)): (DVec3, (Vec<Vec3>, Vec<u32>)),
    colours: Vec<[f32; 3]>,
    budget: &Budget,
) -> Result<()> {
    if colours.len() > 1 {
        let _claim = budget.claim(
            1,
            points.len() * size_of::<DVec3>() + corners.len() * size_of::<Corner>(),
            "a mesh",
        )?;
        let facet = |(colour, corners): (u32, &[u32; 3])| {
            corners.map(|position| Corner { position, uv: ABSENT, normal: ABSENT, colour })
        };
        let shapes =
            Shapes { triangles: (0..).zip(corners.as_chunks().0).map(facet).collect(), ..Shapes::default() };
        let positions = points.into_iter().map(|point| point.as_dvec3()).collect();
        let attributes = Attributes { positions, colours, ..Attributes::default() };
        twins::add_groups(model, &attributes, vec![(shapes, None)], budget)?;
    } else if !corners.is_empty() {
        let claim = budget.claim(points.len(), size_of::<Vertex>(), "a mesh")?;
        let shift = Mesh::origin_for(Bounds::of(points.iter().map(|point| point.as_dvec3())));
        let vertex = |point: Vec3| Vertex {
            position: (point.as_dvec3() - shift).as_vec3().into(),
            ..Vertex::default()
        };
        let mut mesh =
            Mesh::new(origin + shift, points.into_iter().map(vertex).collect(), bytemuck::cast_vec(corners));
        drop(claim);
        mesh.smooth(Some, budget)?;
        let paint = |rgb: &[f32; 3]| model.graph.materials.insert(Material::pbr(rgb.map(to_linear).into()));
        let material = colours.first().map(paint);
        model.add_mesh(mesh, material);
    }
    Ok(())
}

/// The corners of the triangles. A facet of more than three is cut as a fan.
fn read_text(log: &Log<'_>) -> Result<Vec<DVec3>> {
    let (text, mut corners, mut facet) = (log.text, Vec::new(), Vec::new());
    // A solid's name may be any words.
    let is_name =
        |line: &Words<'_>| line.values().next().is_some_and(|word| word.is("solid") || word.is("endsolid"));
    let mut words =
        text.lines().filter(|line| !is_name(line) || line.values().any(|word| word.is("endloop"))).flatten();
    let mut meter = Meter::new(&text.budget, "a mesh");
    while let Some(word) = words.next() {
        if word.is("vertex") {
            meter.add(size_of::<DVec3>() * if facet.len() < 3 { 1 } else { 4 })?;
            let mut number = |_| {
                words
                    .next()
                    .and_then(|word| log.lenient_number(word).map_err(|cause| log.error(word, cause)).ok())
            };
            facet.push(DVec3::from_array([0; 3].map(|axis| number(axis).unwrap_or(0.0))));
        } else if word.is("endloop") {
            match facet.iter().all(|corner| corner.is_finite()) {
                true if facet.len() < 3 => log.note(word, SHORT_FACE),
                true => corners.extend(facet[1..].windows(2).flat_map(|edge| [facet[0], edge[0], edge[1]])),
                false => log.note(word, LOST_FACE),
            }
            facet.clear();
        }
    }
    if facet.is_empty() {
        Ok(corners)
    } else {
        Err(log.refusal("it is cut short: its last facet has no end"))
    }
}

/// The distinct points, and the number among them of each corner.
fn weld(corners: impl Iterator<Item = Vec3>, count: usize, budget: &Budget) -> Result<(Vec<Vec3>, Vec<u32>)> {
    let mut meter = Meter::new(budget, "a mesh");
    // Four bytes for each corner's number, and about three for the table.
    meter.add(count * 7)?;
    let (mut points, mut numbers) = (Vec::<Vec3>::new(), Vec::with_capacity(count));
    let (mut table, hasher) = (HashTable::with_capacity(count / 5), foldhash::fast::RandomState::default());
    // Adding zero makes −0 the same point as 0.
    let key = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
    let hash = |[x, y, z]: [u32; 3]| hasher.hash_one((x, y, z));
    for corner in corners {
        let point = |&number: &u32| key(points[number as usize]);
        let entry = table.entry(
            hash(key(corner)),
            |number| point(number) == key(corner),
            |number| hash(point(number)),
        );
        let number = *entry.or_insert(points.len() as u32).get();
        if number as usize == points.len() {
            // The point, and its room in the table while that doubles.
            meter.add(size_of::<Vec3>() + 16)?;
            points.push(corner);
        }
        numbers.push(number);
    }
    Ok((points, numbers))
}
