//! The BSDF as a stack of lobes: a clear coat, a sheen, a specular lobe, and under those diffusion and transmission.
//!
//! It is glTF's material with albedo scaling: each layer takes its directional albedo out of the light that reaches
//! those below, so the sum is never more than 1. Specular lobes are scaled up for multiple scattering (Turquin,
//! "Practical Multiple Scattering Compensation for Microfacet Models", 2019). A Phong material is a diffuse lobe, a
//! perfect mirror and clear glass, with the weights that RT gives them.
//!
//! `wo` points to the viewer and `wi` to the light. Both are unit vectors in render space.

use super::albedo_tables::{GGX, SHEEN, anisotropic_albedo};
use super::anisotropy::AnisotropicGgx;
use super::ggx::Ggx;
use super::phong::{Phong, PunctualResponse};
use super::sheen::charlie;
use super::thin_film::ThinFilm;
use crate::math::functions::schlick_weight;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::{ColourParam, ScalarParam};
use crate::shading::interaction::{CLEARCOAT_F0, SurfaceInteraction};

/// On a smoother surface, the highlight of a punctual light would fall between the pixels.
pub(super) const LEAST_PUNCTUAL_ALPHA: f32 = 0.006;

pub struct Bsdf<'a, S: Simd> {
    pub surface: &'a SurfaceInteraction<S>,
    pub wo: Vec3s<S>,
    /// The albedos of the diffuse and the transmission lobe.
    pub diffuse: Vec3s<S>,
    pub transmission: Vec3s<S>,
    /// The albedo of diffuse transmission.
    pub translucency: Option<Vec3s<S>>,
    pub specular: SpecularLobe<S>,
    /// In its lanes, the shape of the specular lobe.
    pub anisotropy: Option<AnisotropicGgx<S>>,
    /// Where light leaves solid glass. The specular lobe is then only F0, and the transmission lobe reflects the rest.
    pub(super) is_leaving: Mask<S>,
    pub clearcoat: Option<SpecularLobe<S>>,
    pub sheen: Option<SheenLobe<S>>,
    /// Whether the specular lobe reflects anything in any lane.
    pub has_specular: bool,
    /// In Phong lanes, the weight that RT gives to its local terms.
    phong_weight: Floats<S>,
}

#[derive(Clone, Copy)]
pub struct SpecularLobe<S: Simd> {
    pub ggx: Ggx<S>,
    /// The Fresnel reflectance at normal and at grazing incidence.
    f0: Vec3s<S>,
    f90: Vec3s<S>,
    pub albedo: Vec3s<S>,
}

#[derive(Clone, Copy)]
pub struct SheenLobe<S: Simd> {
    pub(super) colour: Vec3s<S>,
    roughness: Floats<S>,
    pub albedo: Vec3s<S>,
}

