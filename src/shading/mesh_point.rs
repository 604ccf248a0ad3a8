//! Interpolating the attributes of a mesh's vertices at eight points of its triangles.

use super::texturing::TextureMapping;
use super::triangle_lanes::TriangleLanes;
use crate::geometry::{PixelFootprint, SurfaceCoordinate, TextureProjection, UvCoordinates};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::PlacedMesh;

/// What it gives is in render space.
pub struct MeshPoint<'a, S: Simd> {
    pub placed: &'a PlacedMesh,
    pub indices: Ints<S>,
    pub triangles: &'a TriangleLanes<S>,
}

impl<S: Simd> MeshPoint<'_, S> {
    /// The unit normal by the triangle's winding.
    #[inline(always)]
    pub fn geometric_normal(&self) -> Vec3s<S> {
        self.placed
            .transform
            .normal_to_render(self.triangles.area_normal)
            .unit_or(Vec3s::splat(self.triangles.area_normal.simd(), Vec3::Z))
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3s<S> {
        self.placed.transform.vector_to_render(self.triangles.point()) + self.placed.transform.position
    }

    /// The file's normals, interpolated to a unit vector, or `geometric_normal` where it has none.
    #[inline(always)]
    pub fn normal(&self, geometric_normal: Vec3s<S>) -> Vec3s<S> {
        let ([a, b, c], [first, second, third]) = (&self.triangles.corners, self.triangles.barycentrics);
        let normal = a.normal * first + b.normal * second + c.normal * third;
        self.placed.transform.normal_to_render(normal).unit_or(geometric_normal)
    }

    /// From the flat triangle up to the curved surface that its normals describe.
    #[inline(always)]
    pub fn terminator_offset(&self) -> Vec3s<S> {
        let ([a, b, c], [first, second, third], point) =
            (&self.triangles.corners, self.triangles.barycentrics, self.triangles.point());
        let is_curved = ((a.normal - b.normal).magnitude() + (a.normal - c.normal).magnitude()).simd_gt(0.0);
        let terminator_offset = a.rise(point) * first + b.rise(point) * second + c.rise(point) * third;
        self.placed.transform.vector_to_render(terminator_offset).only(is_curved)
    }

    #[inline(always)]
    pub fn mapping(
        &self,
        normal: Vec3s<S>,
        footprint: PixelFootprint<S>,
        lanes: Mask<S>,
    ) -> TextureMapping<S> {
        let (mesh, gradients, [a, b, c]) = (&self.placed.mesh, self.gradients(), &self.triangles.corners);
        let mut mapping = TextureMapping::new(self.uv([a.uv, b.uv, c.uv], &gradients), footprint, lanes);
        if !mesh.second_uvs.is_empty() {
            mapping.second_uv = Some(self.uv(self.at_corners(&mesh.second_uvs), &gradients));
        }
        if !mesh.tangents.is_empty() {
            let (tangent, sign) = self.interpolated(lanes.token(), &mesh.tangents);
            let up =
                normal.cross(self.placed.transform.vector_to_render(tangent)).unit_or(Vec3s::zero(sign.simd));
            mapping.tangent_frame = Some([
                up.cross(normal),
                up.times_sign_of(if self.placed.transform.is_mirrored { -sign } else { sign }),
            ]);
        }
        mapping
    }

    #[inline(always)]
    pub fn projected(&self, projection: &TextureProjection) -> UvCoordinates<S> {
        let point = self.triangles.point() + self.placed.mesh.origin.as_vec3();
        projection.at(point.simd(), point).in_render_space(&self.placed.transform)
    }

    #[inline(always)]
    pub fn has_colours(&self) -> bool {
        self.placed.mesh.has_colours() || self.placed.mesh.is_bare_points()
    }

    /// The linear colour and the alpha, if it has colours. Bare points get a grey that fades with depth.
    #[simd]
    pub fn colour(&self, simd: S) -> (Vec3s<S>, Floats<S>) {
        match &self.placed.facing {
            Some(facing) if !self.placed.mesh.cloud.colours.is_empty() => {
                let of_point = |triangle: i32| {
                    self.placed.mesh.colour(triangle as usize >> facing.piece_bits()).unwrap_or_default()
                };
                let colours = self.indices.to_array().map(of_point);
                let rgb = [0, 1, 2].map(|channel| colours.map(|colour| colour[channel]));
                (Vec3s::load(simd, &rgb), floats(simd, 1.0))
            }
            Some(facing) if self.placed.mesh.colours.is_empty() => {
                let grey = facing.depth_cue(self.triangles.point());
                (Vec3s::new(grey, grey, grey), floats(simd, 1.0))
            }
            _ => self.interpolated(simd, &self.placed.mesh.colours),
        }
    }

    /// Four numbers of each vertex, as a vector and one more.
    #[simd]
    fn interpolated(&self, _simd: S, values: &[[f32; 4]]) -> (Vec3s<S>, Floats<S>) {
        let ([a, b, c], mut mixed) = (self.at_corners(values), [self.triangles.barycentrics[0]; 4]);
        for (at, mixed) in mixed.iter_mut().enumerate() {
            *mixed = a[at]
                + (b[at] - a[at]) * self.triangles.barycentrics[1]
                + (c[at] - a[at]) * self.triangles.barycentrics[2];
        }
        (Vec3s::new(mixed[0], mixed[1], mixed[2]), mixed[3])
    }

    #[inline(always)]
    fn at_corners<const N: usize>(&self, values: &[[f32; N]]) -> [[Floats<S>; N]; 3] {
        let mut corners = [[self.triangles.barycentrics[0]; N]; 3];
        for lane in 0..LANES {
            for (corner, vertex) in
                corners.iter_mut().zip(self.placed.vertices_of(self.indices[lane] as usize))
            {
                for (field, value) in corner.iter_mut().zip(values[vertex as usize]) {
                    field[lane] = value;
                }
            }
        }
        corners
    }

    #[inline(always)]
    fn uv(&self, [a, b, c]: [[Floats<S>; 2]; 3], gradients: &[Vec3s<S>; 2]) -> UvCoordinates<S> {
        UvCoordinates {
            u: self.coordinate([a[0], b[0], c[0]], gradients),
            v: self.coordinate([a[1], b[1], c[1]], gradients),
        }
    }

    /// How far the nearest edge is, in widths of the footprint.
    #[inline(always)]
    pub fn edge_distance(&self, footprint: &PixelFootprint<S>) -> Floats<S> {
        let [second, third] = self.gradients();
        let mut nearest = floats(second.simd(), f32::MAX);
        for (weight, gradient) in self.triangles.barycentrics.into_iter().zip([second + third, second, third])
        {
            let squared = weight * weight / footprint.extent_squared(gradient);
            nearest = squared.simd_lt(nearest).select(squared, nearest);
        }
        nearest.sqrt()
    }

    /// Those of the second and the third barycentric coordinate.
    #[inline(always)]
    fn gradients(&self) -> [Vec3s<S>; 2] {
        let sides = self.triangles.sides();
        // Scaling first keeps the products in range for very large and very small triangles.
        let across = self.triangles.area_normal.near_unit();
        let across = across * across.dot(self.triangles.area_normal).recip();
        [
            self.placed.transform.normal_to_render(sides[1].cross(across)),
            self.placed.transform.normal_to_render(across.cross(sides[0])),
        ]
    }

    #[inline(always)]
    fn coordinate(&self, [a, b, c]: [Floats<S>; 3], [second, third]: &[Vec3s<S>; 2]) -> SurfaceCoordinate<S> {
        let (to_b, to_c) = (b - a, c - a);
        let value = a + to_b * self.triangles.barycentrics[1] + to_c * self.triangles.barycentrics[2];
        SurfaceCoordinate { value, gradient: *second * to_b + *third * to_c }
    }
}
