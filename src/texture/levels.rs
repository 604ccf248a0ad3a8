//! A texture, and making its mip levels on demand.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::heights;
use super::image_file::ImageFile;
use super::mip::{Mip, as_rgba};
use super::pyramid::Pyramid;
use super::sampling::{Sampling, TexelSpace};
use crate::budget::Budget;

/// A texture of the largest size has so many levels.
pub const MOST_LEVELS: usize = 16;

pub struct Texture {
    pub width: usize,
    pub height: usize,
    pub sampling: Sampling,
    channels: usize,
    pub(super) source: Source,
    /// For each [`TexelSpace`]: the full size, half of it and so on. The full size is the same in both, and is kept
    /// in the first. A level is the same whichever were made before it.
    levels: [[OnceLock<Mip>; MOST_LEVELS]; 2],
    /// It keeps threads that miss the same level from each decoding the file.
    making: Mutex<()>,
    /// Why its file cannot be decoded.
    damage: OnceLock<String>,
}

#[derive(Clone)]
pub(super) enum Source {
    /// It has had its full size from the start.
    Texels,
    Picture(ImageFile),
    /// A normal map, or a height map to make one from.
    Bumps(ImageFile),
}

impl Texture {
    /// `rgba` is at least one whole row, from the top.
    pub fn new(width: usize, rgba: &[[u8; 4]], sampling: Sampling) -> Self {
        Self::of_rows([width, rgba.len() / width], rgba.chunks_exact(width), sampling)
    }

