//! Pictures that lie on surfaces, with their mip-maps.

use std::sync::{LazyLock, OnceLock};

use crate::picture::colour::{from_linear, to_linear};

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Texture {
    pub full: Mip,
    pub sampling: Sampling,
    /// For each [`TexelSpace`], its copies at half the size, a quarter and so on down to one texel.
    #[serde(skip)]
    reduced: [OnceLock<Vec<Mip>>; 2],
}

/// The space in which a texture's texels are averaged.
#[derive(Clone, Copy, PartialEq)]
pub enum TexelSpace {
    /// As they are stored: data, or colours in a picture of display values.
    Stored,
    /// Red, green and blue are sRGB, and are decoded first. The mip-maps are stored as sRGB again.
    Linear,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Sampling {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels are squares.
    pub is_crisp: bool,
}

/// What lies beyond a picture's edge.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// One size of a texture. A border of one texel holds what lies beyond each edge, so filters need no wrapping.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Mip {
    pub width: usize,
    pub height: usize,
    /// RGBA, in rows of `width + 2` from the top.
    #[serde(with = "crate::packing::plain")]
    pub texels: Vec<[u8; 4]>,
}

impl Texture {
    /// `rgba` is at least one whole row, from the top.
    pub fn new(width: usize, rgba: &[[u8; 4]], sampling: Sampling) -> Self {
        let first = Mip::from_rows(width, rgba.len() / width, sampling, |y, row| {
            row.copy_from_slice(&rgba[y * width..][..width])
        });
        Self { full: first, sampling, reduced: Default::default() }
    }

    /// How many levels it has, the full size included.
    pub fn level_count(&self) -> usize {
        self.full.width.max(self.full.height).next_power_of_two().ilog2() as usize + 1
    }

    /// Level 0 is the full size. The others are all made when the first of them is needed.
    #[inline]
    pub fn level(&self, index: usize, space: TexelSpace) -> &Mip {
        match index.checked_sub(1) {
            None => &self.full,
            Some(reduced) => &self.reduced_levels(space)[reduced],
        }
    }

    #[inline]
    pub fn reduced_levels(&self, space: TexelSpace) -> &[Mip] {
        self.reduced[space as usize].get_or_init(|| {
            let halved = |mip: &Mip| match space {
                TexelSpace::Stored => mip.halved(self.sampling, mean),
                TexelSpace::Linear => mip.halved(self.sampling, SRGB.mean()),
            };
            std::iter::successors(halved(&self.full), halved).collect()
        })
    }

    pub fn has_reduced_levels(&self, space: TexelSpace) -> bool {
        self.reduced[space as usize].get().is_some()
    }

    /// The rows of the full size, without the border.
    pub fn rgba(&self) -> Vec<[u8; 4]> {
        let Mip { width, height, texels } = &self.full;
        texels.chunks(width + 2).skip(1).take(*height).flat_map(|row| &row[1..=*width]).copied().collect()
    }

    pub fn has_alpha(&self) -> bool {
        self.full.texels.iter().any(|texel| texel[3] < u8::MAX)
    }
}

impl Mip {
    fn from_rows(
        width: usize,
        height: usize,
        sampling: Sampling,
        fill: impl Fn(usize, &mut [[u8; 4]]),
    ) -> Self {
        let beyond = |axis: usize, side: usize| {
            if sampling.wrap[axis] == Wrap::Repeat { [side, 1] } else { [1, side] }
        };
        let (stride, [left, right], [above, below]) = (width + 2, beyond(0, width), beyond(1, height));
        let mut texels = vec![[0; 4]; stride * (height + 2)];
        for (y, row) in texels.chunks_exact_mut(stride).skip(1).take(height).enumerate() {
            fill(y, &mut row[1..=width]);
            (row[0], row[width + 1]) = (row[left], row[right]);
        }
        texels.copy_within(above * stride..(above + 1) * stride, 0);
        texels.copy_within(below * stride..(below + 1) * stride, (height + 1) * stride);
        Self { width, height, texels }
    }

    fn halved(&self, sampling: Sampling, mean: impl Fn([[u8; 4]; 4]) -> [u8; 4]) -> Option<Self> {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let line = |y: usize| &self.texels[(y + 1) * (self.width + 2) + 1..][..self.width + 1];
        // On an odd side, one texel counts twice. Putting it in the middle keeps the picture centred.
        let first = |at: usize, side: usize| 2 * at - usize::from(side % 2 == 1 && 2 * at > side / 2);
        (self.width * self.height > 1).then(|| {
            Self::from_rows(width, height, sampling, |y, row| {
                let (upper, lower) = (line(first(y, self.height)), line(first(y, self.height) + 1));
                for (x, texel) in row.iter_mut().enumerate() {
                    let x = first(x, self.width);
                    *texel = mean([upper[x], upper[x + 1], lower[x], lower[x + 1]]);
                }
            })
        })
    }
}

fn mean(texels: [[u8; 4]; 4]) -> [u8; 4] {
    const EVEN_BYTES: u32 = 0x00FF_00FF;
    let words = texels.map(u32::from_le_bytes);
    let of_two_channels = |shift: u32| {
        (words.iter().map(|word| word >> shift & EVEN_BYTES).sum::<u32>() + 0x0002_0002) >> 2 & EVEN_BYTES
    };
    (of_two_channels(0) | of_two_channels(8) << 8).to_le_bytes()
}

/// Tables between sRGB bytes and linear light in 14 bits, whose steps are a fifth of the darkest byte's.
struct SrgbTables {
    decoded: [u16; 256],
    encoded: [u8; Self::STEPS],
}

static SRGB: LazyLock<SrgbTables> = LazyLock::new(|| {
    let white = (SrgbTables::STEPS - 1) as f32;
    SrgbTables {
        decoded: std::array::from_fn(|byte| (to_linear(byte as f32 / 255.0) * white).round() as u16),
        encoded: std::array::from_fn(|step| (from_linear(step as f32 / white) * 255.0).round() as u8),
    }
});

impl SrgbTables {
    const STEPS: usize = 1 << 14;

    /// The mean of four sRGB texels in linear light. Alpha is linear already.
    fn mean(&self) -> impl Fn([[u8; 4]; 4]) -> [u8; 4] {
        |texels| {
            let channel = |channel: usize| {
                let sum: usize =
                    texels.iter().map(|texel| usize::from(self.decoded[usize::from(texel[channel])])).sum();
                self.encoded[(sum + 2) / 4 % Self::STEPS]
            };
            [channel(0), channel(1), channel(2), mean(texels)[3]]
        }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.full.width, self.full.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flat_colour_keeps_its_bytes_in_every_level() {
        for byte in 0..=255 {
            let texture = Texture::new(5, &[[byte; 4]; 15], Sampling::default());
            for space in [TexelSpace::Stored, TexelSpace::Linear] {
                let last = texture.level(texture.level_count() - 1, space);
                assert_eq!((last.width, last.height, last.texels[4]), (1, 1, [byte; 4]));
            }
        }
    }
}
