//! RT's local terms: `diffuse × (n·l) + specular × (n·h)⁵⁰`, which are Lambert's and Blinn-Phong's.

use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::ColourParam;
use crate::shading::interaction::SurfaceInteraction;

/// What a surface sends toward the viewer of a punctual light in the unit direction `wi`.
pub trait PunctualResponse<S: Simd> {
    fn eval_punctual(&self, wi: Vec3s<S>) -> Vec3s<S>;
}

pub struct Phong<'a, S: Simd> {
    pub surface: &'a SurfaceInteraction<S>,
    /// The direction of the rays that hit it.
    pub incoming: &'a Vec3s<S>,
}

impl<S: Simd> PunctualResponse<S> for Phong<'_, S> {
    #[inline(always)]
    fn eval_punctual(&self, wi: Vec3s<S>) -> Vec3s<S> {
        let SurfaceInteraction { phong_normal, parameters, .. } = self.surface;
        let cosine = phong_normal.dot(wi);
        parameters[ColourParam::Base] * only(cosine.simd_gt(0.0), cosine)
            + parameters[ColourParam::Specular] * highlight(*phong_normal, wi - *self.incoming)
    }
}

/// The cosine between the normal and the half vector, to the 50th power. The half vector may have any length.
#[inline(always)]
fn highlight<S: Simd>(normal: Vec3s<S>, half_vector: Vec3s<S>) -> Floats<S> {
    let along = normal.dot(half_vector);
    let squared = along * along.abs() / half_vector.length_squared();
    // Below this the power is under 1e-15, and on its way to slow subnormal numbers.
    let power_2 = only(squared.simd_gt(0.25), squared);
    let power_4 = power_2 * power_2;
    let power_8 = power_4 * power_4;
    let power_16 = power_8 * power_8;
    power_16 * power_16 * (power_16 * power_2)
}
