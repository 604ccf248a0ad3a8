//! The path tracer's main loop. It estimates
//!
//! ```text
//! L(p, wo) = Le(p, wo) + ∫ f(p, wo, wi) L(p′, −wi) |cos θi| dwi
//! ```
//!
//! It is a wavefront: all paths of a batch are intersected, sorted by what they hit, and then extended by one vertex,
//! eight at a time. A *mask* says which of the eight lanes a step applies to, and takes the place of `if` and `break`;
//! `only(mask, x)` is 0 outside it. BSDF values include the cosine. They and all pdfs are scaled by π, which cancels in
//! f / pdf and in MIS weights. A delta lobe has a negative pdf, and so an MIS weight of 1.

use super::batch::{PathBatch, PathSample};
use super::media::{MediumStack, medium_of};
use super::queue::{PathFlag, PathQueue, Paths};
use super::vertex_sampler::VertexSampler;
use crate::integrator::context::FrameContext;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::ScalarParam;
use crate::shading::bsdf::Bsdf;
use crate::shading::lights::{LightSampler, add_transmitted_lights};
use crate::shading::{Detail, OcclusionTester, SurfaceInteraction};
use crate::visibility::{Hits, TraversalScratch};

/// So many bounces are made before Russian roulette can end a path.
const MIN_BOUNCES: i32 = 2;
/// It is below 1, so that even a path that loses no energy ends.
const MAX_SURVIVAL_PROBABILITY: f32 = 0.97;
/// Brighter contributions are dropped, so that sums and their squares stay finite.
const MAX_RADIANCE: f32 = 1e15;

/// What every batch of a frame shares.
pub struct PathContext<'a> {
    pub frame: &'a FrameContext<'a>,
    pub lights: &'a LightSampler,
    pub max_bounces: i32,
    /// Whether samples record the denoiser's guides.
    pub has_guides: bool,
}

/// One thread's integrator.
#[derive(Default)]
pub struct PathIntegrator {
    current: PathQueue,
    next: PathQueue,
    /// The result of each path of the last batch. A path's index here is its *slot*.
    pub samples: Vec<PathSample>,
    traversal: TraversalScratch,
    /// How many rays it has traced. The caller reads and resets this count.
    pub rays: u64,
}

/// Eight paths at the ends of their latest rays.
struct Vertex<'a, S: Simd> {
    context: &'a PathContext<'a>,
    paths: Paths<S>,
    hits: Hits<S>,
    random: VertexSampler<S>,
}

/// The two terms of the equation.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Emitted,
    Scattered,
}

impl PathIntegrator {
    /// Traces a path for each slot of the batch, and leaves the results in `samples`.
    #[simd]
    pub fn trace_batch<S: Simd>(&mut self, simd: S, context: &PathContext<'_>, batch: &PathBatch) {
        let (frame, mut surface) = (context.frame, SurfaceInteraction::blank(simd));
        self.queue_camera_rays(simd, frame, batch);
        // The index of the ray along its path. Unlike the bounces, it counts rays that pass an alpha test.
        let mut wave = 0;
        while !self.next.is_empty() {
            let mut current = std::mem::replace(&mut self.next, std::mem::take(&mut self.current));
            self.rays += current.len() as u64;
            current.intersect_and_sort(simd, frame, &mut self.traversal);
            for first in (0..current.len()).step_by(LANES) {
                let (paths, hits, active) = current.gather(simd, first);
                let random = VertexSampler { sampler: batch.sampler(paths.slots, frame.seed), wave };
                let mut vertex = Vertex { context, paths, hits, random };
                let escaped = active & !hits.found();
                if escaped.any_true() {
                    self.add_environment(simd, &vertex, escaped);
                }
                if hits.found().any_true() {
                    frame.shading.find_surface(
                        simd,
                        frame.table(),
                        Detail::Whole,
                        (&paths.rays, &hits),
                        &mut surface,
                    );
                    self.extend(simd, &mut vertex, &mut surface);
                }
            }
            current.clear();
            (self.current, wave) = (current, wave + 1);
        }
    }

