//! A stream of incoherent rays through meshes, each against eight boxes or eight triangles at a time.
//!
//! Each ray is in the space of its own instance, so a few rays at each of many instances still fill a stream.

use arrayvec::ArrayVec;

use super::mesh_bvh::MeshBvh;
use super::triangles::ShearedRays;
use crate::geometry::{Intersection, Rays};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::bvh::{Bvh, Descent, Leaf, Lines, RAYS, Slabs, Sweep};
use crate::visibility::query::Target;
use crate::visibility::{NOTHING, Query};

/// The hits of this many leaves are gathered before any is ranked.
const PENDING: usize = RAYS;

/// One value for each ray, and room to store eight lanes from any ray's column.
type Row<T> = [T; RAYS + LANES];

pub struct RayStream<'a> {
    /// What the rays go through.
    instances: ArrayVec<(&'a MeshBvh, Target), RAYS>,
    len: usize,
    buffers: &'a mut StreamBuffers,
}

#[derive(bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct StreamBuffers {
    origins: [Row<f32>; 3],
    directions: [Row<f32>; 3],
    t_max: Row<f32>,
    magnitudes: Row<f32>,
    /// The index of each one's query times eight, plus its lane.
    sources: Row<i32>,
    /// The index of each one's instance among those of the stream.
    owners: Row<i32>,
    sheared: ShearedRays<RAYS>,
    best: [Rank; RAYS],
    pending: [LeafHits; PENDING],
    lines: Lines,
    sweep: Sweep,
    descent: Descent,
}

/// Tells which instance each ray goes through.
#[derive(Clone, Copy)]
struct Owners<'a> {
    instances: &'a [(&'a MeshBvh, Target)],
    indices: &'a Row<i32>,
}

impl<'a> Owners<'a> {
    #[inline(always)]
    fn of(self, ray: usize) -> &'a (&'a MeshBvh, Target) {
        &self.instances[self.indices[ray] as usize]
    }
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
    fn improve(&self, owners: Owners<'_>, best: &mut [Rank; RAYS]) {
        let ray = self.ray as usize % RAYS;
        let (block, best) = (owners.of(ray).0.triangles.of(self.leaf), &mut best[ray]);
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

impl<'a> RayStream<'a> {
    #[inline(always)]
    pub fn new(buffers: &'a mut StreamBuffers) -> Self {
        Self { instances: ArrayVec::new(), len: 0, buffers }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes some rays of the query at `index`, in the instance's space. If there is no room, it first traces those that it has.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        instance: (&'a MeshBvh, Target),
        (rays, lanes): (&Rays<S>, LaneSet),
        (queries, index): (&mut [Query<S>], usize),
    ) {
        let simd = rays.origin.simd();
        if self.len() + lanes.size() > RAYS {
            self.trace(simd, queries);
        }
        let (at, mask, buffers) = (self.len() % RAYS, lanes.mask(simd), &mut *self.buffers);
        rays.origin.compress(mask).store(&mut buffers.origins, at);
        rays.direction.compress(mask).store(&mut buffers.directions, at);
        store(queries[index].hits.distance.compress(mask), &mut buffers.t_max, at);
        store(floats(simd, instance.0.bvh.magnitude), &mut buffers.magnitudes, at);
        let sources = lane_numbers(simd) + (index * LANES) as i32;
        sources.compress(mask).store_slice(&mut buffers.sources[at..][..LANES]);
        if self.instances.last().is_none_or(|(_, last)| last.instance != instance.1.instance) {
            self.instances.push(instance);
        }
        ints(simd, self.instances.len() as i32 - 1).store_slice(&mut buffers.owners[at..][..LANES]);
        self.len += lanes.size();
    }

    /// Records what the rays hit, and forgets them.
    #[simd]
    pub fn trace<S: Simd>(&mut self, simd: S, queries: &mut [Query<S>]) {
        let (instances, buffers, len) =
            (&self.instances[..], &mut *self.buffers, std::mem::take(&mut self.len));
        let Some((MeshBvh { tiny, .. }, first)) = instances.first() else { return };
        match tiny {
            Some(tiny) if instances.len() == 1 => {
                for at in (0..len).step_by(LANES) {
                    let t_max = only(first_lanes(simd, len - at), load(simd, &buffers.t_max, at));
                    let nearest = tiny.nearest(simd, &buffers.rays(simd, at), t_max, first);
                    for lane in LaneSet::of(nearest.found()) {
                        let source = buffers.sources[at + lane] as usize;
                        let (distance, triangle) = (nearest.distance[lane], nearest.triangle[lane]);
                        queries[source / LANES].record_one(first, source % LANES, distance, triangle);
                    }
                }
            }
            _ => {
                buffers.search(simd, (instances, len), first.transmittance.is_some());
                let mut found = buffers.best[..len]
                    .iter()
                    .rev()
                    .fold(0_u64, |bits, best| bits << 1 | u64::from(best.triangle() != NOTHING));
                while found != 0 {
                    let ray = found.trailing_zeros() as usize % RAYS;
                    let (source, best, (_, target)) = (
                        buffers.sources[ray] as usize,
                        buffers.best[ray],
                        &instances[buffers.owners[ray] as usize],
                    );
                    queries[source / LANES].record_one(
                        target,
                        source % LANES,
                        best.distance(),
                        best.triangle(),
                    );
                    found &= found - 1;
                }
            }
        }
        self.instances.clear();
    }
}

