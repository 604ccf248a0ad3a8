//! The lobe of glass: a thin sheet that blurs what is behind it, or the boundary of a solid that refracts.

use super::layered::{Bsdf, LEAST_PUNCTUAL_ALPHA};
use crate::math::Vec3s;
use crate::math::functions::schlick_weight;
use crate::math::lanes::*;
use crate::scene::{ColourParam, ScalarParam};

impl<S: Simd> Bsdf<'_, S> {
    /// The index of refraction on the viewer's side, divided by that on the far side.
    #[inline(always)]
    pub fn eta(&self) -> Floats<S> {
        let ior = self.surface.parameters[ScalarParam::Ior];
        self.surface.is_front().select(ior.recip(), ior)
    }

    /// Where red, green and blue bend apart, if any lane's do.
    #[inline(always)]
    pub fn dispersive_lanes(&self) -> Option<Mask<S>> {
        let dispersion = self.surface.parameters.rare(ScalarParam::Dispersion)?;
        Some(dispersion.simd_gt(0.0) & self.surface.is_volume())
    }

    /// In those lanes, [`eta`](Self::eta) for red at −1, green at 0 and blue at 1.
    #[inline(always)]
    pub fn eta_of_channel(&self, channel: Floats<S>) -> Floats<S> {
        let (ior, dispersion) =
            (self.surface.parameters[ScalarParam::Ior], self.surface.parameters[ScalarParam::Dispersion]);
        // glTF gives dispersion as 20 over the Abbe number, and red and blue each take half of the spread.
        let ior = ior + (ior - 1.0) * (dispersion * channel * 0.025).max(-1.0);
        self.surface.is_front().select(ior.recip(), ior)
    }

    /// The transmission lobe's albedo for light that it sends back, which crosses no surface and so gets no tint.
    #[inline(always)]
    pub fn untinted_transmission(&self) -> Vec3s<S> {
        let albedo =
            self.transmission.largest() / self.surface.parameters[ColourParam::Base].largest().max(1e-6);
        Vec3s::select(self.is_leaving, Vec3s::new(albedo, albedo, albedo), self.transmission)
    }

    /// The share of that lobe which a facet with this normal reflects, short of total internal reflection. Fresnel's
    /// reflectance is the same both ways, so from inside, Schlick's formula takes the cosine of the refracted ray.
    #[inline(always)]
    pub fn inner_reflectance(&self, normal: Vec3s<S>, eta: Floats<S>) -> Floats<S> {
        let cosine = normal.dot(self.wo);
        let squared = eta * eta * (cosine * cosine - 1.0) + 1.0;
        let share = schlick_weight(saturate(squared).sqrt()) * self.surface.parameters[ScalarParam::Specular];
        only(self.is_leaving & squared.simd_ge(0.0), share)
    }

    /// The lobe's value for light from behind, times the cosine (Walter et al., 2007). It is 0 for classic glass.
    #[inline(always)]
    pub fn eval_transmission(&self, wi: Vec3s<S>) -> Vec3s<S> {
        let (ggx, eta, is_volume) = (
            self.specular.ggx.widened_to(floats(wi.simd(), LEAST_PUNCTUAL_ALPHA)),
            self.eta(),
            self.surface.is_volume(),
        );
        let sum = Vec3s::select(is_volume, self.wo * eta + wi, self.wo + wi.reflected(ggx.normal));
        let half_vector = sum.times_sign_of(sum.dot(ggx.normal)).unit_or(ggx.normal);
        let (cos_o, cos_i) = (half_vector.dot(self.wo), -half_vector.dot(wi));
        // From the density of reflected directions to that of refracted ones.
        let jacobian = saturate(cos_o) * saturate(cos_i) * 4.0 / sum.length_squared().max(1e-6);
        let of_volume = jacobian * (-self.inner_reflectance(half_vector, eta) + 1.0);
        let value = ggx.eval_pdf(half_vector, saturate(-ggx.normal.dot(wi))).0;
        (self.transmission * is_volume.select(value * of_volume, value)).only(self.surface.is_physical())
    }

    /// The direction from a microfacet, and where it crosses the surface. `chance` decides whether it is reflected inside.
    #[inline(always)]
    pub(super) fn transmit(
        &self,
        half_vector: Vec3s<S>,
        eta: Floats<S>,
        chance: Floats<S>,
    ) -> (Vec3s<S>, Mask<S>) {
        let (is_thin, geometric_normal) = (!self.surface.is_volume(), self.surface.geometric_normal);
        let (reflected, (refracted, can_refract)) =
            ((-self.wo).reflected(half_vector), (-self.wo).refracted(half_vector, eta));
        let is_refracted = can_refract & chance.simd_ge(self.inner_reflectance(half_vector, eta));
        // A thin sheet's transmission lobe is the mirror image of its reflection lobe.
        let wi = Vec3s::select(
            is_thin,
            reflected.reflected(self.normal()),
            Vec3s::select(is_refracted, refracted, reflected),
        );
        // What a rough surface sends to the wrong side would meet it again, so it is turned back and not lost.
        let crosses = is_thin | is_refracted;
        let is_astray = wi.dot(geometric_normal).simd_lt(0.0) ^ crosses;
        (Vec3s::select(is_astray, wi.reflected(geometric_normal), wi), crosses)
    }
}
