//! A finished picture, and its values as bytes and as floats.

use super::{Camera, Canvas, Report, colour, false_colour};
use crate::budget::Budget;
use crate::error::{Diagnostic, Error, Result};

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
    /// Only those bytes, in the room of one float. It is for pictures that go straight to a file of bytes.
    #[serde(skip)]
    Packed,
    /// Distance along the view axis, 0 where empty.
    Depth,
    /// Unit vectors, zero where empty.
    Normal,
    /// Points, zero where empty.
    Position,
    /// A `u32` in the room of a float.
    Id,
    /// Pairs of texture coordinates.
    Uv,
    /// Pairs of distances in pixels.
    Flow,
}

impl Encoding {
    /// How many values a pixel takes.
    pub fn cells(self, channels: usize) -> usize {
        if self == Self::Packed { 1 } else { channels + usize::from(self == Self::Light) }
    }

    pub fn allows(self, channels: usize) -> bool {
        match self {
            Self::Id => channels == 1,
            Self::Uv | Self::Flow => channels == 2,
            Self::Position => channels == 3,
            _ => matches!(channels, 1 | 3 | 4),
        }
    }
}

/// Where a region lies, and which render it is from. The fields' names are part of the saved label.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct RegionInfo {
    pub corner: [u32; 2],
    /// The whole picture's size.
    pub whole: [u32; 2],
    /// A hash of the scene and the settings.
    pub render: u64,
}

