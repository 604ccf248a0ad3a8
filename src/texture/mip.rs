//! One size of a texture.

use super::sampling::{Sampling, Wrap};

/// A border of one texel holds what lies beyond each edge, so filters need no wrapping.
pub struct Mip {
    pub width: usize,
    pub height: usize,
    /// 1 for grey, 3 for RGB and 4 for RGBA.
    pub channels: usize,
    /// In rows of `width + 2` texels from the top, and then [`PADDING`](Self::PADDING).
    pub bytes: Vec<u8>,
}

impl Mip {
    /// So many bytes can be read from any texel on.
    pub const PADDING: usize = 8;

    /// Each row must be set, and then the border.
    pub(super) fn unfilled([width, height]: [usize; 2], channels: usize) -> Self {
        Self {
            width,
            height,
            channels,
            bytes: vec![0; (width + 2) * (height + 2) * channels + Self::PADDING],
        }
    }

    /// From whole rows that `read` writes side by side. They are moved apart in place, which spares a second copy.
    pub(super) fn read<E>(
        size: [usize; 2],
        channels: usize,
        read: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let (mut mip, length) = (Self::unfilled(size, channels), size[0] * channels);
        read(&mut mip.bytes[..length * size[1]])?;
        for y in (0..size[1]).rev() {
            let start = (y + 1) * mip.stride() + channels;
            mip.bytes.copy_within(y * length..(y + 1) * length, start);
        }
        Ok(mip)
    }

    /// The bytes from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        (self.width + 2) * self.channels
    }

    pub(super) fn set_row(&mut self, y: usize, row: &[u8]) {
        let start = (y + 1) * self.stride() + self.channels;
        self.bytes[start..][..row.len()].copy_from_slice(row);
    }

    pub(super) fn bordered(mut self, sampling: Sampling) -> Self {
        let (&Self { width, height, channels, .. }, stride) = (&self, self.stride());
        let beyond = |axis: usize, side: usize| {
            if sampling.wrap[axis] == Wrap::Repeat { [side, 1] } else { [1, side] }
        };
        let ([left, right], [above, below]) = (beyond(0, width), beyond(1, height));
        for row in self.bytes.chunks_exact_mut(stride).skip(1).take(height) {
            for (from, to) in [(left, 0), (right, width + 1)] {
                row.copy_within(from * channels..(from + 1) * channels, to * channels);
            }
        }
        for (from, to) in [(above, 0), (below, height + 1)] {
            self.bytes.copy_within(from * stride..(from + 1) * stride, to * stride);
        }
        self
    }

    /// From the top, without the border.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let rows = self.bytes.chunks_exact(self.stride()).skip(1).take(self.height);
        rows.map(|row| &row[self.channels..][..self.width * self.channels])
    }

    /// As RGBA. The border is at the width or the height, and at −1, which wraps around to `usize::MAX`.
    #[inline]
    pub fn texel(&self, x: usize, y: usize) -> [u8; 4] {
        let start = y.wrapping_add(1) * self.stride() + x.wrapping_add(1) * self.channels;
        as_rgba(&self.bytes[start..][..self.channels])
    }

    /// Every texel, those of the border too.
    pub fn bordered_rgba(&self) -> Vec<[u8; 4]> {
        self.bytes[..self.bytes.len() - Self::PADDING].chunks_exact(self.channels).map(as_rgba).collect()
    }
}

#[inline]
pub fn as_rgba(texel: &[u8]) -> [u8; 4] {
    match *texel {
        [red, green, blue, alpha] => [red, green, blue, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        _ => [texel[0], texel[0], texel[0], u8::MAX],
    }
}
