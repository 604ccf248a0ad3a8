//! Rays against meshes, in object space.
//!
//! Coherent rays join a *packet*, and incoherent ones a *stream*. Each is gathered from many queries before it
//! traverses a BVH.

use super::light_buffer::{Candidates, LightBuffer};
use super::mesh_bvh::MeshBvh;
use super::packet::Packet;
use super::stream::{RayStream, StreamBuffers};
use super::triangles::{Sheared, main_axes};
use crate::math::Vec3;
use crate::math::lanes::*;
use crate::visibility::bvh::Stack;
use crate::visibility::padded_box::PaddedBox;
use crate::visibility::query::{Query, Selection, Target};
use crate::visibility::table::PlacedMesh;

/// With fewer coherent rays than this in a query, all its rays go to the stream.
const SMALLEST_GROUP: usize = 4;

#[derive(bytemuck::Zeroable)]
pub struct MeshScratch {
    pub stack: Stack,
    packet: Packet,
    stream: StreamBuffers,
    candidates: Candidates,
}

impl Default for Box<MeshScratch> {
    fn default() -> Self {
        bytemuck::zeroed_box()
    }
}

/// Takes one slice of queries through mesh after mesh. Rays may wait in its stream until it is flushed.
pub struct MeshTracer<'a> {
    stack: &'a mut Stack,
    packet: &'a mut Packet,
    stream: RayStream<'a>,
    candidates: &'a mut Candidates,
}

impl<'a> MeshTracer<'a> {
    #[inline(always)]
    pub fn new(MeshScratch { stack, packet, stream, candidates }: &'a mut MeshScratch) -> Self {
        Self { stack, packet, stream: RayStream::new(stream), candidates }
    }

    /// Records the hits of the rays that wait, if they are more than so many.
    #[inline(always)]
    pub fn flush_over<S: Simd>(&mut self, simd: S, count: usize, queries: &mut [Query<S>]) {
        if self.stream.len() > count {
            self.stream.trace(simd, queries);
        }
    }

    /// Finds where the selected rays meet one instance of a mesh. `buffer` is the light buffer of their light.
    #[simd]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        (mesh_bvh, placed, padded_box): (&'a MeshBvh, &PlacedMesh, PaddedBox),
        (target, buffer): (&Target, Option<&LightBuffer>),
        queries: &mut [Query<S>],
        Selection { queries: range, lanes: selected }: Selection,
    ) {
        let (first, is_alone) = (range.start, range.len() == 1);
        let left = buffer.map(|buffer| {
            buffer.trace(
                simd,
                (mesh_bvh, placed, padded_box),
                target,
                &mut queries[range.clone()],
                self.candidates,
            )
        });
        for index in range {
            let wanted = left.as_ref().map_or(selected, |left| left[index - first]);
            if wanted == LaneSet(0) {
                continue;
            }
            let (met, exit) = padded_box.met_by(&queries[index]);
            let met = met & wanted.mask(simd);
            let mut lanes = LaneSet::of(met);
            let Some(leader) = lanes.first() else { continue };
            if let Some(facing) = &placed.facing {
                mesh_bvh.trace_billboards(
                    simd,
                    (placed, facing),
                    target,
                    (&mut queries[index], lanes),
                    self.stack,
                );
                continue;
            }
            let (rays, t_max) =
                (placed.transform.rays_to_object(&queries[index].rays), queries[index].hits.distance);
            if let Some(tiny) = &mesh_bvh.tiny {
                if lanes.size() > LANES / 2 || (is_alone && lanes.size() > 1) {
                    tiny.nearest(simd, &rays, only(met, t_max), target).record(target, &mut queries[index]);
                    continue;
                }
            } else if lanes.size() >= SMALLEST_GROUP {
                let leaf_side = self.packet.leaf_side(&mesh_bvh.bvh);
                let near = met & rays.apart_from(leader, exit).simd_le(leaf_side * mesh_bvh.group_width);
                if LaneSet::of(near).size() >= SMALLEST_GROUP {
                    let axes = main_axes(rays.direction);
                    let sheared = Sheared::new(&rays, axes);
                    let headings = axes | !sheared.shear.z.bitcast::<Ints<S>>() & i32::MIN;
                    let (group, heading) = (near & headings.simd_eq(headings[leader]), headings[leader]);
                    let ends = [rays.origin.lane(leader), rays.at(exit).lane(leader)];
                    if !self.packet.admits(leaf_side, heading, ends) {
                        self.trace_packet(simd, (mesh_bvh, placed), target, queries);
                        self.packet.open(heading, ends);
                    }
                    self.packet.add(&mesh_bvh.bvh, index, &sheared, only(group, t_max));
                    lanes.remove(LaneSet::of(group));
                }
            }
            if lanes.size() > 0 {
                self.stream.add((mesh_bvh, *target), (&rays, lanes), (queries, index));
            }
        }
        self.trace_packet(simd, (mesh_bvh, placed), target, queries);
        // Glass must dim a ray in the order of the instances, or the product would round differently.
        if target.transmittance.is_some_and(|transmittance| transmittance != Vec3::ZERO) {
            self.flush_over(simd, 0, queries);
        }
    }

    #[inline(always)]
    fn trace_packet<S: Simd>(
        &mut self,
        simd: S,
        (mesh_bvh, placed): (&'a MeshBvh, &PlacedMesh),
        target: &Target,
        queries: &mut [Query<S>],
    ) {
        if !self.packet.is_empty() {
            self.packet.trace(simd, mesh_bvh, target, queries, self.stack);
            while let Some((index, lanes)) = self.packet.take_member() {
                let rays = placed.transform.rays_to_object(&queries[index].rays);
                self.stream.add((mesh_bvh, *target), (&rays, lanes), (queries, index));
            }
        }
    }
}
