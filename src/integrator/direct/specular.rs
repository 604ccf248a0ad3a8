//! The rays that follow a BSDF's specular and transmission lobes.

use arrayvec::ArrayVec;

use super::queue::{
    Branches, LEAST_THROUGHPUT, MOST_PARTS, REFLECTION_DEPTH, REFRACTION_DEPTH, RayKind, RayQueues,
};
use super::shares::Shares;
use crate::geometry::Rays;
use crate::integrator::context::FrameContext;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::math::{Vec3, Vec3s};
use crate::shading::bsdf::Bsdf;

/// The roughness from which a surface reflects only the blurred environment, at an albedo of 0 and of 1.
const ROUGHEST_MIRROR: [f32; 2] = [0.3, 0.8];
/// A rough lobe that carries less is split into a quarter as many rays.
const FAINT: f32 = 0.2;

/// Queues the reflected and refracted rays of eight hits.
pub struct SpecularRays<'a, S: Simd> {
    pub frame: &'a FrameContext<'a>,
    pub bsdf: &'a Bsdf<'a, S>,
    pub sampler: &'a Sampler<S>,
    /// Whether a rough surface has scattered the rays that hit.
    pub is_scattered: bool,
    /// How many rays stand for a rough lobe.
    pub parts: u32,
    pub queues: &'a mut RayQueues,
    pub shares: &'a mut Shares,
}

