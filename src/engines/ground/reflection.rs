//! What the ground mirrors, shaded as the ray tracer would shade it.

use super::receivers::Ground;
use crate::geometry::Rays;
use crate::integrator::FrameContext;
use crate::integrator::direct::DirectIntegrator;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::shading::{HitGroups, OcclusionTester};
use crate::visibility::QueryKind;

/// Where a cell's samples are, from its centre, in cells. They reach a little into its neighbours, as on a polished floor.
const SAMPLES: [[f32; 2]; 4] = [[-0.2, -0.5], [0.5, -0.2], [0.2, 0.5], [-0.5, 0.2]];
/// The reflection fades out toward this share of the scene's height, or of its diagonal if it is flat.
const HIGHEST: [f64; 2] = [0.7, 0.2];

impl Ground {
    /// For the eight cells of this side whose centres are at these pixels: the display values that are added to the
    /// background, and the share of it that they replace.
    #[simd]
    pub fn reflection<S: Simd>(
        &self,
        simd: S,
        frame: &FrameContext<'_>,
        ([x, y], cell): ([Floats<S>; 2], f32),
        integrator: &mut DirectIntegrator,
    ) -> (Vec3s<S>, Floats<S>) {
        let highest = (self.height() * HIGHEST[0]).max(self.bounds.diagonal() * HIGHEST[1]) as f32;
        let (mut all_groups, mut weights) = (HitGroups::new(), [floats(simd, 0.0); SAMPLES.len()]);
        let (groups, mut has_hits) = (all_groups.first(simd, SAMPLES.len()), false);
        for (index, (group, [right, down])) in groups.iter_mut().zip(SAMPLES).enumerate() {
            let ground =
                self.receivers(simd, frame, [x + right * cell, y + down * cell], &mut integrator.traversal);
            let (lanes, kind) = (ground.presence.simd_gt(0.0), QueryKind::ClosestHit { cull: true });
            group.rays =
                Rays { origin: ground.position, direction: ground.incoming.reflected(ground.normal) };
            let per_height = group.rays.direction.dot(ground.normal).max(1e-3) / highest;
            group.hits = frame.tracer.closest_hits(
                (&group.rays, per_height.recip()),
                lanes,
                kind,
                &mut integrator.traversal,
            );
            group.slots = lane_numbers(simd) + (index * LANES) as i32;
            group.sampler =
                Sampler { x: x.to_int(), y: y.to_int(), index: ints(simd, index as i32), seed: frame.seed };
            let left = saturate(-group.hits.distance * per_height + 1.0);
            weights[index] = ground.presence * left * left * (self.reflectance / SAMPLES.len() as f32);
            integrator.rays += LaneSet::of(lanes).size() as u64;
            has_hits |= group.hits.found().any_true();
        }
        let (mut added, mut replaced) = (Vec3s::zero(simd), floats(simd, 0.0));
        if !has_hits {
            return (added, replaced);
        }
        let mut samples = [[0.0; 4]; SAMPLES.len() * LANES];
        integrator.soft_rays = OcclusionTester::SOFT_RAYS / SAMPLES.len() as u32;
        integrator.shade_camera_hits(simd, frame, groups);
        DirectIntegrator::add_to_samples(groups, &mut samples);
        integrator.follow_queued_rays(simd, frame, &mut all_groups, &mut samples);
        for (first, weight) in (0..).step_by(LANES).zip(weights) {
            let mut channels = [[0.0; LANES]; 5];
            for (lane, &[red, green, blue, coverage]) in samples[first..][..LANES].iter().enumerate() {
                let values =
                    [red, green, blue, integrator.shares.take(first + lane)[0]].map(|sum| sum / coverage);
                if coverage > 0.0 {
                    channels
                        .iter_mut()
                        .zip(values.into_iter().chain([coverage]))
                        .for_each(|(row, value)| row[lane] = value);
                }
            }
            let [red, green, blue, unlit, coverage] = channels;
            let shown =
                frame.resolver.shown(simd, Vec3s::load(simd, &[red, green, blue]), unlit.simd_into(simd));
            let weight = weight * load(simd, &coverage, 0);
            (added, replaced) = (added + shown.saturate() * weight, replaced + weight);
        }
        (added, replaced)
    }
}
