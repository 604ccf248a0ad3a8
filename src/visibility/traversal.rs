//! Rays against a whole scene.

use super::bvh::{Slabs, Stack, Walk};
use super::hits::Hits;
use super::mesh::MeshScratch;
use super::padded_box::PaddedBox;
use super::query::{PlacedLight, Query, QueryKind, Target};
use super::scene_bvh::SceneBvh;
use super::table::PlacedGeometry;
use super::tracer::{Patience, Tracer};
use crate::geometry::Rays;
use crate::geometry::primitive::{Intersect, PlacedPlane, PlacedSurface};
use crate::math::Vec3;
use crate::math::lanes::*;

/// How many leaves wide a beam through the top level may be, on each side of its first ray.
const BEAM_WIDTH: f32 = 3.0;
/// What one call and one instance count for, toward asking whether to stop.
const TRACE_WORK: u64 = 2048;
const INSTANCE_WORK: u64 = 128;

/// One thread's memory for tracing.
#[derive(Default)]
pub struct TraversalScratch {
    pub(super) instances: Stack,
    pub(super) triangles: Box<MeshScratch>,
    pub(super) patience: Patience,
}

impl Tracer<'_> {
    /// The first hit of each active ray, no farther than `t_max`.
    #[inline(always)]
    pub fn closest_hits<S: Simd>(
        &self,
        (rays, t_max): (&Rays<S>, Floats<S>),
        active: Mask<S>,
        kind: QueryKind,
        traversal: &mut TraversalScratch,
    ) -> Hits<S> {
        let mut query = [Query::new(*rays, t_max, active)];
        self.trace(t_max.simd, &mut query, kind, traversal);
        query[0].hits
    }

    /// Answers some queries, one instance after another. The more they are, the more work they can share.
    #[simd]
    pub fn trace<S: Simd>(
        &self,
        simd: S,
        queries: &mut [Query<S>],
        kind: QueryKind,
        traversal: &mut TraversalScratch,
    ) {
        let scene = self.scene_bvh;
        if self.gives_up(TRACE_WORK + scene.table.triangles / 64, &mut traversal.patience) {
            return;
        }
        if scene.has_padded_boxes {
            for query in &mut *queries {
                query.inv_dir = query.rays.inv_dir();
            }
        }
        for &instance in &scene.listed {
            scene.meet(simd, instance, queries, kind, &mut traversal.triangles);
        }
        if !scene.sorted.is_empty() {
            for query in queries {
                self.walk_top_level(simd, query, kind, traversal);
            }
        }
    }

    #[simd]
    fn walk_top_level<S: Simd>(
        &self,
        simd: S,
        query: &mut Query<S>,
        kind: QueryKind,
        traversal: &mut TraversalScratch,
    ) {
        let scene = self.scene_bvh;
        let rays = Rays { origin: query.rays.origin + scene.to_anchor, ..query.rays };
        let slabs = Slabs::padded(&scene.top_level, &rays, Vec3::splat(scene.top_level_padding));
        let (met, exit) = slabs.meet_whole(&scene.top_level, query.hits.distance);
        let mut waiting = LaneSet::of(met & query.active());
        while let Some(leader) = waiting.first() {
            let group =
                slabs.in_octant_of(leader) & scene.top_level.coherent_with(&rays, leader, exit, BEAM_WIDTH);
            let group = LaneSet(LaneSet::of(group).0 & waiting.0 | 1 << leader);
            waiting.remove(group);
            let group = group.mask(simd);
            let beam = slabs.beam_around(leader, group);
            // A fixed order multiplies transmittances alike however the rays were grouped.
            let mut walk = Walk::new(
                &scene.top_level,
                !matches!(kind, QueryKind::Transmittance { .. } | QueryKind::ToDeltaLight(_)),
                &mut traversal.instances,
            );
            let mut farthest = only(group, query.hits.distance).reduce_max();
            while farthest > 0.0
                && let Some(leaf) = walk.next_leaf(simd, &beam, farthest)
            {
                if self.gives_up(INSTANCE_WORK, &mut traversal.patience) {
                    return;
                }
                let (node, slot) = walk.last_box();
                let t_max = query.hits.distance;
                let inside = group & query.active() & slabs.meet(&beam, node, slot, t_max);
                if inside.any_true() {
                    query.hits.distance = only(inside, t_max);
                    let instance = scene.sorted[leaf.first].index();
                    scene.meet(simd, instance, std::slice::from_mut(query), kind, &mut traversal.triangles);
                    query.hits.distance = inside.select(query.hits.distance, t_max);
                    farthest = only(group, query.hits.distance).reduce_max();
                }
            }
        }
    }
}

impl SceneBvh {
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        simd: S,
        index: usize,
        queries: &mut [Query<S>],
        kind: QueryKind,
        scratch: &mut MeshScratch,
    ) {
        let instance = &self.table.instances[index];
        let Some(target) = kind.target(index, &instance.properties) else { return };
        match (&instance.geometry, self.padded_boxes[index], self.bottom_levels.of(index)) {
            (PlacedGeometry::Primitive(placed), padded_box, _) => match (placed.untransformed(), kind) {
                (Some(PlacedSurface::Plane(plane)), QueryKind::ToDeltaLight(light))
                    if start_on_its_side(simd, light, plane, queries) => {}
                // The commonest shapes get loops of their own.
                (Some(&PlacedSurface::Plane(plane)), _) => meet_primitive(&plane, None, &target, queries),
                (Some(&PlacedSurface::Sphere(sphere)), _) => meet_primitive(&sphere, None, &target, queries),
                _ => meet_primitive(placed, padded_box, &target, queries),
            },
            (PlacedGeometry::Mesh(placed), Some(padded_box), Some(mesh_bvh)) => {
                for first in 0..queries.len() {
                    // Most rays pass most meshes by, and should not pay for the call.
                    if padded_box.met_by(&queries[first]).0.any_true() {
                        let buffer = match kind {
                            QueryKind::ToDeltaLight(light) => self.light_buffers.of(light.index, index),
                            _ => None,
                        };
                        return mesh_bvh.trace(
                            simd,
                            (placed, padded_box),
                            buffer,
                            &target,
                            &mut queries[first..],
                            scratch,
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
    &PlacedPlane { normal, offset }: &PlacedPlane,
    queries: &[Query<S>],
) -> bool {
    let side = (normal.dot(light.position) - if light.is_sun { 0.0 } else { offset }).signum();
    let mut beyond = first_lanes(simd, 0);
    for query in queries {
        beyond |= query.active() & query.rays.origin.dot(normal * side).simd_le(offset * side);
    }
    !beyond.any_true()
}

#[inline(always)]
fn meet_primitive<S: Simd>(
    primitive: &impl Intersect,
    padded_box: Option<PaddedBox>,
    target: &Target,
    queries: &mut [Query<S>],
) {
    for query in queries {
        let mut active = query.active();
        if let Some(padded_box) = padded_box {
            active = padded_box.met_by(query).0;
            if !active.any_true() {
                continue;
            }
        }
        if let Some((hit, faces)) =
            primitive.intersect_faces((&query.rays, query.hits.distance), active, target.cull)
        {
            query.record(target, hit.lanes, hit.distance, faces);
        }
    }
}
