//! Applying a material's textures to its parameters.

use super::interaction::SurfaceInteraction;
use super::options::ColourPipeline;
use super::texture_filter::TextureLookup;
use crate::geometry::{PixelFootprint, UvCoordinates};
use crate::math::lanes::*;
use crate::math::{Affine2, Vec3s};
use crate::scene::{AlphaMode, Material, ScalarParam, TexelSpace, TextureBinding, TextureSlot};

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
    /// The surface's shading normal must still be that of its front.
    #[inline(always)]
    pub fn apply(&self, material: &Material, pipeline: ColourPipeline, surface: &mut SurfaceInteraction<S>) {
        let (simd, parameters) = (self.lanes.token(), &mut surface.parameters);
        let (mut lookup, mut uv, mut last) = (TextureLookup::new(), self.uv, None::<&TextureBinding>);
        for binding in &*material.textures {
            // A material's textures mostly have one size and one set of coordinates.
            let is_aimed = last.replace(binding).is_some_and(|last| {
                (last.transform, last.uses_second_uvs) == (binding.transform, binding.uses_second_uvs)
                    && TextureLookup::<S>::is_shared_by(&last.texture, &binding.texture)
            });
            if !is_aimed {
                uv = *self.second_uv.as_ref().filter(|_| binding.uses_second_uvs).unwrap_or(&self.uv);
                if binding.transform != Affine2::IDENTITY {
                    uv = uv.transformed(&binding.transform);
                }
                lookup.aim(simd, &binding.texture, &uv, &self.footprint, self.lanes);
            }
            let has_opacity = binding.slot == TextureSlot::BASE && material.alpha != AlphaMode::Opaque;
            let needs_alpha = has_opacity || matches!(binding.slot, TextureSlot::Scalar { channel: 3, .. });
            let (rgb, alpha) = match (needs_alpha, pipeline.texel_space(binding.slot)) {
                (false, TexelSpace::Stored) => lookup.read::<false, false>(simd, &binding.texture),
                (true, TexelSpace::Stored) => lookup.read::<true, false>(simd, &binding.texture),
                (false, TexelSpace::Linear) => lookup.read::<false, true>(simd, &binding.texture),
                (true, TexelSpace::Linear) => lookup.read::<true, true>(simd, &binding.texture),
            };
            if has_opacity {
                parameters[ScalarParam::Opacity] *= alpha;
            }
            match binding.slot {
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
                TextureSlot::Normal { scale } => {
                    let normal = surface.shading_normal;
                    let [tangent, bitangent] = match self.tangent_frame {
                        Some(frame) => frame,
                        None => uv.tangent_frame(normal),
                    };
                    let tilt = rgb + rgb - floats(simd, 1.0);
                    surface.shading_normal =
                        (tangent * (tilt.x * scale) + bitangent * (tilt.y * scale) + normal * tilt.z)
                            .unit_or(normal);
                }
            }
        }
    }
}
