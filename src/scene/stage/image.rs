//! The pictures of sprites.

use std::sync::{Arc, OnceLock};

use super::outline;
use crate::budget::{Budget, Refusal};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DVec2, digest};
use crate::texture::{Sampling, TexelSpace, Texture};

/// A picture for sprites. Clones share its pixels, and only clones are equal.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    /// Premultiplied by alpha, so that filtering leaves no dark fringe.
    texture: Arc<Texture>,
    outline: OnceLock<Vec<Vec<DVec2>>>,
    digest: u64,
}

impl Image {
    /// From four bytes a pixel, in rows from the top. Alpha is not premultiplied.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let pixels = limits::checked_rgba(width, height, rgba).map_err(Error::settings)?;
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue, 255].map(|value| ((u16::from(value) * u16::from(alpha) + 127) / 255) as u8)
        };
        let texels: Vec<[u8; 4]> = pixels.iter().map(premultiplied).collect();
        Ok(Self(Arc::new(Shared {
            texture: Arc::new(Texture::new(width as usize, &texels, Sampling::default())),
            outline: OnceLock::new(),
            digest: digest(rgba),
        })))
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.texture().width as u32
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.texture().height as u32
    }

    pub(crate) fn texture(&self) -> &Arc<Texture> {
        &self.0.texture
    }

    /// Closed loops in the unit square, around where alpha is a half or more. See [`outline::trace`].
    pub(super) fn outline(&self, budget: &Budget) -> Result<&[Vec<DVec2>], Refusal> {
        if let Some(loops) = self.0.outline.get() {
            return Ok(loops);
        }
        let loops = outline::trace(self.texture().level_from_texels(0, TexelSpace::Stored), budget)?;
        Ok(self.0.outline.get_or_init(|| loops))
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{}, {:016x})", self.width(), self.height(), self.0.digest)
    }
}
