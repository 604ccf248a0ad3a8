//! Testing rays against boxes.
//!
//! Rays that run close together are bounded by one *beam*, which is tested against a node's eight boxes for
//! the price of a single ray. A lone ray is a beam of no width.

use super::{Bvh, Node, Probe};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::Rays;

/// Eight rays, ready for box tests. On each axis the distance to a plane is `plane × scale + bias`.
pub struct Slabs<S: Simd> {
    pub(super) scale: Vec3s<S>,
    pub(super) near_bias: Vec3s<S>,
    pub(super) far_bias: Vec3s<S>,
    /// On each axis, 0 for a ray that crosses a box's low plane first, and else the length of a row of planes.
    pub(super) near_rows: [Ints<S>; 3],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    pub fn new(bvh: &Bvh, rays: &Rays<S>) -> Self {
        let (scale, direction) = (rays.pace(), rays.direction);
        let (bias, padding) = (-(rays.origin * scale), scale.abs() * bvh.padding(rays.origin));
        Self {
            scale,
            near_bias: bias - padding,
            far_bias: bias + padding,
            near_rows: [near_row(direction.x), near_row(direction.y), near_row(direction.z)],
        }
    }

    /// The rays that meet the whole tree's box within `reach`, and where they leave it or end.
    #[inline(always)]
    pub fn meet_whole(&self, bvh: &Bvh, reach: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (low, high) = (self.scale * bvh.low, self.scale * bvh.high);
        let near = Vec3s::new(low.x.min(high.x), low.y.min(high.y), low.z.min(high.z)) + self.near_bias;
        let far = Vec3s::new(low.x.max(high.x), low.y.max(high.y), low.z.max(high.z)) + self.far_bias;
        let (entry, exit) = overlap(near, far, reach);
        (entry.simd_le(exit), exit)
    }

    /// The rays whose directions have the same three signs as this lane's.
    #[inline(always)]
    pub fn heading_like(&self, lane: usize) -> Mask<S> {
        let [x, y, z] = self.near_rows;
        let heading = x | y << 1 | z << 2;
        heading.simd_eq(heading[lane])
    }

    /// The beam around the rays of `group`, which head the way that `leader` does.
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
    pub fn meet(&self, beam: &Beam<S>, node: &Node, slot: usize, reach: Floats<S>) -> Mask<S> {
        let (simd, [x, y, z]) = (reach.simd, beam.near_rows);
        let plane = |row: usize| node.planes.as_flattened()[row + slot];
        let near = Vec3s::new(floats(simd, plane(x)), floats(simd, plane(y)), floats(simd, plane(z)));
        let far = Vec3s::new(
            floats(simd, plane(x ^ LANES)),
            floats(simd, plane(y ^ LANES)),
            floats(simd, plane(z ^ LANES)),
        );
        let (entry, exit) =
            overlap(near.mul_add(self.scale, self.near_bias), far.mul_add(self.scale, self.far_bias), reach);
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
    // The masks change nothing, and spare the checks of bounds.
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
    let (simd, pace) = (scale.simd, scale.abs());
    let (above, below) = (floats(simd, f32::INFINITY), floats(simd, f32::NEG_INFINITY));
    let quickest = floats(simd, group.select(pace, above).reduce_min());
    let slowest = floats(simd, group.select(pace, below).reduce_max());
    let foremost = floats(simd, group.select(near_bias / pace, above).reduce_min());
    let hindmost = floats(simd, group.select(far_bias / pace, below).reduce_max());
    [
        quickest.copysign(scale[leader]),
        foremost * quickest,
        slowest.copysign(scale[leader]),
        hindmost * slowest,
    ]
}

/// Bounds on where some rays with one heading enter and leave boxes. Each number fills all lanes.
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
    fn meet(&self, node: &Node, reach: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (simd, [x, y, z]) = (reach.simd, self.near_rows);
        let near = Vec3s::new(node.row(simd, x), node.row(simd, y), node.row(simd, z));
        let far = Vec3s::new(node.row(simd, x ^ LANES), node.row(simd, y ^ LANES), node.row(simd, z ^ LANES));
        let near = near.mul_add(self.near_scale, self.near_bias);
        let (entry, exit) = overlap(near, far.mul_add(self.far_scale, self.far_bias), reach);
        (entry.simd_le(exit), entry)
    }
}

/// The entry and exit of the part of a ray, from 0 to `reach`, that is between the planes on all axes.
#[inline(always)]
fn overlap<S: Simd>(near: Vec3s<S>, far: Vec3s<S>, reach: Floats<S>) -> (Floats<S>, Floats<S>) {
    (near.x.max(near.y).max(near.z.max(0.0)), far.x.min(far.y).min(far.z.min(reach)))
}
