//! Sampling the BSDF. One lobe is picked with a probability in proportion to its albedo, and gives a direction.
//!
//! The pdf of a reflection is the mixture of the reflection lobes' pdfs. Transmission is treated as a delta lobe: it has
//! no value or pdf in a given direction, so lights are not sampled through it.

use super::layered::Bsdf;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::{by_cosine, pick};

pub struct BsdfSample<S: Simd> {
    pub wi: Vec3s<S>,
    /// The value divided by the pdf, which multiplies a path's throughput.
    pub weight: Vec3s<S>,
    /// A negative pdf marks a delta lobe, whose MIS weight is 1.
    pub pdf: Floats<S>,
    /// Where there is a sample at all. A black surface gives none.
    pub is_valid: Mask<S>,
    /// Where `wi` is on the far side of the surface.
    pub is_transmitted: Mask<S>,
    /// Where it came from the transmission lobe or from a Phong mirror.
    pub is_specular: Mask<S>,
}

struct LobeProbabilities<S: Simd> {
    /// The sheen is sampled with it.
    diffuse: Floats<S>,
    specular: Floats<S>,
    clearcoat: Floats<S>,
    transmission: Floats<S>,
}

impl<S: Simd> Bsdf<'_, S> {
    /// The value for light from `wi`, and the pdf with which [`sample`](Self::sample) gives `wi`.
    #[inline(always)]
    pub fn eval_pdf(&self, wi: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        self.eval_mixture(wi, &self.lobe_probabilities())
    }

    /// Warps a point of the unit square to a direction. `u` picks the lobe, and is then stretched to be used again.
    #[simd]
    pub fn sample(&self, simd: S, (mut u, v): (Floats<S>, Floats<S>)) -> BsdfSample<S> {
        let probabilities = self.lobe_probabilities();
        let LobeProbabilities { diffuse, specular, clearcoat, transmission } = probabilities;
        let (none, microfacet) = (first_lanes(simd, 0), specular + clearcoat + transmission);
        let (mut is_microfacet, mut is_transmission, mut is_clearcoat) = (none, none, none);
        if microfacet.simd_gt(0.0).any_true() {
            let mut rest = u;
            is_microfacet = pick(&mut u, diffuse / (diffuse + microfacet)).0 & microfacet.simd_gt(0.0);
            rest = is_microfacet.select(u, rest);
            is_transmission = is_microfacet
                & pick(&mut rest, (specular + clearcoat) / microfacet).0
                & transmission.simd_gt(0.0);
            u = is_microfacet.select(rest, u);
            let is_reflection = is_microfacet & !is_transmission;
            is_clearcoat =
                is_reflection & pick(&mut rest, specular / (specular + clearcoat)).0 & clearcoat.simd_gt(0.0);
            u = is_reflection.select(rest, u);
        }

        let (mut wi, mut is_transmitted) = (by_cosine((u, v)).around(self.normal()), none);
        if is_microfacet.any_true() {
            let mut half_vector = self.specular.ggx.sample_visible_normal(self.wo, (u, v));
            if let Some(coat) = &self.clearcoat {
                half_vector =
                    Vec3s::select(is_clearcoat, coat.ggx.sample_visible_normal(self.wo, (u, v)), half_vector);
            }
            wi = Vec3s::select(is_microfacet, (-self.wo).reflected(half_vector), wi);
            if is_transmission.any_true() {
                let (transmitted, crosses) = self.transmit(half_vector);
                (wi, is_transmitted) =
                    (Vec3s::select(is_transmission, transmitted, wi), is_transmission & crosses);
            }
        }
        let wi = wi.unit();
        let (value, pdf) = self.eval_mixture(wi, &probabilities);
        BsdfSample {
            wi,
            weight: Vec3s::select(
                is_transmission,
                self.transmission * transmission.recip(),
                value * pdf.recip(),
            ),
            pdf: is_transmission.select(floats(simd, -1.0), pdf),
            is_valid: (diffuse + microfacet).simd_gt(0.0),
            is_transmitted,
            is_specular: is_transmission | (is_microfacet & !self.surface.is_physical()),
        }
    }

    /// The direction through a microfacet, and where it crosses the surface: under total internal reflection it does not.
    #[inline(always)]
    fn transmit(&self, half_vector: Vec3s<S>) -> (Vec3s<S>, Mask<S>) {
        let (is_thin, geometric_normal) = (!self.surface.is_volume(), self.surface.geometric_normal);
        let (refracted, is_refracted) = (-self.wo).refracted(half_vector, self.eta());
        // A thin sheet's transmission lobe is the mirror image of its reflection lobe.
        let wi =
            Vec3s::select(is_thin, (-self.wo).reflected(half_vector).reflected(self.normal()), refracted);
        // What a rough surface sends to the wrong side would meet it again, so it is turned back and not lost.
        let crosses = is_thin | is_refracted;
        let is_astray = wi.dot(geometric_normal).simd_lt(0.0) ^ crosses;
        (Vec3s::select(is_astray, wi.reflected(geometric_normal), wi), crosses)
    }

    #[inline(always)]
    fn eval_mixture(&self, wi: Vec3s<S>, probabilities: &LobeProbabilities<S>) -> (Vec3s<S>, Floats<S>) {
        let (value, [specular_pdf, clearcoat_pdf]) = self.eval_lobes(wi, 0.0);
        let pdf = probabilities.diffuse * saturate(self.normal().dot(wi))
            + probabilities.specular * specular_pdf
            + probabilities.clearcoat * clearcoat_pdf;
        (value.only(self.surface.geometric_normal.dot(wi).simd_gt(0.0)), pdf)
    }

    #[inline(always)]
    fn lobe_probabilities(&self) -> LobeProbabilities<S> {
        let (mut diffuse, mut clearcoat) = (self.diffuse.largest(), floats(self.wo.simd(), 0.0));
        if let Some(sheen) = &self.sheen {
            // The sheen reflects a little even where its tabulated albedo is 0.
            diffuse += sheen.albedo.largest() + 1e-3;
        }
        if let Some(coat) = &self.clearcoat {
            clearcoat = coat.albedo.x;
        }
        let (specular, transmission) = (self.specular.albedo.largest(), self.transmission.largest());
        let per_sum = (diffuse + specular + clearcoat + transmission).max(1e-20).recip();
        LobeProbabilities {
            diffuse: diffuse * per_sum,
            specular: specular * per_sum,
            clearcoat: clearcoat * per_sum,
            transmission: transmission * per_sum,
        }
    }
}