    pub(super) fn of_rows<'a>(
        size: [usize; 2],
        rows: impl Iterator<Item = &'a [[u8; 4]]>,
        sampling: Sampling,
    ) -> Self {
        let (mut texture, mut full) =
            (Self::unmade(size, 4, Source::Texels, sampling), Mip::unfilled(size, 4));
        rows.enumerate().for_each(|(y, row)| full.set_row(y, row.as_flattened()));
        texture.levels[0][0] = full.bordered(sampling).into();
        texture
    }

    pub fn of_file(file: ImageFile, sampling: Sampling) -> Self {
        Self::unmade(file.size, file.channels(), Source::Picture(file), sampling)
    }

    /// A normal map. If the picture is grey, it is made from that as from heights.
    pub fn of_bumps(file: ImageFile, sampling: Sampling) -> Self {
        Self::unmade(file.size, 3, Source::Bumps(file), sampling)
    }

    fn unmade([width, height]: [usize; 2], channels: usize, source: Source, sampling: Sampling) -> Self {
        let (levels, making, damage) = Default::default();
        Self { width, height, sampling, channels, source, levels, making, damage }
    }

    pub fn with_sampling(&self, sampling: Sampling) -> Self {
        match &self.source {
            Source::Texels => Self::new(self.width, &self.rgba(), sampling),
            source => Self::unmade(self.size_of(0), self.channels, source.clone(), sampling),
        }
    }

    /// How many levels it has, the full size included.
    pub fn level_count(&self) -> usize {
        self.width.max(self.height).next_power_of_two().ilog2() as usize + 1
    }

    /// A level's width and height. Level 0 is the full size.
    #[inline(always)]
    pub fn size_of(&self, index: usize) -> [usize; 2] {
        [((self.width - 1) >> index) + 1, ((self.height - 1) >> index) + 1]
    }

    /// The memory of a level and all the smaller ones.
    pub fn bytes_from(&self, index: usize) -> usize {
        let sizes = (index..self.level_count()).map(|index| self.size_of(index));
        sizes.map(|[width, height]| (width + 2) * (height + 2) * self.channels).sum()
    }

    /// The memory of its file and of the levels that have been made.
    pub fn bytes(&self) -> usize {
        let levels = self.levels.as_flattened().iter().filter_map(OnceLock::get).map(|mip| mip.bytes.len());
        levels.sum::<usize>() + self.file().map_or(0, |file| file.bytes.len())
    }

    fn file(&self) -> Option<&ImageFile> {
        let (Source::Picture(file) | Source::Bumps(file)) = &self.source else { return None };
        Some(file)
    }

    /// About how much memory decoding takes, beside the levels.
    pub fn working_bytes(&self) -> usize {
        match &self.source {
            Source::Texels => 0,
            Source::Picture(file) => file.working_bytes(),
            Source::Bumps(file) => file.working_bytes().saturating_add(file.pixels() * file.channels()),
        }
    }

    #[inline(always)]
    fn slot(&self, index: usize, space: TexelSpace) -> &OnceLock<Mip> {
        &self.levels[if index == 0 { 0 } else { space as usize }][index % MOST_LEVELS]
    }

    /// The level, if it has been made.
    #[inline(always)]
    pub fn made_level(&self, index: usize, space: TexelSpace) -> Option<&Mip> {
        self.slot(index, space).get()
    }

    /// Makes the level and the smaller ones if need be. `None` if the file is damaged, or the budget has refused.
    #[inline(always)]
    pub fn level(&self, index: usize, space: TexelSpace, budget: &Budget) -> Option<&Mip> {
        self.made_level(index, space).or_else(|| self.make_level(index, space, budget))
    }

    /// A level of a texture that was made from texels, which cannot fail.
    #[inline]
    pub fn level_from_texels(&self, index: usize, space: TexelSpace) -> &Mip {
        if self.made_level(index, space).is_none() {
            let _making = self.making.lock().unwrap_or_else(PoisonError::into_inner);
            if let (None, Some(full)) = (self.made_level(index, space), self.made_level(0, space)) {
                self.reduce((0, full), 1, space);
            }
        }
        self.made_level(index, space).expect("a texture of texels has its full size")
    }

    #[cold]
    fn make_level(&self, index: usize, space: TexelSpace, budget: &Budget) -> Option<&Mip> {
        let _making = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        if self.made_level(index, space).is_none() && self.damage().is_none() {
            let larger = (0..index).find_map(|larger| Some((larger, self.made_level(larger, space)?)));
            let first = larger.map_or(index, |(larger, _)| larger + 1);
            let _claim = budget.claim(1, self.bytes_from(first), "a texture").ok()?;
            match larger {
                Some(larger) => self.reduce(larger, first, space),
                None => self.decode(first, space, budget),
            }
        }
        self.made_level(index, space)
    }

    fn reduce(&self, (index, larger): (usize, &Mip), first: usize, space: TexelSpace) {
        let mut pyramid = Pyramid::new(self.size_of(index), self.channels, space, first - index)
            .cut_at(self.sampling.cutoff.filter(|_| index == 0));
        larger.rows().for_each(|row| pyramid.add_row(row));
        self.keep(pyramid, first, space);
    }

    fn decode(&self, first: usize, space: TexelSpace, budget: &Budget) {
        let decoded = match &self.source {
            Source::Picture(file) if first == 0 && file.is_decoded_whole() => {
                Mip::read(file.size, self.channels, |rows| file.decode_into(rows, budget)).map(|full| {
                    self.reduce(
                        (0, self.slot(0, space).get_or_init(|| full.bordered(self.sampling))),
                        1,
                        space,
                    );
                })
            }
            _ => {
                let mut pyramid =
                    Pyramid::new(self.size_of(0), self.channels, space, first).cut_at(self.sampling.cutoff);
                self.each_row(budget, &mut |row| pyramid.add_row(row))
                    .map(|()| self.keep(pyramid, first, space))
            }
        };
        match decoded {
            Ok(()) => {}
            Err(_) if budget.has_refused() => {}
            Err(cause) => _ = self.damage.set(cause),
        }
    }

    fn keep(&self, pyramid: Pyramid, first: usize, space: TexelSpace) {
        for (index, mip) in (first..).zip(pyramid.into_levels(self.sampling)) {
            self.slot(index, space).get_or_init(|| mip);
        }
    }

    /// Gives `take` the rows of the full size, and keeps nothing.
    fn each_row(&self, budget: &Budget, take: &mut dyn FnMut(&[u8])) -> Result<(), String> {
        match (self.made_level(0, TexelSpace::Stored), &self.source) {
            (None, Source::Picture(file)) => file.each_row(budget, take)?,
            (None, Source::Bumps(file)) => {
                let (_claim, mut rows) = (budget.claim(file.pixels(), file.channels(), "a texture")?, 0..);
                let mut picture = Mip::unfilled(file.size, file.channels());
                file.each_row(budget, &mut |row| picture.set_row(rows.next().unwrap_or(0), row))?;
                heights::normal_rows(&picture.bordered(self.sampling), take);
            }
            (full, _) => full.into_iter().flat_map(Mip::rows).for_each(take),
        }
        Ok(())
    }

    /// Why it is left out, if decoding has found its file damaged.
    pub fn damage(&self) -> Option<String> {
        let (cause, file) = self.damage.get().zip(self.file())?;
        Some(format!("the texture `{}` is left out: {cause}", file.name))
    }

    /// The rows of the full size. What a damaged file lacks is white.
    pub fn rgba(&self) -> Vec<[u8; 4]> {
        let mut texels = Vec::with_capacity(self.width * self.height);
        let mut take = |row: &[u8]| texels.extend(row.chunks_exact(self.channels).map(as_rgba));
        if self.each_row(&Budget::default(), &mut take).is_err() {
            texels.resize(self.width * self.height, [u8::MAX; 4]);
        }
        texels
    }

    /// The least and the greatest alpha. Only a file with an alpha channel is decoded to tell.
    pub fn alpha_range(&self, budget: &Budget) -> [u8; 2] {
        let mut range = [u8::MAX, 0];
        let widen = |[least, most]: [u8; 2], texel: &[u8; 4]| [least.min(texel[3]), most.max(texel[3])];
        let mut take = |row: &[u8]| range = row.as_chunks::<4>().0.iter().fold(range, widen);
        if self.channels == 4 && self.each_row(budget, &mut take).is_ok() { range } else { [u8::MAX; 2] }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}x{})", self.width, self.height)
    }
}
