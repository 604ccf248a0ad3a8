//! Picture files.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use image::{ColorType, DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, ImageResult};

use super::files::{Disk, Files};
use super::{extension, npy, refusal, save};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::limits;
use crate::picture::{Encoding, Picture};
use crate::scene::stage::Image;
use crate::scene::{Sampling, Texture};

const JPEG_QUALITY: u8 = 93;

/// A file format that pictures can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Bytes, with alpha if the picture has it.
    Png,
    /// Lossy bytes, without alpha.
    Jpeg,
    /// Binary PPM: plain bytes, without alpha.
    Ppm,
    /// Bytes, with alpha if the picture has it.
    Bmp,
    /// OpenEXR: linear 32-bit floats. A single channel is repeated as R, G and B; alpha is premultiplied.
    Exr,
    /// NumPy's array: linear 32-bit floats, as height × width, and × channels if there are several.
    Npy,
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
            _ => {
                let message =
                    "unknown picture format; the name must end in .png, .jpg, .ppm, .bmp, .exr or .npy";
                return Err(Error::new(ErrorKind::Settings, Diagnostic::in_file(path.display(), message)));
            }
        })
    }

    pub(crate) fn check_alpha(self) -> Result<()> {
        match self {
            Self::Jpeg | Self::Ppm => {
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

    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let bytes = files.read(path)?;
        let picture = match extension(path).as_str() {
            "npy" => npy::decode(&bytes),
            _ => decode(&bytes, path).map(from_image),
        };
        picture.map_err(|cause| unreadable(path, &cause))
    }

    /// Writes the picture in the format that the path's extension names. A failure leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save::write_whole(path.as_ref(), &self.encode(PictureFormat::from_path(&path)?)?)
    }

    /// The bytes of a file of the picture.
    pub fn encode(&self, format: PictureFormat) -> Result<Vec<u8>> {
        if self.channels() == 4 {
            format.check_alpha()?;
        }
        let mut file = Vec::new();
        let written = match format {
            PictureFormat::Npy => return Ok(npy::encode(self)),
            PictureFormat::Exr => self.write_exr(&mut file),
            PictureFormat::Png => {
                let encoder =
                    PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive);
                self.write_bytes(encoder, self.channels())
            }
            PictureFormat::Jpeg => {
                self.write_bytes(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY), 3)
            }
            PictureFormat::Ppm => self.write_bytes(
                PnmEncoder::new(&mut file).with_subtype(PnmSubtype::Pixmap(SampleEncoding::Binary)),
                3,
            ),
            PictureFormat::Bmp => {
                self.write_bytes(image::codecs::bmp::BmpEncoder::new(&mut file), self.channels().max(3))
            }
        };
        written.map_err(|cause| Error::settings(format!("cannot encode the picture: {cause}")))?;
        Ok(file)
    }

    fn write_bytes(&self, encoder: impl ImageEncoder, channels: usize) -> ImageResult<()> {
        let rgba = self.to_rgba8();
        let pixels = rgba.as_chunks::<4>().0.iter();
        let (bytes, layout) = match channels {
            1 => (pixels.map(|pixel| pixel[0]).collect(), ColorType::L8),
            3 => (pixels.flat_map(|&[r, g, b, _]| [r, g, b]).collect(), ColorType::Rgb8),
            _ => (rgba, ColorType::Rgba8),
        };
        encoder.write_image(&bytes, self.width(), self.height(), layout.into())
    }

    fn write_exr(&self, file: &mut Vec<u8>) -> ImageResult<()> {
        let linear = self.to_linear();
        let (values, layout): (Vec<f32>, _) = match self.channels() {
            1 => (linear.into_iter().flat_map(|value| [value; 3]).collect(), ColorType::Rgb32F),
            3 => (linear, ColorType::Rgb32F),
            _ => {
                let premultiply = |&[r, g, b, a]: &[f32; 4]| [r * a, g * a, b * a, a];
                (linear.as_chunks().0.iter().flat_map(premultiply).collect(), ColorType::Rgba32F)
            }
        };
        let (bytes, mut file) = (bytemuck::cast_slice(&values), Cursor::new(file));
        image::write_buffer_with_format(
            &mut file,
            bytes,
            self.width(),
            self.height(),
            layout,
            ImageFormat::OpenExr,
        )
    }
}

impl Image {
    /// Reads a PNG, a JPEG or any other picture that a texture can be.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        read_image(&Disk, path.as_ref())
    }
}

pub fn read_image(files: &dyn Files, path: &Path) -> Result<Image> {
    let (width, rgba) = read_rgba(files, path)?;
    Image::from_rgba(width as u32, (rgba.len() / 4 / width) as u32, &rgba)
}

/// A picture file's width, and its pixels as RGBA from the top.
pub fn read_rgba(files: &dyn Files, path: &Path) -> Result<(usize, Vec<u8>)> {
    let image = decode(&files.read(path)?, path).map_err(|cause| unreadable(path, &cause))?;
    Ok((image.width() as usize, image.into_rgba8().into_raw()))
}

pub fn read_texture(files: &dyn Files, path: &Path, sampling: Sampling) -> Result<Texture> {
    let (width, rgba) = read_rgba(files, path)?;
    Ok(Texture::new(width, rgba.as_chunks().0, sampling))
}

pub fn decode_texture(bytes: &[u8], sampling: Sampling) -> Result<Texture, String> {
    let image = decode(bytes, Path::new(""))?.into_rgba8();
    Ok(Texture::new(image.width() as usize, image.as_chunks().0, sampling))
}

fn unreadable(path: &Path, cause: &str) -> Error {
    refusal(path, format!("cannot read the picture: {cause}"))
}

/// The name tells only the formats that have no signature.
fn decode(bytes: &[u8], name: &Path) -> Result<DynamicImage, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format().map_err(|cause| cause.to_string())?;
    let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
    let (width, height) = decoder.dimensions();
    limits::check_picture_size(width, height)?;
    DynamicImage::from_decoder(decoder).map_err(|cause| cause.to_string())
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
