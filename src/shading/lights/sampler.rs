//! Next-event estimation: sampling the light that comes straight to a path's vertex.
//!
//! Emissive surfaces and the environment can also be found by sampling the BSDF, so the two strategies are combined by
//! multiple importance sampling with the power heuristic (Veach and Guibas, "Optimally Combining Sampling Techniques
//! for Monte Carlo Rendering", 1995): `w = pdf² / (pdf² + other_pdf²)`. No ray can hit a punctual light, so those need
//! no weight.

use std::f32::consts::PI;

use super::direct::{Receiver, add_punctual_lights};
use super::emitters::{Emitters, LightSample};
use super::environment_sampler::EnvironmentSampler;
use super::openings::Openings;
use super::tree::{self, LightBounds, LightTree};
use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, pick};
use crate::math::{Vec3, Vec3s};
use crate::shading::bsdf::{Bsdf, PunctualResponse};
use crate::shading::context::ShadingContext;
use crate::shading::occlusion::OcclusionTester;
use crate::visibility::{Hits, InstanceTable, Query};

/// Up to this many punctual lights are all evaluated at each vertex. Of more, one is picked.
const FEW_PUNCTUAL_LIGHTS: usize = 8;
/// In a room, this share of the sky's samples is aimed at the openings. The others go by its brightness, to find a sun.
const AIMED_AT_OPENINGS: f32 = 0.7;

#[derive(Clone)]
pub struct LightSampler {
    pub emitters: Emitters,
    environment: EnvironmentSampler,
    /// With these, the ambient light is sampled too.
    pub openings: Option<Openings>,
    punctual_tree: LightTree,
    /// The punctual lights in that tree's order.
    punctual_order: Vec<usize>,
    /// Factors on the pdfs of light sampling and of BSDF sampling within MIS weights. Any give the same mean.
    pub strategy_weights: [f32; 2],
}

impl Default for LightSampler {
    fn default() -> Self {
        let (emitters, environment, openings, punctual_tree, punctual_order) = Default::default();
        Self { emitters, environment, openings, punctual_tree, punctual_order, strategy_weights: [1.0; 2] }
    }
}

impl LightSampler {
    /// Takes up the environment and the punctual lights.
    pub fn prepare(&mut self, shading: &ShadingContext) {
        self.environment.prepare(shading.environment.panorama.as_ref());
        let bounds = |&index: &usize| {
            let light = &shading.lights[index];
            let centre = if light.placed.is_sun { Vec3::ZERO } else { light.placed.position };
            LightBounds { centre, power: light.colour.element_sum().max(1e-20) }
        };
        self.punctual_order.clear();
        self.punctual_order.extend(0..shading.lights.len());
        tree::arrange(&mut self.punctual_order, &|index| bounds(index).centre);
        self.punctual_tree.fit(&self.punctual_order, &bounds);
    }

    fn samples_sky(&self) -> bool {
        self.environment.mean_radiance > 0.0 || self.openings.is_some()
    }

    /// The sky's radiance along rays that BSDF sampling gave with this pdf, times its MIS weight.
    #[inline(always)]
    pub fn weighted_sky<S: Simd>(
        &self,
        shading: &ShadingContext,
        (rays, bsdf_pdf): (&Rays<S>, Floats<S>),
        active: Mask<S>,
    ) -> Vec3s<S> {
        let (simd, sampled) = (active.token(), self.sampled_ambient(shading));
        let unsampled = Vec3s::splat(simd, shading.ambient - sampled);
        if !self.samples_sky() {
            return unsampled;
        }
        let pdf = match &self.openings {
            Some(openings) => self.pdf_from_room(simd, (openings, shading), rays, active),
            None => self.environment.pdf(simd, &shading.environment, rays.direction),
        };
        let weight = self.mis_weight(bsdf_pdf, self.environment_probability(shading, rays.origin) * pdf);
        (shading.environment.radiance(simd, rays.direction, floats(simd, 0.0), active) + sampled) * weight
            + unsampled
    }

    /// The pdf with which light sampling at the origins of these rays gives their directions, if they hit emissive surfaces.
    #[inline(always)]
    pub fn emitter_pdf<S: Simd>(
        &self,
        (table, shading): (&InstanceTable, &ShadingContext),
        rays: &Rays<S>,
        hits: &Hits<S>,
        active: Mask<S>,
    ) -> Floats<S> {
        if self.emitters.is_empty() {
            return floats(active.token(), 0.0);
        }
        (-self.environment_probability(shading, rays.origin) + 1.0)
            * self.emitters.pdf(active.token(), table, rays, hits, active)
    }

    /// The MIS weight of light that BSDF sampling found. A negative pdf marks a delta lobe, whose weight is 1.
    #[inline(always)]
    pub fn mis_weight<S: Simd>(&self, bsdf_pdf: Floats<S>, light_pdf: Floats<S>) -> Floats<S> {
        let ratio = light_pdf * self.strategy_weights[0] / (bsdf_pdf * self.strategy_weights[1]);
        (bsdf_pdf.simd_lt(0.0) | light_pdf.simd_eq(0.0))
            .select(floats(ratio.simd, 1.0), saturate((ratio * ratio + 1.0).recip()))
    }

