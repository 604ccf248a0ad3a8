//! The pictures that a scene file names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::Block;
use crate::error::Result;
use crate::formats::files::Files;
use crate::formats::images;
use crate::scene::Environment;
use crate::scene::stage::Image;
use crate::texture::{Sampling, Texture};

/// Those read so far, so that one used twice is stored once. A wrong one is `None`.
pub struct Pictures<'f, T> {
    files: &'f dyn Files,
    by_path: &'f mut Known<T>,
}

pub type Known<T> = HashMap<PathBuf, Option<T>>;

pub type Textures<'f> = Pictures<'f, Arc<Texture>>;

/// A form that a picture is kept in. Clones share its pixels.
pub trait Shared: Clone {
    fn read(files: &dyn Files, path: &Path) -> Result<Self>;
}

impl Shared for Arc<Texture> {
    fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        images::read_texture(files, path, Sampling::default()).map(Self::new)
    }
}

impl Shared for Environment {
    fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        Self::read(files, path)
    }
}

impl Shared for Image {
    fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        images::read_image(files, path)
    }
}

impl<'f, T: Shared> Pictures<'f, T> {
    pub fn new(files: &'f dyn Files, by_path: &'f mut Known<T>) -> Self {
        Self { files, by_path }
    }

    pub fn named_by(&mut self, block: &Block<'_>, key: &str) -> Option<T> {
        let (path, name) = block.file(self.files, key)?;
        let read = |path: &PathBuf| {
            let picture = T::read(self.files, path);
            picture.map_err(|error| block.log.error(name, error.diagnostics()[0].message.clone())).ok()
        };
        self.by_path.entry(path).or_insert_with_key(read).clone()
    }
}
