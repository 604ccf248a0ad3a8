//! Building the BVH from the top down, by the surface area heuristic. The result does not depend on the number of threads.

use super::split::{self, Extent, Item, PARALLEL_ITEMS};
use super::tree::{Bvh, Child, Leaf, Node};
use crate::error::Result;
use crate::job::Job;
use crate::math::dispatch;
use crate::math::lanes::*;

/// From here down, sets are halved by count, so that 2^28 items end within `MAX_DEPTH`.
const HALVING_DEPTH: usize = Bvh::MAX_DEPTH - 10;

impl Bvh {
    /// Builds over at least one item, and reorders the items so that each leaf is a run of them.
    /// `leaf_size` is 1, 2, 4 or 8.
    pub fn build(&mut self, items: &mut [Item], leaf_size: usize, job: Job<'_>) -> Result<()> {
        self.nodes.clear();
        let all = dispatch!(job.level, simd => Extent::of(simd, items));
        let whole = Set { first: 0, count: items.len(), extent: all };
        dispatch!(job.level, simd => Builder { simd, leaf_size, job }.add_node(items, whole, 0, &mut self.nodes));
        job.check()?;
        self.built_cost = self.measure();
        Ok(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
    }

    /// Replaces each leaf, in the order of the nodes.
    pub fn map_leaves(&mut self, mut replace: impl FnMut(Leaf) -> Leaf) {
        for node in &mut self.nodes {
            for slot in 0..LANES {
                if let Some(leaf) = node.children[slot].as_leaf().filter(|_| node.is_used(slot)) {
                    let Leaf { first, count } = replace(leaf);
                    node.children[slot] = Child::leaf(first, count);
                }
            }
        }
    }
}

/// A run of items and the box around them.
#[derive(Clone, Copy)]
struct Set {
    first: usize,
    count: usize,
    extent: Extent,
}

struct Builder<'a, S> {
    simd: S,
    leaf_size: usize,
    job: Job<'a>,
}

impl<S: Simd> Builder<'_, S> {
    /// Appends the node for `items`, which are those of `whole`, and then its descendants.
    fn add_node(&self, items: &mut [Item], whole: Set, depth: usize, nodes: &mut Vec<Node>) {
        if items.len() > PARALLEL_ITEMS && self.job.has_ended() {
            return;
        }
        let (sets, used) = self.divide(items, whole, depth);
        let here = nodes.len();
        nodes.push(Node::EMPTY);
        let mut branches = Vec::new();
        let (is_parallel, mut rest) = (items.len() > PARALLEL_ITEMS, items);
        for (slot, set) in sets[..used].iter().enumerate() {
            let own;
            (own, rest) = rest.split_at_mut(set.count);
            nodes[here].set_box(slot, set.extent.low(), set.extent.high());
            if set.count <= self.leaf_size {
                nodes[here].children[slot] = Child::leaf(set.first, set.count);
            } else if is_parallel {
                branches.push((slot, own, Vec::new()));
            } else {
                nodes[here].children[slot] = Child(nodes.len() as u32);
                self.add_node(own, *set, depth + 1, nodes);
            }
        }
        self.job.workers.each_run(&mut branches, 1, |_, branch| {
            let (slot, items, nodes) = &mut branch[0];
            self.add_node(items, sets[*slot], depth + 1, nodes);
        });
        for (slot, _, mut branch) in branches {
            let start = nodes.len() as u32;
            nodes[here].children[slot] = Child(start);
            let children = branch.iter_mut().flat_map(|node| &mut node.children);
            children.filter(|child| child.as_leaf().is_none()).for_each(|child| child.0 += start);
            nodes.append(&mut branch);
        }
    }

    /// Splits the largest set again and again, until a node is full or all are leaves. They stay in order.
    fn divide(&self, items: &mut [Item], whole: Set, depth: usize) -> ([Set; LANES], usize) {
        let (mut sets, mut used) = ([whole; LANES], 1);
        let is_halving = depth >= HALVING_DEPTH;
        while used < LANES {
            let size = |set: &Set| if is_halving { set.count as f32 } else { set.extent.area() };
            let splittable = (0..used).filter(|&slot| sets[slot].count > self.leaf_size);
            let Some(slot) = splittable.max_by(|&a, &b| size(&sets[a]).total_cmp(&size(&sets[b]))) else {
                break;
            };
            let Set { first, count, .. } = sets[slot];
            let own = &mut items[first - whole.first..][..count];
            let split::Split { middle, sides } = match is_halving {
                true => split::halves(self.simd, own),
                false => split::cheapest(self.simd, own, self.leaf_size, self.job.workers),
            };
            sets.copy_within(slot..used, slot + 1);
            sets[slot] = Set { first, count: middle, extent: sides[0] };
            sets[slot + 1] = Set { first: first + middle, count: count - middle, extent: sides[1] };
            used += 1;
        }
        (sets, used)
    }
}
