//! Eight 3D vectors, or RGB colours, as a structure of arrays.

use std::f32::consts::LOG2_E;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub};

use glam::{Mat3, Vec3};

use super::functions::exp2;
use super::lanes::*;

#[derive(Clone, Copy)]
pub struct Vec3s<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vec3s<S> {
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>, z: Floats<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: Vec3) -> Self {
        Self::new(floats(simd, value.x), floats(simd, value.y), floats(simd, value.z))
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, Vec3::ZERO)
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.x.simd
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[[f32; LANES]; 3]) -> Self {
        Self::load_from(simd, rows, 0)
    }

    /// Loads the vectors at `at..at + 8` from three arrays of coordinates.
    #[inline(always)]
    pub fn load_from<const N: usize>(simd: S, [x, y, z]: &[[f32; N]; 3], at: usize) -> Self {
        Self::new(load(simd, x, at), load(simd, y, at), load(simd, z, at))
    }

    /// Broadcasts the vector at `at` in three arrays of coordinates.
    #[inline(always)]
    pub fn column<const N: usize>(simd: S, [x, y, z]: &[[f32; N]; 3], at: usize) -> Self {
        Self::splat(simd, Vec3::new(x[at], y[at], z[at]))
    }

    #[inline(always)]
    pub fn store<const N: usize>(self, [x, y, z]: &mut [[f32; N]; 3], at: usize) {
        store(self.x, x, at);
        store(self.y, y, at);
        store(self.z, z, at);
    }

    #[inline(always)]
    pub fn to_arrays(self) -> [[f32; LANES]; 3] {
        [*self.x, *self.y, *self.z]
    }

    /// Packs the vectors of these lanes into the first lanes.
    #[inline(always)]
    pub fn compress(self, lanes: Mask<S>) -> Self {
        Self::new(self.x.compress(lanes), self.y.compress(lanes), self.z.compress(lanes))
    }

    /// It is fused on some SIMD levels and not on others, so use it only in conservative tests with padding.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self::new(
            self.x.mul_add(factor.x, term.x),
            self.y.mul_add(factor.y, term.y),
            self.z.mul_add(factor.z, term.z),
        )
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    /// Broadcasts one lane's vector.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self::splat(self.simd(), self.lane(lane))
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self::new(blend(mask, yes.x, no.x), blend(mask, yes.y, no.y), blend(mask, yes.z, no.z))
    }

    /// Zero outside the lanes of `mask`.
    #[inline(always)]
    pub fn only(self, mask: Mask<S>) -> Self {
        Self::new(only(mask, self.x), only(mask, self.y), only(mask, self.z))
    }

    #[inline(always)]
    pub fn dot(self, other: impl Operand<S>) -> Floats<S> {
        (self * other).sum()
    }

    #[inline(always)]
    pub fn sum(self) -> Floats<S> {
        self.x + self.y + self.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn unit(self) -> Self {
        self * self.length_squared().sqrt().recip()
    }

    /// One Newton step toward length 1, for a vector that is a unit one but for rounding errors.
    #[inline(always)]
    pub fn renormalised(self) -> Self {
        self * (self.length_squared() * -0.5 + 1.5)
    }

    /// Normalises without overflow or underflow. It gives `fallback` where the vector is zero or not finite.
    #[inline(always)]
    pub fn unit_or(self, fallback: Self) -> Self {
        let scaled = self.near_unit();
        let length_squared = scaled.length_squared();
        let has_direction = length_squared.simd_ge(1.0) & length_squared.simd_lt(16.0);
        Self::select(has_direction, scaled * length_squared.sqrt().recip(), fallback)
    }

    /// Scales exactly, by the power of two that brings the largest absolute coordinate between 1 and 2.
    #[inline(always)]
    pub fn near_unit(self) -> Self {
        let exponent = self.magnitude().bitcast::<Ints<S>>() & 0x7F80_0000;
        self * (-exponent + 0x7F00_0000).bitcast::<Floats<S>>()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline(always)]
    pub fn largest(self) -> Floats<S> {
        self.x.max(self.y).max(self.z)
    }

    #[inline(always)]
    pub fn smallest(self) -> Floats<S> {
        self.x.min(self.y).min(self.z)
    }

    /// The largest absolute coordinate.
    #[inline(always)]
    pub fn magnitude(self) -> Floats<S> {
        self.abs().largest()
    }

    #[inline(always)]
    pub fn saturate(self) -> Self {
        Self::new(saturate(self.x), saturate(self.y), saturate(self.z))
    }

    /// Negated in the lanes where `sign` has its sign bit set.
    #[inline(always)]
    pub fn times_sign_of(self, sign: Floats<S>) -> Self {
        self * floats(self.simd(), 1.0).copysign(sign)
    }

    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3) -> Self {
        Self::new(self.dot(matrix.row(0)), self.dot(matrix.row(1)), self.dot(matrix.row(2)))
    }

    /// Reflects this direction in the plane with this unit normal.
    #[inline(always)]
    pub fn reflected(self, normal: Self) -> Self {
        self - normal * (self.dot(normal) * 2.0)
    }

    /// Refracts this unit direction by Snell's law, at a normal that faces it. The mask is false under total
    /// internal reflection, and those lanes are reflected.
    ///
    /// `eta` is the index of refraction on the incident side divided by that on the transmitted side.
    #[inline(always)]
    pub fn refracted(self, normal: Self, eta: Floats<S>) -> (Self, Mask<S>) {
        let cos_i = -self.dot(normal);
        let cos2_t = -(eta * eta * (-cos_i * cos_i + 1.0)) + 1.0;
        let (is_transmitted, refracted) =
            (cos2_t.simd_ge(0.0), self * eta + normal * (eta * cos_i - cos2_t.sqrt()));
        (Self::select(is_transmitted, refracted, self.reflected(normal)), is_transmitted)
    }

    /// The Beer–Lambert transmittance exp(−`self` × `distance`). It stops at 2⁻⁴⁰, so that products stay normal
    /// floats.
    #[inline(always)]
    pub fn beer_lambert(self, distance: Floats<S>) -> Self {
        let power = self * (distance * -LOG2_E);
        Self::new(exp2(power.x.max(-40.0)), exp2(power.y.max(-40.0)), exp2(power.z.max(-40.0)))
    }

    /// From a local frame whose z axis is this unit vector to the space of that vector.
    #[inline(always)]
    pub fn around(self, axis: Self) -> Self {
        let (tangent, bitangent) = axis.tangents();
        tangent * self.x + bitangent * self.y + axis * self.z
    }

    /// Linear interpolation.
    #[inline(always)]
    pub fn mixed(self, other: Self, t: Floats<S>) -> Self {
        self + (other - self) * t
    }

    /// Completes this unit vector to an orthonormal basis (Duff et al., "Building an Orthonormal Basis, Revisited",
    /// 2017).
    #[inline(always)]
    pub fn tangents(self) -> (Self, Self) {
        let sign = floats(self.simd(), 1.0).copysign(self.z);
        let a = -(sign + self.z).recip();
        let b = self.x * self.y * a;
        (
            Self::new(sign * self.x * self.x * a + 1.0, sign * b, -sign * self.x),
            Self::new(b, sign + self.y * self.y * a, -self.y),
        )
    }
}

