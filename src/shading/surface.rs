//! The geometry and material at eight hits, and where new rays start from them.

use super::Finish;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::{Material, Share};
use crate::visibility::Rays;

/// Lanes without a hit hold arbitrary values.
#[derive(Clone, Copy)]
pub struct Surface<S: Simd> {
    /// Drawn back along the ray by the clearance, so that in a corner it is inside both walls.
    pub position: Vec3s<S>,
    /// The true normal, facing the ray.
    pub face: Vec3s<S>,
    /// The interpolated normal, on the same side.
    pub normal: Vec3s<S>,
    /// The normal that lights see: RT lights a glass mesh by its file's normal, even from behind.
    pub lit_normal: Vec3s<S>,
    /// Only where the ray came from outside the curve.
    pub(super) bulge: Option<Vec3s<S>>,
    pub(super) clearance: Floats<S>,
    pub diffuse: Vec3s<S>,
    pub specular: Vec3s<S>,
    pub emit: Vec3s<S>,
    pub reflect: Floats<S>,
    pub refract: Floats<S>,
    pub ior: Floats<S>,
    /// Only in a layered frame.
    pub finish: Option<Finish<S>>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let (vector, number) = (Vec3s::zero(simd), floats(simd, 0.0));
        Self {
            position: vector,
            face: vector,
            normal: vector,
            lit_normal: vector,
            bulge: None,
            clearance: number,
            diffuse: vector,
            specular: vector,
            emit: vector,
            reflect: number,
            refract: number,
            ior: number,
            finish: None,
        }
    }

    #[inline(always)]
    pub(super) fn coat(&mut self, material: &Material) {
        let simd = self.ior.simd;
        self.diffuse = Vec3s::splat(simd, material.diffuse);
        self.specular = Vec3s::splat(simd, material.specular);
        self.emit = Vec3s::splat(simd, material.emit);
        self.reflect = floats(simd, material.reflect);
        self.refract = floats(simd, material.refract);
        self.ior = floats(simd, material.ior);
    }

    /// Completes the finish, once the maps have been applied. `facing` is positive on the front.
    #[inline(always)]
    pub(super) fn settle(&mut self, material: &Material, smooth_normal: Vec3s<S>, facing: Floats<S>) {
        let Some(finish) = &mut self.finish else { return };
        finish.smooth_normal = smooth_normal;
        finish.settle(material.alpha, facing.simd_ge(0.0));
        if material.physical.is_some_and(|physical| physical.is_unlit) {
            (self.emit, self.diffuse) = (self.diffuse, Vec3s::zero(facing.simd));
            for share in [Share::Metallic, Share::Specular, Share::Clearcoat] {
                finish.scale(share, floats(facing.simd, 0.0));
            }
        } else if material.is_one_sided {
            self.emit = self.emit.only(finish.is_front());
        }
    }

    /// Covers this share with a wireframe's line, which is dark on light colours and light on dark ones.
    #[inline(always)]
    pub(super) fn ink(&mut self, share: Floats<S>, is_linear: bool) {
        let (simd, left) = (share.simd, -share + 1.0);
        let [dark, middle, light] = if is_linear { [0.005, 0.07, 0.7] } else { [0.06, 0.3, 0.85] };
        let is_light = (self.diffuse + self.emit).largest().simd_gt(middle);
        let ink = Vec3s::splat(simd, Vec3::ONE) * is_light.select(floats(simd, dark), floats(simd, light));
        self.emit = self.emit * left + ink * share;
        (self.diffuse, self.specular) = (self.diffuse * left, self.specular * left);
        (self.reflect, self.refract) = (self.reflect * left, self.refract * left);
    }

    #[inline(always)]
    pub(super) fn take(&mut self, lanes: Mask<S>, other: &Self) {
        let zero = Vec3s::zero(lanes.token());
        if self.bulge.is_some() || other.bulge.is_some() {
            self.bulge = Some(Vec3s::select(lanes, other.bulge.unwrap_or(zero), self.bulge.unwrap_or(zero)));
        }
        self.position = Vec3s::select(lanes, other.position, self.position);
        self.face = Vec3s::select(lanes, other.face, self.face);
        self.normal = Vec3s::select(lanes, other.normal, self.normal);
        self.lit_normal = Vec3s::select(lanes, other.lit_normal, self.lit_normal);
        self.clearance = blend(lanes, other.clearance, self.clearance);
        self.diffuse = Vec3s::select(lanes, other.diffuse, self.diffuse);
        self.specular = Vec3s::select(lanes, other.specular, self.specular);
        self.emit = Vec3s::select(lanes, other.emit, self.emit);
        self.reflect = blend(lanes, other.reflect, self.reflect);
        self.refract = blend(lanes, other.refract, self.refract);
        self.ior = blend(lanes, other.ior, self.ior);
        if let (Some(finish), Some(other)) = (&mut self.finish, &other.finish) {
            finish.take(lanes, other);
        }
    }

    /// The normal to mirror rays in. Near a smooth mesh's outline, its own would send them into the surface.
    #[inline(always)]
    pub fn mirror_normal(&self, incoming: Vec3s<S>) -> Vec3s<S> {
        Vec3s::select(incoming.reflected(self.normal).dot(self.face).simd_gt(0.0), self.normal, self.face)
    }

    #[inline(always)]
    pub fn leaving(&self, direction: Vec3s<S>) -> Rays<S> {
        // One Newton step toward length 1 stops rounding errors from growing bounce by bounce.
        let direction = direction * (direction.length_squared() * -0.5 + 1.5);
        Rays { origin: self.origin_toward(direction), direction }
    }

    /// Where a ray in this direction starts: clear of the surface, on the side that it leaves by.
    #[inline(always)]
    pub fn origin_toward(&self, direction: Vec3s<S>) -> Vec3s<S> {
        self.off_surface(self.face.dot(direction).simd_gt(0.0))
    }

    /// Where a shadow ray starts. Under grazing light that is on the curved surface which a coarse mesh
    /// stands for, or else its facets would shadow each other in steps.
    #[inline(always)]
    pub fn shadow_origin(&self, toward: Vec3s<S>) -> Vec3s<S> {
        let rise = self.face.dot(toward);
        let Some(bulge) = self.bulge else { return self.off_surface(rise.simd_gt(0.0)) };
        let is_lifted = self.normal.dot(toward).simd_gt(0.0) & bulge.magnitude().simd_gt(0.0);
        self.off_surface(rise.simd_gt(0.0) | is_lifted) + bulge * only(is_lifted, saturate(rise * -3.0 + 1.5))
    }

    #[inline(always)]
    fn off_surface(&self, near_side: Mask<S>) -> Vec3s<S> {
        // The far side needs twice as much, because the position was drawn back.
        self.position + self.face * near_side.select(self.clearance, self.clearance * -2.0)
    }
}