    /// The reflected radiance from one sample of the emissive surfaces and the environment, with its MIS weight, if
    /// nothing stands in its way; and the shadow ray that finds out whether anything does.
    #[simd]
    pub fn estimate_emitters_and_environment<S: Simd>(
        &self,
        simd: S,
        bsdf: &Bsdf<'_, S>,
        point: (Floats<S>, Floats<S>),
        active: Mask<S>,
        (table, shading): (&InstanceTable, &ShadingContext),
    ) -> (Vec3s<S>, Query<S>) {
        let (zero, origin) = (Vec3s::zero(simd), bsdf.surface.origin_toward(bsdf.surface.geometric_normal));
        if !active.any_true() || (self.emitters.is_empty() && !self.samples_sky()) {
            return (zero, Query::new(Rays { origin, direction: bsdf.wo }, zero.x, first_lanes(simd, 0)));
        }
        let light = self.sample((table, shading), origin, point, active);
        let (value, bsdf_pdf) = bsdf.eval_pdf(light.wi);
        let ratio = bsdf_pdf * self.strategy_weights[1] / (light.pdf * self.strategy_weights[0]);
        let mis_weight_over_pdf = ((ratio * ratio + 1.0) * light.pdf).recip();
        let radiance = value * light.radiance * mis_weight_over_pdf;
        let is_lit = active & radiance.sum().simd_gt(0.0);
        // The ray stops short of the emitter.
        let t_max = light.distance * (1.0 - 1e-4) - origin.magnitude() * 1e-5;
        let origin = if bsdf.translucency.is_some() { bsdf.surface.origin_toward(light.wi) } else { origin };
        (radiance.only(is_lit), Query::new(Rays { origin, direction: light.wi }, t_max, is_lit))
    }

    #[inline(always)]
    fn sample<S: Simd>(
        &self,
        (table, shading): (&InstanceTable, &ShadingContext),
        origin: Vec3s<S>,
        (mut u, v): (Floats<S>, Floats<S>),
        active: Mask<S>,
    ) -> LightSample<S> {
        let (simd, zero) = (u.simd, Vec3s::zero(u.simd));
        let (is_emitter, probability) = pick(&mut u, self.environment_probability(shading, origin));
        let mut light = match (active & is_emitter).any_true() && !self.emitters.is_empty() {
            true => self.emitters.sample(simd, (table, shading), origin, (u, v), active & is_emitter),
            false => LightSample { wi: zero, distance: zero.x, radiance: zero, pdf: zero.x },
        };
        if (active & !is_emitter).any_true() {
            let (wi, pdf) = match &self.openings {
                Some(openings) => {
                    self.sample_from_room(simd, (openings, shading), origin, (u, v), active & !is_emitter)
                }
                None => self.environment.sample(simd, &shading.environment, (u, v)),
            };
            light = LightSample {
                wi: Vec3s::select(is_emitter, light.wi, wi),
                distance: is_emitter.select(light.distance, floats(simd, f32::INFINITY)),
                radiance: Vec3s::select(
                    is_emitter,
                    light.radiance,
                    shading.environment.radiance(simd, wi, zero.x, active) + self.sampled_ambient(shading),
                ),
                pdf: is_emitter.select(light.pdf, pdf),
            };
        }
        LightSample { pdf: light.pdf * probability, ..light }
    }

    #[inline(always)]
    fn sampled_ambient(&self, shading: &ShadingContext) -> Vec3 {
        if self.openings.is_some() { shading.ambient } else { Vec3::ZERO }
    }

    /// The share of the sky's samples from these points that is aimed at the openings.
    #[inline(always)]
    fn aimed_share<S: Simd>(&self, openings: &Openings, points: Vec3s<S>) -> Floats<S> {
        let share = if self.environment.mean_radiance > 0.0 { AIMED_AT_OPENINGS } else { 1.0 };
        only(openings.surround(points), floats(points.simd(), share))
    }

    /// Directions toward the sky, and their pdf. It is NaN where there is no direction to give.
    #[simd]
    fn sample_from_room<S: Simd>(
        &self,
        simd: S,
        (openings, shading): (&Openings, &ShadingContext),
        origin: Vec3s<S>,
        (mut u, v): (Floats<S>, Floats<S>),
        active: Mask<S>,
    ) -> (Vec3s<S>, Floats<S>) {
        let is_aimed = !pick(&mut u, self.aimed_share(openings, origin)).0;
        let mut wi = openings.sample(origin, (u, v), active & is_aimed);
        if self.environment.mean_radiance > 0.0 {
            wi = Vec3s::select(is_aimed, wi, self.environment.sample(simd, &shading.environment, (u, v)).0);
        }
        let pdf = self.pdf_from_room(simd, (openings, shading), &Rays { origin, direction: wi }, active);
        (wi, pdf.simd_gt(0.0).select(pdf, floats(simd, f32::NAN)))
    }

