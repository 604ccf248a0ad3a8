//! RT's local light, for many hits at once so that their shadow rays are traced together.

use arrayvec::ArrayVec;

use super::lamp::Lamp;
use super::lighting::{Classic, Offer};
use super::{Shader, Shadows, Surface};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::visibility::{DeltaLight, Hits, QUERIES, Queries, Query, QueryKind, Rays};

/// Eight hits to light.
#[derive(Clone, Copy)]
pub struct Lit<S: Simd> {
    pub rays: Rays<S>,
    pub hits: Hits<S>,
    pub surface: Surface<S>,
    pub active: Mask<S>,
    pub sampler: Sampler<S>,
    /// What leaves the active lanes toward the origins of their rays, from 0 to 1.
    pub light: Vec3s<S>,
}

/// Room for [`QUERIES`] of them. They are large, so each is made only when it is first needed, and is then kept.
pub struct LitList<S: Simd>(ArrayVec<Lit<S>, QUERIES>);

impl<S: Simd> LitList<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// They hold whatever they did before.
    #[inline(always)]
    pub fn first(&mut self, simd: S, count: usize) -> &mut [Lit<S>] {
        while self.0.len() < count {
            let (zero, number) = (Vec3s::zero(simd), ints(simd, 0));
            self.0.push(Lit {
                rays: Rays { origin: zero, direction: zero },
                hits: Hits::none(zero.x),
                surface: Surface::blank(simd),
                active: first_lanes(simd, 0),
                sampler: Sampler { x: number, y: number, index: number, seed: 0 },
                light: zero,
            });
        }
        &mut self.0[..count]
    }
}

impl Shader {
    /// Gives each group its light.
    #[simd]
    pub fn local_light<S: Simd>(&self, simd: S, groups: &mut [Lit<S>], mut shadows: Option<Shadows<'_>>) {
        for Lit { surface, light, .. } in &mut *groups {
            *light = surface.emit + surface.diffuse * self.ambient;
        }
        for (number, lamp) in self.lamps.iter().enumerate() {
            match (&mut shadows, lamp.beacon(number)) {
                (Some(shadows), Some(beacon)) => add_past_shadows(simd, lamp, beacon, groups, shadows),
                (shadows, _) => {
                    for lit in &mut *groups {
                        let offer = lit.offer(lamp);
                        lit.light += match shadows {
                            Some(shadows) if offer.lanes.any_true() => {
                                offer.light
                                    * self.share_seen(number, &lit.surface, &offer, &lit.sampler, shadows)
                            }
                            _ => offer.light,
                        };
                    }
                }
            }
        }
        for Lit { light, .. } in groups {
            *light = light.saturate();
        }
    }
}

impl<S: Simd> Lit<S> {
    #[inline(always)]
    fn offer(&self, lamp: &Lamp) -> Offer<S> {
        let answer = Classic { surface: &self.surface, direction: self.rays.direction };
        Offer::new(lamp, &self.surface, &answer, self.active)
    }
}

/// Adds the light of a lamp that has no size.
#[inline(always)]
fn add_past_shadows<S: Simd>(
    simd: S,
    lamp: &Lamp,
    beacon: DeltaLight,
    groups: &mut [Lit<S>],
    shadows: &mut Shadows<'_>,
) {
    // Asking at once whether an offer is empty would wait for it, and often guess wrong.
    let (mut offers, mut lit_groups, mut count) = (ArrayVec::<_, QUERIES>::new(), [0; QUERIES], 0);
    for (group, lit) in groups.iter().enumerate() {
        let offer = lit.offer(lamp);
        lit_groups[count] = group;
        count += usize::from(offer.lanes.any_true());
        offers.push(offer);
    }
    let mut queries = Queries::new();
    for &group in &lit_groups[..count] {
        let origin = groups[group].surface.shadow_origin(offers[group].toward);
        let (rays, reach) = lamp.rays(origin, lamp.seen_from(origin));
        queries.push(Query::new(rays, reach, offers[group].lanes));
        *shadows.rays += LaneSet::of(offers[group].lanes).size() as u64;
    }
    if !queries.is_empty() {
        shadows.scene_bvh.trace(simd, &mut queries, QueryKind::ToDeltaLight(beacon), shadows.traversal);
    }
    for (query, group) in queries.iter().zip(lit_groups) {
        groups[group].light += offers[group].light * query.share;
    }
}
