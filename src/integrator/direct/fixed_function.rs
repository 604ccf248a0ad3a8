//! One generation of hits in the fixed-function pipeline: the specialisation that lights them as OpenGL 2 does, and so as
//! the simulators that are built on it.
//!
//! `colour = texture × clamp(emission + Σ attenuation × (base × (ambient + diffuse × n·l) + specular × (n·h)^shininess))`
//!
//! Such programs add each light that casts shadows, and a mirror's image, in a pass of its own, outside that clamp.
//! That image has no shadows, and is dimmed before it is clamped.

use arrayvec::ArrayVec;

use super::composite::composite;
use super::queue::{Branches, LEAST_THROUGHPUT, REFLECTION_DEPTH, RayKind, RayQueues, Source};
use super::shares::Shares;
use crate::film::SweepKind;
use crate::integrator::context::FrameContext;
use crate::math::Vec3s;
use crate::math::functions::power;
use crate::math::lanes::*;
use crate::scene::{ColourParam, ScalarParam};
use crate::shading::lights::{LightResponse, PunctualLight, Receiver, add_punctual_lights, add_unshadowed};
use crate::shading::{HitGroup, OcclusionTester, SurfaceInteraction};
use crate::visibility::QUERIES;

struct Response<'a, S: Simd> {
    surface: &'a SurfaceInteraction<S>,
    /// The direction of the rays that hit it.
    incoming: &'a Vec3s<S>,
}

#[simd]
pub fn shade<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    source: Source<'_>,
    groups: &mut [HitGroup<S>],
    (queues, shares): (&mut RayQueues, &mut Shares),
    tester: &mut OcclusionTester<'_>,
) {
    let (shading, mut weights) = (frame.shading, ArrayVec::<_, QUERIES>::new());
    for (index, group) in groups.iter_mut().enumerate() {
        let branches = source.branches::<S, true>(index, group);
        let weight = composite(frame, &branches, group, &mut queues[source.kind() as usize], shares);
        if shading.options.traces_reflections && frame.kind() == SweepKind::Radiance {
            queue_reflections(frame, &Branches { throughput: weight, ..branches }, group, queues);
        }
        weights.push(weight);
    }

    let mut locals = [Vec3s::zero(simd); QUERIES];
    let mut receivers = ArrayVec::<_, QUERIES>::new();
    for ((HitGroup { rays, surface, sampler, .. }, weight), radiance) in
        groups.iter().zip(&weights).zip(&mut locals)
    {
        let base = surface.parameters[ColourParam::Base];
        if frame.kind() == SweepKind::Albedo {
            *radiance = base;
            continue;
        }
        *radiance = surface.emission() + base * shading.ambient;
        let (response, active) =
            (Response { surface, incoming: &rays.direction }, weight.largest().simd_gt(0.0));
        receivers.push(Receiver { surface, response, sampler, active, radiance });
    }
    let is_mirrored = source.kind() == RayKind::Reflected;
    let (unshadowed, shadowed) =
        shading.lights.split_at(if is_mirrored { shading.lights.len() } else { shading.unshadowed_lights() });
    for light in unshadowed {
        add_unshadowed(light, &mut receivers);
    }
    if !is_mirrored {
        for Receiver { radiance, .. } in &mut receivers {
            **radiance = radiance.saturate();
        }
        add_punctual_lights(simd, shadowed, &mut receivers, tester);
    }
    drop(receivers);

    for ((group, weight), local) in groups.iter_mut().zip(&weights).zip(&locals) {
        let texture = group.surface.parameters[ColourParam::Modulation];
        let colour = if is_mirrored {
            (*local * *weight).saturate() * texture
        } else {
            (*local * texture).saturate() * *weight
        };
        group.radiance += colour.only(weight.largest().simd_gt(0.0));
    }
}

#[inline(always)]
fn queue_reflections<S: Simd>(
    frame: &FrameContext<'_>,
    hit: &Branches<S>,
    HitGroup { rays, hits, surface, .. }: &HitGroup<S>,
    queues: &mut RayQueues,
) {
    let throughput = hit.throughput * surface.parameters[ScalarParam::Reflect];
    let reflects = hits.found()
        & hit.depth().simd_lt(frame.max_depth as i32)
        & throughput.largest().simd_gt(LEAST_THROUGHPUT);
    if reflects.any_true() {
        let escape_radiance = Vec3s::zero(reflects.token());
        let child =
            Branches { escape_radiance, ..hit.child(throughput, reflects, REFLECTION_DEPTH).reflected() };
        let direction = rays.direction.reflected(surface.mirror_normal(rays.direction));
        queues[RayKind::Reflected as usize].push::<S, true>(surface.spawn_rays(direction), &child);
    }
}

impl<S: Simd> LightResponse<S> for Response<'_, S> {
    #[inline(always)]
    fn reflected(&self, light: &PunctualLight, wi: Vec3s<S>, attenuation: Floats<S>) -> Vec3s<S> {
        let SurfaceInteraction { shading_normal: normal, parameters, .. } = self.surface;
        let (simd, cosine) = (wi.simd(), saturate(normal.dot(wi)));
        let mut sum =
            parameters[ColourParam::Base] * (Vec3s::splat(simd, light.colour) * cosine + light.ambient);
        let specular = parameters[ColourParam::Specular] * light.specular;
        if specular.sum().simd_gt(0.0).any_true() {
            let half_vector = wi - *self.incoming;
            let along = normal.dot(half_vector);
            let squared = along * along.abs() / half_vector.length_squared();
            sum += specular
                * only(cosine.simd_gt(0.0), power(squared, parameters[ScalarParam::Shininess] * 0.5));
        }
        (sum * attenuation).saturate()
    }
}
