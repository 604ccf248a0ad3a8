//! The primitives of glTF meshes, with their morph targets and skin weights.

use std::rc::Rc;
use std::sync::Arc;

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};

use super::buffers::Buffers;
use super::elements::Elements;
use super::material_model::tangent_coordinates;
use super::materials::MaterialChoice;
use super::outcome::{Outcome, item};
use super::schema::{Attributes, Primitive};
use super::splats;
use crate::budget::Budget;
use crate::formats::failure::no_such_vertex;
use crate::geometry::{Deformer, Geometry, Influences, Mesh, MorphTarget, Vertex, tangents};
use crate::math::{Bounds, DVec3};

/// What one glTF primitive draws.
pub struct MeshPart {
    /// As it is stored.
    pub geometry: Geometry,
    pub deformer: Option<Arc<Deformer>>,
    pub material: MaterialChoice,
}

struct Reader<'a, 'f> {
    buffers: &'a Buffers<'f>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

/// `None` if it draws nothing. Unless it `is_deformed`, its morph targets and skin are left unread.
pub fn read(
    buffers: &Buffers<'_>,
    primitive: &Primitive,
    is_deformed: bool,
    joints: usize,
) -> Outcome<Option<MeshPart>> {
    if let Some(extension) = &primitive.extensions.splats {
        let part = |splats| MeshPart {
            geometry: Geometry::Splats(Arc::new(splats)),
            deformer: None,
            material: MaterialChoice::of(primitive),
        };
        return Ok(splats::read(buffers, primitive, extension)?.map(part));
    }
    let draco = primitive
        .extensions
        .draco
        .as_ref()
        .map(|draco| decode_draco(&buffers.view(draco.buffer_view)?, &buffers.budget))
        .transpose()?;
    let reader = Reader { buffers, primitive, draco };
    let Some(positions) = reader.attribute("POSITION", None)? else { return Ok(None) };
    let count = positions.len();
    let [normals, tangents, uvs, second_uvs, colours] =
        ["NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"]
            .map(|name| reader.attribute(name, Some(count)));
    let (normals, tangents, uvs, second_uvs, colours) = (normals?, tangents?, uvs?, second_uvs?, colours?);
    let is_cloud = primitive.mode == Some(0) && primitive.indices.is_none() && reader.draco.is_none();
    if is_cloud && count > 0 && !is_deformed && uvs.is_none() {
        buffers
            .spend(count * (3 + 3 * usize::from(normals.is_some()) + 4 * usize::from(colours.is_some())))?;
        let mesh = Arc::new(cloud_of(&positions, normals.as_deref(), colours.as_deref()));
        return Ok(Some(MeshPart {
            geometry: Geometry::of_mesh(mesh),
            deformer: None,
            material: MaterialChoice::of(primitive),
        }));
    }
    let (mut corners, size) = reader.corners(count)?;
    // A vertex's old number takes a word in the list and about three in the map.
    let claim = buffers.budget.claim(count.min(corners.len()), 4 * size_of::<usize>(), "the meshes")?;
    let mut used = renumber(&mut corners);
    drop(claim);
    if used.is_empty() {
        return Ok(None);
    }
    buffers.spend(corners.len() + used.len() * 8)?;
    let optional = [(&colours, 4), (&second_uvs, 2), (&tangents, 4)]
        .map(|(list, words)| list.as_ref().map_or(0, |_| words));
    let _claim = buffers.budget.claim(used.len(), 4 * optional.iter().sum::<usize>(), "the meshes")?;
    let position = |vertex: usize| DVec3::from(positions.get(vertex));
    let origin = Mesh::origin_for(Bounds::of(used.iter().copied().map(position)));
    let vertex = |&vertex: &usize| Vertex {
        position: (position(vertex) - origin).as_vec3().into(),
        normal: normals.as_ref().map_or([0.0; 3], |normals| {
            DVec3::from(normals.get(vertex)).normalize_or_zero().as_vec3().into()
        }),
        uv: uvs.as_ref().map_or([0.0; 2], |uvs| uvs.get(vertex).map(|at| at as f32)),
    };
    let mut tangents = picked(tangents.filter(|_| normals.is_some()), &used);
    let material = primitive.material.and_then(|index| buffers.root.materials.get(index));
    if let Some(set) = material.and_then(tangent_coordinates)
        && let Some(uvs) = if set == 1 { &second_uvs } else { &uvs }
        && (tangents.is_empty() && normals.is_some() && size == 3)
    {
        let _claim = buffers.budget.claim(used.len(), tangents::BYTES_PER_VERTEX, "the meshes")?;
        let mapped = |old: &usize| Vertex { uv: uvs.get(*old).map(|at| at as f32), ..vertex(old) };
        let vertices: Vec<_> = used.iter().map(mapped).collect();
        let (made, originals) = tangents::mikktspace(&vertices, corners.as_chunks_mut().0);
        tangents = made;
        originals.into_iter().for_each(|original| used.push(used[original]));
    }
    let mesh = Arc::new(Mesh {
        lines: if size == 2 { corners.as_chunks().0.into() } else { Vec::new() },
        colours: picked(colours, &used)
            .into_iter()
            .map(|colour| colour.map(|value| value.clamp(0.0, 1.0)))
            .collect(),
        second_uvs: picked(second_uvs, &used),
        tangents,
        ..Mesh::new(
            origin,
            used.iter().map(vertex).collect(),
            if size == 3 { corners.as_chunks().0.into() } else { Vec::new() },
        )
    });
    let deformer = is_deformed.then(|| {
        let targets = primitive
            .targets
            .iter()
            .map(|target| reader.target(target, count, &used))
            .collect::<Outcome<_>>()?;
        let influences = reader.influences(count, &used, joints)?;
        Outcome::Ok(Arc::new(Deformer {
            base: mesh.clone(),
            targets,
            influences,
            latest: Default::default(),
        }))
    });
    Ok(Some(MeshPart {
        deformer: deformer.transpose()?,
        geometry: Geometry::of_mesh(mesh),
        material: MaterialChoice::of(primitive),
    }))
}

fn cloud_of(positions: &Elements, normals: Option<&Elements>, colours: Option<&Elements>) -> Mesh {
    let vectors = |list| (0..Elements::len(list)).map(move |vertex| DVec3::from(list.get(vertex)));
    let colour = |list: &Elements, vertex| list.get::<4>(vertex).map(|value| value.clamp(0.0, 1.0) as f32);
    Mesh {
        colours: colours
            .map_or(Vec::new(), |list| (0..list.len()).map(|vertex| colour(list, vertex)).collect()),
        ..Mesh::of_points(vectors(positions), normals.into_iter().flat_map(vectors), Vec::new())
    }
}

fn decode_draco(bytes: &[u8], budget: &Budget) -> Outcome<draco_core::Mesh> {
    // The decoder takes about this much for a face or a point.
    const BYTES: u64 = 128;
    let (mut mesh, mut limits, room) =
        (draco_core::Mesh::new(), DecodeLimits::default(), budget.room_within(1 << 34));
    (limits.max_faces, limits.max_points, limits.max_decoded_bytes) = (room / BYTES, room / BYTES, room / 4);
    MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(
        |cause| match cause.kind() {
            ErrorKind::LimitExceeded => format!("there is not enough memory for its Draco data: {cause}"),
            _ => format!("its Draco data is damaged: {cause}"),
        },
    )?;
    Ok(mesh)
}

impl Reader<'_, '_> {
    /// All but the positions must have a given count.
    fn attribute(&self, name: &str, count: Option<usize>) -> Outcome<Option<Rc<Elements>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let compressed =
            self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let elements = match self.draco.as_ref().zip(compressed) {
            Some((mesh, &id)) => {
                let accessor = item(&self.buffers.root.accessors, index, "accessor")?;
                let attribute =
                    mesh.attribute_by_unique_id(id).ok_or_else(|| format!("its Draco data has no {name}"))?;
                let _claim =
                    self.buffers.budget.claim(mesh.num_points(), accessor.width()? * 12, "the meshes")?;
                let numbers = attribute.read_f32s(mesh.num_points(), accessor.width()?).into_iter();
                Rc::new(accessor.elements(
                    numbers.map(|number| if number.is_finite() { number.into() } else { 0.0 }).collect(),
                )?)
            }
            None => self.buffers.vertex_accessor(index, count.is_none())?,
        };
        of_count(elements, name, count).map(Some)
    }

