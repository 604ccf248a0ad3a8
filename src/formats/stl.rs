//! STL, binary and ASCII. Its normals are often wrong, so they are made anew from the corners.
//!
//! We read it ourselves because `stl_io` takes a binary file that starts with "solid" for text.

use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::HashTable;

use super::files::Files;
use super::log::Log;
use super::refusal;
use super::text::{Text, Words};
use crate::budget::{Budget, Meter};
use crate::error::{Diagnostic, Result};
use crate::geometry::{Mesh, Vertex};
use crate::math::{Bounds, DVec3, Vec3};
use crate::scene::Model;

const HEADER: usize = 84;
const RECORD: usize = 50;

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let (bytes, budget) = (files.read(path)?, files.budget());
    let count = bytes
        .first_chunk::<HEADER>()
        .and_then(|header| header.last_chunk())
        .map(|count| u64::from(u32::from_le_bytes(*count)));
    // Text that is long enough to have a count has one of over a hundred million.
    let is_whole_binary =
        count.is_some_and(|count| count > 0 && HEADER as u64 + count * RECORD as u64 <= bytes.len() as u64);
    let ((points, corners), origin) = if let (true, Some(count)) = (is_whole_binary, count) {
        let records = &bytes[HEADER..].as_chunks::<RECORD>().0[..count as usize];
        let corner = |bytes: &[u8; 12]| {
            Vec3::from_array(bytemuck::cast::<_, [[u8; 4]; 3]>(*bytes).map(f32::from_le_bytes))
        };
        let welded = weld(
            records.iter().flat_map(|record| record[12..48].as_chunks().0).map(corner),
            3 * records.len(),
            &budget,
        )?;
        drop(bytes);
        (welded, DVec3::ZERO)
    } else {
        let (length, text) = (bytes.len(), Text::decode(path, &bytes, budget.clone())?);
        drop(bytes);
        if let (Some(count), true) = (count, text.bytes.contains(&0)) {
            let room = (length - HEADER) / RECORD;
            return Err(refusal(
                path,
                format!(
                    "it is cut short or damaged: its header counts {count} triangles, and it has room for {room}"
                ),
            ));
        }
        let corners = read_text(&text)?;
        let origin = Mesh::origin_for(Bounds::of(corners.iter().copied()));
        (weld(corners.iter().map(|corner| (corner - origin).as_vec3()), corners.len(), &budget)?, origin)
    };
    if !points.iter().all(|point| point.is_finite()) {
        return Err(refusal(path, "a corner's coordinates are not finite numbers"));
    }
    let mut model = Model { is_classic: true, up: DVec3::Z, ..Model::default() };
    if !corners.is_empty() {
        let claim = budget.claim(points.len(), size_of::<Vertex>(), "a mesh")?;
        let shift = Mesh::origin_for(Bounds::of(points.iter().map(|point| point.as_dvec3())));
        let vertex = |point: Vec3| Vertex {
            position: (point.as_dvec3() - shift).as_vec3().into(),
            ..Vertex::default()
        };
        let mut mesh =
            Mesh::new(origin + shift, points.into_iter().map(vertex).collect(), bytemuck::cast_vec(corners));
        drop(claim);
        mesh.smooth(|vertex| vertex, |_| true, &budget)?;
        model.add_mesh(mesh, None);
    }
    Ok((model, Vec::new()))
}

fn read_text(text: &Text) -> Result<Vec<DVec3>> {
    let (log, mut corners, mut in_facet) = (Log::new(text), Vec::new(), 0);
    // A solid's name may be any words.
    let is_name =
        |line: &Words<'_>| line.values().next().is_some_and(|word| word.is("solid") || word.is("endsolid"));
    let mut words =
        text.lines().filter(|line| !is_name(line) || line.values().any(|word| word.is("endloop"))).flatten();
    let mut meter = Meter::new(&text.budget, "a mesh");
    while let Some(word) = words.next() {
        if word.is("vertex") {
            meter.add(size_of::<DVec3>())?;
            let numbers: Vec<f64> =
                words.by_ref().take(3).map(|word| log.number(word).unwrap_or(0.0)).collect();
            corners.extend(<[f64; 3]>::try_from(numbers).map(DVec3::from));
            in_facet += 1;
        } else if word.is("endloop") && std::mem::take(&mut in_facet) != 3 {
            log.error(word, "a facet needs three vertices");
        }
    }
    if in_facet > 0 {
        return Err(log.refusal("it is cut short: its last facet has no end"));
    }
    log.finish().map(|_| corners)
}

/// The distinct points, and the number among them of each corner.
fn weld(corners: impl Iterator<Item = Vec3>, count: usize, budget: &Budget) -> Result<(Vec<Vec3>, Vec<u32>)> {
    let mut meter = Meter::new(budget, "a mesh");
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