impl<'a, S: Simd> Bsdf<'a, S> {
    #[simd]
    pub fn new(simd: S, surface: &'a SurfaceInteraction<S>, wo: Vec3s<S>) -> Self {
        let (parameters, is_physical) = (&surface.parameters, surface.is_physical());
        let (white, black) = (Vec3s::splat(simd, Vec3::ONE), Vec3s::zero(simd));
        let (base, metallic) = (parameters[ColourParam::Base], parameters[ScalarParam::Metallic]);
        let (roughness, strength) = (parameters[ScalarParam::Roughness], parameters[ScalarParam::Specular]);
        let (ggx, reflect) =
            (Ggx::new(surface.shading_normal, wo, roughness), parameters[ScalarParam::Reflect]);

        let mut is_leaving = parameters[ScalarParam::Transmission].simd_gt(0.0);
        if is_leaving.any_true() {
            is_leaving &= is_physical
                & surface.is_volume()
                & (surface.is_front() ^ parameters[ScalarParam::Ior].simd_gt(1.0));
        }
        let mut anisotropy = None;
        if let Some(strength) = parameters.rare(ScalarParam::Anisotropy) {
            anisotropy = Some(AnisotropicGgx::new(ggx, wo, parameters.grain, strength));
        }

        let has_specular = is_physical.select(strength + metallic, reflect).simd_gt(0.0).any_true();
        let (mut specular, mut below) = (SpecularLobe { ggx, f0: black, f90: black, albedo: black }, white.x);
        if has_specular {
            let (ior, mut table) = (parameters[ScalarParam::Ior], GGX.wait().at(ggx.cos_o, roughness));
            if let Some(stretched) = &anisotropy {
                let (lanes, own) = (stretched.lanes(), anisotropic_albedo(simd, stretched, roughness));
                table = [lanes.select(own[0], table[0]), lanes.select(own[1], table[1])];
            }
            let root_of_f0 = (ior - 1.0) / (ior + 1.0);
            let f0 = (parameters[ColourParam::Specular] * (root_of_f0 * root_of_f0)).saturate() * strength;
            let mut dielectric =
                SpecularLobe::new(ggx, f0, Vec3s::select(is_leaving, f0, white * strength), table);
            let mut metal = SpecularLobe::new(ggx, base.saturate(), white, table);
            if parameters.rare(ScalarParam::Iridescence).is_some() {
                dielectric.put_under_film(simd, surface, f0, table);
                metal.put_under_film(simd, surface, base.saturate(), table);
            }
            specular = dielectric.mixed(&metal, metallic).or_mirror(is_physical, white * reflect);
            let under_dielectric = (-metallic + 1.0) * (-dielectric.albedo.largest() + 1.0);
            below = is_physical.select(under_dielectric, -reflect + 1.0).max(0.0);
        }
        let transmitted = below
            * is_physical.select(parameters[ScalarParam::Transmission], parameters[ScalarParam::Refract]);
        let mut bsdf = Self {
            surface,
            wo,
            diffuse: base * (below - transmitted),
            transmission: Vec3s::select(is_physical, base, white) * transmitted,
            translucency: None,
            specular,
            anisotropy,
            is_leaving,
            clearcoat: None,
            sheen: None,
            has_specular,
            phong_weight: only(!is_physical, below - transmitted),
        };

        if let Some(share) = parameters.rare(ScalarParam::DiffuseTransmission) {
            bsdf.translucency = Some(parameters[ColourParam::Translucency] * (share * (below - transmitted)));
            bsdf.diffuse *= -share + 1.0;
        }
        let sheen = parameters[ColourParam::Sheen];
        if sheen.largest().simd_gt(0.0).any_true() {
            let roughness = parameters[ScalarParam::SheenRoughness];
            let [albedo, normalization] = SHEEN.wait().at(ggx.cos_o, roughness);
            bsdf.cover_with(sheen.largest() * albedo);
            bsdf.sheen = Some(SheenLobe { colour: sheen * normalization, roughness, albedo: sheen * albedo });
        }
        if parameters[ScalarParam::Clearcoat].simd_gt(0.0).any_true() {
            let (roughness, f90) =
                (parameters[ScalarParam::ClearcoatRoughness], white * parameters[ScalarParam::Clearcoat]);
            let ggx = Ggx::new(surface.clearcoat_normal, wo, roughness);
            let coat = SpecularLobe::new(
                ggx,
                f90 * floats(simd, CLEARCOAT_F0),
                f90,
                GGX.wait().at(ggx.cos_o, roughness),
            );
            bsdf.cover_with(coat.albedo.x);
            bsdf.clearcoat = Some(coat);
        }
        bsdf
    }

    /// Dims the lobes so far by the albedo of a layer above them.
    #[inline(always)]
    fn cover_with(&mut self, albedo: Floats<S>) {
        let (left, SpecularLobe { f0, f90, albedo, .. }) = (saturate(-albedo + 1.0), &mut self.specular);
        for colour in [&mut self.diffuse, &mut self.transmission, f0, f90, albedo] {
            *colour *= left;
        }
        if let Some(translucency) = &mut self.translucency {
            *translucency *= left;
        }
        if let Some(sheen) = &mut self.sheen {
            sheen.colour *= left;
            sheen.albedo *= left;
        }
    }

    /// The shading normal, turned if need be so that it faces `wo`.
    #[inline(always)]
    pub fn normal(&self) -> Vec3s<S> {
        self.specular.ggx.normal
    }

    /// The directional albedo of all lobes but diffuse reflection.
    #[inline(always)]
    pub fn albedo_beside_diffuse(&self) -> Vec3s<S> {
        let mut sum = self.specular.albedo + self.transmission;
        if let Some(albedo) = self.translucency {
            sum += albedo;
        }
        if let Some(sheen) = &self.sheen {
            sum += sheen.albedo;
        }
        if let Some(coat) = &self.clearcoat {
            sum += coat.albedo;
        }
        sum
    }

    /// The sum of the reflection lobes, and the pdfs of the specular lobe and the clear coat. No GGX lobe is narrower
    /// than `least_alpha`.
    #[inline(always)]
    pub(super) fn eval_lobes(&self, wi: Vec3s<S>, least_alpha: Floats<S>) -> (Vec3s<S>, [Floats<S>; 2]) {
        let (cos_i, zero) = (saturate(self.normal().dot(wi)), floats(wi.simd(), 0.0));
        if !self.has_specular && self.sheen.is_none() && self.clearcoat.is_none() {
            return (self.diffuse * cos_i, [zero; 2]);
        }
        let half_vector = (self.wo + wi).unit_or(self.normal());
        let (ggx, schlick) =
            (self.specular.ggx.widened_to(least_alpha), schlick_weight(half_vector.dot(self.wo)));
        let (mut value, mut pdf) = ggx.eval_pdf(half_vector, cos_i);
        if let Some(stretched) = &self.anisotropy {
            let (lanes, own) =
                (stretched.lanes(), stretched.eval_pdf(wi.simd(), half_vector, wi, least_alpha));
            (value, pdf) = (lanes.select(own.0, value), lanes.select(own.1, pdf));
        }
        let (mut sum, mut pdfs) =
            (self.diffuse * cos_i + self.specular.fresnel(schlick) * value, [pdf, zero]);
        if let Some(sheen) = &self.sheen {
            sum += sheen.colour
                * (charlie(sheen.roughness, ggx.normal.dot(half_vector), ggx.cos_o, cos_i) * cos_i);
        }
        if let Some(coat) = &self.clearcoat {
            let (value, pdf) =
                coat.ggx.widened_to(least_alpha).eval_pdf(half_vector, coat.ggx.normal.dot(wi));
            (sum, pdfs[1]) = (sum + coat.fresnel(schlick) * value, pdf);
        }
        (sum, pdfs)
    }