    fn target(&self, target: &Attributes, count: usize, used: &[usize]) -> Outcome<MorphTarget> {
        let shifts = |name| {
            let Some(&index) = target.get(name) else { return Ok(None) };
            self.buffers.spend(used.len() * 3)?;
            of_count(self.buffers.vertex_accessor(index, false)?, name, Some(count)).map(Some)
        };
        Ok(MorphTarget {
            positions: picked(shifts("POSITION")?, used),
            normals: picked(shifts("NORMAL")?, used),
            tangents: picked(shifts("TANGENT")?, used),
            uvs: picked(shifts("TEXCOORD_0")?, used),
            second_uvs: picked(shifts("TEXCOORD_1")?, used),
            colours: picked(shifts("COLOR_0")?, used),
        })
    }

    /// None unless the skin has joints.
    fn influences(&self, count: usize, used: &[usize], joints: usize) -> Outcome<Vec<Influences>> {
        let mut sets = Vec::new();
        for set in (0..).take_while(|_| joints > 0) {
            let [numbers, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.attribute(&format!("{name}_{set}"), Some(count)));
            let Some((numbers, weights)) = numbers?.zip(weights?) else { break };
            self.buffers.spend(used.len() * 8)?;
            let of_vertex = |&vertex: &usize| {
                let (numbers, weights) = (numbers.get::<4>(vertex), weights.get::<4>(vertex));
                std::array::from_fn(|at| (numbers[at] as u32, weights[at] as f32))
            };
            let set: Influences = used.iter().map(of_vertex).collect();
            if let Some((joint, _)) =
                set.as_flattened().iter().find(|&&(joint, weight)| weight != 0.0 && joint as usize >= joints)
            {
                return Err(format!("the index of joint {joint} is out of range: there are {joints}"));
            }
            sets.push(set);
        }
        Ok(sets)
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
            return Err(no_such_vertex(index, count));
        }
        // A strip or a fan has three corners for each of its indices.
        let _claim = self.buffers.budget.claim(list.len(), size_of::<[u32; 3]>(), "the meshes")?;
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
fn renumber(corners: &mut [u32]) -> Vec<usize> {
    let (mut numbers, mut used) = (foldhash::HashMap::default(), Vec::new());
    for corner in corners {
        *corner = *numbers.entry(*corner).or_insert_with(|| {
            used.push(*corner as usize);
            used.len() as u32 - 1
        });
    }
    used
}

fn picked<const N: usize>(elements: Option<Rc<Elements>>, used: &[usize]) -> Vec<[f32; N]> {
    elements
        .iter()
        .flat_map(|elements| used.iter().map(|&vertex| elements.get(vertex).map(|number| number as f32)))
        .collect()
}

fn of_count(elements: Rc<Elements>, name: &str, count: Option<usize>) -> Outcome<Rc<Elements>> {
    match count.filter(|&count| count != elements.len()) {
        Some(count) => {
            Err(format!("{name} has a count of {}, and there are {count} positions", elements.len()))
        }
        None => Ok(elements),
    }
}
