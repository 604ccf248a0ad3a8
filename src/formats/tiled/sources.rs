//! The files that a map refers to. Each is read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::tree::{self, Node};
use crate::error::Error;
use crate::formats::defects::Defects;
use crate::formats::failure::Outcome;
use crate::formats::files::Files;
use crate::formats::images;
use crate::picture::colour::to_byte;
use crate::scene::stage::Image;

pub struct Sources<'a> {
    pub files: &'a dyn Files,
    pub defects: Defects,
    trees: HashMap<PathBuf, Rc<Value>>,
    /// By the colour that is made transparent, too.
    images: HashMap<(PathBuf, Option<[u8; 3]>), Image>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, defects: Defects::default(), trees: HashMap::new(), images: HashMap::new() }
    }

    pub fn find(&self, what: &str, name: &str, from: &Path) -> Outcome<PathBuf> {
        let missing = || format!("cannot find the {what} `{name:.200}`, which {} refers to", from.display());
        self.files.find(name.as_bytes(), from).ok_or_else(missing)
    }

    /// A tile set or a template, and where it is.
    pub fn tree(&mut self, what: &str, name: &str, from: &Path) -> Outcome<(Rc<Value>, PathBuf)> {
        let path = self.find(what, name, from)?;
        if !self.trees.contains_key(&path) {
            self.trees.insert(path.clone(), tree::read(self.files, &path).map_err(cause)?.into());
        }
        Ok((self.trees[&path].clone(), path))
    }

    /// The picture of a tile set, a tile or a layer, and its normal map. That may be named by a property of `owner`.
    pub fn pictures(
        &mut self,
        node: Node<'_>,
        owner: Node<'_>,
        from: &Path,
    ) -> Outcome<(Image, Option<Image>)> {
        let (path, properties) = (self.find("picture", node.text("image"), from)?, owner.properties());
        let normal_map = match Node(&properties).text("normalmap") {
            "" => images::normal_map_beside(self.files, &path),
            "none" => None,
            name => Some(self.find("normal map", name, from)?),
        };
        let key = node.colour("transparentcolor")?.map(|(colour, _)| colour.to_array().map(to_byte));
        Ok((self.image(path, key)?, normal_map.map(|path| self.image(path, None)).transpose()?))
    }

    fn image(&mut self, path: PathBuf, key: Option<[u8; 3]>) -> Outcome<Image> {
        if let Some(known) = self.images.get(&(path.clone(), key)) {
            return Ok(known.clone());
        }
        let mut image = images::read_image(self.files, &path).map_err(cause)?;
        if let Some(key) = key {
            let mut rgba = image.to_rgba8();
            rgba.chunks_mut(4).filter(|pixel| pixel[..3] == key).for_each(|pixel| pixel[3] = 0);
            image = Image::from_rgba(image.width(), image.height(), &rgba).map_err(cause)?;
        }
        Ok(self.images.entry((path, key)).or_insert(image).clone())
    }
}

pub fn cause(error: Error) -> String {
    error.diagnostics()[0].to_string()
}
