//! A mesh's normals at points of its triangles.

use crate::job::Shading;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Mesh;
use crate::visibility::Instance;

/// All in the layout's space. Normals are unit vectors.
pub struct MeshPoint<S: Simd> {
    /// By the triangle's winding.
    pub face: Vec3s<S>,
    /// The file's own, interpolated.
    pub normal: Vec3s<S>,
    /// From the flat triangle up to the curved surface that its normals describe.
    pub bulge: Vec3s<S>,
}

#[derive(Clone, Copy)]
struct Corner<S: Simd> {
    position: Vec3s<S>,
    normal: Vec3s<S>,
}

impl<S: Simd> MeshPoint<S> {
    /// Every lane of `triangles` must be a triangle of the mesh.
    #[simd]
    pub fn new(
        simd: S,
        instance: &Instance,
        triangles: Ints<S>,
        points: &Vec3s<S>,
        shading: Shading,
    ) -> Self {
        let [a, b, c] = gather(&instance.mesh, triangles);
        let (side_b, side_c) = (b.position - a.position, c.position - a.position);
        let spanned = side_b.cross(side_c);
        let face = instance.normal_in_layout(spanned).unit_or(Vec3s::splat(simd, Vec3::Z));
        let is_smooth = (a.normal.magnitude() * b.normal.magnitude() * c.normal.magnitude()).simd_gt(0.0);
        if shading == Shading::Flat || !is_smooth.any_true() {
            return Self { face, normal: face, bulge: Vec3s::zero(simd) };
        }

        // Scaling first keeps the products in range for very large and very small triangles.
        let across = spanned * spanned.magnitude().recip();
        let per_area = across.dot(spanned).recip();
        let point = instance.point_in_mesh(*points);
        let from_a = point - a.position;
        let weight_b = saturate(from_a.cross(side_c).dot(across) * per_area);
        let weight_c = saturate(side_b.cross(from_a).dot(across) * per_area);
        let weight_a = saturate(-weight_b - weight_c + 1.0);
        let normal = a.normal * weight_a + b.normal * weight_b + c.normal * weight_c;
        let normal = Vec3s::select(is_smooth, instance.normal_in_layout(normal).unit_or(face), face);

        let is_curved =
            is_smooth & ((a.normal - b.normal).magnitude() + (a.normal - c.normal).magnitude()).simd_gt(0.0);
        let bulge = a.rise(point) * weight_a + b.rise(point) * weight_b + c.rise(point) * weight_c;
        Self { face, normal, bulge: bulge.transformed(&instance.to_layout).only(is_curved) }
    }
}

impl<S: Simd> Corner<S> {
    /// From a point below this corner's tangent plane up to it (Hanika, "Hacking the Shadow Terminator", 2021).
    #[inline(always)]
    fn rise(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.normal * (self.position - point).dot(self.normal).max(0.0)
    }
}

#[inline(always)]
fn gather<S: Simd>(mesh: &Mesh, triangles: Ints<S>) -> [Corner<S>; 3] {
    let simd = triangles.simd;
    let vertices: &[[f32; LANES]] = bytemuck::cast_slice(&mesh.vertices);
    let mut records = [[&vertices[0]; LANES]; 3];
    for lane in 0..LANES {
        for (corner, vertex) in mesh.triangles[triangles[lane] as usize].into_iter().enumerate() {
            records[corner][lane] = &vertices[vertex as usize];
        }
    }
    let mut corners = [Corner { position: Vec3s::zero(simd), normal: Vec3s::zero(simd) }; 3];
    for (corner, records) in corners.iter_mut().zip(records) {
        let [x, y, z, normal_x, normal_y, normal_z, _, _] = transpose(simd, records);
        *corner = Corner { position: Vec3s::new(x, y, z), normal: Vec3s::new(normal_x, normal_y, normal_z) };
    }
    corners
}
