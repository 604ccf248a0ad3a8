//! What the two traversals of scattered rays share: the rays, and a queue of the nodes or leaves that they have yet to visit.

use super::beam::{Beam, Slabs, rows_of};
use super::tree::Child;
use crate::math::Vec3s;
use crate::math::lanes::*;

/// The most rays that go through a BVH together.
pub const RAYS: usize = 64;

/// The fields of [`Slabs`], with a column for each ray.
#[derive(bytemuck::Zeroable)]
pub struct Lines {
    scale: [[f32; RAYS]; 3],
    near_bias: [[f32; RAYS]; 3],
    far_bias: [[f32; RAYS]; 3],
    near_rows: [[i32; RAYS]; 3],
}

impl Lines {
    /// Stores eight rays, from the index `first` onward.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, first: usize, slabs: &Slabs<S>) {
        let first = first.min(RAYS - LANES);
        slabs.scale.store(&mut self.scale, first);
        slabs.near_bias.store(&mut self.near_bias, first);
        slabs.far_bias.store(&mut self.far_bias, first);
        for axis in 0..3 {
            slabs.near_rows[axis].store_slice(&mut self.near_rows[axis][first..][..LANES]);
        }
    }

    #[inline(always)]
    pub(super) fn one<S: Simd>(&self, simd: S, ray: usize) -> Beam<S> {
        let (Self { scale, near_bias, far_bias, near_rows: [x, y, z] }, ray) = (self, ray % RAYS);
        let scale = Vec3s::column(simd, scale, ray);
        Beam {
            near_rows: rows_of([x[ray], y[ray], z[ray]]),
            near_scale: scale,
            near_bias: Vec3s::column(simd, near_bias, ray),
            far_scale: scale,
            far_bias: Vec3s::column(simd, far_bias, ray),
        }
    }
}

/// Pairs of a child and the index of a ray that enters its box.
#[derive(bytemuck::Zeroable)]
pub(super) struct Visits<const N: usize> {
    children: [i32; N],
    rays: [u8; N],
}

impl<const N: usize> Visits<N> {
    #[inline(always)]
    pub fn write(&mut self, at: usize, ray: usize, child: i32) {
        (self.children[at % N], self.rays[at % N]) = (child, ray as u8);
    }

    /// Writes the children in the lanes of `hit` from `at` onward, and returns the index after the last.
    #[inline(always)]
    pub fn write_lanes<S: Simd>(&mut self, at: usize, ray: usize, children: Ints<S>, hit: Mask<S>) -> usize {
        children.compress(hit).store_slice(&mut self.children[at..][..LANES]);
        self.rays[at..][..LANES].fill(ray as u8);
        at + LaneSet::of(hit).size()
    }

    #[inline(always)]
    pub fn read(&self, at: usize) -> (usize, Child) {
        (usize::from(self.rays[at]) % RAYS, Child(self.children[at] as u32))
    }
}
