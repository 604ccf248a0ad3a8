//! The nodes of a BVH, and what is known of the whole.

use glam::Vec3Swizzles;

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// Boxes are padded by this fraction of the coordinates' magnitude, which is 32 rounding errors.
const PADDING: f32 = 1.0 / (1 << 19) as f32;

#[derive(Default, Clone)]
pub struct Bvh {
    /// The root comes first.
    pub(super) nodes: Vec<Node>,
    pub(super) low: Vec3,
    pub(super) high: Vec3,
    /// The mean of the leaves' longest sides. Rays much farther apart than this share little work.
    pub leaf_side: f32,
    /// The geometric mean of those sides with each leaf weighted by its area, which is about what rays meet. In a room it is
    /// far more than the mean, since the walls are a few leaves and the furniture is many.
    pub seen_side: f32,
    /// Half the surface of all leaves' boxes.
    pub leaf_area: f64,
    /// The largest coordinate, without its sign.
    pub magnitude: f32,
    /// What [`measure`](Self::measure) gave when it was built.
    pub(super) built_cost: f32,
}

impl Bvh {
    /// No node lies deeper, which bounds the stack of a walk.
    pub const MAX_DEPTH: usize = 32;
    /// The bit that marks a child as a leaf.
    pub const LEAF: u32 = 1 << 31;

    /// The low and the high corner of the box around it all.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.low, self.high)
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// Sets all that follows from the nodes. Returns the cost by the surface area heuristic: how many boxes a ray through
    /// the whole can be expected to meet.
    pub(super) fn measure(&mut self) -> f32 {
        let area = |size: Vec3| size.as_dvec3().dot(size.as_dvec3().yzx());
        (self.low, self.high) = self.nodes[0].bounds();
        self.magnitude = self.low.abs().max(self.high.abs()).max_element();
        let (mut areas, mut sides, mut leaves, mut leaf_areas, mut seen) = (0.0, 0.0, 0.0, 0.0, 0.0);
        for node in &self.nodes {
            for slot in (0..LANES).filter(|&slot| node.is_used(slot)) {
                areas += area(node.size(slot));
                if node.children[slot].as_leaf().is_some() {
                    let (side, area) = (node.size(slot).max_element(), area(node.size(slot)));
                    (sides, leaves) = (sides + f64::from(side), leaves + 1.0);
                    // A float's bits are nearly its logarithm.
                    (leaf_areas, seen) = (leaf_areas + area, seen + area * f64::from(side.to_bits()));
                }
            }
        }
        self.leaf_side = (sides / leaves) as f32;
        self.leaf_area = leaf_areas;
        self.seen_side = f32::from_bits((seen / leaf_areas) as u32);
        (areas / area(self.high - self.low)) as f32
    }

    /// The distance by which boxes are padded for rays from these origins.
    ///
    /// It is more than the rounding errors of box tests and of the exact tests behind them. So no hit is lost, and
    /// fused multiply-add cannot change a picture.
    #[inline(always)]
    pub fn padding<S: Simd>(&self, origin: Vec3s<S>) -> Floats<S> {
        padding(origin, floats(origin.simd(), self.magnitude))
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

/// The same as [`Bvh::padding`], for a tree of its own in each lane.
#[inline(always)]
pub(super) fn padding<S: Simd>(origin: Vec3s<S>, magnitude: Floats<S>) -> Floats<S> {
    (origin.magnitude() + magnitude) * PADDING
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Node {
    /// The children's low x, high x, low y, high y, low z and high z. An unused slot is inside out.
    pub(super) planes: [[f32; LANES]; 6],
    pub(super) children: [Child; LANES],
}

impl Node {
    /// Unused slots hold a real leaf, so that even a ray of NaNs indexes nothing wrong.
    pub(super) const EMPTY: Self = {
        let (low, high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
        Self { planes: [low, high, low, high, low, high], children: [Child(Bvh::LEAF); LANES] }
    };

    pub(super) fn is_used(&self, slot: usize) -> bool {
        self.planes[0][slot] <= self.planes[1][slot]
    }

    fn size(&self, slot: usize) -> Vec3 {
        Vec3::from_array([0, 2, 4].map(|row| self.planes[row + 1][slot] - self.planes[row][slot]))
    }

    /// The low and the high corner of the box around all its children.
    pub(super) fn bounds(&self) -> (Vec3, Vec3) {
        let low = [0, 2, 4].map(|row| self.planes[row].into_iter().fold(f32::INFINITY, f32::min));
        let high = [1, 3, 5].map(|row| self.planes[row].into_iter().fold(f32::NEG_INFINITY, f32::max));
        (low.into(), high.into())
    }

    pub(super) fn set_box(&mut self, slot: usize, low: Vec3, high: Vec3) {
        for axis in 0..3 {
            (self.planes[2 * axis][slot], self.planes[2 * axis + 1][slot]) = (low[axis], high[axis]);
        }
    }

    /// A leaf is negative.
    #[inline(always)]
    pub(super) fn children<S: Simd>(&self, simd: S) -> Ints<S> {
        Ints::load_array_ref(simd, bytemuck::cast_ref(&self.children))
    }

    /// The eight planes that start at this offset in the flattened planes.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, offset: usize) -> Floats<S> {
        load(simd, self.planes.as_flattened(), offset)
    }
}

/// A node's index, or a leaf: the top bit, the first item's index in 28 bits, and the count less one in 3.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Child(pub(super) u32);

impl Child {
    pub(super) fn leaf(first: usize, count: usize) -> Self {
        Self(Bvh::LEAF | (first as u32) << 3 | (count as u32 - 1))
    }

    #[inline(always)]
    pub(super) fn as_leaf(self) -> Option<Leaf> {
        (self.0 & Bvh::LEAF != 0).then_some(self.run())
    }

    /// The items of a child that is known to be a leaf.
    #[inline(always)]
    pub(super) fn run(self) -> Leaf {
        Leaf { first: ((self.0 & !Bvh::LEAF) >> 3) as usize, count: (self.0 & 7) as usize + 1 }
    }
}

/// A run of one to eight items, in the order that building left them.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub first: usize,
    pub count: usize,
}
