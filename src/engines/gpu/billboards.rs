//! Points and lines as a mesh of quads, since the shaders know only triangles.

use crate::geometry::{Facing, Mesh, Vertex};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// The quads as they face one camera.
#[simd]
pub fn tessellated<S: Simd>(simd: S, mesh: &Mesh, facing: &Facing) -> Mesh {
    let (mut vertices, mut colours) = (Vec::new(), Vec::new());
    for element in 0..mesh.elements() {
        let ([start, end, _], [from, to, _]) = (mesh.element(element), mesh.corners(element));
        let quad = facing.quads(Vec3s::splat(simd, from), Vec3s::splat(simd, to));
        let grey = if mesh.is_bare_points() { facing.depth_cue(quad[0])[0] } else { 1.0 };
        for (corner, vertex) in quad.iter().zip([start, start, end, end]) {
            vertices.push(Vertex { position: corner.lane(0).into(), ..mesh.vertex(vertex as usize) });
            colours.push(mesh.colour(vertex as usize).unwrap_or(Vec3::splat(grey).extend(1.0).into()));
        }
    }
    let halves =
        |first: usize| Facing::TRIANGLES.map(|corners| corners.map(|corner| (first + corner) as u32));
    let triangles = (0..vertices.len()).step_by(4).flat_map(halves).collect();
    Mesh { colours, ..Mesh::new(mesh.origin, vertices, triangles) }
}
