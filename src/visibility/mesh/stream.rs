//! A stream of incoherent rays through a mesh, each against eight boxes or eight triangles at a time.

use super::mesh_bvh::MeshBvh;
use super::triangles::{ShearedRays, TriangleBlock};
use crate::geometry::{Intersection, Rays};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::bvh::{RAYS, Slabs, Stack, Sweep, Walk};
use crate::visibility::query::Target;
use crate::visibility::{NOTHING, Query};

/// The hits of this many leaves are gathered before any is ranked.
const PENDING: usize = 64;

/// One value for each ray, and room to store eight lanes from any ray's column.
type Row<T> = [T; RAYS + LANES];

#[derive(bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct RayStream {
    origins: [Row<f32>; 3],
    directions: [Row<f32>; 3],
    t_max: Row<f32>,
    /// The index of each one's query times eight, plus its lane.
    sources: Row<i32>,
    sheared: ShearedRays<RAYS>,
    best: [Rank; RAYS],
    pending: [LeafHits; PENDING],
    count: usize,
    sweep: Sweep,
}

/// The hits of one ray in one leaf.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C)]
struct LeafHits {
    distances: [f32; LANES],
    columns: u32,
    ray: u32,
    leaf: usize,
}

impl LeafHits {
    #[inline(always)]
    fn new<S: Simd>(intersection: Intersection<S>, ray: usize, leaf: usize) -> Self {
        Self {
            distances: *intersection.distance,
            columns: LaneSet::of(intersection.lanes).0,
            ray: ray as u32,
            leaf,
        }
    }

    #[inline(always)]
    fn improve(&self, block: &TriangleBlock, best: &mut Rank) {
        for column in LaneSet(self.columns) {
            *best = Rank::new(self.distances[column], block.indices[column]).min(*best);
        }
    }
}

/// A hit as one sort key, which is least for the closest hit, and among equals for the highest triangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
struct Rank(u64);

impl Rank {
    #[inline(always)]
    fn new(distance: f32, triangle: i32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(i32::MAX.wrapping_sub(triangle).cast_unsigned()))
    }

    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn triangle(self) -> i32 {
        i32::MAX.wrapping_sub(self.0 as i32)
    }
}

impl RayStream {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn has_room(&self, lanes: LaneSet) -> bool {
        self.count + lanes.size() <= RAYS
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, query: usize, rays: &Rays<S>, t_max: Floats<S>, lanes: Mask<S>) {
        let at = self.count % RAYS;
        rays.origin.compress(lanes).store(&mut self.origins, at);
        rays.direction.compress(lanes).store(&mut self.directions, at);
        store(t_max.compress(lanes), &mut self.t_max, at);
        let sources = lane_numbers(t_max.simd) + (query * LANES) as i32;
        sources.compress(lanes).store_slice(&mut self.sources[at..][..LANES]);
        self.count += LaneSet::of(lanes).size();
    }

    /// Records what the rays hit, and forgets them.
    #[simd]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        mesh_bvh: &MeshBvh,
        target: &Target,
        queries: &mut [Query<S>],
        stack: &mut Stack,
    ) {
        let count = std::mem::take(&mut self.count).min(RAYS);
        if let Some(tiny) = &mesh_bvh.tiny {
            for first in (0..count).step_by(LANES) {
                let t_max = only(first_lanes(simd, count - first), load(simd, &self.t_max, first));
                let nearest = tiny.nearest(simd, &self.eight(simd, first), t_max, target);
                for lane in LaneSet::of(nearest.found()) {
                    let source = self.sources[first + lane] as usize;
                    queries[source / LANES].record_one(
                        target,
                        source % LANES,
                        nearest.distance[lane],
                        nearest.triangle[lane],
                    );
                }
            }
            return;
        }
        self.search(simd, mesh_bvh, target, count, stack);
        let mut found = self.best[..count]
            .iter()
            .rev()
            .fold(0_u64, |bits, best| bits << 1 | u64::from(best.triangle() != NOTHING));
        while found != 0 {
            let ray = found.trailing_zeros() as usize % RAYS;
            let (source, best) = (self.sources[ray] as usize, self.best[ray]);
            queries[source / LANES].record_one(target, source % LANES, best.distance(), best.triangle());
            found &= found - 1;
        }
    }

    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, first: usize) -> Rays<S> {
        Rays {
            origin: Vec3s::load_from(simd, &self.origins, first),
            direction: Vec3s::load_from(simd, &self.directions, first),
        }
    }

    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        mesh_bvh: &MeshBvh,
        target: &Target,
        count: usize,
        stack: &mut Stack,
    ) {
        for first in (0..count).step_by(LANES) {
            let rays = self.eight(simd, first);
            self.sweep.aim(first, &Slabs::new(&mesh_bvh.bvh, &rays));
            self.sheared.put(first, &rays);
            for ray in first..first + LANES {
                self.best[ray] = Rank::new(self.t_max[ray], NOTHING);
            }
        }
        if let Some(mut leaves) = self.sweep.run(simd, &mesh_bvh.bvh, count, &self.t_max) {
            loop {
                // Whether a leaf is hit cannot be predicted, so every leaf's result is written and only hits are kept.
                let mut kept = 0;
                while kept < PENDING
                    && let Some((ray, leaf)) = leaves.next()
                {
                    let leaf_hits = LeafHits::new(
                        self.sheared.cross(simd, ray, mesh_bvh.triangles.of(leaf.first), target.cull),
                        ray,
                        leaf.first,
                    );
                    self.pending[kept] = leaf_hits;
                    kept += usize::from(leaf_hits.columns != 0);
                }
                for leaf_hits in &self.pending[..kept] {
                    leaf_hits.improve(
                        mesh_bvh.triangles.of(leaf_hits.leaf),
                        &mut self.best[leaf_hits.ray as usize % RAYS],
                    );
                }
                if kept < PENDING {
                    return;
                }
            }
        }
        for (ray, best) in self.best[..count].iter_mut().enumerate() {
            let (line, mut walk) = (self.sweep.line(simd, ray), Walk::new(&mesh_bvh.bvh, true, stack));
            while (target.transmittance.is_none() || best.triangle() == NOTHING)
                && let Some(leaf) = walk.next_leaf(simd, &line, best.distance())
            {
                let block = mesh_bvh.triangles.of(leaf.first);
                LeafHits::new(self.sheared.cross(simd, ray, block, target.cull), ray, leaf.first)
                    .improve(block, best);
            }
        }
    }
}