/// A finished picture: rows from the top, with 1 to 4 channels. Alpha is not premultiplied.
///
/// ```
/// use rushlight::{Pass, Scene, Settings};
///
/// let settings = Settings::default().size(40, 30).pass(Pass::Depth);
/// let picture = rushlight::render(&Scene::from_text("PRIMITIVE\n RADIUS 2")?, &settings)?;
/// let depths = picture.to_linear();
/// assert!((depths[15 * 40 + 20] - 8.0).abs() < 0.01 && depths[0] == 0.0);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone)]
pub struct Picture {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) channels: usize,
    pub(crate) encoding: Encoding,
    pub(crate) values: Vec<f32>,
    pub(crate) report: Report,
    pub(crate) camera: Option<Camera>,
    /// The step of a 16-bit PNG file, if it holds depths and is to be saved as one.
    pub(crate) depth_unit: Option<f64>,
    /// Whether it holds depths, and an EXR file is to have them as `Z` alone.
    pub(crate) has_z_channel: bool,
    /// If it is a part.
    pub(crate) region: Option<RegionInfo>,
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
        Self {
            width,
            height,
            channels,
            encoding,
            values,
            report: Report::default(),
            camera: None,
            depth_unit: None,
            has_z_channel: false,
            region: None,
            file: None,
        }
    }

    pub(crate) fn blank(
        size: (u32, u32),
        (channels, encoding): (usize, Encoding),
        budget: &Budget,
    ) -> Result<Self> {
        /// Floats in the smallest page of memory.
        const PAGE: usize = 1024;
        let (pixels, cells) = (size.0 as usize * size.1 as usize, encoding.cells(channels));
        let is_tight = !budget.is_ample_for(pixels as u64 * (cells * size_of::<f32>()) as u64);
        let _claim = budget.claim(pixels, cells * size_of::<f32>(), "the picture")?;
        let mut values = vec![0.0; pixels * cells];
        // The system counts a page only once it is written, and later claims must find these taken.
        if is_tight {
            values.iter_mut().step_by(PAGE).for_each(|value| *value = std::hint::black_box(0.0));
        }
        Ok(Self::new(size, channels, encoding, values))
    }

    /// A picture whose every pixel is about to be drawn, in the memory of one that is no longer needed if that fits.
    pub(crate) fn recycled(
        spare: Option<Self>,
        size: (u32, u32),
        (channels, encoding): (usize, Encoding),
        budget: &Budget,
    ) -> Result<Self> {
        let length = size.0 as usize * size.1 as usize * encoding.cells(channels);
        match spare.filter(|spare| spare.values.len() == length) {
            Some(spare) => Ok(Self::new(size, channels, encoding, spare.values)),
            None => Self::blank(size, (channels, encoding), budget),
        }
    }

    /// It warns if some depths do not fit.
    pub(crate) fn set_depth_unit(&mut self, unit: Option<f64>) {
        self.depth_unit = unit.filter(|_| self.encoding == Encoding::Depth);
        if let Some(unit) = self.depth_unit
            && self.values.iter().any(|&depth| depth_in_steps(depth, unit).is_none())
        {
            let deepest = unit * f64::from(u16::MAX);
            let message = format!(
                "a 16-bit PNG holds depths up to {deepest:.4} in this unit, and has 0 for greater ones"
            );
            self.report.warnings.push(Diagnostic::new(message));
        }
    }

    /// The values of a 16-bit PNG file, if it is saved as one: its depths in steps, or its ids if they fit.
    pub(crate) fn to_words(&self) -> Option<Result<Vec<u16>>> {
        if let Some(unit) = self.depth_unit {
            return Some(Ok(self
                .values
                .iter()
                .map(|&depth| depth_in_steps(depth, unit).unwrap_or(0))
                .collect()));
        }
        let too_large =
            |id| Error::settings(format!("a PNG file cannot hold the id {id}; write an EXR or an NPY file"));
        Some(self.to_ids()?.iter().map(|&id| u16::try_from(id).map_err(|_| too_large(id))).collect())
    }

    pub(crate) fn canvas(&mut self) -> Canvas<'_> {
        if self.encoding == Encoding::Packed {
            return Canvas::of_bytes(bytemuck::cast_slice_mut(&mut self.values), self.width as usize);
        }
        let (left, top) = self.corner().unwrap_or_default();
        Canvas::of_floats(&mut self.values, self.encoding.cells(self.channels), self.width as usize)
            .starting_at(left as usize, top as usize)
    }

    pub(crate) fn of_bytes(size: (u32, u32), rgba: &[u8], channels: usize) -> Self {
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

    /// 1 for depths, masks and ids, 2 for texture coordinates and flow, 3 for colours, normals and positions, and 4 for
    /// colours with alpha.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The warnings and counts of the render that made this picture.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The camera that drew it. A 2D stage, a starfield and a picture from a file have none.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    /// Each pixel's id, if it is a picture of [`Pass::Id`](crate::Pass::Id).
    pub fn to_ids(&self) -> Option<&[u32]> {
        (self.encoding == Encoding::Id).then(|| bytemuck::cast_slice(&self.values))
    }

    /// Four bytes a pixel, as a PNG file of the picture holds them.
    ///
    /// Depth becomes grey by its reciprocal, from 40 at the farthest pixel to 255 at the nearest.
    /// A normal's components are mapped from -1..1 to 0..255. Both are black where nothing was hit.
    /// Ids, positions, texture coordinates and flow get false colours.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.bytes(4)
    }

    /// The same with only [`channels`](Self::channels) bytes a pixel, or with three for false colours.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes(self.byte_channels())
    }

    pub(crate) fn byte_channels(&self) -> usize {
        if matches!(self.encoding, Encoding::Id | Encoding::Uv | Encoding::Flow) { 3 } else { self.channels }
    }

    /// The first 1, 3 or 4 of each pixel's RGBA bytes.
    pub(crate) fn bytes(&self, channels: usize) -> Vec<u8> {
        match channels {
            1 => self.first_bytes::<1>(),
            3 => self.first_bytes::<3>(),
            _ => self.first_bytes::<4>(),
        }
    }

    /// Each layout has a loop of its own, with lengths that the compiler knows.
    fn first_bytes<const N: usize>(&self) -> Vec<u8> {
        use colour::{from_linear, to_byte};
        match (self.encoding, self.channels) {
            (Encoding::Packed, _) => self.converted::<1, N>(|[packed]| packed.to_ne_bytes()),
            (Encoding::Light, 1) => self.converted::<2, N>(|[.., packed]| packed.to_ne_bytes()),
            (Encoding::Light, 3) => self.converted::<4, N>(|[.., packed]| packed.to_ne_bytes()),
            (Encoding::Light, _) => self.converted::<5, N>(|[.., packed]| packed.to_ne_bytes()),
            (Encoding::Depth, _) => {
                let depths = colour::DepthRange::of(&self.values);
                self.coloured::<N>(|[depth, ..]| [depths.grey(depth); 3])
            }
            (Encoding::Id, _) => self.coloured::<N>(|[id, ..]| false_colour::of_id(id.to_bits())),
            (Encoding::Position, _) => {
                self.coloured::<N>(false_colour::of_positions(self.values.as_chunks().0))
            }
            (Encoding::Uv, _) => self.coloured::<N>(|[u, v, _]| false_colour::of_uv([u, v])),
            (Encoding::Flow, _) => {
                let colour = false_colour::of_flow(self.values.as_chunks().0);
                self.coloured::<N>(|[right, down, _]| colour([right, down]))
            }
            (Encoding::Linear, _) => self.coloured::<N>(|rgb| rgb.map(|value| to_byte(from_linear(value)))),
            (Encoding::Normal, _) => self.coloured::<N>(|normal| {
                if normal == [0.0; 3] { [0; 3] } else { normal.map(|axis| (axis * 127.5 + 128.0) as u8) }
            }),
            (Encoding::Display | Encoding::Bytes, _) => {
                self.coloured::<N>(|[red, green, blue]| [to_byte(red), to_byte(green), to_byte(blue)])
            }
        }
    }

    fn coloured<const N: usize>(&self, colour: impl Fn([f32; 3]) -> [u8; 3]) -> Vec<u8> {
        let with_alpha = |[red, green, blue]: [u8; 3], alpha: u8| [red, green, blue, alpha];
        match self.channels {
            1 => self.converted::<1, N>(|[grey]| with_alpha(colour([grey; 3]), u8::MAX)),
            2 => self.converted::<2, N>(|[x, y]| with_alpha(colour([x, y, 0.0]), u8::MAX)),
            3 => self.converted::<3, N>(|rgb| with_alpha(colour(rgb), u8::MAX)),
            _ => self.converted::<4, N>(|[rgb @ .., alpha]| with_alpha(colour(rgb), colour::to_byte(alpha))),
        }
    }

    fn converted<const CELLS: usize, const N: usize>(
        &self,
        rgba: impl Fn([f32; CELLS]) -> [u8; 4],
    ) -> Vec<u8> {
        let pixels = self.values.as_chunks().0.iter().map(|&cells| rgba(cells));
        pixels.map(|rgba| std::array::from_fn(|at| rgba[at])).collect::<Vec<[u8; N]>>().into_flattened()
    }

    /// Linear RGB, or RGBA with premultiplied alpha.
    pub(crate) fn premultiplied(&self) -> Vec<f32> {
        let linear = self.to_linear();
        match self.channels() {
            1 => linear.into_iter().flat_map(|value| [value; 3]).collect(),
            2 => linear.as_chunks().0.iter().flat_map(|&[x, y]| [x, y, 0.0]).collect(),
            3 => linear,
            _ => linear.as_chunks().0.iter().flat_map(|&[r, g, b, a]| [r * a, g * a, b * a, a]).collect(),
        }
    }

    /// [`channels`](Self::channels) floats a pixel, as an NPY file of the picture holds them.
    ///
    /// Colours are in linear light, and are not tone mapped.
    /// Data is as measured. Ids are exact up to 2²⁴.
    pub fn to_linear(&self) -> Vec<f32> {
        if let Some(ids) = self.to_ids() {
            return ids.iter().map(|&id| id as f32).collect();
        } else if self.encoding == Encoding::Light {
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
                // Most pictures come from bytes, whose values need no power.
                let byte = (*value * 255.0 + 0.5) as u8;
                let is_byte = f32::from(byte) / 255.0 == *value;
                *value = if is_byte { colour::byte_to_linear(byte) } else { colour::to_linear(*value) };
            }
        }
        values
    }
}

fn depth_in_steps(depth: f32, unit: f64) -> Option<u16> {
    u16::try_from((f64::from(depth) / unit).round() as i64).ok()
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{}x{})", self.width, self.height, self.channels)
    }
}
