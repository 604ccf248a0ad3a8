//! The primitives of glTF meshes, decompressed, morphed and skinned.

use draco_core::{DecoderBuffer, MeshDecoder};

use super::accessors::Elements;
use super::buffers::Buffers;
use super::schema::Primitive;
use super::{Outcome, item};
use crate::math::{Bounds, DAffine3, DMat3, DVec3};
use crate::scene::{Mesh, Vertex};

/// The weights of morph targets, and a skin's joints from the bind pose to the model.
#[derive(Clone, Copy)]
pub struct Pose<'a> {
    pub weights: &'a [f64],
    pub joints: Option<&'a [DAffine3]>,
}

struct Reader<'a, 'f> {
    buffers: &'a Buffers<'f>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
    pose: Pose<'a>,
}

/// `None` if it draws nothing.
pub fn read(buffers: &Buffers<'_>, primitive: &Primitive, pose: Pose<'_>) -> Outcome<Option<Mesh>> {
    let draco = primitive
        .extensions
        .draco
        .as_ref()
        .map(|draco| decode_draco(buffers.view(draco.buffer_view)?))
        .transpose()?;
    let reader = Reader { buffers, primitive, draco, pose };
    let Some(mut positions) = reader.attribute("POSITION", None)? else { return Ok(None) };
    let count = positions.len();
    let [normals, tangents, uvs, second_uvs, colours] =
        ["NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"]
            .map(|name| reader.attribute(name, Some(count)));
    let (mut normals, mut tangents, uvs, second_uvs, colours) =
        (normals?, tangents?, uvs?, second_uvs?, colours?);
    if let Some(transforms) = reader.skinning(count)? {
        move_each(&mut positions, |vertex, point| transforms[vertex].transform_point3(point));
        normals.iter_mut().for_each(|normals| {
            move_each(normals, |vertex, normal| cofactors(transforms[vertex].matrix3) * normal)
        });
        tangents
            .iter_mut()
            .for_each(|tangents| move_each(tangents, |vertex, tangent| transforms[vertex].matrix3 * tangent));
    }

    let (mut corners, size) = reader.corners(count)?;
    let used = renumber(&mut corners, count);
    if used.is_empty() {
        return Ok(None);
    }
    let position = |vertex: usize| DVec3::from(positions.get(vertex));
    let origin = Mesh::origin_for(Bounds::of(used.iter().copied().map(position)));
    let vertex = |&vertex: &usize| Vertex {
        position: (position(vertex) - origin).as_vec3().into(),
        normal: normals.as_ref().map_or([0.0; 3], |normals| {
            DVec3::from(normals.get(vertex)).normalize_or_zero().as_vec3().into()
        }),
        uv: uvs.as_ref().map_or([0.0; 2], |uvs| uvs.get(vertex).map(|at| at as f32)),
    };
    Ok(Some(Mesh {
        lines: if size == 2 { corners.as_chunks().0.into() } else { Vec::new() },
        colours: picked(colours, &used)
            .into_iter()
            .map(|colour| colour.map(|value| value.clamp(0.0, 1.0)))
            .collect(),
        second_uvs: picked(second_uvs, &used),
        tangents: picked(tangents.filter(|_| normals.is_some()), &used),
        ..Mesh::new(
            origin,
            used.iter().map(vertex).collect(),
            if size == 3 { corners.as_chunks().0.into() } else { Vec::new() },
        )
    }))
}

fn decode_draco(bytes: &[u8]) -> Outcome<draco_core::Mesh> {
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes), &mut mesh)
        .map_err(|cause| format!("its Draco data is damaged: {cause}"))?;
    Ok(mesh)
}

