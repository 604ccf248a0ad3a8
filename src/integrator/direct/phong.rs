//! One generation of hits in the classic pipeline: the specialisation that keeps RT's exact arithmetic.
//!
//! `colour = reflect × mirrored + (1 − reflect) × (refract × refracted + (1 − refract) × clamp(local))`

use arrayvec::ArrayVec;

use super::queue::{
    Branches, LEAST_THROUGHPUT, REFLECTION_DEPTH, REFRACTION_DEPTH, RayKind, RayQueues, Source,
};
use crate::film::SweepKind;
use crate::integrator::context::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::{ColourParam, ScalarParam};
use crate::shading::bsdf::Phong;
use crate::shading::lights::{Receiver, add_punctual_lights};
use crate::shading::{HitGroup, OcclusionTester};
use crate::visibility::QUERIES;

#[simd]
pub fn shade<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    source: Source<'_>,
    groups: &mut [HitGroup<S>],
    queues: &mut RayQueues,
    tester: &mut OcclusionTester<'_>,
) {
    let (one, background) = (floats(simd, 1.0), Vec3s::splat(simd, frame.resolver.background));
    let coverage = floats(simd, f32::from(matches!(source, Source::Camera)));
    for group in &mut *groups {
        group.coverage = only(group.hits.found(), coverage);
    }
    if frame.kind() == SweepKind::Albedo {
        for HitGroup { hits, surface, radiance, .. } in groups {
            *radiance = surface.parameters[ColourParam::Base].only(hits.found());
        }
        return;
    }

    // For each group: the weight of its local light, and that of the background.
    let mut weights = ArrayVec::<_, QUERIES>::new();
    let (mut receivers, traces_reflections) =
        (ArrayVec::<_, QUERIES>::new(), frame.shading.options.traces_reflections);
    for (index, group) in groups.iter_mut().enumerate() {
        let (found, mut weight) = (group.hits.found(), one);
        if traces_reflections {
            let branches = source.branches::<S, false>(index, group);
            weight =
                if found.any_true() { queue_rays(&branches, group, frame.max_depth, queues) } else { one };
            weights.push((only(found, weight), only(branches.active & !found, branches.throughput.x)));
        }
        let HitGroup { rays, surface, sampler, radiance, .. } = group;
        *radiance = surface.emission() + surface.parameters[ColourParam::Base] * frame.shading.ambient;
        let response = Phong { surface, incoming: &rays.direction };
        receivers.push(Receiver {
            surface,
            response,
            sampler,
            active: found & weight.simd_gt(0.0),
            radiance,
        });
    }
    add_punctual_lights(simd, &frame.shading.lights, &mut receivers, tester);
    drop(receivers);

    if traces_reflections {
        for (HitGroup { radiance, .. }, &(local, escaped)) in groups.iter_mut().zip(&weights) {
            *radiance = Vec3s::select(local.simd_gt(0.0), radiance.saturate() * local, background * escaped);
        }
    } else {
        // No ray follows a mirror, so it shows the background.
        for HitGroup { hits, surface, radiance, .. } in groups {
            *radiance = radiance
                .saturate()
                .mixed(background, surface.parameters[ScalarParam::Reflect])
                .only(hits.found());
        }
    }
}

/// Queues the rays worth following, and returns the weight that is left for the local light, which stands in for the rest.
#[inline(always)]
fn queue_rays<S: Simd>(
    branches: &Branches<S>,
    HitGroup { rays, hits, surface, .. }: &HitGroup<S>,
    max_depth: u32,
    queues: &mut RayQueues,
) -> Floats<S> {
    let has_budget = hits.found() & branches.depth().simd_lt(max_depth as i32);
    let mirrored = branches.throughput.x * surface.parameters[ScalarParam::Reflect];
    let unmirrored = branches.throughput.x - mirrored;
    let passed = unmirrored * surface.parameters[ScalarParam::Refract];
    let reflects = has_budget & mirrored.simd_ge(LEAST_THROUGHPUT);
    let refracts = has_budget & passed.simd_ge(LEAST_THROUGHPUT);

    if (reflects | refracts).any_true() {
        let (incoming, normal) = (rays.direction, surface.mirror_normal(rays.direction));
        if reflects.any_true() {
            let child = branches.child(Vec3s::new(mirrored, mirrored, mirrored), reflects, REFLECTION_DEPTH);
            queues[RayKind::Reflected as usize]
                .push::<S, false>(surface.spawn_rays(incoming.reflected(normal)), &child);
        }
        if refracts.any_true() {
            let ior = surface.parameters[ScalarParam::Ior];
            let (direction, crosses) =
                incoming.refracted(normal, branches.is_inside().select(ior, ior.recip()));
            let child = branches
                .child(Vec3s::new(passed, passed, passed), refracts, REFRACTION_DEPTH)
                .crossing(crosses);
            queues[RayKind::Refracted as usize].push::<S, false>(surface.spawn_rays(direction), &child);
        }
    }
    // Past the depth budget a reflection is black, as in RT, and a refraction is the local light.
    unmirrored - only(refracts, passed) + only(has_budget & !reflects, mirrored)
}
