//! Building indexed meshes from faces whose corners index positions, normals, uvs and colours separately, as in OBJ.

use std::collections::HashMap;

use super::polygon::Triangulator;
use crate::budget::{Budget, Meter, Refusal};
use crate::geometry::{Mesh, Vertex};
use crate::math::{Bounds, DVec3};
use crate::picture::colour::to_linear;

pub const ABSENT: u32 = u32::MAX;
/// A normal index that marks the face as flat shaded, so that no smooth normal is generated for it.
pub const FLAT: u32 = u32::MAX - 1;

/// A face's corner, as validated indices into the attributes. Any but the position may be `ABSENT`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
    pub colour: u32,
}

#[derive(Default)]
pub struct Attributes {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    /// sRGB, from 0 to 1.
    pub colours: Vec<[f32; 3]>,
    /// Whether meshes remember which position each of their vertices came from.
    pub keeps_sources: bool,
}

/// The triangles, lines and points that have one material.
#[derive(Default)]
pub struct Shapes {
    pub triangles: Vec<[Corner; 3]>,
    pub lines: Vec<[Corner; 2]>,
    pub points: Vec<Corner>,
}

/// Triangulates faces, and reuses its buffers from one to the next.
#[derive(Default)]
pub struct Cutter {
    outline: Vec<DVec3>,
    triangulator: Triangulator,
}

impl Cutter {
    /// The face has three corners or more.
    pub fn add(
        &mut self,
        face: &[Corner],
        attributes: &Attributes,
        shapes: &mut Shapes,
        meter: &mut Meter,
    ) -> Result<(), Refusal> {
        // Ear clipping takes this much for each corner of the largest face so far.
        const WORKING_BYTES: usize = 128;
        let new_corners = face.len().saturating_sub(self.outline.capacity());
        meter.add((face.len() - 2) * size_of::<[Corner; 3]>())?;
        if let [a, b, c] = *face {
            shapes.triangles.push([a, b, c]);
            return Ok(());
        }
        meter.add(new_corners * WORKING_BYTES)?;
        self.outline.clear();
        self.outline.extend(face.iter().map(|corner| attributes.positions[corner.position as usize]));
        let cut = self.triangulator.cut(&self.outline, meter.budget())?;
        shapes.triangles.extend(cut.iter().map(|corners| corners.map(|corner| face[corner as usize])));
        Ok(())
    }
}

impl Corner {
    /// A corner whose position and colour have this index.
    pub fn at(position: u32) -> Self {
        Self { position, uv: ABSENT, normal: ABSENT, colour: position }
    }
}

impl Shapes {
    pub fn is_empty(&self) -> bool {
        self.lists().iter().all(|list| list.is_empty())
    }

    fn lists(&self) -> [&[Corner]; 3] {
        [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points]
    }
}

impl Attributes {
    /// Builds up to three meshes for each group (triangles, lines, points), each with the group's index. All have
    /// one origin, so that seams stay closed.
    pub fn assemble<'a>(
        &self,
        groups: impl Iterator<Item = &'a Shapes> + Clone,
        budget: &Budget,
    ) -> Result<Vec<(usize, Mesh)>, Refusal> {
        let used = groups
            .clone()
            .flat_map(Shapes::lists)
            .flatten()
            .map(|corner| self.positions[corner.position as usize]);
        drop(budget.claim(self.positions.len(), size_of::<u32>(), "a mesh")?);
        let (origin, mut first_use) =
            (Mesh::origin_for(Bounds::of(used)), vec![ABSENT; self.positions.len()]);
        let mut meshes = Vec::new();
        for (group, shapes) in groups.enumerate() {
            for (list, size) in shapes.lists().into_iter().zip([3, 2, 1]).filter(|(list, _)| !list.is_empty())
            {
                let (corners, indices) = weld(list, &mut first_use, budget)?;
                let colour_bytes = if self.colours.is_empty() { 0 } else { size_of::<[f32; 4]>() };
                let bytes = corners.len() * (size_of::<Vertex>() + colour_bytes) + size_of_val(&indices[..]);
                let claim = budget.claim(1, bytes, "a mesh")?;
                let triangles = if size == 3 { indices.as_chunks().0.into() } else { Vec::new() };
                let mut mesh = Mesh::new(
                    origin,
                    corners.iter().map(|corner| self.vertex(corner, origin)).collect(),
                    triangles,
                );
                mesh.lines = if size == 2 { indices.as_chunks().0.into() } else { Vec::new() };
                if corners.iter().any(|corner| (corner.colour as usize) < self.colours.len()) {
                    let colour = |corner: &Corner| {
                        self.colours.get(corner.colour as usize).map_or([1.0; 3], |rgb| rgb.map(to_linear))
                    };
                    mesh.colours = corners
                        .iter()
                        .map(colour)
                        .map(|[red, green, blue]| [red, green, blue, 1.0])
                        .collect();
                }
                if self.keeps_sources {
                    mesh.given.sources = corners.iter().map(|corner| corner.position).collect();
                }
                drop(claim);
                let wants_normals =
                    |triangle: usize| shapes.triangles[triangle].iter().all(|corner| corner.normal == ABSENT);
                if (0..mesh.triangles.len()).any(wants_normals) {
                    mesh.smooth(|vertex| corners[vertex as usize].position, wants_normals, budget)?;
                }
                meshes.push((group, mesh));
            }
        }
        Ok(meshes)
    }

    fn vertex(&self, corner: &Corner, origin: DVec3) -> Vertex {
        Vertex {
            position: (self.positions[corner.position as usize] - origin).as_vec3().into(),
            normal: self.normals.get(corner.normal as usize).copied().unwrap_or_default(),
            uv: self.uvs.get(corner.uv as usize).copied().unwrap_or_default(),
        }
    }
}

/// Welds identical corners. Returns the distinct ones, and an index into them for each corner of the list.
fn weld(list: &[Corner], first_use: &mut [u32], budget: &Budget) -> Result<(Vec<Corner>, Vec<u32>), Refusal> {
    // Most positions have only one distinct corner, which the table finds quickly. The map holds the others.
    let (mut corners, mut other_uses) = (Vec::<Corner>::new(), HashMap::new());
    let mut meter = Meter::new(budget, "a mesh");
    meter.add(list.len() * size_of::<u32>())?;
    let mut indices = Vec::with_capacity(list.len());
    for &corner in list {
        let (first, next) = (&mut first_use[corner.position as usize], corners.len() as u32);
        let index = match corners.get(*first as usize) {
            Some(known) if *known == corner => *first,
            Some(known) if known.position == corner.position => *other_uses.entry(corner).or_insert(next),
            _ => {
                *first = next;
                next
            }
        };
        if index == next {
            // The corner, and its room in the map if it is there.
            meter.add(size_of::<Corner>() * if *first == next { 1 } else { 4 })?;
            corners.push(corner);
        }
        indices.push(index);
    }
    Ok((corners, indices))
}