    /// The same sum with diffuse transmission, and in the `matt` lanes with no gloss.
    #[inline(always)]
    pub fn eval_widened(&self, wi: Vec3s<S>, least_alpha: Floats<S>, matt: Mask<S>) -> Vec3s<S> {
        let cosine = self.normal().dot(wi);
        let mut value =
            Vec3s::select(matt, self.diffuse * saturate(cosine), self.eval_lobes(wi, least_alpha).0);
        if let Some(translucency) = self.translucency {
            value += translucency * saturate(-cosine);
        }
        value
    }
}

/// Phong lanes respond to punctual lights as they do in RT.
impl<S: Simd> PunctualResponse<S> for &Bsdf<'_, S> {
    #[inline(always)]
    fn eval_punctual(&self, wi: Vec3s<S>) -> Vec3s<S> {
        let (is_physical, mut value) = (self.surface.is_physical(), Vec3s::zero(wi.simd()));
        if !is_physical.all_true() {
            value =
                Phong { surface: self.surface, incoming: &-self.wo }.eval_punctual(wi) * self.phong_weight;
        }
        if is_physical.any_true() {
            value = Vec3s::select(
                is_physical,
                self.eval_lobes(wi, floats(wi.simd(), LEAST_PUNCTUAL_ALPHA)).0,
                value,
            );
        }
        if let Some(translucency) = self.translucency {
            value += translucency * saturate(-self.normal().dot(wi));
        }
        value
    }
}

impl<S: Simd> SpecularLobe<S> {
    /// `of_f0` and `of_f90` are the split-sum factors of the lobe's single-scattering albedo.
    #[inline(always)]
    fn new(ggx: Ggx<S>, f0: Vec3s<S>, f90: Vec3s<S>, [of_f0, of_f90]: [Floats<S>; 2]) -> Self {
        let compensation = f0 * ((of_f0 + of_f90).recip() - 1.0) + floats(of_f0.simd, 1.0);
        let (f0, f90) = (f0 * compensation, f90 * compensation);
        Self { ggx, f0, f90, albedo: f0 * of_f0 + f90 * of_f90 }
    }

    /// The film's reflectance is taken at the normal, for all microfacets. So the lobe's albedo is known exactly.
    #[simd]
    fn put_under_film(
        &mut self,
        simd: S,
        surface: &SurfaceInteraction<S>,
        f0: Vec3s<S>,
        table: [Floats<S>; 2],
    ) {
        let (parameters, weight) = (&surface.parameters, surface.parameters[ScalarParam::Iridescence]);
        let (thinnest, thickest) =
            (parameters[ScalarParam::FilmThinnest], parameters[ScalarParam::FilmThickest]);
        let thickness = thinnest + (thickest - thinnest) * parameters[ScalarParam::FilmBlend];
        let reflectance = ThinFilm { ior: parameters[ScalarParam::FilmIor], thickness }.reflectance(
            simd,
            self.ggx.cos_o,
            f0,
        );
        let reflectance = reflectance.only(weight.simd_gt(0.0));
        *self = self.mixed(&Self::new(self.ggx, reflectance, reflectance, table), weight);
    }

    #[inline(always)]
    fn fresnel(&self, schlick_weight: Floats<S>) -> Vec3s<S> {
        self.f0.mixed(self.f90, schlick_weight)
    }

    #[inline(always)]
    fn mixed(&self, other: &Self, t: Floats<S>) -> Self {
        let (f0, f90) = (self.f0.mixed(other.f0, t), self.f90.mixed(other.f90, t));
        Self { ggx: self.ggx, f0, f90, albedo: self.albedo.mixed(other.albedo, t) }
    }

    /// Outside these lanes, a mirror with the same reflectance at every angle.
    #[inline(always)]
    fn or_mirror(&self, lanes: Mask<S>, reflectance: Vec3s<S>) -> Self {
        let (f0, f90) =
            (Vec3s::select(lanes, self.f0, reflectance), Vec3s::select(lanes, self.f90, reflectance));
        Self { ggx: self.ggx, f0, f90, albedo: Vec3s::select(lanes, self.albedo, reflectance) }
    }
}
