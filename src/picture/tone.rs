//! From light to display values: exposure, a tone map, and the sRGB transfer function (IEC 61966-2-1), in lanes.

use super::canvas::HALF_STEP;
use super::colour::to_linear;
use super::tone_map::ToneMap;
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
    /// They are multiplied by this exposure, tone mapped, and encoded as sRGB.
    Mapped(ToneMap, f32),
}

impl Tone {
    pub fn exposure(self) -> f32 {
        if let Self::Mapped(_, exposure) = self { exposure } else { 1.0 }
    }

    /// The inverse of [`display`](Self::display). It is approximate for bright values.
    pub fn light_shown_as(self, colour: Vec3) -> Vec3 {
        let light = colour.map(to_linear);
        match self {
            Self::Stored => colour,
            Self::Linear => light,
            Self::Mapped(map, exposure) => map.undo(light) / exposure,
        }
    }

    /// From linear light to display values. Just under half a step is added, since those are truncated to bytes.
    #[simd]
    pub fn display<S: Simd>(self, simd: S, light: Vec3s<S>) -> Vec3s<S> {
        let light = if let Self::Mapped(map, exposure) = self {
            map.apply(simd, light * floats(simd, exposure))
        } else {
            light
        };
        encoded(light.saturate()) + floats(simd, HALF_STEP)
    }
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

/// Up to white the curve is a polynomial in the fourth root, which is quicker than the power and within 0.00002 of it.
#[inline(always)]
fn encode<S: Simd>(value: Floats<S>) -> Floats<S> {
    let (root, is_over_white) = (value.sqrt().sqrt(), value.simd_gt(1.0));
    let upper = (root * -0.062_754_88 + 0.272_752_24) * root - 0.557_555_6;
    let mut curve = ((upper * root + 1.244_214) * root + 0.164_974) * root - 0.061_629_7;
    if is_over_white.any_true() {
        curve = is_over_white.select(exp2(log2(value) * (1.0 / 2.4)) * 1.055 - 0.055, curve);
    }
    value.simd_gt(0.003_130_8).select(curve, value * 12.92)
}

#[inline(always)]
fn decode<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.simd_gt(0.04045).select(exp2(log2((value + 0.055) * (1.0 / 1.055)) * 2.4), value * (1.0 / 12.92))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, dispatch};

    #[test]
    fn encoding_follows_the_standard_curve() {
        for step in 0..=20_000 {
            let light = (step as f32 / 4000.0).powi(3);
            let value = dispatch!(Level::new(), simd => encode(floats(simd, light))[0]);
            let right =
                if light > 0.003_130_8 { 1.055 * light.powf(1.0 / 2.4) - 0.055 } else { 12.92 * light };
            assert!((value - right).abs() < 2e-5 * right.max(1.0), "{light}: {value}");
        }
    }
}
