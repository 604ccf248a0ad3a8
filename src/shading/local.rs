//! RT's local light, for many hits at once so that their shadow rays are traced together.

use arrayvec::ArrayVec;

use super::lighting::{Classic, Offer};
use super::{Shader, Shadows, Surface};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::visibility::{Goal, QUERIES, Queries, Query};

/// Eight hits to light.
#[derive(Clone, Copy)]
pub struct Lit<S: Simd> {
    pub surface: Surface<S>,
    /// Of the rays that found them.
    pub direction: Vec3s<S>,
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
                surface: Surface::blank(simd),
                direction: zero,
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
            // The shadow rays, each with the number of its group and the light that it may bring.
            let (mut queries, mut offers) = (Queries::new(), ArrayVec::<_, QUERIES>::new());
            for (group, Lit { surface, direction, active, sampler, light }) in groups.iter_mut().enumerate() {
                let answer = Classic { surface, direction: *direction };
                let Some(offer) = Offer::new(lamp, surface, &answer, *active) else { continue };
                match &mut shadows {
                    None => *light += offer.light,
                    Some(shadows) if lamp.radius > 0.0 => {
                        *light += offer.light * self.share_seen(number, surface, &offer, sampler, shadows);
                    }
                    Some(shadows) => {
                        let origin = surface.shadow_origin(offer.toward);
                        let (rays, reach) = lamp.rays(origin, lamp.seen_from(origin));
                        queries.push(Query::new(rays, reach, offer.lanes));
                        offers.push((group, offer.light));
                        *shadows.rays += LaneSet::of(offer.lanes).size() as u64;
                    }
                }
            }
            if let Some(Shadows { tracer, stacks, .. }) = shadows.as_mut().filter(|_| !queries.is_empty()) {
                tracer.trace(simd, &mut queries, Goal::Light { through_glass: true }, stacks);
                for (query, &(group, light)) in queries.iter().zip(&offers) {
                    groups[group].light += light * query.share;
                }
            }
        }
        for Lit { light, .. } in groups {
            *light = light.saturate();
        }
    }
}
