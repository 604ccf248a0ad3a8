//! Where eight rays meet triangles of a mesh, and what the corners' values come to there.

use super::chart::{Chart, Coordinate, Patch};
use super::maps::Mapping;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Mesh;
use crate::visibility::{Instance, Rays};

/// What it gives is in the layout's space.
pub struct MeshPoint<'a, S: Simd> {
    instance: &'a Instance,
    triangles: Ints<S>,
    corners: [Corner<S>; 3],
    /// From the first corner to the others.
    sides: [Vec3s<S>; 2],
    spanned: Vec3s<S>,
    /// Each corner's share. A ray that passes outside the triangle gets a point of its edge.
    weights: [Floats<S>; 3],
}

#[derive(Clone, Copy)]
struct Corner<S: Simd> {
    position: Vec3s<S>,
    normal: Vec3s<S>,
    uv: [Floats<S>; 2],
}

impl<'a, S: Simd> MeshPoint<'a, S> {
    /// Every lane of `triangles` must be a triangle of the mesh.
    #[inline(always)]
    pub fn new(instance: &'a Instance, triangles: Ints<S>, rays: &Rays<S>) -> Self {
        let corners = corners_of(&instance.mesh, triangles);
        let sides = [corners[1].position - corners[0].position, corners[2].position - corners[0].position];
        let (spanned, rays) = (sides[0].cross(sides[1]), instance.rays_in_mesh(rays));
        // Möller and Trumbore's weights.
        let swept = (rays.origin - corners[0].position).cross(rays.direction);
        let per_area = spanned.dot(rays.direction).recip();
        let second = saturate(-sides[1].dot(swept) * per_area);
        let third = saturate(sides[0].dot(swept) * per_area).min(-second + 1.0);
        Self { instance, triangles, corners, sides, spanned, weights: [-second - third + 1.0, second, third] }
    }

