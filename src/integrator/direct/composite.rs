//! Compositing surfaces that are not opaque, front to back.

use super::queue::{Branches, LEAST_THROUGHPUT, RayQueue};
use super::shares::Shares;
use crate::integrator::context::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::ColourParam;
use crate::shading::HitGroup;

/// Splits each ray's throughput between the surface that it hit and what lies behind that, and returns the surface's part.
///
/// The other part goes on in `queue`. Where a ray ends, the group gets its coverage and the radiance of its escape.
#[inline(always)]
pub fn composite<S: Simd>(
    frame: &FrameContext<'_>,
    branches: &Branches<S>,
    HitGroup { rays, hits, surface, radiance, coverage, .. }: &mut HitGroup<S>,
    queue: &mut RayQueue,
    shares: &mut Shares,
) -> Vec3s<S> {
    // A ray that meets a shadow catcher ends as if it had met nothing.
    let (is_from_camera, is_surface) =
        (branches.depth().simd_eq(0), hits.found() & !surface.is_shadow_catcher());
    let opacity = only(is_surface, surface.opacity());
    let (mut weight, travelled) = (branches.throughput * opacity, branches.travelled + hits.distance);
    let left = branches.throughput - weight;
    let goes_on = is_surface & left.largest().simd_gt(LEAST_THROUGHPUT);
    if goes_on.any_true() {
        queue.push::<S, true>(
            surface.continue_rays(rays),
            &Branches { throughput: left, travelled, active: goes_on, ..*branches },
        );
    }
    let ends = branches.active & !goes_on;
    (*radiance, *coverage) =
        ((left * branches.escape_radiance).only(ends), only(ends & is_from_camera, -left.x + 1.0));
    if frame.resolver.looks_through_glass() {
        shares.add_clear(branches, ends & !is_from_camera, left);
    }

    // A ray that reaches the back of a volume has come through its inside.
    let is_inside = is_surface & surface.is_volume() & !surface.is_front() & !is_from_camera;
    if is_inside.any_true() {
        let transmittance = surface.parameters[ColourParam::Absorption].beer_lambert(travelled);
        weight = Vec3s::select(is_inside, weight * transmittance, weight);
    }
    weight.only(is_surface)
}
