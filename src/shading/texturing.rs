//! Applying a material's textures to its parameters.

use super::context::ShadingContext;
use super::interaction::SurfaceInteraction;
use super::options::{ColourPipeline, Detail};
use super::texture_filter::TextureLookup;
use crate::geometry::{PixelFootprint, UvCoordinates};
use crate::math::lanes::*;
use crate::math::{Affine2, Vec3s};
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};
use crate::texture::TexelSpace;

/// Where eight hits lie on a surface's textures.
pub struct TextureMapping<S: Simd> {
    pub uv: UvCoordinates<S>,
    pub second_uv: Option<UvCoordinates<S>>,
    /// Toward a normal map's right and top, where the file gives tangents.
    pub tangent_frame: Option<[Vec3s<S>; 2]>,
    pub footprint: PixelFootprint<S>,
    pub lanes: Mask<S>,
}

impl<S: Simd> TextureMapping<S> {
    #[inline(always)]
    pub fn new(uv: UvCoordinates<S>, footprint: PixelFootprint<S>, lanes: Mask<S>) -> Self {
        Self { uv, second_uv: None, tangent_frame: None, footprint, lanes }
    }

    /// The surface's shading normal must still be that of its front. The clear coat's normal starts as that too.
    #[inline(always)]
    pub fn apply(
        &self,
        material: &Material,
        (shading, detail): (&ShadingContext, Detail),
        surface: &mut SurfaceInteraction<S>,
    ) {
        let (simd, pipeline, mut lookup) =
            (self.lanes.token(), shading.options.pipeline, TextureLookup::new());
        surface.clearcoat_normal = surface.shading_normal;
        if material[ScalarParam::Anisotropy] > 0.0 {
            self.lay_grain(simd, material, surface);
        }
        // A material's textures mostly have one size and one set of coordinates, and then share a lookup.
        let are_alike = |a: &TextureBinding, b: &TextureBinding| {
            (a.transform, a.uses_second_uvs) == (b.transform, b.uses_second_uvs)
                && TextureLookup::<S>::is_shared_by(&a.texture, &b.texture)
        };
        for bindings in material.textures.chunk_by(are_alike) {
            if !bindings.iter().any(|binding| detail.needs(binding, material)) {
                continue;
            }
            let mut uv = *self.second_uv.as_ref().filter(|_| bindings[0].uses_second_uvs).unwrap_or(&self.uv);
            if bindings[0].transform != Affine2::IDENTITY {
                uv = uv.transformed(&bindings[0].transform);
            }
            lookup.aim(
                simd,
                &bindings[0].texture,
                &uv,
                (&self.footprint, shading.options.grazing),
                self.lanes,
            );
            // Their cache misses then overlap.
            for binding in bindings[1..].iter().filter(|binding| detail.needs(binding, material)) {
                lookup.prefetch(simd, &binding.texture, pipeline.texel_space(binding.slot));
            }
            for binding in bindings.iter().filter(|binding| detail.needs(binding, material)) {
                self.apply_one((binding, material), shading, (&lookup, &uv), surface);
            }
        }
    }

