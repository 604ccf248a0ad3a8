//! Depth-first traversal: visiting the leaves that a ray, a beam or a frustum meets.

use super::tree::{Bvh, Leaf, Node};
use crate::math::lanes::*;

/// Each level leaves at most seven boxes waiting. A power of two makes indexing need no check.
const CAPACITY: usize = (Bvh::MAX_DEPTH * LANES).next_power_of_two();

/// The boxes that a walk has yet to visit. It is kept between walks, because clearing one costs more than a walk.
#[derive(bytemuck::Zeroable)]
pub struct Stack {
    /// A node's index times eight, plus the slot.
    offsets: [i32; CAPACITY + LANES],
    entries: [f32; CAPACITY + LANES],
}

/// One ray, or a bound on several.
pub trait Probe<S: Simd> {
    /// Which of a node's boxes it meets within `t_max`, and where it enters them: at 0 or later.
    fn meet(&self, node: &Node, t_max: Floats<S>) -> (Mask<S>, Floats<S>);
}

/// One probe's traversal of a BVH, as an iterator over leaves.
pub struct Walk<'a> {
    nodes: &'a [Node],
    /// Whether near boxes come first. Otherwise later slots do, whichever of them the probe meets.
    is_ordered: bool,
    stack: &'a mut Stack,
    height: usize,
    has_started: bool,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(bvh: &'a Bvh, is_ordered: bool, stack: &'a mut Stack) -> Self {
        Self { nodes: &bvh.nodes, is_ordered, stack, height: 0, has_started: false }
    }

    /// The next leaf within `t_max`, which may shrink from call to call.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(&mut self, simd: S, probe: &impl Probe<S>, t_max: f32) -> Option<Leaf> {
        let mut next = if self.has_started { None } else { self.open(simd, probe, 0, t_max) };
        self.has_started = true;
        loop {
            let offset = match next {
                Some(offset) => offset,
                None => self.pop(t_max)?,
            };
            let child = self.nodes[offset / LANES].children[offset % LANES];
            if let Some(leaf) = child.as_leaf() {
                return Some(leaf);
            }
            next = self.open(simd, probe, child.0 as usize, t_max);
        }
    }

    /// Tests a node's boxes, returns the one to visit first, and stacks the others.
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, probe: &impl Probe<S>, index: usize, t_max: f32) -> Option<usize> {
        let (met, entries) = probe.meet(&self.nodes[index], floats(simd, t_max));
        let slots = LaneSet::of(met);
        let mut first = slots.highest()?;
        // Sorting the others would cost more in mispredicted branches than it saves.
        if self.is_ordered {
            first = nearest(met, entries);
        }
        let (others, top) = (LaneSet(slots.0 ^ 1 << first), self.height % CAPACITY);
        let offsets = lane_numbers(simd) + (index * LANES) as i32;
        offsets.compress(others.mask(simd)).store_slice(&mut self.stack.offsets[top..top + LANES]);
        store(entries.compress(others.mask(simd)), &mut self.stack.entries, top);
        self.height += others.size();
        Some(index * LANES + first)
    }

    #[inline(always)]
    fn pop(&mut self, t_max: f32) -> Option<usize> {
        loop {
            self.height = self.height.checked_sub(1)?;
            if self.stack.entries[self.height % CAPACITY] <= t_max {
                return Some(self.stack.offsets[self.height % CAPACITY] as usize);
            }
        }
    }
}

/// The slot of the nearest box that is met.
#[inline(always)]
pub(super) fn nearest<S: Simd>(met: Mask<S>, entries: Floats<S>) -> usize {
    let keys = entries.bitcast::<Ints<S>>() & (i32::MAX - 7) | lane_numbers(entries.simd);
    met.select(keys, ints(entries.simd, i32::MAX)).reduce_min() as usize % LANES
}
