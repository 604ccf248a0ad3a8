//! What a frame asks of shading.

use crate::scene::{TexelSpace, TextureSlot};
use crate::settings::Shading;
use crate::visibility::RayCone;

/// What a frame's colours mean, and which arithmetic shades them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ColourPipeline {
    /// Display values, with opaque Phong materials only: RT's exact arithmetic.
    #[default]
    Classic,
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

#[derive(Clone, Copy, Default)]
pub struct ShadingOptions {
    pub pipeline: ColourPipeline,
    pub normals: Shading,
    pub wireframe: bool,
    pub shadows: bool,
    pub ray_cone: RayCone,
    /// The fraction of a pixel's width that one shaded sample stands for.
    pub sample_width: f32,
    /// Whether rays will start from rasterized hits, whose distances are too rough to locate them.
    pub has_rough_hits: bool,
    /// Whether mirrors and Phong glass show other surfaces.
    pub traces_reflections: bool,
    /// How far ambient occlusion reaches, or 0 if there is none.
    pub occlusion_radius: f32,
    /// The same on a shadow catcher.
    pub ground_radius: f32,
}
