//! The triangles of a tile's clusters, kept on the grid from one sample to the next.
//!
//! Most triangles of a distant mesh face away or fall between the samples. Those are dropped once, and the rest are packed
//! eight to a block.

use std::ops::Range;

use super::projection::{SUBPIXELS, Snapped};
use super::triangles::{SnappedVertices, TriangleRasterizer};
use crate::math::lanes::*;
use crate::visibility::TriangleBlock;

/// This bounds a thread's memory. Later clusters are snapped again for each sample.
const MOST_KEPT: usize = 1 << 16;

#[derive(Default)]
pub struct SnappedTriangles {
    /// A plane for each corner, measured from the tile's top left.
    x: [Vec<i32>; 3],
    y: [Vec<i32>; 3],
    inv_depth: [Vec<f32>; 3],
    indices: Vec<i32>,
    count: usize,
    /// The blocks of a cluster, and their lanes, that need clipping.
    clipped: Vec<(usize, LaneSet)>,
    /// For each of the tile's bin entries.
    kept: Vec<Option<Kept>>,
}

#[derive(Clone)]
struct Kept {
    triangles: Range<usize>,
    clipped: Range<usize>,
}

/// A cluster to draw.
pub struct Cluster<'a> {
    /// Its place among the tile's bin entries.
    pub entry: usize,
    pub blocks: &'a [TriangleBlock],
    /// The place of this sample in a pixel, and those of all the frame's samples.
    pub position: [i32; 2],
    pub pattern: &'a [[i32; 2]],
}

impl SnappedTriangles {
    pub fn start_tile(&mut self, entries: usize) {
        self.count = 0;
        self.clipped.clear();
        self.kept.clear();
        self.kept.resize(entries, None);
    }

    #[simd]
    pub fn draw<S: Simd>(&mut self, simd: S, rasterizer: &mut TriangleRasterizer<'_>, cluster: &Cluster<'_>) {
        let kept = match &self.kept[cluster.entry] {
            Some(kept) => kept.clone(),
            None if self.count > MOST_KEPT => return rasterizer.draw(simd, cluster.blocks),
            None => self.snap(simd, rasterizer, cluster),
        };
        for &(block, lanes) in &self.clipped[kept.clipped] {
            rasterizer.draw_clipped(simd, &cluster.blocks[block], lanes);
        }
        let mut covered_samples = Default::default();
        for at in kept.triangles.clone().step_by(LANES) {
            let corners = [
                self.corner(simd, 0, at, cluster.position),
                self.corner(simd, 1, at, cluster.position),
                self.corner(simd, 2, at, cluster.position),
            ];
            let active = first_lanes(simd, (kept.triangles.end - at).min(LANES));
            rasterizer.draw_snapped(
                corners,
                load_ints(simd, &self.indices, at),
                active,
                &mut covered_samples,
            );
        }
    }

    #[inline(always)]
    fn corner<S: Simd>(
        &self,
        simd: S,
        corner: usize,
        at: usize,
        [right, down]: [i32; 2],
    ) -> SnappedVertices<S> {
        Snapped {
            x: load_ints(simd, &self.x[corner], at) - right,
            y: load_ints(simd, &self.y[corner], at) - down,
            inv_depth: load(simd, &self.inv_depth[corner], at),
        }
    }

    #[simd]
    fn snap<S: Simd>(&mut self, simd: S, rasterizer: &TriangleRasterizer<'_>, cluster: &Cluster<'_>) -> Kept {
        let (first, first_clipped) = (self.count, self.clipped.len());
        let (mut end, room) = (first, first + (cluster.blocks.len() + 1) * LANES);
        if self.indices.len() < room {
            self.x.iter_mut().chain(&mut self.y).chain([&mut self.indices]).for_each(|it| it.resize(room, 0));
            self.inv_depth.iter_mut().for_each(|plane| plane.resize(room, 0.0));
        }
        for (number, block) in cluster.blocks.iter().enumerate() {
            let (mut corners, is_safe) = rasterizer.snap_block(simd, block);
            let clipped = LaneSet::of(!is_safe & corners[0].inv_depth.simd_eq(corners[0].inv_depth));
            if clipped.size() > 0 {
                self.clipped.push((number, clipped));
            }
            for corner in &mut corners {
                (corner.x, corner.y) = (corner.x + cluster.position[0], corner.y + cluster.position[1]);
            }
            // The centre always counts, so that a picture's blocks are the same with and without passes of data.
            let mut spans_a_sample = rasterizer.spans_a_sample(&corners, [SUBPIXELS / 2; 2]);
            for &position in cluster.pattern {
                spans_a_sample |= rasterizer.spans_a_sample(&corners, position);
            }
            let is_kept = is_safe & spans_a_sample & rasterizer.may_show(&corners);
            for (corner, Snapped { x, y, inv_depth }) in corners.into_iter().enumerate() {
                x.compress(is_kept).store_slice(&mut self.x[corner][end..][..LANES]);
                y.compress(is_kept).store_slice(&mut self.y[corner][end..][..LANES]);
                store(inv_depth.compress(is_kept), &mut self.inv_depth[corner], end);
            }
            Ints::simd_from(simd, block.indices)
                .compress(is_kept)
                .store_slice(&mut self.indices[end..][..LANES]);
            end += LaneSet::of(is_kept).size();
        }
        let kept = Kept { triangles: first..end, clipped: first_clipped..self.clipped.len() };
        (self.count, self.kept[cluster.entry]) = (end, Some(kept.clone()));
        kept
    }
}