/// What can stand on the right of a vector in lane-wise arithmetic.
pub trait Operand<S: Simd> {
    fn widen(self, simd: S) -> Vec3s<S>;
}

impl<S: Simd> Operand<S> for Vec3s<S> {
    #[inline(always)]
    fn widen(self, _: S) -> Self {
        self
    }
}

impl<S: Simd> Operand<S> for Vec3 {
    #[inline(always)]
    fn widen(self, simd: S) -> Vec3s<S> {
        Vec3s::splat(simd, self)
    }
}

impl<S: Simd> Operand<S> for Floats<S> {
    #[inline(always)]
    fn widen(self, _: S) -> Vec3s<S> {
        Vec3s::new(self, self, self)
    }
}

macro_rules! lanewise {
    ($trait:ident, $method:ident) => {
        impl<S: Simd, T: Operand<S>> $trait<T> for Vec3s<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.widen(self.simd());
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    };
}

lanewise!(Add, add);
lanewise!(Sub, sub);
lanewise!(Mul, mul);

impl<S: Simd> AddAssign for Vec3s<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Simd, T: Operand<S>> MulAssign<T> for Vec3s<S> {
    #[inline(always)]
    fn mul_assign(&mut self, other: T) {
        *self = *self * other;
    }
}

impl<S: Simd> Neg for Vec3s<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
