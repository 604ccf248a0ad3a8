//! The geometry and the material at eight hits, and where new rays start from them.

use arrayvec::ArrayVec;

use super::options::ColourPipeline;
use super::parameters::Parameters;
use crate::geometry::Rays;
use crate::math::functions::schlick;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::math::{Vec3, Vec3s};
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, ShadingModel, TextureSlot};
use crate::visibility::{Hits, QUERIES};

/// As display values: a dark wire, the brightest surface that gets a light wire, and a light wire.
pub const WIRE_GREYS: [f32; 3] = [0.06, 0.3, 0.85];

const IS_PHYSICAL: i32 = 1;
const IS_VOLUME: i32 = 2;
const IS_SHADOW_CATCHER: i32 = 4;
const IS_FRONT: i32 = 8;
const HAS_NORMAL_MAP: i32 = 16;
const IS_UNLIT: i32 = 32;
/// The F0 of the clear coat, whose index of refraction glTF fixes at 1.5.
pub(super) const CLEARCOAT_F0: f32 = 0.04;

/// Lanes without a hit hold arbitrary values. All normals are unit vectors.
#[derive(Clone, Copy)]
pub struct SurfaceInteraction<S: Simd> {
    /// Drawn back along the ray by the ray offset, so that in a corner it is inside both walls.
    pub position: Vec3s<S>,
    /// It faces the ray.
    pub geometric_normal: Vec3s<S>,
    /// Interpolated and normal mapped, on the same side.
    pub shading_normal: Vec3s<S>,
    /// The one that Phong terms use: RT lights a glass mesh by its file's normal, even from behind.
    pub phong_normal: Vec3s<S>,
    /// From a flat triangle up to the curved surface that its normals describe, where the ray came from outside that.
    pub(super) terminator_offset: Option<Vec3s<S>>,
    /// How far off the surface new rays start.
    pub(super) ray_offset: Floats<S>,
    /// With their textures applied.
    pub parameters: Parameters<S>,
    /// The shading normal with the coat's own map. The classic pipeline sets neither this nor the flags.
    pub clearcoat_normal: Vec3s<S>,
    /// Until the modes are applied: a cut-out texture's alpha, and how far that is a share of texels, not one texel's.
    pub(super) cut_out: Option<(Floats<S>, Floats<S>)>,
    flags: Ints<S>,
}

