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
    pub tilts: [Floats<S>; 4],
    pub offsets: [Floats<S>; 4],
}

impl<S: Simd> Frustum<S> {
    /// The frustum that encloses those in these lanes.
    #[inline(always)]
    pub fn around(&self, lanes: Mask<S>) -> Self {
        let start = floats(lanes.token(), least(self.start, lanes));
        let (mut tilts, mut offsets) = (self.tilts, self.offsets);
        for side in 0..4 {
            let inward = if side < 2 { 1.0 } else { -1.0 };
            let at_start = self.offsets[side] - self.tilts[side] * start;
            tilts[side] = floats(start.simd, least(self.tilts[side] * -inward, lanes) * -inward);
            offsets[side] = tilts[side] * start + least(at_start * inward, lanes) * inward;
        }
        Self { start, tilts, offsets, ..*self }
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
