//! Between linear light and display values, in lanes.

use super::colour::to_linear;
use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// How a frame's values become display values.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    /// They are that already.
    Stored,
    /// By the sRGB curve.
    Linear,
    /// Times this exposure, then by Khronos's PBR Neutral curve, then by sRGB's.
    Neutral(f32),
}

impl Tone {
    pub fn exposure(self) -> f32 {
        if let Self::Neutral(exposure) = self { exposure } else { 1.0 }
    }

    /// The light that comes out as this display value, or nearly so if it is bright.
    pub fn light_shown_as(self, colour: Vec3) -> Vec3 {
        let light = colour.map(to_linear);
        let least = light.min_element().min(0.04);
        match self {
            Self::Stored => colour,
            Self::Linear => light,
            Self::Neutral(exposure) => (light + (least / 6.25).sqrt() - least) / exposure,
        }
    }

    /// For linear light. Half a step is added, since display values are rounded down to bytes.
    #[simd]
    pub fn display<S: Simd>(self, simd: S, light: Vec3s<S>) -> Vec3s<S> {
        let light =
            if let Self::Neutral(exposure) = self { neutral(light * floats(simd, exposure)) } else { light };
        encoded(light.saturate()) + floats(simd, 0.49 / 255.0)
    }
}

#[inline(always)]
fn neutral<S: Simd>(light: Vec3s<S>) -> Vec3s<S> {
    const KNEE: f32 = 0.76;
    const DESATURATION: f32 = 0.15;
    let least = light.smallest().min(0.08);
    let light = light - (least - least * least * 6.25);
    let peak = light.largest();
    let new_peak = -(peak + (1.0 - 2.0 * KNEE)).recip() * ((1.0 - KNEE) * (1.0 - KNEE)) + 1.0;
    let kept = ((peak - new_peak) * DESATURATION + 1.0).recip();
    Vec3s::select(peak.simd_lt(KNEE), light, light * (new_peak / peak * kept) + new_peak * (-kept + 1.0))
}

/// Applies the sRGB curve.
#[inline(always)]
pub fn encoded<S: Simd>(light: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(encode(light.x), encode(light.y), encode(light.z))
}

/// Undoes the sRGB curve.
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
