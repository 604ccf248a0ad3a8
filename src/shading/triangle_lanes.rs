//! Eight triangles of a mesh in lanes, and a point on each.

use crate::geometry::{Facing, Rays};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::PlacedMesh;

/// It is in object space, and is filled in place because it is large.
#[derive(Clone, Copy)]
pub struct TriangleLanes<S: Simd> {
    pub corners: [Corner<S>; 3],
    /// The cross product of the sides.
    pub area_normal: Vec3s<S>,
    /// A ray that passes outside the triangle gets a point of its edge.
    pub barycentrics: [Floats<S>; 3],
}

#[derive(Clone, Copy)]
pub struct Corner<S: Simd> {
    pub position: Vec3s<S>,
    pub normal: Vec3s<S>,
    pub uv: [Floats<S>; 2],
}

impl<S: Simd> TriangleLanes<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = floats(simd, 0.0);
        Self {
            corners: [Corner::new([zero; LANES]); 3],
            area_normal: Vec3s::zero(simd),
            barycentrics: [zero; 3],
        }
    }

    /// Takes the corners of these triangles of the mesh.
    #[inline(always)]
    pub fn gather(&mut self, placed: &PlacedMesh, indices: Ints<S>) {
        if let Some(facing) = &placed.facing {
            return self.gather_billboards(indices.simd, placed, facing, indices);
        }
        let mesh = &*placed.mesh;
        let (simd, vertices) = (indices.simd, bytemuck::cast_slice::<_, [f32; LANES]>(&mesh.vertices));
        if indices.simd_eq(indices.rotate_elements_left::<1>()).all_true() {
            for (corner, vertex) in self.corners.iter_mut().zip(mesh.triangles[indices[0] as usize]) {
                let mut fields = [floats(simd, 0.0); LANES];
                for (field, &value) in fields.iter_mut().zip(&vertices[vertex as usize]) {
                    *field = floats(simd, value);
                }
                *corner = Corner::new(fields);
            }
            return;
        }
        let mut vertex_indices = [&mesh.triangles[0]; LANES];
        for (vertex_indices, triangle) in vertex_indices.iter_mut().zip(*indices) {
            *vertex_indices = &mesh.triangles[triangle as u32 as usize];
        }
        for (which, corner) in self.corners.iter_mut().enumerate() {
            let mut records = [&vertices[0]; LANES];
            for (record, vertex_indices) in records.iter_mut().zip(vertex_indices) {
                *record = &vertices[vertex_indices[which] as usize];
            }
            *corner = Corner::new(transpose(simd, records));
        }
    }

    #[simd]
    fn gather_billboards(&mut self, simd: S, placed: &PlacedMesh, facing: &Facing, indices: Ints<S>) {
        let vertex_indices = indices.to_array().map(|triangle| placed.vertices_of(triangle as usize));
        for (which, corner) in self.corners.iter_mut().enumerate() {
            let records =
                vertex_indices.map(|vertices| bytemuck::cast(placed.mesh.vertex(vertices[which] as usize)));
            *corner = Corner::new(transpose(simd, records.each_ref()));
        }
        // Both triangles of a quad have the line's start first and its end second.
        let billboards = facing.billboards(self.corners[0].position, self.corners[1].position);
        for (which, corner) in self.corners.iter_mut().enumerate() {
            let (position, normal) = billboards.corner(indices & ((1 << facing.piece_bits()) - 1), which);
            (corner.position, corner.normal) = (position, normal.unwrap_or(corner.normal));
        }
    }

    /// Finds the points at which rays meet the triangles, as Möller and Trumbore do (1997).
    #[inline(always)]
    pub fn intersect(&mut self, rays: &Rays<S>) {
        let [to_second, to_third] = self.sides();
        self.area_normal = to_second.cross(to_third);
        let swept = (rays.origin - self.corners[0].position).cross(rays.direction);
        let per_area = self.area_normal.dot(rays.direction).recip();
        let second = saturate(-to_third.dot(swept) * per_area);
        let third = saturate(to_second.dot(swept) * per_area).min(-second + 1.0);
        self.barycentrics = [-second - third + 1.0, second, third];
    }

    /// From the first corner to the others.
    #[inline(always)]
    pub fn sides(&self) -> [Vec3s<S>; 2] {
        let [a, b, c] = &self.corners;
        [b.position - a.position, c.position - a.position]
    }

    #[inline(always)]
    pub fn point(&self) -> Vec3s<S> {
        let [to_second, to_third] = self.sides();
        self.corners[0].position + to_second * self.barycentrics[1] + to_third * self.barycentrics[2]
    }
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn new([x, y, z, normal_x, normal_y, normal_z, u, v]: [Floats<S>; LANES]) -> Self {
        Self { position: Vec3s::new(x, y, z), normal: Vec3s::new(normal_x, normal_y, normal_z), uv: [u, v] }
    }

    /// From a point below this corner's tangent plane up to it (Hanika, "Hacking the Shadow Terminator", 2021).
    #[inline(always)]
    pub fn rise(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.normal * (self.position - point).dot(self.normal).max(0.0)
    }
}
