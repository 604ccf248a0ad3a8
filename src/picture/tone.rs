//! Tone mapping and the sRGB transfer function (IEC 61966-2-1), in lanes.
//!
//! The tone mapper is Khronos PBR Neutral (2024), and its constants are that specification's. It subtracts an offset
//! for the 4% Fresnel reflection of dielectrics, leaves colours otherwise unchanged up to a peak channel `p` of `K`
//! = 0.76, and compresses a higher peak to `1 − (1 − K)² / (p + 1 − 2K)` while desaturating it.

use super::colour::to_linear;
use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// How a frame's values become display values.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    /// They are display values already.
    Stored,
    /// They are linear light, and are encoded as sRGB.
    Linear,
    /// They are multiplied by this exposure, tone mapped with PBR Neutral, and encoded as sRGB.
    Neutral(f32),
}

impl Tone {
    pub fn exposure(self) -> f32 {
        if let Self::Neutral(exposure) = self { exposure } else { 1.0 }
    }

    /// The inverse of [`display`](Self::display). It ignores the compression of highlights, so bright values are
    /// approximate.
    pub fn light_shown_as(self, colour: Vec3) -> Vec3 {
        let light = colour.map(to_linear);
        let darkest = light.min_element().min(0.04);
        match self {
            Self::Stored => colour,
            Self::Linear => light,
            Self::Neutral(exposure) => (light + (darkest / 6.25).sqrt() - darkest) / exposure,
        }
    }

    /// From linear light to display values. Just under half a step is added, since those are truncated to bytes.
    #[simd]
    pub fn display<S: Simd>(self, simd: S, light: Vec3s<S>) -> Vec3s<S> {
        let light = if let Self::Neutral(exposure) = self {
            pbr_neutral(light * floats(simd, exposure))
        } else {
            light
        };
        encoded(light.saturate()) + floats(simd, 0.49 / 255.0)
    }
}

#[inline(always)]
fn pbr_neutral<S: Simd>(light: Vec3s<S>) -> Vec3s<S> {
    const KNEE: f32 = 0.76;
    const DESATURATION: f32 = 0.15;
    let darkest = light.smallest().min(0.08);
    let light = light - (darkest - darkest * darkest * 6.25);
    let peak = light.largest();
    let new_peak = -(peak + (1.0 - 2.0 * KNEE)).recip() * ((1.0 - KNEE) * (1.0 - KNEE)) + 1.0;
    let saturation = ((peak - new_peak) * DESATURATION + 1.0).recip();
    Vec3s::select(
        peak.simd_lt(KNEE),
        light,
        light * (new_peak / peak * saturation) + new_peak * (-saturation + 1.0),
    )
}

/// Encodes linear light as sRGB.
#[inline(always)]
pub fn encoded<S: Simd>(light: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(encode(light.x), encode(light.y), encode(light.z))
}

/// Decodes sRGB to linear light.
#[inline(always)]
pub fn decoded<S: Simd>(colour: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(decode(colour.x), decode(colour.y), decode(colour.z))
}

#[inline(always)]
fn encode<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.simd_gt(0.003_130_8).select(exp2(log2(value) * (1.0 / 2.4)) * 1.055 - 0.055, value * 12.92)
}

#[inline(always)]
fn decode<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.simd_gt(0.04045).select(exp2(log2((value + 0.055) * (1.0 / 1.055)) * 2.4), value * (1.0 / 12.92))
}
