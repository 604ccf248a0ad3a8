//! Decoding pictures, for sprites and textures.

use std::io::Cursor;
use std::path::Path;

use bstr::ByteSlice;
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

/// The pixel count in a picture's header, or 0 if the picture would be refused.
pub fn count_pixels(bytes: &[u8]) -> u64 {
    decoder(bytes, Path::new(""))
        .map_or(0, |decoder| u64::from(decoder.dimensions().0) * u64::from(decoder.dimensions().1))
}

pub fn decode(bytes: &[u8], name: &Path) -> Result<DynamicImage, String> {
    DynamicImage::from_decoder(decoder(bytes, name)?).map_err(|cause| cause.to_string())
}

/// The format comes from the file's signature, or from its name if it has none.
fn decoder<'a>(bytes: &'a [u8], name: &Path) -> Result<impl ImageDecoder + use<'a>, String> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    ImageFormat::from_path(name).into_iter().for_each(|format| reader.set_format(format));
    let reader = reader.with_guessed_format().map_err(|cause| cause.to_string())?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
    limits::check_decoding(decoder.dimensions(), decoder.total_bytes(), bytes.len())?;
    if is_jpeg && !is_whole_jpeg(bytes, decoder.dimensions()) {
        return Err("it is cut short, or its header promises more than it holds".into());
    }
    Ok(decoder)
}

/// Detects a truncated JPEG, whose missing part the decoder would silently fill with grey.
fn is_whole_jpeg(bytes: &[u8], (width, height): (u32, u32)) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // Skip segments whole, since one may hold a thumbnail with its own end marker.
    let mut rest = &bytes[2..];
    while let [0xFF, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    // Every block of 8×8 pixels takes at least one bit.
    rest.contains_str(END_OF_IMAGE) && u64::from(width) * u64::from(height) / 512 <= rest.len() as u64
}
