//! A surface's answer to light as a sum of lobes: matt, glossy, passed through, sheen and a clear coat.
//!
//! Each layer takes its albedo out of the light that reaches those below, so the sum is never more than 1. The
//! glossy lobe is scaled up by what bounces more than once between its mirrors (Turquin's compensation).
//! A classic material has a matt lobe, a perfect mirror and glass, in the shares that RT gives them.

use super::albedos::{GLOSS, SHEEN};
use super::ggx::{Ggx, grazing};
use super::lighting::{Answer, Classic};
use super::{Finish, Surface};
use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Share;

/// A lamp is a point, so on a smoother surface its highlight would fall between the pixels.
const LEAST_ALPHA_UNDER_LAMPS: f32 = 0.006;

#[derive(Clone, Copy)]
pub struct Lobes<S: Simd> {
    pub view: Vec3s<S>,
    pub matt: Vec3s<S>,
    pub gloss: Gloss<S>,
    pub passed: Vec3s<S>,
    pub coat: Option<Gloss<S>>,
    pub sheen: Option<Sheen<S>>,
    /// In classic lanes, the share that RT gives to the local light. In the others, 0.
    pub classic: Floats<S>,
    pub is_physical: Mask<S>,
    /// Whether any lane's gloss gives back light.
    pub has_gloss: bool,
}

#[derive(Clone, Copy)]
pub struct Gloss<S: Simd> {
    pub ggx: Ggx<S>,
    /// The reflectance head-on and edge-on.
    ends: [Vec3s<S>; 2],
    pub albedo: Vec3s<S>,
}

#[derive(Clone, Copy)]
pub struct Sheen<S: Simd> {
    colour: Vec3s<S>,
    roughness: Floats<S>,
    pub albedo: Vec3s<S>,
}

impl<S: Simd> Lobes<S> {
    #[simd]
    pub fn new(simd: S, surface: &Surface<S>, finish: &Finish<S>, view: Vec3s<S>) -> Self {
        let (white, metallic, is_physical) =
            (Vec3s::splat(simd, Vec3::ONE), finish.share(Share::Metallic), finish.is_physical());
        let (roughness, specular) = (finish.share(Share::Roughness), finish.share(Share::Specular));
        let (ggx, root) =
            (Ggx::new(surface.normal, view, roughness), (surface.ior - 1.0) / (surface.ior + 1.0));
        let has_gloss = is_physical.select(specular + metallic, surface.reflect).simd_gt(0.0).any_true();
        let (mut gloss, mut below) =
            (Gloss { ggx, ends: [Vec3s::zero(simd); 2], albedo: Vec3s::zero(simd) }, floats(simd, 1.0));
        if has_gloss {
            let table = GLOSS.wait().at(ggx.cos_view, roughness);
            let plastic = Gloss::new(
                ggx,
                [(surface.specular * (root * root)).saturate() * specular, white * specular],
                table,
            );
            let metal = Gloss::new(ggx, [surface.diffuse.saturate(), white], table);
            gloss = plastic.mixed(&metal, metallic).or(is_physical, white * surface.reflect);
            below = is_physical
                .select((-metallic + 1.0) * (-plastic.albedo.largest() + 1.0), -surface.reflect + 1.0)
                .max(0.0);
        }
        let passed = below * is_physical.select(finish.share(Share::Transmission), surface.refract);
        let mut lobes = Self {
            view,
            matt: surface.diffuse * (below - passed),
            gloss,
            passed: Vec3s::select(is_physical, surface.diffuse, white) * passed,
            coat: None,
            sheen: None,
            classic: only(!is_physical, below - passed),
            is_physical,
            has_gloss,
        };
        if finish.sheen.largest().simd_gt(0.0).any_true() {
            let roughness = finish.share(Share::SheenRoughness);
            let [albedo, factor] = SHEEN.wait().at(ggx.cos_view, roughness);
            lobes.dim(finish.sheen.largest() * albedo);
            lobes.sheen =
                Some(Sheen { colour: finish.sheen * factor, roughness, albedo: finish.sheen * albedo });
        }
        if finish.share(Share::Clearcoat).simd_gt(0.0).any_true() {
            let (roughness, amount) =
                (finish.share(Share::ClearcoatRoughness), white * finish.share(Share::Clearcoat));
            let ggx = Ggx::new(finish.smooth_normal, view, roughness);
            let coat = Gloss::new(
                ggx,
                [amount * floats(simd, 0.04), amount],
                GLOSS.wait().at(ggx.cos_view, roughness),
            );
            lobes.dim(coat.albedo.x);
            lobes.coat = Some(coat);
        }
        lobes
    }

    #[inline(always)]
    fn dim(&mut self, taken: Floats<S>) {
        let (left, gloss) = (saturate(-taken + 1.0), &mut self.gloss);
        (self.matt, self.passed, gloss.albedo) = (self.matt * left, self.passed * left, gloss.albedo * left);
        gloss.ends = [gloss.ends[0] * left, gloss.ends[1] * left];
        if let Some(sheen) = &mut self.sheen {
            (sheen.colour, sheen.albedo) = (sheen.colour * left, sheen.albedo * left);
        }
    }

