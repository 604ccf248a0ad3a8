//! Following a batch of paths, one vertex of all of them at a time.

use super::lights::Lights;
use super::media::Media;
use super::pool::{IS_CLEAR, IS_FROM_CAMERA, IS_UNGUIDED, Paths, Pool};
use super::scatter::Scatterer;
use super::sums::{Sample, TILE};
use crate::engines::Shot;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, stream};
use crate::math::{Vec3, Vec3s};
use crate::shading::{Finish, Lobes, Shadows, Surface};
use crate::visibility::{Hits, Rays, TraversalScratch};

/// Russian roulette starts after this many bounces.
const SURE_BOUNCES: i32 = 3;
/// So that even a path that loses nothing ends.
const BEST_SURVIVAL: f32 = 0.97;
/// No sample is brighter, so that sums and squares stay finite.
const BRIGHTEST: f32 = 1e15;

/// Some samples of each pixel of a tile. A pixel's slots lie side by side.
pub struct Batch {
    pub corner: [i32; 2],
    pub end: [i32; 2],
    pub first_sample: u32,
    /// Each pixel has 2 to this power of them.
    pub sample_bits: u32,
}

/// What every batch of a frame shares.
pub struct Course<'a> {
    pub shot: &'a Shot<'a>,
    pub lights: &'a Lights,
    pub media: &'a [[f32; LANES]],
    pub most_bounces: i32,
    pub has_guides: bool,
}

#[derive(Default)]
pub struct Walker {
    current: Pool,
    next: Pool,
    pub samples: Vec<Sample>,
    traversal: TraversalScratch,
    pub rays: u64,
}

/// Eight paths at their hits.
struct Step<'a, S: Simd> {
    course: &'a Course<'a>,
    number: u32,
    paths: Paths<S>,
    hits: Hits<S>,
    sampler: Sampler<S>,
}

impl Batch {
    #[inline(always)]
    fn sampler<S: Simd>(&self, slots: Ints<S>, seed: u64) -> Sampler<S> {
        let (pixel, index) =
            (slots >> self.sample_bits, (slots & ((1 << self.sample_bits) - 1)) + self.first_sample as i32);
        Sampler {
            x: (pixel & (TILE as i32 - 1)) + self.corner[0],
            y: (pixel >> TILE.ilog2()) + self.corner[1],
            index,
            seed,
        }
    }
}

