//! Rasterizing points and lines, whose quads are made from a cluster's blocks as it is drawn.

use arrayvec::ArrayVec;

use super::clusters::BLOCKS;
use super::pixel_rect::PixelRect;
use super::projection::{SUBPIXEL_BITS, SUBPIXELS};
use super::triangles::TriangleRasterizer;
use crate::geometry::Facing;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::{TriangleBlock, View};

impl TriangleRasterizer<'_> {
    #[simd]
    pub fn draw_billboards<S: Simd>(
        &mut self,
        simd: S,
        facing: &Facing,
        view: &View,
        blocks: &[TriangleBlock],
    ) {
        let reach = view.pixel.map(|pixel| facing.reach_in_picture_plane() / pixel);
        if self.are_hidden(simd, facing, blocks, reach) {
            return;
        }
        let mut triangles = ArrayVec::<_, { 2 * BLOCKS }>::new();
        for block in blocks {
            let billboards = facing.billboards(block.corners(simd, 0), block.corners(simd, 1));
            let firsts = Ints::simd_from(simd, block.indices) << facing.piece_bits();
            for piece in 0..facing.piece_count() {
                if triangles.is_full() {
                    self.draw(simd, &triangles);
                    triangles.clear();
                }
                triangles.push(TriangleBlock::of_corners(billboards.triangles(piece), firsts + piece as i32));
            }
        }
        self.draw(simd, &triangles);
    }

    /// Whether something nearer covers every sample within `reach` pixels of the box around the points or lines.
    ///
    /// A dense cloud has thousands of points under each pixel. Its bins' areas allow for a sample anywhere in a pixel, so
    /// they hide far fewer of them than this does.
    #[inline(always)]
    fn are_hidden<S: Simd>(
        &self,
        simd: S,
        facing: &Facing,
        blocks: &[TriangleBlock],
        reach: [f32; 2],
    ) -> bool {
        let (mut low, mut high) = ([ints(simd, i32::MAX); 2], [ints(simd, i32::MIN); 2]);
        let mut nearest = floats(simd, f32::MIN);
        for block in blocks {
            for end in 0..2 {
                let seen = self.to_camera.apply(block.corners(simd, end));
                let (point, mut is_safe) = self.snap(seen);
                if let Some(lift) = facing.lift_at(seen.z) {
                    let (lifted, is_safe_too) = self.snap(Vec3s { z: seen.z - lift, ..seen });
                    (nearest, is_safe) = (nearest.max(lifted.inv_depth), is_safe & is_safe_too);
                }
                if !is_safe.all_true() {
                    return false;
                }
                (low, high) = (
                    [low[0].min(point.x), low[1].min(point.y)],
                    [high[0].max(point.x), high[1].max(point.y)],
                );
                nearest = nearest.max(point.inv_depth);
            }
        }
        let mut samples = PixelRect::EMPTY;
        for axis in 0..2 {
            // Two steps of the grid allow for the rounding of the quads' corners.
            let reach = (reach[axis] * SUBPIXELS as f32).min(1e6) as i32 + 2;
            let first = (low[axis].reduce_min() - reach + SUBPIXELS - 1) >> SUBPIXEL_BITS;
            let end = ((high[axis].reduce_max() + reach) >> SUBPIXEL_BITS) + 1;
            [samples.low[axis], samples.end[axis]] =
                [first, end].map(|edge| edge.clamp(0, self.size[axis]) as u16);
        }
        let nearest = nearest.reduce_max();
        self.buffer.hides(simd, samples, nearest + nearest.abs() * 1e-5)
    }
}
