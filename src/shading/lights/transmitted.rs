//! Punctual lights as they are seen through glass, which is most of all as a glow through frosted glass.
//!
//! Only the last surface before the light counts, so other glass blocks these shadow rays: the ray that goes on through
//! this surface finds the light there.

use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::shading::bsdf::Bsdf;
use crate::shading::occlusion::OcclusionTester;

/// A light that adds less than this needs no shadow ray.
const NEGLIGIBLE: f32 = 1.0 / 4096.0;

#[inline(always)]
pub fn add_transmitted_lights<S: Simd>(
    bsdf: &Bsdf<'_, S>,
    active: Mask<S>,
    radiance: &mut Vec3s<S>,
    tester: &mut OcclusionTester<'_>,
) {
    let is_glass = active & bsdf.surface.is_physical() & bsdf.transmission.largest().simd_gt(0.0);
    if is_glass.any_true() {
        *radiance += transmitted_lights(active.token(), bsdf, is_glass, tester);
    }
}

#[simd]
fn transmitted_lights<S: Simd>(
    simd: S,
    bsdf: &Bsdf<'_, S>,
    active: Mask<S>,
    tester: &mut OcclusionTester<'_>,
) -> Vec3s<S> {
    let (surface, shading, mut sum) = (bsdf.surface, tester.shading, Vec3s::zero(simd));
    for light in shading.budget.while_it_lasts(&shading.lights) {
        let to_light = light.seen_from(surface.position);
        let (wi, has_shadows) = (to_light.unit(), shading.options.shadows && light.casts_shadows);
        let mut radiance =
            bsdf.eval_transmission(wi) * light.colour * light.attenuation(wi, to_light.length_squared());
        let mut lanes =
            active & surface.geometric_normal.dot(wi).simd_lt(0.0) & radiance.sum().simd_gt(NEGLIGIBLE);
        if !has_shadows {
            // Without a shadow ray, a solid is taken to lie wholly in front of the light.
            lanes &= !(surface.is_volume() & surface.is_front());
        } else if lanes.any_true() {
            let origin = surface.origin_toward(wi);
            radiance *=
                tester.transmittance(light.shadow_rays(origin, light.seen_from(origin)), lanes, false);
        }
        sum += radiance.only(lanes);
    }
    sum
}
