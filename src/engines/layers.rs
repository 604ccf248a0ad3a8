//! Following the camera's rays through a layered frame, for the rasterizer and the ray tracer alike.
//!
//! Surfaces that are partly there are met front to back, so they need no sorting.

use super::Shot;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::math::{Vec3, Vec3s};
use crate::settings::Pass;
use crate::shading::{Finish, Lit, Lobes, Shadows, Surface};
use crate::visibility::{Hits, Rays};

const MOST_LAYERS: usize = 64;
/// Deeper rays would take a thread's stack, and could branch without end.
const DEEPEST: u32 = 24;
/// What decides less than this of a sample is not followed.
const FAINTEST: f32 = 1.0 / 1024.0;
/// From this roughness on, a surface mirrors only the blurred surroundings.
const ROUGHEST_MIRROR: f32 = 0.3;

pub struct Follower<'a, S: Simd> {
    pub shot: &'a Shot<'a>,
    pub shadows: Shadows<'a>,
    pub sampler: Sampler<S>,
    /// Whether mirrors show other surfaces.
    pub has_mirrors: bool,
}

/// How far some rays are from the camera's, and what share of their samples they decide.
#[derive(Clone, Copy)]
struct Branch<S: Simd> {
    depth: u32,
    weight: Floats<S>,
}

