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

use arrayvec::ArrayVec;

use super::batch::{PathBatch, PathSample};
use super::beams;
use super::guides::{GuideRecorder, PathGuides};
use super::media::{MediumStack, medium_of};
use super::queue::{PathFlag, PathQueue, Paths};
use super::roulette::survival_probability;
use super::vertex_sampler::VertexSampler;
use crate::integrator::context::FrameContext;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::ScalarParam;
use crate::shading::bsdf::Bsdf;
use crate::shading::lights::{LightSampler, add_transmitted_lights};
use crate::shading::{Cones, Detail, OcclusionTester, PlacedFog, SurfaceInteraction};
use crate::visibility::{Hits, QUERIES, Queries, Query, QueryKind, TraversalScratch};

/// Brighter contributions are dropped, so that sums and their squares stay finite.
const MAX_RADIANCE: f32 = 1e15;
/// A camera ray is split only if both parts carry more than this, which bounds their number.
const LEAST_SPLIT: f32 = 1.0 / 32.0;
/// Regularisation gives surfaces at least this roughness, after a bounce whose pdf was below that of such a lobe's peak.
const REGULARISED_ROUGHNESS: f32 = 0.3;
const WIDE_PDF: f32 = 30.0;

/// What every batch of a frame shares.
pub struct PathContext<'a> {
    pub frame: &'a FrameContext<'a>,
    pub lights: &'a LightSampler,
    pub max_bounces: i32,
    /// Whether samples record the denoiser's guides.
    pub has_guides: bool,
    /// The most radiance that one indirect contribution may bring.
    pub clamp: Option<f32>,
    /// Whether paths that only find caustics are traded for smoother ones (Kaplanyan and Dachsbacher, "Path Space
    /// Regularization", 2013).
    pub regularises: bool,
}

/// One thread's integrator.
#[derive(Default)]
pub struct PathIntegrator {
    current: PathQueue,
    next: PathQueue,
    /// The result of each path of the last batch. A path's index here is its *slot*.
    pub samples: Vec<PathSample>,
    pub guides: GuideRecorder,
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

/// Light samples whose shadow rays wait to be traced together.
struct Unshadowed<S: Simd> {
    queries: Queries<S>,
    samples: ArrayVec<LightSamples<S>, QUERIES>,
}

struct LightSamples<S: Simd> {
    paths: Paths<S>,
    active: Mask<S>,
    /// Of the emitters and the environment.
    sampled: Vec3s<S>,
    /// It has its shadows already.
    punctual: Vec3s<S>,
}

/// How light was found.
#[derive(Clone, Copy, PartialEq)]
enum Strategy {
    /// A path's own ray hit an emitter or escaped.
    Ray,
    LightSample,
}

impl PathIntegrator {
    /// Traces a path for each slot of the batch, and leaves the results in `samples`.
    #[simd]
    pub fn trace_batch<S: Simd>(&mut self, simd: S, context: &PathContext<'_>, batch: &PathBatch) {
        let (frame, mut surface) = (context.frame, SurfaceInteraction::blank(simd));
        self.queue_camera_rays(simd, context, batch);
        // The index of the ray along its path. Unlike the bounces, it counts rays that pass an alpha test.
        let (mut wave, mut unshadowed) =
            (0, Unshadowed { queries: Queries::new(), samples: ArrayVec::new() });
        while !self.next.is_empty() {
            let mut current = std::mem::replace(&mut self.next, std::mem::take(&mut self.current));
            self.rays += current.len() as u64;
            current.intersect_and_sort(simd, frame, &mut self.traversal);
            for first in (0..current.len()).step_by(LANES) {
                let ((hits, active), paths) =
                    (current.sorted_hits(simd, first), current.sorted_paths(simd, first));
                let random = VertexSampler { sampler: batch.sampler(paths.slots, frame.seed), wave };
                let mut vertex = Vertex { context, paths, hits, random };
                if let Some(fog) = &frame.resolver.fog {
                    self.cross_fog(simd, fog, &mut vertex, active);
                }
                let escaped = active & !hits.found();
                if escaped.any_true() {
                    self.add_environment(simd, &vertex, escaped);
                }
                if hits.found().any_true() {
                    let cones = Cones::Diffused(&!vertex.paths.have(PathFlag::Focused));
                    frame.shading.find_surface_with_cones(
                        simd,
                        frame.table(),
                        Detail::Whole,
                        (&vertex.paths.rays, &vertex.hits, cones),
                        &mut surface,
                    );
                    self.extend(simd, &mut vertex, &mut surface, &mut unshadowed);
                }
                if unshadowed.queries.is_full() {
                    self.add_light_samples(simd, context, &mut unshadowed);
                }
            }
            self.add_light_samples(simd, context, &mut unshadowed);
            current.clear();
            (self.current, wave) = (current, wave + 1);
        }
    }