impl<S: Simd> SpecularRays<'_, S> {
    /// Queues those that are worth following. Returns the rest of those lobes' light, times the hit's throughput.
    #[inline(always)]
    pub fn follow(&mut self, hit: &Branches<S>, ambient_visibility: Floats<S>) -> Vec3s<S> {
        let (simd, bsdf) = (hit.active.token(), self.bsdf);
        let mut rest =
            if bsdf.has_specular { self.reflect(hit, ambient_visibility) } else { Vec3s::zero(simd) };
        let transmits = hit.active & (hit.throughput * bsdf.transmission).largest().simd_gt(0.0);
        if !transmits.any_true() {
            return rest;
        }
        let Some(disperses) = bsdf.dispersive_lanes() else {
            return rest + self.transmit(simd, &Branches { active: transmits, ..*hit }, bsdf.eta());
        };
        // Going lane by lane keeps the order of a sample's rays the same, whatever their neighbours are.
        for lane in LaneSet::of(transmits) {
            let active = lane_numbers(simd).simd_eq(lane as i32);
            if !LaneSet::of(disperses).contains(lane) {
                rest += self.transmit(simd, &Branches { active, ..*hit }, bsdf.eta());
                continue;
            }
            for (channel, filter) in [(-1.0, Vec3::X), (0.0, Vec3::Y), (1.0, Vec3::Z)] {
                let part =
                    Branches { throughput: hit.throughput * Vec3s::splat(simd, filter), active, ..*hit };
                rest += self.transmit(simd, &part, bsdf.eta_of_channel(floats(simd, channel)));
            }
        }
        rest
    }

    #[inline(always)]
    fn reflect(&mut self, hit: &Branches<S>, ambient_visibility: Floats<S>) -> Vec3s<S> {
        let (simd, frame, bsdf, shading) = (hit.active.token(), self.frame, self.bsdf, self.frame.shading);
        let (direction, roughness) = bsdf.dominant_direction();
        let blurred = shading.environment.radiance(simd, direction, roughness, hit.active) + shading.ambient;
        let (mut escape_radiance, is_phong) =
            (blurred * ambient_visibility, hit.active & !bsdf.surface.is_physical());
        if is_phong.any_true() {
            let background = frame.resolver.background_radiance(direction, is_phong);
            escape_radiance = Vec3s::select(is_phong, background, escape_radiance);
        }
        let albedo = bsdf.mirror_albedo();
        let throughput = hit.throughput * albedo;
        if !shading.options.traces_reflections {
            return throughput * escape_radiance;
        }
        // As the lobe gets rougher, the rays' part fades out and the blurred environment's fades in.
        let roughest = albedo.largest() * (ROUGHEST_MIRROR[1] - ROUGHEST_MIRROR[0]) + ROUGHEST_MIRROR[0];
        let of_rays = throughput * saturate(roughness / roughest * -2.5 + 2.5);
        let is_followed = self.is_worth_following(hit, of_rays);
        if is_followed.any_true() {
            let child =
                Branches { escape_radiance, ..hit.child(of_rays, is_followed, REFLECTION_DEPTH).reflected() };
            self.queue(RayKind::Reflected, bsdf.mirror_direction(), &child, None);
        }
        (throughput - of_rays.only(is_followed)) * escape_radiance
    }

    #[simd]
    fn transmit(&mut self, _simd: S, hit: &Branches<S>, eta: Floats<S>) -> Vec3s<S> {
        let (is_volume, (direction, albedo)) =
            (self.bsdf.surface.is_volume(), self.bsdf.transmitted_ray(eta));
        let throughput = hit.throughput * albedo;
        let (escape_radiance, is_followed) =
            (self.background(direction, hit), self.is_worth_following(hit, throughput));
        // A ray in a volume must meet its back. Beyond a thin sheet, backs are hidden as they are from the camera.
        for (lanes, kind) in [(is_volume, RayKind::Refracted), (!is_volume, RayKind::Culling)] {
            let child =
                Branches { escape_radiance, ..hit.child(throughput, is_followed & lanes, REFRACTION_DEPTH) };
            self.queue(kind, direction, &child, Some(eta));
        }
        if self.frame.resolver.looks_through_glass() {
            self.shares.add_clear(hit, hit.active & !is_followed, throughput);
        }
        (throughput * escape_radiance).only(hit.active & !is_followed)
    }

    #[inline(always)]
    fn is_worth_following(&self, hit: &Branches<S>, throughput: Vec3s<S>) -> Mask<S> {
        hit.active
            & hit.depth().simd_lt(self.frame.max_depth as i32)
            & throughput.largest().simd_gt(LEAST_THROUGHPUT)
    }

    /// What is seen through glass, as blurred as the rays are spread.
    #[inline(always)]
    fn background(&self, direction: Vec3s<S>, rays: &Branches<S>) -> Vec3s<S> {
        let (FrameContext { resolver, shading, .. }, roughness) =
            (self.frame, saturate(rays.spread * 0.5).sqrt());
        let background = resolver.blurred_background_radiance(direction, roughness, rays.active);
        // As in the path tracer, the background is for rays that no mirror has turned. Classic glass shows it to all.
        let is_classic =
            !self.bsdf.surface.is_physical() & Mask::splat(roughness.simd, !resolver.cuts_out_glass);
        let sees_sky = rays.active & rays.is_reflected() & !is_classic;
        if !sees_sky.any_true() {
            return background;
        }
        let sky =
            shading.environment.radiance(direction.simd(), direction, roughness, sees_sky) + shading.ambient;
        Vec3s::select(sees_sky, sky, background)
    }

    /// Sends the rays in this direction where the surface is smooth, and about it elsewhere. Only glass has an `eta`.
    #[inline(always)]
    fn queue(&mut self, kind: RayKind, direction: Vec3s<S>, child: &Branches<S>, eta: Option<Floats<S>>) {
        let is_rough = child.active & self.bsdf.is_rough();
        if is_rough.any_true() || self.is_scattered {
            self.scatter(direction.simd(), kind.scattered(), direction, child, eta);
        }
        if !self.is_scattered {
            let smooth = Branches { active: child.active & !is_rough, ..*child };
            self.queues[kind as usize].push::<S, true>(self.bsdf.surface.spawn_rays(direction), &smooth);
        }
    }

    #[simd]
    fn scatter(
        &mut self,
        simd: S,
        kind: RayKind,
        middle: Vec3s<S>,
        child: &Branches<S>,
        eta: Option<Floats<S>>,
    ) {
        let (bsdf, parts, is_rough) = (self.bsdf, self.parts, child.active & self.bsdf.is_rough());
        let lanes = if self.is_scattered { child.active } else { is_rough };
        let counts = child
            .throughput
            .largest()
            .simd_lt(FAINT)
            .select(floats(simd, parts.div_ceil(4) as f32), floats(simd, parts as f32));
        // Each of a pixel's rays stands for a part of the lobe, and textures and the sky are blurred by as much.
        let spread = (child.spread + only(is_rough, bsdf.scattering_angle(eta) * 0.5)).min(1.0);
        let child =
            Branches { throughput: child.throughput * counts.recip(), spread, active: lanes, ..*child };
        let mut fan = ArrayVec::<(Rays<S>, Branches<S>), { MOST_PARTS as usize }>::new();
        for part in 0..only(lanes, counts).reduce_max() as u32 {
            let (mut sampler, mut branches) = (self.sampler.split(part, parts), child.as_part(part));
            // Each bounce takes its points from another stretch of the sequence.
            sampler.index += child.depth() << 20;
            let direction = Vec3s::select(
                is_rough,
                bsdf.scattered_direction(simd, sampler.square(Purpose::Gloss), eta),
                middle,
            );
            if eta.is_some() {
                branches.escape_radiance = self.background(direction, &child);
            }
            fan.push((bsdf.surface.spawn_rays(direction), branches));
        }
        let queue = &mut self.queues[kind as usize];
        if let [(rays, branches)] = &fan[..] {
            return queue.push::<S, true>(*rays, branches);
        }
        // Going lane by lane keeps the order of a sample's rays the same, whatever their neighbours are.
        for lane in LaneSet::of(lanes) {
            let active = lane_numbers(simd).simd_eq(lane as i32);
            for (rays, branches) in &fan[..counts[lane] as usize] {
                queue.push::<S, true>(*rays, &Branches { active, ..*branches });
            }
        }
    }
}