impl Walker {
    /// Leaves each slot's result in `samples`.
    #[simd]
    pub fn walk<S: Simd>(&mut self, simd: S, course: &Course<'_>, batch: &Batch) {
        let (shot, mut surface) = (course.shot, Surface::blank(simd));
        self.start(simd, shot, batch);
        for number in 0.. {
            let mut current = std::mem::replace(&mut self.next, std::mem::take(&mut self.current));
            self.next.clear();
            self.rays += current.len() as u64;
            current.trace(simd, shot.scene_bvh, &mut self.traversal);
            for first in (0..current.len()).step_by(LANES) {
                let (paths, hits, active) = current.eight(simd, first);
                let mut step =
                    Step { course, number, paths, hits, sampler: batch.sampler(paths.slots, shot.seed) };
                if (active & !hits.found()).any_true() {
                    self.escape(simd, &step, active & !hits.found());
                }
                if shot.shader.find_surface(simd, &shot.scene_bvh.table, &paths.rays, &hits, &mut surface)
                    && let Some(finish) = surface.finish
                {
                    self.meet(simd, &mut step, &mut surface, &finish);
                }
            }
            self.current = current;
            if self.next.len() == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, shot: &Shot<'_>, batch: &Batch) {
        self.samples.clear();
        self.samples.resize((TILE * TILE) << batch.sample_bits, Sample::default());
        self.next.clear();
        for first in (0..self.samples.len()).step_by(LANES) {
            let (slots, zero) = (lane_numbers(simd) + first as i32, ints(simd, 0));
            let sampler = batch.sampler(slots, shot.seed);
            let paths = Paths {
                rays: shot.camera_rays(&sampler),
                density: floats(simd, -1.0),
                travelled: floats(simd, 0.0),
                weight: Vec3s::splat(simd, Vec3::ONE),
                media: Media([zero; 3]),
                slots,
                flags: ints(simd, IS_FROM_CAMERA | IS_CLEAR | IS_UNGUIDED),
                bounces: zero,
            };
            self.next.push(&paths, sampler.x.simd_lt(batch.end[0]) & sampler.y.simd_lt(batch.end[1]));
        }
    }

    #[simd]
    fn escape<S: Simd>(&mut self, simd: S, step: &Step<'_, S>, missed: Mask<S>) {
        let (Course { shot, lights, .. }, paths) = (step.course, &step.paths);
        let (surroundings, direction) = (&shot.shader.surroundings, paths.rays.direction);
        let (is_clear, lanes) = (paths.have(IS_CLEAR), missed & !paths.have(IS_FROM_CAMERA));
        let mut light = Vec3s::zero(simd);
        if (lanes & !is_clear).any_true() && lights.sky.mean_light > 0.0 {
            let by_light = lights.chance_of_sky(shot, paths.rays.at(-paths.travelled))
                * lights.sky.density(simd, surroundings, direction);
            light = surroundings.light(simd, direction, floats(simd, 0.0), lanes)
                * lights.weight_of_found(by_light, paths.density);
        }
        light = light + shot.shader.ambient;
        if (lanes & is_clear).any_true() {
            light = Vec3s::select(is_clear, shot.film.light_behind(direction, lanes), light);
        }
        self.add(paths, paths.weight * light, lanes, false);
    }

    #[simd]
    fn meet<S: Simd>(
        &mut self,
        simd: S,
        step: &mut Step<'_, S>,
        surface: &mut Surface<S>,
        finish: &Finish<S>,
    ) {
        let (shot, lights, found) = (step.course.shot, step.course.lights, step.hits.found());
        if !step.paths.media.is_all_air() {
            step.paths.weight = step.paths.weight
                * step.paths.media.innermost(step.course.media).1.left_after(only(found, step.hits.distance));
        }
        let mut active = self.pass_holes(step, surface, finish);
        let Step { course, number, paths, hits, sampler } = step;
        for lane in LaneSet::of(active & paths.have(IS_FROM_CAMERA)) {
            self.samples[paths.slots[lane] as usize].coverage = 1.0;
        }
        active &= !finish.is_shade();

        let glows = active & surface.emit.largest().simd_gt(0.0);
        if glows.any_true() {
            let mut by_light = floats(simd, 0.0);
            if !lights.emitters.is_empty() {
                let rays = Rays { origin: paths.rays.at(-paths.travelled), direction: paths.rays.direction };
                let hits = Hits { distance: hits.distance + paths.travelled, ..*hits };
                by_light = (-lights.chance_of_sky(shot, rays.origin) + 1.0)
                    * lights.emitters.density(simd, &rays, &hits, glows, shot.scene_bvh.table.primitives);
            }
            self.add(
                paths,
                paths.weight * surface.emit * lights.weight_of_found(by_light, paths.density),
                glows,
                true,
            );
        }

        // The media beyond the surface decide how strongly it mirrors and bends.
        let (mut beyond, is_solid) =
            (paths.media, active & finish.is_volume() & (finish.passing() + surface.refract).simd_gt(0.0));
        if is_solid.any_true() || !beyond.is_all_air() {
            let mut material = ints(simd, 0);
            for lane in LaneSet::of(active) {
                material[lane] =
                    shot.scene_bvh.table.instances[hits.instance[lane] as usize].material as i32 + 1;
            }
            let outside = Media::select(finish.is_front(), paths.media, paths.media.without(material));
            surface.ior /= outside.innermost(course.media).0;
            beyond = Media::select(
                is_solid,
                Media::select(finish.is_front(), outside.within(material), outside),
                beyond,
            );
        }
        let lobes = Lobes::new(simd, surface, finish, -paths.rays.direction);
        let scatterer = Scatterer::new(surface, &lobes);
        if course.has_guides {
            self.guide(paths, &lobes, active);
        }
        active &= paths.bounces.simd_lt(course.most_bounces);

        let mut shadows = Shadows {
            scene_bvh: shot.scene_bvh,
            traversal: &mut self.traversal,
            rays: &mut self.rays,
            soft_rays: 1,
        };
        let mut light = lights.of_surroundings(
            simd,
            shot,
            &scatterer,
            sampler.square(Purpose::Path(2 * *number)),
            active,
            &mut shadows,
        );
        if !shot.shader.lamps.is_empty() {
            let sampler = Sampler { seed: stream(sampler.seed, (*number).into()).into(), ..*sampler };
            light += lights.of_lamps(
                simd,
                shot,
                (surface, &lobes.under_lamps(surface)),
                &sampler,
                active,
                &mut shadows,
            );
        }
        self.add(paths, paths.weight * light, active, false);

        let ratio = finish.is_front().select(surface.ior.recip(), surface.ior);
        let departure = scatterer.choose(
            simd,
            sampler.square(Purpose::Path(2 * *number + 1)),
            ratio,
            !finish.is_volume(),
        );
        let weight = paths.weight * departure.weight;
        let survival = paths
            .bounces
            .simd_lt(SURE_BOUNCES - 1)
            .select(floats(simd, 1.0), saturate(weight.largest()).sqrt().min(BEST_SURVIVAL));
        active &= scatterer.scatters()
            & (weight.x + weight.y + weight.z).simd_gt(0.0)
            & sampler.chance(2 * *number).simd_lt(survival);
        paths.lose(IS_FROM_CAMERA, found);
        paths.lose(IS_CLEAR, !departure.is_clear);
        let next = Paths {
            rays: surface.leaving(departure.direction),
            density: departure.density,
            travelled: floats(simd, 0.0),
            weight: weight * survival.recip(),
            media: Media::select(departure.has_crossed, beyond, paths.media),
            bounces: paths.bounces + 1,
            ..*paths
        };
        self.next.push(&next, active);
    }

    /// Sends on the paths that find the surface not there, and returns the others.
    #[inline(always)]
    fn pass_holes<S: Simd>(
        &mut self,
        step: &Step<'_, S>,
        surface: &Surface<S>,
        finish: &Finish<S>,
    ) -> Mask<S> {
        let (Step { paths, hits, sampler, .. }, shot) = (step, step.course.shot);
        let (simd, is_shaded) =
            (hits.instance.simd, hits.found() & finish.is_shade() & paths.have(IS_FROM_CAMERA));
        let mut opacity = only(!finish.is_shade(), finish.opacity());
        if is_shaded.any_true() {
            let mut shadows = Shadows {
                scene_bvh: shot.scene_bvh,
                traversal: &mut self.traversal,
                rays: &mut self.rays,
                soft_rays: 1,
            };
            opacity = is_shaded.select(
                -shot.shader.openness(simd, surface, shot.ground_reach, is_shaded, sampler, &mut shadows)
                    + 1.0,
                opacity,
            );
        }
        if !(hits.found() & opacity.simd_lt(1.0)).any_true() {
            return hits.found();
        }
        let passes = hits.found() & sampler.square(Purpose::Path(!step.number)).0.simd_ge(opacity);
        let rays =
            Rays { origin: surface.origin_toward(paths.rays.direction), direction: paths.rays.direction };
        self.next.push(&Paths { rays, travelled: paths.travelled + hits.distance, ..*paths }, passes);
        hits.found() & !passes
    }

    /// The first surface that is neither glass nor a mirror tells the denoiser where edges are.
    #[inline(always)]
    fn guide<S: Simd>(&mut self, paths: &mut Paths<S>, lobes: &Lobes<S>, active: Mask<S>) {
        let is_sharp = lobes.gloss.ggx.alpha.simd_lt(0.01)
            & (lobes.gloss.albedo + lobes.passed).largest().simd_gt(lobes.matt.largest());
        let (lanes, albedo) = (
            active & paths.have(IS_UNGUIDED),
            paths.weight * (lobes.matt + lobes.gloss.albedo + lobes.passed),
        );
        for lane in LaneSet::of(lanes) {
            let sample = &mut self.samples[paths.slots[lane] as usize];
            (sample.albedo, sample.normal) = (albedo.lane(lane), lobes.gloss.ggx.normal.lane(lane));
        }
        paths.lose(IS_UNGUIDED, lanes & !is_sharp);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, paths: &Paths<S>, light: Vec3s<S>, lanes: Mask<S>, is_emitted: bool) {
        let sum = light.x + light.y + light.z;
        let is_seen = LaneSet::of(paths.have(IS_FROM_CAMERA)).0 * u32::from(is_emitted);
        for lane in LaneSet::of(lanes & sum.simd_gt(0.0) & sum.simd_lt(BRIGHTEST)) {
            let sample = &mut self.samples[paths.slots[lane] as usize];
            *(if is_seen >> lane & 1 != 0 { &mut sample.glow } else { &mut sample.light }) +=
                light.lane(lane);
        }
    }
}
