//! Eight triangles of a mesh in lanes.

use std::cell::Cell;

use crate::geometry::Facing;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::PlacedMesh;

/// It is filled in place because it is large.
pub struct TriangleLanes<S: Simd> {
    instance: Option<usize>,
    pub indices: Ints<S>,
    /// In object space, as is the cross product of the sides.
    pub corners: [Corner<S>; 3],
    pub area_normal: Vec3s<S>,
    /// The unit normal by the winding, in render space.
    pub front: Vec3s<S>,
    gradients: Cell<Option<[Vec3s<S>; 2]>>,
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
            instance: None,
            indices: ints(simd, 0),
            corners: [Corner::new([zero; LANES]); 3],
            area_normal: Vec3s::zero(simd),
            front: Vec3s::zero(simd),
            gradients: Cell::new(None),
        }
    }

    #[inline(always)]
    pub fn are(&self, instance: usize, indices: Ints<S>) -> bool {
        self.instance == Some(instance) && self.indices.simd_eq(indices).all_true()
    }

    /// Takes these triangles of an instance.
    #[inline(always)]
    pub fn gather(&mut self, (instance, placed): (usize, &PlacedMesh), indices: Ints<S>) {
        (self.instance, self.indices, self.gradients) = (Some(instance), indices, Cell::new(None));
        self.gather_corners(placed, indices);
        let [to_second, to_third] = self.sides();
        self.area_normal = to_second.cross(to_third);
        self.front =
            placed.transform.normal_to_render(self.area_normal).unit_or(Vec3s::splat(indices.simd, Vec3::Z));
    }

    #[inline(always)]
    fn gather_corners(&mut self, placed: &PlacedMesh, indices: Ints<S>) {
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

    /// From the first corner to the others.
    #[inline(always)]
    pub fn sides(&self) -> [Vec3s<S>; 2] {
        let [a, b, c] = &self.corners;
        [b.position - a.position, c.position - a.position]
    }

    /// Those of the second and the third barycentric coordinate, in render space.
    #[inline(always)]
    pub fn gradients(&self, placed: &PlacedMesh) -> [Vec3s<S>; 2] {
        if let Some(known) = self.gradients.get() {
            return known;
        }
        // Scaling first keeps the products in range for very large and very small triangles.
        let (sides, across) = (self.sides(), self.area_normal.near_unit());
        let across = across * across.dot(self.area_normal).recip();
        let gradients = [
            placed.transform.normal_to_render(sides[1].cross(across)),
            placed.transform.normal_to_render(across.cross(sides[0])),
        ];
        self.gradients.set(Some(gradients));
        gradients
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
