//! Finding the leaves of many unrelated rays at once, breadth first.
//!
//! A walk waits for each node before it knows the next, and mispredicts a branch at nearly every one. A sweep
//! visits more nodes, since no hit cuts it short, but they do not depend on each other and it never branches.

use super::beam::{Beam, rows_of};
use super::{Bvh, Child, Leaf, Probe, Slabs};
use crate::math::Vec3s;
use crate::math::lanes::*;

/// The most rays in a sweep.
pub const RAYS: usize = 64;
/// Rays that pierce this many nodes or leaves each gain more from stopping at a hit.
const MOST_EACH: usize = 64;
const CAPACITY: usize = RAYS * MOST_EACH;
/// Then this many sweeps are not tried, since the next rays will be much the same.
const PAUSE: u32 = 16;

/// The memory of a sweep.
#[derive(bytemuck::Zeroable)]
pub struct Sweep {
    lines: Lines,
    nodes: Meetings,
    leaves: Meetings,
    pause: u32,
}

/// The fields of [`Slabs`], with a column for each ray.
#[derive(bytemuck::Zeroable)]
struct Lines {
    scale: [[f32; RAYS]; 3],
    near_bias: [[f32; RAYS]; 3],
    far_bias: [[f32; RAYS]; 3],
    near_rows: [[i32; RAYS]; 3],
}

/// Children, each with the number of a ray that meets it.
#[derive(bytemuck::Zeroable)]
struct Meetings {
    children: [i32; CAPACITY + LANES],
    rays: [u8; CAPACITY + LANES],
}

impl Meetings {
    /// Writes the children of `met` from `at` onward, and returns where they end.
    #[inline(always)]
    fn write<S: Simd>(&mut self, at: usize, children: Ints<S>, met: Mask<S>, ray: usize) -> usize {
        children.compress(met).store_slice(&mut self.children[at..][..LANES]);
        self.rays[at..][..LANES].fill(ray as u8);
        at + LaneSet::of(met).size()
    }

    #[inline(always)]
    fn read(&self, at: usize) -> (usize, Child) {
        (usize::from(self.rays[at]) % RAYS, Child(self.children[at] as u32))
    }
}

impl Sweep {
    /// Takes in the eight rays from this number onward.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, first: usize, slabs: &Slabs<S>) {
        let (lines, first) = (&mut self.lines, first.min(RAYS - LANES));
        slabs.scale.store(&mut lines.scale, first);
        slabs.near_bias.store(&mut lines.near_bias, first);
        slabs.far_bias.store(&mut lines.far_bias, first);
        for axis in 0..3 {
            slabs.near_rows[axis].store_slice(&mut lines.near_rows[axis][first..][..LANES]);
        }
    }

    /// One of the rays, to walk by itself.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, ray: usize) -> Beam<S> {
        let (Lines { scale, near_bias, far_bias, near_rows: [x, y, z] }, ray) = (&self.lines, ray % RAYS);
        let scale = Vec3s::column(simd, scale, ray);
        Beam {
            near_rows: rows_of([x[ray], y[ray], z[ray]]),
            near_scale: scale,
            near_bias: Vec3s::column(simd, near_bias, ray),
            far_scale: scale,
            far_bias: Vec3s::column(simd, far_bias, ray),
        }
    }

    /// Every leaf that each of the first `count` rays meets within its reach; `None` if walks would be quicker.
    #[inline(always)]
    pub fn run<'a, S: Simd>(
        &'a mut self,
        simd: S,
        bvh: &Bvh,
        count: usize,
        reaches: &[f32],
    ) -> Option<impl Iterator<Item = (usize, Leaf)> + use<'a, S>> {
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        self.nodes.children[..RAYS].fill(0);
        self.nodes.rays.iter_mut().zip(0..RAYS as u8).for_each(|(entry, ray)| *entry = ray);
        let (reaches, mut opened, mut nodes, mut leaves) = (&reaches[..RAYS], 0, count, 0);
        while opened < nodes && nodes < CAPACITY && leaves < CAPACITY {
            let (ray, Child(number)) = self.nodes.read(opened);
            let node = &bvh.nodes[number as usize];
            let (met, _) = self.line(simd, ray).meet(node, floats(simd, reaches[ray]));
            let children = Ints::load_array_ref(simd, bytemuck::cast_ref(&node.children));
            let is_leaf = children.simd_lt(0);
            nodes = self.nodes.write(nodes, children, met & !is_leaf, ray);
            leaves = self.leaves.write(leaves, children, met & is_leaf, ray);
            opened += 1;
        }
        if nodes.max(leaves) >= count.max(LANES) * MOST_EACH {
            self.pause = PAUSE;
        }
        if nodes >= CAPACITY || leaves >= CAPACITY {
            return None;
        }
        Some((0..leaves).map(|at| self.leaves.read(at)).map(|(ray, child)| (ray, child.run())))
    }
}
