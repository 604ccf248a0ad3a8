//! The tangents that normal maps are baked for: MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008).
//!
//! The usual library takes longer over a mesh than the rest of its thumbnail does, so it serves as the oracle in a test.
//! It differs only where faces that share a vertex are not joined by an edge: it keeps their tangents apart.

use std::hash::Hash;

use super::vertex::Vertex;
use crate::math::{Vec2, Vec3};

/// About how much memory it takes for a vertex.
pub const BYTES_PER_VERTEX: usize = 128;

/// A tangent and its sign for each vertex, as glTF has them.
///
/// A vertex on the seam between mirrored halves of a texture needs two, so the triangles of one half get a copy of it.
/// The second list has the original of each such copy, and the copies' tangents come after the others.
pub fn mikktspace(vertices: &[Vertex], triangles: &mut [[u32; 3]]) -> (Vec<[f32; 4]>, Vec<usize>) {
    let welded = first_of_equals(vertices.iter().map(|vertex| bytemuck::cast::<_, [u32; 8]>(*vertex)));
    // For each vertex: the sums of its faces that are not mirrored and that are, and which vertex serves each.
    let mut sums = vec![[Vec3::ZERO; 2]; vertices.len()];
    let (mut serving, mut originals) = (vec![[None; 2]; vertices.len()], Vec::new());
    for triangle in triangles {
        let corners = triangle.map(|vertex| &vertices[vertex as usize]);
        let Some((along_u, is_mirrored)) = face_tangent(corners) else { continue };
        for (at, vertex) in triangle.iter_mut().enumerate() {
            let (own, normal) = (*vertex as usize, Vec3::from(corners[at].normal));
            let flattened = |vector: Vec3| vector.reject_from_normalized(normal).normalize_or_zero();
            let side = |step: usize| {
                flattened(Vec3::from(corners[(at + step) % 3].position) - Vec3::from(corners[at].position))
            };
            let angle = libm::acosf(side(1).dot(side(2)).clamp(-1.0, 1.0));
            sums[welded[own]][usize::from(is_mirrored)] += flattened(along_u) * angle;
            let is_taken = serving[own][usize::from(!is_mirrored)].is_some();
            *vertex = *serving[own][usize::from(is_mirrored)].get_or_insert_with(|| {
                originals.extend(is_taken.then_some(own));
                if is_taken { vertices.len() + originals.len() - 1 } else { own }
            }) as u32;
        }
    }
    let tangent = |(vertex, original): (usize, usize)| {
        let is_mirrored = serving[original][1] == Some(vertex);
        let direction = sums[welded[original]][usize::from(is_mirrored)].normalize_or_zero();
        direction.extend(if is_mirrored { -1.0 } else { 1.0 }).to_array()
    };
    ((0..vertices.len()).chain(originals.iter().copied()).enumerate().map(tangent).collect(), originals)
}

/// The direction in which `u` grows, and whether the texture is mirrored. `None` if the face has no area in it.
fn face_tangent([a, b, c]: [&Vertex; 3]) -> Option<(Vec3, bool)> {
    let [to_b, to_c] = [b, c].map(|corner| Vec3::from(corner.position) - Vec3::from(a.position));
    let [uv_to_b, uv_to_c] = [b, c].map(|corner| Vec2::from(corner.uv) - Vec2::from(a.uv));
    // Since `v` runs down a texture, an anticlockwise face has a negative area unless it is mirrored.
    let (area, along_u) = (uv_to_b.perp_dot(uv_to_c), to_b * uv_to_c.y - to_c * uv_to_b.y);
    let along_u = (along_u / along_u.abs().max_element() * area.signum()).try_normalize()?;
    (area != 0.0).then_some((along_u, area > 0.0))
}

/// For each item, the index of the first that equals it.
fn first_of_equals<T: Hash + Eq>(items: impl ExactSizeIterator<Item = T>) -> Vec<usize> {
    let mut firsts = foldhash::HashMap::with_capacity_and_hasher(items.len(), Default::default());
    items.enumerate().map(|(index, item)| *firsts.entry(item).or_insert(index)).collect()
}

#[cfg(test)]
mod tests {
    use bevy_mikktspace::{Geometry, TangentSpace};

    use super::*;

    struct Oracle {
        corners: Vec<[Vertex; 3]>,
        tangents: Vec<[[f32; 4]; 3]>,
    }

    impl Geometry for Oracle {
        fn num_faces(&self) -> usize {
            self.corners.len()
        }
        fn num_vertices_of_face(&self, _: usize) -> usize {
            3
        }
        fn position(&self, face: usize, corner: usize) -> [f32; 3] {
            self.corners[face][corner].position
        }
        fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
            self.corners[face][corner].normal
        }
        fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
            let [u, v] = self.corners[face][corner].uv;
            [u, 1.0 - v]
        }
        fn set_tangent(&mut self, tangent: Option<TangentSpace>, face: usize, corner: usize) {
            self.tangents[face][corner] = tangent.unwrap().tangent_encoded();
        }
    }

    #[test]
    fn tangents_agree_with_the_library_on_a_bumpy_sheet_with_a_mirrored_half() {
        let mut dice = fastrand::Rng::with_seed(3);
        let mut jitter = || Vec3::new(dice.f32(), dice.f32(), dice.f32()) * 0.3;
        let vertex = |at: i32| {
            let (x, y) = ((at % 9) as f32, (at / 9) as f32);
            let uv = Vec2::new((x - 4.0).abs(), 9.0 - y) + jitter().truncate();
            let normal = (Vec3::Z + jitter()).normalize().into();
            Vertex { position: (Vec3::new(x, y, 0.0) + jitter()).into(), normal, uv: uv.into() }
        };
        let vertices: Vec<_> = (0..81).map(vertex).collect();
        let cells = (0..72).filter(|at| at % 9 < 8);
        let triangles: Vec<_> = cells.flat_map(|at| [[at, at + 1, at + 10], [at, at + 10, at + 9]]).collect();
        let corners: Vec<_> =
            triangles.iter().map(|face| face.map(|at: u32| vertices[at as usize])).collect();
        let mut oracle = Oracle { tangents: vec![[[0.0; 4]; 3]; corners.len()], corners: corners.clone() };
        bevy_mikktspace::generate_tangents(&mut oracle).unwrap();

        let unshared = (0..128).map(|face| [0, 1, 2].map(|corner| face * 3 + corner)).collect();
        for (vertices, mut triangles, copies) in
            [(&vertices[..], triangles, 9), (corners.as_flattened(), unshared, 0)]
        {
            let (tangents, originals) = mikktspace(vertices, &mut triangles);
            assert_eq!(originals.len(), copies);
            for (&vertex, &expected) in triangles.as_flattened().iter().zip(oracle.tangents.as_flattened()) {
                let found = glam::Vec4::from(tangents[vertex as usize]);
                assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} is not {expected:?}");
            }
        }
    }
}
