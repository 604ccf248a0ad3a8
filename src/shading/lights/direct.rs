//! The light of every punctual light, for many hits at once so that their shadow rays are traced together.

use arrayvec::ArrayVec;

use super::punctual::PunctualLight;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::shading::bsdf::{Bsdf, Phong, PunctualResponse};
use crate::shading::interaction::SurfaceInteraction;
use crate::shading::occlusion::OcclusionTester;
use crate::visibility::{ListedSet, QUERIES, Queries, Query, QueryKind};

/// A light that adds less than this is left out, and needs no shadow ray.
pub const NEGLIGIBLE: f32 = 1.0 / 65_536.0;

/// With fewer rays from each point to a light, finding what is in their way costs more than it saves.
const LEAST_CULLED_RAYS: u32 = 4;

/// What a surface sends toward the viewer of a light in the unit direction `wi`, of which this fraction arrives.
pub trait LightResponse<S: Simd> {
    fn reflected(&self, light: &PunctualLight, wi: Vec3s<S>, attenuation: Floats<S>) -> Vec3s<S>;
}

macro_rules! respond_in_proportion {
    ($($response:ty),*) => {$(
        impl<S: Simd> LightResponse<S> for $response {
            #[inline(always)]
            fn reflected(&self, light: &PunctualLight, wi: Vec3s<S>, attenuation: Floats<S>) -> Vec3s<S> {
                self.eval_punctual(wi) * light.colour * attenuation
            }
        }
    )*};
}
respond_in_proportion!(Phong<'_, S>, &Bsdf<'_, S>);

/// Eight hits to light.
pub struct Receiver<'a, S: Simd, R> {
    pub surface: &'a SurfaceInteraction<S>,
    pub response: R,
    pub sampler: &'a Sampler<S>,
    pub active: Mask<S>,
    pub radiance: &'a mut Vec3s<S>,
}

/// What a light would add to them if nothing stood between.
struct Unshadowed<S: Simd> {
    radiance: Vec3s<S>,
    lanes: Mask<S>,
    wi: Vec3s<S>,
}

impl<S: Simd, R: LightResponse<S>> Receiver<'_, S, R> {
    #[inline(always)]
    fn unshadowed(&self, light: &PunctualLight) -> Unshadowed<S> {
        let to_light = light.seen_from(self.surface.position);
        let distance_squared = to_light.length_squared();
        let wi = to_light * distance_squared.sqrt().recip();
        let radiance = self.response.reflected(light, wi, light.attenuation(wi, distance_squared));
        let lanes = self.active & radiance.sum().simd_gt(NEGLIGIBLE);
        Unshadowed { radiance: radiance.only(lanes), lanes, wi }
    }
}

