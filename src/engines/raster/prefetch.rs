//! Prefetching a cluster's part of its mesh while the cluster is rasterized.
//!
//! Shading would wait for each triangle's three indices and then for its vertices, one miss after another.

use crate::geometry::Mesh;
use crate::math::lanes::Simd;
use crate::math::prefetch;
use crate::visibility::TriangleBlock;

/// A mesh with no more triangles stays in the cache.
const CACHED_TRIANGLES: usize = 16_384;

#[inline(always)]
pub fn prefetch_triangles<S: Simd>(simd: S, mesh: &Mesh, blocks: &[TriangleBlock]) {
    for &triangle in uncached(mesh, blocks) {
        prefetch(simd, &mesh.triangles, triangle as usize);
    }
}

#[inline(always)]
pub fn prefetch_vertices<S: Simd>(simd: S, mesh: &Mesh, blocks: &[TriangleBlock]) {
    for &triangle in uncached(mesh, blocks) {
        for vertex in mesh.triangles[triangle as usize] {
            prefetch(simd, &mesh.vertices, vertex as usize);
        }
    }
}

#[inline(always)]
fn uncached<'a>(mesh: &Mesh, blocks: &'a [TriangleBlock]) -> impl Iterator<Item = &'a i32> + use<'a> {
    let blocks = if mesh.triangles.len() > CACHED_TRIANGLES { blocks } else { &[] };
    blocks.iter().flat_map(|block| &block.indices)
}
