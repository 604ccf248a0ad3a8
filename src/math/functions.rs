//! Elementary functions in lanes. They are plain arithmetic, so every target gets the same bits.
//!
//! The transcendental ones reduce their argument to a small range, and evaluate a truncated Taylor series there by
//! Horner's rule. Angles are in turns, of 2π radians each.

use std::f32::consts::{LN_2, LOG2_E, SQRT_2, TAU};

use super::lanes::*;

/// sin(2π × turns) for turns in 0..=1.25, within 1e-5. The series runs to x⁹, over ±π/2.
#[inline(always)]
pub fn sine_of_turns<S: Simd>(turns: Floats<S>) -> Floats<S> {
    let centred = turns - only(turns.simd_gt(0.5), floats(turns.simd, 1.0));
    let quarter = centred.abs().min(-centred.abs() + 0.5).copysign(centred);
    let x = quarter * TAU;
    let square = x * x;
    let series = ((square * (1.0 / 362_880.0) - 1.0 / 5040.0) * square + 1.0 / 120.0) * square - 1.0 / 6.0;
    x + x * square * series
}

/// atan2(y, x) in turns, from −½ to ½, within 1e-6. It is 0 at the origin.
#[inline(always)]
pub fn turns_of<S: Simd>(x: Floats<S>, y: Floats<S>) -> Floats<S> {
    let (abs_x, abs_y) = (x.abs(), y.abs());
    let (smaller, larger) = (abs_x.min(abs_y), abs_x.max(abs_y).max(f32::MIN_POSITIVE));
    // atan(s) = π/4 + atan((s − 1) / (s + 1)) keeps the series' argument under tan 22.5° = √2 − 1.
    let is_steep = smaller.simd_gt(larger * (SQRT_2 - 1.0));
    let t = (smaller - only(is_steep, larger)) / (larger + only(is_steep, smaller));
    let square = t * t;
    let series =
        (((square * (-1.0 / 11.0) + 1.0 / 9.0) * square - 1.0 / 7.0) * square + 0.2) * square - 1.0 / 3.0;
    let turns = (t + t * square * series) * TAU.recip() + only(is_steep, floats(x.simd, 0.125));
    let turns = abs_y.simd_gt(abs_x).select(-turns + 0.25, turns);
    x.simd_lt(0.0).select(-turns + 0.5, turns).copysign(y)
}

/// The logarithm to base 2 of a positive, normal number, within 1e-5.
///
/// For a mantissa m from √½ to √2, ln m = 2 atanh((m − 1) / (m + 1)).
#[inline(always)]
pub fn log2<S: Simd>(value: Floats<S>) -> Floats<S> {
    let bits: Ints<S> = value.bitcast();
    let exponent = (bits - (SQRT_2 / 2.0).to_bits().cast_signed()) >> 23;
    let mantissa: Floats<S> = (bits - (exponent << 23)).bitcast();
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let square = t * t;
    exponent.to_float::<Floats<S>>() + t * ((square * 0.2 + 1.0 / 3.0) * square + 1.0) * (2.0 * LOG2_E)
}

/// A number from 0 to 1, to a power that is not negative. A result under 1e-9 is 0, which keeps subnormal numbers away.
#[inline(always)]
pub fn power<S: Simd>(base: Floats<S>, exponent: Floats<S>) -> Floats<S> {
    let logarithm = log2(base) * exponent;
    only(base.simd_gt(f32::MIN_POSITIVE) & logarithm.simd_gt(-30.0), exp2(logarithm.max(-31.0)))
}

/// 2 to a power, with a relative error under 3e-7. Powers under −126, and NaN, count as −126.
#[inline(always)]
pub fn exp2<S: Simd>(power: Floats<S>) -> Floats<S> {
    let power = power.simd_gt(-126.0).select(power, floats(power.simd, -126.0)).min(127.0);
    let exponent = (power + 0.5).floor();
    let x = (power - exponent) * LN_2;
    let series =
        (((((x * (1.0 / 720.0) + 1.0 / 120.0) * x + 1.0 / 24.0) * x + 1.0 / 6.0) * x + 0.5) * x + 1.0) * x
            + 1.0;
    series * ((exponent.to_int::<Ints<S>>() + 127) << 23).bitcast::<Floats<S>>()
}

/// It eases from 0 to 1 as the fraction does, and stays there beyond.
#[inline(always)]
pub fn smoothstep<S: Simd>(fraction: Floats<S>) -> Floats<S> {
    let fraction = saturate(fraction);
    fraction * fraction * (fraction * -2.0 + 3.0)
}

/// Schlick's Fresnel reflectance, for an F90 of 1.
#[inline(always)]
pub fn schlick<S: Simd>(f0: Floats<S>, cosine: Floats<S>) -> Floats<S> {
    f0 + (-f0 + 1.0) * schlick_weight(cosine)
}

/// (1 − cos θ)⁵, the weight of F90 against F0 in Schlick's approximation of the Fresnel term (1994).
#[inline(always)]
pub fn schlick_weight<S: Simd>(cosine: Floats<S>) -> Floats<S> {
    let rest = saturate(-cosine + 1.0);
    rest * rest * (rest * rest) * rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, dispatch};

    #[test]
    fn the_sine_agrees_with_the_standard_one() {
        for step in 0..=1250 {
            let turns = step as f32 / 1000.0;
            let sine = dispatch!(Level::new(), simd => sine_of_turns(floats(simd, turns))[0]);
            assert!((sine - (turns * TAU).sin()).abs() < 1e-5, "{turns}");
        }
    }

    #[test]
    fn angles_agree_with_the_standard_ones() {
        for step in -499..500 {
            let (y, x) = (step as f32 / 1000.0 * TAU).sin_cos();
            let turns =
                dispatch!(Level::new(), simd => turns_of(floats(simd, 3.0 * x), floats(simd, 3.0 * y))[0]);
            assert!((turns - step as f32 / 1000.0).abs() < 1e-6, "{step}");
        }
    }

    #[test]
    fn logarithms_and_powers_agree_with_the_standard_ones() {
        for step in -2000..2000 {
            let value = (step as f32 / 100.0).exp2();
            let logarithm = dispatch!(Level::new(), simd => log2(floats(simd, value))[0]);
            assert!((logarithm - value.log2()).abs() < 1e-5, "{value}");
            let power = dispatch!(Level::new(), simd => exp2(floats(simd, step as f32 / 100.0))[0]);
            assert!((power / value - 1.0).abs() < 5e-7, "{value}");
        }
    }
}
