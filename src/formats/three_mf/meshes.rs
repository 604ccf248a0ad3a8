//! An object's triangles as meshes, one for each material.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::looks::{Look, Paint};
use super::paint::Painter;
use super::part::Object;
use super::properties::Properties;
use super::slicer::{Entry, Project};
use crate::budget::{Budget, Meter, Refusal};
use crate::formats::corners::{ABSENT, Attributes, Corner, Shapes};
use crate::formats::defects::{Defects, LOST_FACE};
use crate::geometry::Mesh;
use crate::picture::colour::from_bytes;
use crate::scene::Material;

/// How a slicer prints an object.
#[derive(Clone, Copy)]
pub struct Printing<'a> {
    pub project: &'a Project,
    pub entry: Option<&'a Entry>,
    pub filament: u32,
}

struct Builder {
    attributes: Attributes,
    /// `None` is for triangles that have no colour of any kind.
    groups: BTreeMap<Option<Paint>, Shapes>,
    /// Equal values share an index, so that their corners are welded.
    colours: HashMap<[u8; 4], u32>,
    uvs: HashMap<[u32; 2], u32>,
    meter: Meter,
}

pub fn read(
    (object, properties): (&Object, &Properties),
    Printing { project, entry, filament }: Printing<'_>,
    (budget, defects): (&Budget, &Defects),
) -> Result<Vec<(Mesh, Option<Paint>)>, Refusal> {
    let (mut meter, (groups, colours, uvs)) = (Meter::new(budget, "a mesh"), Default::default());
    meter.add(size_of_val(&object.positions[..]))?;
    let attributes = Attributes { positions: object.positions.clone(), ..Attributes::default() };
    let (mut builder, mut painter, mut patches) =
        (Builder { attributes, groups, colours, uvs, meter }, Painter::default(), Vec::new());
    let is_painted = !object.paint.is_empty() && project.colour_of(0).is_some();
    for (number, triangle) in object.triangles.iter().enumerate() {
        let (volume, place) =
            (entry.and_then(|entry| entry.volume_of(number as u32)), || format!("triangle {number}"));
        let filament = volume.map(|volume| volume.filament).filter(|&own| own != 0).unwrap_or(filament);
        if volume.is_some_and(|volume| !volume.is_drawn(defects)) {
            continue;
        } else if !builder.attributes.is_placed(&triangle.vertices.map(Corner::at)) {
            defects.note(LOST_FACE, place);
        } else if is_painted {
            let paint = object.paint.get(&number).map_or(&b"0"[..], |paint| paint);
            builder.meter.add(paint.len() * size_of::<[u32; 32]>())?;
            let found = painter
                .patches(triangle.vertices, paint, &mut builder.attributes.positions)
                .unwrap_or_else(|| {
                    defects.note("paint that cannot be read is left out", place);
                    vec![(triangle.vertices, 0)]
                });
            patches.extend(
                found.into_iter().map(|(corners, own)| (corners, if own == 0 { filament } else { own })),
            );
        } else {
            let looks = triangle.properties.and_then(|(group, indices)| {
                let [Some(a), Some(b), Some(c)] = indices.map(|index| properties.look(group, index, defects))
                else {
                    defects.note("a triangle names a property that the file lacks, and goes without", place);
                    return None;
                };
                Some([a, b, c])
            });
            let of_filament = |colour| {
                [Look { paint: Paint { colour: Some(colour), ..Paint::default() }, ..Look::default() }; 3]
            };
            builder.add(triangle.vertices, looks.or_else(|| project.colour_of(filament).map(of_filament)))?;
        }
    }
    // Painted filaments are colours of one mesh, which is then smooth across their borders.
    for (corners, filament) in patches {
        let [red, green, blue] = Material::PLAIN_COLOUR;
        let look = Look {
            colour: project.colour_of(filament).or(Some([red, green, blue, u8::MAX])),
            ..Look::default()
        };
        for corners in painter.mended(corners, &mut builder.meter)? {
            builder.add(corners, Some([look; 3]))?;
        }
    }
    let Builder { attributes, groups, .. } = builder;
    let paints: Vec<_> = groups.keys().copied().collect();
    Ok(attributes
        .assemble(groups.values(), budget)?
        .into_iter()
        .map(|(group, mesh)| (mesh, paints[group]))
        .collect())
}

impl Builder {
    fn add(&mut self, vertices: [u32; 3], looks: Option<[Look; 3]>) -> Result<(), Refusal> {
        self.meter.add(size_of::<[Corner; 3]>() * if looks.is_some() { 2 } else { 1 })?;
        let corner = |at: usize| {
            let (Look { colour, uv, .. }, Attributes { colours, uvs, .. }) =
                (looks.unwrap_or_default()[at], &mut self.attributes);
            let colour = colour.map(|rgba @ [red, green, blue, _]| {
                *self
                    .colours
                    .entry(rgba)
                    .or_insert_with(|| pushed(colours, from_bytes([red, green, blue]).into()))
            });
            let uv = uv.map(|uv| *self.uvs.entry(uv.map(f32::to_bits)).or_insert_with(|| pushed(uvs, uv)));
            Corner {
                position: vertices[at],
                uv: uv.unwrap_or(ABSENT),
                normal: ABSENT,
                colour: colour.unwrap_or(ABSENT),
            }
        };
        let corners = [0, 1, 2].map(corner);
        self.groups.entry(looks.map(|looks| looks[0].paint)).or_default().triangles.push(corners);
        Ok(())
    }
}

fn pushed<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}
