//! Making mip levels from rows as they arrive, so that the levels which are not kept take no memory.

use std::sync::LazyLock;

use super::mip::Mip;
use super::sampling::{Sampling, TexelSpace};
use crate::picture::colour::{from_linear, to_linear};

/// One level, and all the smaller ones.
pub struct Pyramid {
    width: usize,
    height: usize,
    channels: usize,
    space: TexelSpace,
    /// How many rows have come, and the last of them.
    rows: usize,
    previous: Vec<u8>,
    kept: Option<Mip>,
    /// See [`Sampling::cutoff`].
    cutoff: Option<u8>,
    /// The next level, and room for a row of it.
    smaller: Option<(Box<Self>, Vec<u8>)>,
}

impl Pyramid {
    /// The first `dropped` levels are not kept.
    pub fn new([width, height]: [usize; 2], channels: usize, space: TexelSpace, dropped: usize) -> Self {
        let half = [width, height].map(|side| side.div_ceil(2));
        let smaller = (width * height > 1).then(|| {
            (
                Box::new(Self::new(half, channels, space, dropped.saturating_sub(1))),
                vec![0; half[0] * channels],
            )
        });
        let kept = (dropped == 0).then(|| Mip::unfilled([width, height], channels));
        Self { width, height, channels, space, rows: 0, previous: Vec::new(), kept, cutoff: None, smaller }
    }

    /// Makes the smaller levels from an alpha that is all or nothing.
    pub fn cut_at(self, cutoff: Option<u8>) -> Self {
        Self { cutoff: cutoff.filter(|_| self.channels == 4), ..self }
    }

    /// Rows come from the top.
    pub fn add_row(&mut self, row: &[u8]) {
        self.kept.iter_mut().for_each(|mip| mip.set_row(self.rows, row));
        self.rows += 1;
        let Some(cutoff) = self.cutoff else { return self.pass_down(row) };
        let cut =
            |&[red, green, blue, alpha]: &[u8; 4]| [red, green, blue, u8::MAX * u8::from(alpha >= cutoff)];
        self.pass_down(row.as_chunks().0.iter().map(cut).collect::<Vec<_>>().as_flattened());
    }

    fn pass_down(&mut self, row: &[u8]) {
        let Some((smaller, halved)) = &mut self.smaller else { return };
        if self.height == 1 || self.rows == first_of_pair(smaller.rows, self.height) + 2 {
            let upper = if self.height == 1 { row } else { &self.previous };
            match self.channels {
                1 => halve::<1>([upper, row], halved, self.space),
                3 => halve::<3>([upper, row], halved, self.space),
                _ => halve::<4>([upper, row], halved, self.space),
            }
            smaller.add_row(halved);
        }
        if self.rows == first_of_pair(smaller.rows, self.height) + 1 {
            self.previous.resize(self.width * self.channels, 0);
            self.previous.copy_from_slice(row);
        }
    }

    /// The kept levels, the largest first.
    pub fn into_levels(self, sampling: Sampling) -> impl Iterator<Item = Mip> {
        let mut next = Some(self);
        let levels = std::iter::from_fn(move || {
            let Self { kept, smaller, .. } = next.take()?;
            next = smaller.map(|(smaller, _)| *smaller);
            Some(kept)
        });
        levels.flatten().map(move |mip| mip.bordered(sampling))
    }
}

/// Of the two texels that make the one `at` this place of the next level. On an odd side one texel counts twice, and
/// putting it in the middle keeps the picture centred.
fn first_of_pair(at: usize, side: usize) -> usize {
    2 * at - usize::from(side % 2 == 1 && 2 * at > side / 2)
}

