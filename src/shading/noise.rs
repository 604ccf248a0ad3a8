//! Gradient noise (Perlin, "Improving Noise", 2002), with gradients from a hash.

use crate::math::lanes::*;
use crate::math::sampling::mix;
use crate::math::{Mat3, Vec3, Vec3s};

/// From one octave to the next. It turns as it doubles, so that no two lattices line up.
const NEXT_OCTAVE: Mat3 = Mat3::from_cols_array(&[0.0, 1.6, 1.2, -1.6, 0.72, -0.96, -1.2, -0.96, 1.28]);

/// A sum of octaves, mostly within ±½. Those that a footprint of this width would blur are left out.
#[simd]
pub fn fractal<S: Simd>(simd: S, mut points: Vec3s<S>, mut width: Floats<S>, octaves: u32) -> Floats<S> {
    let (mut sum, mut amplitude) = (floats(simd, 0.0), 1.0);
    for _ in 0..octaves {
        let weight = saturate(width * -2.5 + 1.75);
        if !weight.simd_gt(0.0).any_true() {
            break;
        }
        points = points.transformed(&NEXT_OCTAVE) + Vec3::splat(0.37);
        sum += only(weight.simd_gt(0.0), octave(points * floats(simd, 0.5)) * weight * amplitude);
        (width, amplitude) = (width * 2.0, amplitude * 0.5);
    }
    sum
}

#[inline(always)]
fn octave<S: Simd>(points: Vec3s<S>) -> Floats<S> {
    let (x, y, z) = (
        Axis::new(points.x, 0x9E37_79B1),
        Axis::new(points.y, 0x85EB_CA77),
        Axis::new(points.z, 0xC2B2_AE3D),
    );
    let mut sum = floats(points.simd(), 0.0);
    for corner in 0..8 {
        let (a, b, c) = (corner & 1, corner >> 1 & 1, corner >> 2);
        let bits = mix(x.hashes[a] ^ y.hashes[b] ^ z.hashes[c]).cast_signed();
        let gradient = Vec3s::<S>::new(
            (bits >> 22).to_float(),
            (bits << 10 >> 22).to_float(),
            (bits << 20 >> 22).to_float(),
        );
        sum += gradient.dot(Vec3s::new(x.offsets[a], y.offsets[b], z.offsets[c]))
            * (x.weights[a] * y.weights[b] * z.weights[c]);
    }
    sum * (1.0 / 512.0)
}

/// The two planes of the lattice that lie around points, along one axis.
struct Axis<S: Simd> {
    hashes: [Words<S>; 2],
    offsets: [Floats<S>; 2],
    weights: [Floats<S>; 2],
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(place: Floats<S>, factor: u32) -> Self {
        // Levels differ in what they make of a float that no integer holds.
        let place = only(place.abs().simd_lt(1e9), place);
        let (hash, offset) =
            (place.floor().to_int::<Ints<S>>().bitcast::<Words<S>>() * factor, place - place.floor());
        let weight = offset * offset * offset * (offset * (offset * 6.0 - 15.0) + 10.0);
        Self {
            hashes: [hash, hash + factor],
            offsets: [offset, offset - 1.0],
            weights: [-weight + 1.0, weight],
        }
    }
}
