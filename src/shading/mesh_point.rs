//! Interpolating the attributes of a mesh's vertices at eight points of its triangles.

use glam::Vec4;

use super::texturing::TextureMapping;
use super::triangle_lanes::TriangleLanes;
use crate::geometry::{PixelFootprint, Rays, SurfaceCoordinate, TextureProjection, UvCoordinates};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::PlacedMesh;

/// What it gives is in render space.
pub struct MeshPoint<'a, S: Simd> {
    pub placed: &'a PlacedMesh,
    pub triangles: &'a TriangleLanes<S>,
    pub barycentrics: [Floats<S>; 3],
}

impl<'a, S: Simd> MeshPoint<'a, S> {
    /// Where rays meet the triangles, as Möller and Trumbore find it (1997). A ray that passes outside its triangle gets a
    /// point of the edge.
    #[inline(always)]
    pub fn new(placed: &'a PlacedMesh, triangles: &'a TriangleLanes<S>, rays: &Rays<S>) -> Self {
        let (rays, [to_second, to_third]) = (placed.transform.rays_to_object(rays), triangles.sides());
        let swept = (rays.origin - triangles.corners[0].position).cross(rays.direction);
        let per_area = triangles.area_normal.dot(rays.direction).recip();
        let second = saturate(-to_third.dot(swept) * per_area);
        let third = saturate(to_second.dot(swept) * per_area).min(-second + 1.0);
        Self { placed, triangles, barycentrics: [-second - third + 1.0, second, third] }
    }

    #[inline(always)]
    fn in_object_space(&self) -> Vec3s<S> {
        let [to_second, to_third] = self.triangles.sides();
        self.triangles.corners[0].position
            + to_second * self.barycentrics[1]
            + to_third * self.barycentrics[2]
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3s<S> {
        self.placed.transform.vector_to_render(self.in_object_space()) + self.placed.transform.position
    }

    /// The file's normals, interpolated to a unit vector, or the triangle's own where it has none.
    #[inline(always)]
    pub fn normal(&self) -> Vec3s<S> {
        let ([a, b, c], [first, second, third]) = (&self.triangles.corners, self.barycentrics);
        let normal = a.normal * first + b.normal * second + c.normal * third;
        self.placed.transform.normal_to_render(normal).unit_or(self.triangles.front)
    }

    /// From the flat triangle up to the curved surface that its normals describe.
    #[inline(always)]
    pub fn terminator_offset(&self) -> Vec3s<S> {
        let ([a, b, c], [first, second, third], point) =
            (&self.triangles.corners, self.barycentrics, self.in_object_space());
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
        let (mesh, gradients, [a, b, c]) =
            (&self.placed.mesh, self.triangles.gradients(self.placed), &self.triangles.corners);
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
        let point = self.in_object_space() + self.placed.mesh.origin.as_vec3();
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
                let colours = self.triangles.indices.to_array().map(of_point);
                let rgb = [0, 1, 2].map(|channel| colours.map(|colour| colour[channel]));
                (Vec3s::load(simd, &rgb), floats(simd, 1.0))
            }
            Some(facing) if self.placed.mesh.colours.is_empty() => {
                let grey = facing.depth_cue(self.in_object_space());
                (Vec3s::new(grey, grey, grey), floats(simd, 1.0))
            }
            _ => self.interpolated(simd, &self.placed.mesh.colours),
        }
    }

    /// Four numbers of each vertex, as a vector and one more.
    #[simd]
    fn interpolated(&self, simd: S, values: &[[f32; 4]]) -> (Vec3s<S>, Floats<S>) {
        // Each point's numbers are mixed side by side, which leaves one set of them to transpose.
        let ([_, second, third], mut mixed) = (self.barycentrics, [[0.0; LANES]; LANES]);
        for (lane, mixed) in mixed.iter_mut().enumerate() {
            let [a, b, c] = self.placed.vertices_of(self.triangles.indices[lane] as usize);
            let [a, b, c] =
                [Vec4::from(values[a as usize]), values[b as usize].into(), values[c as usize].into()];
            (a + (b - a) * second[lane] + (c - a) * third[lane]).write_to_slice(mixed);
        }
        let [x, y, z, last, ..] = transpose(simd, mixed.each_ref());
        (Vec3s::new(x, y, z), last)
    }

    #[inline(always)]
    fn at_corners(&self, values: &[[f32; 2]]) -> [[Floats<S>; 2]; 3] {
        let mut corners = [[self.barycentrics[0]; 2]; 3];
        for lane in 0..LANES {
            for (corner, vertex) in
                corners.iter_mut().zip(self.placed.vertices_of(self.triangles.indices[lane] as usize))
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
        let [second, third] = self.triangles.gradients(self.placed);
        let mut nearest = floats(second.simd(), f32::MAX);
        for (weight, gradient) in self.barycentrics.into_iter().zip([second + third, second, third]) {
            let squared = weight * weight / footprint.extent_squared(gradient);
            nearest = squared.simd_lt(nearest).select(squared, nearest);
        }
        nearest.sqrt()
    }

    #[inline(always)]
    fn coordinate(&self, [a, b, c]: [Floats<S>; 3], [second, third]: &[Vec3s<S>; 2]) -> SurfaceCoordinate<S> {
        let (to_b, to_c) = (b - a, c - a);
        let value = a + to_b * self.barycentrics[1] + to_c * self.barycentrics[2];
        SurfaceCoordinate { value, gradient: *second * to_b + *third * to_c }
    }
}
