//! Rays against one mesh, in the mesh's own space.
//!
//! Rays that run close together join a *packet*, and the others become *strays*. Each kind is gathered from many
//! queries before it goes through the tree.

mod frustum;
mod light_buffer;
mod packet;
mod strays;
mod tiny;
mod triangles;

use self::light_buffer::Candidates;
pub use self::light_buffer::LightBuffer;
use self::packet::Packet;
use self::strays::Strays;
use self::tiny::TinyMesh;
pub use self::triangles::TriangleBlock;
use self::triangles::{Sheared, Triangles, main_axes};
use super::bvh::{Bvh, Item, Leaf, Stack};
use super::hull::Hull;
use super::query::Target;
use super::shapes::Crossing;
use super::{Instance, NOTHING, Query, beats};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Level, Vec3};
use crate::scene::Mesh;

/// Fewer rays of a query than this that run together are strays.
const SMALLEST_GROUP: usize = 4;

pub struct MeshScratch {
    stack: Stack,
    packet: Packet,
    strays: Strays,
    candidates: Candidates,
}

impl Default for Box<MeshScratch> {
    #[inline(never)]
    fn default() -> Self {
        let (packet, strays, candidates) = bytemuck::Zeroable::zeroed();
        Box::new(MeshScratch { stack: Stack::default(), packet, strays, candidates })
    }
}

pub struct MeshTree {
    pub bvh: Bvh,
    triangles: Triangles,
    tiny: Option<TinyMesh>,
    /// How many leaves apart the rays of a query may run and still join a packet.
    group_width: f32,
}

impl MeshTree {
    pub fn build(mesh: &Mesh, level: Level, workers: &Workers) -> Self {
        let mut items = vec![Item::new(0, Vec3::ZERO, Vec3::ZERO); mesh.triangles.len()];
        workers.each_run(&mut items, 16_384, |first, items| {
            for (item, number) in items.iter_mut().zip(first..) {
                let [a, b, c] = mesh.corners(number);
                *item = Item::new(number, a.min(b).min(c), a.max(b).max(c));
            }
        });
        let mut bvh = Bvh::default();
        bvh.build(&mut items, LANES, level, workers);
        bvh.shrink_to_fit();
        let triangles = Triangles::new(mesh, &items, &bvh.number_leaves(), workers);
        // The deeper the tree, the more a stray costs, and the more waste a packet can bear.
        Self { bvh, triangles, tiny: TinyMesh::of(mesh), group_width: items.len().ilog2() as f32 / 18.0 }
    }

    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.triangles.bytes()
    }

    /// The mesh's numbers for the triangles of a leaf.
    pub fn triangles_of(&self, leaf: Leaf) -> impl Iterator<Item = usize> {
        self.triangles.of(leaf.first).numbers[..leaf.count].iter().map(|&number| number as usize)
    }

    /// Records in the queries where they meet this use of the mesh. `buffer` is that of their lamp.
    #[simd]
    pub fn trace<S: Simd>(
        &self,
        simd: S,
        (instance, hull): (&Instance, Hull),
        buffer: Option<&LightBuffer>,
        target: &Target,
        queries: &mut [Query<S>],
        MeshScratch { stack, packet, strays, candidates }: &mut MeshScratch,
    ) {
        let left =
            buffer.map(|buffer| buffer.trace(simd, (self, instance, hull), target, queries, candidates));
        for number in 0..queries.len() {
            let wanted = left.as_ref().map(|left| left[number]);
            if wanted == Some(LaneSet(0)) {
                continue;
            }
            let (mut met, exit) = hull.met_by(&queries[number]);
            if let Some(wanted) = wanted {
                met &= wanted.mask(simd);
            }
            let mut lanes = LaneSet::of(met);
            let Some(leader) = lanes.first() else { continue };
            let (rays, reach) = (instance.rays_in_mesh(&queries[number].rays), queries[number].hits.distance);
            if let Some(tiny) = &self.tiny {
                if lanes.size() > LANES / 2 || queries.len() == 1 {
                    tiny.nearest(simd, &rays, only(met, reach), target).record(target, &mut queries[number]);
                    continue;
                }
            } else {
                let near = met & self.bvh.runs_beside(&rays, leader, exit, self.group_width);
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
                    packet.add(&self.bvh, number, &sheared, only(group, reach));
                    lanes.remove(LaneSet::of(group));
                }
            }
            if lanes.size() > 0 {
                if !strays.has_room(lanes) {
                    strays.trace(simd, self, target, queries, stack);
                }
                strays.add(number, &rays, reach, lanes.mask(simd));
            }
        }
        if !packet.is_empty() {
            packet.trace(simd, self, target, queries, stack);
        }
        if !strays.is_empty() {
            strays.trace(simd, self, target, queries, stack);
        }
    }
}

/// The nearest triangle of each ray so far.
#[derive(Clone, Copy)]
pub struct Nearest<S: Simd> {
    distance: Floats<S>,
    triangle: Ints<S>,
}

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    fn none(reach: Floats<S>) -> Self {
        Self { distance: reach, triangle: ints(reach.simd, NOTHING) }
    }

    #[inline(always)]
    fn found(&self) -> Mask<S> {
        self.triangle.simd_gt(NOTHING)
    }

    #[inline(always)]
    fn offer(&mut self, Crossing { lanes, distance }: Crossing<S>, triangle: i32) {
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
