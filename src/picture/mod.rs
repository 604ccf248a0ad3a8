//! Pixel buffers, colour and comparison.

mod canvas;
pub mod colour;
mod compare;
mod environment;
mod region;
mod report;
pub mod tone;

pub use canvas::{Canvas, Tile, channels, pack, unpack};
pub use compare::Difference;
pub use environment::{Environment, Panorama};
pub use region::Berth;
pub use report::Report;

use crate::error::{Error, Result};

/// What a picture's values mean, which decides how they become bytes and linear floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    /// Colours as a screen shows them: byte / 255.
    Display,
    /// The same for a part that was read from a PNG file, whatever its pass.
    Bytes,
    /// Floats as an EXR or NPY file held them.
    Linear,
    /// Linear floats, each pixel's followed by its tone-mapped RGBA bytes in the room of one more.
    Light,
    /// Distance along the view axis, 0 where empty.
    Depth,
    /// Unit vectors, zero where empty.
    Normal,
}

impl Encoding {
    /// How many values a pixel takes.
    pub fn cells(self, channels: usize) -> usize {
        channels + usize::from(self == Self::Light)
    }
}

/// A finished picture: rows from the top, with 1, 3 or 4 channels. Alpha is not premultiplied.
#[derive(Clone)]
pub struct Picture {
    width: u32,
    height: u32,
    channels: usize,
    pub(crate) encoding: Encoding,
    pub(crate) values: Vec<f32>,
    pub(crate) report: Report,
    /// If it is a part.
    pub(crate) berth: Option<Berth>,
    /// What it was read from, for messages.
    pub(crate) file: Option<String>,
}

impl Picture {
    pub(crate) fn new(
        (width, height): (u32, u32),
        channels: usize,
        encoding: Encoding,
        values: Vec<f32>,
    ) -> Self {
        assert_eq!(values.len(), width as usize * height as usize * encoding.cells(channels));
        Self { width, height, channels, encoding, values, report: Report::default(), berth: None, file: None }
    }

    pub(crate) fn blank((width, height): (u32, u32), channels: usize, encoding: Encoding) -> Result<Self> {
        let values = bytemuck::try_zeroed_vec(width as usize * height as usize * encoding.cells(channels))
            .map_err(|()| {
                Error::settings(format!("there is not enough memory for the size {width}x{height}"))
            })?;
        Ok(Self::new((width, height), channels, encoding, values))
    }

    pub(crate) fn canvas(&mut self) -> Canvas<'_> {
        let (left, top) = self.corner().unwrap_or_default();
        Canvas::of_floats(&mut self.values, self.encoding.cells(self.channels), self.width as usize)
            .starting_at(left as usize, top as usize)
    }

    pub(crate) fn of_bytes(size: (u32, u32), rgba: &[u8], has_alpha: bool) -> Self {
        let channels = if has_alpha { 4 } else { 3 };
        let values =
            rgba.chunks_exact(4).flat_map(|pixel| &pixel[..channels]).map(|&byte| f32::from(byte) / 255.0);
        Self::new(size, channels, Encoding::Display, values.collect())
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// 1 for depth and masks, 3 for colours and normals, 4 for colours with alpha.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The warnings and counts of the render that made this picture.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Four bytes a pixel, as a PNG file of the picture holds them.
    ///
    /// Depth becomes grey by its reciprocal, from 40 at the farthest pixel to 255 at the nearest.
    /// A normal's components are mapped from -1..1 to 0..255. Both are black where nothing was hit.
    pub fn to_rgba8(&self) -> Vec<u8> {
        if self.encoding == Encoding::Light {
            let cells: &[[u8; 4]] = bytemuck::cast_slice(&self.values);
            return cells
                .chunks_exact(self.channels + 1)
                .map(|pixel| pixel[self.channels])
                .collect::<Vec<_>>()
                .into_flattened();
        }
        let depths = (self.encoding == Encoding::Depth).then(|| colour::DepthRange::of(&self.values));
        let mut bytes = Vec::with_capacity(self.values.len() / self.channels * 4);
        for pixel in self.values.chunks_exact(self.channels) {
            let rgb = if let [r, g, b, ..] = *pixel { [r, g, b] } else { [pixel[0]; 3] };
            bytes.extend(match (self.encoding, &depths) {
                (_, Some(depths)) => [depths.grey(pixel[0]); 3],
                (Encoding::Linear, _) => rgb.map(|value| colour::to_byte(colour::from_linear(value))),
                (Encoding::Normal, _) if rgb != [0.0; 3] => rgb.map(|axis| (axis * 127.5 + 128.0) as u8),
                _ => rgb.map(colour::to_byte),
            });
            bytes.push(pixel.get(3).map_or(u8::MAX, |&alpha| colour::to_byte(alpha)));
        }
        bytes
    }

    /// The same with only [`channels`](Self::channels) bytes a pixel.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes(self.channels)
    }

    /// The first 1, 3 or 4 of each pixel's RGBA bytes.
    pub(crate) fn bytes(&self, channels: usize) -> Vec<u8> {
        if (self.encoding, self.channels, channels) == (Encoding::Light, 3, 3) {
            let pixels: &[[[u8; 4]; 4]] = bytemuck::cast_slice(&self.values);
            return pixels.iter().map(|&[.., [r, g, b, _]]| [r, g, b]).collect::<Vec<_>>().into_flattened();
        }
        let rgba = self.to_rgba8();
        let pixels = rgba.as_chunks::<4>().0.iter();
        match channels {
            1 => pixels.map(|pixel| pixel[0]).collect(),
            3 => pixels.map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened(),
            _ => rgba,
        }
    }

    /// [`channels`](Self::channels) floats a pixel, as an NPY file of the picture holds them.
    ///
    /// Colours are in linear light, and are not tone mapped.
    /// Depths and normals are as measured.
    pub fn to_linear(&self) -> Vec<f32> {
        if self.encoding == Encoding::Light {
            return self
                .values
                .chunks_exact(self.channels + 1)
                .flat_map(|pixel| &pixel[..self.channels])
                .copied()
                .collect();
        }
        let mut values = self.values.clone();
        if matches!(self.encoding, Encoding::Display | Encoding::Bytes) {
            for value in values.chunks_exact_mut(self.channels).flat_map(|pixel| pixel.iter_mut().take(3)) {
                *value = colour::to_linear(*value);
            }
        }
        values
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{}x{})", self.width, self.height, self.channels)
    }
}
