//! Making normals for a mesh that has none.

use super::mesh::Mesh;
use crate::budget::{Budget, Meter, Refusal};
use crate::math::Vec3;

/// Faces that meet at more than 40° keep a sharp edge.
const CREASE_COSINE: f32 = 0.766;
/// The triangles of a larger mesh are finer than any picture, so it stays faceted and saves the memory.
const MOST_TRIANGLES: usize = 4_000_000;
/// Around the hub of a larger fan, a face is compared with only this many others.
const MOST_NEIGHBOURS: usize = 48;

impl Mesh {
    /// Gives normals to the vertices of the triangles that want them. A vertex on a crease is split.
    ///
    /// `place_of` numbers the vertices so that those at one point, as along a texture's seam, share a number.
    pub fn smooth(
        &mut self,
        place_of: impl Fn(u32) -> u32,
        wants_normals: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        if self.triangles.len() > MOST_TRIANGLES {
            return Ok(());
        }
        let claim = budget.claim(
            self.triangles.len(),
            size_of::<(Vec3, f32)>() + 2 * size_of::<[u64; 3]>(),
            "a mesh's normals",
        )?;
        let face = |triangle: usize| {
            let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
            let (normal, area) = (b - a).cross(c - a).normalize_and_length();
            if area > 0.0 { (normal.as_vec3(), area as f32) } else { (Vec3::ZERO, 0.0) }
        };
        let faces: Vec<(Vec3, f32)> = (0..self.triangles.len()).map(face).collect();
        let corners = self
            .triangles
            .as_flattened()
            .iter()
            .zip(0..)
            .filter(|&(_, corner)| wants_normals(corner as usize / 3));
        let mut by_place: Vec<u64> =
            corners.map(|(&vertex, corner): (_, u64)| u64::from(place_of(vertex)) << 32 | corner).collect();
        by_place.sort_unstable();
        drop(claim);
        // The first copy of a vertex doubles the lists.
        let mut meter = Meter::new(budget, "a mesh's normals");
        meter.add(size_of_val(&self.vertices[..]) + size_of_val(&self.colours[..]))?;

        // Each a vertex of the file, a normal, and the vertex that has both.
        let mut made: Vec<(u32, Vec3, u32)> = Vec::new();
        for fan in by_place.chunk_by(|a, b| a >> 32 == b >> 32).flat_map(|fan| fan.chunks(MOST_NEIGHBOURS)) {
            meter.add(made.len().saturating_sub(1) * size_of::<[f32; 12]>())?;
            made.clear();
            let fan = fan.iter().map(|&key| key as u32 as usize);
            for corner in fan.clone() {
                let alike = fan
                    .clone()
                    .map(|other| faces[other / 3])
                    .filter(|other| other.0.dot(faces[corner / 3].0) > CREASE_COSINE);
                let normal = alike.map(|(normal, area)| normal * area).sum::<Vec3>();
                let normal = (normal / normal.abs().max_element()).normalize_or_zero();
                self.has_normals |= normal.distance(faces[corner / 3].0) > 1e-5 && faces[corner / 3].1 > 0.0;
                let vertex = self.triangles[corner / 3][corner % 3];
                let known = made.iter().find(|made| (made.0, made.1) == (vertex, normal)).map(|made| made.2);
                self.triangles[corner / 3][corner % 3] = known.unwrap_or_else(|| {
                    made.push((vertex, normal, self.with_normal(vertex as usize, normal)));
                    made[made.len() - 1].2
                });
            }
        }
        Ok(())
    }

    /// The vertex itself if it has no normal yet, or else a copy.
    fn with_normal(&mut self, mut vertex: usize, normal: Vec3) -> u32 {
        if self.vertices[vertex].normal != [0.0; 3] {
            self.vertices.push(self.vertices[vertex]);
            self.colours.extend(self.colours.get(vertex).copied());
            self.given.sources.extend(self.given.sources.get(vertex).copied());
            vertex = self.vertices.len() - 1;
        }
        self.vertices[vertex].normal = normal.into();
        vertex as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vertex;
    use crate::math::DVec3;

    /// The rasterizer shades such a mesh once for each triangle.
    #[test]
    fn a_mesh_of_flats_and_creases_counts_as_having_no_normals() {
        for (lift, is_curved) in [(0.0, false), (0.2, true), (9.0, false)] {
            let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, lift]];
            let vertices = corners.map(|position| Vertex { position, ..Vertex::default() });
            let mut mesh = Mesh::new(DVec3::ZERO, vertices.into(), vec![[0, 1, 2], [2, 1, 3]]);
            mesh.smooth(|vertex| vertex, |_| true, &Budget::default()).unwrap();
            assert_eq!(mesh.has_normals, is_curved, "{lift}");
        }
    }
}
