//! Fitting a BVH's boxes to items that have moved, which keeps its topology.

use super::tree::{Bvh, Leaf};
use crate::math::Vec3;
use crate::math::lanes::LANES;

/// A refitted BVH is kept while its cost by the surface area heuristic is within this factor of the cost when built.
const MOST_DECAY: f32 = 1.3;

impl Bvh {
    /// `leaf_box` gives a leaf's low and high corner. Returns whether the BVH is still good enough to keep.
    pub fn refit(&mut self, mut leaf_box: impl FnMut(Leaf) -> (Vec3, Vec3)) -> bool {
        // Every node comes before its children.
        for index in (0..self.nodes.len()).rev() {
            for slot in 0..LANES {
                if self.nodes[index].is_used(slot) {
                    let child = self.nodes[index].children[slot];
                    let (low, high) =
                        child.as_leaf().map_or_else(|| self.nodes[child.0 as usize].bounds(), &mut leaf_box);
                    self.nodes[index].set_box(slot, low, high);
                }
            }
        }
        self.measure() <= self.built_cost * MOST_DECAY
    }
}
