//! Reading and writing rendered pictures.

use std::io::{BufWriter, Write};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::codecs::webp::WebPEncoder;
use image::{ColorType, DynamicImage, ImageEncoder};

use super::files::{Disk, Files, Memory};
use super::images::{decode, unreadable};
use super::{Attempt, atomic_file, exr_files, extension, label, npy};
use crate::budget::{Budget, Timed};
use crate::embedded::IS_LEAN;
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::picture::{Encoding, Picture};

const JPEG_QUALITY: u8 = 93;
const WEBP_SIDE: u32 = 16_383;

/// A file format that pictures can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Bytes, with alpha if the picture has it. Ids take 16 bits, and so do depths that have a
    /// [unit](crate::Settings::depth_unit).
    Png,
    /// Lossy bytes, without alpha.
    Jpeg,
    /// Binary PPM: plain bytes, without alpha.
    Ppm,
    /// Bytes, with alpha if the picture has it.
    Bmp,
    /// OpenEXR: linear 32-bit floats. A single channel is repeated as R, G and B, unless it is a
    /// [`Z` channel](crate::Settings::z_channel). Alpha is premultiplied.
    Exr,
    /// NumPy's array: linear 32-bit floats, as height × width, and × channels if there are several. Ids are
    /// 32-bit integers.
    Npy,
    /// Lossless WebP: bytes, with alpha if the picture has it. A side has at most 16,383 pixels.
    Webp,
}

impl PictureFormat {
    /// The format that a path's extension names, in any letter case.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(match extension(path).as_str() {
            "png" => Self::Png,
            "jpg" | "jpeg" => Self::Jpeg,
            "ppm" => Self::Ppm,
            "bmp" => Self::Bmp,
            "exr" => Self::Exr,
            "npy" => Self::Npy,
            "webp" => Self::Webp,
            _ => {
                let message = "unknown picture format; the name must end in .png, .jpg, .webp, .ppm, .bmp, .exr or .npy, or for a movie in .gif, .apng or .webp";
                return Err(Error::new(ErrorKind::Settings, Diagnostic::in_file(path.display(), message)));
            }
        })
    }

    pub(crate) fn holds_floats(self) -> bool {
        matches!(self, Self::Exr | Self::Npy)
    }

    /// An error if the format cannot hold alpha or a region's label, and needs to.
    pub(crate) fn check(self, has_alpha: bool, is_part: bool) -> Result<()> {
        match self {
            Self::Png | Self::Exr => Ok(()),
            _ if is_part => Err(Error::settings("only PNG and EXR can record where a region belongs")),
            Self::Jpeg | Self::Ppm if has_alpha => {
                Err(Error::settings("JPEG and PPM cannot hold transparency; write a PNG"))
            }
            _ => Ok(()),
        }
    }
}