impl StreamBuffers {
    #[inline(always)]
    fn rays<S: Simd>(&self, simd: S, first: usize) -> Rays<S> {
        Rays {
            origin: Vec3s::load_from(simd, &self.origins, first),
            direction: Vec3s::load_from(simd, &self.directions, first),
        }
    }

    /// Finds each ray's best hit. With `takes_any`, the first that is found will do.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        (instances, len): (&[(&MeshBvh, Target)], usize),
        takes_any: bool,
    ) {
        for first in (0..len).step_by(LANES) {
            let rays = self.rays(simd, first);
            self.lines.put(first, &Slabs::new(load(simd, &self.magnitudes, first), &rays));
            self.sheared.put(first, &rays);
            for ray in first..first + LANES {
                self.best[ray] = Rank::new(self.t_max[ray], NOTHING);
            }
        }
        let owners = Owners { instances, indices: &self.owners };
        let trees: ArrayVec<&Bvh, RAYS> = (0..len).map(|ray| &owners.of(ray).0.bvh).collect();
        let Self { sheared, best, pending, lines, sweep, descent, .. } = self;
        let t_max = self.t_max.first_chunk_mut().expect("a row has a column for each ray");
        if let Some(mut leaves) = sweep.run(simd, (lines, &trees), t_max) {
            loop {
                let crossed = cross(simd, (sheared, owners), &mut leaves, pending);
                crossed.iter().for_each(|hits| hits.improve(owners, best));
                if crossed.len() < PENDING {
                    return;
                }
            }
        }
        descent.start(0..len);
        while descent.advance(simd, (lines, &trees), t_max, 1) {
            for hits in cross(simd, (sheared, owners), &mut descent.leaves(), pending) {
                let ray = hits.ray as usize % RAYS;
                hits.improve(owners, best);
                t_max[ray] =
                    if takes_any && best[ray].triangle() != NOTHING { -1.0 } else { best[ray].distance() };
            }
        }
    }
}

/// Tests rays against leaves until there are no more or `pending` is full, and returns those with hits.
#[inline(always)]
fn cross<'a, S: Simd>(
    simd: S,
    (sheared, owners): (&ShearedRays<RAYS>, Owners<'_>),
    leaves: &mut impl Iterator<Item = (usize, Leaf)>,
    pending: &'a mut [LeafHits; PENDING],
) -> &'a [LeafHits] {
    // Whether a leaf is hit cannot be predicted, so every leaf's result is written and only hits are kept.
    let mut kept = 0;
    while kept < PENDING
        && let Some((ray, leaf)) = leaves.next()
    {
        let (mesh_bvh, target) = owners.of(ray);
        let intersection = sheared.cross(simd, ray, mesh_bvh.triangles.of(leaf.first), target.cull);
        let hits = LeafHits::new(intersection, ray, leaf.first);
        pending[kept] = hits;
        kept += usize::from(hits.columns != 0);
    }
    &pending[..kept]
}
