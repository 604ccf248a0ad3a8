//! Opening a scene: picking the reader for a file.

use std::path::Path;

use super::files::{Confined, Disk, Files, Memory, RecordingFiles, with_slashes};
use super::{Demo, model, rt, table, tiled};
use crate::budget::{Budget, Quota};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::scene::Scene;

impl Scene {
    /// Reads a scene file, a model file, a Tiled map, or `demo:NAME`.
    ///
    /// A model is known by its extension, in any letter case. Any other file is read as a scene.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_limited(path, None, Quota::default())
    }

    /// As [`open`](Self::open), for a file from a stranger: it can use only files under `root`, even through links.
    pub fn open_within(path: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Self> {
        Self::open_limited(path, Some(root.as_ref()), Quota::default())
    }

    /// As either of those, within a quota of time and memory.
    pub fn open_limited(path: impl AsRef<Path>, root: Option<&Path>, quota: Quota) -> Result<Self> {
        let (main, root) = (path.as_ref().to_owned(), root.map(Path::to_owned));
        let opened = Budget::new(quota).race(move |budget| match (Demo::at(&main), root) {
            (_, Some(root)) => read_within(&main, &root, budget),
            (Some(demo), None) => demo?.scene(),
            (None, None) => read(&Disk, &main, budget),
        });
        opened.map_err(|error| error.of_budget_about(path.as_ref().display()))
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
    /// The disk is never touched, and either kind of slash divides folders.
    pub fn from_files<'a>(main: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Self> {
        read(&Memory::new(files), &with_slashes(main.as_ref()), &Budget::default())
    }

    /// The same within a quota of time and memory.
    pub fn from_files_limited(
        main: &str,
        files: Vec<(String, impl AsRef<[u8]> + Send + 'static)>,
        quota: Quota,
    ) -> Result<Self> {
        let path = with_slashes(main.as_ref());
        let opened = Budget::new(quota).race(move |budget| {
            read(&Memory::new(files.iter().map(|(name, bytes)| (&name[..], bytes.as_ref()))), &path, budget)
        });
        opened.map_err(|error| error.of_budget_about(main))
    }
}

fn read_within(main: &Path, root: &Path, budget: &Budget) -> Result<Scene> {
    let no_root = |cause| {
        Error::new(
            ErrorKind::Io,
            Diagnostic::in_file(root.display(), format!("it cannot be the root: {cause}")),
        )
    };
    let files = Confined::new(main, root).map_err(no_root)?;
    let opened = Demo::at(main).map_or_else(|| read(&files, main, budget), |demo| demo?.scene());
    let mut scene =
        opened.map_err(|error| error.explained_by(files.hint().filter(|_| !budget.has_refused())))?;
    if !scene.warnings.is_empty() {
        scene.warnings.extend(files.hint());
    }
    Ok(scene)
}

pub fn read(files: &dyn Files, path: &Path, budget: &Budget) -> Result<Scene> {
    let recording = RecordingFiles::new(files, budget);
    let scene = match table::is_model(path) {
        _ if tiled::is_map(files, path) => tiled::scene(&recording, path),
        true => model::read(&recording, path)
            .map(|(model, warnings)| Scene { warnings, ..model::scene(path.display(), model) }),
        false => rt::read(&recording, path),
    };
    let (files, digest) = recording.close();
    Ok(Scene {
        files,
        digest,
        ..budget.settle(scene).map_err(|error| error.of_budget_about(path.display()))?
    })
}
