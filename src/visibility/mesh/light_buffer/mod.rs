//! A mesh as one light sees it, to answer shadow rays without its tree (Haines and Greenberg's light buffer, 1986).
//!
//! A shadow ray stays in one cell of a grid around the light's line of sight. If it starts before all of that cell's
//! triangles it is free, and if it starts behind all of them and they cover the cell it is blocked. Otherwise it is
//! tested against the few leaves that the cell lists. Cells are padded, so the answer is always the tree's.

mod fill;
mod projection;
mod separating_planes;

use self::fill::Workspace;
use self::projection::Projection;
use self::separating_planes::SeparatingPlanes;
use super::MeshBvh;
use super::triangles::ShearedRays;
use crate::math::lanes::*;
use crate::visibility::padded_box::PaddedBox;
use crate::visibility::query::Target;
use crate::visibility::{PlacedMesh, QUERIES, Query};

/// An entry of a cell's list is the least depth of a leaf, and then its index in this many bits.
const LEAF_BITS: u32 = 15;
const RAYS: usize = QUERIES * LANES;

#[derive(Default)]
pub struct LightBuffer {
    projection: Projection,
    separating_planes: SeparatingPlanes,
    /// For each cell, the depth before which it is empty and that behind which it is covered.
    spans: Vec<[u16; 2]>,
    /// For each cell, its nearest leaves in order.
    lists: Vec<[i32; LANES]>,
    workspace: Workspace,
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
            let met = self.separating_planes.hide(query.rays.origin, padded_box.met_by(query).0);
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
            candidates.rays.put(first, &placed.rays_to_object(&query.rays));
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
