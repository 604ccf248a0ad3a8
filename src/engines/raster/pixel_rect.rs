//! A rectangle of a tile's pixels.

use std::ops::Range;

use crate::math::lanes::LANES;

/// A band has as many rows as this has bits.
pub type BandRows = u16;
const BAND: usize = BandRows::BITS as usize;

/// It is measured from the tile's top left.
#[derive(Clone, Copy)]
pub struct PixelRect {
    pub low: [u16; 2],
    pub end: [u16; 2],
}

impl PixelRect {
    pub const EMPTY: Self = Self { low: [u16::MAX; 2], end: [0; 2] };

    pub fn union(self, other: Self) -> Self {
        Self {
            low: [self.low[0].min(other.low[0]), self.low[1].min(other.low[1])],
            end: [self.end[0].max(other.end[0]), self.end[1].max(other.end[1])],
        }
    }

    /// The columns, widened on the left to a multiple of eight.
    pub fn columns(self) -> Range<usize> {
        usize::from(self.low[0]) / LANES * LANES..self.end[0].into()
    }

    /// The rows in bands. Going down each band before going right keeps groups of pixels that follow each other on the
    /// same triangles and texels.
    pub fn bands(self) -> impl Iterator<Item = Range<usize>> {
        self.rows().step_by(BAND).map(move |top| top..self.rows().end.min(top + BAND))
    }

    pub fn rows(self) -> Range<usize> {
        self.low[1].into()..self.end[1].into()
    }
}
