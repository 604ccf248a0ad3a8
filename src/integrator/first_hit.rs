//! Writing the planes that describe the first hit through each pixel's centre.

use super::context::FrameContext;
use crate::film::Plane;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::Tile;
use crate::shading::HitGroup;
use crate::visibility::{NOTHING, QueryKind, TraversalScratch};

/// A surface that is less opaque than this is looked through.
const LEAST_OPACITY: f32 = 0.5;

/// Writes every plane from camera rays and their hits. Each group is eight pixels of a row, from its sampler's first.
///
/// There is a tile for each of the frame's planes. Returns whether any pixel has a hit.
#[simd]
pub fn write_planes<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    groups: &mut [HitGroup<S>],
    tiles: &mut [Tile<'_>],
    (traversal, rays): (&mut TraversalScratch, &mut u64),
) -> bool {
    if frame.needs_surfaces() {
        frame.shading.find_surfaces(simd, frame.table(), groups);
    }
    let (mut has_hits, white) = (false, Vec3s::splat(simd, Vec3::ONE));
    for group in groups {
        if frame.shading.has_alpha {
            pass_through_holes(simd, frame, group, traversal, rays);
        }
        let HitGroup { rays, hits, surface, sampler, .. } = group;
        has_hits |= hits.found().any_true();
        for (plane, tile) in frame.planes.iter().zip(&mut *tiles) {
            let value = match plane {
                Plane::Depth => white * (hits.distance * rays.direction.dot(frame.view.forward)),
                // Adding zero turns −0 into 0.
                Plane::Normal => surface.shading_normal + Vec3::ZERO,
                Plane::Mask => white,
                Plane::Id => {
                    let mut ids = ints(simd, 0);
                    for lane in LaneSet::of(hits.found()) {
                        ids[lane] =
                            frame.table().instances[hits.instance[lane] as usize].properties.id.cast_signed();
                    }
                    Vec3s { x: ids.bitcast(), ..white }
                }
                Plane::Colour | Plane::Albedo => unreachable!("these planes have sweeps of their own"),
            };
            tile.put(sampler.x[0] as usize, sampler.y[0] as usize, value.only(hits.found()), white.x);
        }
    }
    has_hits
}

/// Replaces hits on holes by the first that are not, with their whole distances and their shading normals.
#[simd]
fn pass_through_holes<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    HitGroup { rays, hits, surface, .. }: &mut HitGroup<S>,
    traversal: &mut TraversalScratch,
    count: &mut u64,
) {
    let (start, mut rays, mut normal) = (rays.origin, *rays, surface.shading_normal);
    let mut holes = hits.found() & !surface.opacity().simd_ge(LEAST_OPACITY);
    while holes.any_true() {
        rays = surface.continue_rays(&rays);
        *count += LaneSet::of(holes).size() as u64;
        let (t_max, kind) = (floats(simd, f32::INFINITY), QueryKind::ClosestHit { cull: true });
        let next = frame.scene_bvh.closest_hits((&rays, t_max), holes, kind, traversal);
        frame.shading.find_surface(simd, frame.table(), &rays, &next, surface);
        let distance = (rays.origin - start).dot(rays.direction) + next.distance;
        hits.distance = next.found().select(distance, hits.distance);
        hits.instance = holes.select(next.instance, hits.instance);
        normal = Vec3s::select(holes, surface.shading_normal, normal);
        holes = next.instance.simd_gt(NOTHING) & !surface.opacity().simd_ge(LEAST_OPACITY);
    }
    surface.shading_normal = normal;
}