    /// Adds the light that reaches the camera by way of this vertex, and queues the paths that go on from it.
    #[simd]
    fn extend<S: Simd>(
        &mut self,
        simd: S,
        vertex: &mut Vertex<'_, S>,
        surface: &mut SurfaceInteraction<S>,
        unshadowed: &mut Unshadowed<S>,
    ) {
        // Each point is a long chain of arithmetic, and side by side the two overlap.
        let (context, for_light, for_bsdf) =
            (vertex.context, vertex.random.for_light(), vertex.random.for_bsdf());

        // Attenuate by the medium that the ray came through.
        if !vertex.paths.media.is_all_air() {
            let (_, absorption) = vertex.paths.media.innermost(&context.frame.shading.materials);
            vertex.paths.throughput *=
                absorption.beer_lambert(only(vertex.hits.found(), vertex.hits.distance));
        }

        // Let rays through where the alpha test finds no surface. A shadow catcher leaves a sample empty.
        let mut active = self.pass_through_or_stop(vertex, surface) & !surface.is_shadow_catcher();
        let is_first = active & vertex.paths.have(PathFlag::CameraRay);
        let unlit = LaneSet::of(surface.is_unlit());
        for lane in LaneSet::of(is_first) {
            let sample = &mut self.samples[vertex.paths.slots[lane] as usize];
            sample.coverage += vertex.paths.throughput.x[lane];
            sample.unlit += if unlit.contains(lane) { vertex.paths.throughput.x[lane] } else { 0.0 };
        }

        // Add the surface's emission, which BSDF sampling has found.
        self.add_emission(vertex, surface, active);

        // Make the BSDF, with the index of refraction relative to the medium outside the surface.
        let (media_beyond, outer_ior) = vertex.media_at(surface, active);
        surface.parameters[ScalarParam::Ior] /= outer_ior;
        if context.regularises {
            let least = only(!vertex.paths.have(PathFlag::Focused), floats(simd, REGULARISED_ROUGHNESS));
            for roughness in [ScalarParam::Roughness, ScalarParam::ClearcoatRoughness] {
                surface.parameters[roughness] = surface.parameters[roughness].max(least);
            }
        }
        let (surface, Vertex { paths, hits, random, .. }) = (&*surface, vertex);
        let bsdf = Bsdf::new(simd, surface, -paths.rays.direction);
        if self.guides.is_on() {
            self.guides.add_surface(simd, &context.frame.view, paths, &bsdf, active);
        }
        active &= paths.bounces.simd_lt(context.max_bounces);

        // Sample the lights: next-event estimation. Glass blocks it, since BSDF sampling finds the light that glass passes.
        let (lights, mut tester) = (context.lights, self.tester(context.frame));
        let (scene, is_sharp) = ((context.frame.table(), context.frame.shading), bsdf.is_sharp());
        let (mut sampled, mut query) =
            lights.estimate_emitters_and_environment(simd, &bsdf, for_light, active & !is_sharp, scene);
        let mut punctual = Vec3s::zero(simd);
        // No sampled ray can hit a punctual light, so its shadow rays go straight through glass, which would else be opaque.
        if !context.frame.shading.lights.is_empty() {
            punctual = lights.estimate_punctual_lights(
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
                &mut punctual,
                &mut tester,
            );
        }
        // The guides need a first hit's shadows at once. And paths that they split share a sample, so must add to it in order.
        if self.guides.is_on() && (is_first.any_true() || context.frame.shading.has_alpha) {
            self.trace_shadow_rays(simd, context, std::slice::from_mut(&mut query));
            sampled *= query.transmittance;
            self.add_radiance(context, paths, (sampled + punctual, active), Strategy::LightSample);
        } else if active.any_true() {
            unshadowed.queries.push(query);
            unshadowed.samples.push(LightSamples { paths: *paths, active, sampled, punctual });
        }

        // Sample the BSDF for the next direction.
        let sample = bsdf.sample(simd, for_bsdf, paths.throughput);
        if self.guides.is_on() && is_first.any_true() {
            let diffuse = sampled * bsdf.diffuse_share(simd, query.rays.direction)
                + lights.diffuse_part_of_punctual(simd, context.frame.shading, &bsdf, punctual);
            self.guides.divide_light(
                simd,
                (paths, is_first),
                [sampled + punctual, diffuse],
                (&bsdf, &sample),
            );
        }
        let mut throughput = paths.throughput * sample.weight;
        active &= sample.is_valid & throughput.sum().simd_gt(0.0);

        // Play Russian roulette.
        if let Some(survival) = survival_probability(paths, (throughput, sample.pdf), active) {
            (active, throughput) =
                (active & random.for_roulette().simd_lt(survival), throughput * survival.recip());
        }

        paths.clear(PathFlag::CameraRay, active);
        paths.clear(PathFlag::SpecularChain, !sample.is_specular);
        paths.clear(PathFlag::ThroughGlass, sample.pdf.simd_ge(0.0));
        paths.clear(PathFlag::Focused, sample.pdf.simd_ge(0.0) & sample.pdf.simd_lt(WIDE_PDF));
        // Where shadow rays pass glass, what is found beyond it shares its MIS weight with the last vertex's light sample.
        let is_passing = sample.pdf.simd_lt(0.0) & Mask::splat(simd, context.regularises);
        // Where the lights were not sampled, the ray has the whole MIS weight.
        let pdf = (is_sharp & sample.pdf.simd_ge(0.0)).select(floats(simd, f32::INFINITY), sample.pdf);
        let next = Paths {
            rays: surface.spawn_rays(sample.wi),
            throughput,
            bsdf_pdf: is_passing.select(paths.bsdf_pdf, pdf),
            distance_since_vertex: only(is_passing, paths.distance_since_vertex + hits.distance),
            media: MediumStack::select(sample.is_transmitted, media_beyond, paths.media),
            bounces: paths.bounces + 1,
            ..*paths
        };
        self.next.push(&next, active);
    }

