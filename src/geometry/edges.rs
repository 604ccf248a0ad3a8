//! The edges of a mesh, and the faces that each joins.

use super::mesh::Mesh;
use crate::budget::{Budget, Refusal};
use crate::math::Vec3;

/// Vertices at one point count as one, so a texture's seam or a split normal makes no border.
#[derive(Default)]
pub struct Edges {
    /// The vertices of those that have one face, or more than two.
    pub borders: Vec<[u32; 2]>,
    /// Those between two faces that are not in one plane.
    pub joins: Vec<Join>,
    /// For each triangle. It is zero for one without area.
    pub normals: Vec<Vec3>,
}

pub struct Join {
    pub vertices: [u32; 2],
    pub triangles: [u32; 2],
    /// Whether one is wound against the other, so that its normal has to be turned.
    pub is_reversed: bool,
    /// Of the angle between their normals, with that done.
    pub cosine: f32,
}

impl Edges {
    pub fn of(mesh: &Mesh, budget: &Budget) -> Result<Self, Refusal> {
        const TRIANGLE_BYTES: usize = 3 * size_of::<(u64, u32)>() + 2 * size_of::<Join>() + 64;
        let _claim = budget.claim(mesh.triangles.len(), TRIANGLE_BYTES, "a mesh's edges")?;
        if mesh.triangles.is_empty() {
            return Ok(Self::default());
        }
        let normal = |triangle: usize| mesh.area_normal(triangle).normalize_or_zero().as_vec3();
        let mut edges = Self { normals: (0..mesh.triangles.len()).map(normal).collect(), ..Self::default() };
        let mut firsts = foldhash::HashMap::default();
        // Adding zero makes −0 the same point as 0.
        let places: Vec<u32> = (mesh.vertices.iter().zip(0..))
            .map(|(vertex, number)| {
                *firsts.entry(vertex.position.map(|at| (at + 0.0).to_bits())).or_insert(number)
            })
            .collect();

        // Each side of a triangle, as its ends in rising order, and then the triangle and whether it runs that way.
        let mut sides: Vec<(u64, u32)> = Vec::with_capacity(3 * mesh.triangles.len());
        for (triangle, corners) in (0..).zip(&mesh.triangles) {
            let [a, b, c] = corners.map(|vertex| places[vertex as usize]);
            let side = |(from, to): (u32, u32)| {
                (
                    u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
                    triangle << 1 | u32::from(from < to),
                )
            };
            if a != b && b != c && c != a {
                sides.extend([(a, b), (b, c), (c, a)].map(side));
            }
        }
        sides.sort_unstable();
        budget.check()?;
        sides.chunk_by(|a, b| a.0 == b.0).for_each(|sides| edges.add(sides));
        Ok(edges)
    }

    fn add(&mut self, sides: &[(u64, u32)]) {
        let vertices = [(sides[0].0 >> 32) as u32, sides[0].0 as u32];
        let normal = |side: u32| self.normals[side as usize >> 1];
        // A face that is there twice, for its two sides, lies on the same side of the edge as its twin.
        let inward = |side: u32| if side & 1 == 1 { normal(side) } else { -normal(side) };
        let first = sides[0].1;
        let mut others =
            sides[1..].iter().map(|side| side.1).filter(|&side| inward(side).dot(inward(first)) < 0.999_999);
        let Some(second) =
            others.next().filter(|&second| others.all(|side| inward(side).dot(inward(second)) >= 0.999_999))
        else {
            return self.borders.push(vertices);
        };
        let (cosine, has_areas) =
            (-inward(first).dot(inward(second)), normal(first) != Vec3::ZERO && normal(second) != Vec3::ZERO);
        if has_areas && cosine < 1.0 - 1e-7 {
            self.joins.push(Join {
                vertices,
                triangles: [first >> 1, second >> 1],
                is_reversed: (first ^ second) & 1 == 0,
                cosine,
            });
        }
    }
}
