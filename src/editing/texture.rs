//! Textures as programs give them.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::formats::{Disk, read_texture};
use crate::limits;
use crate::texture::{self, Sampling, Wrap};

/// A picture for a [`Material`](crate::Material) or a skybox. Clones share their pixels, and only clones are equal.
#[derive(Clone, Debug)]
pub struct Texture(pub(crate) Arc<texture::Texture>);

impl Texture {
    /// From four bytes a pixel, in rows from the top. It repeats, and is filtered.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let pixels = limits::checked_rgba(width, height, rgba).map_err(Error::settings)?;
        Ok(Self(Arc::new(texture::Texture::new(width as usize, pixels, Sampling::default()))))
    }

    /// Reads a PNG, a JPEG or any other picture. It is decoded when it is first drawn.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self(Arc::new(read_texture(&Disk, path.as_ref(), Sampling::default())?)))
    }

    /// The same picture. Unless it repeats, its edges go on for ever; if it is crisp, enlarged texels are squares.
    #[must_use]
    pub fn sampled(self, repeats: bool, is_crisp: bool) -> Self {
        let sampling = Sampling {
            wrap: [if repeats { Wrap::Repeat } else { Wrap::Clamp }; 2],
            is_crisp,
            ..Sampling::default()
        };
        match sampling == self.0.sampling {
            true => self,
            false => Self(Arc::new(self.0.with_sampling(sampling))),
        }
    }

    /// Whether it repeats, and whether it is crisp.
    pub fn sampling(&self) -> (bool, bool) {
        (self.0.sampling.wrap != [Wrap::Clamp; 2], self.0.sampling.is_crisp)
    }

    /// The width and the height.
    pub fn size(&self) -> (u32, u32) {
        (self.0.width as u32, self.0.height as u32)
    }

    /// Four bytes a pixel, in rows from the top.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.0.rgba().into_flattened()
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
