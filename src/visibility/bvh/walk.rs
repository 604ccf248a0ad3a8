//! Visiting the leaves that a beam meets.

use super::{Beam, Bvh, Leaf, MAX_DEPTH, Node, Slabs};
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

/// One beam's way through a tree: near boxes first if `ORDERED`, and otherwise in a fixed order.
pub struct Walk<'a, S: Simd, const ORDERED: bool> {
    nodes: &'a [Node],
    beam: Beam<S>,
    stack: &'a mut Stack,
    height: usize,
    /// Where the last leaf was found, or `None` before the first.
    place: Option<usize>,
}

impl<'a, S: Simd, const ORDERED: bool> Walk<'a, S, ORDERED> {
    #[inline(always)]
    pub fn new(bvh: &'a Bvh, beam: Beam<S>, stack: &'a mut Stack) -> Self {
        Self { nodes: &bvh.nodes, beam, stack, height: 0, place: None }
    }

    /// The next leaf within `reach`, which may shrink from call to call.
    #[inline(always)]
    pub fn next_leaf(&mut self, simd: S, reach: f32) -> Option<Leaf> {
        let mut next = if self.place.is_none() { self.open(simd, 0, reach) } else { None };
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
            next = self.open(simd, child.0 as usize, reach);
        }
    }

    /// Which of the beam's rays meet the last leaf's box themselves.
    #[inline(always)]
    pub fn rays_in_leaf(&self, slabs: &Slabs<S>, reach: Floats<S>) -> Mask<S> {
        let place = self.place.unwrap_or(0);
        slabs.meet(&self.beam, &self.nodes[place / LANES], place % LANES, reach)
    }

    /// Tests a node's boxes, returns the one to visit first, and stacks the others.
    #[inline(always)]
    fn open(&mut self, simd: S, number: usize, reach: f32) -> Option<usize> {
        let (met, entries) = self.beam.meet(&self.nodes[number], floats(simd, reach));
        let slots = LaneSet::of(met);
        let mut first = slots.first()?;
        // Sorting the others would cost more in mispredicted branches than it saves.
        if ORDERED {
            let keys = entries.bitcast::<Ints<S>>() & (i32::MAX - 7) | lane_numbers(simd);
            first = met.select(keys, ints(simd, i32::MAX)).reduce_min() as usize % LANES;
        }
        let (others, top) = (LaneSet(slots.0 ^ 1 << first), self.height % CAPACITY);
        let places = lane_numbers(simd) + (number * LANES) as i32;
        places.compress(others.mask(simd)).store_slice(&mut self.stack.places[top..top + LANES]);
        if ORDERED {
            store(entries.compress(others.mask(simd)), &mut self.stack.entries, top);
        }
        self.height += others.size();
        Some(number * LANES + first)
    }

    #[inline(always)]
    fn pop(&mut self, reach: f32) -> Option<usize> {
        loop {
            self.height = self.height.checked_sub(1)?;
            if !ORDERED || self.stack.entries[self.height % CAPACITY] <= reach {
                return Some(self.stack.places[self.height % CAPACITY] as usize);
            }
        }
    }
}
