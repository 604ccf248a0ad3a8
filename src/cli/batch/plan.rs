//! Checking a whole batch before anything is drawn.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use super::inputs::Input;
use super::outputs::{OutputKind, Outputs, check_spared};
use super::views::View;
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::settings::{Pass, Settings};

/// What a caller asks for, in the terms of `rushlight render`.
#[derive(Debug, Default)]
pub struct BatchRequest {
    /// What to draw.
    pub inputs: Vec<Input>,
    /// A name with fields such as `{name}`, a folder, or `-` for standard output.
    pub output: Option<PathBuf>,
    /// Whether bare RGBA bytes go to standard output.
    pub raw: bool,
    /// The sides to draw each input from. With none, it is drawn from the settings' camera.
    pub views: Vec<View>,
    /// The passes to draw, in place of that of the settings.
    pub passes: Vec<Pass>,
    /// Whether each picture has a file of labels beside it.
    pub has_labels: bool,
    /// Whether each input has a folder with NeRF's `transforms.json` in it.
    pub is_data_set: bool,
    /// The first and last frames to draw.
    pub frames: Option<RangeInclusive<u64>>,
    /// Whether a default name has the frame's number even if there is only one frame.
    pub numbers_lone_frame: bool,
    /// Whether files that exist are kept.
    pub skip_existing: bool,
    /// The folder that the inputs may use files from.
    pub root: Option<PathBuf>,
    /// The file that the environment of the settings was read from.
    pub panorama: Option<PathBuf>,
}

/// A batch in which no two pictures have the same file, and none replaces a file that another input uses.
pub struct BatchPlan {
    pub(crate) settings: Settings,
    pub(crate) inputs: Vec<Input>,
    /// At least one.
    pub(crate) views: Vec<View>,
    /// At least one.
    pub(crate) passes: Vec<Pass>,
    /// The frames that were asked for, or all those of a turntable.
    pub frames: Option<RangeInclusive<u64>>,
    pub(crate) outputs: Outputs,
    panorama: Option<PathBuf>,
}

impl BatchPlan {
    /// Checks a request.
    pub fn new(request: BatchRequest, settings: Settings) -> Result<Self> {
        let BatchRequest { inputs, views, root, .. } = request;
        let passes = if request.passes.is_empty() { vec![settings.pass] } else { request.passes };
        let whole_turn = settings.turntable.filter(|_| settings.frame.is_none());
        let frames = request.frames.or(whole_turn.map(|frames| 0..=u64::from(frames.saturating_sub(1))));
        let has_several_frames = frames.as_ref().is_some_and(|frames| frames.start() != frames.end());
        let is_numbered = has_several_frames || frames.is_some() && request.numbers_lone_frame;
        let default_name = format!(
            "{}{}{}.png",
            match (request.is_data_set, inputs.len() == 1 && request.output.is_some()) {
                (true, true) => "{view}",
                (true, false) => "{name}/{view}",
                _ if views.is_empty() => "{name}",
                _ => "{name}-{view}",
            },
            if is_numbered { "-{frame}" } else { "" },
            if passes.len() > 1 { "-{pass}" } else { "" },
        );
        let plays_clip = settings.clip.is_some() && settings.frame.is_none() && frames.is_none();
        let outputs = Outputs::new(
            request.output.as_deref(),
            &default_name,
            request.raw,
            has_several_frames || plays_clip,
        )?;
        outputs.check_capacity(&settings, has_several_frames)?;
        outputs.check_passes(&passes, request.has_labels || request.is_data_set)?;
        let views = if views.is_empty() { vec![View::default()] } else { views };
        let first = frames.as_ref().map_or(settings.frame.unwrap_or(0), |frames| *frames.start());
        outputs.check_distinct(&inputs, &views, first, passes[0])?;
        let folders = || {
            inputs.iter().map(|input| outputs.transforms_path(input, &views, first)).collect::<HashSet<_>>()
        };
        if request.is_data_set && folders().len() < inputs.len() {
            return Err(Error::settings(
                "each input needs a folder for its transforms.json; put {name}/ in the output",
            ));
        }
        if inputs.len() > 1 && !request.skip_existing {
            outputs.check_unused(&inputs, &views, (first, &passes), (root.as_deref(), settings.quota))?;
        }
        Ok(Self { settings, inputs, views, passes, frames, outputs, panorama: request.panorama })
    }

    /// The passes that each file of one shot holds, as indices into `passes`.
    pub(crate) fn passes_by_file(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let each = if self.outputs.has_file_for_each_pass() { 1 } else { self.passes.len() };
        (0..self.passes.len()).step_by(each).map(move |first| first..first + each)
    }

    /// Whether each picture gets a file of its own, and goes to neither a movie nor standard output.
    pub fn writes_pictures(&self) -> bool {
        matches!(self.outputs.kind, OutputKind::Pictures(_))
    }

    /// The file for a frame of an input, in the first view. Without a frame, it is that of the settings.
    pub fn path(&self, input: &Input, frame: Option<u64>) -> PathBuf {
        self.outputs.path(input, &self.views[0], frame.or(self.settings.frame).unwrap_or(0), self.passes[0])
    }

    /// An error if writing this file would replace one that the scene or the environment was read from.
    pub fn check_not_input(&self, path: &Path, scene: &Scene) -> Result<()> {
        let (main, others) = scene.files().split_at(scene.files().len().min(1));
        check_spared(path, main, "the input")?;
        check_spared(path, others, "a file that the input uses")?;
        check_spared(path, &self.panorama, "the environment")
    }
}
