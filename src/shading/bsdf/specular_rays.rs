//! The single directions that stand for a BSDF's specular lobes, for integrators that take no samples of it.

use super::layered::Bsdf;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::ScalarParam;

impl<S: Simd> Bsdf<'_, S> {
    /// The index of refraction on the viewer's side, divided by that on the far side.
    #[inline(always)]
    pub(super) fn eta(&self) -> Floats<S> {
        let ior = self.surface.parameters[ScalarParam::Ior];
        self.surface.is_front().select(ior.recip(), ior)
    }

    #[inline(always)]
    pub fn mirror_direction(&self) -> Vec3s<S> {
        (-self.wo).reflected(self.surface.mirror_normal(-self.wo))
    }

    /// The middle of the specular lobe, which leans from the mirror's direction toward the normal as it gets rougher.
    #[inline(always)]
    pub fn dominant_direction(&self) -> Vec3s<S> {
        let ggx = &self.specular.ggx;
        (-self.wo).reflected(ggx.normal).mixed(ggx.normal, ggx.alpha * ggx.alpha).unit()
    }

    /// Refracted by a volume, and straight through a thin sheet.
    #[inline(always)]
    pub fn transmitted_direction(&self) -> Vec3s<S> {
        let incoming = -self.wo;
        let refracted = incoming.refracted(self.surface.mirror_normal(incoming), self.eta()).0;
        Vec3s::select(self.surface.is_volume(), refracted, incoming)
    }
}
