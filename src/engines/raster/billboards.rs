//! Rasterizing points and lines, whose quads are made from a cluster's blocks as it is drawn.

use arrayvec::ArrayVec;

use super::clusters::BLOCKS;
use super::triangles::TriangleRasterizer;
use crate::geometry::Facing;
use crate::math::lanes::*;
use crate::visibility::TriangleBlock;

impl TriangleRasterizer<'_> {
    #[simd]
    pub fn draw_billboards<S: Simd>(&mut self, simd: S, facing: &Facing, blocks: &[TriangleBlock]) {
        let mut triangles = ArrayVec::<_, { 2 * BLOCKS }>::new();
        for block in blocks {
            let quad = facing.quads(block.corners(simd, 0), block.corners(simd, 1));
            let elements = Ints::simd_from(simd, block.indices);
            for (half, [a, b, c]) in (0..).zip(Facing::TRIANGLES) {
                triangles
                    .push(TriangleBlock::of_corners([quad[a], quad[b], quad[c]], elements + elements + half));
            }
        }
        self.draw(simd, &triangles);
    }
}