impl Picture {
    /// Reads a picture in any [`PictureFormat`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    /// As [`open`](Self::open), for a file in memory. The name's extension gives its format.
    pub fn from_file(name: &str, content: &[u8]) -> Result<Self> {
        Self::read(&Memory::new([(name, content)]), Path::new(name))
    }

    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let (bytes, budget) = (bytes::Bytes::from(files.read(path)?), files.budget());
        let decoded = || decode(bytes.clone(), path, size_of::<[f32; 5]>(), &budget);
        let labelled = match extension(path).as_str() {
            _ if IS_LEAN => Ok(None),
            "npy" => npy::decode(&bytes).map(Some).map_err(Into::into),
            "exr" => label::read_exr(&bytes, &budget)
                .transpose()
                .or_else(|| exr_files::read_depths(&bytes, &budget).transpose())
                .transpose(),
            _ => label::read_png(&bytes, || Ok(decoded()?.into_rgba8().into_raw())),
        };
        let picture = labelled
            .map_err(|cause| cause.to_string())
            .transpose()
            .unwrap_or_else(|| decoded().map(from_image));
        let mut picture = budget.settle(picture.map_err(|cause| unreadable(path, &cause)))?;
        picture.file = Some(path.display().to_string());
        Ok(picture)
    }

    /// Writes the picture in the format that the path's extension names. A failure leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        atomic_file::write_whole(path.as_ref(), &self.encode(PictureFormat::from_path(&path)?)?)
    }

    /// Encodes the picture as a file. A region can be only a PNG or an EXR.
    pub fn encode(&self, format: PictureFormat) -> Result<Vec<u8>> {
        self.encode_within(format, &Budget::default())
    }

    pub(crate) fn encode_within(&self, format: PictureFormat, budget: &Budget) -> Result<Vec<u8>> {
        // The values are copied once or twice on their way to a file, which may be as large again.
        let copies = if format.holds_floats() { 3 * size_of::<f32>() } else { 2 };
        let pixels = self.width() as usize * self.height() as usize;
        let _claim = budget.claim(pixels, copies * self.channels().max(3), "the picture's file")?;
        format.check(self.channels() == 4, self.region.is_some())?;
        if self.is_from_bytes() && format.holds_floats() {
            return Err(Error::settings(
                "PNG parts hold no floats; to merge into EXR or NPY, draw the parts as EXR",
            ));
        }
        let mut file = Vec::new();
        let written = match format {
            PictureFormat::Npy => return Ok(npy::encode(self)),
            PictureFormat::Exr if self.region.is_some() => return self.encode_exactly(),
            PictureFormat::Exr => {
                exr_files::write(self, exr_files::visible_channels(self), Default::default())
                    .map(|exr| file = exr)
            }
            PictureFormat::Png => match self.to_words().transpose()? {
                Some(_) if self.region.is_some() => {
                    return Err(Error::settings("a region of ids or of 16-bit depths can be only an EXR"));
                }
                Some(words) => self.write_deep_png(&words, &mut file),
                None => self.write_png(&mut file),
            },
            PictureFormat::Jpeg => {
                let mut timed = BufWriter::new(Timed(&mut file, budget));
                self.write_bytes(JpegEncoder::new_with_quality(&mut timed, JPEG_QUALITY), 3)
                    .and_then(|()| Ok(timed.flush()?))
            }
            PictureFormat::Ppm => self.write_bytes(
                PnmEncoder::new(&mut file).with_subtype(PnmSubtype::Pixmap(SampleEncoding::Binary)),
                3,
            ),
            PictureFormat::Bmp => self.write_bytes(BmpEncoder::new(&mut file), self.channels().max(3)),
            PictureFormat::Webp if self.width().max(self.height()) > WEBP_SIDE => {
                Err(format!("a WebP file has at most {WEBP_SIDE} pixels a side").into())
            }
            PictureFormat::Webp => {
                self.write_bytes(WebPEncoder::new_lossless(&mut file), self.channels().max(3))
            }
        };
        budget.settle(written.map(|()| file).map_err(unwritable))
    }

    /// For a picture of bytes. A program that calls only this links no other encoder.
    pub(crate) fn encode_png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        self.write_png(&mut file).map(|()| file).map_err(unwritable)
    }

    /// Encodes an EXR file with extra channels, which reads back as exactly this picture: its floats, its bytes and
    /// its region.
    pub fn encode_exactly(&self) -> Result<Vec<u8>> {
        label::write_exr(self).map_err(unwritable)
    }

    pub(super) fn png_encoder<W: Write>(&self, file: W) -> png::Encoder<'static, W> {
        let mut encoder = png::Encoder::new(file, self.width(), self.height());
        encoder.set_color(match self.byte_channels() {
            1 => png::ColorType::Grayscale,
            3 => png::ColorType::Rgb,
            _ => png::ColorType::Rgba,
        });
        if self.byte_channels() > 1 {
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        }
        encoder.set_compression(png::Compression::Fast);
        encoder
    }

    fn write_png(&self, file: &mut Vec<u8>) -> Attempt {
        let mut encoder = self.png_encoder(file);
        if self.region.is_some() {
            label::add_to_png(&mut encoder, self)?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.to_bytes())?;
        Ok(writer.finish()?)
    }

    fn write_deep_png(&self, words: &[u16], file: &mut Vec<u8>) -> Attempt {
        let mut encoder = self.png_encoder(file);
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::Sixteen);
        if let Some(unit) = self.depth_unit {
            encoder.add_text_chunk("depth_unit".into(), unit.to_string())?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>())?;
        Ok(writer.finish()?)
    }

    fn write_bytes(&self, encoder: impl ImageEncoder, channels: usize) -> Attempt {
        let layout = if channels == 3 { ColorType::Rgb8 } else { ColorType::Rgba8 };
        Ok(encoder.write_image(&self.bytes(channels), self.width(), self.height(), layout.into())?)
    }
}

pub(super) fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::settings(format!("cannot encode the picture: {cause}"))
}

fn from_image(image: DynamicImage) -> Picture {
    let (size, layout) = ((image.width(), image.height()), image.color());
    let is_exr = matches!(layout, ColorType::Rgb32F | ColorType::Rgba32F);
    let encoding = if is_exr { Encoding::Linear } else { Encoding::Display };
    if !layout.has_alpha() {
        return Picture::new(size, 3, encoding, image.into_rgb32f().into_raw());
    }
    let mut values = image.into_rgba32f().into_raw();
    for [colour @ .., alpha] in values.as_chunks_mut::<4>().0 {
        if is_exr && *alpha > 0.0 {
            *colour = colour.map(|value| value / *alpha);
        }
    }
    Picture::new(size, 4, encoding, values)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Quota;
    use crate::error::ErrorKind;

    #[test]
    fn a_jpeg_is_given_up_when_the_time_is_up() {
        let picture = Picture::of_bytes((8, 8), &[0; 8 * 8 * 4], 3);
        let spent = Budget::new(Quota::default().timeout(std::time::Duration::ZERO));
        assert_eq!(
            picture.encode_within(PictureFormat::Jpeg, &spent).unwrap_err().kind(),
            ErrorKind::TimedOut
        );
    }
}
