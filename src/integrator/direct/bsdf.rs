//! One generation of hits, shaded through their BSDFs.
//!
//! The environment lights a surface by the split-sum approximation: each lobe's albedo times the environment, blurred
//! for that lobe. Where a lobe is sharp enough, a ray takes the place of the blurred environment.

use arrayvec::ArrayVec;

use super::composite::composite;
use super::queue::{
    Branches, LEAST_THROUGHPUT, REFLECTION_DEPTH, REFRACTION_DEPTH, RayKind, RayQueues, Source,
};
use crate::film::SweepKind;
use crate::integrator::context::FrameContext;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::math::{Vec3, Vec3s};
use crate::scene::{ColourParam, ScalarParam};
use crate::shading::bsdf::Bsdf;
use crate::shading::lights::{Receiver, add_punctual_lights, add_transmitted_lights};
use crate::shading::{HitGroup, OcclusionTester};
use crate::visibility::QUERIES;

/// From about this roughness on, a surface reflects only the blurred environment.
const ROUGHEST_MIRROR: f32 = 0.3;

/// A group that has hits to light.
struct Lit<'a, S: Simd> {
    /// Its throughput is the part that ends at this surface.
    hit: Branches<S>,
    sampler: &'a Sampler<S>,
    /// What leaves the surface, but for its sharp lobes.
    local: Vec3s<S>,
    radiance: &'a mut Vec3s<S>,
}

/// Each step is a long chain of square roots, divisions and loads. Taking all groups through one step before the next
/// lets the processor overlap those chains.
#[simd]
pub fn shade<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    source: Source<'_>,
    groups: &mut [HitGroup<S>],
    queues: &mut RayQueues,
    tester: &mut OcclusionTester<'_>,
) {
    let (mut bsdfs, mut lit) = (ArrayVec::<_, QUERIES>::new(), ArrayVec::<_, QUERIES>::new());
    for (index, group) in groups.iter_mut().enumerate() {
        let branches = source.branches::<S, true>(index, group);
        let weight = composite(simd, frame, &branches, group, &mut queues[source.kind() as usize], tester);
        let active = weight.largest().simd_gt(0.0);
        if !active.any_true() {
            continue;
        }
        let HitGroup { rays, surface, sampler, radiance, .. } = group;
        if frame.kind() == SweepKind::Albedo {
            // An unlit surface has its colour as emission.
            let base = surface.parameters[ColourParam::Base];
            *radiance +=
                (Vec3s::select(base.largest().simd_gt(0.0), base, surface.emission()) * weight).only(active);
            continue;
        }
        bsdfs.push(Bsdf::new(simd, surface, -rays.direction));
        lit.push(Lit {
            hit: Branches { throughput: weight, active, ..branches },
            sampler,
            local: weight,
            radiance,
        });
    }

    for (bsdf, Lit { hit, sampler, local, radiance }) in bsdfs.iter().zip(&mut lit) {
        let (surface, radius) = (bsdf.surface, frame.shading.options.occlusion_radius);
        let (mut ambient_visibility, is_from_camera) =
            (surface.parameters[ScalarParam::Occlusion], hit.active & hit.depth().simd_eq(0));
        if radius > 0.0 && is_from_camera.any_true() {
            let visibility = tester.ambient_visibility(simd, surface, radius, is_from_camera, sampler);
            ambient_visibility = is_from_camera.select(ambient_visibility * visibility, ambient_visibility);
        }
        *local = surface.emission() + diffuse_environment(frame, bsdf, hit.active) * ambient_visibility;
        **radiance +=
            follow_specular_lobes(simd, frame, bsdf, hit, ambient_visibility, queues).only(hit.active);
    }

    if !frame.shading.lights.is_empty() {
        let mut receivers = ArrayVec::<_, QUERIES>::new();
        for (bsdf, Lit { hit, sampler, local, .. }) in bsdfs.iter().zip(&mut lit) {
            receivers.push(Receiver {
                surface: bsdf.surface,
                response: bsdf,
                sampler,
                active: hit.active,
                radiance: local,
            });
        }
        add_punctual_lights(simd, &frame.shading.lights, &mut receivers, tester);
        for Receiver { response: bsdf, active, radiance, .. } in &mut receivers {
            add_transmitted_lights(bsdf, *active, radiance, tester);
        }
    }
    for Lit { hit, local, radiance, .. } in &mut lit {
        let local = if frame.shading.options.pipeline.is_linear() { *local } else { local.saturate() };
        **radiance += (local * hit.throughput).only(hit.active);
    }
}