impl<S: Simd> SurfaceInteraction<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = Vec3s::zero(simd);
        Self {
            position: zero,
            geometric_normal: zero,
            shading_normal: zero,
            phong_normal: zero,
            terminator_offset: None,
            ray_offset: zero.x,
            parameters: Parameters::zero(simd),
            clearcoat_normal: zero,
            cut_out: None,
            flags: ints(simd, 0),
        }
    }

    /// Applies the material's modes, once its textures have been applied. `facing` is positive where the rays,
    /// which go in the direction `incoming`, meet its front.
    #[inline(always)]
    pub(super) fn apply_modes(
        &mut self,
        material: &Material,
        clearcoat_normal: Vec3s<S>,
        (incoming, facing): (Vec3s<S>, Floats<S>),
    ) {
        let (simd, parameters, is_front) = (facing.simd, &mut self.parameters, facing.simd_ge(0.0));
        let (one, opacity) = (floats(simd, 1.0), parameters[ScalarParam::Opacity]);
        parameters[ScalarParam::Opacity] = match material.alpha {
            AlphaMode::Opaque => one,
            AlphaMode::Mask(cutoff) => match self.cut_out.take() {
                None => only(opacity.simd_ge(cutoff), one),
                Some((alpha, shrinkage)) => {
                    let sharp = only((opacity * alpha).simd_ge(cutoff), one);
                    saturate(sharp + (only(opacity.simd_ge(cutoff), alpha) - sharp) * shrinkage)
                }
            },
            AlphaMode::Blend => saturate(opacity),
        };
        if material.model == ShadingModel::Unlit {
            parameters[ColourParam::Emission] =
                std::mem::replace(&mut parameters[ColourParam::Base], Vec3s::zero(simd));
            for parameter in [ScalarParam::Metallic, ScalarParam::Specular, ScalarParam::Clearcoat] {
                parameters[parameter] = floats(simd, 0.0);
            }
        } else if material.is_one_sided {
            parameters[ColourParam::Emission] = parameters[ColourParam::Emission].only(is_front);
        }
        if material[ScalarParam::Clearcoat] > 0.0 {
            let fresnel = schlick(floats(simd, CLEARCOAT_F0), -incoming.dot(clearcoat_normal));
            let left = -parameters[ScalarParam::Clearcoat] * fresnel + 1.0;
            parameters[ColourParam::Emission] *= left;
        }
        let is_normal_map =
            |slot| matches!(slot, TextureSlot::Normal { .. } | TextureSlot::ClearcoatNormal { .. });
        let has_bumps = material.pattern.as_ref().is_some_and(|own| own.pattern.bump != 0.0);
        let flags =
            (i32::from(has_bumps || material.textures.iter().any(|binding| is_normal_map(binding.slot)))
                * HAS_NORMAL_MAP)
                | (i32::from(material.is_physical()) * IS_PHYSICAL)
                | (i32::from(material.model == ShadingModel::Unlit) * IS_UNLIT)
                | (i32::from(material.is_volume) * IS_VOLUME)
                | (i32::from(material.model == ShadingModel::ShadowCatcher) * IS_SHADOW_CATCHER);
        (self.clearcoat_normal, self.flags) = (clearcoat_normal, is_front.to_vector() & IS_FRONT | flags);
    }

    /// Covers this fraction with a wireframe's line, which is dark on light colours and light on dark ones.
    #[inline(always)]
    pub(super) fn draw_wire(&mut self, coverage: Floats<S>, pipeline: ColourPipeline) {
        let (simd, parameters, left) = (coverage.simd, &mut self.parameters, -coverage + 1.0);
        let [dark, middle, light] = if pipeline.is_linear() { [0.005, 0.07, 0.7] } else { WIRE_GREYS };
        let is_light =
            (parameters[ColourParam::Base] + parameters[ColourParam::Emission]).largest().simd_gt(middle);
        let wire = Vec3s::splat(simd, Vec3::ONE) * is_light.select(floats(simd, dark), floats(simd, light));
        parameters[ColourParam::Emission] = parameters[ColourParam::Emission] * left + wire * coverage;
        parameters[ColourParam::Base] *= left;
        parameters[ColourParam::Specular] *= left;
        parameters[ScalarParam::Reflect] *= left;
        parameters[ScalarParam::Refract] *= left;
    }

    /// Takes another's values in these lanes.
    #[inline(always)]
    pub(super) fn merge(&mut self, lanes: Mask<S>, other: &Self, pipeline: ColourPipeline) {
        let zero = Vec3s::zero(lanes.token());
        if self.terminator_offset.is_some() || other.terminator_offset.is_some() {
            let (new, old) =
                (other.terminator_offset.unwrap_or(zero), self.terminator_offset.unwrap_or(zero));
            self.terminator_offset = Some(Vec3s::select(lanes, new, old));
        }
        self.position = Vec3s::select(lanes, other.position, self.position);
        self.geometric_normal = Vec3s::select(lanes, other.geometric_normal, self.geometric_normal);
        self.shading_normal = Vec3s::select(lanes, other.shading_normal, self.shading_normal);
        self.phong_normal = Vec3s::select(lanes, other.phong_normal, self.phong_normal);
        self.ray_offset = blend(lanes, other.ray_offset, self.ray_offset);
        self.parameters.merge(lanes, &other.parameters, pipeline);
        if pipeline.has_modes() {
            self.clearcoat_normal = Vec3s::select(lanes, other.clearcoat_normal, self.clearcoat_normal);
            self.flags = lanes.select(other.flags, self.flags);
        }
    }

    #[inline(always)]
    pub fn emission(&self) -> Vec3s<S> {
        self.parameters[ColourParam::Emission]
    }

    #[inline(always)]
    pub fn opacity(&self) -> Floats<S> {
        self.parameters[ScalarParam::Opacity]
    }

    /// Where the material is not a Phong one.
    #[inline(always)]
    pub fn is_physical(&self) -> Mask<S> {
        self.has(IS_PHYSICAL)
    }

    #[inline(always)]
    pub fn is_volume(&self) -> Mask<S> {
        self.has(IS_VOLUME)
    }

    #[inline(always)]
    pub fn is_shadow_catcher(&self) -> Mask<S> {
        self.has(IS_SHADOW_CATCHER)
    }

    #[inline(always)]
    pub fn is_unlit(&self) -> Mask<S> {
        self.has(IS_UNLIT)
    }

    #[inline(always)]
    pub fn has_normal_map(&self) -> Mask<S> {
        self.has(HAS_NORMAL_MAP)
    }

    /// For a physical material, the fraction of a shadow ray that crosses it here, after going so far since the last
    /// surface. See [`Material::transmittance`].
    #[inline(always)]
    pub(super) fn transmittance(&self, distance: Floats<S>) -> Vec3s<S> {
        let (parameters, ior) = (&self.parameters, self.parameters[ScalarParam::Ior]);
        let root_of_f0 = (ior - 1.0) / (ior + 1.0);
        let dielectric = parameters[ScalarParam::Transmission] * (-parameters[ScalarParam::Metallic] + 1.0);
        let inside = only(self.is_volume() & !self.is_front(), distance);
        parameters[ColourParam::Base]
            * parameters[ColourParam::Absorption].beer_lambert(inside)
            * (dielectric * (-root_of_f0 * root_of_f0 * parameters[ScalarParam::Specular] + 1.0))
    }

    /// Where the ray came from outside.
    #[inline(always)]
    pub fn is_front(&self) -> Mask<S> {
        self.has(IS_FRONT)
    }

    #[inline(always)]
    fn has(&self, flag: i32) -> Mask<S> {
        (self.flags & flag).simd_eq(flag)
    }

    /// The normal to reflect rays in. Near a smooth mesh's silhouette, the shading normal would send them into the surface.
    #[inline(always)]
    pub fn mirror_normal(&self, incoming: Vec3s<S>) -> Vec3s<S> {
        let leaves = incoming.reflected(self.shading_normal).dot(self.geometric_normal).simd_gt(0.0);
        Vec3s::select(leaves, self.shading_normal, self.geometric_normal)
    }

    /// Rays that leave the surface in this direction.
    #[inline(always)]
    pub fn spawn_rays(&self, direction: Vec3s<S>) -> Rays<S> {
        // Rounding errors must not grow bounce by bounce.
        let direction = direction.renormalised();
        Rays { origin: self.origin_toward(direction), direction }
    }

    /// The rays that hit it, going on from its far side.
    #[inline(always)]
    pub fn continue_rays(&self, rays: &Rays<S>) -> Rays<S> {
        Rays { origin: self.origin_toward(rays.direction), direction: rays.direction }
    }

    /// Where a ray in this direction starts: clear of the surface, on the side that it leaves by.
    #[inline(always)]
    pub fn origin_toward(&self, direction: Vec3s<S>) -> Vec3s<S> {
        self.off_surface(self.geometric_normal.dot(direction).simd_gt(0.0))
    }

    /// Where a shadow ray starts. Under grazing light that is on the curved surface which a coarse mesh stands for, or
    /// else its triangles would shadow each other in steps.
    #[inline(always)]
    pub fn shadow_origin(&self, wi: Vec3s<S>) -> Vec3s<S> {
        let cosine = self.geometric_normal.dot(wi);
        let Some(offset) = self.terminator_offset else { return self.off_surface(cosine.simd_gt(0.0)) };
        let is_lifted = self.shading_normal.dot(wi).simd_gt(0.0) & offset.magnitude().simd_gt(0.0);
        self.off_surface(cosine.simd_gt(0.0) | is_lifted)
            + offset * only(is_lifted, saturate(cosine * -3.0 + 1.5))
    }

    #[inline(always)]
    fn off_surface(&self, near_side: Mask<S>) -> Vec3s<S> {
        // The far side needs twice as much, because the position was drawn back.
        self.position + self.geometric_normal * near_side.select(self.ray_offset, self.ray_offset * -2.0)
    }
}

