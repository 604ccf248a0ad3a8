//! The curves that bring any amount of light into a display's range. All take and give linear sRGB.

use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;
use crate::math::{Mat3, Vec3, Vec3s};

/// How light that is brighter than white is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMap {
    /// Khronos PBR Neutral, which keeps a product's colours true.
    Neutral,
    /// The ACES filmic look, with strong contrast.
    Aces,
    /// AgX, in which bright colours fade gently to white.
    Agx,
    /// None: what is brighter than white is cut off.
    Linear,
}

/// Stephen Hill's fit to the ACES reference and sRGB output transforms: a ratio of quadratics, between two matrices.
/// glTF viewers brighten by the gain first.
const ACES_GAIN: f32 = 1.0 / 0.6;
const ACES_ABOVE: [f32; 3] = [1.0, 0.024_578_6, -0.000_090_537];
const ACES_BELOW: [f32; 3] = [0.983_729, 0.432_951, 0.238_081];
const ACES_IN: Mat3 =
    Mat3::from_cols_array(&[0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777]);
const ACES_OUT: Mat3 = Mat3::from_cols_array(&[
    1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602,
]);

/// Troy Sobotka's AgX mixes the channels, and takes this range of stops through an S-curve to values of gamma 2.2. The
/// polynomial is Benjamin Wrensch's fit to the curve.
const AGX_STOPS: [f32; 2] = [-12.47393, 4.026069];
const AGX_CURVE: [f32; 7] = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232];
const AGX_GAMMA: f32 = 2.2;
const AGX_IN: Mat3 = Mat3::from_cols_array(&[
    0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143,
]);
const AGX_OUT: Mat3 = Mat3::from_cols_array(&[
    1.196879, -0.052897, -0.052972, -0.098021, 1.151903, -0.098043, -0.09903, -0.098961, 1.151074,
]);

/// The filmic curves reach white only at some twenty times its light, and a background so bright would bleach glass.
const BRIGHTEST_UNDONE: f32 = 2.0;

impl ToneMap {
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, simd: S, light: Vec3s<S>) -> Vec3s<S> {
        match self {
            Self::Neutral => pbr_neutral(light),
            Self::Aces => aces(simd, light),
            Self::Agx => agx(simd, light),
            Self::Linear => light,
        }
    }

    /// The light that is shown as this, unless that is nearly white. For PBR Neutral it ignores the compression of highlights.
    pub(super) fn undo(self, shown: Vec3) -> Vec3 {
        let light = match self {
            Self::Neutral => {
                let darkest = shown.min_element().min(0.04);
                shown + (darkest / 6.25).sqrt() - darkest
            }
            Self::Aces => {
                let curve = |x: f32| polynomial(&ACES_ABOVE, x) / polynomial(&ACES_BELOW, x);
                ACES_IN.inverse() * (ACES_OUT.inverse() * shown).map(|y| bisected(curve, y, 32.0)) / ACES_GAIN
            }
            Self::Agx => {
                let [low, high] = AGX_STOPS;
                let encoded = AGX_IN * shown.map(|value| libm::powf(value, AGX_GAMMA.recip()));
                let place = encoded.map(|y| bisected(|x| polynomial(&AGX_CURVE, x), y, 1.0));
                AGX_OUT * place.map(|place| libm::exp2f(low + place * (high - low)))
            }
            Self::Linear => shown,
        };
        light.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST_UNDONE))
    }
}

/// Where between 0 and `most` a rising curve reaches the value.
fn bisected(curve: impl Fn(f32) -> f32, value: f32, most: f32) -> f32 {
    let halve =
        |(low, step): (f32, f32), _| (if curve(low + step) < value { low + step } else { low }, step / 2.0);
    (0..24).fold((0.0, most / 2.0), halve).0
}

/// The coefficients go from the highest power down.
fn polynomial(coefficients: &[f32], x: f32) -> f32 {
    coefficients.iter().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

#[inline(always)]
fn polynomials<S: Simd>(coefficients: &[f32], x: Floats<S>) -> Floats<S> {
    let mut sum = floats(x.simd, 0.0);
    for &coefficient in coefficients {
        sum = sum * x + coefficient;
    }
    sum
}

#[simd]
fn aces<S: Simd>(simd: S, light: Vec3s<S>) -> Vec3s<S> {
    let mut wide = (light * floats(simd, ACES_GAIN)).transformed(&ACES_IN);
    for value in [&mut wide.x, &mut wide.y, &mut wide.z] {
        let bounded = value.min(1e6);
        *value = polynomials(&ACES_ABOVE, bounded) / polynomials(&ACES_BELOW, bounded);
    }
    wide.transformed(&ACES_OUT)
}

#[simd]
fn agx<S: Simd>(_simd: S, light: Vec3s<S>) -> Vec3s<S> {
    let ([low, high], mut mixed) = (AGX_STOPS, light.transformed(&AGX_IN));
    for value in [&mut mixed.x, &mut mixed.y, &mut mixed.z] {
        *value = polynomials(&AGX_CURVE, saturate((log2(value.max(1e-9)) - low) / (high - low)));
    }
    let mut shown = mixed.transformed(&AGX_OUT);
    for value in [&mut shown.x, &mut shown.y, &mut shown.z] {
        *value = exp2(log2(value.max(1e-9)) * AGX_GAMMA);
    }
    shown
}

/// The constants are those of the specification (2024). It subtracts an offset for the 4% Fresnel reflection of dielectrics,
/// leaves colours otherwise unchanged up to a peak channel `p` of `K` = 0.76, and compresses a higher peak to
/// `1 − (1 − K)² / (p + 1 − 2K)` while desaturating it.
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