    /// The unit normal by the triangle's winding.
    #[inline(always)]
    pub fn face(&self) -> Vec3s<S> {
        self.instance.normal_in_layout(self.spanned).unit_or(Vec3s::splat(self.spanned.simd(), Vec3::Z))
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3s<S> {
        self.in_mesh().transformed(&self.instance.to_layout) + self.instance.position
    }

    /// The file's normals, interpolated to a unit vector, or `face` where it has none.
    #[inline(always)]
    pub fn normal(&self, face: Vec3s<S>) -> Vec3s<S> {
        let ([a, b, c], [first, second, third]) = (&self.corners, self.weights);
        let normal = a.normal * first + b.normal * second + c.normal * third;
        self.instance.normal_in_layout(normal).unit_or(face)
    }

    /// From the flat triangle up to the curved surface that its normals describe.
    #[inline(always)]
    pub fn bulge(&self) -> Vec3s<S> {
        let ([a, b, c], [first, second, third], point) = (&self.corners, self.weights, self.in_mesh());
        let is_curved = ((a.normal - b.normal).magnitude() + (a.normal - c.normal).magnitude()).simd_gt(0.0);
        let bulge = a.rise(point) * first + b.rise(point) * second + c.rise(point) * third;
        bulge.transformed(&self.instance.to_layout).only(is_curved)
    }

    #[inline(always)]
    pub fn mapping(&self, normal: Vec3s<S>, patch: Patch<S>, lanes: Mask<S>) -> Mapping<S> {
        let (mesh, gradients, [a, b, c]) = (&self.instance.mesh, self.gradients(), &self.corners);
        let mut mapping = Mapping {
            chart: self.chart([a.uv, b.uv, c.uv], &gradients),
            second_chart: None,
            axes: None,
            patch,
            lanes,
        };
        if !mesh.second_uvs.is_empty() {
            mapping.second_chart = Some(self.chart(self.at_corners(&mesh.second_uvs), &gradients));
        }
        if !mesh.tangents.is_empty() {
            let (tangent, sign) = self.interpolated(lanes.token(), &mesh.tangents);
            let up =
                normal.cross(tangent.transformed(&self.instance.to_layout)).unit_or(Vec3s::zero(sign.simd));
            mapping.axes = Some([
                up.cross(normal),
                up.times_sign_of(if self.instance.is_mirrored { -sign } else { sign }),
            ]);
        }
        mapping
    }

    /// Four numbers of each vertex, as a vector and one more.
    #[simd]
    pub fn interpolated(&self, _simd: S, values: &[[f32; 4]]) -> (Vec3s<S>, Floats<S>) {
        let ([a, b, c], mut mixed) = (self.at_corners(values), [self.weights[0]; 4]);
        for (at, mixed) in mixed.iter_mut().enumerate() {
            *mixed = a[at] + (b[at] - a[at]) * self.weights[1] + (c[at] - a[at]) * self.weights[2];
        }
        (Vec3s::new(mixed[0], mixed[1], mixed[2]), mixed[3])
    }

    #[inline(always)]
    fn at_corners<const N: usize>(&self, values: &[[f32; N]]) -> [[Floats<S>; N]; 3] {
        let mut corners = [[self.weights[0]; N]; 3];
        for lane in 0..LANES {
            for (corner, vertex) in
                corners.iter_mut().zip(self.instance.mesh.triangles[self.triangles[lane] as usize])
            {
                for (field, value) in corner.iter_mut().zip(values[vertex as usize]) {
                    field[lane] = value;
                }
            }
        }
        corners
    }

    #[inline(always)]
    fn chart(&self, [a, b, c]: [[Floats<S>; 2]; 3], gradients: &[Vec3s<S>; 2]) -> Chart<S> {
        Chart {
            u: self.coordinate([a[0], b[0], c[0]], gradients),
            v: self.coordinate([a[1], b[1], c[1]], gradients),
        }
    }

    /// How far the nearest edge is, in widths of the patch.
    #[inline(always)]
    pub fn edge_distance(&self, patch: &Patch<S>) -> Floats<S> {
        let [second, third] = self.gradients();
        let mut nearest = floats(second.simd(), f32::MAX);
        for (weight, gradient) in self.weights.into_iter().zip([second + third, second, third]) {
            let squared = weight * weight / patch.extent_squared(gradient);
            nearest = squared.simd_lt(nearest).select(squared, nearest);
        }
        nearest.sqrt()
    }

    #[inline(always)]
    fn in_mesh(&self) -> Vec3s<S> {
        self.corners[0].position + self.sides[0] * self.weights[1] + self.sides[1] * self.weights[2]
    }

    /// Those of the second and the third weight.
    #[inline(always)]
    fn gradients(&self) -> [Vec3s<S>; 2] {
        // Scaling first keeps the products in range for very large and very small triangles.
        let across = self.spanned * self.spanned.magnitude().recip();
        let across = across * across.dot(self.spanned).recip();
        [
            self.instance.normal_in_layout(self.sides[1].cross(across)),
            self.instance.normal_in_layout(across.cross(self.sides[0])),
        ]
    }

    #[inline(always)]
    fn coordinate(&self, [a, b, c]: [Floats<S>; 3], [second, third]: &[Vec3s<S>; 2]) -> Coordinate<S> {
        let (to_b, to_c) = (b - a, c - a);
        let value = a + to_b * self.weights[1] + to_c * self.weights[2];
        Coordinate { value, gradient: *second * to_b + *third * to_c }
    }
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn new([x, y, z, normal_x, normal_y, normal_z, u, v]: [Floats<S>; LANES]) -> Self {
        Self { position: Vec3s::new(x, y, z), normal: Vec3s::new(normal_x, normal_y, normal_z), uv: [u, v] }
    }

    /// From a point below this corner's tangent plane up to it (Hanika, "Hacking the Shadow Terminator", 2021).
    #[inline(always)]
    fn rise(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.normal * (self.position - point).dot(self.normal).max(0.0)
    }
}

#[inline(always)]
fn corners_of<S: Simd>(mesh: &Mesh, triangles: Ints<S>) -> [Corner<S>; 3] {
    let simd = triangles.simd;
    let vertices: &[[f32; LANES]] = bytemuck::cast_slice(&mesh.vertices);
    if triangles.simd_eq(triangles[0]).all_true() {
        let [a, b, c] = mesh.triangles[triangles[0] as usize];
        return [
            spread(simd, &vertices[a as usize]),
            spread(simd, &vertices[b as usize]),
            spread(simd, &vertices[c as usize]),
        ];
    }
    let mut records = [[&vertices[0]; LANES]; 3];
    for lane in 0..LANES {
        for (corner, vertex) in mesh.triangles[triangles[lane] as usize].into_iter().enumerate() {
            records[corner][lane] = &vertices[vertex as usize];
        }
    }
    let [a, b, c] = records;
    [Corner::new(transpose(simd, a)), Corner::new(transpose(simd, b)), Corner::new(transpose(simd, c))]
}

#[inline(always)]
fn spread<S: Simd>(simd: S, vertex: &[f32; LANES]) -> Corner<S> {
    let mut fields = [floats(simd, 0.0); LANES];
    for (field, &value) in fields.iter_mut().zip(vertex) {
        *field = floats(simd, value);
    }
    Corner::new(fields)
}
