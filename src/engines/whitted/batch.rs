//! Which samples of a tile are traced together, and in what order.
//!
//! Eight slots in a row should be rays that run close together. So a batch holds up to eight samples of one
//! pixel side by side, and its pixels follow a Z-order curve.

use crate::integrator::FrameContext;
use crate::integrator::direct::SLOTS;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::picture::Tile;

pub const TILE: usize = 32;
const _: () = assert!(TILE * TILE == SLOTS);

pub struct Batch {
    corner: [i32; 2],
    end: [i32; 2],
    /// Each pixel has 2 to this power of the slots.
    sample_bits: u32,
    /// Along the curve.
    first_pixel: usize,
    first_sample: u32,
    seed: u64,
}

impl Batch {
    /// A tile has as many batches as each pixel has samples.
    pub fn all(tile: &Tile<'_>, frame: &FrameContext<'_>) -> impl Iterator<Item = Self> + use<> {
        let corner = [tile.columns.start as i32, tile.rows.start as i32];
        let end = [tile.columns.end as i32, tile.rows.end as i32];
        let (samples, seed) = (frame.resolver.samples, frame.seed);
        (0..samples).map(move |number| {
            // Samples go in groups of 8, and what is left in groups of 4, 2 and 1.
            let sample_bits = (samples ^ number).ilog2().min(LANES.ilog2());
            let first_sample = number >> sample_bits << sample_bits;
            let first_pixel = (number - first_sample) as usize * (SLOTS >> sample_bits);
            Self { corner, end, sample_bits, first_pixel, first_sample, seed }
        })
    }

    pub fn samples_per_pixel(&self) -> usize {
        1 << self.sample_bits
    }

    /// Each pixel's place in the tile's rows, in the order of the slots.
    pub fn pixels(&self) -> impl Iterator<Item = usize> {
        const PLACES: [u16; SLOTS] = {
            let (mut places, mut place) = ([0; SLOTS], 0);
            while place < SLOTS {
                places[spread_bits(place % TILE) | spread_bits(place / TILE) << 1] = place as u16;
                place += 1;
            }
            places
        };
        PLACES[self.first_pixel..].iter().map(|&place| usize::from(place))
    }

    /// Which quarter of the tile a slot's pixel is in, counted in rows.
    pub fn quarter_of(&self, slot: usize) -> usize {
        ((slot >> self.sample_bits) + self.first_pixel) / (SLOTS / 4)
    }

    #[inline(always)]
    pub fn sampler<S: Simd>(&self, slots: Ints<S>) -> Sampler<S> {
        let pixel = (slots >> self.sample_bits) + self.first_pixel as i32;
        Sampler {
            x: even_bits(pixel) + self.corner[0],
            y: even_bits(pixel >> 1) + self.corner[1],
            index: (slots & (self.samples_per_pixel() as i32 - 1)) + self.first_sample as i32,
            seed: self.seed,
        }
    }

    #[inline(always)]
    pub fn is_in_picture<S: Simd>(&self, sampler: &Sampler<S>) -> Mask<S> {
        sampler.x.simd_lt(self.end[0]) & sampler.y.simd_lt(self.end[1])
    }
}

/// Moves five bits to the even places.
const fn spread_bits(value: usize) -> usize {
    value & 1 | (value & 2) << 1 | (value & 4) << 2 | (value & 8) << 3 | (value & 16) << 4
}

/// Undoes `spread_bits`.
#[inline(always)]
fn even_bits<S: Simd>(mut value: Ints<S>) -> Ints<S> {
    value &= 0x155;
    value = (value | value >> 1) & 0x133;
    value = (value | value >> 2) & 0x10F;
    (value | value >> 4) & 0x1F
}
