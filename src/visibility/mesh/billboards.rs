//! Rays against points and lines, whose quads are made from the BVH's leaves as they are met.

use super::mesh_bvh::MeshBvh;
use super::triangles::{Sheared, main_axes, turned};
use crate::geometry::{Facing, Rays};
use crate::math::lanes::*;
use crate::visibility::bvh::{Slabs, Stack, Walk};
use crate::visibility::hits::NOTHING;
use crate::visibility::query::{Query, Target};
use crate::visibility::table::PlacedMesh;

impl MeshBvh {
    /// Records where one query meets this instance. Each ray goes alone, against eight quads at a time.
    #[simd]
    pub fn trace_billboards<S: Simd>(
        &self,
        simd: S,
        (placed, facing): (&PlacedMesh, &Facing),
        target: &Target,
        (query, lanes): (&mut Query<S>, LaneSet),
        stack: &mut Stack,
    ) {
        let rays = placed.transform.rays_to_object(&query.rays);
        let slabs = Slabs::padded(&self.bvh, &rays, facing.object_padding());
        for lane in lanes {
            let ray = Rays { origin: rays.origin.spread(lane), direction: rays.direction.spread(lane) };
            let axes = main_axes(ray.direction);
            let (sheared, beam) =
                (Sheared::new(&ray, axes), slabs.beam_around(lane, LaneSet(1 << lane).mask(simd)));
            let (mut walk, mut best) =
                (Walk::new(&self.bvh, true, stack), (query.hits.distance[lane], NOTHING));
            while (target.transmittance.is_none() || best.1 == NOTHING)
                && let Some(leaf) = walk.next_leaf(simd, &beam, best.0)
            {
                let block = self.triangles.of(leaf.first);
                let billboards = facing.billboards(block.corners(simd, 0), block.corners(simd, 1));
                for piece in 0..facing.piece_count() {
                    let [a, b, c] = billboards.triangles(piece);
                    let corners = [turned(a, axes), turned(b, axes), turned(c, axes)];
                    let hit = sheared.cross(corners, target.cull);
                    for column in
                        LaneSet::of(hit.lanes & hit.distance.simd_le(best.0) & first_lanes(simd, leaf.count))
                    {
                        let (distance, triangle) = (
                            hit.distance[column],
                            block.indices[column] << facing.piece_bits() | piece as i32,
                        );
                        if distance < best.0 || (distance == best.0 && triangle > best.1) {
                            best = (distance, triangle);
                        }
                    }
                }
            }
            if best.1 != NOTHING {
                query.record_one(target, lane, best.0, best.1);
            }
        }
    }
}
