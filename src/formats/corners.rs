//! Building indexed meshes from faces whose corners index positions, normals, uvs and colours separately, as in OBJ.

use foldhash::HashMap;

use super::polygon::Triangulator;
use crate::budget::{Budget, Meter, Refusal};
use crate::geometry::{Cloud, Field, Mesh, Vertex};
use crate::math::{Bounds, DVec3, Vec2, Vec3};
use crate::picture::colour::{to_byte, to_linear};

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
    /// They have a value for each position.
    pub fields: Vec<Field>,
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
    /// Whether all the corners are at finite coordinates.
    pub fn is_placed(&self, face: &[Corner]) -> bool {
        face.iter().all(|corner| self.positions[corner.position as usize].is_finite())
    }

    /// Scales colours that the file gave up to 255 or 65,535, since few formats say which.
    pub fn normalise_colours(&mut self, declared_white: f32) {
        let values = self.colours.as_flattened_mut();
        let white = white_for(declared_white, values.iter().copied().fold(0.0, f32::max));
        values
            .iter_mut()
            .for_each(|value| *value = if *value > 0.0 { (*value / white).min(1.0) } else { 0.0 });
    }

    /// Makes a corner this fraction of the way from one to another. It takes at most [`Self::CORNER_BYTES`].
    pub fn between(&mut self, from: Corner, to: Corner, fraction: f32) -> Corner {
        fn add<T: Copy>(list: &mut Vec<T>, ends: [u32; 2], mix: impl Fn(T, T) -> T) -> u32 {
            match ends.map(|end| list.get(end as usize).copied()) {
                [Some(from), Some(to)] if ends[0] != ends[1] => {
                    list.push(mix(from, to));
                    list.len() as u32 - 1
                }
                _ => ends[0].max(ends[1]),
            }
        }
        let mix = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), fraction);
        Corner {
            position: add(&mut self.positions, [from.position, to.position], |a, b| {
                a.lerp(b, fraction.into())
            }),
            uv: add(&mut self.uvs, [from.uv, to.uv], |a, b| Vec2::from(a).lerp(b.into(), fraction).into()),
            normal: add(&mut self.normals, [from.normal, to.normal], |a, b| {
                mix(a, b).normalize_or_zero().into()
            }),
            colour: match self.colours.is_empty() {
                true => ABSENT,
                false => add(&mut self.colours, [from.colour, to.colour], |a, b| mix(a, b).into()),
            },
        }
    }

    pub const CORNER_BYTES: usize = size_of::<DVec3>() + size_of::<[f32; 8]>();

    /// For a file that has only vertices. Scanners write NaN where they saw nothing.
    pub fn to_cloud(&self, budget: &Budget) -> Result<Option<Mesh>, Refusal> {
        let _claim = budget.claim(self.positions.len(), Cloud::POINT_BYTES, "the points")?;
        let seen = (0..self.positions.len()).filter(|&point| self.positions[point].is_finite());
        let colours = seen.clone().filter_map(|point| Some(self.colours.get(point)?.map(to_byte))).collect();
        let points = seen.map(|point| self.positions[point]);
        Ok(points.clone().next().map(|_| Mesh::of_points(points, std::iter::empty(), colours)))
    }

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
                if self.keeps_sources || !self.fields.is_empty() {
                    mesh.given.sources = corners.iter().map(|corner| corner.position).collect();
                }
                drop(claim);
                if size == 3 && corners.iter().any(|corner| corner.normal == ABSENT) {
                    let corner = |vertex: u32| corners[vertex as usize];
                    let place_of = |vertex| (corner(vertex).normal != FLAT).then(|| corner(vertex).position);
                    mesh.smooth(place_of, budget)?;
                }
                let _claim =
                    budget.claim(mesh.vertices.len(), self.fields.len() * size_of::<f32>(), "a mesh")?;
                mesh.fields = self
                    .fields
                    .iter()
                    .map(|field| field.picked(mesh.given.sources.iter().copied()))
                    .collect();
                if !self.keeps_sources {
                    mesh.given.sources = Vec::new();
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

/// The value that stands for a full colour, given the one that its type suggests and the greatest that the file has.
pub fn white_for(declared: f32, brightest: f32) -> f32 {
    match brightest {
        _ if declared == 255.0 => declared,
        ..=1.5 if declared == 1.0 => 1.0,
        ..=383.0 => 255.0,
        _ => 65_535.0,
    }
}

/// The file's v runs up, and ours down.
pub fn flipped([u, v]: [f64; 2]) -> [f32; 2] {
    [u as f32, (1.0 - v) as f32].map(|at| if at.is_finite() { at } else { 0.0 })
}

/// Welds identical corners. Returns the distinct ones, and an index into them for each corner of the list.
fn weld(list: &[Corner], first_use: &mut [u32], budget: &Budget) -> Result<(Vec<Corner>, Vec<u32>), Refusal> {
    // Most positions have only one distinct corner, which the table finds quickly. The map holds the others.
    let (mut corners, mut other_uses) = (Vec::<Corner>::new(), HashMap::default());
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
