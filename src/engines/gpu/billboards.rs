//! Points and lines as a mesh, since the shaders know only triangles.

use crate::geometry::{Facing, Mesh, Vertex};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// The triangles as they face one camera.
#[simd]
pub fn tessellated<S: Simd>(simd: S, mesh: &Mesh, facing: &Facing) -> Mesh {
    let (mut vertices, mut colours) = (Vec::new(), Vec::new());
    for element in 0..mesh.elements() {
        let ([start, end, _], [from, to, _]) = (mesh.element(element), mesh.corners(element));
        let billboards = facing.billboards(Vec3s::splat(simd, from), Vec3s::splat(simd, to));
        let grey = if mesh.is_bare_points() { facing.depth_cue(Vec3s::splat(simd, from))[0] } else { 1.0 };
        for piece in 0..facing.piece_count() {
            for (which, is_at_end) in Facing::corners_at_end(piece).into_iter().enumerate() {
                let (position, normal) = billboards.corner(ints(simd, piece as i32), which);
                let vertex = if is_at_end { end } else { start } as usize;
                let own = mesh.vertex(vertex);
                let normal = normal.map_or(own.normal, |normal| normal.lane(0).into());
                vertices.push(Vertex { position: position.lane(0).into(), normal, ..own });
                colours.push(mesh.colour(vertex).unwrap_or(Vec3::splat(grey).extend(1.0).into()));
            }
        }
    }
    let triangles =
        (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Mesh { colours, ..Mesh::new(mesh.origin, vertices, triangles) }
}
