//! The directions that stand for a BSDF's specular lobes, for the integrator that follows each lobe by itself.

use super::layered::Bsdf;
use crate::math::Vec3s;
use crate::math::lanes::*;

/// A narrower lobe blurs by about a pixel or less.
const WIDEST_SHARP_ALPHA: f32 = 0.002;

impl<S: Simd> Bsdf<'_, S> {
    /// Where one direction cannot stand for a lobe.
    #[inline(always)]
    pub fn is_rough(&self) -> Mask<S> {
        let mut lanes = self.specular.ggx.alpha.simd_gt(WIDEST_SHARP_ALPHA);
        if let Some(stretched) = &self.anisotropy {
            lanes |= stretched.lanes();
        }
        lanes & self.surface.is_physical()
    }

    /// There, one of the directions of the specular lobe, or with an `eta` of the transmission lobe.
    #[simd]
    pub fn scattered_direction(
        &self,
        simd: S,
        point: (Floats<S>, Floats<S>),
        eta: Option<Floats<S>>,
    ) -> Vec3s<S> {
        let (half_vector, normal) = (self.sample_microfacet(point), self.surface.geometric_normal);
        if let Some(eta) = eta {
            return self.transmit(half_vector, eta, floats(simd, 1.0)).0.unit();
        }
        let wi = (-self.wo).reflected(half_vector);
        Vec3s::select(wi.dot(normal).simd_lt(0.0), wi.reflected(normal), wi).unit()
    }

    /// About how many radians such directions stray from their middle.
    #[inline(always)]
    pub fn scattering_angle(&self, eta: Option<Floats<S>>) -> Floats<S> {
        let (alpha, two) = (self.specular.ggx.alpha, floats(self.wo.simd(), 2.0));
        let Some(eta) = eta else { return alpha * two };
        alpha * self.surface.is_volume().select((eta - 1.0).abs().min(two), two)
    }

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
