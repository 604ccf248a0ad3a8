//! A scene's materials and lights, ready for lanes.

use super::lights::{PrefilteredEnvironment, PunctualLight};
use super::options::ShadingOptions;
use crate::budget::Budget;
use crate::geometry::UvProjection;
use crate::math::Vec3;
use crate::scene::Material;

#[derive(Clone, Default)]
pub struct ShadingContext {
    /// Those in use, with their colours in the pipeline's space.
    pub materials: Vec<Material>,
    /// For each primitive.
    pub uv_projections: Vec<UvProjection>,
    /// Those that cast no shadows come first.
    pub lights: Vec<PunctualLight>,
    /// Radiance that arrives equally from every direction.
    pub ambient: Vec3,
    pub environment: PrefilteredEnvironment,
    /// Whether any material is masked or blended, and whether shadow rays must heed that.
    pub has_alpha: bool,
    pub has_alpha_tested: bool,
    pub options: ShadingOptions,
    /// It pays for the mip levels that hits turn out to need.
    pub budget: Budget,
}

impl ShadingContext {
    /// How many of the lights cast no shadows in this frame.
    #[inline(always)]
    pub fn unshadowed_lights(&self) -> usize {
        self.lights.partition_point(|light| !(self.options.shadows && light.casts_shadows))
    }

    /// Whether shadows are on, and anything asks for them.
    #[inline(always)]
    pub(super) fn casts_shadow_rays(&self) -> bool {
        self.options.shadows
            && (!self.lights.is_empty() || self.options.occlusion_radius > 0.0 || self.options.samples_glow)
    }

    /// Whether direct lighting may take random samples: for soft shadows, ambient occlusion, glow or rough surfaces.
    pub fn takes_samples(&self) -> bool {
        let ShadingOptions { shadows, occlusion_radius, .. } = self.options;
        self.options.pipeline.is_linear()
            || occlusion_radius > 0.0
            || (shadows && self.lights.iter().any(|light| light.radius > 0.0))
    }
}
