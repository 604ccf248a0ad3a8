//! Opening a scene: picking the reader for a file.

use std::path::Path;

use super::files::{Disk, Files, Memory};
use super::{Demo, model, rt};
use crate::error::Result;
use crate::job::Settings;
use crate::scene::{Scene, World};

impl Scene {
    /// Reads a scene file, a model file, or `demo:NAME`.
    ///
    /// A model is known by its extension, in any letter case. Any other file is read as a scene.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match Demo::at(path) {
            Some(demo) => demo?.scene(),
            None => read(&Disk, path),
        }
    }

    /// Reads a scene from its text. It can refer to no other file.
    ///
    /// ```
    /// let scene = rushlight::Scene::from_text("LIGHT\n LOC 2 -4 5\nPRIMITIVE\n TYPE sphere")?;
    /// assert_eq!(scene.info().primitives, 1);
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self> {
        Self::from_files("scene", [("scene", text.as_bytes())])
    }

    /// Reads the scene or model called `main` from files in memory, given as names and contents.
    /// The disk is never touched.
    pub fn from_files<'a>(main: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Self> {
        read(&Memory::new(files), Path::new(main))
    }
}

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene> {
    if !model::is_model(path) {
        return rt::read(files, path);
    }
    let (model, warnings) = model::read(files, path)?;
    let settings = Settings::default().size(1024, 1024).samples(4);
    Ok(Scene {
        name: path.display().to_string(),
        world: World::of_model(model),
        stage: None,
        starfield: None,
        settings,
        warnings,
    })
}
