//! Text on a dark panel, and strokes, over the picture.

use crate::math::{DVec2, distance_to_edge};
use crate::picture::lettering::Font;

pub type Rgb = [u8; 3];

pub const WHITE: Rgb = [236, 238, 242];
pub const GREY: Rgb = [160, 168, 182];
pub const AMBER: Rgb = [255, 196, 96];
pub const RED: Rgb = [255, 138, 128];
pub const ORANGE: Rgb = [255, 160, 30];
pub const PANEL: Rgb = [12, 14, 20];

/// Runs of text, each with its colour.
pub type Line = Vec<(String, Rgb)>;

pub enum Anchor {
    TopLeft,
    TopRight,
    BottomLeft,
}

pub struct Screen<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub width: usize,
    pub scale: f64,
}

impl Screen<'_> {
    /// Draws a line with round ends. Its radius is in logical pixels.
    pub fn stroke(&mut self, ends: [DVec2; 2], radius: f64, colour: Rgb) {
        let reach = radius * self.scale + 0.5;
        let size = DVec2::new(self.width as f64, (self.pixels.len() / self.width) as f64);
        let [low, high] = [ends[0].min(ends[1]) - reach, ends[0].max(ends[1]) + reach + 1.0]
            .map(|corner| corner.clamp(DVec2::ZERO, size));
        for y in low.y as usize..high.y as usize {
            for x in low.x as usize..high.x as usize {
                let coverage = reach - distance_to_edge(DVec2::new(x as f64, y as f64) + 0.5, ends);
                if coverage > 0.0 {
                    blend(&mut self.pixels[y * self.width + x], colour, (coverage * 255.0) as u8);
                }
            }
        }
    }

    /// Draws a panel. Long lines wrap, and lines that do not fit are dropped.
    pub fn panel(&mut self, lines: &[Line], anchor: Anchor) {
        let font = if self.scale >= 1.5 { Font::LARGE } else { Font::MEDIUM };
        let (advance, leading, height) = (font.advance(), font.height(), self.pixels.len() / self.width);
        let (margin, columns) = (advance, (self.width / advance).saturating_sub(4));
        let letters = |line: &Line| {
            line.iter()
                .flat_map(|(text, colour)| text.chars().map(|letter| (letter, *colour)))
                .collect::<Vec<_>>()
        };
        let wrapped = |line: &Line| wrap(&letters(line), columns.max(1));
        let rows: Vec<_> =
            lines.iter().flat_map(wrapped).take(height.saturating_sub(4 * margin) / leading).collect();
        let Some(longest) = rows.iter().map(Vec::len).max().filter(|_| columns > 0) else { return };

        let (panel_width, panel_height) = (longest * advance + 2 * margin, rows.len() * leading + 2 * margin);
        let (left, top) = match anchor {
            Anchor::TopLeft => (margin, margin),
            Anchor::TopRight => (self.width - margin - panel_width, margin),
            Anchor::BottomLeft => (margin, height - margin - panel_height),
        };
        for line in self.pixels.chunks_mut(self.width).skip(top).take(panel_height) {
            line[left..left + panel_width].iter_mut().for_each(|pixel| blend(pixel, PANEL, 220));
        }
        for (row, letters) in rows.iter().enumerate() {
            for (column, &(letter, colour)) in letters.iter().enumerate() {
                let corner = (top + margin + row * leading) * self.width + left + margin + column * advance;
                font.draw([letter], |(x, y), alpha| {
                    blend(&mut self.pixels[corner + y * self.width + x], colour, alpha)
                });
            }
        }
    }
}

/// Wraps a line, at spaces where it can.
fn wrap(mut letters: &[(char, Rgb)], columns: usize) -> Vec<Vec<(char, Rgb)>> {
    let mut rows = Vec::new();
    while letters.len() > columns {
        let end =
            letters[..columns].iter().rposition(|letter| letter.0 == ' ').map_or(columns, |space| space + 1);
        rows.push(letters[..end].to_vec());
        letters = &letters[end..];
    }
    rows.push(letters.to_vec());
    rows
}

fn blend(pixel: &mut [u8; 4], [red, green, blue]: Rgb, alpha: u8) {
    let mix = |old: u8, new: u8| {
        ((u16::from(old) * u16::from(255 - alpha) + u16::from(new) * u16::from(alpha)) / 255) as u8
    };
    *pixel = [mix(pixel[0], red), mix(pixel[1], green), mix(pixel[2], blue), mix(pixel[3], 255)];
}
