//! Eight values at a time.
//!
//! The width is the same at every SIMD level, so rays are grouped alike everywhere. Two rules keep lane code
//! fast and its results identical:
//!
//! - A function that touches lanes is `#[inline(always)]` or `#[simd]`, and lanes stay out of closures.
//!   Otherwise it is compiled without the instruction set and runs about twenty times slower.
//! - `mul_add` differs by level, as do `min` and `max` of a NaN. The first goes only into padded box tests;
//!   the others only where no NaN arrives, or where a comparison then discards it.

pub use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i32x8, mask32x8, u32x8};
pub use fearless_simd_macros::simd;

pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
/// For arithmetic in which lanes are channels and not rays, so that their number changes no result.
pub type WideFloats<S> = f32x16<S>;
pub type Ints<S> = i32x8<S>;
pub type Words<S> = u32x8<S>;
pub type Mask<S> = mask32x8<S>;

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> Ints<S> {
    Ints::splat(simd, value)
}

/// Each lane's index: 0 to 7.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Ints<S> {
    Ints::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The mask of the first `count` lanes.
#[inline(always)]
pub fn first_lanes<S: Simd>(simd: S, count: usize) -> Mask<S> {
    lane_numbers(simd).simd_lt(count as i32)
}

/// Eight values from `at` onward.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub fn load_ints<S: Simd>(simd: S, values: &[i32], at: usize) -> Ints<S> {
    Ints::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(lanes: Floats<S>, values: &mut [f32], at: usize) {
    lanes.store_slice(&mut values[at..at + LANES]);
}

/// `value` in the lanes of `mask`, and 0 in the others.
#[inline(always)]
pub fn only<S: Simd>(mask: Mask<S>, value: Floats<S>) -> Floats<S> {
    (mask.to_vector() & value.bitcast::<Ints<S>>()).bitcast()
}

/// As `select`, for a value that is stored back where `old` was loaded from.
///
/// The compiler would turn a select of floats into a masked store, which is very slow on AMD processors before Zen
/// 4.
#[inline(always)]
pub fn blend<S: Simd>(mask: Mask<S>, new: Floats<S>, old: Floats<S>) -> Floats<S> {
    mask.select(new.bitcast::<Ints<S>>(), old.bitcast::<Ints<S>>()).bitcast()
}

/// Clamps to 0..=1. A NaN becomes 0 on every target.
#[inline(always)]
pub fn saturate<S: Simd>(value: Floats<S>) -> Floats<S> {
    only(value.simd_gt(0.0), value).min(1.0)
}

/// An 8×8 transpose: from eight records of eight floats to one vector for each field.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, records: [&[f32; LANES]; LANES]) -> [Floats<S>; LANES] {
    // The 128-bit halves are exchanged while loading, since only shuffles within a half are cheap.
    let mut fields = [floats(simd, 0.0); LANES];
    for first in [0, 4] {
        let mut rows = [floats(simd, 0.0); 4];
        for (at, row) in rows.iter_mut().enumerate() {
            let low = f32x4::from_slice(simd, &records[at][first..first + 4]);
            *row = low.combine(f32x4::from_slice(simd, &records[at + 4][first..first + 4]));
        }
        let ([a, b], [c, d]) = (zip_halves(rows[0], rows[2]), zip_halves(rows[1], rows[3]));
        [fields[first], fields[first + 1]] = zip_halves(a, c);
        [fields[first + 2], fields[first + 3]] = zip_halves(b, d);
    }
    fields
}

/// Interleaves two vectors within each 128-bit half, as AVX's `unpacklo` and `unpackhi` do.
#[inline(always)]
fn zip_halves<S: Simd>(a: Floats<S>, b: Floats<S>) -> [Floats<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let [first, last] = unpack(avx2, *a, *b);
        return [first.simd_into(a.simd), last.simd_into(a.simd)];
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
    [low.0.combine(high.0), low.1.combine(high.1)]
}

// An intrinsic, because the compiler does not see that one instruction handles both halves.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn unpack(_avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [[f32; LANES]; 2] {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        let (a, b) = (bytemuck::cast(a), bytemuck::cast(b));
        bytemuck::cast([_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)])
    }
);

/// As [`transpose`], for the records at these indices.
#[inline(always)]
pub fn gather<S: Simd>(records: &[[f32; LANES]], indices: Ints<S>) -> [Floats<S>; LANES] {
    let mut chosen = [&records[0]; LANES];
    for (record, index) in chosen.iter_mut().zip(*indices) {
        *record = &records[index as usize];
    }
    transpose(indices.simd, chosen)
}

/// A set of lanes as a bit mask. It iterates over their indices, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneSet(pub u32);

impl LaneSet {
    pub const ALL: Self = Self((1 << LANES) - 1);

    #[inline(always)]
    pub fn of<S: Simd>(mask: Mask<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }

    #[inline(always)]
    pub fn mask<S: Simd>(self, simd: S) -> Mask<S> {
        Mask::from_bitmask(simd, u64::from(self.0))
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        // The remainder lets the compiler drop the bounds check when this indexes lanes.
        (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES)
    }

    #[inline(always)]
    pub fn highest(self) -> Option<usize> {
        self.0.checked_ilog2().map(|lane| lane as usize % LANES)
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 != 0
    }

    #[inline(always)]
    pub fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = self.first()?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
