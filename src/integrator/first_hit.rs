//! Writing the planes that describe the first hit through each pixel's centre.

use super::context::FrameContext;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::Tile;
use crate::prepared::Flow;
use crate::settings::{Axes, Pass};
use crate::shading::{Detail, HitGroup, OcclusionTester, TriangleLanes};
use crate::visibility::TraversalScratch;

/// Writes every such plane from camera rays and their hits. Each group is eight pixels of a row, from its sampler's first.
///
/// There is a tile for each. Returns whether any pixel has a hit.
#[simd]
pub fn write_planes<S: Simd>(
    simd: S,
    frame: &FrameContext<'_>,
    (groups, have_surfaces): (&mut [HitGroup<S>], bool),
    tiles: &mut [Tile<'_>],
    (traversal, rays): (&mut TraversalScratch, &mut u64),
) -> bool {
    let FrameContext { view, tracer, shading, data, .. } = frame;
    if frame.needs_surfaces() && !have_surfaces {
        shading.find_surfaces(simd, frame.table(), Detail::Outline, groups);
    }
    let mut tester = OcclusionTester { tracer: *tracer, shading, traversal, rays, soft_rays: 0 };
    let (mut has_hits, white, is_of_camera) =
        (false, Vec3s::splat(simd, Vec3::ONE), data.axes == Axes::Camera);
    for group in groups {
        if frame.has_holes() {
            let t_max = view.t_max(&group.rays);
            tester.pass_through_holes(simd, group, (t_max, true), data.alpha_cutoff);
        }
        let HitGroup { rays, hits, surface, sampler, .. } = &*group;
        has_hits |= hits.found().any_true();
        for (plane, tile) in frame.first_hit_planes().iter().zip(&mut *tiles) {
            let value = match plane {
                Pass::Depth => white * view.depth(rays, hits.distance),
                // Adding zero turns −0 into 0.
                Pass::Normal if is_of_camera => view.in_camera_axes(surface.shading_normal) + Vec3::ZERO,
                Pass::Normal => surface.shading_normal + Vec3::ZERO,
                Pass::Position if is_of_camera => view.in_camera_axes(rays.at(hits.distance)),
                Pass::Position => rays.at(hits.distance) + frame.table().origin.as_vec3(),
                Pass::Mask => white,
                Pass::Id => {
                    let mut ids = [0; LANES];
                    for (id, instance) in ids.iter_mut().zip(*hits.instance) {
                        *id = frame.table().instances.get(instance as usize).map_or(0, |it| it.properties.id);
                    }
                    Vec3s { x: ids.map(f32::from_bits).simd_into(simd), ..white }
                }
                Pass::Uv => {
                    let triangles = &mut TriangleLanes::blank(simd);
                    let [x, y] = shading.locate(simd, frame.table(), (rays, hits), triangles).uv;
                    Vec3s { x, y, ..white }
                }
                Pass::Flow => {
                    flow(simd, frame, data.flow.expect("the renderer prepares it for this plane"), group)
                }
                Pass::Colour | Pass::Linear | Pass::Albedo | Pass::Light | Pass::Visibility => {
                    unreachable!("these planes are means of samples, or a stage's")
                }
            };
            tile.put(sampler.x[0] as usize, sampler.y[0] as usize, value.only(hits.found()), white.x);
        }
    }
    has_hits
}

#[simd]
fn flow<S: Simd>(simd: S, frame: &FrameContext<'_>, flow: &Flow<'_>, group: &HitGroup<S>) -> Vec3s<S> {
    let (HitGroup { rays, hits, .. }, table, mut moves) = (group, frame.table(), [[0.0; LANES]; 3]);
    let points = rays.at(hits.distance);
    for lane in LaneSet::of(hits.found()) {
        let shape = table.instances[hits.instance[lane] as usize].properties.shape;
        let point = points.lane(lane).as_dvec3() + table.origin;
        [moves[0][lane], moves[1][lane]] = flow.at(shape as usize, hits.triangle[lane] as usize, point);
    }
    Vec3s::load(simd, &moves)
}
