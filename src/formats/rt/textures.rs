//! The pictures that a scene file names.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::Block;
use crate::formats::files::Files;
use crate::formats::images;
use crate::scene::Texture;

/// Those read so far, so that one used twice is stored once. A wrong one is `None`.
pub struct Textures<'f> {
    files: &'f dyn Files,
    by_path: HashMap<PathBuf, Option<Arc<Texture>>>,
}

impl<'f> Textures<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, by_path: HashMap::new() }
    }

    pub fn named_by(&mut self, block: &Block<'_>, key: &str) -> Option<Arc<Texture>> {
        let (path, name) = block.file(self.files, key)?;
        let read = |path: &PathBuf| {
            let picture = images::read_rgba(self.files, path);
            let (width, rgba) = picture
                .map_err(|error| block.log.error(name, error.diagnostics()[0].message.clone()))
                .ok()?;
            Some(Arc::new(Texture::new(width, rgba.as_chunks().0)))
        };
        self.by_path.entry(path).or_insert_with_key(read).clone()
    }
}
