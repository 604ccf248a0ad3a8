//! Visiting the leaves that a probe meets.

use super::{Bvh, Leaf, MAX_DEPTH, Node};
use crate::math::lanes::*;

/// Each level leaves at most seven boxes waiting. A power of two makes indexing need no check.
const CAPACITY: usize = (MAX_DEPTH * LANES).next_power_of_two();

/// The boxes that a walk has yet to visit. It is kept between walks, because clearing one costs more than a walk.
pub struct Stack {
    /// A node's number times eight, plus the slot.
    places: [i32; CAPACITY + LANES],
    entries: [f32; CAPACITY + LANES],
}

impl Default for Stack {
    fn default() -> Self {
        Self { places: [0; CAPACITY + LANES], entries: [0.0; CAPACITY + LANES] }
    }
}

/// One ray, or a bound on several.
pub trait Probe<S: Simd> {
    /// Which of a node's boxes it meets within `reach`, and where it enters them: at 0 or later.
    fn meet(&self, node: &Node, reach: Floats<S>) -> (Mask<S>, Floats<S>);
}

/// One probe's way through a tree.
pub struct Walk<'a> {
    nodes: &'a [Node],
    /// Whether near boxes come first. Otherwise the order is fixed.
    is_ordered: bool,
    stack: &'a mut Stack,
    height: usize,
    /// Where the last leaf was found, or `None` before the first.
    place: Option<usize>,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(bvh: &'a Bvh, is_ordered: bool, stack: &'a mut Stack) -> Self {
        Self { nodes: &bvh.nodes, is_ordered, stack, height: 0, place: None }
    }

    /// The next leaf within `reach`, which may shrink from call to call.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(&mut self, simd: S, probe: &impl Probe<S>, reach: f32) -> Option<Leaf> {
        let mut next = if self.place.is_none() { self.open(simd, probe, 0, reach) } else { None };
        loop {
            let place = match next {
                Some(place) => place,
                None => self.pop(reach)?,
            };
            let child = self.nodes[place / LANES].children[place % LANES];
            if let Some(leaf) = child.as_leaf() {
                self.place = Some(place);
                return Some(leaf);
            }
            next = self.open(simd, probe, child.0 as usize, reach);
        }
    }

    /// The node and the slot of the last leaf.
    #[inline(always)]
    pub fn last_box(&self) -> (&'a Node, usize) {
        let place = self.place.unwrap_or(0);
        (&self.nodes[place / LANES], place % LANES)
    }

    /// Tests a node's boxes, returns the one to visit first, and stacks the others.
    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, probe: &impl Probe<S>, number: usize, reach: f32) -> Option<usize> {
        let (met, entries) = probe.meet(&self.nodes[number], floats(simd, reach));
        let slots = LaneSet::of(met);
        let mut first = slots.first()?;
        // Sorting the others would cost more in mispredicted branches than it saves.
        if self.is_ordered {
            let keys = entries.bitcast::<Ints<S>>() & (i32::MAX - 7) | lane_numbers(simd);
            first = met.select(keys, ints(simd, i32::MAX)).reduce_min() as usize % LANES;
        }
        let (others, top) = (LaneSet(slots.0 ^ 1 << first), self.height % CAPACITY);
        let places = lane_numbers(simd) + (number * LANES) as i32;
        places.compress(others.mask(simd)).store_slice(&mut self.stack.places[top..top + LANES]);
        store(entries.compress(others.mask(simd)), &mut self.stack.entries, top);
        self.height += others.size();
        Some(number * LANES + first)
    }

    #[inline(always)]
    fn pop(&mut self, reach: f32) -> Option<usize> {
        loop {
            self.height = self.height.checked_sub(1)?;
            if self.stack.entries[self.height % CAPACITY] <= reach {
                return Some(self.stack.places[self.height % CAPACITY] as usize);
            }
        }
    }
}
