//! The slab test of rays against boxes (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986).
//!
//! A ray meets a box if `max(t_near) <= min(t_far)` over the three axes, where `t = (plane − origin) / direction`.
//! Rays that run close together are bounded by one *beam*, which is tested against a node's eight boxes for
//! the price of a single ray. A lone ray is a beam of no width.

use super::tree::{Bvh, Node, padding};
use super::walk::Probe;
use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// Eight rays, ready for slab tests. On each axis the distance to a plane is `plane × scale + bias`.
pub struct Slabs<S: Simd> {
    pub(super) scale: Vec3s<S>,
    pub(super) near_bias: Vec3s<S>,
    pub(super) far_bias: Vec3s<S>,
    /// On each axis, the offset of the near planes in a node: 0 for the low planes, `LANES` for the high ones.
    pub(super) near_rows: [Ints<S>; 3],
}

impl<S: Simd> Slabs<S> {
    /// For rays that each have a tree of their own, with this [magnitude](Bvh::magnitude).
    #[inline(always)]
    pub fn new(magnitudes: Floats<S>, rays: &Rays<S>) -> Self {
        let padding = padding(rays.origin, magnitudes);
        Self::with_padding(rays, Vec3s::new(padding, padding, padding))
    }

    /// For boxes that are grown by this much more on each side.
    #[inline(always)]
    pub fn padded(bvh: &Bvh, rays: &Rays<S>, more: Vec3) -> Self {
        Self::with_padding(rays, Vec3s::splat(rays.origin.simd(), more) + bvh.padding(rays.origin))
    }

    #[inline(always)]
    fn with_padding(rays: &Rays<S>, padding: Vec3s<S>) -> Self {
        let (scale, direction) = (rays.inv_dir(), rays.direction);
        let (bias, padding) = (-(rays.origin * scale), scale.abs() * padding);
        Self {
            scale,
            near_bias: bias - padding,
            far_bias: bias + padding,
            near_rows: [near_row(direction.x), near_row(direction.y), near_row(direction.z)],
        }
    }

    /// The rays that meet the whole tree's box within `t_max`, and where they leave it or end.
    #[inline(always)]
    pub fn meet_whole(&self, bvh: &Bvh, t_max: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (low, high) = (self.scale * bvh.low, self.scale * bvh.high);
        let near = Vec3s::new(low.x.min(high.x), low.y.min(high.y), low.z.min(high.z)) + self.near_bias;
        let far = Vec3s::new(low.x.max(high.x), low.y.max(high.y), low.z.max(high.z)) + self.far_bias;
        let (entry, exit) = overlap(near, far, t_max);
        (entry.simd_le(exit), exit)
    }

    /// A number for the octant of each ray's direction.
    #[inline(always)]
    pub fn octants(&self) -> Ints<S> {
        let [x, y, z] = self.near_rows;
        x | y << 1 | z << 2
    }

    /// The rays whose directions lie in the same octant as this lane's.
    #[inline(always)]
    pub fn in_octant_of(&self, lane: usize) -> Mask<S> {
        self.octants().simd_eq(self.octants()[lane])
    }

    /// The beam around the rays of `group`, which must share the octant of `leader`.
    #[inline(always)]
    pub fn beam_around(&self, leader: usize, group: Mask<S>) -> Beam<S> {
        BeamBounds::new(self, leader, group).beam()
    }
}

/// A beam in the making, to which the rays of one octant are added eight at a time.
pub struct BeamBounds<S: Simd> {
    near_rows: [i32; 3],
    /// On each axis and in each lane, the least of: the scale's size, its negation, the near bias and the negated far bias.
    /// The biases are divided by that size.
    minima: [[Floats<S>; 4]; 3],
}

impl<S: Simd> BeamBounds<S> {
    #[inline(always)]
    pub fn new(slabs: &Slabs<S>, leader: usize, group: Mask<S>) -> Self {
        let [x, y, z] = slabs.near_rows;
        let minima = [[floats(group.token(), f32::INFINITY); 4]; 3];
        let mut bounds = Self { near_rows: [x[leader], y[leader], z[leader]], minima };
        bounds.include(slabs, group);
        bounds
    }

