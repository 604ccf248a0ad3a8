//! Panoramas of light.

use std::path::Path;
use std::sync::Arc;

use super::files::{Disk, Files, Memory, RecordingFiles};
use crate::budget::{Budget, Quota};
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

    /// As [`open`](Self::open), within a quota of time and memory.
    pub fn open_limited(path: impl AsRef<Path>, quota: Quota) -> Result<Self> {
        let own = path.as_ref().to_owned();
        let opened = Budget::new(quota).race(move |budget| Self::read_within(&Disk, &own, budget));
        opened.map_err(|error| error.of_budget_about(path.as_ref().display()))
    }

    /// As [`from_file`](Self::from_file), within a quota.
    pub fn from_file_limited(name: &str, content: Vec<u8>, quota: Quota) -> Result<Self> {
        let own = name.to_owned();
        let opened = Budget::new(quota).race(move |budget| {
            Self::read_within(&Memory::new([(&own[..], &content[..])]), Path::new(&own), budget)
        });
        opened.map_err(|error| error.of_budget_about(name))
    }

    fn read_within(files: &dyn Files, path: &Path, budget: &Budget) -> Result<Self> {
        budget.settle(Self::read(&RecordingFiles::new(files, budget), path))
    }

    pub(super) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let picture = Picture::read(files, path)?;
        let pixels = picture.width() as usize * picture.height() as usize;
        let _claim =
            files.budget().claim(pixels, size_of::<[f32; 4]>() + size_of::<Vec3>(), "the panorama")?;
        let light = |value: f32| if value > 0.0 { value.min(BRIGHTEST) } else { 0.0 };
        let texel = |pixel: &[f32]| {
            Vec3::new(light(pixel[0]), light(pixel[1 % pixel.len()]), light(pixel[2 % pixel.len()]))
        };
        let texels = picture.to_linear().chunks_exact(picture.channels()).map(texel).collect();
        let panorama = Panorama {
            width: picture.width() as usize,
            height: picture.height() as usize,
            texels,
            sun: None,
        };
        Ok(Self { panorama: Some(Arc::new(panorama)), is_visible: true })
    }
}
