//! Eight triangles of a mesh in lanes, and a point on each.

use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::Mesh;
use crate::visibility::Rays;

/// It is in the mesh's space, and is filled in place because it is large.
#[derive(Clone, Copy)]
pub struct Facets<S: Simd> {
    pub corners: [Corner<S>; 3],
    /// The cross product of the sides.
    pub spanned: Vec3s<S>,
    /// Each corner's share. A ray that passes outside the triangle gets a point of its edge.
    pub weights: [Floats<S>; 3],
}

#[derive(Clone, Copy)]
pub struct Corner<S: Simd> {
    pub position: Vec3s<S>,
    pub normal: Vec3s<S>,
    pub uv: [Floats<S>; 2],
}

impl<S: Simd> Facets<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = floats(simd, 0.0);
        Self { corners: [Corner::new([zero; LANES]); 3], spanned: Vec3s::zero(simd), weights: [zero; 3] }
    }

    /// Takes the corners of these triangles of the mesh.
    #[inline(always)]
    pub fn gather(&mut self, mesh: &Mesh, triangles: Ints<S>) {
        let (simd, vertices) = (triangles.simd, bytemuck::cast_slice::<_, [f32; LANES]>(&mesh.vertices));
        if triangles.simd_eq(triangles.rotate_elements_left::<1>()).all_true() {
            for (corner, vertex) in self.corners.iter_mut().zip(mesh.triangles[triangles[0] as usize]) {
                let mut fields = [floats(simd, 0.0); LANES];
                for (field, &value) in fields.iter_mut().zip(&vertices[vertex as usize]) {
                    *field = floats(simd, value);
                }
                *corner = Corner::new(fields);
            }
            return;
        }
        let mut numbers = [&mesh.triangles[0]; LANES];
        for (numbers, triangle) in numbers.iter_mut().zip(*triangles) {
            *numbers = &mesh.triangles[triangle as u32 as usize];
        }
        for (which, corner) in self.corners.iter_mut().enumerate() {
            let mut records = [&vertices[0]; LANES];
            for (record, numbers) in records.iter_mut().zip(numbers) {
                *record = &vertices[numbers[which] as usize];
            }
            *corner = Corner::new(transpose(simd, records));
        }
    }

    /// Finds the points at which rays meet the triangles, by Möller and Trumbore's weights.
    #[inline(always)]
    pub fn meet(&mut self, rays: &Rays<S>) {
        let [to_second, to_third] = self.sides();
        self.spanned = to_second.cross(to_third);
        let swept = (rays.origin - self.corners[0].position).cross(rays.direction);
        let per_area = self.spanned.dot(rays.direction).recip();
        let second = saturate(-to_third.dot(swept) * per_area);
        let third = saturate(to_second.dot(swept) * per_area).min(-second + 1.0);
        self.weights = [-second - third + 1.0, second, third];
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
        self.corners[0].position + to_second * self.weights[1] + to_third * self.weights[2]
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
