//! Rays against one mesh, in object space.
//!
//! Coherent rays join a *packet*, and incoherent ones a *stream*. Each is gathered from many queries before it
//! traverses the BVH.

use super::light_buffer::{Candidates, LightBuffer};
use super::mesh_bvh::MeshBvh;
use super::packet::Packet;
use super::stream::RayStream;
use super::triangles::{Sheared, main_axes};
use crate::math::lanes::*;
use crate::visibility::bvh::Stack;
use crate::visibility::padded_box::PaddedBox;
use crate::visibility::query::{Query, Target};
use crate::visibility::table::PlacedMesh;

/// With fewer coherent rays than this in a query, all its rays go to the stream.
const SMALLEST_GROUP: usize = 4;

pub struct MeshScratch {
    pub stack: Stack,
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

impl MeshBvh {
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
        if let Some(facing) = &placed.facing {
            for query in queries {
                self.trace_billboards(simd, (placed, facing, padded_box), target, query, stack);
            }
            return;
        }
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
            let (rays, t_max) =
                (placed.transform.rays_to_object(&queries[index].rays), queries[index].hits.distance);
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
