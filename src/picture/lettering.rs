//! Lines of text, in a font that is part of the program.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::math::Vec3;

/// It has the letters of Latin-1, all of one width.
#[derive(Clone, Copy)]
pub struct Font(RasterHeight);

impl Font {
    pub const SMALL: Self = Self(RasterHeight::Size16);
    pub const MEDIUM: Self = Self(RasterHeight::Size20);
    pub const LARGE: Self = Self(RasterHeight::Size32);

    /// For the labels of a picture whose shorter side has so many pixels.
    pub fn for_picture(side: u32) -> Self {
        match side {
            ..480 => Self::SMALL,
            480..1000 => Self::MEDIUM,
            _ => Self::LARGE,
        }
    }

    /// A letter's width, in pixels.
    pub fn advance(self) -> usize {
        get_raster_width(FontWeight::Regular, self.0)
    }

    pub fn height(self) -> usize {
        self.0.val()
    }

    /// Calls `paint` with each pixel that a line of text touches, from its top left, and with how much of 255 it covers.
    pub fn draw(self, text: impl IntoIterator<Item = char>, mut paint: impl FnMut((usize, usize), u8)) {
        for (column, letter) in text.into_iter().enumerate() {
            let known = [if letter.is_whitespace() { ' ' } else { letter }, '?'];
            let glyph = known.into_iter().find_map(|letter| get_raster(letter, FontWeight::Regular, self.0));
            for (y, coverages) in glyph.iter().flat_map(|glyph| glyph.rows()).enumerate() {
                let touched =
                    (column * self.advance()..).zip(coverages).filter(|(_, coverage)| **coverage > 0);
                touched.for_each(|(x, &coverage)| paint((x, y), coverage));
            }
        }
    }
}

/// Nearly black or nearly white, whichever is easier to read on this colour.
pub fn ink_on(paper: Vec3) -> Vec3 {
    Vec3::splat(if paper.dot(Vec3::new(0.2126, 0.7152, 0.0722)) > 0.55 { 0.1 } else { 0.93 })
}
