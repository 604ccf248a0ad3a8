//! Reading a mesh's vertices back, and giving it new ones.

use super::mesh::Mesh;
use super::vertex::Vertex;
use crate::math::{Bounds, DVec3, Vec3};

impl Mesh {
    /// Which of the given vertices this one came from.
    pub fn source_of(&self, vertex: u32) -> u32 {
        self.given.sources.get(vertex as usize).copied().unwrap_or(vertex)
    }

    pub fn given_count(&self) -> usize {
        let unused = self.given.unused.iter().map(|(index, _)| index);
        let last = self.given.sources.iter().chain(unused).max();
        last.map_or(self.vertex_count(), |&last| last as usize + 1)
    }

    /// In object space, as a program gave them, or else as they are stored.
    pub fn given_positions(&self) -> Vec<DVec3> {
        let mut all = vec![DVec3::ZERO; self.given_count()];
        let used = (0..).zip(self.positions()).map(|(vertex, at)| (self.source_of(vertex), at + self.origin));
        used.chain(self.given.unused.iter().copied()).for_each(|(index, at)| all[index as usize] = at);
        all
    }

    /// The same mesh with other positions, and with these unit normals or else new ones that keep its creases.
    pub fn reshaped(&self, positions: &[DVec3], normals: Option<&[Vec3]>) -> Self {
        if !self.cloud.is_empty() {
            let kept = bytemuck::cast_slice(&self.cloud.normals);
            let normals = normals.unwrap_or(kept).iter().map(|normal| normal.as_dvec3());
            let moved = Self::of_points(positions.iter().copied(), normals, self.cloud.colours.clone());
            return Self { colours: self.colours.clone(), fields: self.fields.clone(), ..moved };
        }
        let sources = (0..self.vertices.len() as u32).map(|vertex| self.source_of(vertex) as usize);
        let origin = Self::origin_for(Bounds::of(sources.clone().map(|source| positions[source])));
        let mut mesh = Self { origin, tangents: Vec::new(), ..self.clone() };
        mesh.given.unused.iter_mut().for_each(|(index, at)| *at = positions[*index as usize]);
        for (vertex, source) in mesh.vertices.iter_mut().zip(sources) {
            vertex.position = (positions[source] - origin).as_vec3().into();
            vertex.normal = normals.map_or(vertex.normal, |normals| normals[source].into());
        }
        if normals.is_none() && !self.triangles.is_empty() {
            mesh.renew_normals(&self.vertices);
        }
        mesh.has_normals = mesh.vertices.iter().any(|vertex| vertex.normal != [0.0; 3]);
        mesh.bounds = Bounds::of(mesh.positions());
        mesh
    }

    /// Vertices that had the same position and normal, as along a texture's seam, get the same normal again.
    fn renew_normals(&mut self, before: &[Vertex]) {
        let mut firsts = foldhash::HashMap::default();
        let first_like = |(index, vertex): (usize, &Vertex)| {
            *firsts
                .entry([vertex.position, vertex.normal].map(|vector| vector.map(f32::to_bits)))
                .or_insert(index)
        };
        let groups: Vec<usize> = before.iter().enumerate().map(first_like).collect();
        let mut sums = vec![DVec3::ZERO; groups.len()];
        for (triangle, vertices) in self.triangles.iter().enumerate() {
            let normal = self.area_normal(triangle);
            vertices.iter().for_each(|&vertex| sums[groups[vertex as usize]] += normal);
        }
        for (vertex, group) in
            self.vertices.iter_mut().zip(groups).filter(|(vertex, _)| vertex.normal != [0.0; 3])
        {
            vertex.normal = sums[group].normalize_or(Vec3::from(vertex.normal).into()).as_vec3().into();
        }
    }
}
