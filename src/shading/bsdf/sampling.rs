//! Sampling the BSDF. One lobe is picked with a probability in proportion to its albedo, and gives a direction.
//!
//! The pdf of a reflection is the mixture of the reflection lobes' pdfs. Transmission is treated as a delta lobe: it has
//! no pdf in a given direction, so emitters are not sampled through it.
//!
//! A normal map tilts part of each lobe into the surface. That part is mirrored back out, as by a second bounce, so no
//! energy is lost.

use super::layered::Bsdf;
use crate::math::lanes::*;
use crate::math::sampling::{by_cosine, pick};
use crate::math::{Vec3, Vec3s};
use crate::scene::ScalarParam;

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
    translucency: Floats<S>,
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

    /// Where it is only a mirror or glass without any roughness. It then sends light in exact directions, which no sample of the
    /// lights can find.
    #[inline(always)]
    pub fn is_sharp(&self) -> Mask<S> {
        let mut wide = self.diffuse;
        if let Some(albedo) = self.translucency {
            wide += albedo;
        }
        if let Some(sheen) = &self.sheen {
            wide += sheen.colour;
        }
        if let Some(coat) = &self.clearcoat {
            wide += coat.albedo;
        }
        let is_sharp =
            wide.largest().simd_eq(0.0) & self.surface.parameters[ScalarParam::Roughness].simd_eq(0.0);
        if let Some(stretched) = &self.anisotropy { is_sharp & !stretched.lanes() } else { is_sharp }
    }

    /// Diffuse reflection's share of that value.
    #[simd]
    pub fn diffuse_share(&self, _simd: S, wi: Vec3s<S>) -> Vec3s<S> {
        let (part, whole) = (self.diffuse * saturate(self.normal().dot(wi)), self.eval_pdf(wi).0);
        Vec3s::new(part.x / whole.x, part.y / whole.y, part.z / whole.z).saturate()
    }

    /// Warps a point of the unit square to a direction. `u` picks the lobe, and is then stretched to be used again.
    /// Glass that disperses passes one channel, picked by the path's `throughput`, so a path keeps to its first pick.
    #[simd]
    pub fn sample(&self, simd: S, (mut u, v): (Floats<S>, Floats<S>), throughput: Vec3s<S>) -> BsdfSample<S> {
        let probabilities = self.lobe_probabilities();
        let LobeProbabilities { diffuse, translucency, specular, clearcoat, transmission } = probabilities;
        let (matt, geometric_normal) = (diffuse + translucency, self.surface.geometric_normal);
        let (none, microfacet) = (first_lanes(simd, 0), specular + clearcoat + transmission);
        let (mut is_microfacet, mut is_transmission, mut is_clearcoat) = (none, none, none);
        if microfacet.simd_gt(0.0).any_true() {
            let mut rest = u;
            is_microfacet = pick(&mut u, matt / (matt + microfacet)).0 & microfacet.simd_gt(0.0);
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

        let (mut is_transmitted, mut axis) = (none, self.normal());
        if self.translucency.is_some() {
            let (lanes, mut rest) = (!is_microfacet & translucency.simd_gt(0.0), u);
            is_transmitted = lanes & pick(&mut rest, diffuse / matt).0;
            (u, axis) = (lanes.select(rest, u), Vec3s::select(is_transmitted, -axis, axis));
        }
        let (mut wi, mut of_glass) = (by_cosine((u, v)).around(axis), self.transmission);
        if is_microfacet.any_true() {
            let (mut eta, mut channel_weights) = (self.eta(), Vec3s::splat(simd, Vec3::ONE));
            if let Some(lanes) = self.dispersive_lanes() {
                let (lanes, mut rest) = (lanes & is_transmission, u);
                let (channel, weights) = pick_channel(&mut rest, throughput * self.transmission);
                (u, eta) = (lanes.select(rest, u), lanes.select(self.eta_of_channel(channel), eta));
                channel_weights = Vec3s::select(lanes, weights, channel_weights);
            }
            let mut half_vector =
                Vec3s::select(self.is_sharp(), self.normal(), self.sample_microfacet((u, v)));
            if let Some(coat) = &self.clearcoat {
                half_vector =
                    Vec3s::select(is_clearcoat, coat.ggx.sample_visible_normal(self.wo, (u, v)), half_vector);
            }
            wi = Vec3s::select(is_microfacet, (-self.wo).reflected(half_vector), wi);
            if is_transmission.any_true() {
                // The lower digits of `v` hardly turn the half vector, so they serve as another number.
                let (transmitted, crosses) = self.transmit(half_vector, eta, v * 256.0 - (v * 256.0).floor());
                wi = Vec3s::select(is_transmission, transmitted, wi);
                is_transmitted |= is_transmission & crosses;
                of_glass = Vec3s::select(crosses, of_glass, self.untinted_transmission()) * channel_weights;
            }
        }
        let may_fold = self.surface.has_normal_map() & !is_transmission;
        if may_fold.any_true() {
            let is_astray = may_fold & (wi.dot(geometric_normal).simd_lt(0.0) ^ is_transmitted);
            wi = Vec3s::select(is_astray, wi.reflected(geometric_normal), wi);
        }
        let wi = wi.renormalised();
        let (value, pdf) = self.eval_mixture(wi, &probabilities);
        if self.translucency.is_some() {
            is_transmitted = (is_transmission & is_transmitted)
                | (!is_transmission & wi.dot(geometric_normal).simd_lt(0.0));
        }
        BsdfSample {
            wi,
            weight: Vec3s::select(is_transmission, of_glass * transmission.recip(), value * pdf.recip()),
            pdf: is_transmission.select(floats(simd, -1.0), pdf),
            is_valid: (matt + microfacet).simd_gt(0.0),
            is_transmitted,
            is_specular: is_transmission | (is_microfacet & !self.surface.is_physical()),
        }
    }

    /// The normal of one that the viewer sees, under the clear coat.
    #[inline(always)]
    pub(super) fn sample_microfacet(&self, point: (Floats<S>, Floats<S>)) -> Vec3s<S> {
        let isotropic = self.specular.ggx.sample_visible_normal(self.wo, point);
        let Some(stretched) = &self.anisotropy else { return isotropic };
        Vec3s::select(stretched.lanes(), stretched.sample_visible_normal(self.wo.simd(), point), isotropic)
    }

    #[inline(always)]
    fn eval_mixture(&self, wi: Vec3s<S>, probabilities: &LobeProbabilities<S>) -> (Vec3s<S>, Floats<S>) {
        let (normal, is_folded) = (self.surface.geometric_normal, self.surface.has_normal_map());
        let is_above = normal.dot(wi).simd_gt(0.0);
        let (mut value, mut pdf) = self.eval_reflection(wi, probabilities);
        if is_folded.any_true() {
            let (more, more_pdf) = self.eval_folded(wi.simd(), wi.reflected(normal), probabilities);
            (value, pdf) =
                (value + more.only(is_folded), is_folded.select(only(is_above, pdf + more_pdf), pdf));
        }
        value = value.only(is_above);
        if let Some(translucency) = self.translucency {
            let (cosine, mirrored) =
                (saturate(-self.normal().dot(wi)), saturate(-self.normal().dot(wi.reflected(normal))));
            let density = is_folded.select(only(!is_above, cosine + mirrored), cosine);
            (value, pdf) =
                (value + translucency * only(!is_above, density), pdf + probabilities.translucency * density);
        }
        (value, pdf)
    }

    #[inline(always)]
    fn eval_reflection(&self, wi: Vec3s<S>, probabilities: &LobeProbabilities<S>) -> (Vec3s<S>, Floats<S>) {
        let (value, [specular_pdf, clearcoat_pdf]) = self.eval_lobes(wi, floats(wi.simd(), 0.0));
        let pdf = probabilities.diffuse * saturate(self.normal().dot(wi))
            + probabilities.specular * specular_pdf
            + probabilities.clearcoat * clearcoat_pdf;
        (value, pdf)
    }

    /// The same, out of the way of surfaces that have no normal map.
    #[simd]
    fn eval_folded(
        &self,
        _simd: S,
        wi: Vec3s<S>,
        probabilities: &LobeProbabilities<S>,
    ) -> (Vec3s<S>, Floats<S>) {
        self.eval_reflection(wi, probabilities)
    }

    #[inline(always)]
    fn lobe_probabilities(&self) -> LobeProbabilities<S> {
        let (mut diffuse, mut clearcoat) = (self.diffuse.largest(), floats(self.wo.simd(), 0.0));
        if let Some(sheen) = &self.sheen {
            // The sheen reflects a little even where its tabulated albedo is 0.
            diffuse += sheen.albedo.largest()
                + only(sheen.colour.largest().simd_gt(0.0), floats(diffuse.simd, 1e-3));
        }
        if let Some(coat) = &self.clearcoat {
            clearcoat = coat.albedo.x;
        }
        let mut translucency = floats(self.wo.simd(), 0.0);
        if let Some(albedo) = self.translucency {
            translucency = albedo.largest();
        }
        let (specular, transmission) = (self.specular.albedo.largest(), self.transmission.largest());
        // A very rough lobe sends many of its own samples into the surface, so it is partly sampled as a matt one.
        let matt_part = specular * (self.specular.ggx.alpha * self.specular.ggx.alpha);
        let (diffuse, specular) = (diffuse + matt_part, specular - matt_part);
        let per_sum = (diffuse + translucency + specular + clearcoat + transmission).max(1e-20).recip();
        LobeProbabilities {
            diffuse: diffuse * per_sum,
            translucency: translucency * per_sum,
            specular: specular * per_sum,
            clearcoat: clearcoat * per_sum,
            transmission: transmission * per_sum,
        }
    }
}

/// Picks red as −1, green as 0 or blue as 1, in proportion to their shares. The weights are 0 but for that channel.
#[inline(always)]
fn pick_channel<S: Simd>(u: &mut Floats<S>, shares: Vec3s<S>) -> (Floats<S>, Vec3s<S>) {
    let (one, sum) = (floats(u.simd, 1.0), shares.sum().max(1e-30));
    let (is_later, mut rest) = (pick(u, shares.x / sum).0, *u);
    let is_blue = is_later & pick(&mut rest, shares.y / (shares.y + shares.z).max(1e-30)).0;
    *u = is_later.select(rest, *u);
    let picked = Vec3s::new(only(!is_later, one), only(is_later & !is_blue, one), only(is_blue, one));
    (picked.z - picked.x, picked * (sum / picked.dot(shares).max(1e-30)))
}
