//! Breadth-first traversal of BVHs by a stream of incoherent rays.
//!
//! Depth-first traversal must load each node before it knows the next, and mispredicts a branch at nearly every one.
//! This *sweep* visits more nodes, since no hit shortens its rays, but the visits are independent and branchless.

use super::lines::{Lines, RAYS, Visits};
use super::tree::{Bvh, Child, Leaf};
use super::walk::Probe;
use crate::math::lanes::*;

/// Rays that enter this many nodes or leaves each do better depth first, where a hit ends the traversal early.
const MAX_VISITS_PER_RAY: usize = 24;
const CAPACITY: usize = RAYS * MAX_VISITS_PER_RAY;
/// After such rays this many sweeps are skipped, since the next rays will be much the same.
const BACKOFF: u32 = 16;

/// The buffers of a sweep.
#[derive(bytemuck::Zeroable)]
pub struct Sweep {
    nodes: Visits<{ CAPACITY + LANES }>,
    leaves: Visits<{ CAPACITY + LANES }>,
    backoff: u32,
}

impl Sweep {
    /// Every pair of a ray and a leaf of its tree that it enters within its `t_max`. `None` if depth-first traversal would
    /// be quicker.
    #[inline(always)]
    pub fn run<'a, S: Simd>(
        &'a mut self,
        simd: S,
        (lines, trees): (&Lines, &[&Bvh]),
        t_max: &[f32; RAYS],
    ) -> Option<impl Iterator<Item = (usize, Leaf)> + use<'a, S>> {
        if self.backoff > 0 {
            self.backoff -= 1;
            return None;
        }
        (0..RAYS).for_each(|ray| self.nodes.write(ray, ray, 0));
        let most = trees.len().clamp(LANES, RAYS) * MAX_VISITS_PER_RAY;
        let (mut visited, mut nodes, mut leaves) = (0, trees.len(), 0);
        while visited < nodes && nodes < most && leaves < most {
            let (ray, Child(index)) = self.nodes.read(visited);
            let node = &trees[ray].nodes[index as usize];
            let (hit, _) = lines.one(simd, ray).meet(node, floats(simd, t_max[ray]));
            let children = node.children(simd);
            let is_leaf = children.simd_lt(0);
            nodes = self.nodes.write_lanes(nodes, ray, children, hit & !is_leaf);
            leaves = self.leaves.write_lanes(leaves, ray, children, hit & is_leaf);
            visited += 1;
        }
        if nodes >= most || leaves >= most {
            self.backoff = BACKOFF;
            return None;
        }
        Some((0..leaves).map(|at| self.leaves.read(at)).map(|(ray, child)| (ray, child.run())))
    }
}
