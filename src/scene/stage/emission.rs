//! The light that a 2D light casts on the floor, before shadows.
//!
//! With `l` the vector from a point of the floor up to the light, `d` its length and `n` the point's unit normal:
//!
//! ```text
//! irradiance = max(0, n·l / d) × smoothstep(cone) / max(1, constant + linear × d + quadratic × d²)
//! ```
//!
//! That is Lambert's cosine law with the attenuation of fixed-function OpenGL, per unit of the light's colour. The cone
//! is measured in the plane of the floor, where `smoothstep` is 3t² − 2t³ of the cosine to its axis.
//!
//! The formula is written once for the renderer's `f32` lanes and for the `f64` of `Sightlines`. The GPU's copy is in
//! `engines/gpu/shaders/stage_lighting.wgsl`.

use std::ops::{Add, Div, Mul, Sub};

use crate::math::lanes::*;

/// The terms of the formula, in stage units.
#[derive(Clone, Copy, Default)]
pub struct Emission<T> {
    pub height: T,
    /// The distance across the floor beyond which the irradiance is 0.
    pub range: T,
    /// The constant, linear and quadratic attenuation.
    pub falloff: [T; 3],
    pub cone: Option<Cone<T>>,
}

#[derive(Clone, Copy, Default)]
pub struct Cone<T> {
    /// A unit vector.
    pub axis: [T; 2],
    pub cos_outer: T,
    /// 1 / (cosine of the inner angle − cosine of the outer angle).
    pub sharpness: T,
}

impl Emission<f64> {
    /// The caps keep the attenuation finite in `f32`, and the cone's fade no finer than an `f32` cosine resolves.
    pub fn as_f32(&self) -> Emission<f32> {
        Emission {
            height: self.height as f32,
            range: self.range as f32,
            falloff: self.falloff.map(|term| term.min(1e20) as f32),
            cone: self.cone.map(|cone| Cone {
                axis: cone.axis.map(|value| value as f32),
                cos_outer: cone.cos_outer as f32,
                sharpness: cone.sharpness.min(1e7) as f32,
            }),
        }
    }
}

impl<T: Copy + From<f32> + Mul<Output = T>> Emission<T> {
    /// The irradiance at `(x, y)`, measured from the point below the light, which is `z` higher.
    #[inline(always)]
    pub fn irradiance<R: Real<T>>(&self, [x, y, z]: [R; 3], [normal_x, normal_y, normal_z]: [R; 3]) -> R {
        let ([constant, linear, quadratic], planar_squared) = (self.falloff, x * x + y * y);
        let squared = planar_squared + z * z;
        let n_dot_l = normal_z * z - normal_x * x - normal_y * y;
        let distance = squared.root();
        let attenuation = (squared * quadratic + distance * linear + constant).at_least_one();
        let mut irradiance = n_dot_l / (distance * attenuation);
        if let Some(cone) = &self.cone {
            let cosine = (x * cone.axis[0] + y * cone.axis[1]) / planar_squared.root();
            let t = ((cosine - cone.cos_outer) * cone.sharpness).saturated();
            irradiance = irradiance * (t * t * (t * T::from(-2.0) + T::from(3.0)));
        }
        irradiance.where_lit(n_dot_l, planar_squared, self.range * self.range)
    }
}

/// One number or a vector of lanes, whose scalar type is `T`.
pub trait Real<T>:
    Copy
    + Add<Self, Output = Self>
    + Sub<Self, Output = Self>
    + Mul<Self, Output = Self>
    + Div<Self, Output = Self>
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
{
    fn root(self) -> Self;
    fn at_least_one(self) -> Self;
    /// Clamped to 0–1.
    fn saturated(self) -> Self;
    /// Itself where the point faces the light and is in range, and 0 elsewhere.
    fn where_lit(self, n_dot_l: Self, planar_squared: Self, range_squared: T) -> Self;
}

impl Real<f64> for f64 {
    fn root(self) -> Self {
        self.sqrt()
    }

    fn at_least_one(self) -> Self {
        self.max(1.0)
    }

    fn saturated(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    fn where_lit(self, n_dot_l: Self, planar_squared: Self, range_squared: f64) -> Self {
        if n_dot_l > 0.0 && planar_squared < range_squared { self } else { 0.0 }
    }
}

impl<S: Simd> Real<f32> for Floats<S> {
    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn at_least_one(self) -> Self {
        self.max(1.0)
    }

    #[inline(always)]
    fn saturated(self) -> Self {
        saturate(self)
    }

    #[inline(always)]
    fn where_lit(self, n_dot_l: Self, planar_squared: Self, range_squared: f32) -> Self {
        only(n_dot_l.simd_gt(0.0) & planar_squared.simd_lt(range_squared), self)
    }
}
