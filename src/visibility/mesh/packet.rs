//! A packet of up to 64 coherent rays, which traverse a mesh's BVH as one frustum (Reshetov et al., "Multi-Level Ray
//! Tracing Algorithm", 2005).
//!
//! Each *member* is the rays of one query. The frustum around all members picks a leaf's triangles, the members' own
//! frustums pick the members that each of those may matter to, and only then are eight rays tested against it.

use super::closest::ClosestTriangle;
use super::frustum::{Frustum, least};
use super::mesh_bvh::MeshBvh;
use super::triangles::{AxisOrder, Sheared, TriangleBlock};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::bvh::{Bvh, Stack, Walk};
use crate::visibility::query::Target;
use crate::visibility::{NOTHING, Query};

/// The other members stay within this many leaves' sides of the first.
const WIDTH: f32 = 3.0;
/// Rays are hoped to meet leaves of this fraction of the side that they meet on average.
const SEEN_SHARE: f32 = 0.1;
/// A packet that meets more leaves than this for each member is given up, since its rays are too far apart for what is there.
const MOST_LEAVES: usize = 32;
/// So many queries are then grouped with caution.
const BACKOFF: u32 = 64;

#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Packet {
    members: [Member; LANES],
    /// The index of each member's query, and its lanes there.
    queries: [(usize, u32); LANES],
    backoff: u32,
    count: usize,
    /// The main axis, with the sign bit of the direction along it.
    heading: i32,
    /// Where the first ray starts and leaves the mesh.
    lead: [Vec3; 2],
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(32))]
struct Member {
    origin: [[f32; LANES]; 3],
    shear: [[f32; LANES]; 3],
    padding: [f32; LANES],
    /// The depth of each origin, padded, and how fast it grows along the ray.
    depth: [f32; LANES],
    climb: [f32; LANES],
    /// It is 0 for a ray that is not followed.
    distance: [f32; LANES],
    triangle: [i32; LANES],
}

impl Packet {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The side of the leaves that the next query's rays are taken to meet. It is the hopeful guess, unless that has just failed.
    #[inline(always)]
    pub fn leaf_side(&mut self, bvh: &Bvh) -> f32 {
        self.backoff = self.backoff.saturating_sub(1);
        if self.backoff > 0 { bvh.leaf_side } else { bvh.leaf_side.max(bvh.seen_side * SEEN_SHARE) }
    }

    #[inline(always)]
    pub fn admits(&self, leaf_side: f32, heading: i32, [start, end]: [Vec3; 2]) -> bool {
        let apart = (start - self.lead[0]).abs().max((end - self.lead[1]).abs()).max_element();
        (1..LANES).contains(&self.count) & (heading == self.heading) & (apart <= leaf_side * WIDTH)
    }

    /// Starts an empty packet.
    #[inline(always)]
    pub fn open(&mut self, heading: i32, lead: [Vec3; 2]) {
        (self.heading, self.lead) = (heading, lead);
    }

    #[inline(always)]
    fn sign(&self) -> f32 {
        if self.heading < 0 { -1.0 } else { 1.0 }
    }

