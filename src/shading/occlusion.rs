//! What stands between a point and its light: surfaces with holes, and the things near it.

use super::{Shader, Shadows, Surface};
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, by_cosine};
use crate::visibility::Rays;

/// Light gets through no more surfaces than this.
const MOST_LAYERS: usize = 32;
/// The surrounding light takes this many rays for each that a lamp with a size takes.
const RAYS_PER_SOFT_RAY: u32 = 4;

impl Shader {
    /// The share of light that gets as far as `reach` along each active ray, through holes and perhaps through glass.
    #[simd]
    pub fn passage<S: Simd>(
        &self,
        simd: S,
        mut rays: Rays<S>,
        mut reach: Floats<S>,
        mut active: Mask<S>,
        through_glass: bool,
        shadows: &mut Shadows<'_>,
    ) -> Floats<S> {
        let Shadows { scene_bvh, traversal, rays: count, .. } = shadows;
        **count += LaneSet::of(active).size() as u64;
        if !self.has_cutouts {
            return scene_bvh.transmission(&rays, reach, active, through_glass, traversal);
        }
        let (mut share, mut surface) = (only(active, floats(simd, 1.0)), Surface::blank(simd));
        for _ in 0..MOST_LAYERS {
            let hits = scene_bvh.nearest(&rays, reach, active, false, traversal);
            let has_hits = self.find_surface(simd, &scene_bvh.table, &rays, &hits, &mut surface);
            let Some(finish) = surface.finish.as_ref().filter(|_| has_hits) else {
                return share;
            };
            share -= only(
                hits.found() & !finish.is_shade(),
                share * finish.opacity() * (finish.passing() * -f32::from(through_glass) + 1.0),
            );
            active = hits.found() & share.simd_gt(0.0);
            (rays.origin, reach) = (surface.origin_toward(rays.direction), reach - hits.distance);
        }
        only(!active, share)
    }

    /// The share of the surrounding light that nothing within `reach` keeps off. Nearer things count for more.
    #[simd]
    pub fn openness<S: Simd>(
        &self,
        simd: S,
        surface: &Surface<S>,
        reach: f32,
        active: Mask<S>,
        sampler: &Sampler<S>,
        shadows: &mut Shadows<'_>,
    ) -> Floats<S> {
        let (count, mut sum) = (shadows.soft_rays * RAYS_PER_SOFT_RAY, floats(simd, 0.0));
        for part in 0..count {
            let direction =
                by_cosine(sampler.split(part, count).square(Purpose::Occlusion)).around(surface.face);
            let rays = Rays { origin: surface.shadow_origin(direction), direction };
            let share = shadows
                .scene_bvh
                .nearest(&rays, floats(simd, reach), active, false, shadows.traversal)
                .distance
                / reach;
            sum += share * share;
        }
        *shadows.rays += u64::from(count) * LaneSet::of(active).size() as u64;
        sum / count as f32
    }
}
