//! What stands between a point and its light: shadow rays and ambient occlusion.

use super::context::ShadingContext;
use super::interaction::{HitGroup, SurfaceInteraction};
use super::options::Detail;
use crate::geometry::Rays;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, by_cosine};
use crate::scene::ScalarParam;
use crate::visibility::{ListedSet, QUERIES, Queries, Query, QueryKind, Tracer, TraversalScratch};

/// Ambient occlusion takes this many rays for each that a light with a size takes.
const OCCLUSION_RAYS_PER_SOFT_RAY: u32 = 4;
/// A shadow ray that has less left is taken to be blocked, before its transmittance becomes a slow subnormal number.
const LEAST_TRANSMITTANCE: f32 = 1e-12;

/// One thread's means of casting such rays, and its count of them.
pub struct OcclusionTester<'a> {
    pub tracer: Tracer<'a>,
    pub shading: &'a ShadingContext,
    pub traversal: &'a mut TraversalScratch,
    pub rays: &'a mut u64,
    /// Rays to each light that has a size, from each hit.
    pub soft_rays: u32,
}

impl OcclusionTester<'_> {
    /// Soft shadows get at least this many rays for each pixel, however few samples it has.
    pub const SOFT_RAYS: u32 = 16;

    /// The fraction of light that gets as far as `t_max` along each active ray; 0 in the other lanes.
    #[inline(always)]
    pub fn transmittance<S: Simd>(
        &mut self,
        (rays, t_max): (Rays<S>, Floats<S>),
        active: Mask<S>,
        through_glass: bool,
    ) -> Vec3s<S> {
        let mut query = [Query::new(rays, t_max, active)];
        *self.rays += LaneSet::of(active).size() as u64;
        self.trace(t_max.simd, &mut query, QueryKind::Transmittance { through_glass });
        query[0].transmittance
    }

    /// Answers queries for transmittance: through the solid instances, and then through the alpha-tested ones.
    #[inline(always)]
    pub fn trace<S: Simd>(&mut self, simd: S, queries: &mut [Query<S>], kind: QueryKind) {
        self.trace_among(simd, queries, (kind, ListedSet::ALL));
    }

    /// The same for rays that are known to miss the other listed instances.
    #[inline(always)]
    pub fn trace_among<S: Simd>(
        &mut self,
        simd: S,
        queries: &mut [Query<S>],
        (kind, listed): (QueryKind, ListedSet),
    ) {
        self.tracer.trace_among(simd, queries, (kind, listed), self.traversal);
        if self.shading.has_alpha_tested {
            let through_glass = !matches!(kind, QueryKind::Transmittance { through_glass: false });
            for query in queries {
                self.dim_by_alpha_tested(simd, query, through_glass);
            }
        }
    }

    /// It meets their surfaces front to back, however many there are.
    #[simd]
    fn dim_by_alpha_tested<S: Simd>(&mut self, simd: S, query: &mut Query<S>, through_glass: bool) {
        let (mut rays, mut t_max, table) = (query.rays, query.hits.distance, &self.tracer.scene_bvh.table);
        let (mut active, mut surface) = (t_max.simd_gt(0.0), SurfaceInteraction::blank(simd));
        while active.any_true() {
            let hits = self.tracer.closest_hits(
                (&rays, t_max),
                active,
                QueryKind::ClosestAlphaTested,
                self.traversal,
            );
            self.shading.find_surface(simd, table, Detail::Outline, (&rays, &hits), &mut surface);
            let mut stopped = [[1.0; LANES]; 3];
            for lane in LaneSet::of(hits.found()).filter(|_| through_glass) {
                let passed = table.instances[hits.instance[lane] as usize].properties.transmittance;
                (0..3).for_each(|channel| stopped[channel][lane] -= passed[channel]);
            }
            let mut stopped = Vec3s::load(simd, &stopped);
            let is_glass = surface.is_physical() & surface.parameters[ScalarParam::Transmission].simd_gt(0.0);
            if through_glass && is_glass.any_true() {
                let passed = surface.transmittance(only(hits.found(), hits.distance));
                stopped = Vec3s::select(is_glass, -passed + floats(simd, 1.0), stopped);
            }
            let lost = query.transmittance * surface.opacity() * stopped;
            let left = query.transmittance - lost.only(hits.found());
            let has_light = left.largest().simd_gt(LEAST_TRANSMITTANCE);
            (query.transmittance, active) = (left.only(has_light), hits.found() & has_light);
            (rays, t_max) = (surface.continue_rays(&rays), t_max - hits.distance);
        }
    }

    /// Replaces hits on surfaces that are less opaque than `cutoff` by the first that are not, within `t_max`. The group
    /// gets their whole distances and their shading normals.
    #[simd]
    pub fn pass_through_holes<S: Simd>(
        &mut self,
        simd: S,
        HitGroup { rays, hits, surface, .. }: &mut HitGroup<S>,
        (t_max, cull): (Floats<S>, bool),
        cutoff: f32,
    ) {
        let (start, mut rays, mut normal) = (rays.origin, *rays, surface.shading_normal);
        let mut holes = hits.found() & !surface.opacity().simd_ge(cutoff);
        while holes.any_true() {
            rays = surface.continue_rays(&rays);
            *self.rays += LaneSet::of(holes).size() as u64;
            let (travelled, kind) =
                ((rays.origin - start).dot(rays.direction), QueryKind::ClosestHit { cull });
            let next = self.tracer.closest_hits((&rays, t_max - travelled), holes, kind, self.traversal);
            self.shading.find_surface(
                simd,
                &self.tracer.scene_bvh.table,
                Detail::Outline,
                (&rays, &next),
                surface,
            );
            hits.distance = next.found().select(travelled + next.distance, hits.distance);
            hits.instance = holes.select(next.instance, hits.instance);
            hits.triangle = holes.select(next.triangle, hits.triangle);
            normal = Vec3s::select(holes, surface.shading_normal, normal);
            holes = next.found() & !surface.opacity().simd_ge(cutoff);
        }
        surface.shading_normal = normal;
    }

    /// The fraction of the environment's light that nothing within `radius` keeps off. Nearer things count for more.
    #[simd]
    pub fn ambient_visibility<S: Simd>(
        &mut self,
        simd: S,
        surface: &SurfaceInteraction<S>,
        radius: f32,
        active: Mask<S>,
        sampler: &Sampler<S>,
    ) -> Floats<S> {
        let (count, mut sum) = (self.soft_rays * OCCLUSION_RAYS_PER_SOFT_RAY, floats(simd, 0.0));
        let mut queries = Queries::new();
        for first in (0..count).step_by(QUERIES) {
            queries.clear();
            for part in (first..count).take(QUERIES) {
                let point = sampler.split(part, count).square(Purpose::Occlusion);
                let direction = by_cosine(point).around(surface.geometric_normal);
                let rays = Rays { origin: surface.shadow_origin(direction), direction };
                queries.push(Query::new(rays, floats(simd, radius), active));
            }
            self.tracer.trace(simd, &mut queries, QueryKind::ClosestHit { cull: false }, self.traversal);
            for query in &queries {
                let fraction = query.hits.distance / radius;
                sum += fraction * fraction;
            }
        }
        *self.rays += u64::from(count) * LaneSet::of(active).size() as u64;
        sum / count as f32
    }
}
