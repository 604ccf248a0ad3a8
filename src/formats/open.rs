//! Opening a scene: picking the reader for a file.

use std::path::Path;

use super::files::{Confined, Disk, Files, Memory, RecordingFiles};
use super::{Demo, model, rt};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::scene::Scene;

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

    /// As [`open`](Self::open), for a file from a stranger: it can use only files under `root`, even through links.
    pub fn open_within(path: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Self> {
        let (main, root) = (path.as_ref(), root.as_ref());
        let no_root = |cause| {
            Error::new(
                ErrorKind::Io,
                Diagnostic::in_file(root.display(), format!("it cannot be the root: {cause}")),
            )
        };
        let files = Confined::new(main, root).map_err(no_root)?;
        let opened = Demo::at(main).map_or_else(|| read(&files, main), |demo| demo?.scene());
        let mut scene = opened.map_err(|error| error.explained_by(files.hint()))?;
        if !scene.warnings.is_empty() {
            scene.warnings.extend(files.hint());
        }
        Ok(scene)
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
    let recording = RecordingFiles::new(files);
    let scene = if model::is_model(path) {
        let (model, warnings) = model::read(&recording, path)?;
        Scene { warnings, ..model::scene(path.display(), model) }
    } else {
        rt::read(&recording, path)?
    };
    let (files, digest) = recording.close();
    Ok(Scene { files, digest, ..scene })
}
