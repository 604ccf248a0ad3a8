//! Russian roulette: ending dim paths at random, and brightening the survivors to make up for them.

use super::queue::{PathFlag, Paths};
use crate::math::Vec3s;
use crate::math::lanes::*;

/// A path is at risk once it has made so many bounces, but always survives if its mean throughput is at least this.
const SAFE_BOUNCES: i32 = 2;
const SAFE_THROUGHPUT: f32 = 0.25;
/// From this bounce on, even a path that loses no energy survives with no more than this probability, so that it ends.
const MANY_BOUNCES: i32 = 16;
const LATE_SURVIVAL: f32 = 0.97;
/// Within these limits, a path is spared while it crosses glass, or meets what the camera sees through glass. Glass takes
/// many bounces to cross and loses little at each, so roulette there would only add noise.
const MOST_SPARED_BOUNCES: i32 = 48;
const LEAST_SPARED_THROUGHPUT: f32 = 1.0 / 128.0;

/// For paths that go on with this throughput, in a direction of this pdf. `None` if no active one is at risk.
#[inline(always)]
pub fn survival_probability<S: Simd>(
    paths: &Paths<S>,
    (throughput, pdf): (Vec3s<S>, Floats<S>),
    active: Mask<S>,
) -> Option<Floats<S>> {
    let is_spared = (pdf.simd_lt(0.0) | paths.have(PathFlag::SpecularChain))
        & paths.bounces.simd_lt(MOST_SPARED_BOUNCES)
        & throughput.largest().simd_gt(LEAST_SPARED_THROUGHPUT);
    let (is_at_risk, one) =
        (active & paths.bounces.simd_ge(SAFE_BOUNCES) & !is_spared, floats(pdf.simd, 1.0));
    if !is_at_risk.any_true() {
        return None;
    }
    // The square root keeps more paths of low throughput alive, for less variance.
    let by_throughput = saturate(throughput.sum() * (1.0 / (3.0 * SAFE_THROUGHPUT))).sqrt();
    let most = paths.bounces.simd_lt(MANY_BOUNCES).select(one, floats(pdf.simd, LATE_SURVIVAL));
    Some(is_at_risk.select(by_throughput.min(most), one))
}
