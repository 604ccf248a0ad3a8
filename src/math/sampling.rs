//! Sample points that depend only on the pixel, the sample's index and the seed, and warps of the unit square.
//!
//! The points are the first two dimensions of Sobol's sequence, shuffled and Owen-scrambled by hashing (Burley,
//! "Practical Hash-based Owen Scrambling", 2020). The first 2^k of them are stratified, for any k. Further
//! dimensions are padded: each [`Purpose`] scrambles the same two with its own key.

use super::Vec3s;
use super::functions::sine_of_turns;
use super::lanes::*;

/// What a sample point is for. Each purpose has a sequence independent of the others.
#[derive(Clone, Copy)]
pub enum Purpose {
    Pixel,
    Lens,
    Occlusion,
    /// The rays from a rough surface in the direct integrator.
    Gloss,
    Light(usize),
    /// One of the random decisions along a path, by its index.
    Path(u32),
}

impl Purpose {
    #[inline(always)]
    pub fn stream(self, seed: u64) -> u32 {
        let id = match self {
            Self::Pixel => 0,
            Self::Lens => 1,
            Self::Occlusion => 1 << 32,
            Self::Gloss => (1 << 32) + 1,
            Self::Path(id) => (2 << 32) + u64::from(id),
            Self::Light(id) => 2 + id as u64,
        };
        stream(seed, id)
    }
}

/// Each lane's pixel and sample index.
#[derive(Clone, Copy)]
pub struct Sampler<S: Simd> {
    pub x: Ints<S>,
    pub y: Ints<S>,
    pub index: Ints<S>,
    pub seed: u64,
}

impl<S: Simd> Sampler<S> {
    /// Sample splitting: the sampler for the `part`th of `parts` samples that replace this one.
    #[inline(always)]
    pub fn split(self, part: u32, parts: u32) -> Self {
        Self { index: self.index * parts as i32 + part as i32, ..self }
    }

    /// A point of the unit square.
    #[inline(always)]
    pub fn square(self, purpose: Purpose) -> (Floats<S>, Floats<S>) {
        let key = mix((self.x | self.y << 16).cast_unsigned() ^ purpose.stream(self.seed));
        let index = scramble(self.index.cast_unsigned().reverse_bits(), key).reverse_bits();
        let x = scramble(index, mix(key + 1)).reverse_bits();
        let y = scramble(times_pascal_matrix(index), mix(key + 2)).reverse_bits();
        (fraction(x), fraction(y))
    }

    /// A uniform value in [0, 1) that is not stratified, for a decision that gains little from stratification.
    #[inline(always)]
    pub fn chance(self, id: u32) -> Floats<S> {
        let key = mix((self.x | self.y << 16).cast_unsigned() ^ stream(self.seed, (3 << 32) + u64::from(id)));
        // The multiplier is 2³² divided by the golden ratio.
        fraction(mix(key + self.index.cast_unsigned() * 0x9E37_79B9))
    }

    /// A point of the unit disk, uniform by area.
    #[inline(always)]
    pub fn disk(self, purpose: Purpose) -> (Floats<S>, Floats<S>) {
        on_disk(self.square(purpose))
    }
}

/// Picks between two choices, of which the first has this probability. Returns where the second was picked, and the
/// probability of what was picked. `u` is stretched to be uniform again, for another use.
#[inline(always)]
pub fn pick<S: Simd>(u: &mut Floats<S>, probability: Floats<S>) -> (Mask<S>, Floats<S>) {
    let is_second = u.simd_ge(probability);
    let of_picked = is_second.select(-probability + 1.0, probability);
    *u = saturate((*u - only(is_second, probability)) / of_picked).min(1.0 - f32::EPSILON);
    (is_second, of_picked)
}

/// The polar map from the unit square to the unit disk, which preserves area.
#[inline(always)]
pub fn on_disk<S: Simd>((area, turns): (Floats<S>, Floats<S>)) -> (Floats<S>, Floats<S>) {
    let radius = area.sqrt();
    (radius * sine_of_turns(turns + 0.25), radius * sine_of_turns(turns))
}

