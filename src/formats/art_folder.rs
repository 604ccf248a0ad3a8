//! The pictures and maps that a saved scene refers to.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::{PictureFormat, make_folder, write_whole};
use crate::error::Result;
use crate::math::digest;
use crate::picture::Picture;
use crate::scene::stage::Image;

/// Files in it are named by their content, so that no save replaces one that another scene uses. The paths that it
/// gives are from the scene's folder.
pub struct ArtFolder {
    scene_folder: PathBuf,
    name: String,
    pictures: HashMap<u64, String>,
}

impl ArtFolder {
    pub fn beside(scene: &Path) -> Self {
        let stem = scene
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|letter| !is_plain(letter) || letter == ' ', "-");
        Self { scene_folder: scene.with_file_name("."), name: stem + "-files", pictures: HashMap::new() }
    }

    pub fn add(&self, extension: &str, content: &[u8]) -> Result<String> {
        let name = format!("{}/{:016x}.{extension}", self.name, digest(content));
        make_folder(&self.scene_folder.join(&self.name))?;
        write_whole(&self.scene_folder.join(&name), content).map(|()| name)
    }

    pub fn picture(&mut self, image: &Image) -> Result<String> {
        if let Some(known) = self.pictures.get(&image.digest()) {
            return Ok(known.clone());
        }
        let written = || {
            self.add(
                "png",
                &Picture::of_bytes((image.width(), image.height()), &image.to_rgba8(), 4)
                    .encode(PictureFormat::Png)?,
            )
        };
        let name = self.way_to_file_of(image).map_or_else(written, Ok)?;
        Ok(self.pictures.entry(image.digest()).or_insert(name).clone())
    }

    /// `None` unless a file still holds the picture, under a name that a scene can spell.
    fn way_to_file_of(&self, image: &Image) -> Option<String> {
        let (file, folder) = (image.path()?.canonicalize().ok()?, self.scene_folder.canonicalize().ok()?);
        let shared =
            file.components().zip(folder.components()).take_while(|(own, other)| own == other).count();
        let steps = folder
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir)
            .chain(file.components().skip(shared));
        let way = steps.map(|step| step.as_os_str().to_str()).collect::<Option<Vec<_>>>()?.join("/");
        let is_spelled = shared > 0 && way.trim() == way && way.chars().all(is_plain);
        (is_spelled && Image::open(&file).ok()?.digest() == image.digest()).then_some(way)
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || " ./_-+()".contains(letter)
}
