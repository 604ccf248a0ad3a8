//! The light that comes straight to a path's vertex: from lamps, glowing surfaces and the environment.

use std::f32::consts::PI;

use super::emitters::{Arrival, Emitters};
use super::scatter::Scatterer;
use super::sky::Sky;
use super::tree::{Glow, LightTree, roll};
use crate::engines::Shot;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::math::{Vec3, Vec3s};
use crate::shading::{Answer, Shadows, Surface};
use crate::visibility::Rays;

/// Up to this many lamps are all asked at each vertex. Of more, one is chosen.
const FEW_LAMPS: usize = 8;

pub struct Lights {
    pub emitters: Emitters,
    pub sky: Sky,
    lamp_tree: LightTree,
    /// The shader's lamps in that tree's order.
    lamps: Vec<usize>,
    /// Factors on the densities of choosing by light and by material, when the two are weighed against each other.
    pub trust: [f32; 2],
}

impl Default for Lights {
    fn default() -> Self {
        let (emitters, sky, lamp_tree, lamps) = Default::default();
        Self { emitters, sky, lamp_tree, lamps, trust: [1.0; 2] }
    }
}

impl Lights {
    pub fn prepare(&mut self, shot: &Shot<'_>) {
        self.emitters.prepare(shot);
        self.sky.prepare(shot.shader.surroundings.panorama.as_ref());
        let lamps = &shot.shader.lamps;
        self.lamps = (0..lamps.len()).collect();
        self.lamp_tree.build(&mut self.lamps, |&lamp| Glow {
            centre: if lamps[lamp].is_sun { Vec3::ZERO } else { lamps[lamp].place },
            power: lamps[lamp].colour.element_sum().max(1e-20),
        });
    }

    /// The chance of asking the environment and not a glowing surface.
    #[inline(always)]
    pub fn chance_of_sky<S: Simd>(&self, shot: &Shot<'_>, points: Vec3s<S>) -> Floats<S> {
        let (sky, glow) =
            (self.sky.mean_light * shot.shader.surroundings.strength * PI, self.emitters.tree.whole);
        if sky == 0.0 || self.emitters.is_empty() {
            return floats(points.simd(), f32::from(sky > 0.0));
        }
        let sky = (points - glow.centre).length_squared() * sky;
        saturate(sky / (sky + glow.power)).max(0.1).min(0.9)
    }

    /// The weight of light that a material's choice found, by the power heuristic. A negative density has no rival.
    #[inline(always)]
    pub fn weight_of_found<S: Simd>(&self, by_light: Floats<S>, by_material: Floats<S>) -> Floats<S> {
        let ratio = by_light * self.trust[0] / (by_material * self.trust[1]);
        (by_material.simd_lt(0.0) | by_light.simd_eq(0.0))
            .select(floats(ratio.simd, 1.0), saturate((ratio * ratio + 1.0).recip()))
    }

    /// What a surface gives back of one choice among the glowing surfaces and the environment.
    #[simd]
    pub fn of_surroundings<S: Simd>(
        &self,
        simd: S,
        shot: &Shot<'_>,
        scatterer: &Scatterer<'_, S>,
        (mut u, v): (Floats<S>, Floats<S>),
        active: Mask<S>,
        shadows: &mut Shadows<'_>,
    ) -> Vec3s<S> {
        let (surface, zero) = (scatterer.surface, Vec3s::zero(simd));
        if self.emitters.is_empty() && self.sky.mean_light == 0.0 {
            return zero;
        }
        let origin = surface.origin_toward(surface.face);
        let (is_emitter, chance) = roll(&mut u, self.chance_of_sky(shot, origin));
        let Arrival { mut toward, mut distance, mut light, mut density } =
            match (active & is_emitter).any_true() && !self.emitters.is_empty() {
                true => self.emitters.choose(simd, shot, origin, (u, v), active & is_emitter),
                false => Arrival { toward: zero, distance: zero.x, light: zero, density: zero.x },
            };
        if (active & !is_emitter).any_true() {
            let (direction, of_sky) = self.sky.choose(simd, &shot.shader.surroundings, (u, v));
            light = Vec3s::select(
                is_emitter,
                light,
                shot.shader.surroundings.light(simd, direction, zero.x, active),
            );
            (toward, density) =
                (Vec3s::select(is_emitter, toward, direction), is_emitter.select(density, of_sky));
            distance = is_emitter.select(distance, floats(simd, f32::INFINITY));
        }
        let ((answer, by_material), density) = (scatterer.reflect(toward), density * chance);
        let ratio = by_material * self.trust[1] / (density * self.trust[0]);
        let added = answer * light * ((ratio * ratio + 1.0) * density).recip();
        let lit = active & (added.x + added.y + added.z).simd_gt(0.0);
        if !lit.any_true() || !shot.shadows {
            return added.only(lit);
        }
        let reach = distance * (1.0 - 1e-4) - origin.magnitude() * 1e-5;
        (added * shot.shader.passage(simd, Rays { origin, direction: toward }, reach, lit, false, shadows))
            .only(lit)
    }

    /// What a surface gives back of the lamps, which no path can hit.
    #[simd]
    pub fn of_lamps<S: Simd>(
        &self,
        simd: S,
        shot: &Shot<'_>,
        (surface, answer): (&Surface<S>, &impl Answer<S>),
        sampler: &Sampler<S>,
        active: Mask<S>,
        shadows: &mut Shadows<'_>,
    ) -> Vec3s<S> {
        let zero = Vec3s::zero(simd);
        if self.lamps.len() <= FEW_LAMPS {
            return shot.shader.add_lamps(
                zero,
                surface,
                answer,
                active,
                sampler,
                shot.shadows.then_some(shadows),
            );
        }
        let (numbers, chance) =
            self.lamp_tree.choose(surface.position, &mut sampler.square(Purpose::Light(1)).0);
        let (mut waiting, (x, y)) = (LaneSet::of(active), sampler.disk(Purpose::Light(0)));
        let (mut to_light, mut light, mut radius, mut reach) = (zero, zero, zero.x, zero.x);
        while let Some(lane) = waiting.first() {
            let (lanes, lamp) =
                (numbers.simd_eq(numbers[lane]), &shot.shader.lamps[self.lamps[numbers[lane] as usize]]);
            waiting.remove(LaneSet::of(lanes));
            let way = lamp.seen_from(surface.position);
            light = Vec3s::select(
                lanes,
                Vec3s::splat(simd, lamp.colour) * lamp.strength(way.unit(), way.length_squared()),
                light,
            );
            (to_light, radius) =
                (Vec3s::select(lanes, way, to_light), lanes.select(floats(simd, lamp.radius), radius));
            reach = lanes.select(lamp.reach(floats(simd, 1.0)), reach);
        }
        let added = answer.to(to_light.unit()) * light * chance.recip();
        let (lit, origin) =
            (active & (added.x + added.y + added.z).simd_gt(0.0), surface.shadow_origin(to_light.unit()));
        if !lit.any_true() || !shot.shadows {
            return added.only(lit);
        }
        let way = to_light + Vec3s::new(x * radius, y * radius, zero.x).around(to_light.unit());
        let way = way + (surface.position - origin).only(reach.simd_lt(2.0));
        let rays = Rays { origin, direction: way.unit() };
        (added * shot.shader.passage(simd, rays, reach * way.length_squared().sqrt(), lit, true, shadows))
            .only(lit)
    }
}