    #[simd]
    fn add_light_samples<S: Simd>(
        &mut self,
        simd: S,
        context: &PathContext<'_>,
        Unshadowed { queries, samples }: &mut Unshadowed<S>,
    ) {
        self.trace_shadow_rays(simd, context, queries);
        for (query, LightSamples { paths, active, sampled, punctual }) in queries.iter().zip(&*samples) {
            let radiance = *sampled * query.transmittance + *punctual;
            self.add_radiance(context, paths, (radiance, *active), Strategy::LightSample);
        }
        queries.clear();
        samples.clear();
    }

    #[inline(always)]
    fn trace_shadow_rays<S: Simd>(&mut self, simd: S, context: &PathContext<'_>, queries: &mut [Query<S>]) {
        let mut count = 0;
        for query in &*queries {
            count += LaneSet::of(query.active()).size() as u64;
        }
        if count > 0 && context.frame.shading.options.shadows {
            self.rays += count;
            let kind = QueryKind::Transmittance { through_glass: context.regularises };
            self.tester(context.frame).trace(simd, queries, kind);
        }
    }

    #[inline(always)]
    fn queue_camera_rays<S: Simd>(&mut self, simd: S, context: &PathContext<'_>, batch: &PathBatch) {
        let frame = context.frame;
        self.guides.0.clear();
        self.guides.0.resize(if context.has_guides { batch.slots() } else { 0 }, PathGuides::default());
        self.samples.clear();
        self.samples.resize(batch.slots(), PathSample::default());
        for first in (0..batch.slots()).step_by(LANES) {
            let slots = lane_numbers(simd) + first as i32;
            let sampler = batch.sampler(slots, frame.seed);
            let (rays, lanes) = frame.camera_rays(&sampler);
            self.next.push(&Paths::from_camera(rays, slots), lanes & batch.is_in_picture(&sampler));
        }
    }

    /// Adds the fog's light along the rays that still give a sharp picture, and dims them.
    #[simd]
    fn cross_fog<S: Simd>(
        &mut self,
        simd: S,
        fog: &PlacedFog,
        Vertex { context, paths, hits, random }: &mut Vertex<'_, S>,
        active: Mask<S>,
    ) {
        let lanes = active & paths.have(PathFlag::Focused) & paths.media.0[0].simd_eq(0);
        if !lanes.any_true() {
            return;
        }
        let length = hits.found().select(hits.distance, floats(simd, f32::INFINITY));
        let veil = only(lanes, -fog.transmittance(simd, &paths.rays, length) + 1.0);
        self.add_radiance(context, paths, (Vec3s::splat(simd, fog.radiance) * veil, lanes), Strategy::Ray);
        if fog.scatter > 0.0 {
            let beams = beams::scattered(
                simd,
                fog,
                (&paths.rays, length),
                (random.for_fog(), lanes),
                &mut self.tester(context.frame),
            );
            self.add_radiance(context, paths, (beams, lanes), Strategy::LightSample);
        }
        for lane in LaneSet::of(lanes & paths.have(PathFlag::CameraRay)) {
            self.samples[paths.slots[lane] as usize].coverage += paths.throughput.x[lane] * veil[lane];
        }
        paths.throughput *= -veil + 1.0;
    }

