//! A picture as the bytes that make a terminal show it.

use std::fmt::Write;

use base64::Engine;

use crate::error::Result;
use crate::formats::{PictureFormat, quantise};
use crate::picture::Picture;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Protocol {
    /// Full pixels, in kitty, Ghostty, WezTerm and Konsole
    Kitty,
    /// Full pixels in 256 colours, in foot, iTerm2, Windows Terminal and others
    Sixel,
    /// Two pixels for each letter, in any terminal with 24-bit colour
    Blocks,
}

impl Protocol {
    /// It leaves the cursor at the start of the line under the picture.
    pub fn encode(self, picture: &Picture) -> Result<String> {
        Ok(match self {
            Self::Kitty => kitty(&picture.encode(PictureFormat::Png)?),
            Self::Sixel => sixel(picture),
            Self::Blocks => blocks(picture),
        })
    }
}

fn kitty(png: &[u8]) -> String {
    // The protocol allows 4,096 bytes of Base64 at a time.
    let (parts, mut text) = (png.chunks(3072), String::new());
    let count = parts.len();
    for (number, part) in parts.enumerate() {
        // `q=2` asks for no reply, which would otherwise land at the shell's prompt.
        let (start, has_more) =
            (if number == 0 { "a=T,f=100,q=2," } else { "" }, u8::from(number + 1 < count));
        let _ =
            write!(text, "\x1b_G{start}m={has_more};{}\x1b\\", base64::prelude::BASE64_STANDARD.encode(part));
    }
    text + "\n"
}

fn sixel(picture: &Picture) -> String {
    let (width, height) = (picture.width() as usize, picture.height());
    let frame = quantise(&picture.to_rgba8(), width as u16, picture.channels() == 4);
    // The second parameter leaves pixels that get no colour as they are.
    let mut text = format!("\x1bP0;1;0q\"1;1;{width};{height}");
    for (index, rgb) in frame.palette.iter().flat_map(|palette| palette.as_chunks::<3>().0).enumerate() {
        let [red, green, blue] = rgb.map(|byte| (u32::from(byte) * 100 + 127) / 255);
        let _ = write!(text, "#{index};2;{red};{green};{blue}");
    }
    for (number, band) in frame.buffer.chunks(6 * width).enumerate() {
        // For each colour, a column of six bits for each pixel of the band's width.
        let mut planes = vec![Vec::new(); 256];
        for (at, &index) in band.iter().enumerate().filter(|(_, index)| frame.transparent != Some(**index)) {
            planes[usize::from(index)].resize(width, 0_u8);
            planes[usize::from(index)][at % width] |= 1 << (at / width);
        }
        text.extend((number > 0).then_some('-'));
        for (index, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_empty()) {
            let _ = write!(text, "#{index}");
            for run in plane.chunk_by(|a, b| a == b) {
                let letter = char::from(b'?' + run[0]);
                match run.len() {
                    length @ ..=3 => text.extend(std::iter::repeat_n(letter, length)),
                    length => drop(write!(text, "!{length}{letter}")),
                }
            }
            text.push('$');
        }
    }
    text + "\x1b\\\n"
}

fn blocks(picture: &Picture) -> String {
    let (width, rgba, mut text) = (picture.width() as usize, picture.to_rgba8(), String::new());
    for rows in rgba.as_chunks::<4>().0.chunks(2 * width) {
        let colour = |at: usize| {
            rows.get(at)
                .filter(|pixel| pixel[3] >= 128)
                .map(|[red, green, blue, _]| format!("2;{red};{green};{blue}"))
        };
        let mut last_style = String::new();
        for x in 0..width {
            let (style, letter) = match (colour(x), colour(width + x)) {
                (Some(upper), Some(lower)) => (format!("38;{upper};48;{lower}"), '▀'),
                (Some(upper), None) => (format!("0;38;{upper}"), '▀'),
                (None, Some(lower)) => (format!("0;38;{lower}"), '▄'),
                (None, None) => ("0".into(), ' '),
            };
            if style != last_style {
                let _ = write!(text, "\x1b[{style}m");
            }
            text.push(letter);
            last_style = style;
        }
        text += "\x1b[0m\n";
    }
    text
}