    /// Adds the light that reaches the camera by way of this vertex, and queues the paths that go on from it.
    #[simd]
    fn extend<S: Simd>(&mut self, simd: S, vertex: &mut Vertex<'_, S>, surface: &mut SurfaceInteraction<S>) {
        let context = vertex.context;

        // Attenuate by the medium that the ray came through.
        if !vertex.paths.media.is_all_air() {
            let (_, absorption) = vertex.paths.media.innermost(&context.frame.shading.materials);
            vertex.paths.throughput *=
                absorption.beer_lambert(only(vertex.hits.found(), vertex.hits.distance));
        }

        // Let rays through where the alpha test finds no surface. A shadow catcher that stops a ray is black.
        let stopped = self.pass_through_or_stop(vertex, surface);
        let unlit = LaneSet::of(surface.is_unlit());
        for lane in LaneSet::of(stopped & vertex.paths.have(PathFlag::CameraRay)) {
            let sample = &mut self.samples[vertex.paths.slots[lane] as usize];
            (sample.coverage, sample.unlit) = (1.0, unlit.contains(lane).into());
        }
        let mut active = stopped & !surface.is_shadow_catcher();

        // Add the surface's emission, which BSDF sampling has found.
        self.add_emission(vertex, surface, active);

        // Make the BSDF, with the index of refraction relative to the medium outside the surface.
        let (media_beyond, outer_ior) = vertex.media_at(surface, active);
        surface.parameters[ScalarParam::Ior] /= outer_ior;
        let (surface, Vertex { paths, random, .. }) = (&*surface, vertex);
        let bsdf = Bsdf::new(simd, surface, -paths.rays.direction);
        if context.has_guides {
            self.record_guides(paths, &bsdf, active);
        }
        active &= paths.bounces.simd_lt(context.max_bounces);

        // Sample the lights: next-event estimation.
        let (lights, mut tester) = (context.lights, self.tester(context.frame));
        let mut direct =
            lights.estimate_emitters_and_environment(simd, &bsdf, random.for_light(), active, &mut tester);
        // No sampled ray can hit a punctual light, so its shadow rays go straight through glass, which would else be opaque.
        if !context.frame.shading.lights.is_empty() {
            direct += lights.estimate_punctual_lights(
                simd,
                &bsdf,
                &random.for_punctual_lights(),
                active,
                &mut tester,
            );
            // So only a path that has cast no such ray yet may find the light again at the glass.
            add_transmitted_lights(
                &bsdf,
                active & paths.have(PathFlag::SpecularChain),
                &mut direct,
                &mut tester,
            );
        }
        self.add_radiance(paths, paths.throughput * direct, active, Term::Scattered);

        // Sample the BSDF for the next direction.
        let sample = bsdf.sample(simd, random.for_bsdf(), paths.throughput);
        let throughput = paths.throughput * sample.weight;
        active &= sample.is_valid & throughput.sum().simd_gt(0.0);

        // Play Russian roulette. The square root keeps more paths of low throughput alive, for less variance.
        let by_throughput = saturate(throughput.largest()).sqrt().min(MAX_SURVIVAL_PROBABILITY);
        let survival = paths.bounces.simd_lt(MIN_BOUNCES).select(floats(simd, 1.0), by_throughput);
        active &= random.for_roulette().simd_lt(survival);

        paths.clear(PathFlag::CameraRay, active);
        paths.clear(PathFlag::SpecularChain, !sample.is_specular);
        let next = Paths {
            rays: surface.spawn_rays(sample.wi),
            throughput: throughput * survival.recip(),
            bsdf_pdf: sample.pdf,
            distance_since_vertex: floats(simd, 0.0),
            media: MediumStack::select(sample.is_transmitted, media_beyond, paths.media),
            bounces: paths.bounces + 1,
            ..*paths
        };
        self.next.push(&next, active);
    }