    /// Adds what escaped rays see. Camera rays add nothing, since the background comes in when pixels are resolved.
    #[simd]
    fn add_environment<S: Simd>(&mut self, simd: S, vertex: &Vertex<'_, S>, escaped: Mask<S>) {
        let (PathContext { frame, lights, .. }, paths) = (vertex.context, &vertex.paths);
        let (lanes, direction) = (escaped & !paths.have(PathFlag::CameraRay), paths.rays.direction);
        // Through glass and in Phong mirrors the camera sees its background, in place of the environment and without MIS.
        let (sees_background, mut radiance) = (paths.have(PathFlag::SpecularChain), Vec3s::zero(simd));
        if (lanes & !sees_background).any_true() {
            radiance =
                lights.weighted_sky(frame.shading, (&paths.rays_from_last_vertex(), paths.bsdf_pdf), lanes);
        }
        if (lanes & sees_background).any_true() {
            radiance = Vec3s::select(
                sees_background,
                frame.resolver.background_radiance(direction, lanes),
                radiance,
            );
            for lane in LaneSet::of(lanes & paths.have(PathFlag::ThroughGlass)) {
                self.samples[paths.slots[lane] as usize].clear += paths.throughput.sum()[lane] / 3.0;
            }
        }
        if self.guides.is_on() {
            self.guides.add_escape(&frame.view, paths, lanes);
        }
        self.add_radiance(vertex.context, paths, (radiance, lanes), Strategy::Ray);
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
            self.add_radiance(vertex.context, paths, (surface.emission() * mis_weight, emits), Strategy::Ray);
        }
    }

    /// Stochastic alpha: a ray is stopped with a probability equal to the opacity. Queues the others, and returns those
    /// that are stopped. Passing through is no bounce.
    ///
    /// The denoiser needs a coverage and an albedo without noise, so for it a camera ray is split and does both.
    #[inline(always)]
    fn pass_through_or_stop<S: Simd>(
        &mut self,
        vertex: &mut Vertex<'_, S>,
        surface: &SurfaceInteraction<S>,
    ) -> Mask<S> {
        let Vertex { paths, hits, random, .. } = vertex;
        let (simd, from_camera) = (hits.distance.simd, paths.have(PathFlag::CameraRay));
        // A shadow catcher is there for the camera alone.
        let opacity =
            surface.is_shadow_catcher().select(only(from_camera, floats(simd, 1.0)), surface.opacity());
        if !(hits.found() & opacity.simd_lt(1.0)).any_true() {
            return hits.found();
        }
        let is_worth_splitting = (paths.throughput.x * opacity.min(-opacity + 1.0)).simd_gt(LEAST_SPLIT);
        let splits = hits.found() & from_camera & is_worth_splitting & Mask::splat(simd, self.guides.is_on());
        let passes = hits.found() & random.for_alpha().simd_ge(opacity);
        let beyond = Paths {
            rays: surface.continue_rays(&paths.rays),
            throughput: paths.throughput * (-only(splits, opacity) + 1.0),
            distance_since_vertex: paths.distance_since_vertex + hits.distance,
            ..*paths
        };
        self.next.push(&beyond, passes | splits);
        paths.throughput *= splits.select(opacity, floats(simd, 1.0));
        (hits.found() & !passes) | splits
    }

    /// Adds to the paths' samples what reaches the camera of this radiance at their vertices. Emission that the camera sees
    /// has no noise, so it is kept apart for the denoiser.
    #[inline(always)]
    fn add_radiance<S: Simd>(
        &mut self,
        context: &PathContext<'_>,
        paths: &Paths<S>,
        (radiance, lanes): (Vec3s<S>, Mask<S>),
        strategy: Strategy,
    ) {
        let (mut radiance, is_of_ray) = (paths.throughput * radiance, strategy == Strategy::Ray);
        if let Some(most) = context.clamp {
            let is_direct = paths.have(PathFlag::SpecularChain) | paths.bounces.simd_le(i32::from(is_of_ray));
            radiance =
                Vec3s::select(is_direct, radiance, radiance * saturate(radiance.largest().recip() * most));
        }
        let (from_camera, [red, green, blue]) =
            (LaneSet::of(paths.have(PathFlag::CameraRay)), radiance.to_arrays());
        for lane in LaneSet::of(lanes & radiance.sum().simd_gt(0.0) & radiance.sum().simd_lt(MAX_RADIANCE)) {
            let PathSample { emitted, scattered, .. } = &mut self.samples[paths.slots[lane] as usize];
            let sum = if is_of_ray && from_camera.contains(lane) { emitted } else { scattered };
            *sum += Vec3::new(red[lane], green[lane], blue[lane]);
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