impl<S: Simd> Follower<'_, S> {
    /// What camera rays see from their first hits on, times the share of it that is not background, and that share.
    ///
    /// It takes the surface of those hits, and leaves another in its place.
    #[inline(always)]
    pub fn look(&mut self, Lit { rays, hits, surface, .. }: &mut Lit<S>) -> (Vec3s<S>, Floats<S>) {
        self.gather(
            hits.instance.simd,
            *rays,
            *hits,
            surface,
            Branch { depth: 0, weight: floats(hits.instance.simd, 1.0) },
        )
    }

    #[simd]
    fn gather(
        &mut self,
        simd: S,
        mut rays: Rays<S>,
        mut hits: Hits<S>,
        surface: &mut Surface<S>,
        branch: Branch<S>,
    ) -> (Vec3s<S>, Floats<S>) {
        let shot = self.shot;
        let (mut sum, mut left, mut travelled) = (Vec3s::zero(simd), floats(simd, 1.0), floats(simd, 0.0));
        for _ in 0..MOST_LAYERS {
            let (Some(finish), true) = (&surface.finish, hits.found().any_true()) else { break };
            travelled += hits.distance;
            let opacity = only(hits.found(), self.opacity(surface, finish, hits.found(), branch));
            let lit = opacity.simd_gt(0.0);
            let value = match shot.unlit_value(&rays, &Hits { distance: travelled, ..hits }, surface) {
                Some(value) => value,
                None if !(lit & !finish.is_shade()).any_true() => Vec3s::zero(simd),
                None => {
                    let weight = only(!finish.is_shade(), branch.weight * left * opacity);
                    let light =
                        self.light(simd, surface, finish, rays.direction, Branch { weight, ..branch });
                    light.only(!finish.is_shade()) * absorbed(finish, travelled, branch.depth > 0)
                }
            };
            (sum, left) = (sum + (value * (opacity * left)).only(lit), left - left * opacity);
            let goes_on = hits.found() & !finish.is_shade() & (left * branch.weight).simd_gt(FAINTEST);
            if !goes_on.any_true() {
                break;
            }
            rays.origin = surface.origin_toward(rays.direction);
            hits = self.trace(&rays, goes_on, branch.depth == 0);
            shot.shader.find_surface(simd, &shot.scene_bvh.table, &rays, &hits, surface);
        }
        (sum, -left + 1.0)
    }

    #[inline(always)]
    fn opacity(
        &mut self,
        surface: &Surface<S>,
        finish: &Finish<S>,
        found: Mask<S>,
        branch: Branch<S>,
    ) -> Floats<S> {
        let (simd, shot, is_shade) = (found.token(), self.shot, found & finish.is_shade());
        if !matches!(shot.pass, Pass::Colour | Pass::Albedo) {
            return only(finish.opacity().simd_ge(0.5), floats(simd, 1.0));
        }
        let mut shade = floats(simd, 0.0);
        if branch.depth == 0 && is_shade.any_true() {
            shade = -shot.shader.openness(
                simd,
                surface,
                shot.ground_reach,
                is_shade,
                &self.sampler,
                &mut self.shadows,
            ) + 1.0;
        }
        is_shade.select(shade, finish.opacity())
    }

    /// What leaves a surface toward the rays' origins.
    #[simd]
    fn light(
        &mut self,
        simd: S,
        surface: &Surface<S>,
        finish: &Finish<S>,
        incoming: Vec3s<S>,
        branch: Branch<S>,
    ) -> Vec3s<S> {
        let (shot, shader, active) = (self.shot, self.shot.shader, branch.weight.simd_gt(0.0));
        let (lobes, mut openness) = (Lobes::new(simd, surface, finish, -incoming), finish.occlusion());
        if shader.style.occlusion_reach > 0.0 && branch.depth == 0 {
            openness *= shader.openness(
                simd,
                surface,
                shader.style.occlusion_reach,
                active,
                &self.sampler,
                &mut self.shadows,
            );
        }
        let mut sum = surface.emit + shader.surroundings.on_layers(&lobes, shader.ambient, active) * openness;
        if !shader.lamps.is_empty() {
            let shadows = shot.shadows.then_some(&mut self.shadows);
            sum = shader.add_lamps(sum, surface, &lobes.under_lamps(surface), active, &self.sampler, shadows);
        }
        if !shader.style.is_linear {
            sum = sum.saturate();
        }

        // A rough lobe leans from the mirror's direction toward the normal.
        let (ggx, normal) = (lobes.gloss.ggx, surface.mirror_normal(incoming));
        let (roughness, leaning) = (
            ggx.alpha.sqrt(),
            incoming.reflected(ggx.normal).mixed(ggx.normal, ggx.alpha * ggx.alpha).unit(),
        );
        let around =
            (shader.surroundings.light(simd, leaning, roughness, active) + shader.ambient) * openness;
        let mut mirrored =
            Vec3s::select(lobes.is_physical, around, self.behind(leaning, active & !lobes.is_physical));
        let sharpness = saturate(roughness * (-1.1 / ROUGHEST_MIRROR) + 1.15);
        if self.has_mirrors {
            let weight = branch.weight * lobes.gloss.albedo.largest() * sharpness;
            let (seen, share) = self.branch(
                &surface.leaving(incoming.reflected(normal)),
                Branch { depth: branch.depth + 2, weight },
                branch.depth,
                false,
            );
            mirrored += (seen - mirrored * share) * sharpness;
        }
        sum += lobes.gloss.albedo * mirrored;

        let weight = branch.weight * lobes.passed.largest();
        if weight.simd_gt(0.0).any_true() {
            let bent =
                incoming.refracted(normal, finish.is_front().select(surface.ior.recip(), surface.ior)).0;
            let rays = surface.leaving(Vec3s::select(finish.is_volume(), bent, incoming));
            // A ray in a solid must meet its back. Beyond a thin wall, backs are hidden as from the camera.
            for (lanes, cull) in [(finish.is_volume(), false), (!finish.is_volume(), true)] {
                let onward = Branch { depth: branch.depth + 1, weight: only(lanes, weight) };
                let lanes = onward.weight.simd_gt(0.0);
                if lanes.any_true() {
                    let (seen, share) = self.branch(&rays, onward, branch.depth, cull);
                    sum += (lobes.passed * (seen + self.behind(rays.direction, active) * (-share + 1.0)))
                        .only(lanes);
                }
            }
        }
        sum
    }

    /// As [`look`](Self::look), for rays that leave a surface at this depth. Those that are not followed see nothing.
    #[inline(always)]
    fn branch(
        &mut self,
        rays: &Rays<S>,
        branch: Branch<S>,
        from_depth: u32,
        cull: bool,
    ) -> (Vec3s<S>, Floats<S>) {
        let (simd, active) = (branch.weight.simd, branch.weight.simd_gt(FAINTEST));
        if from_depth >= self.shot.max_depth.min(DEEPEST) || !active.any_true() {
            return (Vec3s::zero(simd), floats(simd, 0.0));
        }
        let (hits, mut surface) = (self.trace(rays, active, cull), Surface::blank(simd));
        self.shot.shader.find_surface(simd, &self.shot.scene_bvh.table, rays, &hits, &mut surface);
        self.gather(simd, *rays, hits, &mut surface, branch)
    }

    #[inline(always)]
    fn trace(&mut self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Hits<S> {
        *self.shadows.rays += LaneSet::of(active).size() as u64;
        self.shot.scene_bvh.nearest(
            rays,
            floats(active.token(), f32::INFINITY),
            active,
            cull,
            self.shadows.traversal,
        )
    }

    #[inline(always)]
    fn behind(&self, direction: Vec3s<S>, active: Mask<S>) -> Vec3s<S> {
        self.shot.film.light_behind(direction, active)
    }
}

/// The share of light that is left of rays that reach a solid's back after this distance inside it.
#[inline(always)]
fn absorbed<S: Simd>(finish: &Finish<S>, distance: Floats<S>, has_entered: bool) -> Vec3s<S> {
    let is_inside = finish.is_volume() & !finish.is_front();
    if !(has_entered && is_inside.any_true()) {
        return Vec3s::splat(distance.simd, Vec3::ONE);
    }
    finish.absorption.left_after(only(is_inside, distance))
}