impl Reader<'_, '_> {
    /// With its morph targets added. All but the positions must have a given count.
    fn attribute(&self, name: &str, count: Option<usize>) -> Outcome<Option<Elements>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let compressed =
            self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let mut elements = match self.draco.as_ref().zip(compressed) {
            Some((mesh, &id)) => {
                let accessor = item(&self.buffers.root.accessors, index, "accessor")?;
                let attribute =
                    mesh.attribute_by_unique_id(id).ok_or_else(|| format!("its Draco data has no {name}"))?;
                let numbers = attribute.read_f32s(mesh.num_points(), accessor.width()?).into_iter();
                accessor.elements(
                    numbers.map(|number| if number.is_finite() { number.into() } else { 0.0 }).collect(),
                )?
            }
            None => self.buffers.accessor(index, count.is_none())?,
        };
        let count = count.unwrap_or(elements.len());
        let of_count = |elements: &Elements| match elements.len() == count {
            true => Ok(()),
            false => {
                Err(format!("{name} has a count of {}, and there are {count} positions", elements.len()))
            }
        };
        of_count(&elements)?;
        for (target, &weight) in self.primitive.targets.iter().zip(self.pose.weights) {
            if let Some(&index) = target.get(name).filter(|_| weight != 0.0) {
                let shifts = self.buffers.accessor(index, false)?;
                of_count(&shifts)?;
                for (element, shift) in
                    elements.numbers.chunks_mut(elements.width).zip(shifts.numbers.chunks(shifts.width))
                {
                    element.iter_mut().zip(shift).for_each(|(number, shift)| *number += weight * shift);
                }
            }
        }
        Ok(Some(elements))
    }

    /// For each vertex, if there is a skin.
    fn skinning(&self, count: usize) -> Outcome<Option<Vec<DAffine3>>> {
        let Some(joints) = self.pose.joints.filter(|_| self.primitive.attributes.contains_key("JOINTS_0"))
        else {
            return Ok(None);
        };
        let mut sums = vec![DAffine3::ZERO; count];
        for set in 0.. {
            let [numbers, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.attribute(&format!("{name}_{set}"), Some(count)));
            let Some((numbers, weights)) = numbers?.zip(weights?) else { break };
            for (vertex, sum) in sums.iter_mut().enumerate() {
                for (number, weight) in numbers
                    .get::<4>(vertex)
                    .into_iter()
                    .zip(weights.get::<4>(vertex))
                    .filter(|&(_, weight)| weight != 0.0)
                {
                    let joint = item(joints, number as usize, "joint")?;
                    (sum.matrix3, sum.translation) =
                        (sum.matrix3 + joint.matrix3 * weight, sum.translation + joint.translation * weight);
                }
            }
        }
        Ok(Some(sums))
    }

    /// The vertices of its triangles, lines or points, and how many make one.
    fn corners(&self, count: usize) -> Outcome<(Vec<u32>, usize)> {
        let list: Vec<u32> = match (&self.draco, self.primitive.indices) {
            (Some(mesh), _) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            (None, Some(index)) => {
                self.buffers.accessor(index, true)?.numbers.into_iter().map(|number| number as u32).collect()
            }
            (None, None) => (0..count as u32).collect(),
        };
        if let Some(index) = list.iter().find(|&&index| index as usize >= count) {
            return Err(format!("the index {index} is out of range: there are {count} vertices"));
        }
        let steps = |size: usize| 0..(list.len() + 1).saturating_sub(size);
        Ok(match self.primitive.mode.filter(|_| self.draco.is_none()).unwrap_or(4) {
            0 => (list, 1),
            1 => (list[..list.len() / 2 * 2].into(), 2),
            2 => (steps(1).flat_map(|at| [list[at], list[(at + 1) % list.len()]]).collect(), 2),
            3 => (steps(2).flat_map(|at| [list[at], list[at + 1]]).collect(), 2),
            4 => (list[..list.len() / 3 * 3].into(), 3),
            5 => (
                steps(3).flat_map(|at| [list[at], list[at + 1 + at % 2], list[at + 2 - at % 2]]).collect(),
                3,
            ),
            6 => (steps(3).flat_map(|at| [list[at + 1], list[at + 2], list[0]]).collect(), 3),
            mode => return Err(format!("{mode} is not a primitive mode")),
        })
    }
}

/// Numbers the vertices in the order of their first use, and returns the old number of each.
fn renumber(corners: &mut [u32], count: usize) -> Vec<usize> {
    let (mut numbers, mut used) = (vec![None; count], Vec::new());
    for corner in corners {
        *corner = *numbers[*corner as usize].get_or_insert_with(|| {
            used.push(*corner as usize);
            used.len() as u32 - 1
        });
    }
    used
}

fn picked<const N: usize>(elements: Option<Elements>, used: &[usize]) -> Vec<[f32; N]> {
    elements
        .iter()
        .flat_map(|elements| used.iter().map(|&vertex| elements.get(vertex).map(|number| number as f32)))
        .collect()
}

fn move_each(elements: &mut Elements, moved: impl Fn(usize, DVec3) -> DVec3) {
    for (vertex, element) in elements.numbers.chunks_mut(elements.width).enumerate() {
        element
            .first_chunk_mut()
            .into_iter()
            .for_each(|vector| *vector = moved(vertex, DVec3::from(*vector)).into());
    }
}

/// Turns normals as the inverse transpose does, and exists for any matrix.
fn cofactors(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> DMat3 {
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