/// Cosine-weighted sampling of the hemisphere about +z, whose pdf is z / π.
///
/// The concentric map (Shirley and Chiu, 1997) takes the square to the disk with little distortion, and the point is
/// projected up to the hemisphere (Malley's method).
#[inline(always)]
pub fn by_cosine<S: Simd>((u, v): (Floats<S>, Floats<S>)) -> Vec3s<S> {
    let (x, y) = (u * 2.0 - 1.0, v * 2.0 - 1.0);
    let (radius, is_wide) = (x.abs().max(y.abs()), x.abs().simd_gt(y.abs()));
    let sine = sine_of_turns(saturate(x.abs().min(y.abs()) / radius) * 0.125);
    let (long, short) = (radius * (-sine * sine + 1.0).sqrt(), radius * sine);
    let z = (-radius * radius + 1.0).max(1e-7).sqrt();
    Vec3s::new(is_wide.select(long, short).copysign(x), is_wide.select(short, long).copysign(y), z)
}

/// A key that differs for each seed and stream index. The constants are SplitMix64's (Steele, Lea and Flood, 2014).
#[inline(always)]
pub fn stream(seed: u64, id: u64) -> u32 {
    let mut value = seed.wrapping_add((id + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    ((value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
}

/// MurmurHash3's finalizer, in which every bit affects every other.
#[inline(always)]
pub fn mix<S: Simd>(mut value: Words<S>) -> Words<S> {
    value = (value ^ value >> 16) * 0x85EB_CA6B;
    value = (value ^ value >> 13) * 0xC2B2_AE35;
    value ^ value >> 16
}

/// The word's top 24 bits as a float in [0, 1).
#[inline(always)]
pub fn fraction<S: Simd>(word: Words<S>) -> Floats<S> {
    (word >> 8).cast_signed().to_float::<Floats<S>>() * (1.0 / 16_777_216.0)
}

/// The Laine–Karras permutation, with Burley's constants. Bits affect only higher bits, so on a bit-reversed
/// fraction it is an Owen scramble.
#[inline(always)]
fn scramble<S: Simd>(mut value: Words<S>, key: Words<S>) -> Words<S> {
    value += key;
    for even in [0x6C50_B47C, 0xB82F_1E52, 0xC7AF_E638, 0x8D22_F6E6] {
        value ^= value * even;
    }
    value
}

/// Sobol's second dimension, bit-reversed. Its generator matrix is Pascal's triangle modulo 2.
#[inline(always)]
fn times_pascal_matrix<S: Simd>(mut index: Words<S>) -> Words<S> {
    for (shift, keep) in
        [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0F0F_0F0F), (8, 0x00FF_00FF), (16, 0xFFFF)]
    {
        index ^= index >> shift & keep;
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Level, dispatch};

    fn first_points<S: Simd>(simd: S, count: i32, purpose: Purpose) -> Vec<(f32, f32)> {
        let bundle = |first| {
            let sampler =
                Sampler { x: ints(simd, 3), y: ints(simd, 9), index: lane_numbers(simd) + first, seed: 5 };
            let (x, y) = sampler.square(purpose);
            x.to_array().into_iter().zip(y.to_array())
        };
        (0..count).step_by(LANES).flat_map(bundle).collect()
    }

    #[test]
    fn sixty_four_points_fall_one_in_each_cell_of_every_grid() {
        for purpose in [Purpose::Pixel, Purpose::Lens, Purpose::Light(3)] {
            let points = dispatch!(Level::new(), simd => first_points(simd, 64, purpose));
            for columns in [1, 2, 4, 8, 16, 32, 64] {
                let cell =
                    |&(x, y): &(f32, f32)| ((x * columns as f32) as u32, (y * (64 / columns) as f32) as u32);
                let cells: std::collections::HashSet<_> = points.iter().map(cell).collect();
                assert_eq!(cells.len(), 64, "{columns} columns");
            }
        }
    }

    #[test]
    fn purposes_are_uncorrelated() {
        let [a, b] = [Purpose::Pixel, Purpose::Lens]
            .map(|purpose| dispatch!(Level::new(), simd => first_points(simd, 4096, purpose)));
        let covariance = a.iter().zip(&b).map(|(a, b)| (a.0 - 0.5) * (b.0 - 0.5)).sum::<f32>() / 4096.0;
        assert!((covariance * 12.0).abs() < 0.06, "{covariance}");
    }
}
