//! The pictures of sprites.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::outline::{self, Island};
use crate::budget::{Budget, Refusal};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::digest;
use crate::texture::{Mip, Sampling, TexelSpace, Texture};

/// A picture for sprites. Clones share its pixels, and only clones are equal.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    /// Premultiplied by alpha, so that filtering leaves no dark fringe.
    texture: Arc<Texture>,
    outline: OnceLock<Vec<Island>>,
    /// The rectangles that have been cut from it, and their pixels in all.
    parts: Mutex<(foldhash::HashMap<[u32; 4], Image>, u64)>,
    /// The file that it was read from.
    source: OnceLock<PathBuf>,
    digest: u64,
}

impl Image {
    /// From four bytes a pixel, in rows from the top. Alpha is not premultiplied.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        let pixels = limits::checked_rgba(width, height, rgba).map_err(Error::settings)?;
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            [red, green, blue, 255].map(|value| ((u16::from(value) * u16::from(alpha) + 127) / 255) as u8)
        };
        Ok(Self::of_premultiplied(width, &pixels.iter().map(premultiplied).collect::<Vec<_>>()))
    }

    fn of_premultiplied(width: u32, texels: &[[u8; 4]]) -> Self {
        let (texture, (outline, parts, source)) =
            (Arc::new(Texture::new(width as usize, texels, Sampling::default())), Default::default());
        Self(Arc::new(Shared { texture, outline, parts, source, digest: digest(texels.as_flattened()) }))
    }

    /// Four bytes a pixel, from which [`from_rgba`](Self::from_rgba) makes a picture that is drawn alike.
    pub fn to_rgba8(&self) -> Vec<u8> {
        let straight = |texel @ [.., alpha]: [u8; 4]| {
            let [red, green, blue, _] = texel.map(|value| {
                ((u16::from(value) * 255 + u16::from(alpha) / 2) / u16::from(alpha.max(1))) as u8
            });
            [red, green, blue, alpha]
        };
        self.texture().rgba().into_iter().flat_map(straight).collect()
    }

    #[doc(hidden)]
    pub fn read_from(self, path: &Path) -> Self {
        self.0.source.get_or_init(|| std::path::absolute(path).unwrap_or_default());
        self
    }

    /// A hash of its pixels.
    pub(crate) fn digest(&self) -> u64 {
        self.0.digest ^ u64::from(self.width())
    }

    /// The file that it may have been read from.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.source.get().map(PathBuf::as_path)
    }

    /// A rectangle within it, as a picture of its own. So no filter reaches its neighbours, and it has its own outline.
    pub(crate) fn part(&self, rect @ [left, top, width, height]: [u32; 4]) -> Self {
        if [width, height] == [self.width(), self.height()] {
            return self.clone();
        }
        let cut = || {
            let places =
                (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x as usize, y as usize)));
            let whole = self.texels();
            Self::of_premultiplied(width, &places.map(|(x, y)| whole.texel(x, y)).collect::<Vec<_>>())
        };
        // Never waiting for the lock makes it safe in a forked process, where its holder may be gone.
        let Ok(mut kept) = self.0.parts.try_lock() else { return cut() };
        let (parts, pixels) = &mut *kept;
        if let Some(part) = parts.get(&rect) {
            return part.clone();
        }
        // A rectangle that slides would otherwise fill the memory.
        if *pixels > 4 * u64::from(self.width()) * u64::from(self.height()) {
            (*parts, *pixels) = Default::default();
        }
        *pixels += u64::from(width) * u64::from(height);
        parts.entry(rect).or_insert_with(cut).clone()
    }

    /// The part that lies over this rectangle of a picture that it is stretched over.
    pub(crate) fn part_like(&self, other: &Self, [left, top, width, height]: [u32; 4]) -> Self {
        let span = |start: u32, length: u32, own: u32, others: u32| {
            let [start, end] =
                [start, start + length].map(|at| (u64::from(at) * u64::from(own) / u64::from(others)) as u32);
            (start, (end - start).max(1))
        };
        let ((left, width), (top, height)) = (
            span(left, width, self.width(), other.width()),
            span(top, height, self.height(), other.height()),
        );
        self.part([left, top, width, height])
    }

    /// At full size, and premultiplied.
    pub(crate) fn texels(&self) -> &Mip {
        self.texture().level_from_texels(0, TexelSpace::Stored)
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

    /// Around where alpha is a half or more.
    pub(super) fn outline(&self, budget: &Budget) -> Result<&[Island], Refusal> {
        if let Some(islands) = self.0.outline.get() {
            return Ok(islands);
        }
        let islands = outline::trace(self.texels(), budget)?;
        Ok(self.0.outline.get_or_init(|| islands))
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