/// Adds to the radiance of at most [`QUERIES`] receivers.
#[simd]
pub fn add_punctual_lights<S: Simd, R: LightResponse<S>>(
    simd: S,
    lights: &[PunctualLight],
    receivers: &mut [Receiver<'_, S, R>],
    tester: &mut OcclusionTester<'_>,
) {
    for light in tester.shading.budget.while_it_lasts(lights) {
        if !(tester.shading.options.shadows && light.casts_shadows) {
            add_unshadowed(light, receivers);
            continue;
        }
        // A branch on whether a receiver is lit would wait for that result, and would often be mispredicted.
        let (mut lit, mut unshadowed, mut count) = ([0; QUERIES], ArrayVec::<_, QUERIES>::new(), 0);
        for (index, receiver) in receivers.iter().enumerate() {
            let own = receiver.unshadowed(light);
            lit[count] = index;
            count += usize::from(own.lanes.any_true());
            unshadowed.push(own);
        }
        match light.radius > 0.0 {
            _ if count == 0 => {}
            true => add_with_soft_shadows(simd, light, (receivers, &unshadowed), &lit[..count], tester),
            false => add_with_hard_shadows(simd, light, (receivers, &unshadowed), &lit[..count], tester),
        }
    }
}

#[inline(always)]
pub fn add_unshadowed<S: Simd, R: LightResponse<S>>(
    light: &PunctualLight,
    receivers: &mut [Receiver<'_, S, R>],
) {
    for receiver in receivers {
        *receiver.radiance += receiver.unshadowed(light).radiance;
    }
}

/// `lit` are the indices of the receivers that the light would reach.
#[inline(always)]
fn add_with_hard_shadows<S: Simd, R>(
    simd: S,
    light: &PunctualLight,
    (receivers, unshadowed): (&mut [Receiver<'_, S, R>], &[Unshadowed<S>]),
    lit: &[usize],
    tester: &mut OcclusionTester<'_>,
) {
    let mut queries = Queries::new();
    for &index in lit {
        let origin = receivers[index].surface.shadow_origin(unshadowed[index].wi);
        let (rays, t_max) = light.shadow_rays(origin, light.seen_from(origin));
        queries.push(Query::new(rays, t_max, unshadowed[index].lanes));
        *tester.rays += LaneSet::of(unshadowed[index].lanes).size() as u64;
    }
    tester.trace(simd, &mut queries, QueryKind::ToDeltaLight(light.placed));
    for (query, &index) in queries.iter().zip(lit) {
        *receivers[index].radiance += unshadowed[index].radiance * query.transmittance;
    }
}

/// The same for a light that has a size. It is sampled as a disk that faces the point.
#[simd]
fn add_with_soft_shadows<S: Simd, R>(
    simd: S,
    light: &PunctualLight,
    (receivers, unshadowed): (&mut [Receiver<'_, S, R>], &[Unshadowed<S>]),
    lit: &[usize],
    tester: &mut OcclusionTester<'_>,
) {
    const _: () = assert!(OcclusionTester::SOFT_RAYS as usize <= QUERIES);
    let (count, mut queries) = (tester.soft_rays, Queries::new());
    let (scene_bvh, mut shadowed) = (tester.tracer.scene_bvh, ArrayVec::<_, QUERIES>::new());
    for &index in lit {
        let (mut listed, Unshadowed { radiance, wi, lanes }) = (ListedSet::ALL, &unshadowed[index]);
        let origin = receivers[index].surface.shadow_origin(*wi);
        if count >= LEAST_CULLED_RAYS {
            let axes = light.shadow_rays(origin, light.seen_from(origin));
            listed = scene_bvh.listed_toward(simd, (light.placed, light.radius), axes, *lanes);
        }
        if listed == ListedSet::NONE && scene_bvh.sorted.is_empty() {
            *receivers[index].radiance += *radiance;
        } else {
            shadowed.push((index, origin, listed));
        }
    }
    for lit in shadowed.chunks(QUERIES / count as usize) {
        queries.clear();
        for &(index, origin, _) in lit {
            let (sampler, lanes) = (receivers[index].sampler, &unshadowed[index].lanes);
            let to_centre = light.seen_from(origin);
            let (tangent, bitangent) = to_centre.unit().tangents();
            for part in 0..count {
                let (x, y) = sampler.split(part, count).disk(Purpose::Light(light.placed.index));
                let to_light = to_centre + tangent * (x * light.radius) + bitangent * (y * light.radius);
                let (rays, t_max) = light.shadow_rays(origin, to_light);
                queries.push(Query::new(rays, t_max, *lanes));
            }
            *tester.rays += u64::from(count) * LaneSet::of(*lanes).size() as u64;
        }
        let listed = ListedSet(lit.iter().fold(0, |all, (.., listed)| all | listed.0));
        tester.trace_among(simd, &mut queries, (QueryKind::Transmittance { through_glass: true }, listed));
        for (queries, &(index, ..)) in queries.chunks(count as usize).zip(lit) {
            let mut sum = Vec3s::zero(simd);
            for query in queries {
                sum += query.transmittance;
            }
            let mean = Vec3s::new(sum.x / count as f32, sum.y / count as f32, sum.z / count as f32);
            *receivers[index].radiance += unshadowed[index].radiance * mean;
        }
    }
}
