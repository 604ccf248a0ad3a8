//! The bottom-level BVH: rays against one mesh, in object space.
//!
//! Coherent rays join a *packet*, and incoherent ones a *stream*. Each is gathered from many queries before it
//! traverses the BVH.

mod frustum;
mod light_buffer;
mod packet;
mod stream;
mod tiny;
mod triangles;

use self::light_buffer::Candidates;
pub use self::light_buffer::LightBuffer;
use self::packet::Packet;
use self::stream::RayStream;
use self::tiny::TinyMesh;
pub use self::triangles::TriangleBlock;
use self::triangles::{Sheared, Triangles, main_axes};
use super::bvh::{Bvh, Item, Leaf, Stack};
use super::padded_box::PaddedBox;
use super::query::Target;
use super::shapes::Intersection;
use super::{NOTHING, PlacedMesh, Query, beats};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Level, Vec3};
use crate::scene::Mesh;

/// With fewer coherent rays than this in a query, all its rays go to the stream.
const SMALLEST_GROUP: usize = 4;

pub struct MeshScratch {
    stack: Stack,
    packet: Packet,
    stream: RayStream,
    candidates: Candidates,
}

impl Default for Box<MeshScratch> {
    #[inline(never)]
    fn default() -> Self {
        let (packet, stream, candidates) = bytemuck::Zeroable::zeroed();
        Box::new(MeshScratch { stack: Stack::default(), packet, stream, candidates })
    }
}

pub struct MeshBvh {
    pub bvh: Bvh,
    triangles: Triangles,
    tiny: Option<TinyMesh>,
    /// How many leaves apart the rays of a query may run and still join a packet.
    group_width: f32,
}

impl MeshBvh {
    pub fn build(mesh: &Mesh, level: Level, workers: &Workers) -> Self {
        let mut items = vec![Item::new(0, Vec3::ZERO, Vec3::ZERO); mesh.triangles.len()];
        workers.each_run(&mut items, 16_384, |first, items| {
            for (item, index) in items.iter_mut().zip(first..) {
                let [a, b, c] = mesh.corners(index);
                *item = Item::new(index, a.min(b).min(c), a.max(b).max(c));
            }
        });
        let mut bvh = Bvh::default();
        bvh.build(&mut items, LANES, level, workers);
        bvh.shrink_to_fit();
        let triangles = Triangles::new(mesh, &items, &bvh.index_leaves(), workers);
        // The deeper the tree, the more an incoherent ray costs, and the more waste a packet can bear.
        Self { bvh, triangles, tiny: TinyMesh::of(mesh), group_width: items.len().ilog2() as f32 / 18.0 }
    }

    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.triangles.bytes()
    }

    /// The mesh's numbers for the triangles of a leaf.
    pub fn triangles_of(&self, leaf: Leaf) -> impl Iterator<Item = usize> {
        self.triangles.of(leaf.first).indices[..leaf.count].iter().map(|&index| index as usize)
    }

    /// Records in the queries where they meet this instance of the mesh. `buffer` is the light buffer of their light.
    #[simd]
    pub fn trace<S: Simd>(
        &self,
        simd: S,
        (placed, padded_box): (&PlacedMesh, PaddedBox),
        buffer: Option<&LightBuffer>,
        target: &Target,
        queries: &mut [Query<S>],
        MeshScratch { stack, packet, stream, candidates }: &mut MeshScratch,
    ) {
        let left =
            buffer.map(|buffer| buffer.trace(simd, (self, placed, padded_box), target, queries, candidates));
        for index in 0..queries.len() {
            let wanted = left.as_ref().map(|left| left[index]);
            if wanted == Some(LaneSet(0)) {
                continue;
            }
            let (mut met, exit) = padded_box.met_by(&queries[index]);
            if let Some(wanted) = wanted {
                met &= wanted.mask(simd);
            }
            let mut lanes = LaneSet::of(met);
            let Some(leader) = lanes.first() else { continue };
            let (rays, t_max) = (placed.rays_to_object(&queries[index].rays), queries[index].hits.distance);
            if let Some(tiny) = &self.tiny {
                if lanes.size() > LANES / 2 || queries.len() == 1 {
                    tiny.nearest(simd, &rays, only(met, t_max), target).record(target, &mut queries[index]);
                    continue;
                }
            } else {
                let near = met & self.bvh.coherent_with(&rays, leader, exit, self.group_width);
                if LaneSet::of(near).size() >= SMALLEST_GROUP {
                    let axes = main_axes(rays.direction);
                    let sheared = Sheared::new(&rays, axes);
                    let headings = axes | !sheared.shear.z.bitcast::<Ints<S>>() & i32::MIN;
                    let (group, heading) = (near & headings.simd_eq(headings[leader]), headings[leader]);
                    let ends = [rays.origin.lane(leader), rays.at(exit).lane(leader)];
                    if !packet.admits(&self.bvh, heading, ends) {
                        packet.trace(simd, self, target, queries, stack);
                        packet.open(heading, ends);
                    }
                    packet.add(&self.bvh, index, &sheared, only(group, t_max));
                    lanes.remove(LaneSet::of(group));
                }
            }
            if lanes.size() > 0 {
                if !stream.has_room(lanes) {
                    stream.trace(simd, self, target, queries, stack);
                }
                stream.add(index, &rays, t_max, lanes.mask(simd));
            }
        }
        if !packet.is_empty() {
            packet.trace(simd, self, target, queries, stack);
        }
        if !stream.is_empty() {
            stream.trace(simd, self, target, queries, stack);
        }
    }
}

/// The nearest triangle of each ray so far.
#[derive(Clone, Copy)]
pub struct ClosestTriangle<S: Simd> {
    distance: Floats<S>,
    triangle: Ints<S>,
}

impl<S: Simd> ClosestTriangle<S> {
    #[inline(always)]
    fn none(t_max: Floats<S>) -> Self {
        Self { distance: t_max, triangle: ints(t_max.simd, NOTHING) }
    }

    #[inline(always)]
    fn found(&self) -> Mask<S> {
        self.triangle.simd_gt(NOTHING)
    }

    #[inline(always)]
    fn offer(&mut self, Intersection { lanes, distance }: Intersection<S>, triangle: i32) {
        let triangle = ints(distance.simd, triangle);
        let wins = lanes & beats(distance, triangle, self.distance, self.triangle);
        self.distance = blend(wins, distance, self.distance);
        self.triangle = wins.select(triangle, self.triangle);
    }

    #[inline(always)]
    fn record(&self, target: &Target, query: &mut Query<S>) {
        query.record(target, self.found(), self.distance, Some(self.triangle));
    }
}
