//! Where on their surfaces eight hits lie.

use super::context::ShadingContext;
use super::surface_finder::InstanceHits;
use super::triangle_lanes::TriangleLanes;
use crate::geometry::Rays;
use crate::geometry::primitive::Intersect;
use crate::math::lanes::*;
use crate::visibility::{Hits, InstanceTable, PlacedGeometry};

pub struct SurfaceLocation<S: Simd> {
    /// The weights of a triangle's second and third corner. They are 0 on a primitive.
    pub barycentrics: [Floats<S>; 2],
    pub uv: [Floats<S>; 2],
}

impl ShadingContext {
    #[simd]
    pub fn locate<S: Simd>(
        &self,
        simd: S,
        table: &InstanceTable,
        rays: &Rays<S>,
        hits: &Hits<S>,
    ) -> SurfaceLocation<S> {
        let (zero, mut waiting) = (floats(simd, 0.0), LaneSet::of(hits.found()));
        let (mut found, mut triangles) = ([zero; 4], TriangleLanes::blank(simd));
        while let Some(lane) = waiting.first() {
            let hits = InstanceHits::new(rays, hits, lane);
            waiting.remove(LaneSet::of(hits.lanes));
            let own = match &table.instances[hits.instance].geometry {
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
                    triangles.gather(placed, hits.triangles);
                    triangles.intersect(&placed.transform.rays_to_object(rays));
                    let ([a, b, c], [first, second, third]) = (&triangles.corners, triangles.barycentrics);
                    let u = a.uv[0] * first + b.uv[0] * second + c.uv[0] * third;
                    [second, third, u, a.uv[1] * first + b.uv[1] * second + c.uv[1] * third]
                }
            };
            for (found, own) in found.iter_mut().zip(own) {
                *found = hits.lanes.select(own, *found);
            }
        }
        SurfaceLocation { barycentrics: [found[0], found[1]], uv: [found[2], found[3]] }
    }
}
