//! The reflected and refracted rays that leave a hit.

use super::queue::{Bundle, Queue};
use crate::math::lanes::*;
use crate::shading::Surface;

/// A branch that weighs less is not followed, and the hit's local light stands in for it.
/// At 1/256 the difference can be seen between facing mirrors.
const FAINTEST: f32 = 1.0 / 1024.0;

/// Queues the branches worth following, and returns the weight that is left for the local light.
#[inline(always)]
pub fn branch<S: Simd>(
    bundle: &Bundle<S>,
    surface: &Surface<S>,
    found: Mask<S>,
    max_depth: u32,
    queues: &mut [Queue; 2],
) -> Floats<S> {
    let has_budget = found & bundle.depth().simd_lt(max_depth as i32);
    let mirrored = bundle.weight * surface.reflect;
    let unmirrored = bundle.weight - mirrored;
    let passed = unmirrored * surface.refract;
    let (reflects, refracts) =
        (has_budget & mirrored.simd_ge(FAINTEST), has_budget & passed.simd_ge(FAINTEST));

    if (reflects | refracts).any_true() {
        let incoming = bundle.rays.direction;
        let normal = surface.mirror_normal(incoming);
        if reflects.any_true() {
            queues[0].push(&bundle.child(surface.leaving(incoming.reflected(normal)), mirrored, reflects, 2));
        }
        if refracts.any_true() {
            let ratio = bundle.is_inside().select(surface.ior, surface.ior.recip());
            let (bent, gets_through) = incoming.refracted(normal, ratio);
            queues[1].push(&bundle.child(surface.leaving(bent), passed, refracts, 1).crossing(gets_through));
        }
    }
    // Past the depth budget a reflection is black, as in RT, and a refraction is the local light.
    unmirrored - only(refracts, passed) + only(has_budget & !reflects, mirrored)
}
