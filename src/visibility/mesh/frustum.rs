//! A frustum around a packet of rays that have one dominant axis and one direction along it. It culls boxes and
//! triangles for the whole packet (Boulos, Wald and Shirley, "Geometric and Arithmetic Culling Methods for Entire
//! Ray Packets", 2006).
//!
//! Coordinates are permuted so that z is that axis, and *depth* is z or −z, whichever grows along the rays. From the
//! least depth of their origins onward, the rays stay between two planes in x and two in y.

use super::triangles::AxisOrder;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::bvh::{Node, Probe};

/// Eight frustums, or one broadcast to every lane.
pub struct Frustum<S: Simd> {
    pub axis_order: AxisOrder,
    /// From z to depth: 1 or −1.
    pub sign: f32,
    pub start: Floats<S>,
    /// The side planes, in the order min x, min y, max x, max y. Each is `coordinate + tilt × depth = offset`.
    tilts: [Floats<S>; 4],
    offsets: [Floats<S>; 4],
}

impl<S: Simd> Frustum<S> {
    /// From where each of the four sides lies at two depths. It is right only between those.
    ///
    /// Rays that converge, as toward a light, are bounded far more tightly so than by their least and greatest slopes.
    #[inline(always)]
    pub fn between(
        (axis_order, sign): (AxisOrder, f32),
        [start, end]: [Floats<S>; 2],
        at_start: [Floats<S>; 4],
        at_end: [Floats<S>; 4],
    ) -> Self {
        let (per_depth, mut tilts, mut offsets) =
            ((end - start).max(f32::MIN_POSITIVE).recip(), at_start, at_start);
        for side in 0..4 {
            // No ray is steeper, but rounding might make a very short frustum so.
            tilts[side] = ((at_start[side] - at_end[side]) * per_depth).max(-1.0).min(1.0);
            offsets[side] = tilts[side] * start + at_start[side];
        }
        Self { axis_order, sign, start, tilts, offsets }
    }

    /// The frustum that encloses those in these lanes, each as far as its end.
    #[inline(always)]
    pub fn around(&self, ends: Floats<S>, lanes: Mask<S>) -> Self {
        let simd = ends.simd;
        let depths = [floats(simd, least(self.start, lanes)), floats(simd, -least(-ends, lanes))];
        let mut places = [self.offsets; 2];
        for (places, depth) in places.iter_mut().zip(depths) {
            for (side, place) in places.iter_mut().enumerate() {
                let inward = if side < 2 { 1.0 } else { -1.0 };
                *place = floats(simd, least((*place - self.tilts[side] * depth) * inward, lanes) * inward);
            }
        }
        Self::between((self.axis_order, self.sign), depths, places[0], places[1])
    }

    /// A conservative test: whether a triangle has a vertex inside each side plane, and overlaps the depths from
    /// `start` to `end`.
    #[inline(always)]
    pub fn may_cross(&self, [a, b, c]: [Vec3s<S>; 3], end: Floats<S>) -> Mask<S> {
        let (depths, [x, y]) = (
            Vec3s::new(a.z, b.z, c.z) * floats(end.simd, self.sign),
            [Vec3s::new(a.x, b.x, c.x), Vec3s::new(a.y, b.y, c.y)],
        );
        depths.largest().simd_ge(self.start)
            & depths.smallest().simd_le(end)
            & self.sheared(0, depths, x).largest().simd_ge(self.offsets[0])
            & self.sheared(1, depths, y).largest().simd_ge(self.offsets[1])
            & self.sheared(2, depths, x).smallest().simd_le(self.offsets[2])
            & self.sheared(3, depths, y).smallest().simd_le(self.offsets[3])
    }

    /// A second test, which culls most of the large and the long triangles that pass the first: whether, seen along the
    /// frustum's middle, no edge has the whole of its widest cross-section on the outer side.
    #[inline(always)]
    pub fn may_be_inside(&self, corners: [Vec3s<S>; 3], end: Floats<S>) -> Mask<S> {
        let (mut seen, mut half) = ([[end; 2]; 3], [end; 2]);
        for axis in 0..2 {
            let (tilts, offsets) =
                ([self.tilts[axis], self.tilts[axis + 2]], [self.offsets[axis], self.offsets[axis + 2]]);
            let (narrowing, width) = (tilts[0] - tilts[1], offsets[1] - offsets[0]);
            half[axis] = ((narrowing * self.start).max(narrowing * end) + width) * 0.5;
            let (tilt, offset) = ((tilts[0] + tilts[1]) * (0.5 * self.sign), (offsets[0] + offsets[1]) * 0.5);
            for (seen, corner) in seen.iter_mut().zip(corners) {
                seen[axis] = corner.z.mul_add(tilt, [corner.x, corner.y][axis] - offset);
            }
        }
        let (mut is_left, mut is_right) = (first_lanes(end.simd, 0), first_lanes(end.simd, 0));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let ([x, y], along_x, along_y) =
                (seen[from], seen[to][0] - seen[from][0], seen[to][1] - seen[from][1]);
            let (side, slack) =
                (x * along_y - y * along_x, along_y.abs().mul_add(half[0], along_x.abs() * half[1]));
            (is_left, is_right) = (is_left | side.simd_gt(slack), is_right | side.simd_lt(-slack));
        }
        !(is_left & is_right)
    }

    #[inline(always)]
    fn sheared(&self, side: usize, depths: Vec3s<S>, coordinates: Vec3s<S>) -> Vec3s<S> {
        depths.mul_add(Vec3s::new(self.tilts[side], self.tilts[side], self.tilts[side]), coordinates)
    }
}

/// Its `t_max` and its entry distances are depths past `start`.
impl<S: Simd> Probe<S> for Frustum<S> {
    #[inline(always)]
    fn meet(&self, node: &Node, t_max: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (simd, [x, y, z]) = (t_max.simd, self.axis_order.axes());
        let near_row = 2 * LANES * z + if self.sign < 0.0 { LANES } else { 0 };
        let (near, far) =
            (node.row(simd, near_row) * self.sign, node.row(simd, near_row ^ LANES) * self.sign);
        let entry = (near - self.start).max(0.0);
        let mut hit = entry.simd_le(t_max) & far.simd_ge(self.start);
        for (side, axis) in [x, y].into_iter().enumerate() {
            let (low, high) = (node.row(simd, 2 * LANES * axis), node.row(simd, 2 * LANES * axis + LANES));
            let (below, above) = (self.tilts[side], self.tilts[side + 2]);
            hit &= near.mul_add(below, high).max(far.mul_add(below, high)).simd_ge(self.offsets[side])
                & near.mul_add(above, low).min(far.mul_add(above, low)).simd_le(self.offsets[side + 2]);
        }
        (hit, entry)
    }
}

/// The minimum over these lanes.
#[inline(always)]
pub fn least<S: Simd>(values: Floats<S>, lanes: Mask<S>) -> f32 {
    lanes.select(values, floats(values.simd, f32::INFINITY)).reduce_min()
}
