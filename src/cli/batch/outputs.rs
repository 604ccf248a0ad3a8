//! Where the pictures of a call go.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

use super::inputs::Input;
use super::views::View;
use crate::budget::Quota;
use crate::error::{Error, Result};
use crate::formats::{self, Movie, PictureFormat};
use crate::scene::Scene;
use crate::settings::{Choice, Pass, Settings};

#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Pictures(PictureFormat),
    Movie,
    /// One PNG after another on standard output.
    Stream,
    /// RGBA bytes on standard output.
    Raw,
}

pub struct Outputs {
    pub kind: OutputKind,
    pattern: Vec<u8>,
}

impl Outputs {
    /// `output` is a file's name, a folder or `-`. A folder gets `default_name`, and so does no output at all.
    /// A WebP file is a movie if motion was asked for, unless its name numbers the frames.
    pub fn new(output: Option<&Path>, default_name: &str, is_raw: bool, has_motion: bool) -> Result<Self> {
        let ends_in_slash = |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator);
        let pattern = match output {
            Some(folder) if folder.is_dir() && folder.extension().is_none() || ends_in_slash(folder) => {
                folder.join(default_name)
            }
            Some(file) => file.into(),
            None if is_raw => "-".into(),
            None => default_name.into(),
        };
        let is_moving = has_motion && !pattern.to_string_lossy().contains("{frame}");
        let kind = match (pattern == Path::new("-"), is_raw) {
            (true, true) => OutputKind::Raw,
            (true, false) => OutputKind::Stream,
            (false, true) => {
                return Err(Error::settings("--raw writes to standard output, so it takes no file"));
            }
            _ if pattern.extension().is_none() => {
                return Err(Error::settings(format!(
                    "{0} names no picture format such as .png; for a folder, write {0}/",
                    pattern.display()
                )));
            }
            _ if Movie::is_named(&pattern) && (is_moving || PictureFormat::from_path(&pattern).is_err()) => {
                OutputKind::Movie
            }
            _ => OutputKind::Pictures(PictureFormat::from_path(&pattern)?),
        };
        let outputs = Self { kind, pattern: Vec::from_path_lossy(&pattern).into() };
        outputs.check_fields().map(|()| outputs)
    }

    /// An error if the files cannot hold these pictures.
    pub fn check_capacity(&self, settings: &Settings, has_several_frames: bool) -> Result<()> {
        match self.kind {
            OutputKind::Pictures(_) if has_several_frames && !self.is_numbered() => {
                Err(Error::settings(format!(
                    "every frame would be written to {}; put {{frame}} in the name, or end it in .gif, .apng or .webp",
                    self.pattern.as_bstr()
                )))
            }
            OutputKind::Pictures(format) => format.check(settings.transparent, settings.region.is_some()),
            OutputKind::Movie if self.is_numbered() => {
                Err(Error::settings("a movie holds all its frames, so its name takes no {frame}"))
            }
            _ => Ok(()),
        }
    }

    /// An error if they cannot hold so many passes, or if nothing can lie beside them and something must.
    pub fn check_passes(&self, passes: &[Pass], has_side_files: bool) -> Result<()> {
        if passes.len() > 1
            && !self.has_file_for_each_pass()
            && self.kind != OutputKind::Pictures(PictureFormat::Exr)
        {
            Err(Error::settings(format!(
                "every pass would be written to {}; put {{pass}} in the name, or end it in .exr",
                self.pattern.as_bstr()
            )))
        } else if has_side_files && !matches!(self.kind, OutputKind::Pictures(_)) {
            Err(Error::settings(
                "--labels and --sphere need a file for each picture, and neither a movie nor a stream",
            ))
        } else {
            Ok(())
        }
    }

    pub fn has_file_for_each_pass(&self) -> bool {
        self.pattern.contains_str("{pass}")
    }

    /// A word in braces that is nearly a field is more likely a typo than part of a name.
    fn check_fields(&self) -> Result<()> {
        const FIELDS: [&str; 4] = ["name", "ext", "view", "frame"];
        let words = self
            .pattern
            .split_str("{")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once_str("}")?.0.to_str_lossy()));
        let mut typos = words
            .filter_map(|word| Some((formats::nearest(&word, FIELDS).filter(|&field| field != word)?, word)));
        typos.next().map_or(Ok(()), |(field, word)| {
            Err(Error::settings(format!("the output has no field {{{word}}}; did you mean {{{field}}}?")))
        })
    }

    fn is_numbered(&self) -> bool {
        self.pattern.contains_str("{frame}")
    }

    pub fn is_gif(&self) -> bool {
        formats::extension(&self.pattern.to_path_lossy()) == "gif"
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.kind, OutputKind::Stream | OutputKind::Raw)
    }

    /// Whether it asks for motion, even if no flag names any frames.
    pub fn wants_motion(&self) -> bool {
        matches!(self.kind, OutputKind::Movie | OutputKind::Raw) || self.is_numbered()
    }

    pub fn path(&self, input: &Input, view: &View, frame: u64, pass: Pass) -> PathBuf {
        self.filled_in(input, view, frame, pass.name())
    }

    pub fn labels_path(&self, input: &Input, view: &View, frame: u64) -> PathBuf {
        self.filled_in(input, view, frame, "labels").with_extension("json")
    }

    /// NeRF's file, in the deepest folder that has all of an input's pictures under it.
    pub fn transforms_path(&self, input: &Input, views: &[View], frame: u64) -> PathBuf {
        let [first, last] = [(0, "first"), (views.len() - 1, "last")]
            .map(|(view, pass)| self.filled_in(input, &views[view], frame, pass));
        let folder = first.ancestors().skip(1).find(|folder| last.starts_with(folder));
        folder.unwrap_or(Path::new("")).join("transforms.json")
    }

    fn filled_in(&self, input: &Input, view: &View, frame: u64, pass: &str) -> PathBuf {
        // The name goes in last, so that braces in it stay as they are.
        let pattern = self
            .pattern
            .replace("{ext}", formats::extension(&formats::without_gz(&input.path)))
            .replace("{frame}", format!("{frame:04}"))
            .replace("{pass}", pass)
            .replace("{view}", &view.name);
        pattern.replace("{name}", Vec::from_path_lossy(&input.name)).into_path_buf_lossy()
    }

    /// An error if one input's picture would replace a file that another uses.
    ///
    /// Only reading an input tells what it uses, so just the inputs with an existing output under their folder are read.
    pub fn check_unused(
        &self,
        inputs: &[Input],
        views: &[View],
        (frame, passes): (u64, &[Pass]),
        (root, quota): (Option<&Path>, Quota),
    ) -> Result<()> {
        let shots = inputs.iter().flat_map(|input| views.iter().map(move |view| (input, view)));
        let paths = shots
            .flat_map(|(input, view)| passes.iter().map(move |&pass| self.path(input, view, frame, pass)));
        let old: HashSet<PathBuf> = paths.filter_map(|path| path.canonicalize().ok()).collect();
        let folders: HashSet<&Path> = old.iter().flat_map(|path| path.ancestors()).collect();
        let is_near = |input: &&Input| {
            input
                .path
                .canonicalize()
                .is_ok_and(|path| path.parent().is_some_and(|folder| folders.contains(folder)))
        };
        for input in inputs.iter().filter(is_near) {
            let Ok(scene) = Scene::open_limited(&input.path, root, quota.with_new_time()) else { continue };
            if let Some(file) =
                scene.files().iter().find(|file| file.canonicalize().is_ok_and(|file| old.contains(&file)))
            {
                return Err(Error::settings(format!(
                    "{} is a file that {} uses; name another output",
                    file.display(),
                    input.path.display()
                )));
            }
        }
        Ok(())
    }

    /// An error if two inputs or views would write the same file.
    pub fn check_distinct(&self, inputs: &[Input], views: &[View], frame: u64, pass: Pass) -> Result<()> {
        let mut writers = HashMap::new();
        for (input, view) in inputs.iter().flat_map(|input| views.iter().map(move |view| (input, view))) {
            let path = self.path(input, view, frame, pass);
            let mut key = std::path::absolute(&path).unwrap_or_default().into_os_string();
            if cfg!(any(windows, target_os = "macos")) {
                key.make_ascii_lowercase();
            }
            let Some(other) = writers.insert(key, input) else { continue };
            let (first, second, path) = (other.path.display(), input.path.display(), path.display());
            return Err(Error::settings(if std::ptr::eq(other, input) {
                format!(
                    "two views would both write {path}; put {{view}} in the name, and give each view once"
                )
            } else if self.is_standard_output() {
                format!("{first} and {second} would both write to standard output; name files or a folder")
            } else if other.name != input.name {
                format!("{first} and {second} would both write {path}; put {{name}} in the name")
            } else {
                format!(
                    "{first} and {second} would both write {path}; put {{ext}} in the name, or give them different outputs"
                )
            }));
        }
        Ok(())
    }
}

/// Writes a file whole or not at all, making its folder if that is missing.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    formats::make_folder(path.parent().unwrap_or(Path::new("")))?;
    formats::write_whole(path, bytes)
}

/// An error if writing the output would replace one of these files, which are `what`.
pub fn check_spared<'a>(
    output: &Path,
    files: impl IntoIterator<Item = &'a PathBuf>,
    what: &str,
) -> Result<()> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    match files.into_iter().any(|file| file.canonicalize().is_ok_and(|file| file == real)) {
        true => Err(Error::settings(format!("{} is {what}; name another output", output.display()))),
        false => Ok(()),
    }
}
