//! Breadth-first traversal of a BVH by a stream of incoherent rays.
//!
//! Depth-first traversal must load each node before it knows the next, and mispredicts a branch at nearly every one.
//! This *sweep* visits more nodes, since no hit shortens its rays, but the visits are independent and branchless.

use super::beam::{Beam, Slabs, rows_of};
use super::tree::{Bvh, Child, Leaf};
use super::walk::Probe;
use crate::math::Vec3s;
use crate::math::lanes::*;

/// The most rays in a sweep.
pub const RAYS: usize = 64;
/// Rays that enter this many nodes or leaves each do better depth first, where a hit ends the traversal early.
const MAX_VISITS_PER_RAY: usize = 64;
const CAPACITY: usize = RAYS * MAX_VISITS_PER_RAY;
/// After such rays this many sweeps are skipped, since the next rays will be much the same.
const BACKOFF: u32 = 16;

/// The buffers of a sweep.
#[derive(bytemuck::Zeroable)]
pub struct Sweep {
    slabs_by_ray: RaySlabs,
    nodes: VisitQueue,
    leaves: VisitQueue,
    backoff: u32,
}

/// The fields of [`Slabs`], with a column for each ray.
#[derive(bytemuck::Zeroable)]
struct RaySlabs {
    scale: [[f32; RAYS]; 3],
    near_bias: [[f32; RAYS]; 3],
    far_bias: [[f32; RAYS]; 3],
    near_rows: [[i32; RAYS]; 3],
}

/// A queue of pairs: a child, and the index of a ray that enters its box.
#[derive(bytemuck::Zeroable)]
struct VisitQueue {
    children: [i32; CAPACITY + LANES],
    rays: [u8; CAPACITY + LANES],
}

impl VisitQueue {
    /// Writes the children in the lanes of `hit` from `at` onward, and returns the queue's new length.
    #[inline(always)]
    fn write<S: Simd>(&mut self, at: usize, children: Ints<S>, hit: Mask<S>, ray: usize) -> usize {
        children.compress(hit).store_slice(&mut self.children[at..][..LANES]);
        self.rays[at..][..LANES].fill(ray as u8);
        at + LaneSet::of(hit).size()
    }

    #[inline(always)]
    fn read(&self, at: usize) -> (usize, Child) {
        (usize::from(self.rays[at]) % RAYS, Child(self.children[at] as u32))
    }
}

impl Sweep {
    /// Stores eight rays, from the index `first` onward.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, first: usize, slabs: &Slabs<S>) {
        let (slabs_by_ray, first) = (&mut self.slabs_by_ray, first.min(RAYS - LANES));
        slabs.scale.store(&mut slabs_by_ray.scale, first);
        slabs.near_bias.store(&mut slabs_by_ray.near_bias, first);
        slabs.far_bias.store(&mut slabs_by_ray.far_bias, first);
        for axis in 0..3 {
            slabs.near_rows[axis].store_slice(&mut slabs_by_ray.near_rows[axis][first..][..LANES]);
        }
    }

    /// One of the rays, for a depth-first traversal of its own.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, ray: usize) -> Beam<S> {
        let (RaySlabs { scale, near_bias, far_bias, near_rows: [x, y, z] }, ray) =
            (&self.slabs_by_ray, ray % RAYS);
        let scale = Vec3s::column(simd, scale, ray);
        Beam {
            near_rows: rows_of([x[ray], y[ray], z[ray]]),
            near_scale: scale,
            near_bias: Vec3s::column(simd, near_bias, ray),
            far_scale: scale,
            far_bias: Vec3s::column(simd, far_bias, ray),
        }
    }

    /// Every pair of one of the first `count` rays and a leaf that it enters within its `t_max`. `None` if
    /// depth-first traversal would be quicker.
    #[inline(always)]
    pub fn run<'a, S: Simd>(
        &'a mut self,
        simd: S,
        bvh: &Bvh,
        count: usize,
        t_max: &[f32],
    ) -> Option<impl Iterator<Item = (usize, Leaf)> + use<'a, S>> {
        if self.backoff > 0 {
            self.backoff -= 1;
            return None;
        }
        self.nodes.children[..RAYS].fill(0);
        self.nodes.rays.iter_mut().zip(0..RAYS as u8).for_each(|(entry, ray)| *entry = ray);
        let (t_max, mut visited, mut nodes, mut leaves) = (&t_max[..RAYS], 0, count, 0);
        while visited < nodes && nodes < CAPACITY && leaves < CAPACITY {
            let (ray, Child(index)) = self.nodes.read(visited);
            let node = &bvh.nodes[index as usize];
            let (hit, _) = self.line(simd, ray).meet(node, floats(simd, t_max[ray]));
            let children = Ints::load_array_ref(simd, bytemuck::cast_ref(&node.children));
            let is_leaf = children.simd_lt(0);
            nodes = self.nodes.write(nodes, children, hit & !is_leaf, ray);
            leaves = self.leaves.write(leaves, children, hit & is_leaf, ray);
            visited += 1;
        }
        if nodes.max(leaves) >= count.max(LANES) * MAX_VISITS_PER_RAY {
            self.backoff = BACKOFF;
        }
        if nodes >= CAPACITY || leaves >= CAPACITY {
            return None;
        }
        Some((0..leaves).map(|at| self.leaves.read(at)).map(|(ray, child)| (ray, child.run())))
    }
}