    #[inline(always)]
    fn apply_one(
        &self,
        (binding, material): (&TextureBinding, &Material),
        shading: &ShadingContext,
        (lookup, uv): (&TextureLookup<S>, &UvCoordinates<S>),
        surface: &mut SurfaceInteraction<S>,
    ) {
        let (simd, parameters) = (self.lanes.token(), &mut surface.parameters);
        let (pipeline, budget) = (shading.options.pipeline, &shading.budget);
        let has_opacity = binding.slot == TextureSlot::BASE && material.alpha != AlphaMode::Opaque;
        let channels = match binding.slot {
            TextureSlot::Scalar { channel, .. } => channel + 1,
            TextureSlot::Occlusion { .. } => 1,
            TextureSlot::Glossiness { .. } => 4,
            _ => 3 + usize::from(has_opacity),
        };
        let texels = match (channels, pipeline.texel_space(binding.slot)) {
            (1, TexelSpace::Stored) => lookup.read::<1, false>(simd, &binding.texture, budget),
            (4, TexelSpace::Stored) => lookup.read::<4, false>(simd, &binding.texture, budget),
            (_, TexelSpace::Stored) => lookup.read::<3, false>(simd, &binding.texture, budget),
            (4, TexelSpace::Linear) => lookup.read::<4, true>(simd, &binding.texture, budget),
            (_, TexelSpace::Linear) => lookup.read::<3, true>(simd, &binding.texture, budget),
        };
        let Some((rgb, alpha)) = texels else { return };
        if has_opacity
            && matches!(material.alpha, AlphaMode::Mask(_))
            && binding.texture.sampling.cutoff.is_some()
        {
            surface.cut_out = Some((alpha, lookup.shrinkage(simd)));
        } else if has_opacity {
            parameters[ScalarParam::Opacity] *= alpha;
        }
        match binding.slot {
            TextureSlot::BASE if pipeline == ColourPipeline::FixedFunction => {
                parameters[ColourParam::Modulation] *= rgb
            }
            TextureSlot::Colour(parameter) => parameters[parameter] *= rgb,
            TextureSlot::Scalar { parameter, channel } => {
                parameters[parameter] *= [rgb.x, rgb.y, rgb.z, alpha][channel]
            }
            TextureSlot::MetallicRoughness => {
                parameters[ScalarParam::Metallic] *= rgb.z;
                parameters[ScalarParam::Roughness] *= rgb.y;
            }
            TextureSlot::Occlusion { strength } => {
                parameters[ScalarParam::Occlusion] *= (rgb.x - 1.0) * strength + 1.0
            }
            TextureSlot::Glossiness { factor } => parameters[ScalarParam::Roughness] = alpha * -factor + 1.0,
            TextureSlot::Normal { scale } => {
                surface.shading_normal = self.tilted(surface.shading_normal, uv, rgb, scale)
            }
            TextureSlot::ClearcoatNormal { scale } => {
                surface.clearcoat_normal = self.tilted(surface.clearcoat_normal, uv, rgb, scale)
            }
            TextureSlot::Anisotropy => {
                // The material's rotation has turned the grain already, so the texel's direction is taken from there.
                let [tangent, bitangent] = self.frame(surface.clearcoat_normal, &self.uv);
                let (along, across) = (parameters.grain, tangent.cross(bitangent).cross(parameters.grain));
                parameters.grain = along * (rgb.x * 2.0 - 1.0) + across * (rgb.y * 2.0 - 1.0);
                parameters[ScalarParam::Anisotropy] *= rgb.z;
            }
        }
    }

    #[inline(always)]
    fn frame(&self, normal: Vec3s<S>, uv: &UvCoordinates<S>) -> [Vec3s<S>; 2] {
        match self.tangent_frame {
            Some(frame) => frame,
            None => uv.tangent_frame(normal),
        }
    }

    #[inline(always)]
    fn tilted(&self, normal: Vec3s<S>, uv: &UvCoordinates<S>, rgb: Vec3s<S>, scale: f32) -> Vec3s<S> {
        let ([tangent, bitangent], tilt) = (self.frame(normal, uv), rgb + rgb - floats(rgb.simd(), 1.0));
        (tangent * (tilt.x * scale) + bitangent * (tilt.y * scale) + normal * tilt.z).unit_or(normal)
    }

    #[simd]
    fn lay_grain(&self, simd: S, material: &Material, surface: &mut SurfaceInteraction<S>) {
        let [tangent, bitangent] = self.frame(surface.shading_normal, &self.uv);
        let (sine, cosine) = libm::sincosf(material[ScalarParam::AnisotropyRotation]);
        surface.parameters.grain = tangent * floats(simd, cosine) + bitangent * floats(simd, sine);
    }
}
