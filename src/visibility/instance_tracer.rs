//! Rays against one instance after another.

use super::mesh::MeshTracer;
use super::padded_box::PaddedBox;
use super::query::{PlacedLight, Query, QueryKind, Selection, Target};
use super::table::PlacedGeometry;
use super::tracer::{Patience, Tracer};
use crate::geometry::primitive::{Intersect, PlacedPlane, PlacedSurface};
use crate::math::lanes::*;

/// Takes one slice of queries to each instance that it may meet.
pub struct InstanceTracer<'a> {
    pub tracer: Tracer<'a>,
    pub kind: QueryKind,
    pub meshes: MeshTracer<'a>,
    pub patience: &'a mut Patience,
}

impl InstanceTracer<'_> {
    /// Records where the selected rays meet a primitive. Their hits on a mesh are certain only once `meshes` is flushed.
    #[inline(always)]
    pub fn meet<S: Simd>(&mut self, simd: S, index: usize, queries: &mut [Query<S>], selection: Selection) {
        let (scene, kind) = (self.tracer.scene_bvh, self.kind);
        let instance = &scene.table.instances[index];
        let Some(target) = kind.target(index, &instance.properties) else { return };
        match (&instance.geometry, scene.padded_boxes[index], scene.bottom_levels.of(index)) {
            (PlacedGeometry::Primitive(placed), padded_box, _) => {
                let (queries, lanes) = (&mut queries[selection.queries], selection.lanes.mask(simd));
                match (placed.untransformed(), kind) {
                    (Some(PlacedSurface::Plane(plane)), QueryKind::ToDeltaLight(light))
                        if start_on_its_side(simd, light, plane, queries) => {}
                    // The commonest shapes get loops of their own.
                    (Some(&PlacedSurface::Plane(plane)), _) => {
                        meet_primitive(&plane, None, &target, queries, lanes)
                    }
                    (Some(&PlacedSurface::Sphere(sphere)), _) => {
                        meet_primitive(&sphere, None, &target, queries, lanes)
                    }
                    _ => meet_primitive(placed, padded_box, &target, queries, lanes),
                }
            }
            (PlacedGeometry::Mesh(placed), Some(padded_box), Some(mesh_bvh)) => {
                for first in selection.queries.clone() {
                    // Most rays pass most meshes by, and should not pay for the call.
                    if padded_box.met_by(&queries[first]).0.any_true() {
                        let buffer = match kind {
                            QueryKind::ToDeltaLight(light) => scene.light_buffers.of(light.index, index),
                            _ => None,
                        };
                        let rest = Selection { queries: first..selection.queries.end, ..selection };
                        return self.meshes.trace(
                            simd,
                            (mesh_bvh, placed, padded_box),
                            (&target, buffer),
                            queries,
                            rest,
                        );
                    }
                }
            }
            (PlacedGeometry::Mesh(_), ..) => {
                unreachable!("every mesh gets its box and its BVH before rays are traced")
            }
        }
    }
}

/// Whether all rays start on the light's side of a plane, as they do in a room.
#[inline(always)]
fn start_on_its_side<S: Simd>(
    simd: S,
    light: PlacedLight,
    plane: &PlacedPlane,
    queries: &[Query<S>],
) -> bool {
    let mut beyond = first_lanes(simd, 0);
    for query in queries {
        beyond |= query.active() & light.is_across(plane, query.rays.origin);
    }
    !beyond.any_true()
}

#[inline(always)]
fn meet_primitive<S: Simd>(
    primitive: &impl Intersect,
    padded_box: Option<PaddedBox>,
    target: &Target,
    queries: &mut [Query<S>],
    lanes: Mask<S>,
) {
    for query in queries {
        let mut active = query.active() & lanes;
        if let Some(padded_box) = padded_box {
            active &= padded_box.met_by(query).0;
            if !active.any_true() {
                continue;
            }
        }
        if let Some((hit, faces)) =
            primitive.intersect_faces((&query.rays, query.hits.distance), active, target.cull)
        {
            query.record(target, hit.lanes & active, hit.distance, faces);
        }
    }
}
