//! A pixel's footprint in a texture, and the row of squares that stands for a long one.

use crate::geometry::{PixelFootprint, UvCoordinates};
use crate::math::lanes::*;

/// A footprint that is more times as long as it is wide is blurred across.
pub const MOST_TAPS: f32 = 8.0;

/// It is taken for a parallelogram, whose length is measured along the texture's nearer axis. All is in texels.
pub struct TexelFootprint<S: Simd> {
    pub length_squared: Floats<S>,
    /// The squares of its extents across and down the texture, and their mixed product.
    across: Floats<S>,
    down: Floats<S>,
    skew: Floats<S>,
    size: [f32; 2],
}

/// Evenly spaced points, in texture coordinates.
pub struct TapRow<S: Simd> {
    first: [Floats<S>; 2],
    stride: [Floats<S>; 2],
    pub count: Floats<S>,
    /// The highest count.
    pub longest: u32,
}

impl<S: Simd> TexelFootprint<S> {
    #[inline(always)]
    pub fn new(footprint: &PixelFootprint<S>, uv: &UvCoordinates<S>, size: [usize; 2]) -> Self {
        let (u, v) = (footprint.change(uv.u.gradient), footprint.change(uv.v.gradient));
        let size @ [width, height] = [size[0] as i32 as f32, size[1] as i32 as f32];
        let (across, down) = (u.length_squared() * (width * width), v.length_squared() * (height * height));
        let length_squared = across.simd_gt(down).select(across, down);
        Self { length_squared, across, down, skew: u.dot(v) * (width * height), size }
    }

    #[inline(always)]
    fn area_squared(&self) -> Floats<S> {
        self.across * self.down - self.skew * self.skew
    }

    /// Where it is longer than a texel, and more than twice as long as it is wide.
    #[inline(always)]
    pub fn is_narrow(&self) -> Mask<S> {
        self.length_squared.simd_gt(1.0)
            & (self.area_squared() * 4.0).simd_lt(self.length_squared * self.length_squared)
    }

    /// There, the square of a tap's side. That shrinks smoothly from the length toward the width, so no seam shows.
    #[inline(always)]
    pub fn tap_squared(&self) -> Floats<S> {
        let narrowness = self.area_squared().max(0.0).sqrt() / self.length_squared;
        let share = saturate(narrowness * (narrowness * 2.0 + 1.0)).max(1.0 / MOST_TAPS);
        (self.length_squared * share * share).max(1.0)
    }

    /// The taps of that side which cover it, around this point. The other lanes have only the point.
    #[inline(always)]
    pub fn row(&self, [u, v]: [Floats<S>; 2], tap_squared: Floats<S>, lanes: Mask<S>) -> TapRow<S> {
        let (length, tap, is_wide) =
            (self.length_squared.sqrt(), tap_squared.sqrt(), self.across.simd_gt(self.down));
        let count = (saturate(only(lanes, length / tap) / MOST_TAPS) * MOST_TAPS).ceil().max(1.0);
        let (reach, per_gap) = ((length - tap) / self.length_squared, (count - 1.0).max(1.0).recip());
        let span_u = only(lanes, is_wide.select(self.across, self.skew) * reach / self.size[0]);
        let span_v = only(lanes, is_wide.select(self.skew, self.down) * reach / self.size[1]);
        TapRow {
            first: [u - span_u * 0.5, v - span_v * 0.5],
            stride: [span_u * per_gap, span_v * per_gap],
            count,
            longest: count.reduce_max() as u32,
        }
    }
}

impl<S: Simd> TapRow<S> {
    #[inline(always)]
    pub fn point(&self, step: u32) -> [Floats<S>; 2] {
        [self.first[0] + self.stride[0] * step as f32, self.first[1] + self.stride[1] * step as f32]
    }
}
