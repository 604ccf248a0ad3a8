//! Where the pictures of a call go.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

use super::Arguments;
use super::inputs::Input;
use super::views::View;
use crate::cli;
use crate::error::{Error, Result};
use crate::formats::{self, Movie, PictureFormat};
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Pictures(PictureFormat),
    Movie,
    /// One PNG after another on standard output.
    Stream,
    /// RGBA bytes on standard output.
    Raw,
}

pub struct Outputs {
    pub kind: Kind,
    pattern: Vec<u8>,
}

impl Outputs {
    pub fn new(arguments: &Arguments, settings: &Settings, has_frames: bool) -> Result<Self> {
        let view = if arguments.views.is_empty() { "" } else { "-{view}" };
        let usual = format!("{{name}}{view}{}.png", if has_frames { "-{frame}" } else { "" });
        let ends_in_slash = |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator);
        let pattern = match &arguments.output {
            Some(folder) if folder.is_dir() && folder.extension().is_none() || ends_in_slash(folder) => {
                folder.join(usual)
            }
            Some(file) => file.clone(),
            None if arguments.raw => "-".into(),
            None => usual.into(),
        };
        let kind = match (pattern == Path::new("-"), arguments.raw) {
            (true, true) => Kind::Raw,
            (true, false) => Kind::Stream,
            (false, true) => {
                return Err(Error::settings("--raw writes to standard output, so it takes no file"));
            }
            _ if pattern.extension().is_none() => {
                return Err(Error::settings(format!(
                    "{0} names no picture format such as .png; for a folder, write {0}/",
                    pattern.display()
                )));
            }
            _ if Movie::is_named(&pattern) => Kind::Movie,
            _ => Kind::Pictures(PictureFormat::from_path(&pattern)?),
        };
        let outputs = Self { kind, pattern: Vec::from_path_lossy(&pattern).into() };
        outputs.check_fields()?;
        match kind {
            Kind::Pictures(_) if has_frames && !outputs.is_numbered() => Err(Error::settings(format!(
                "every frame would be written to {}; put {{frame}} in the name, or end it in .gif or .apng",
                pattern.display()
            ))),
            Kind::Pictures(format) => {
                format.check(settings.transparent, settings.region.is_some()).map(|()| outputs)
            }
            Kind::Movie if outputs.is_numbered() => {
                Err(Error::settings("a movie holds all its frames, so its name takes no {frame}"))
            }
            _ => Ok(outputs),
        }
    }

    /// A word in braces that is nearly a field is more likely a slip than part of a name.
    fn check_fields(&self) -> Result<()> {
        const FIELDS: [&str; 4] = ["name", "ext", "view", "frame"];
        let words = self
            .pattern
            .split_str("{")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once_str("}")?.0.to_str_lossy()));
        let mut slips = words
            .filter_map(|word| Some((formats::nearest(&word, FIELDS).filter(|&field| field != word)?, word)));
        slips.next().map_or(Ok(()), |(field, word)| {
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
        matches!(self.kind, Kind::Stream | Kind::Raw)
    }

    /// Whether it asks for motion, even if no flag names any frames.
    pub fn wants_motion(&self) -> bool {
        matches!(self.kind, Kind::Movie | Kind::Raw) || self.is_numbered()
    }

    pub fn path(&self, input: &Input, view: &View, frame: u64) -> PathBuf {
        // The name goes in last, so that braces in it stay as they are.
        let pattern = self
            .pattern
            .replace("{ext}", formats::extension(&input.path))
            .replace("{frame}", format!("{frame:04}"))
            .replace("{view}", &view.name);
        pattern.replace("{name}", Vec::from_path_lossy(&input.name)).into_path_buf_lossy()
    }

    /// An error if one input's picture would replace a file that another uses.
    ///
    /// Only reading an input tells what it uses, so that is done just for those with an old output in their folder.
    pub fn check_unused(
        &self,
        inputs: &[Input],
        views: &[View],
        frame: u64,
        root: Option<&Path>,
    ) -> Result<()> {
        let paths =
            inputs.iter().flat_map(|input| views.iter().map(move |view| self.path(input, view, frame)));
        let old: HashSet<PathBuf> = paths.filter_map(|path| path.canonicalize().ok()).collect();
        let folders: HashSet<&Path> = old.iter().flat_map(|path| path.ancestors()).collect();
        let is_near = |input: &&Input| {
            input
                .path
                .canonicalize()
                .is_ok_and(|path| path.parent().is_some_and(|folder| folders.contains(folder)))
        };
        for input in inputs.iter().filter(is_near) {
            let Ok(scene) = cli::open(&input.path, root) else { continue };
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
    pub fn check_distinct(&self, inputs: &[Input], views: &[View], frame: u64) -> Result<()> {
        let mut writers = HashMap::new();
        for (input, view) in inputs.iter().flat_map(|input| views.iter().map(move |view| (input, view))) {
            let path = self.path(input, view, frame);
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
