//! Where camera rays meet the ground, if all that stands on it is left out.

use crate::geometry::Rays;
use crate::integrator::FrameContext;
use crate::math::functions::smoothstep;
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3s};
use crate::shading::{Detail, SurfaceInteraction};
use crate::visibility::{QueryKind, TraversalScratch};

/// The plane fades out between these distances from its middle, in diagonals of what stands on it.
const PLANE_FADE: [f32; 2] = [0.25, 1.4];

#[derive(Clone, Copy)]
pub struct Ground {
    /// Of the scene.
    pub bounds: Bounds,
    /// A unit vector.
    pub up: DVec3,
    /// Whether there is a plane under those bounds, and whether any material is a shadow catcher.
    pub has_plane: bool,
    pub has_catchers: bool,
    /// A factor on the shadows.
    pub strength: f32,
    pub reflectance: f32,
}

/// Eight points of the ground.
pub struct Receivers<S: Simd> {
    /// Just clear of it.
    pub position: Vec3s<S>,
    pub normal: Vec3s<S>,
    /// That of the camera's rays.
    pub incoming: Vec3s<S>,
    /// From 1, down to 0 where there is no ground.
    pub presence: Floats<S>,
}

impl Ground {
    pub fn height(&self) -> f64 {
        self.bounds.size().dot(self.up.abs())
    }

    /// At these points of the picture, in pixels.
    #[simd]
    pub fn receivers<S: Simd>(
        &self,
        simd: S,
        frame: &FrameContext<'_>,
        [x, y]: [Floats<S>; 2],
        traversal: &mut TraversalScratch,
    ) -> Receivers<S> {
        let (rays, has_ray) = frame.view.warped_rays(x, y);
        let (rays, zero) = (frame.view.clipped(rays), floats(simd, 0.0));
        let mut t_max = frame.view.t_max(&rays);
        let normal = Vec3s::splat(simd, self.up.as_vec3());
        let mut found = Receivers { position: rays.origin, normal, incoming: rays.direction, presence: zero };
        if self.has_plane {
            let distance = self.meet_plane(frame, &rays, &mut found);
            let is_met = has_ray & distance.simd_gt(0.0) & distance.simd_lt(t_max);
            (found.presence, t_max) = (only(is_met, found.presence), is_met.select(distance, t_max));
        }
        if self.has_catchers {
            let hits = frame.tracer.closest_hits(
                (&rays, t_max),
                has_ray,
                QueryKind::ClosestShadowCatcher,
                traversal,
            );
            let (lanes, mut surface) = (hits.found(), SurfaceInteraction::blank(simd));
            if lanes.any_true() {
                frame.shading.find_surface(
                    simd,
                    frame.table(),
                    Detail::Outline,
                    (&rays, &hits),
                    &mut surface,
                );
                found.position =
                    Vec3s::select(lanes, surface.origin_toward(surface.geometric_normal), found.position);
                found.normal = Vec3s::select(lanes, surface.shading_normal, found.normal);
                found.presence = lanes.select(surface.opacity(), found.presence);
            }
        }
        found
    }

    /// Returns the distance, which is not positive where the plane is missed or is met from below.
    #[inline(always)]
    fn meet_plane<S: Simd>(
        &self,
        frame: &FrameContext<'_>,
        rays: &Rays<S>,
        found: &mut Receivers<S>,
    ) -> Floats<S> {
        let (size, descent) = (self.bounds.diagonal(), -rays.direction.dot(found.normal));
        let middle = self.bounds.centre() - self.up * (self.height() / 2.0 + size * 1e-4);
        let middle = (middle - frame.table().origin).as_vec3();
        let distance = only(descent.simd_gt(0.0), (rays.origin - middle).dot(found.normal) / descent);
        found.position = rays.at(distance);
        let apart = (found.position - middle).length_squared().sqrt() / size as f32;
        found.presence = smoothstep((-apart + PLANE_FADE[1]) / (PLANE_FADE[1] - PLANE_FADE[0]));
        distance
    }
}