    #[simd]
    fn pdf_from_room<S: Simd>(
        &self,
        simd: S,
        (openings, shading): (&Openings, &ShadingContext),
        rays: &Rays<S>,
        active: Mask<S>,
    ) -> Floats<S> {
        let share = self.aimed_share(openings, rays.origin);
        let mut pdf = openings.pdf(rays, active) * share;
        if self.environment.mean_radiance > 0.0 {
            pdf += self.environment.pdf(simd, &shading.environment, rays.direction) * (-share + 1.0);
        }
        pdf
    }

    /// The probability of sampling the environment and not an emissive surface, by what each is likely to give.
    #[inline(always)]
    fn environment_probability<S: Simd>(&self, shading: &ShadingContext, points: Vec3s<S>) -> Floats<S> {
        let radiance = self.environment.mean_radiance * shading.environment.strength
            + self.sampled_ambient(shading).element_sum() / 3.0;
        let openness = self.openings.as_ref().map_or(1.0, |openings| openings.openness);
        let (irradiance, emitters) = (radiance * PI * openness, self.emitters.tree.root);
        if irradiance == 0.0 || self.emitters.is_empty() {
            return floats(points.simd(), f32::from(irradiance > 0.0));
        }
        let equivalent_power = (points - emitters.centre).length_squared() * irradiance;
        saturate(equivalent_power / (equivalent_power + emitters.power)).max(0.1).min(0.9)
    }

    /// The reflected radiance from the punctual lights.
    #[simd]
    pub fn estimate_punctual_lights<S: Simd>(
        &self,
        simd: S,
        bsdf: &Bsdf<'_, S>,
        sampler: &Sampler<S>,
        active: Mask<S>,
        tester: &mut OcclusionTester<'_>,
    ) -> Vec3s<S> {
        let (surface, shading, zero) = (bsdf.surface, tester.shading, Vec3s::zero(simd));
        if shading.lights.len() <= FEW_PUNCTUAL_LIGHTS {
            let mut radiance = zero;
            let receiver = Receiver { surface, response: bsdf, sampler, active, radiance: &mut radiance };
            add_punctual_lights(simd, &shading.lights, &mut [receiver], tester);
            return radiance;
        }
        let (picked, pmf) =
            self.punctual_tree.sample(surface.position, &mut sampler.square(Purpose::Light(1)).0);
        let (mut to_light, mut incident, mut radius, mut t_max_per_length) = (zero, zero, zero.x, zero.x);
        let mut waiting = LaneSet::of(active);
        while let Some(lane) = waiting.first() {
            let (lanes, light) =
                (picked.simd_eq(picked[lane]), &shading.lights[self.punctual_order[picked[lane] as usize]]);
            waiting.remove(LaneSet::of(lanes));
            let offset = light.seen_from(surface.position);
            let arriving =
                Vec3s::splat(simd, light.colour) * light.attenuation(offset.unit(), offset.length_squared());
            (incident, to_light) =
                (Vec3s::select(lanes, arriving, incident), Vec3s::select(lanes, offset, to_light));
            radius = lanes.select(floats(simd, light.radius), radius);
            let reach = if light.casts_shadows { light.t_max(floats(simd, 1.0)) } else { zero.x };
            t_max_per_length = lanes.select(reach, t_max_per_length);
        }
        let wi = to_light.unit();
        let mut radiance = bsdf.eval_punctual(wi) * incident * pmf.recip();
        let is_lit = active & radiance.sum().simd_gt(0.0);
        if is_lit.any_true() && shading.options.shadows {
            let (origin, (x, y)) = (surface.shadow_origin(wi), sampler.disk(Purpose::Light(0)));
            let is_local = t_max_per_length.simd_lt(f32::INFINITY);
            let offset = to_light + Vec3s::new(x * radius, y * radius, zero.x).around(wi);
            let offset = offset + (surface.position - origin).only(is_local);
            let (rays, t_max) = (
                Rays { origin, direction: offset.unit() },
                t_max_per_length * offset.length_squared().sqrt(),
            );
            radiance *= tester.transmittance((rays, t_max), is_lit, true);
        }
        radiance.only(is_lit)
    }

    /// About how much of that radiance is diffuse reflection. With few lights it is exact where none is in shadow.
    #[simd]
    pub fn diffuse_part_of_punctual<S: Simd>(
        &self,
        simd: S,
        shading: &ShadingContext,
        bsdf: &Bsdf<'_, S>,
        radiance: Vec3s<S>,
    ) -> Vec3s<S> {
        if shading.lights.len() > FEW_PUNCTUAL_LIGHTS {
            return radiance
                * saturate(bsdf.diffuse.sum() / (bsdf.diffuse + bsdf.albedo_beside_diffuse()).sum());
        }
        let mut unshadowed = Vec3s::zero(simd);
        for light in &shading.lights {
            let offset = light.seen_from(bsdf.surface.position);
            let strength = light.attenuation(offset.unit(), offset.length_squared());
            unshadowed +=
                bsdf.diffuse * light.colour * (strength * saturate(bsdf.normal().dot(offset.unit())));
        }
        radiance * saturate(unshadowed.sum() / radiance.sum())
    }
}
