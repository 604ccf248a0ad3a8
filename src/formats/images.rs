//! Decoding pictures, for sprites and textures.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::files::{Disk, Files};
use super::refusal;
use crate::error::{Error, Result};
use crate::limits;
use crate::scene::stage::Image;
use crate::scene::{Sampling, Texture};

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

pub fn unreadable(path: &Path, cause: &str) -> Error {
    refusal(path, format!("cannot read the picture: {cause}"))
}

/// How many pixels a picture's header promises, or 0 if it is not one that would be decoded.
pub fn count_pixels(bytes: &[u8]) -> u64 {
    decoder(bytes, Path::new(""))
        .map_or(0, |decoder| u64::from(decoder.dimensions().0) * u64::from(decoder.dimensions().1))
}

pub fn decode(bytes: &[u8], name: &Path) -> Result<DynamicImage, String> {
    DynamicImage::from_decoder(decoder(bytes, name)?).map_err(|cause| cause.to_string())
}

/// The name tells only the formats that have no signature.
fn decoder<'a>(bytes: &'a [u8], name: &Path) -> Result<impl ImageDecoder + use<'a>, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format().map_err(|cause| cause.to_string())?;
    let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
    limits::check_decoding(decoder.dimensions(), decoder.total_bytes(), bytes.len())?;
    Ok(decoder)
}