/// What the diffuse lobes, the sheen and the clear coat reflect of the environment and the ambient light.
#[inline(always)]
fn diffuse_environment<S: Simd>(frame: &FrameContext<'_>, bsdf: &Bsdf<'_, S>, active: Mask<S>) -> Vec3s<S> {
    let (simd, environment, ambient) = (active.token(), &frame.shading.environment, frame.shading.ambient);
    let mut albedo = bsdf.diffuse;
    if let Some(sheen) = &bsdf.sheen {
        albedo += sheen.albedo;
    }
    let mut sum = albedo * (environment.diffuse_radiance(simd, bsdf.normal()) + ambient);
    if let Some(translucency) = bsdf.translucency {
        sum += translucency * (environment.diffuse_radiance(simd, -bsdf.normal()) + ambient);
    }
    if let Some(coat) = &bsdf.clearcoat {
        let direction = (-bsdf.wo).reflected(coat.ggx.normal);
        sum += coat.albedo * (environment.radiance(simd, direction, coat.ggx.alpha.sqrt(), active) + ambient);
    }
    sum
}

/// Queues the reflected and transmitted rays that are worth following. Returns the rest of those lobes' light, times the
/// hit's throughput.
#[inline(always)]
fn follow_specular_lobes<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    bsdf: &Bsdf<'_, S>,
    hit: &Branches<S>,
    ambient_visibility: Floats<S>,
    queues: &mut RayQueues,
) -> Vec3s<S> {
    let (shading, surface, mut rest) = (frame.shading, bsdf.surface, Vec3s::zero(simd));
    if bsdf.has_specular {
        let (direction, roughness) = bsdf.dominant_direction();
        let blurred = shading.environment.radiance(simd, direction, roughness, hit.active) + shading.ambient;
        let (mut escape_radiance, is_phong) =
            (blurred * ambient_visibility, hit.active & !surface.is_physical());
        if is_phong.any_true() {
            escape_radiance = Vec3s::select(
                is_phong,
                frame.resolver.background_radiance(direction, is_phong),
                escape_radiance,
            );
        }
        // As the lobe gets rougher, the ray's part fades out and the blurred environment's fades in.
        let throughput = hit.throughput * bsdf.mirror_albedo();
        let of_ray = throughput * saturate(roughness * (-1.1 / ROUGHEST_MIRROR) + 1.15);
        let reflects = hit.active
            & hit.depth().simd_lt(frame.max_depth as i32)
            & of_ray.largest().simd_gt(LEAST_THROUGHPUT);
        rest = throughput * escape_radiance;
        if shading.options.traces_reflections && reflects.any_true() {
            let child = Branches { escape_radiance, ..hit.child(of_ray, reflects, REFLECTION_DEPTH) };
            queues[RayKind::Reflected as usize]
                .push::<S, true>(surface.spawn_rays(bsdf.mirror_direction()), &child);
            rest = (throughput - of_ray.only(reflects)) * escape_radiance;
        }
    }

    let transmits = hit.active & (hit.throughput * bsdf.transmission).largest().simd_gt(0.0);
    if !transmits.any_true() {
        return rest;
    }
    let Some(disperses) = bsdf.dispersive_lanes() else {
        return rest
            + follow_transmission(
                simd,
                frame,
                bsdf,
                &Branches { active: transmits, ..*hit },
                bsdf.eta(),
                queues,
            );
    };
    // Going lane by lane keeps the order of a sample's rays the same, whatever their neighbours are.
    for lane in LaneSet::of(transmits) {
        let active = lane_numbers(simd).simd_eq(lane as i32);
        if !LaneSet::of(disperses).contains(lane) {
            rest += follow_transmission(simd, frame, bsdf, &Branches { active, ..*hit }, bsdf.eta(), queues);
            continue;
        }
        for (channel, filter) in [(-1.0, Vec3::X), (0.0, Vec3::Y), (1.0, Vec3::Z)] {
            let part = Branches { throughput: hit.throughput * Vec3s::splat(simd, filter), active, ..*hit };
            rest += follow_transmission(
                simd,
                frame,
                bsdf,
                &part,
                bsdf.eta_of_channel(floats(simd, channel)),
                queues,
            );
        }
    }
    rest
}

/// The same for the transmission lobe alone.
#[simd]
fn follow_transmission<S: Simd>(
    _simd: S,
    frame: &FrameContext<'_>,
    bsdf: &Bsdf<'_, S>,
    hit: &Branches<S>,
    eta: Floats<S>,
    queues: &mut RayQueues,
) -> Vec3s<S> {
    let (surface, (direction, albedo)) = (bsdf.surface, bsdf.transmitted_ray(eta));
    let (rays, throughput) = (surface.spawn_rays(direction), hit.throughput * albedo);
    let escape_radiance = frame.resolver.background_radiance(rays.direction, hit.active);
    let is_followed = hit.active
        & hit.depth().simd_lt(frame.max_depth as i32)
        & throughput.largest().simd_gt(LEAST_THROUGHPUT);
    // A ray in a volume must meet its back. Beyond a thin sheet, backs are hidden as they are from the camera.
    for (lanes, kind) in [(surface.is_volume(), RayKind::Refracted), (!surface.is_volume(), RayKind::Culling)]
    {
        let child =
            Branches { escape_radiance, ..hit.child(throughput, is_followed & lanes, REFRACTION_DEPTH) };
        queues[kind as usize].push::<S, true>(rays, &child);
    }
    (throughput * escape_radiance).only(hit.active & !is_followed)
}
