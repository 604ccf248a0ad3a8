//! Depth-first traversal of BVHs by a stream of incoherent rays, which take their steps in turn.
//!
//! Each ray has its own stack and visits near boxes first, so a hit ends its traversal early. Neighbouring steps belong
//! to different rays, so none waits for the one before, and no step has a branch that depends on what it finds.

use super::lines::{Lines, RAYS, Visits};
use super::tree::{Bvh, Child, Leaf};
use super::walk::{Probe, nearest};
use crate::math::lanes::*;

/// Each level leaves at most seven boxes waiting. The stack also has a floor, and room to store eight lanes at its top.
const HEIGHT: usize = Bvh::MAX_DEPTH * LANES;
/// The floor of a stack holds the root, which is nobody's child.
const FLOOR: i32 = 0;

#[derive(bytemuck::Zeroable)]
pub struct Descent {
    stacks: [RayStack; RAYS],
    heights: [usize; RAYS],
    /// What each unfinished ray visits next, or has just visited.
    nodes: Visits<RAYS>,
    leaves: Visits<RAYS>,
    node_count: usize,
    leaf_count: usize,
}

/// Its size is no power of two, which keeps the rays' stacks from sharing the sets of the cache.
#[derive(bytemuck::Zeroable)]
struct RayStack {
    children: [i32; HEIGHT + LANES],
    entries: [f32; HEIGHT + LANES],
}

impl Descent {
    /// Puts these rays at their roots.
    #[inline(always)]
    pub fn start(&mut self, rays: impl Iterator<Item = usize>) {
        (self.node_count, self.leaf_count) = (0, 0);
        for ray in rays {
            (self.stacks[ray].entries[LANES - 1], self.heights[ray]) = (f32::NEG_INFINITY, LANES);
            self.nodes.write(self.node_count, ray, 0);
            self.node_count += 1;
        }
    }

    /// Goes on until `enough` rays stand at a leaf of their tree, or none can. Returns whether any does. A ray's
    /// `t_max` may shrink from call to call, and a negative one ends it.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        (lines, trees): (&Lines, &[&Bvh]),
        t_max: &[f32; RAYS],
        enough: usize,
    ) -> bool {
        let (mut nodes, mut leaves) = (self.node_count, 0);
        for at in 0..self.leaf_count {
            self.pop(simd, self.leaves.read(at).0, t_max, (&mut nodes, &mut leaves));
        }
        while nodes > 0 {
            let opened = std::mem::take(&mut nodes);
            for at in 0..opened {
                let (ray, Child(index)) = self.nodes.read(at);
                let node = &trees[ray].nodes[index as usize];
                let (met, entries) = lines.one(simd, ray).meet(node, floats(simd, t_max[ray]));
                let (first, children) = (nearest(met, entries), node.children(simd));
                let others = met & !lane_numbers(simd).simd_eq(first as i32);
                let (stack, height) = (&mut self.stacks[ray], self.heights[ray] % HEIGHT);
                children.compress(others).store_slice(&mut stack.children[height..height + LANES]);
                store(entries.compress(others), &mut stack.entries, height);
                let top = height + LaneSet::of(met).size().saturating_sub(1);
                (stack.children[top], stack.entries[top]) = (node.children[first].0 as i32, 0.0);
                self.heights[ray] = height + LaneSet::of(met).size();
            }
            for at in 0..opened {
                self.pop(simd, self.nodes.read(at).0, t_max, (&mut nodes, &mut leaves));
            }
            if leaves >= enough {
                break;
            }
        }
        (self.node_count, self.leaf_count) = (nodes, leaves);
        leaves > 0
    }

    /// The rays that stand at a leaf.
    #[inline(always)]
    pub fn leaves(&self) -> impl Iterator<Item = (usize, Leaf)> {
        (0..self.leaf_count).map(|at| self.leaves.read(at)).map(|(ray, child)| (ray, child.run()))
    }

    /// Queues the topmost box that is still within the ray's reach.
    #[inline(always)]
    fn pop<S: Simd>(
        &mut self,
        simd: S,
        ray: usize,
        t_max: &[f32; RAYS],
        (nodes, leaves): (&mut usize, &mut usize),
    ) {
        let (stack, mut height) = (&self.stacks[ray], self.heights[ray]);
        let within = loop {
            height = (height - LANES) % HEIGHT;
            let within = LaneSet::of(load(simd, &stack.entries, height).simd_le(t_max[ray]));
            if let Some(lane) = within.highest() {
                break height + lane;
            }
        };
        let child = stack.children[within];
        self.heights[ray] = within;
        self.nodes.write(*nodes, ray, child);
        self.leaves.write(*leaves, ray, child);
        (*nodes, *leaves) = (*nodes + usize::from(child > FLOOR), *leaves + usize::from(child < FLOOR));
    }
}
