//! Rays against a whole world.

use glam::Vec3Swizzles;

use super::bvh::{Bvh, Item, Slabs, Stack, Walk};
use super::light_buffers::LightBuffers;
use super::mesh::{MeshBvh, MeshScratch};
use super::padded_box::{PaddedBox, padded_bounds};
use super::query::Target;
use super::{
    DeltaLight, Hits, Instance, InstanceTable, PerMesh, PlacedGeometry, Query, QueryKind, Rays, Solid,
};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Bounds, Level, Vec3};

/// Up to this many instances are quicker to test one after another than through a tree.
const FEW_INSTANCES: usize = 24;
/// An instance whose box has this share of the surface of the whole scene's is met by so many rays that a tree cannot help.
const LARGE: f64 = 0.1;
/// How many leaves wide a beam through the tree may be, on each side of its first ray.
const BEAM_WIDTH: f32 = 3.0;

/// A layout with the trees that rays need. Meshes keep theirs for as long as they stay in render space.
#[derive(Default)]
pub struct SceneBvh {
    pub table: InstanceTable,
    pub bottom_levels: PerMesh<MeshBvh>,
    /// The instances that every ray is tested against: the endless and the large ones, or all if they are few.
    pub listed: Vec<usize>,
    /// For each instance, unless it is endless or quicker to test than its box.
    padded_boxes: Vec<Option<PaddedBox>>,
    has_padded_boxes: bool,
    /// The other instances, in the order of the tree's leaves.
    pub sorted: Vec<Item>,
    pub top_level: Bvh,
    pub(super) light_buffers: LightBuffers,
}

/// One thread's memory for tracing.
#[derive(Default)]
pub struct TraversalScratch {
    instances: Stack,
    triangles: Box<MeshScratch>,
}

impl SceneBvh {
    /// Builds what rays need in the current layout.
    pub fn prepare(&mut self, level: Level, workers: &Workers) {
        self.bottom_levels.update(&self.table, workers, |mesh| MeshBvh::build(mesh, level, workers));
        let instances = &self.table.instances;
        let surface = |bounds: Bounds| bounds.size().dot(bounds.size().yzx());
        let least = LARGE
            * surface(
                instances.iter().filter_map(|instance| instance.bounds).fold(Bounds::EMPTY, Bounds::union),
            );
        let is_large = |instance: &Instance| instance.bounds.is_some_and(|bounds| surface(bounds) >= least);
        let are_large_few =
            instances.iter().filter(|instance| is_large(instance)).count() <= FEW_INSTANCES / 2;
        self.light_buffers.clear();
        self.listed.clear();
        self.sorted.clear();
        for (index, instance) in instances.iter().enumerate() {
            match padded_bounds(instance)
                .filter(|_| instances.len() > FEW_INSTANCES && !(are_large_few && is_large(instance)))
            {
                Some(bounds) => {
                    self.sorted.push(Item::new(index, bounds.min.as_vec3(), bounds.max.as_vec3()))
                }
                None => self.listed.push(index),
            }
        }
        self.padded_boxes.clear();
        let is_cheap = |instance: &Instance| matches!(&instance.geometry, PlacedGeometry::Primitive(solid) if !solid.is_costly());
        self.padded_boxes.extend(
            instances.iter().map(|instance| {
                padded_bounds(instance).filter(|_| !is_cheap(instance)).map(PaddedBox::around)
            }),
        );
        self.has_padded_boxes = self.padded_boxes.iter().any(Option::is_some);
        if !self.sorted.is_empty() {
            self.top_level.build(&mut self.sorted, 1, level, workers);
        }
    }

    /// Then builds what speeds up [`QueryKind::ToDeltaLight`] for these lights, in a picture of so many samples.
    pub fn prepare_lamps(
        &mut self,
        lights: impl Iterator<Item = DeltaLight>,
        samples: u64,
        workers: &Workers,
    ) {
        self.light_buffers.choose(&self.table, &self.listed, lights, samples);
        self.light_buffers.fill(&self.table, &self.bottom_levels, workers);
    }

    /// The memory of all trees, with their copies of the triangles.
    pub fn bytes(&self) -> usize {
        self.top_level.bytes() + self.bottom_levels.all().map(MeshBvh::bytes).sum::<usize>()
    }

    /// The first hit of each active ray, no farther than `t_max`.
    #[inline(always)]
    pub fn nearest<S: Simd>(
        &self,
        rays: &Rays<S>,
        t_max: Floats<S>,
        active: Mask<S>,
        cull: bool,
        traversal: &mut TraversalScratch,
    ) -> Hits<S> {
        let mut query = [Query::new(*rays, t_max, active)];
        self.trace(t_max.simd, &mut query, QueryKind::ClosestHit { cull }, traversal);
        query[0].hits
    }

