//! The single directions that stand for a BSDF's specular lobes, for integrators that take no samples of it.

use super::layered::Bsdf;
use crate::math::Vec3s;
use crate::math::lanes::*;

impl<S: Simd> Bsdf<'_, S> {
    #[inline(always)]
    pub fn mirror_direction(&self) -> Vec3s<S> {
        (-self.wo).reflected(self.surface.mirror_normal(-self.wo))
    }

    /// The middle of the specular lobe, which leans from the mirror's direction toward the normal as it gets rougher,
    /// and its roughness.
    #[inline(always)]
    pub fn dominant_direction(&self) -> (Vec3s<S>, Floats<S>) {
        let ggx = &self.specular.ggx;
        let (mut normal, mut roughness) = (ggx.normal, ggx.alpha.sqrt());
        if let Some(stretched) = &self.anisotropy {
            let (lanes, bent) = (stretched.lanes(), stretched.bent());
            (normal, roughness) = (Vec3s::select(lanes, bent.0, normal), lanes.select(bent.1, roughness));
        }
        ((-self.wo).reflected(normal).mixed(ggx.normal, ggx.alpha * ggx.alpha).unit(), roughness)
    }

    /// The transmission lobe's direction and albedo for this [`eta`](Self::eta). It is refracted by a volume, or totally
    /// reflected inside, and goes straight through a thin sheet.
    #[inline(always)]
    pub fn transmitted_ray(&self, eta: Floats<S>) -> (Vec3s<S>, Vec3s<S>) {
        let (incoming, normal) = (-self.wo, self.surface.mirror_normal(-self.wo));
        let (refracted, crosses) = incoming.refracted(normal, eta);
        let albedo = Vec3s::select(crosses, self.transmission, self.untinted_transmission());
        (
            Vec3s::select(self.surface.is_volume(), refracted, incoming),
            albedo * (-self.inner_reflectance(normal, eta) + 1.0),
        )
    }

    /// The albedo of the mirror's direction: the specular lobe's, and what the transmission lobe reflects there.
    #[inline(always)]
    pub fn mirror_albedo(&self) -> Vec3s<S> {
        if !self.is_leaving.any_true() {
            return self.specular.albedo;
        }
        self.specular.albedo
            + self.untinted_transmission()
                * self.inner_reflectance(self.surface.mirror_normal(-self.wo), self.eta())
    }
}
