//! What a frame asks of shading.

use crate::scene::{AlphaMode, Material, ScalarParam, TextureBinding, TextureSlot};
use crate::settings::Shading;
use crate::texture::TexelSpace;
use crate::visibility::RayCone;

/// What a frame's colours mean, and which arithmetic shades them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ColourPipeline {
    /// Display values, with opaque Phong materials only: RT's exact arithmetic.
    #[default]
    Classic,
    /// Display values, with fixed-function materials only: OpenGL 2's arithmetic.
    FixedFunction,
    /// Display values, shaded through the BSDF.
    Display,
    /// Linear radiance, shaded through the BSDF and then tone mapped.
    Linear,
}

impl ColourPipeline {
    #[inline(always)]
    pub fn is_linear(self) -> bool {
        self == Self::Linear
    }

    #[inline(always)]
    pub fn has_bsdf(self) -> bool {
        matches!(self, Self::Display | Self::Linear)
    }

    /// Whether materials may be masked, blended and one-sided.
    #[inline(always)]
    pub fn has_modes(self) -> bool {
        self != Self::Classic
    }

    /// Where the texture in this slot is filtered.
    #[inline(always)]
    pub fn texel_space(self, slot: TextureSlot) -> TexelSpace {
        if self.is_linear() && matches!(slot, TextureSlot::Colour(_)) {
            TexelSpace::Linear
        } else {
            TexelSpace::Stored
        }
    }
}

/// What is done about a footprint that is long and narrow, as at a grazing angle.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grazing {
    /// It is read as a square of its length, as OpenGL does by default.
    #[default]
    Blurred,
    /// It is read as a row of small squares: anisotropic filtering.
    Filtered,
    /// One such square is read, since a pixel's many samples fill the row.
    Sampled,
}

/// How much of a surface is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// Its normals, its opacity and the tint of its shadow, for which most textures need not be read.
    Outline,
}

impl Detail {
    #[inline(always)]
    pub fn needs(self, binding: &TextureBinding, material: &Material) -> bool {
        self == Self::Whole
            || matches!(binding.slot, TextureSlot::Normal { .. })
            || (binding.slot == TextureSlot::BASE && material.alpha != AlphaMode::Opaque)
            || (material[ScalarParam::Transmission] > 0.0 && binding.slot.tints_shadows())
    }

    /// Anisotropy follows the texture coordinates even where there is no texture.
    #[inline(always)]
    pub fn needs_textures(self, material: &Material) -> bool {
        material.textures.iter().any(|binding| self.needs(binding, material))
            || material[ScalarParam::Anisotropy] > 0.0
    }
}

#[derive(Clone, Copy, Default)]
pub struct ShadingOptions {
    pub pipeline: ColourPipeline,
    pub normals: Shading,
    pub wireframe: bool,
    pub shadows: bool,
    pub ray_cone: RayCone,
    /// The fraction of a pixel's width that one shaded sample stands for.
    pub sample_width: f32,
    pub grazing: Grazing,
    /// Whether rays will start from rasterized hits, whose distances are too inexact to locate them.
    pub has_inexact_hits: bool,
    /// Whether mirrors and Phong glass show other surfaces.
    pub traces_reflections: bool,
    /// Whether the direct integrator samples glowing surfaces, which it does if they are the only lights.
    pub samples_glow: bool,
    /// How far ambient occlusion reaches, or 0 if there is none.
    pub occlusion_radius: f32,
}

impl ShadingOptions {
    /// Whether the light on one smooth, opaque surface may change abruptly.
    pub fn may_shade_unevenly(&self) -> bool {
        self.shadows || self.traces_reflections || self.occlusion_radius > 0.0
    }
}