    /// Takes the rays of a query whose `t_max` is not 0.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, bvh: &Bvh, query: usize, rays: &Sheared<S>, t_max: Floats<S>) {
        let (Sheared { origin, shear }, column) = (*rays, self.count % LANES);
        let padding = bvh.padding(origin);
        self.members[column] = Member {
            origin: origin.to_arrays(),
            shear: shear.to_arrays(),
            padding: *padding,
            depth: *(origin.z * self.sign() + padding),
            climb: *shear.z.abs().recip(),
            distance: *t_max,
            triangle: [NOTHING; LANES],
        };
        self.queries[column] = (query, LaneSet::of(t_max.simd_gt(0.0)).0);
        self.count += 1;
    }

    /// Removes a member, and returns its query's index and its lanes.
    #[inline(always)]
    pub fn take_member(&mut self) -> Option<(usize, LaneSet)> {
        self.count = self.count.checked_sub(1)?;
        let (query, lanes) = self.queries[self.count % LANES];
        Some((query, LaneSet(lanes)))
    }

    /// Records what the rays hit and empties the packet, unless it gives up.
    #[simd]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        mesh_bvh: &MeshBvh,
        target: &Target,
        queries: &mut [Query<S>],
        stack: &mut Stack,
    ) {
        let (count, mut leaves) = (self.count, 0);
        let (each, ends) = self.frustums(simd, count, &mesh_bvh.bvh);
        let all = each.around(ends, first_lanes(simd, count));
        let mut ends = first_lanes(simd, count).select(ends, floats(simd, f32::NEG_INFINITY));
        let (mut walk, mut end) = (Walk::new(&mesh_bvh.bvh, true, stack), ends.reduce_max());
        while let Some(leaf) = walk.next_leaf(simd, &all, end - all.start[0]) {
            leaves += 1;
            if leaves > count * MOST_LEAVES {
                self.backoff = BACKOFF;
                return;
            }
            let block = mesh_bvh.triangles.of(leaf.first);
            let (corners, depth) = (all.axis_order.all(simd, block), floats(simd, end));
            let columns = LaneSet::of(all.may_cross(corners, depth) & all.may_be_inside(corners, depth));
            for index in self.cross(&each, ends, block, columns, target) {
                let end = floats(simd, self.members[index].end(simd)).min(ends);
                ends = lane_numbers(simd).simd_eq(index as i32).select(end, ends);
            }
            end = ends.reduce_max();
        }
        self.count = 0;
        for (member, &(query, _)) in self.members.iter().zip(&self.queries).take(count) {
            member.nearest(simd).record(target, &mut queries[query]);
        }
    }

    /// The members' frustums, one in each lane, and the depths at which their rays end.
    ///
    /// Members are independent, so finding them all here lets the processor overlap their horizontal minima.
    #[inline(always)]
    fn frustums<S: Simd>(&self, simd: S, count: usize, bvh: &Bvh) -> (Frustum<S>, Floats<S>) {
        let (sign, infinity) = (self.sign(), floats(simd, f32::INFINITY));
        let (axis_order, (low, high)) = (AxisOrder::of(self.heading), bvh.bounds());
        let far = (low * sign).max(high * sign)[axis_order.axes()[2]];
        // For each member, eight values whose minimum is wanted: its places at its end and at its start, from below and above.
        let (mut bounded, mut starts, mut ends) = ([[[0.0; LANES]; LANES]; 8], [0.0; LANES], [0.0; LANES]);
        for (column, member) in self.members.iter().enumerate().take(count) {
            let (origin, shear) = (Vec3s::load(simd, &member.origin), Vec3s::load(simd, &member.shear));
            let (lanes, padding) =
                (load(simd, &member.distance, 0).simd_gt(0.0), load(simd, &member.padding, 0));
            let depth = origin.z * sign;
            (starts[column], ends[column]) =
                (least(depth - padding, lanes), member.end(simd).min(far + padding.reduce_max()));
            for (side, (place, slope)) in
                [(origin.x, shear.x * sign), (origin.y, shear.y * sign)].into_iter().enumerate()
            {
                let at_start = place - slope * (depth - starts[column]);
                let at_end = place - slope * (depth - ends[column]);
                for (row, values) in [at_end, -at_end, at_start, -at_start].into_iter().enumerate() {
                    bounded[2 * row + side][column] = *lanes.select(values - padding, infinity);
                }
            }
        }
        let mut minima = [infinity; 8];
        for (minimum, rows) in minima.iter_mut().zip(&bounded) {
            let [a, b, c, d, e, f, g, h] = transpose(simd, rows.each_ref());
            *minimum = a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)));
        }
        let depths = [starts.simd_into(simd), ends.simd_into(simd)];
        let at_start = [minima[4], minima[5], -minima[6], -minima[7]];
        let at_end = [minima[0], minima[1], -minima[2], -minima[3]];
        (Frustum::between((axis_order, sign), depths, at_start, at_end), depths[1])
    }

    /// Tests some triangles of a block, and returns the members that were tested.
    #[inline(always)]
    fn cross<S: Simd>(
        &mut self,
        each: &Frustum<S>,
        ends: Floats<S>,
        block: &TriangleBlock,
        columns: LaneSet,
        target: &Target,
    ) -> LaneSet {
        let (simd, mut tested) = (ends.simd, LaneSet(0));
        for column in columns {
            let corners = each.axis_order.one(simd, block, column);
            let near = LaneSet::of(each.may_cross(corners, ends));
            tested.0 |= near.0;
            for index in near {
                let member = &mut self.members[index];
                let rays = Sheared {
                    origin: Vec3s::load(simd, &member.origin),
                    shear: Vec3s::load(simd, &member.shear),
                };
                let mut nearest = member.nearest(simd);
                nearest.offer(rays.cross(corners, target.cull), block.indices[column]);
                if target.transmittance.is_some() {
                    nearest.distance = only(!nearest.found(), nearest.distance);
                }
                (member.distance, member.triangle) = (*nearest.distance, *nearest.triangle);
            }
        }
        tested
    }
}

impl Member {
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S) -> ClosestTriangle<S> {
        ClosestTriangle { distance: self.distance.simd_into(simd), triangle: self.triangle.simd_into(simd) }
    }

    /// The depth that none of its rays gets past.
    #[inline(always)]
    fn end<S: Simd>(&self, simd: S) -> f32 {
        let distance = load(simd, &self.distance, 0);
        -least(-(distance * load(simd, &self.climb, 0) + load(simd, &self.depth, 0)), distance.simd_gt(0.0))
    }
}
