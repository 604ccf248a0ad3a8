//! The slab test of rays against boxes (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986).
//!
//! A ray meets a box if `max(t_near) <= min(t_far)` over the three axes, where `t = (plane − origin) / direction`.
//! Rays that run close together are bounded by one *beam*, which is tested against a node's eight boxes for
//! the price of a single ray. A lone ray is a beam of no width.

use super::tree::{Bvh, Node};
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
    #[inline(always)]
    pub fn new(bvh: &Bvh, rays: &Rays<S>) -> Self {
        let padding = bvh.padding(rays.origin);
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

    /// The rays whose directions lie in the same octant as this lane's.
    #[inline(always)]
    pub fn in_octant_of(&self, lane: usize) -> Mask<S> {
        let [x, y, z] = self.near_rows;
        let octant = x | y << 1 | z << 2;
        octant.simd_eq(octant[lane])
    }

    /// The beam around the rays of `group`, which must share the octant of `leader`.
    #[inline(always)]
    pub fn beam_around(&self, leader: usize, group: Mask<S>) -> Beam<S> {
        let x = bound_axis(self.scale.x, self.near_bias.x, self.far_bias.x, leader, group);
        let y = bound_axis(self.scale.y, self.near_bias.y, self.far_bias.y, leader, group);
        let z = bound_axis(self.scale.z, self.near_bias.z, self.far_bias.z, leader, group);
        Beam {
            near_rows: rows_of([
                self.near_rows[0][leader],
                self.near_rows[1][leader],
                self.near_rows[2][leader],
            ]),
            near_scale: Vec3s::new(x[0], y[0], z[0]),
            near_bias: Vec3s::new(x[1], y[1], z[1]),
            far_scale: Vec3s::new(x[2], y[2], z[2]),
            far_bias: Vec3s::new(x[3], y[3], z[3]),
        }
    }

    /// Which rays of a beam meet one of a node's boxes themselves.
    #[inline(always)]
    pub fn meet(&self, beam: &Beam<S>, node: &Node, slot: usize, t_max: Floats<S>) -> Mask<S> {
        let (simd, [x, y, z]) = (t_max.simd, beam.near_rows);
        let plane = |row: usize| node.planes.as_flattened()[row + slot];
        let near = Vec3s::new(floats(simd, plane(x)), floats(simd, plane(y)), floats(simd, plane(z)));
        let far = Vec3s::new(
            floats(simd, plane(x ^ LANES)),
            floats(simd, plane(y ^ LANES)),
            floats(simd, plane(z ^ LANES)),
        );
        let (entry, exit) =
            overlap(near.mul_add(self.scale, self.near_bias), far.mul_add(self.scale, self.far_bias), t_max);
        entry.simd_le(exit)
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

/// On one axis: the scale and bias of the earliest entry among the rays, then of the latest exit.
#[inline(always)]
fn bound_axis<S: Simd>(
    scale: Floats<S>,
    near_bias: Floats<S>,
    far_bias: Floats<S>,
    leader: usize,
    group: Mask<S>,
) -> [Floats<S>; 4] {
    let (simd, inv_dir) = (scale.simd, scale.abs());
    let (above, below) = (floats(simd, f32::INFINITY), floats(simd, f32::NEG_INFINITY));
    let least_scale = floats(simd, group.select(inv_dir, above).reduce_min());
    let greatest_scale = floats(simd, group.select(inv_dir, below).reduce_max());
    let least_bias = floats(simd, group.select(near_bias / inv_dir, above).reduce_min());
    let greatest_bias = floats(simd, group.select(far_bias / inv_dir, below).reduce_max());
    [
        least_scale.copysign(scale[leader]),
        least_bias * least_scale,
        greatest_scale.copysign(scale[leader]),
        greatest_bias * greatest_scale,
    ]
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
