//! What a path tells the denoiser, beside its light.

use super::queue::{PathFlag, Paths};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::shading::bsdf::{Bsdf, BsdfSample};
use crate::visibility::View;

/// A surface with a narrower lobe shows others sharply.
const SHARP_ALPHA: f32 = 0.01;

/// Of the first surface, unless they say otherwise. If a veil has split the camera ray, they are sums over its parts, each by
/// its weight. Normals are in the camera's axes.
#[derive(Clone, Copy, Default)]
pub struct PathGuides {
    /// The diffuse lobe's, and that of all the others.
    pub albedo: [Vec3; 2],
    pub normal: Vec3,
    pub depth: f32,
    pub roughness: f32,
    /// Of the first surface that is neither glass nor a mirror. A path that escapes before gives its direction as the normal.
    pub far_albedo: Vec3,
    pub far_normal: Vec3,
    /// What light sampling found there, and the diffuse lobe's part of that.
    direct: Vec3,
    diffuse_direct: Vec3,
    /// That lobe's share in all that the path found later.
    diffuse_share: Vec3,
    /// That of the first surfaces so far.
    weight: f32,
}

impl PathGuides {
    /// The diffuse lobe's part of the radiance that the path scattered.
    pub fn diffuse_part(&self, scattered: Vec3) -> Vec3 {
        (self.diffuse_direct + self.diffuse_share * (scattered - self.direct)).max(Vec3::ZERO).min(scattered)
    }
}

/// Those of each slot of a batch. It is empty if the picture is not denoised.
#[derive(Default)]
pub struct GuideRecorder(pub Vec<PathGuides>);

impl GuideRecorder {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.0.is_empty()
    }

    #[simd]
    pub fn add_surface<S: Simd>(
        &mut self,
        _simd: S,
        view: &View,
        paths: &mut Paths<S>,
        bsdf: &Bsdf<'_, S>,
        active: Mask<S>,
    ) {
        let lanes = active & paths.have(PathFlag::NeedsGuides);
        if !lanes.any_true() {
            return;
        }
        let (others, normal) = (bsdf.albedo_beside_diffuse(), view.in_camera_axes(bsdf.normal()));
        let (far_albedo, from_camera) =
            (paths.throughput * (bsdf.diffuse + others), paths.have(PathFlag::CameraRay));
        let (depth, roughness) =
            (bsdf.surface.position.length_squared().sqrt(), bsdf.specular.ggx.alpha.sqrt());
        for lane in LaneSet::of(lanes) {
            let guides = &mut self.0[paths.slots[lane] as usize];
            if !LaneSet::of(from_camera).contains(lane) {
                (guides.far_albedo, guides.far_normal) = (far_albedo.lane(lane), normal.lane(lane));
                continue;
            }
            let weight = paths.throughput.x[lane];
            guides.albedo[0] += bsdf.diffuse.lane(lane) * weight;
            guides.albedo[1] += others.lane(lane) * weight;
            guides.normal += normal.lane(lane) * weight;
            guides.depth += depth[lane] * weight;
            guides.roughness += roughness[lane] * weight;
            guides.far_albedo += far_albedo.lane(lane);
            guides.far_normal += normal.lane(lane) * weight;
        }
        let is_sharp =
            bsdf.specular.ggx.alpha.simd_lt(SHARP_ALPHA) & others.largest().simd_gt(bsdf.diffuse.largest());
        paths.clear(PathFlag::NeedsGuides, lanes & !is_sharp);
    }

    #[inline(always)]
    pub fn add_escape<S: Simd>(&mut self, view: &View, paths: &Paths<S>, escaped: Mask<S>) {
        let normal = view.in_camera_axes(-paths.rays.direction);
        for lane in LaneSet::of(escaped & paths.have(PathFlag::NeedsGuides)) {
            self.0[paths.slots[lane] as usize].far_normal = normal.lane(lane);
        }
    }

    /// Notes how the light at first vertices divides between the lobes. `direct` is its whole and its diffuse part.
    #[simd]
    pub fn divide_light<S: Simd>(
        &mut self,
        simd: S,
        (paths, lanes): (&Paths<S>, Mask<S>),
        [direct, diffuse_direct]: [Vec3s<S>; 2],
        (bsdf, sample): (&Bsdf<'_, S>, &BsdfSample<S>),
    ) {
        let share = bsdf.diffuse_share(simd, sample.wi).only(sample.pdf.simd_gt(0.0));
        for lane in LaneSet::of(lanes) {
            let guides = &mut self.0[paths.slots[lane] as usize];
            let weight = paths.throughput.x[lane];
            guides.direct += direct.lane(lane) * weight;
            guides.diffuse_direct += diffuse_direct.lane(lane) * weight;
            guides.weight += weight;
            guides.diffuse_share = guides.diffuse_share.lerp(share.lane(lane), weight / guides.weight);
        }
    }
}