fn halve<const CHANNELS: usize>(rows: [&[u8]; 2], halved: &mut [u8], space: TexelSpace) {
    let ([upper, lower], halved) = (rows.map(|row| row.as_chunks::<CHANNELS>().0), halved.as_chunks_mut().0);
    let tables = (space == TexelSpace::Linear).then(|| &*SRGB);
    let mean_of = |texels: [[u8; CHANNELS]; 4]| -> [u8; CHANNELS] {
        std::array::from_fn(|channel| {
            let values = [texels[0][channel], texels[1][channel], texels[2][channel], texels[3][channel]];
            // Alpha is linear already.
            tables.filter(|_| channel < 3).map_or_else(|| mean(values), |tables| tables.mean(values))
        })
    };
    if let ([upper], [lower]) = (upper, lower) {
        halved[0] = mean_of([*upper, *upper, *lower, *lower]);
        return;
    }
    let unshifted =
        (0..halved.len()).rposition(|at| first_of_pair(at, upper.len()) == 2 * at).unwrap_or(0) + 1;
    let (left, right) = halved.split_at_mut(unshifted);
    for (part, start) in [(left, 0), (right, 2 * unshifted - 1)] {
        if tables.is_none() {
            halve_stored([&upper[start..], &lower[start..]], part);
            continue;
        }
        let pairs = upper[start..].as_chunks::<2>().0.iter().zip(lower[start..].as_chunks::<2>().0);
        part.iter_mut().zip(pairs).for_each(|(texel, (&[a, b], &[c, d]))| *texel = mean_of([a, b, c, d]));
    }
}

/// It takes the mean at every byte and keeps every other texel, since that is quicker than picking the bytes first.
fn halve_stored<const CHANNELS: usize>(rows: [&[[u8; CHANNELS]]; 2], halved: &mut [[u8; CHANNELS]]) {
    const RUN: usize = 128;
    let mut means = [[0; CHANNELS]; 2 * RUN];
    for (first, run) in (0..).step_by(2 * RUN).zip(halved.chunks_mut(RUN)) {
        let [upper, lower] = rows.map(|row| row[first..][..2 * run.len()].as_flattened());
        let squares = upper.iter().zip(&upper[CHANNELS..]).zip(lower.iter().zip(&lower[CHANNELS..]));
        means
            .as_flattened_mut()
            .iter_mut()
            .zip(squares)
            .for_each(|(own, ((&a, &b), (&c, &d)))| *own = mean([a, b, c, d]));
        run.iter_mut().zip(means.as_chunks::<2>().0).for_each(|(texel, [first, _])| *texel = *first);
    }
}

#[inline(always)]
fn mean([a, b, c, d]: [u8; 4]) -> u8 {
    ((u16::from(a) + u16::from(b) + u16::from(c) + u16::from(d) + 2) / 4) as u8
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

    /// The mean of four sRGB bytes in linear light.
    #[inline(always)]
    fn mean(&self, bytes: [u8; 4]) -> u8 {
        let sum: usize = bytes.iter().map(|&byte| usize::from(self.decoded[usize::from(byte)])).sum();
        self.encoded[(sum + 2) / 4 % Self::STEPS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels_of(size: [usize; 2], channels: usize, space: TexelSpace, bytes: &[u8]) -> Vec<Mip> {
        let mut pyramid = Pyramid::new(size, channels, space, 0);
        bytes.chunks(size[0] * channels).for_each(|row| pyramid.add_row(row));
        pyramid.into_levels(Sampling::default()).collect()
    }

    #[test]
    fn a_flat_colour_keeps_its_bytes_in_every_level() {
        for byte in 0..=255 {
            for space in [TexelSpace::Stored, TexelSpace::Linear] {
                let last = levels_of([5, 3], 4, space, &[byte; 60]).pop().unwrap();
                assert_eq!((last.width, last.height, last.texel(0, 0)), (1, 1, [byte; 4]));
            }
        }
    }

    #[test]
    fn each_texel_is_the_mean_of_four_of_the_level_before() {
        let mut dice = fastrand::Rng::with_seed(1);
        for round in 0..500 {
            let (size, channels) =
                ([dice.usize(1..[20, 20, 600][round % 3]), dice.usize(1..20)], [1, 3, 4][dice.usize(..3)]);
            let bytes: Vec<u8> = (0..size[0] * size[1] * channels).map(|_| dice.u8(..)).collect();
            for [large, small] in levels_of(size, channels, TexelSpace::Stored, &bytes).array_windows() {
                for (x, y) in (0..small.height).flat_map(|y| (0..small.width).map(move |x| (x, y))) {
                    let (left, top) = (first_of_pair(x, large.width), first_of_pair(y, large.height));
                    let four = [0, 1, 2, 3].map(|corner| large.texel(left + corner % 2, top + corner / 2));
                    assert_eq!(small.texel(x, y), [0, 1, 2, 3].map(|at| mean(four.map(|texel| texel[at]))));
                }
            }
        }
    }
}