    #[inline(always)]
    pub fn include(&mut self, Slabs { scale, near_bias, far_bias, .. }: &Slabs<S>, group: Mask<S>) {
        let axes = [
            (scale.x.abs(), near_bias.x, far_bias.x),
            (scale.y.abs(), near_bias.y, far_bias.y),
            (scale.z.abs(), near_bias.z, far_bias.z),
        ];
        for (minima, (size, near, far)) in self.minima.iter_mut().zip(axes) {
            for (minimum, value) in minima.iter_mut().zip([size, -size, near / size, -far / size]) {
                *minimum = blend(group, minimum.min(value), *minimum);
            }
        }
    }

    #[inline(always)]
    pub fn beam(&self) -> Beam<S> {
        let (mut bounds, simd) = ([[0.0; 3]; 4], self.minima[0][0].simd);
        for (axis, [least, greatest, near, far]) in self.minima.into_iter().enumerate() {
            let (least, greatest) = (least.reduce_min(), -greatest.reduce_min());
            let sign = if self.near_rows[axis] == 0 { 1.0 } else { -1.0 };
            (bounds[0][axis], bounds[1][axis]) = (least * sign, near.reduce_min() * least);
            (bounds[2][axis], bounds[3][axis]) = (greatest * sign, -far.reduce_min() * greatest);
        }
        Beam {
            near_rows: rows_of(self.near_rows),
            near_scale: Vec3s::splat(simd, bounds[0].into()),
            near_bias: Vec3s::splat(simd, bounds[1].into()),
            far_scale: Vec3s::splat(simd, bounds[2].into()),
            far_bias: Vec3s::splat(simd, bounds[3].into()),
        }
    }
}

#[inline(always)]
fn near_row<S: Simd>(direction: Floats<S>) -> Ints<S> {
    direction.bitcast::<Ints<S>>() >> 31 & LANES as i32
}

/// Where in a node's planes one ray's near rows start.
#[inline(always)]
pub(super) fn rows_of([x, y, z]: [i32; 3]) -> [usize; 3] {
    // Masking leaves the values as they are, and lets the compiler drop the bounds checks.
    [x as usize & LANES, y as usize & LANES | (2 * LANES), z as usize & LANES | (4 * LANES)]
}

/// Bounds on where some rays of one octant enter and leave boxes. Each value fills all lanes.
pub struct Beam<S: Simd> {
    /// On each axis, where in a node's planes the row starts that the rays cross first.
    pub(super) near_rows: [usize; 3],
    pub(super) near_scale: Vec3s<S>,
    pub(super) near_bias: Vec3s<S>,
    pub(super) far_scale: Vec3s<S>,
    pub(super) far_bias: Vec3s<S>,
}

impl<S: Simd> Probe<S> for Beam<S> {
    #[inline(always)]
    fn meet(&self, node: &Node, t_max: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (simd, [x, y, z]) = (t_max.simd, self.near_rows);
        let near = Vec3s::new(node.row(simd, x), node.row(simd, y), node.row(simd, z));
        let far = Vec3s::new(node.row(simd, x ^ LANES), node.row(simd, y ^ LANES), node.row(simd, z ^ LANES));
        let near = near.mul_add(self.near_scale, self.near_bias);
        let (entry, exit) = overlap(near, far.mul_add(self.far_scale, self.far_bias), t_max);
        (entry.simd_le(exit), entry)
    }
}

/// The entry and exit of the part of a ray, from 0 to `t_max`, that is between the planes on all axes.
#[inline(always)]
fn overlap<S: Simd>(near: Vec3s<S>, far: Vec3s<S>, t_max: Floats<S>) -> (Floats<S>, Floats<S>) {
    (near.x.max(near.y).max(near.z.max(0.0)), far.x.min(far.y).min(far.z.min(t_max)))
}
