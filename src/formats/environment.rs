//! Panoramas of light.

use std::path::Path;
use std::sync::Arc;

use super::files::{Disk, Files, Memory};
use crate::error::Result;
use crate::math::Vec3;
use crate::picture::Picture;
use crate::scene::{Environment, Panorama};

/// Brighter texels would overflow when they are added up.
const BRIGHTEST: f32 = 1e12;

impl Environment {
    /// Reads a panorama by longitude and latitude: HDR, EXR or any other picture. It is seen as the background too.
    ///
    /// Its middle lies behind a model that is seen from the front.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    /// The same for a file in memory, whose name tells its format.
    pub fn from_file(name: &str, content: &[u8]) -> Result<Self> {
        Self::read(&Memory::new([(name, content)]), Path::new(name))
    }

    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let picture = Picture::read(files, path)?;
        let pixels = picture.width() as usize * picture.height() as usize;
        let _claim =
            files.budget().claim(pixels, size_of::<[f32; 4]>() + size_of::<Vec3>(), "the panorama")?;
        let light = |value: f32| if value > 0.0 { value.min(BRIGHTEST) } else { 0.0 };
        let texel =
            |pixel: &[f32]| Vec3::from_array([0, 1, 2].map(|channel| light(pixel[channel % pixel.len()])));
        let texels = picture.to_linear().chunks_exact(picture.channels()).map(texel).collect();
        let panorama =
            Panorama { width: picture.width() as usize, height: picture.height() as usize, texels };
        Ok(Self { panorama: Some(Arc::new(panorama)), is_visible: true })
    }
}
