//! Bounds on rays that have one main axis and run one way along it.
//!
//! Coordinates are turned so that z is that axis, and *depth* is z or −z, whichever grows along the rays. From the
//! depth at which the first of them starts, the rays stay between two planes in x and two in y.

use super::triangles::Turn;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::bvh::{Node, Probe};

/// Eight frustums, or one in every lane.
pub struct Frustum<S: Simd> {
    pub turn: Turn,
    /// From z to depth: 1 or −1.
    pub sign: f32,
    pub start: Floats<S>,
    /// Below x, below y, above x and above y. On each, the coordinate plus the tilt times the depth is the offset.
    pub tilts: [Floats<S>; 4],
    pub offsets: [Floats<S>; 4],
}

impl<S: Simd> Frustum<S> {
    /// The one around those in these lanes.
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

    /// Whether a triangle has a corner inside each side, and reaches between the start and the depth `end`.
    #[inline(always)]
    pub fn may_cross(&self, [a, b, c]: [Vec3s<S>; 3], end: Floats<S>) -> Mask<S> {
        let (depths, [x, y]) = (
            Vec3s::new(a.z, b.z, c.z) * floats(end.simd, self.sign),
            [Vec3s::new(a.x, b.x, c.x), Vec3s::new(a.y, b.y, c.y)],
        );
        depths.largest().simd_ge(self.start)
            & depths.smallest().simd_le(end)
            & self.leaned(0, depths, x).largest().simd_ge(self.offsets[0])
            & self.leaned(1, depths, y).largest().simd_ge(self.offsets[1])
            & self.leaned(2, depths, x).smallest().simd_le(self.offsets[2])
            & self.leaned(3, depths, y).smallest().simd_le(self.offsets[3])
    }

    #[inline(always)]
    fn leaned(&self, side: usize, depths: Vec3s<S>, places: Vec3s<S>) -> Vec3s<S> {
        depths.mul_add(Vec3s::new(self.tilts[side], self.tilts[side], self.tilts[side]), places)
    }
}

/// Its `reach` and its entries are depths past the start.
impl<S: Simd> Probe<S> for Frustum<S> {
    #[inline(always)]
    fn meet(&self, node: &Node, reach: Floats<S>) -> (Mask<S>, Floats<S>) {
        let (simd, [x, y, z]) = (reach.simd, self.turn.axes());
        let near_row = 2 * LANES * z + if self.sign < 0.0 { LANES } else { 0 };
        let (near, far) =
            (node.row(simd, near_row) * self.sign, node.row(simd, near_row ^ LANES) * self.sign);
        let entry = (near - self.start).max(0.0);
        let mut met = entry.simd_le(reach) & far.simd_ge(self.start);
        for (side, axis) in [x, y].into_iter().enumerate() {
            let (low, high) = (node.row(simd, 2 * LANES * axis), node.row(simd, 2 * LANES * axis + LANES));
            let (below, above) = (self.tilts[side], self.tilts[side + 2]);
            met &= near.mul_add(below, high).max(far.mul_add(below, high)).simd_ge(self.offsets[side])
                & near.mul_add(above, low).min(far.mul_add(above, low)).simd_le(self.offsets[side + 2]);
        }
        (met, entry)
    }
}

#[inline(always)]
pub fn least<S: Simd>(values: Floats<S>, lanes: Mask<S>) -> f32 {
    lanes.select(values, floats(values.simd, f32::INFINITY)).reduce_min()
}
