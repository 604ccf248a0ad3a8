//! The light that comes straight from glowing surfaces, for the integrator that samples nothing else.

use std::f32::consts::PI;

use arrayvec::ArrayVec;

use super::emitters::Emitters;
use crate::geometry::Rays;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::shading::bsdf::Bsdf;
use crate::shading::occlusion::OcclusionTester;
use crate::visibility::{QUERIES, Queries, Query, QueryKind};

impl Emitters {
    /// What the surface reflects of them. Where it `is_mirror`, a ray finds their reflection, so only the rest counts.
    #[simd]
    pub fn reflected_glow<S: Simd>(
        &self,
        simd: S,
        (bsdf, sampler): (&Bsdf<'_, S>, &Sampler<S>),
        (active, is_mirror): (Mask<S>, Mask<S>),
        tester: &mut OcclusionTester<'_>,
    ) -> Vec3s<S> {
        let (surface, count, scene) =
            (bsdf.surface, tester.soft_rays, (&tester.tracer.scene_bvh.table, tester.shading));
        let (mut unshadowed, mut queries) = (ArrayVec::<_, QUERIES>::new(), Queries::new());
        let near = surface.origin_toward(surface.geometric_normal);
        for part in 0..count {
            let light =
                self.sample(simd, scene, near, sampler.split(part, count).square(Purpose::Light(0)), active);
            // A highlight is made as wide as the part of the sky that one of a pixel's samples stands for, or it would sparkle.
            let least_alpha =
                saturate(light.pdf.recip() * (PI / 4.0 / OcclusionTester::SOFT_RAYS as f32)).sqrt();
            let radiance =
                bsdf.eval_widened(light.wi, least_alpha, is_mirror) * light.radiance * light.pdf.recip();
            let (lanes, origin) = (active & radiance.sum().simd_gt(0.0), surface.shadow_origin(light.wi));
            let to_light = near - origin + light.wi * light.distance;
            let t_max = to_light.length_squared().sqrt() * (1.0 - 1e-4) - origin.magnitude() * 1e-5;
            queries.push(Query::new(Rays { origin, direction: to_light.unit() }, t_max, lanes));
            unshadowed.push(radiance.only(lanes));
        }
        let (has_shadows, mut sum) = (tester.shading.options.shadows, Vec3s::zero(simd));
        if has_shadows {
            *tester.rays += u64::from(count) * LaneSet::of(active).size() as u64;
            tester.trace(simd, &mut queries, QueryKind::Transmittance { through_glass: true });
        }
        for (&radiance, query) in unshadowed.iter().zip(&queries) {
            sum += if has_shadows { radiance * query.transmittance } else { radiance };
        }
        sum * floats(simd, (count as f32).recip())
    }
}
