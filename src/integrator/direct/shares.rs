//! How much of each sample shows an unlit surface, and how much shows the background through glass. Few frames
//! [ask for](crate::film::Resolver::takes_shares) either.

use super::queue::{Branches, SLOTS};
use crate::math::Vec3s;
use crate::math::lanes::*;

/// Shares are rounded to so many steps, which makes their sum the same in any order.
const STEPS: f32 = 65_536.0;

/// For each slot, the unlit share and the clear one.
pub struct Shares([[f32; 2]; SLOTS]);

impl Default for Shares {
    fn default() -> Self {
        Self([[0.0; 2]; SLOTS])
    }
}

impl Shares {
    /// Counts those of the lanes in which the camera sees the surface directly.
    #[inline(always)]
    pub(super) fn add_unlit<S: Simd>(&mut self, branches: &Branches<S>, lanes: Mask<S>, coverage: Floats<S>) {
        for lane in LaneSet::of(lanes & branches.depth().simd_eq(0)) {
            self.0[branches.slots()[lane] as usize][0] += coverage[lane];
        }
    }

    /// Counts those of the escaping lanes that no mirror has turned.
    #[inline(always)]
    pub(super) fn add_clear<S: Simd>(
        &mut self,
        branches: &Branches<S>,
        lanes: Mask<S>,
        throughput: Vec3s<S>,
    ) {
        let share = (throughput.sum() * (STEPS / 3.0)).floor() / STEPS;
        for lane in LaneSet::of(lanes & !branches.is_reflected()) {
            self.0[branches.slots()[lane] as usize][1] += share[lane];
        }
    }

    /// It leaves the slot empty for the next sample.
    #[inline]
    pub fn take(&mut self, slot: usize) -> [f32; 2] {
        std::mem::take(&mut self.0[slot])
    }
}
