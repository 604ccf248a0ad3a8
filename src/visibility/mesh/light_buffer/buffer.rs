//! A light buffer's cells, and shadow rays against them.

use super::projection::Projection;
use super::separating_planes::SeparatingPlanes;
use super::workspace::Workspace;
use crate::math::lanes::*;
use crate::visibility::mesh::mesh_bvh::MeshBvh;
use crate::visibility::mesh::triangles::ShearedRays;
use crate::visibility::padded_box::PaddedBox;
use crate::visibility::query::Target;
use crate::visibility::{PlacedMesh, QUERIES, Query};

/// An entry of a cell's list is the least depth of a leaf, and then its index in this many bits.
pub(super) const LEAF_BITS: u32 = 15;
const RAYS: usize = QUERIES * LANES;

#[derive(Default, Clone)]
pub struct LightBuffer {
    pub(super) projection: Projection,
    pub(super) separating_planes: SeparatingPlanes,
    /// For each cell, the depth before which it is empty and that behind which it is covered.
    pub(super) spans: Vec<[u16; 2]>,
    /// For each cell, its nearest leaves in order.
    pub(super) lists: Vec<[i32; LANES]>,
    pub(super) workspace: Workspace,
}

/// Rays that must be tested against some leaves.
#[derive(bytemuck::Zeroable)]
pub struct Candidates {
    rays: ShearedRays<RAYS>,
    /// A ray's index, and then a leaf's.
    pairs: [i32; RAYS * LANES],
}

impl LightBuffer {
    pub const MOST_TRIANGLES: usize = 1 << (LEAF_BITS - 1);

    /// Records in up to [`QUERIES`] queries which rays the mesh blocks, and returns those that are left for the tree.
    #[simd]
    pub fn trace<S: Simd>(
        &self,
        simd: S,
        (mesh_bvh, placed, padded_box): (&MeshBvh, &PlacedMesh, PaddedBox),
        target: &Target,
        queries: &mut [Query<S>],
        candidates: &mut Candidates,
    ) -> [LaneSet; QUERIES] {
        let (mut left, mut count) = ([LaneSet(0); QUERIES], 0);
        for ((first, query), left) in (0..).step_by(LANES).zip(&mut *queries).zip(&mut left) {
            let met = self.separating_planes.are_behind(query.rays.origin, padded_box.met_by(query).0);
            if !met.any_true() {
                continue;
            }
            let (cells, depths, is_located) = self.projection.locate(query.rays.origin);
            let (near, far) = self.spans_of(cells);
            let is_behind = met & is_located & depths.simd_ge(near);
            let (is_blocked, is_open) = (is_behind & depths.simd_gt(far), is_behind & depths.simd_le(far));
            query.record(target, is_blocked, query.hits.distance, None);
            *left = LaneSet::of(met & !is_located);
            if mesh_bvh.tiny.is_some() || !is_open.any_true() {
                left.0 |= LaneSet::of(is_open).0;
                continue;
            }
            candidates.rays.put(first, &placed.transform.rays_to_object(&query.rays));
            for lane in LaneSet::of(is_open) {
                let list = load_ints(simd, &self.lists[cells[lane] as usize], 0);
                let before = LaneSet::of((list >> LEAF_BITS).simd_le(depths[lane])).size();
                let pairs = list & ((1 << LEAF_BITS) - 1) | ((first + lane) << LEAF_BITS) as i32;
                pairs.store_slice(&mut candidates.pairs[count..][..LANES]);
                // A full list may have had no room for more.
                left.0 |= u32::from(before == LANES) << lane;
                count += before % LANES;
            }
        }
        if count > 0 {
            candidates.trace(simd, count, mesh_bvh, target, queries);
        }
        left
    }

    #[inline(always)]
    fn spans_of<S: Simd>(&self, cells: Ints<S>) -> (Ints<S>, Ints<S>) {
        let mut spans = [0; LANES];
        for (span, cell) in spans.iter_mut().zip(*cells) {
            let [near, far] = self.spans[cell as u32 as usize];
            *span = i32::from(far) << 16 | i32::from(near);
        }
        let spans = Ints::load_array(cells.simd, spans);
        (spans & 0xFFFF, spans >> 16)
    }
}

impl Candidates {
    #[inline(always)]
    fn trace<S: Simd>(
        &self,
        simd: S,
        count: usize,
        mesh_bvh: &MeshBvh,
        target: &Target,
        queries: &mut [Query<S>],
    ) {
        let mut blocked = [0; QUERIES];
        for &pair in &self.pairs[..count] {
            let (ray, leaf) = ((pair >> LEAF_BITS) as usize % RAYS, pair as usize % (1 << LEAF_BITS));
            // The light is before the whole mesh, so a crossing needs no distance.
            let is_crossed = self.rays.crosses(simd, ray, mesh_bvh.triangles.of(leaf));
            blocked[ray / LANES] |= u32::from(is_crossed) << (ray % LANES);
        }
        for (query, blocked) in queries.iter_mut().zip(blocked) {
            query.record(target, LaneSet(blocked).mask(simd), query.hits.distance, None);
        }
    }
}