    #[inline(always)]
    fn queue_camera_rays<S: Simd>(&mut self, simd: S, frame: &FrameContext<'_>, batch: &PathBatch) {
        self.samples.clear();
        self.samples.resize(batch.slots(), PathSample::default());
        for first in (0..batch.slots()).step_by(LANES) {
            let slots = lane_numbers(simd) + first as i32;
            let sampler = batch.sampler(slots, frame.seed);
            let (rays, lanes) = frame.camera_rays(&sampler);
            self.next.push(&Paths::from_camera(rays, slots), lanes & batch.is_in_picture(&sampler));
        }
    }

    /// Adds what escaped rays see. Camera rays add nothing, since the background comes in when pixels are resolved.
    #[simd]
    fn add_environment<S: Simd>(&mut self, simd: S, vertex: &Vertex<'_, S>, escaped: Mask<S>) {
        let (PathContext { frame, lights, .. }, paths) = (vertex.context, &vertex.paths);
        let (lanes, direction) = (escaped & !paths.have(PathFlag::CameraRay), paths.rays.direction);
        // Through glass and in Phong mirrors the camera sees its background, in place of the environment and without MIS.
        let (sees_background, mut radiance) = (paths.have(PathFlag::SpecularChain), Vec3s::zero(simd));
        if (lanes & !sees_background).any_true() && lights.has_environment() {
            let light_pdf = lights.environment_pdf(frame.shading, &paths.rays_from_last_vertex());
            radiance = frame.shading.environment.radiance(simd, direction, floats(simd, 0.0), lanes)
                * lights.mis_weight(paths.bsdf_pdf, light_pdf);
        }
        // Light sampling never picks the ambient light, so it needs no MIS weight.
        radiance = radiance + frame.shading.ambient;
        if (lanes & sees_background).any_true() {
            radiance = Vec3s::select(
                sees_background,
                frame.resolver.background_radiance(direction, lanes),
                radiance,
            );
        }
        self.add_radiance(paths, paths.throughput * radiance, lanes, Term::Scattered);
    }

    #[inline(always)]
    fn add_emission<S: Simd>(
        &mut self,
        vertex: &Vertex<'_, S>,
        surface: &SurfaceInteraction<S>,
        active: Mask<S>,
    ) {
        let Vertex { context: PathContext { frame, lights, .. }, paths, hits, .. } = vertex;
        let emits = active & surface.emission().largest().simd_gt(0.0);
        if emits.any_true() {
            let hits = Hits { distance: hits.distance + paths.distance_since_vertex, ..*hits };
            let light_pdf = lights.emitter_pdf(
                (frame.table(), frame.shading),
                &paths.rays_from_last_vertex(),
                &hits,
                emits,
            );
            let mis_weight = lights.mis_weight(paths.bsdf_pdf, light_pdf);
            self.add_radiance(
                paths,
                paths.throughput * surface.emission() * mis_weight,
                emits,
                Term::Emitted,
            );
        }
    }

    /// Stochastic alpha: a ray is stopped with a probability equal to the opacity. Queues the others, and returns those
    /// that are stopped. Passing through is no bounce.
    #[inline(always)]
    fn pass_through_or_stop<S: Simd>(
        &mut self,
        vertex: &Vertex<'_, S>,
        surface: &SurfaceInteraction<S>,
    ) -> Mask<S> {
        let (Vertex { paths, hits, random, .. }, frame) = (vertex, vertex.context.frame);
        let mut opacity = only(!surface.is_shadow_catcher(), surface.opacity());
        // A shadow catcher is as opaque to the camera as it is occluded, and is not there for other rays.
        let catches = hits.found() & surface.is_shadow_catcher() & paths.have(PathFlag::CameraRay);
        if catches.any_true() {
            let (simd, radius) = (catches.token(), frame.shading.options.ground_radius);
            let visibility =
                self.tester(frame).ambient_visibility(simd, surface, radius, catches, &random.sampler);
            opacity = catches.select(-visibility + 1.0, opacity);
        }
        if !(hits.found() & opacity.simd_lt(1.0)).any_true() {
            return hits.found();
        }
        let passes = hits.found() & random.for_alpha().simd_ge(opacity);
        let beyond = Paths {
            rays: surface.continue_rays(&paths.rays),
            distance_since_vertex: paths.distance_since_vertex + hits.distance,
            ..*paths
        };
        self.next.push(&beyond, passes);
        hits.found() & !passes
    }

