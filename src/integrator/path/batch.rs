//! Which samples are traced together, and what each of them gives.

use crate::math::Vec3;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;

/// A tile's side, in pixels.
pub const TILE: usize = 16;

/// Some samples of each pixel of a tile. Each has a *slot*, and a pixel's slots lie side by side.
pub struct PathBatch {
    /// The tile's first pixel, and the picture's size.
    pub corner: [i32; 2],
    pub end: [i32; 2],
    pub first_sample: u32,
    /// Each pixel has 2 to this power of samples.
    pub sample_bits: u32,
}

/// The result of one path.
#[derive(Clone, Copy, Default)]
pub struct PathSample {
    /// The radiance that the first surface emits, which has no noise.
    pub emitted: Vec3,
    /// All the other radiance.
    pub scattered: Vec3,
    /// How much of the camera ray hit a surface, and how much hit an unlit one.
    pub coverage: f32,
    pub unlit: f32,
    /// How much of the background it saw through glass.
    pub clear: f32,
}

impl PathBatch {
    pub fn slots(&self) -> usize {
        (TILE * TILE) << self.sample_bits
    }

    #[inline(always)]
    pub fn sampler<S: Simd>(&self, slots: Ints<S>, seed: u64) -> Sampler<S> {
        let pixel = slots >> self.sample_bits;
        Sampler {
            x: (pixel & (TILE as i32 - 1)) + self.corner[0],
            y: (pixel >> TILE.ilog2()) + self.corner[1],
            index: (slots & ((1 << self.sample_bits) - 1)) + self.first_sample as i32,
            seed,
        }
    }

    #[inline(always)]
    pub fn is_in_picture<S: Simd>(&self, sampler: &Sampler<S>) -> Mask<S> {
        sampler.x.simd_lt(self.end[0]) & sampler.y.simd_lt(self.end[1])
    }
}