    /// π × the reflectance × the cosine for light from a unit direction, and π × the densities of the gloss and the coat.
    #[inline(always)]
    pub fn reflect(&self, toward: Vec3s<S>) -> (Vec3s<S>, [Floats<S>; 2]) {
        if !self.has_gloss && self.sheen.is_none() && self.coat.is_none() {
            return (
                self.matt * saturate(self.gloss.ggx.normal.dot(toward)),
                [floats(toward.simd(), 0.0); 2],
            );
        }
        let (ggx, halfway) = (&self.gloss.ggx, (self.view + toward).unit_or(self.gloss.ggx.normal));
        let (cos_light, edge) = (saturate(ggx.normal.dot(toward)), grazing(halfway.dot(self.view)));
        let (mirrored, density) = ggx.reflection(halfway, cos_light);
        let (mut sum, mut densities) = (
            self.matt * cos_light + self.gloss.ends[0].mixed(self.gloss.ends[1], edge) * mirrored,
            [density, floats(edge.simd, 0.0)],
        );
        if let Some(sheen) = &self.sheen {
            sum += sheen.colour
                * (velvet(sheen.roughness, ggx.normal.dot(halfway), ggx.cos_view, cos_light) * cos_light);
        }
        if let Some(coat) = &self.coat {
            let (mirrored, density) = coat.ggx.reflection(halfway, coat.ggx.normal.dot(toward));
            (sum, densities[1]) = (sum + coat.ends[0].mixed(coat.ends[1], edge) * mirrored, density);
        }
        (sum, densities)
    }

    /// How it answers lamps, which classic lanes do as in RT.
    #[inline(always)]
    pub fn under_lamps<'a>(&self, surface: &'a Surface<S>) -> UnderLamps<'a, S> {
        let mut lobes = *self;
        lobes.gloss.ggx.alpha = lobes.gloss.ggx.alpha.max(LEAST_ALPHA_UNDER_LAMPS);
        if let Some(coat) = &mut lobes.coat {
            coat.ggx.alpha = coat.ggx.alpha.max(LEAST_ALPHA_UNDER_LAMPS);
        }
        UnderLamps { lobes, classic: Classic { surface, direction: -self.view } }
    }
}

pub struct UnderLamps<'a, S: Simd> {
    lobes: Lobes<S>,
    classic: Classic<'a, S>,
}

impl<S: Simd> Answer<S> for UnderLamps<'_, S> {
    #[inline(always)]
    fn to(&self, toward: Vec3s<S>) -> Vec3s<S> {
        let (lobes, mut answer) = (&self.lobes, Vec3s::zero(toward.simd()));
        if !lobes.is_physical.all_true() {
            answer = self.classic.to(toward) * lobes.classic;
        }
        if lobes.is_physical.any_true() {
            Vec3s::select(lobes.is_physical, lobes.reflect(toward).0, answer)
        } else {
            answer
        }
    }
}

impl<S: Simd> Gloss<S> {
    #[inline(always)]
    fn new(ggx: Ggx<S>, [head_on, edge_on]: [Vec3s<S>; 2], [of_head, of_edge]: [Floats<S>; 2]) -> Self {
        let gain = head_on * ((of_head + of_edge).recip() - 1.0) + floats(of_head.simd, 1.0);
        let ends = [head_on * gain, edge_on * gain];
        Self { ggx, ends, albedo: ends[0] * of_head + ends[1] * of_edge }
    }

    #[inline(always)]
    fn mixed(&self, other: &Self, share: Floats<S>) -> Self {
        let ends = [self.ends[0].mixed(other.ends[0], share), self.ends[1].mixed(other.ends[1], share)];
        Self { ggx: self.ggx, ends, albedo: self.albedo.mixed(other.albedo, share) }
    }

    /// Outside these lanes, the same reflectance at every angle.
    #[inline(always)]
    fn or(&self, lanes: Mask<S>, even: Vec3s<S>) -> Self {
        let ends = [Vec3s::select(lanes, self.ends[0], even), Vec3s::select(lanes, self.ends[1], even)];
        Self { ggx: self.ggx, ends, albedo: Vec3s::select(lanes, self.albedo, even) }
    }
}

/// π × the reflectance of white sheen: Estevez and Kulla's distribution of fibres, with Neubelt and Pettineo's masking.
#[inline(always)]
pub fn velvet<S: Simd>(
    roughness: Floats<S>,
    cos_halfway: Floats<S>,
    cos_view: Floats<S>,
    cos_light: Floats<S>,
) -> Floats<S> {
    let power = (roughness * roughness).max(0.01).recip();
    let fibres = (power + 2.0)
        * exp2((log2(saturate(-cos_halfway * cos_halfway + 1.0).max(1e-6)) * power * 0.5).max(-60.0));
    fibres / ((cos_light + cos_view - cos_light * cos_view) * 8.0)
}
