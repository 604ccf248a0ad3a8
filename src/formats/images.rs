//! Reading pictures, for sprites and textures.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use image::DynamicImage;

use super::files::{Disk, Files};
use super::refusal;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::scene::stage::Image;
use crate::texture::{ImageFile, Sampling, Texture};

impl Image {
    /// Reads a PNG, a JPEG or any other picture that a texture can be.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        read_image(&Disk, path.as_ref())
    }

    /// Reads the normal map that lies beside a picture file, if there is one: `walls_n.png` or `walls-normal.png` for
    /// `walls.png`.
    pub fn normal_map_beside(picture: impl AsRef<Path>) -> Result<Option<Self>> {
        normal_map_beside(&Disk, picture.as_ref()).map(Self::open).transpose()
    }
}

pub fn read_image(files: &dyn Files, path: &Path) -> Result<Image> {
    // As RGBA it is held three times on its way into a sprite, which then gets mip levels.
    const BYTES_PER_PIXEL: usize = 14;
    let (budget, bytes) = (files.budget(), files.read(path)?);
    let image = decode(bytes, path, BYTES_PER_PIXEL, &budget).map_err(|cause| unreadable(path, &cause));
    let image = budget.settle(image)?.into_rgba8();
    Ok(Image::from_rgba(image.width(), image.height(), &image)?.read_from(path))
}

/// Where the normal map of a picture is, if one lies beside it under a usual name.
pub fn normal_map_beside(files: &dyn Files, picture: &Path) -> Option<PathBuf> {
    ["_n", "-n", "_normal", "-normal", "_normals", "-normals"].into_iter().find_map(|ending| {
        let name = [picture.file_stem()?, ending.as_ref(), ".".as_ref(), picture.extension()?];
        files.locate(&picture.with_file_name(OsString::from_iter(name)))
    })
}

pub fn read_texture(files: &dyn Files, path: &Path, sampling: Sampling) -> Result<Texture> {
    Ok(Texture::of_file(read_image_file(files, path)?, sampling))
}

pub fn read_image_file(files: &dyn Files, path: &Path) -> Result<ImageFile> {
    let (budget, file) = (files.budget(), ImageFile::new(files.read(path)?, path.display().to_string()));
    budget.settle(file.and_then(|file| file.verified(&budget)).map_err(|cause| unreadable(path, &cause)))
}

pub fn unreadable(path: &Path, cause: &str) -> Error {
    refusal(path, format!("cannot read the picture: {cause}"))
}

/// It also checks that there is room for what the caller makes of it, at so many bytes a pixel.
pub fn decode(
    bytes: impl Into<bytes::Bytes>,
    name: &Path,
    bytes_per_pixel: usize,
    budget: &Budget,
) -> Result<DynamicImage, String> {
    let file = ImageFile::new(bytes, name.display().to_string())?;
    drop(budget.claim(file.pixels(), bytes_per_pixel, "a picture file's pixels")?);
    file.decode(budget)
}
