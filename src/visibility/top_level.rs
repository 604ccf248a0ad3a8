//! Rays through the top-level BVH.
//!
//! Coherent rays go as a *bundle* inside one beam, which may hold several queries. The others go one by one, in turns, so
//! that the meshes which they meet get them as one stream.

use arrayvec::ArrayVec;

use super::bvh::{BeamBounds, Descent, Lines, RAYS, Slabs, Stack, Walk};
use super::instance_tracer::InstanceTracer;
use super::query::{Query, QueryKind, Selection};
use crate::geometry::Rays;
use crate::math::Vec3;
use crate::math::lanes::*;

/// The rays of a query that stay within this many leaves' sides of one of them are coherent, if they are enough.
const GROUP_WIDTH: f32 = 3.0;
const SMALLEST_GROUP: usize = 4;
/// The same for the queries of a bundle. It is less, since each of them is tested against all that the beam meets.
const BUNDLE_WIDTH: f32 = 1.0;
/// What one instance counts for, toward asking whether to stop.
const INSTANCE_WORK: u64 = 128;

#[derive(bytemuck::Zeroable)]
pub struct TopLevelScratch {
    pub stack: Stack,
    lines: Lines,
    descent: Descent,
}

impl Default for Box<TopLevelScratch> {
    fn default() -> Self {
        bytemuck::zeroed_box()
    }
}

struct Bundle<S: Simd> {
    selection: Selection,
    bounds: BeamBounds<S>,
    octant: i32,
    /// Where its first ray starts and leaves the tree.
    lead: [Vec3; 2],
}

/// For each eight columns of the lines: the index of their query, and which of its lanes are scattered.
type Scattered = ArrayVec<(usize, LaneSet), { RAYS / LANES }>;

#[simd]
pub fn trace<S: Simd>(
    simd: S,
    tracer: &mut InstanceTracer<'_>,
    queries: &mut [Query<S>],
    scratch: &mut TopLevelScratch,
) {
    let (scene, mut bundle, mut scattered) = (tracer.tracer.scene_bvh, None::<Bundle<S>>, Scattered::new());
    let (tree, smallest) = (&scene.top_level, if has_fixed_order(tracer) { 1 } else { SMALLEST_GROUP });
    for index in 0..queries.len() {
        let query = &queries[index];
        let rays = Rays { origin: query.rays.origin + scene.to_anchor, ..query.rays };
        let slabs = Slabs::padded(tree, &rays, Vec3::splat(scene.top_level_padding));
        let (met, exit) = slabs.meet_whole(tree, query.hits.distance);
        let all = LaneSet::of(met & query.active());
        let mut waiting = all;
        while let Some(leader) = waiting.first() {
            let near = slabs.in_octant_of(leader)
                & rays.apart_from(leader, exit).simd_le(tree.leaf_side * GROUP_WIDTH);
            let group = LaneSet(LaneSet::of(near).0 & waiting.0 | 1 << leader);
            if group.size() < smallest {
                break;
            }
            waiting.remove(group);
            let (octant, lead) =
                (slabs.octants()[leader], [rays.origin.lane(leader), rays.at(exit).lane(leader)]);
            let lanes = if group == all { LaneSet::ALL } else { group };
            if let Some(bundle) = &mut bundle
                && (bundle.selection.queries.end, bundle.selection.lanes, bundle.octant)
                    == (index, LaneSet::ALL, octant)
                && lanes == LaneSet::ALL
                && (lead[0] - bundle.lead[0]).abs().max((lead[1] - bundle.lead[1]).abs()).max_element()
                    <= tree.leaf_side * BUNDLE_WIDTH
            {
                bundle.bounds.include(&slabs, group.mask(simd));
                bundle.selection.queries.end += 1;
                continue;
            }
            if let Some(bundle) = &bundle {
                walk(simd, tracer, queries, bundle, &mut scratch.stack);
            }
            let (selection, bounds) = (
                Selection { queries: index..index + 1, lanes },
                BeamBounds::new(&slabs, leader, group.mask(simd)),
            );
            bundle = Some(Bundle { selection, bounds, octant, lead });
        }
        if waiting.size() > 0 {
            if scattered.is_full() {
                descend(simd, tracer, queries, &std::mem::take(&mut scattered), scratch);
            }
            scratch.lines.put(scattered.len() * LANES, &slabs);
            scattered.push((index, waiting));
        }
    }
    if let Some(bundle) = &bundle {
        walk(simd, tracer, queries, bundle, &mut scratch.stack);
    }
    if !scattered.is_empty() {
        descend(simd, tracer, queries, &scattered, scratch);
    }
}

/// Transmittances must be multiplied in one order however the rays were grouped, so near instances cannot come first.
#[inline(always)]
fn has_fixed_order(tracer: &InstanceTracer<'_>) -> bool {
    tracer.tracer.scene_bvh.has_glass
        && matches!(
            tracer.kind,
            QueryKind::Transmittance { through_glass: true } | QueryKind::ToDeltaLight(_)
        )
}

#[simd]
fn walk<S: Simd>(
    simd: S,
    tracer: &mut InstanceTracer<'_>,
    queries: &mut [Query<S>],
    Bundle { selection, bounds, .. }: &Bundle<S>,
    stack: &mut Stack,
) {
    let (scene, beam, lanes) = (tracer.tracer.scene_bvh, bounds.beam(), selection.lanes.mask(simd));
    let mut walk = Walk::new(&scene.top_level, !has_fixed_order(tracer), stack);
    loop {
        let mut farthest = floats(simd, 0.0);
        for query in &queries[selection.queries.clone()] {
            farthest = farthest.max(query.hits.distance);
        }
        let farthest = only(lanes, farthest).reduce_max();
        if farthest == 0.0 || tracer.tracer.gives_up(INSTANCE_WORK, tracer.patience) {
            return;
        }
        let Some(leaf) = walk.next_leaf(simd, &beam, farthest) else { return };
        tracer.meet(simd, scene.sorted[leaf.first].index(), queries, selection.clone());
        tracer.meshes.flush_over(simd, RAYS / 2, queries);
    }
}

/// Takes each ray to its next instance, then finds all their hits there, and so on.
#[simd]
fn descend<S: Simd>(
    simd: S,
    tracer: &mut InstanceTracer<'_>,
    queries: &mut [Query<S>],
    scattered: &Scattered,
    TopLevelScratch { lines, descent, .. }: &mut TopLevelScratch,
) {
    let scene = tracer.tracer.scene_bvh;
    let (trees, mut t_max) = ([&scene.top_level; RAYS], [0.0; RAYS]);
    descent.start(
        (0..)
            .step_by(LANES)
            .zip(scattered)
            .flat_map(|(first, (_, lanes))| lanes.map(move |lane| first + lane)),
    );
    loop {
        for (first, &(index, _)) in (0..).step_by(LANES).zip(scattered) {
            let query = &queries[index];
            store(query.active().select(query.hits.distance, floats(simd, -1.0)), &mut t_max, first);
        }
        if !descent.advance(simd, (lines, &trees), &t_max, RAYS) {
            return;
        }
        for (ray, leaf) in descent.leaves() {
            if tracer.tracer.gives_up(INSTANCE_WORK, tracer.patience) {
                return;
            }
            let index = scattered[ray / LANES].0;
            let selection = Selection { queries: index..index + 1, lanes: LaneSet(1 << (ray % LANES)) };
            tracer.meet(simd, scene.sorted[leaf.first].index(), queries, selection);
        }
        tracer.meshes.flush_over(simd, LANES, queries);
    }
}