    /// The share of light that gets as far as `t_max` along each active ray; 0 in the other lanes.
    #[inline(always)]
    pub fn transmission<S: Simd>(
        &self,
        rays: &Rays<S>,
        t_max: Floats<S>,
        active: Mask<S>,
        through_glass: bool,
        traversal: &mut TraversalScratch,
    ) -> Floats<S> {
        let mut query = [Query::new(*rays, t_max, active)];
        self.trace(t_max.simd, &mut query, QueryKind::Transmittance { through_glass }, traversal);
        query[0].share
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
        if self.has_padded_boxes {
            for query in &mut *queries {
                query.inv_dir = query.rays.inv_dir();
            }
        }
        for &instance in &self.listed {
            self.meet(simd, instance, queries, kind, &mut traversal.triangles);
        }
        if !self.sorted.is_empty() {
            for query in queries {
                self.walk_tree(simd, query, kind, traversal);
            }
        }
    }

    #[simd]
    fn walk_tree<S: Simd>(
        &self,
        simd: S,
        query: &mut Query<S>,
        kind: QueryKind,
        traversal: &mut TraversalScratch,
    ) {
        let (slabs, rays) = (Slabs::new(&self.top_level, &query.rays), query.rays);
        let (met, exit) = slabs.meet_whole(&self.top_level, query.hits.distance);
        let mut waiting = LaneSet::of(met & query.active());
        while let Some(leader) = waiting.first() {
            let group =
                slabs.in_octant_of(leader) & self.top_level.coherent_with(&rays, leader, exit, BEAM_WIDTH);
            let group = LaneSet(LaneSet::of(group).0 & waiting.0 | 1 << leader);
            waiting.remove(group);
            let group = group.mask(simd);
            let beam = slabs.beam_around(leader, group);
            // A fixed order multiplies shares alike however the rays were grouped.
            let mut walk = Walk::new(
                &self.top_level,
                matches!(kind, QueryKind::ClosestHit { .. }),
                &mut traversal.instances,
            );
            let mut farthest = only(group, query.hits.distance).reduce_max();
            while farthest > 0.0
                && let Some(leaf) = walk.next_leaf(simd, &beam, farthest)
            {
                let (node, slot) = walk.last_box();
                let t_max = query.hits.distance;
                let inside = group & query.active() & slabs.meet(&beam, node, slot, t_max);
                if inside.any_true() {
                    query.hits.distance = only(inside, t_max);
                    let instance = self.sorted[leaf.first].index();
                    self.meet(simd, instance, std::slice::from_mut(query), kind, &mut traversal.triangles);
                    query.hits.distance = inside.select(query.hits.distance, t_max);
                    farthest = only(group, query.hits.distance).reduce_max();
                }
            }
        }
    }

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
        let target = kind.target(index, instance);
        match (&instance.geometry, self.padded_boxes[index], self.bottom_levels.of(index)) {
            // The commonest shapes get loops of their own.
            (&PlacedGeometry::Primitive(plane @ Solid::Plane { normal, offset }), ..) => {
                if !matches!(kind, QueryKind::ToDeltaLight(light) if start_on_its_side(simd, light, normal, offset, queries))
                {
                    meet_solid(&plane, None, &target, queries);
                }
            }
            (&PlacedGeometry::Primitive(sphere @ Solid::Sphere { .. }), ..) => {
                meet_solid(&sphere, None, &target, queries)
            }
            (PlacedGeometry::Primitive(solid), padded_box, _) => {
                meet_solid(solid, padded_box, &target, queries)
            }
            (PlacedGeometry::Mesh(placed), Some(padded_box), Some(mesh_bvh)) => {
                for first in 0..queries.len() {
                    // Most rays pass most meshes by, and should not pay for the call.
                    if padded_box.met_by(&queries[first]).0.any_true() {
                        let buffer = match kind {
                            QueryKind::ToDeltaLight(light) => self.light_buffers.of(light, index),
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
            (PlacedGeometry::Mesh(_), ..) => unreachable!("every mesh gets its box and its BVH in `prepare`"),
        }
    }
}

/// Whether all rays start on the light's side of a plane, as they do in a room.
#[inline(always)]
fn start_on_its_side<S: Simd>(
    simd: S,
    light: DeltaLight,
    normal: Vec3,
    offset: f32,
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
fn meet_solid<S: Simd>(
    solid: &Solid,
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
        if let Some(intersection) = solid.cross(&query.rays, active, target.cull) {
            query.record(target, intersection.lanes, intersection.distance, None);
        }
    }
}
