//! An eight-wide bounding volume hierarchy, over instances or over triangles.

mod beam;
mod build;
mod split;
mod sweep;
mod walk;

pub use beam::Slabs;
pub use split::Item;
pub use sweep::{RAYS, Sweep};
pub use walk::{Probe, Stack, Walk};

use super::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// No node lies deeper, which bounds the stack of a walk.
const MAX_DEPTH: usize = 32;
/// Boxes are padded by this fraction of the coordinates' magnitude, which is 32 rounding errors.
const PADDING: f32 = 1.0 / (1 << 19) as f32;

#[derive(Default)]
pub struct Bvh {
    /// The root comes first.
    nodes: Vec<Node>,
    low: Vec3,
    high: Vec3,
    /// The mean of the leaves' longest sides. Rays much farther apart than this share little work.
    pub leaf_side: f32,
    /// The largest coordinate, without its sign.
    magnitude: f32,
}

impl Bvh {
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// The distance by which boxes are padded for rays from these origins.
    ///
    /// It is more than the rounding errors of box tests and of the exact tests behind them. So no hit is lost, and
    /// fused multiply-add cannot change a picture.
    #[inline(always)]
    pub fn padding<S: Simd>(&self, origin: Vec3s<S>) -> Floats<S> {
        (origin.magnitude() + self.magnitude) * PADDING
    }

    /// The rays that are coherent with the one in `lane`: within so many leaves' sides of it, as far as its `exit`.
    #[inline(always)]
    pub fn coherent_with<S: Simd>(
        &self,
        rays: &Rays<S>,
        lane: usize,
        exit: Floats<S>,
        leaves: f32,
    ) -> Mask<S> {
        let apart = (rays.origin - rays.origin.spread(lane)).abs()
            + (rays.direction - rays.direction.spread(lane)).abs() * floats(exit.simd, exit[lane]);
        apart.largest().simd_le(self.leaf_side * leaves)
    }

    /// Each node's planes and children, for a device that walks the tree itself.
    ///
    /// Nodes are counted from `first_node` and `replace` gives each leaf its first item. An unused child is 0, and so are its planes.
    pub fn export(
        &self,
        first_node: usize,
        mut replace: impl FnMut(Leaf) -> usize,
    ) -> impl Iterator<Item = ([[f32; LANES]; 6], [u32; LANES])> {
        self.nodes.iter().map(move |node| {
            let planes = node.planes.map(|plane| plane.map(|at| if at.is_finite() { at } else { 0.0 }));
            let children = std::array::from_fn(|slot| match node.children[slot].as_leaf() {
                _ if !node.is_used(slot) => 0,
                Some(leaf) => Child::leaf(replace(leaf), leaf.count).0,
                None => node.children[slot].0 + first_node as u32,
            });
            (planes, children)
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Node {
    /// The children's low x, high x, low y, high y, low z and high z. An unused slot is inside out.
    planes: [[f32; LANES]; 6],
    children: [Child; LANES],
}

impl Node {
    /// The eight planes that start at this offset in the flattened planes.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, offset: usize) -> Floats<S> {
        load(simd, self.planes.as_flattened(), offset)
    }
}

/// A node's index, or a leaf: the top bit, the first item's index in 28 bits, and the count less one in 3.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    fn leaf(first: usize, count: usize) -> Self {
        Self(Self::LEAF | (first as u32) << 3 | (count as u32 - 1))
    }

    #[inline(always)]
    fn as_leaf(self) -> Option<Leaf> {
        (self.0 & Self::LEAF != 0).then_some(self.run())
    }

    /// The items of a child that is known to be a leaf.
    #[inline(always)]
    fn run(self) -> Leaf {
        Leaf { first: ((self.0 & !Self::LEAF) >> 3) as usize, count: (self.0 & 7) as usize + 1 }
    }
}

/// A run of one to eight items, in the order that building left them.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub first: usize,
    pub count: usize,
}
