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

#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Packet {
    members: [Member; LANES],
    /// The members' frustums, one in each column, and the depths at which their rays end.
    tilts: [[f32; LANES]; 4],
    offsets: [[f32; LANES]; 4],
    starts: [f32; LANES],
    ends: [f32; LANES],
    /// The index of each member's query.
    queries: [usize; LANES],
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

    #[inline(always)]
    pub fn admits(&self, bvh: &Bvh, heading: i32, [start, end]: [Vec3; 2]) -> bool {
        let apart = (start - self.lead[0]).abs().max((end - self.lead[1]).abs()).max_element();
        (1..LANES).contains(&self.count) & (heading == self.heading) & (apart <= bvh.leaf_side * WIDTH)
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
        let (Sheared { origin, shear }, column, sign) = (*rays, self.count % LANES, self.sign());
        let (lanes, padding, depth) = (t_max.simd_gt(0.0), bvh.padding(origin), origin.z * sign);
        let start = least(depth - padding, lanes);
        for (side, (place, slope)) in
            [(origin.x, shear.x * sign), (origin.y, shear.y * sign)].into_iter().enumerate()
        {
            let at_start = place - slope * (depth - start);
            let (below, above) = (-least(slope, lanes), least(-slope, lanes));
            (self.tilts[side][column], self.tilts[side + 2][column]) = (below, above);
            self.offsets[side][column] = below * start + least(at_start - padding, lanes);
            self.offsets[side + 2][column] = above * start - least(-at_start - padding, lanes);
        }
        let member = Member {
            origin: origin.to_arrays(),
            shear: shear.to_arrays(),
            depth: *(depth + padding),
            climb: *shear.z.abs().recip(),
            distance: *t_max,
            triangle: [NOTHING; LANES],
        };
        (self.starts[column], self.ends[column]) = (start, member.end(t_max.simd));
        (self.members[column], self.queries[column]) = (member, query);
        self.count += 1;
    }

    /// Records what the rays hit, and empties the packet.
    #[simd]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        mesh_bvh: &MeshBvh,
        target: &Target,
        queries: &mut [Query<S>],
        stack: &mut Stack,
    ) {
        let count = std::mem::take(&mut self.count);
        if count == 0 {
            return;
        }
        let ([a, b, c, d], [e, f, g, h]) = (self.tilts, self.offsets);
        let each = Frustum {
            axis_order: AxisOrder::of(self.heading),
            sign: self.sign(),
            start: self.starts.simd_into(simd),
            tilts: [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)],
            offsets: [e.simd_into(simd), f.simd_into(simd), g.simd_into(simd), h.simd_into(simd)],
        };
        let all = each.around(first_lanes(simd, count));
        let mut ends =
            first_lanes(simd, count).select(self.ends.simd_into(simd), floats(simd, f32::NEG_INFINITY));
        let (mut walk, mut end) = (Walk::new(&mesh_bvh.bvh, true, stack), ends.reduce_max());
        while let Some(leaf) = walk.next_leaf(simd, &all, end - all.start[0]) {
            let block = mesh_bvh.triangles.of(leaf.first);
            let columns = LaneSet::of(all.may_cross(all.axis_order.all(simd, block), floats(simd, end)));
            for index in self.cross(&each, ends, block, columns, target) {
                let end = floats(simd, self.members[index].end(simd));
                ends = lane_numbers(simd).simd_eq(index as i32).select(end, ends);
            }
            end = ends.reduce_max();
        }
        for (member, &query) in self.members.iter().zip(&self.queries).take(count) {
            member.nearest(simd).record(target, &mut queries[query]);
        }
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
