//! Finding the leaves of several unrelated rays at once, breadth first.
//!
//! A walk waits for each node before it knows the next, and mispredicts a branch at nearly every one. A sweep
//! visits more nodes, since no hit cuts it short, but they do not depend on each other and it never branches.

use super::{Bvh, Child, Leaf, Slabs};
use crate::math::lanes::*;

/// A sweep gives up at this many nodes or leaves. Rays that pierce so much gain more from stopping at a hit.
const CAPACITY: usize = 512;
/// Then this many sweeps are not tried, since the next rays will be much the same.
const PAUSE: u32 = 32;

/// The memory of a sweep.
#[derive(Default)]
pub struct Sweep {
    nodes: Meetings,
    leaves: Meetings,
    pause: u32,
}

/// Children, each with the lane of a ray that meets it.
struct Meetings {
    children: [i32; CAPACITY + LANES],
    lanes: [u8; CAPACITY + LANES],
}

impl Default for Meetings {
    fn default() -> Self {
        Self { children: [0; CAPACITY + LANES], lanes: [0; CAPACITY + LANES] }
    }
}

impl Meetings {
    /// Writes the children of `met` from `at` onward, and returns where they end.
    #[inline(always)]
    fn write<S: Simd>(&mut self, at: usize, children: Ints<S>, met: Mask<S>, lane: usize) -> usize {
        children.compress(met).store_slice(&mut self.children[at..][..LANES]);
        self.lanes[at..][..LANES].fill(lane as u8);
        at + LaneSet::of(met).size()
    }

    #[inline(always)]
    fn read(&self, at: usize) -> (usize, Child) {
        (usize::from(self.lanes[at % CAPACITY]) % LANES, Child(self.children[at % CAPACITY] as u32))
    }
}

impl Sweep {
    /// Every leaf that a ray of `lanes` meets within `reach`, with that ray's lane; `None` if walks would be quicker.
    #[inline(always)]
    pub fn run<'a, S: Simd>(
        &'a mut self,
        bvh: &Bvh,
        slabs: &Slabs<S>,
        lanes: LaneSet,
        reach: Floats<S>,
    ) -> Option<impl Iterator<Item = (usize, Leaf)> + use<'a, S>> {
        if lanes.size() == 0 || self.pause > 0 {
            self.pause = self.pause.saturating_sub(1);
            return None;
        }
        let simd = reach.simd;
        self.nodes.children[..LANES].fill(0);
        let roots = lane_numbers(simd).compress(lanes.mask(simd));
        self.nodes.lanes.iter_mut().zip(*roots).for_each(|(entry, lane)| *entry = lane as u8);
        let (mut opened, mut nodes, mut leaves) = (0, lanes.size(), 0);
        while opened < nodes {
            let (lane, Child(number)) = self.nodes.read(opened);
            let node = &bvh.nodes[number as usize];
            let (met, _) = slabs.beam_of_one(lane).meet(node, floats(simd, reach[lane]));
            let children = Ints::load_array_ref(simd, bytemuck::cast_ref(&node.children));
            let is_leaf = children.simd_lt(0);
            nodes = self.nodes.write(nodes, children, met & !is_leaf, lane);
            leaves = self.leaves.write(leaves, children, met & is_leaf, lane);
            if nodes >= CAPACITY || leaves >= CAPACITY {
                self.pause = PAUSE;
                return None;
            }
            opened += 1;
        }
        Some((0..leaves).map(|at| self.leaves.read(at)).map(|(lane, child)| (lane, child.run())))
    }
}
