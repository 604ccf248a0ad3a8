//! The reflected and refracted rays that leave a hit.

use super::queue::{Bundle, Queue};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::shading::Surface;
use crate::visibility::Rays;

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
        // Near a smooth mesh's outline, the interpolated normal would send the mirror ray into the surface.
        let is_sound = incoming.reflected(surface.normal).dot(surface.face).simd_gt(0.0);
        let normal = Vec3s::select(is_sound, surface.normal, surface.face);
        let mirror = incoming.reflected(normal);
        if reflects.any_true() {
            queues[0].push(&bundle.child(leaving(surface, mirror), mirrored, reflects, 2));
        }
        if refracts.any_true() {
            let ratio = bundle.is_inside().select(surface.ior, surface.ior.recip());
            let cosine = -incoming.dot(normal);
            let room = -(ratio * ratio * (-cosine * cosine + 1.0)) + 1.0;
            let gets_through = room.simd_ge(0.0);
            let bent = incoming * ratio + normal * (ratio * cosine - room.sqrt());
            let rays = leaving(surface, Vec3s::select(gets_through, bent, mirror));
            queues[1].push(&bundle.child(rays, passed, refracts, 1).crossing(gets_through));
        }
    }
    // Past the depth budget a reflection is black, as in RT, and a refraction is the local light.
    unmirrored - only(refracts, passed) + only(has_budget & !reflects, mirrored)
}

#[inline(always)]
fn leaving<S: Simd>(surface: &Surface<S>, direction: Vec3s<S>) -> Rays<S> {
    // One Newton step toward length 1 stops rounding errors from growing bounce by bounce.
    let direction = direction * (direction.length_squared() * -0.5 + 1.5);
    Rays { origin: surface.origin_toward(direction), direction }
}
