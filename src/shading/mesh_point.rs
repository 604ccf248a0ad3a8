//! What the values at a mesh's vertices come to at eight points of its triangles.

use super::chart::{Chart, Coordinate, Patch};
use super::facets::Facets;
use super::maps::Mapping;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::PlacedMesh;

/// What it gives is in the layout's space.
pub struct MeshPoint<'a, S: Simd> {
    pub placed: &'a PlacedMesh,
    pub triangles: Ints<S>,
    pub facets: &'a Facets<S>,
}

impl<S: Simd> MeshPoint<'_, S> {
    /// The unit normal by the triangle's winding.
    #[inline(always)]
    pub fn face(&self) -> Vec3s<S> {
        self.placed
            .normal_to_render(self.facets.spanned)
            .unit_or(Vec3s::splat(self.facets.spanned.simd(), Vec3::Z))
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3s<S> {
        self.placed.vector_to_render(self.facets.point()) + self.placed.position
    }

    /// The file's normals, interpolated to a unit vector, or `face` where it has none.
    #[inline(always)]
    pub fn normal(&self, face: Vec3s<S>) -> Vec3s<S> {
        let ([a, b, c], [first, second, third]) = (&self.facets.corners, self.facets.weights);
        let normal = a.normal * first + b.normal * second + c.normal * third;
        self.placed.normal_to_render(normal).unit_or(face)
    }

    /// From the flat triangle up to the curved surface that its normals describe.
    #[inline(always)]
    pub fn bulge(&self) -> Vec3s<S> {
        let ([a, b, c], [first, second, third], point) =
            (&self.facets.corners, self.facets.weights, self.facets.point());
        let is_curved = ((a.normal - b.normal).magnitude() + (a.normal - c.normal).magnitude()).simd_gt(0.0);
        let bulge = a.rise(point) * first + b.rise(point) * second + c.rise(point) * third;
        self.placed.vector_to_render(bulge).only(is_curved)
    }

    #[inline(always)]
    pub fn mapping(&self, normal: Vec3s<S>, patch: Patch<S>, lanes: Mask<S>) -> Mapping<S> {
        let (mesh, gradients, [a, b, c]) = (&self.placed.mesh, self.gradients(), &self.facets.corners);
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
            let up = normal.cross(self.placed.vector_to_render(tangent)).unit_or(Vec3s::zero(sign.simd));
            mapping.axes = Some([
                up.cross(normal),
                up.times_sign_of(if self.placed.is_mirrored { -sign } else { sign }),
            ]);
        }
        mapping
    }

    /// Four numbers of each vertex, as a vector and one more.
    #[simd]
    pub fn interpolated(&self, _simd: S, values: &[[f32; 4]]) -> (Vec3s<S>, Floats<S>) {
        let ([a, b, c], mut mixed) = (self.at_corners(values), [self.facets.weights[0]; 4]);
        for (at, mixed) in mixed.iter_mut().enumerate() {
            *mixed =
                a[at] + (b[at] - a[at]) * self.facets.weights[1] + (c[at] - a[at]) * self.facets.weights[2];
        }
        (Vec3s::new(mixed[0], mixed[1], mixed[2]), mixed[3])
    }

    #[inline(always)]
    fn at_corners<const N: usize>(&self, values: &[[f32; N]]) -> [[Floats<S>; N]; 3] {
        let mut corners = [[self.facets.weights[0]; N]; 3];
        for lane in 0..LANES {
            for (corner, vertex) in
                corners.iter_mut().zip(self.placed.mesh.triangles[self.triangles[lane] as usize])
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
        for (weight, gradient) in self.facets.weights.into_iter().zip([second + third, second, third]) {
            let squared = weight * weight / patch.extent_squared(gradient);
            nearest = squared.simd_lt(nearest).select(squared, nearest);
        }
        nearest.sqrt()
    }

    /// Those of the second and the third weight.
    #[inline(always)]
    fn gradients(&self) -> [Vec3s<S>; 2] {
        let sides = self.facets.sides();
        // Scaling first keeps the products in range for very large and very small triangles.
        let across = self.facets.spanned.near_unit();
        let across = across * across.dot(self.facets.spanned).recip();
        [
            self.placed.normal_to_render(sides[1].cross(across)),
            self.placed.normal_to_render(across.cross(sides[0])),
        ]
    }

    #[inline(always)]
    fn coordinate(&self, [a, b, c]: [Floats<S>; 3], [second, third]: &[Vec3s<S>; 2]) -> Coordinate<S> {
        let (to_b, to_c) = (b - a, c - a);
        let value = a + to_b * self.facets.weights[1] + to_c * self.facets.weights[2];
        Coordinate { value, gradient: *second * to_b + *third * to_c }
    }
}
