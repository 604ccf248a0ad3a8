//! Rays against a whole scene.

use super::cones::ListedSet;
use super::hits::Hits;
use super::instance_tracer::InstanceTracer;
use super::mesh::{MeshScratch, MeshTracer};
use super::query::{Query, QueryKind, Selection};
use super::top_level::{self, TopLevelScratch};
use super::tracer::{Patience, Tracer};
use crate::geometry::Rays;
use crate::math::lanes::*;

/// What one call counts for, toward asking whether to stop.
const TRACE_WORK: u64 = 2048;
/// So many scattered rays wait for those of the next mesh. More are traced at once, so that their hits shorten them.
const FEW_RAYS: usize = 16;

/// One thread's memory for tracing.
#[derive(Default)]
pub struct TraversalScratch {
    pub(super) top_level: Box<TopLevelScratch>,
    pub(super) meshes: Box<MeshScratch>,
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
    #[inline(always)]
    pub fn trace<S: Simd>(
        &self,
        simd: S,
        queries: &mut [Query<S>],
        kind: QueryKind,
        traversal: &mut TraversalScratch,
    ) {
        self.trace_among(simd, queries, (kind, ListedSet::ALL), traversal);
    }

    /// The same for rays that are known to miss the other listed instances.
    #[simd]
    pub fn trace_among<S: Simd>(
        &self,
        simd: S,
        queries: &mut [Query<S>],
        (kind, listed): (QueryKind, ListedSet),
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
        let TraversalScratch { top_level, meshes, patience } = traversal;
        let mut tracer = InstanceTracer { tracer: *self, kind, meshes: MeshTracer::new(meshes), patience };
        for (_, &instance) in scene.listed.iter().enumerate().filter(|(place, _)| listed.contains(*place)) {
            tracer.meet(
                simd,
                instance,
                queries,
                Selection { queries: 0..queries.len(), lanes: LaneSet::ALL },
            );
            tracer.meshes.flush_over(simd, FEW_RAYS, queries);
        }
        if !scene.sorted.is_empty() {
            top_level::trace(simd, &mut tracer, queries, top_level);
        }
        tracer.meshes.flush_over(simd, 0, queries);
    }
}