    /// The first surface that is neither glass nor a mirror tells the denoiser where edges are.
    #[inline(always)]
    fn record_guides<S: Simd>(&mut self, paths: &mut Paths<S>, bsdf: &Bsdf<'_, S>, active: Mask<S>) {
        let is_sharp = bsdf.specular.ggx.alpha.simd_lt(0.01)
            & (bsdf.specular.albedo + bsdf.transmission).largest().simd_gt(bsdf.diffuse.largest());
        let (lanes, albedo) = (active & paths.have(PathFlag::NeedsGuides), paths.throughput * bsdf.albedo());
        for lane in LaneSet::of(lanes) {
            let sample = &mut self.samples[paths.slots[lane] as usize];
            (sample.albedo, sample.normal) = (albedo.lane(lane), bsdf.normal().lane(lane));
        }
        paths.clear(PathFlag::NeedsGuides, lanes & !is_sharp);
    }

    /// Adds radiance that reaches the camera to the paths' samples. Emission that the camera sees has no noise, so it is
    /// kept from the denoiser.
    #[inline(always)]
    fn add_radiance<S: Simd>(&mut self, paths: &Paths<S>, radiance: Vec3s<S>, lanes: Mask<S>, term: Term) {
        let from_camera = LaneSet::of(paths.have(PathFlag::CameraRay));
        for lane in LaneSet::of(lanes & radiance.sum().simd_gt(0.0) & radiance.sum().simd_lt(MAX_RADIANCE)) {
            let PathSample { emitted, scattered, .. } = &mut self.samples[paths.slots[lane] as usize];
            let sum = if term == Term::Emitted && from_camera.contains(lane) { emitted } else { scattered };
            *sum += radiance.lane(lane);
        }
    }

    #[inline(always)]
    fn tester<'a>(
        &'a mut self,
        &FrameContext { tracer, shading, .. }: &FrameContext<'a>,
    ) -> OcclusionTester<'a> {
        OcclusionTester {
            tracer,
            shading,
            traversal: &mut self.traversal,
            rays: &mut self.rays,
            soft_rays: 1,
        }
    }
}

impl<S: Simd> Vertex<'_, S> {
    /// The media that a path would be in beyond the surface, and the index of refraction of the medium outside it.
    #[inline(always)]
    fn media_at(&self, surface: &SurfaceInteraction<S>, active: Mask<S>) -> (MediumStack<S>, Floats<S>) {
        let (frame, media, parameters) = (self.context.frame, self.paths.media, &surface.parameters);
        let mut transmits =
            (parameters[ScalarParam::Transmission] + parameters[ScalarParam::Refract]).simd_gt(0.0);
        if let Some(share) = parameters.rare(ScalarParam::DiffuseTransmission) {
            transmits |= share.simd_gt(0.0);
        }
        let is_boundary = active & surface.is_volume() & transmits;
        if !is_boundary.any_true() && media.is_all_air() {
            return (media, floats(active.token(), 1.0));
        }
        let mut medium = ints(active.token(), 0);
        for lane in LaneSet::of(active) {
            let instance = &frame.table().instances[self.hits.instance[lane] as usize];
            medium[lane] = medium_of(instance.properties.material);
        }
        let outside = MediumStack::select(surface.is_front(), media, media.leaving(medium));
        let beyond = MediumStack::select(surface.is_front(), outside.entering(medium), outside);
        let (outer_ior, _) = outside.innermost(&frame.shading.materials);
        (MediumStack::select(is_boundary, beyond, media), outer_ior)
    }
}
