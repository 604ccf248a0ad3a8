//! One generation of hits, shaded through their BSDFs.
//!
//! The environment lights a surface by the split-sum approximation: each lobe's albedo times the environment, blurred
//! for that lobe. Where a lobe is sharp enough, rays take the place of the blurred environment.

use arrayvec::ArrayVec;

use super::composite::composite;
use super::queue::{Branches, RayKind, RayQueues, Source};
use super::shares::Shares;
use super::specular::SpecularRays;
use crate::film::SweepKind;
use crate::integrator::context::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::scene::{ColourParam, ScalarParam};
use crate::shading::bsdf::Bsdf;
use crate::shading::lights::{Receiver, add_punctual_lights, add_transmitted_lights};
use crate::shading::{HitGroup, OcclusionTester, PlacedFog};
use crate::visibility::QUERIES;

/// A brighter emitter would sparkle in a rough mirror.
const BRIGHTEST_SCATTERED_GLOW: f32 = 4.0;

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
    (queues, shares): (&mut RayQueues, &mut Shares),
    tester: &mut OcclusionTester<'_>,
) {
    let (mut bsdfs, mut lit) = (ArrayVec::<_, QUERIES>::new(), ArrayVec::<_, QUERIES>::new());
    for (index, group) in groups.iter_mut().enumerate() {
        let mut branches = source.branches::<S, true>(index, group);
        let veil = if let Some(fog) = &frame.resolver.fog {
            Some(cross_fog(fog, group, &mut branches))
        } else {
            None
        };
        let weight = composite(frame, &branches, group, &mut queues[source.kind() as usize], shares);
        if let Some(veil) = veil {
            group.radiance += veil;
        }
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
        if frame.resolver.spares_unlit {
            shares.add_unlit(&branches, active & surface.is_unlit(), weight.x);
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
        *local = emission(frame, bsdf, source.kind())
            + diffuse_environment(frame, bsdf, hit.active) * ambient_visibility;
        let is_scattered = source.kind().is_scattered();
        let mut rays =
            SpecularRays { frame, bsdf, sampler, is_scattered, parts: tester.soft_rays, queues, shares };
        **radiance += rays.follow(hit, ambient_visibility).only(hit.active);
        let (options, emitters) = (&frame.shading.options, &frame.light_sampler.emitters);
        if options.samples_glow && !emitters.is_empty() {
            let is_mirror = !bsdf.is_rough() & Mask::splat(simd, options.traces_reflections && !is_scattered);
            *local += emitters.reflected_glow(simd, (bsdf, sampler), (hit.active, is_mirror), tester);
        }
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

/// Dims the rays, and gives the fog's own light. Where the camera sees nothing, that comes in with the background.
#[inline(always)]
fn cross_fog<S: Simd>(
    fog: &PlacedFog,
    HitGroup { rays, hits, .. }: &HitGroup<S>,
    branches: &mut Branches<S>,
) -> Vec3s<S> {
    let lanes = branches.active & (hits.found() | branches.depth().simd_gt(0));
    let length = hits.found().select(hits.distance, floats(lanes.token(), f32::INFINITY));
    let lost = (branches.throughput * (-fog.transmittance(length.simd, rays, length) + 1.0)).only(lanes);
    branches.throughput = branches.throughput - lost;
    lost * fog.radiance
}

/// What rays of this kind count of it. Where glow is sampled, a rough mirror has that light already.
#[inline(always)]
fn emission<S: Simd>(frame: &FrameContext<'_>, bsdf: &Bsdf<'_, S>, kind: RayKind) -> Vec3s<S> {
    let emission = bsdf.surface.emission();
    match kind {
        RayKind::ScatteredReflected if frame.shading.options.samples_glow => {
            emission.only(bsdf.surface.is_unlit())
        }
        RayKind::ScatteredReflected => {
            emission * (emission.largest() / BRIGHTEST_SCATTERED_GLOW).max(1.0).recip()
        }
        _ => emission,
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
