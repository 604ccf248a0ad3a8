//! Where on their surfaces eight hits lie, and which way those face, for ray queries.

use super::context::ShadingContext;
use super::interaction::SurfaceInteraction;
use super::mesh_point::MeshPoint;
use super::options::Detail;
use super::surface_finder::InstanceHits;
use super::triangle_lanes::TriangleLanes;
use crate::geometry::Rays;
use crate::geometry::primitive::Intersect;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::{Hits, InstanceTable, PlacedGeometry};

pub struct SurfaceLocation<S: Simd> {
    /// The weights of a triangle's second and third corner. They are 0 on a primitive.
    pub barycentrics: [Floats<S>; 2],
    pub uv: [Floats<S>; 2],
    /// Both are on the side that the ray comes from.
    pub geometric_normal: Vec3s<S>,
    pub shading_normal: Vec3s<S>,
}

impl ShadingContext {
    /// `triangles` is kept from call to call, since neighbouring rays often hit the same ones.
    #[simd]
    pub fn locate<S: Simd>(
        &self,
        simd: S,
        table: &InstanceTable,
        (rays, hits): (&Rays<S>, &Hits<S>),
        triangles: &mut TriangleLanes<S>,
    ) -> SurfaceLocation<S> {
        let (zero, mut waiting) = (floats(simd, 0.0), LaneSet::of(hits.found()));
        let mut found = [zero; 4];
        let (mut geometric_normal, mut shading_normal, mut needs_shading) =
            (rays.direction, rays.direction, false);
        while let Some(lane) = waiting.first() {
            let hits = InstanceHits::new(rays, hits, lane);
            waiting.remove(LaneSet::of(hits.lanes));
            let instance = &table.instances[hits.instance];
            let material = &self.materials[instance.properties.material];
            needs_shading |= instance.mesh().is_none()
                || material.pattern.is_some()
                || Detail::Outline.needs_textures(material);
            let own = match &instance.geometry {
                PlacedGeometry::Primitive(placed) => {
                    let point = rays.at(hits.distance);
                    let uv = placed.uv(
                        &self.uv_projections[hits.instance],
                        point,
                        placed.normal(point, hits.triangles),
                    );
                    [zero, zero, uv.u.value, uv.v.value]
                }
                PlacedGeometry::Mesh(placed) => {
                    if !triangles.are(hits.instance, hits.triangles) {
                        triangles.gather((hits.instance, placed), hits.triangles);
                    }
                    let (point, front) = (MeshPoint::new(placed, triangles, rays), triangles.front);
                    let facing = front.times_sign_of(-front.dot(rays.direction));
                    let smooth = if placed.has_normals() { point.normal() } else { front };
                    geometric_normal = Vec3s::select(hits.lanes, facing, geometric_normal);
                    shading_normal =
                        Vec3s::select(hits.lanes, smooth.times_sign_of(smooth.dot(facing)), shading_normal);
                    let ([a, b, c], [first, second, third]) = (&triangles.corners, point.barycentrics);
                    let u = a.uv[0] * first + b.uv[0] * second + c.uv[0] * third;
                    [second, third, u, a.uv[1] * first + b.uv[1] * second + c.uv[1] * third]
                }
            };
            for (found, own) in found.iter_mut().zip(own) {
                *found = hits.lanes.select(own, *found);
            }
        }
        if needs_shading {
            let mut surface = SurfaceInteraction::blank(simd);
            self.find_surface(simd, table, Detail::Outline, (rays, hits), &mut surface);
            (geometric_normal, shading_normal) = (surface.geometric_normal, surface.shading_normal);
        }
        SurfaceLocation {
            barycentrics: [found[0], found[1]],
            uv: [found[2], found[3]],
            geometric_normal,
            shading_normal,
        }
    }
}
