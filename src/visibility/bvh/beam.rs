//! Testing rays against boxes.
//!
//! Rays that run close together are bounded by one *beam*, which is tested against a node's eight boxes for
//! the price of a single ray. A lone ray is a beam of no width.
//!
//! Every box counts as a little larger than it is: by more than the rounding errors here and in the exact
//! tests behind it. So no hit is lost, and fused multiply-add cannot change a picture.

use super::{Bvh, Node};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::Rays;

/// The padding, as a share of the size of the coordinates: 16 rounding errors.
const PADDING: f32 = 1.0 / (1 << 20) as f32;
/// Directions' components count as at least this share of the largest, to keep their reciprocals finite.
const LEAST_SLOPE: f32 = 1e-12;
/// How many leaves wide a beam may be, on each side of its first ray.
const BEAM_WIDTH: f32 = 3.0;

/// Eight rays, ready for box tests. On each axis the distance to a plane is `plane × scale + bias`.
pub struct Slabs<S: Simd> {
    scale: Vec3s<S>,
    near_bias: Vec3s<S>,
    far_bias: Vec3s<S>,
    /// The three signs of the direction, and above them the axis along which it is longest.
    heading: Ints<S>,
    /// On each axis, 0 for a ray that crosses a box's low plane first, and else the length of a row of planes.
    near_rows: [Ints<S>; 3],
    /// Where each ray leaves the tree's box or ends.
    exit: Floats<S>,
    /// The rays that meet the tree's box and have not been put in a beam yet.
    pub waiting: LaneSet,
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    pub fn new(bvh: &Bvh, rays: &Rays<S>, reach: Floats<S>, active: Mask<S>) -> Self {
        let (simd, direction) = (reach.simd, rays.direction);
        let length = direction.abs();
        let longest = length.largest();
        let least = longest * LEAST_SLOPE;
        let scale = Vec3s::new(
            length.x.max(least).copysign(direction.x).recip(),
            length.y.max(least).copysign(direction.y).recip(),
            length.z.max(least).copysign(direction.z).recip(),
        );
        let padding = scale.abs()
            * ((rays.origin.magnitude() + bvh.low.abs().max(bvh.high.abs()).max_element()) * PADDING);
        let bias = -(rays.origin * scale);
        let axis = length
            .x
            .simd_eq(longest)
            .select(ints(simd, 0), length.y.simd_eq(longest).select(ints(simd, 8), ints(simd, 16)));
        let signs =
            direction.x.to_bits() >> 31 | direction.y.to_bits() >> 31 << 1 | direction.z.to_bits() >> 31 << 2;
        let mut slabs = Self {
            scale,
            near_bias: bias - padding,
            far_bias: bias + padding,
            heading: signs.cast_signed() | axis,
            near_rows: [near_row(direction.x), near_row(direction.y), near_row(direction.z)],
            exit: reach,
            waiting: LaneSet(0),
        };
        let (low, high) = (scale * bvh.low, scale * bvh.high);
        let near = Vec3s::new(low.x.min(high.x), low.y.min(high.y), low.z.min(high.z)) + slabs.near_bias;
        let far = Vec3s::new(low.x.max(high.x), low.y.max(high.y), low.z.max(high.z)) + slabs.far_bias;
        slabs.exit = far.smallest().min(reach);
        slabs.waiting = LaneSet::of(near.largest().max(0.0).simd_le(slabs.exit) & active);
        slabs
    }

    /// Takes the first waiting ray, with those that head the same way close beside it.
    #[inline(always)]
    pub fn next_group(&mut self, bvh: &Bvh, rays: &Rays<S>) -> Option<(usize, LaneSet)> {
        let leader = self.waiting.first()?;
        let apart = (rays.origin - rays.origin.spread(leader)).abs()
            + (rays.direction - rays.direction.spread(leader)).abs()
                * floats(self.exit.simd, self.exit[leader]);
        let alike =
            self.heading.simd_eq(self.heading[leader]) & apart.largest().simd_le(bvh.grain * BEAM_WIDTH);
        let group = LaneSet(LaneSet::of(alike).0 & self.waiting.0 | 1 << leader);
        self.waiting.remove(group);
        Some((leader, group))
    }

    /// The axis along which each ray's direction is longest.
    #[inline(always)]
    pub fn main_axes(&self) -> Ints<S> {
        self.heading >> 3
    }

