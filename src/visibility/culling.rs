//! Finding the parts of a picture in which no camera ray can hit anything.

use super::bvh::{Bvh, Slabs, Stack, Walk};
use super::scene_bvh::SceneBvh;
use super::traversal::TraversalScratch;
use super::view::View;
use crate::geometry::Rays;
use crate::math::Vec3;
use crate::math::lanes::*;

/// The square is widened by this many pixels, which is more than rounding moves a ray.
const MARGIN: f32 = 0.25;

impl SceneBvh {
    /// Whether a camera ray through this square of pixels may hit something. It errs only toward yes.
    ///
    /// It bounds the rays by one beam, and looks for any leaf of a mesh's BVH within that.
    #[simd]
    pub fn may_show<S: Simd>(
        &self,
        simd: S,
        view: &View,
        ([left, top], side): ([usize; 2], usize),
        traversal: &mut TraversalScratch,
    ) -> bool {
        // Primitives are listed first, and are not worth bounding.
        if view.aperture > 0.0
            || view.warp.is_some()
            || self.listed.first().is_some_and(|&first| first < self.table.primitives.len())
        {
            return true;
        }
        let (corner, width) = (lane_numbers(simd), side as f32 + 2.0 * MARGIN);
        let x = (corner & 1).to_float::<Floats<S>>() * width + (left as f32 - MARGIN);
        let y = (corner >> 1 & 1).to_float::<Floats<S>>() * width + (top as f32 - MARGIN);
        // Directions that end on the picture plane are linear in x and y, so those at the corners bound the others.
        let (rays, stretch) = view.stretched_rays(x, y);
        let corners = Rays { direction: rays.direction * stretch, ..rays };

        let TraversalScratch { top_level, meshes, .. } = traversal;
        for &instance in &self.listed {
            if self.may_meet_instance(instance, &corners, &mut meshes.stack) {
                return true;
            }
        }
        if self.sorted.is_empty() {
            return false;
        }
        let anchored = Rays { origin: corners.origin + self.to_anchor, ..corners };
        let slabs = Slabs::padded(&self.top_level, &anchored, Vec3::splat(self.top_level_padding));
        if !slabs.in_octant_of(0).all_true() {
            return true;
        }
        let (beam, mut walk) = (
            slabs.beam_around(0, first_lanes(simd, LANES)),
            Walk::new(&self.top_level, false, &mut top_level.stack),
        );
        while let Some(leaf) = walk.next_leaf(simd, &beam, f32::MAX) {
            if self.may_meet_instance(self.sorted[leaf.first].index(), &corners, &mut meshes.stack) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn may_meet_instance<S: Simd>(&self, instance: usize, corners: &Rays<S>, stack: &mut Stack) -> bool {
        let Some((placed, mesh_bvh)) =
            self.table.instances[instance].mesh().zip(self.bottom_levels.of(instance))
        else {
            return true;
        };
        let padding = placed.facing.as_ref().map_or(Vec3::ZERO, |facing| facing.object_padding());
        may_meet_leaf(
            corners.origin.simd(),
            &mesh_bvh.bvh,
            &placed.transform.rays_to_object(corners),
            padding,
            stack,
        )
    }
}

#[simd]
fn may_meet_leaf<S: Simd>(simd: S, bvh: &Bvh, corners: &Rays<S>, padding: Vec3, stack: &mut Stack) -> bool {
    let slabs = Slabs::padded(bvh, corners, padding);
    if !slabs.in_octant_of(0).all_true() {
        return true;
    }
    let beam = slabs.beam_around(0, first_lanes(simd, LANES));
    Walk::new(bvh, true, stack).next_leaf(simd, &beam, f32::MAX).is_some()
}
