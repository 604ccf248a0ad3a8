//! How much of each sample shows an unlit surface, in the few frames that [spare](crate::film::Resolver::spares_unlit) those.

use super::queue::{Branches, SLOTS};
use crate::math::lanes::*;

/// By slot.
pub struct UnlitCoverage([f32; SLOTS]);

impl Default for UnlitCoverage {
    fn default() -> Self {
        Self([0.0; SLOTS])
    }
}

impl UnlitCoverage {
    /// Counts those of the lanes in which the camera sees the surface directly.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, branches: &Branches<S>, lanes: Mask<S>, coverage: Floats<S>) {
        for lane in LaneSet::of(lanes & branches.depth().simd_eq(0)) {
            self.0[branches.slots()[lane] as usize] += coverage[lane];
        }
    }

    /// It leaves the slot empty for the next sample.
    #[inline]
    pub fn take(&mut self, slot: usize) -> f32 {
        std::mem::take(&mut self.0[slot])
    }
}