    #[inline(always)]
    fn near_rows(&self, lane: usize) -> [usize; 3] {
        // The mask changes nothing, and spares the checks of bounds.
        let row = |axis: usize| self.near_rows[axis][lane] as usize & LANES | (axis * 2 * LANES);
        [row(0), row(1), row(2)]
    }

    #[inline(always)]
    pub fn beam_of_one(&self, lane: usize) -> Beam<S> {
        let scale = self.scale.spread(lane);
        Beam {
            near_rows: self.near_rows(lane),
            near_scale: scale,
            near_bias: self.near_bias.spread(lane),
            far_scale: scale,
            far_bias: self.far_bias.spread(lane),
        }
    }

    /// The beam around the rays of `group`, which head the way that `leader` does.
    #[inline(always)]
    pub fn beam_around(&self, leader: usize, group: Mask<S>) -> Beam<S> {
        let x = bound_axis(self.scale.x, self.near_bias.x, self.far_bias.x, leader, group);
        let y = bound_axis(self.scale.y, self.near_bias.y, self.far_bias.y, leader, group);
        let z = bound_axis(self.scale.z, self.near_bias.z, self.far_bias.z, leader, group);
        Beam {
            near_rows: self.near_rows(leader),
            near_scale: Vec3s::new(x[0], y[0], z[0]),
            near_bias: Vec3s::new(x[1], y[1], z[1]),
            far_scale: Vec3s::new(x[2], y[2], z[2]),
            far_bias: Vec3s::new(x[3], y[3], z[3]),
        }
    }

    /// Which rays of a beam meet one of a node's boxes themselves.
    #[inline(always)]
    pub(super) fn meet(&self, beam: &Beam<S>, node: &Node, slot: usize, reach: Floats<S>) -> Mask<S> {
        let (simd, [x, y, z]) = (reach.simd, beam.near_rows);
        let plane = |row: usize| node.planes.as_flattened()[row + slot];
        let near = Vec3s::new(floats(simd, plane(x)), floats(simd, plane(y)), floats(simd, plane(z)));
        let far = Vec3s::new(
            floats(simd, plane(x ^ LANES)),
            floats(simd, plane(y ^ LANES)),
            floats(simd, plane(z ^ LANES)),
        );
        let (entry, exit) = overlap(
            distances(near, self.scale, self.near_bias),
            distances(far, self.scale, self.far_bias),
            reach,
        );
        entry.simd_le(exit)
    }
}

#[inline(always)]
fn near_row<S: Simd>(direction: Floats<S>) -> Ints<S> {
    direction.bitcast::<Ints<S>>() >> 31 & LANES as i32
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
    near_rows: [usize; 3],
    near_scale: Vec3s<S>,
    near_bias: Vec3s<S>,
    far_scale: Vec3s<S>,
    far_bias: Vec3s<S>,
}

impl<S: Simd> Beam<S> {
    /// Which of a node's boxes the beam meets within `reach`, and where it enters them.
    #[inline(always)]
    pub(super) fn meet(&self, node: &Node, reach: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (simd, [x, y, z]) = (reach.simd, self.near_rows);
        let near = Vec3s::new(node.row(simd, x), node.row(simd, y), node.row(simd, z));
        let far = Vec3s::new(node.row(simd, x ^ LANES), node.row(simd, y ^ LANES), node.row(simd, z ^ LANES));
        let near = distances(near, self.near_scale, self.near_bias);
        let (entry, exit) = overlap(near, distances(far, self.far_scale, self.far_bias), reach);
        (entry.simd_le(exit), entry)
    }
}

impl Node {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> Floats<S> {
        load(simd, self.planes.as_flattened(), row)
    }
}

#[inline(always)]
fn distances<S: Simd>(planes: Vec3s<S>, scale: Vec3s<S>, bias: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(
        planes.x.mul_add(scale.x, bias.x),
        planes.y.mul_add(scale.y, bias.y),
        planes.z.mul_add(scale.z, bias.z),
    )
}

/// The entry and exit of the part of a ray, from 0 to `reach`, that is between the planes on all axes.
#[inline(always)]
fn overlap<S: Simd>(near: Vec3s<S>, far: Vec3s<S>, reach: Floats<S>) -> (Floats<S>, Floats<S>) {
    (near.x.max(near.y).max(near.z.max(0.0)), far.x.min(far.y).min(far.z.min(reach)))
}