/// Eight rays on their way through shading.
#[derive(Clone, Copy)]
pub struct HitGroup<S: Simd> {
    pub rays: Rays<S>,
    pub hits: Hits<S>,
    /// If a rough surface has scattered the rays, the angles by which their cones have widened.
    pub spread: Option<Floats<S>>,
    pub sampler: Sampler<S>,
    /// Which of a batch's samples each ray belongs to.
    pub slots: Ints<S>,
    /// The results: what each ray adds to its sample's colour, and to the fraction of it that is not background.
    pub radiance: Vec3s<S>,
    pub coverage: Floats<S>,
    pub surface: SurfaceInteraction<S>,
}

/// Room for [`QUERIES`] groups. They are large, so each is made only when it is first needed, and is then kept.
pub struct HitGroups<S: Simd>(ArrayVec<HitGroup<S>, QUERIES>);

impl<S: Simd> HitGroups<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// They hold whatever they did before.
    #[inline(always)]
    pub fn first(&mut self, simd: S, count: usize) -> &mut [HitGroup<S>] {
        while self.0.len() < count {
            let (zero, index) = (Vec3s::zero(simd), ints(simd, 0));
            self.0.push(HitGroup {
                rays: Rays { origin: zero, direction: zero },
                hits: Hits::none(zero.x),
                spread: None,
                sampler: Sampler { x: index, y: index, index, seed: 0 },
                slots: index,
                radiance: zero,
                coverage: zero.x,
                surface: SurfaceInteraction::blank(simd),
            });
        }
        &mut self.0[..count]
    }
}
