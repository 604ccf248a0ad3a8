//! An FBX mesh as one of ours for each of its materials.

use super::values::{Allowance, vector};
use crate::budget::Meter;
use crate::formats::corners::{ABSENT, Attributes, Corner, Cutter, Shapes, flipped};
use crate::formats::defects::{Defects, LOST_FACE};
use crate::formats::failure::Outcome;
use crate::geometry::Mesh;
use crate::math::Vec3;

/// Each mesh has the place of its material in the node's list, and knows the control point of each vertex.
pub fn read(mesh: &ufbx::Mesh, allowance: &Allowance, defects: &Defects) -> Outcome<Vec<(usize, Mesh)>> {
    allowance.spend((mesh.num_vertices + mesh.num_indices) * Attributes::CORNER_BYTES)?;
    let base_texture = mesh.materials.iter().find_map(|material| material.pbr.base_color.texture.as_deref());
    let named = base_texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
    let (uvs, colours) = (named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv), &mesh.vertex_color);
    // Under a texture, or where they are black throughout, they are a game's masks and no colours.
    let has_colours =
        base_texture.is_none() && colours.values.iter().any(|rgba| rgba.x + rgba.y + rgba.z > 0.0);
    let mut attributes = Attributes {
        positions: mesh.vertices.iter().copied().map(vector).collect(),
        uvs: uvs.values.iter().map(|uv| flipped([uv.x, uv.y])).collect(),
        normals: mesh
            .vertex_normal
            .values
            .iter()
            .map(|&normal| vector(normal).normalize_or_zero().as_vec3().into())
            .collect(),
        colours: colours
            .values
            .iter()
            .filter(|_| has_colours)
            .map(|rgba| [rgba.x, rgba.y, rgba.z].map(|value| value as f32))
            .collect(),
        fields: Vec::new(),
        keeps_sources: true,
    };
    attributes.normalise_colours(1.0);

    // Files give each corner values of its own. Equal ones at a control point get one index, so that they are welded.
    let mut first_at: Vec<Option<Corner>> = vec![None; mesh.vertices.len()];
    let mut corner = |at: usize| {
        let position =
            *mesh.vertex_indices.get(at).filter(|&&position| (position as usize) < mesh.vertices.len())?;
        let index = |indices: &[u32]| indices.get(at).copied().unwrap_or(ABSENT);
        let normal = index(&mesh.vertex_normal.indices);
        let has_normal =
            attributes.normals.get(normal as usize).is_some_and(|&normal| Vec3::from(normal) != Vec3::ZERO);
        let own = Corner {
            position,
            uv: index(&uvs.indices),
            normal: if has_normal { normal } else { ABSENT },
            colour: index(&colours.indices),
        };
        let first = *first_at[position as usize].get_or_insert(own);
        Some(Corner {
            position,
            uv: shared(&attributes.uvs, first.uv, own.uv),
            normal: shared(&attributes.normals, first.normal, own.normal),
            colour: shared(&attributes.colours, first.colour, own.colour),
        })
    };
    let mut groups: Vec<Shapes> = (0..mesh.materials.len().max(1)).map(|_| Shapes::default()).collect();
    let (mut cutter, mut corners, mut meter) =
        (Cutter::default(), Vec::new(), Meter::new(&allowance.budget, "a mesh"));
    let name = mesh.element.instances.first().map_or("", |node| &node.element.name);
    for (number, face) in mesh.faces.iter().enumerate() {
        corners.clear();
        corners.extend((face.index_begin as usize..).take(face.num_indices as usize).map_while(&mut corner));
        let slot = mesh.face_material.get(number).map_or(0, |&slot| slot as usize).min(groups.len() - 1);
        match corners[..] {
            _ if mesh.face_hole.get(number) == Some(&true) => {}
            _ if !attributes.is_placed(&corners) => {
                defects.note(LOST_FACE, || format!("face {number} of {name:?}"))
            }
            [] | [_] => {}
            [from, to] => groups[slot].lines.push([from, to]),
            _ => cutter.add(&corners, &attributes, &mut groups[slot], &mut meter)?,
        }
    }
    Ok(attributes.assemble(groups.iter(), &allowance.budget)?)
}

fn shared<T: PartialEq>(values: &[T], first: u32, own: u32) -> u32 {
    if values.get(first as usize) == values.get(own as usize) { first } else { own }
}
