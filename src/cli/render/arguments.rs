//! The arguments of `rushlight render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::cli::batch::{BatchPlan, BatchRequest, Input, View};
use crate::cli::flags::{self, Flags};
use crate::cli::terminal;
use crate::error::{Error, Result};
use crate::settings::Device;

const SPHERE_DECIDES: [&str; 15] = [
    "views",
    "eye",
    "target",
    "pose",
    "azimuth",
    "elevation",
    "camera",
    "intrinsics",
    "ortho",
    "lens",
    "distortion",
    "turntable",
    "frames",
    "region",
    "raw",
];

#[derive(clap::Args)]
#[command(arg = flags::region())]
pub struct Arguments {
    /// Scene files, models, folders of them, or demo:NAME
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A .png, .jpg, .webp, .ppm, .bmp, .exr, .npy, .gif or .apng file, a folder, or - for standard output; {name}, {ext}, {view}, {frame} and {pass} are filled in [default: {name}.png]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Leave out what has been written before
    #[arg(long)]
    pub skip_existing: bool,
    /// Let the input use only files under this folder
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Show counts and times
    #[arg(long)]
    pub stats: bool,
    /// Show only errors, and what --stats asks for
    #[arg(short, long)]
    pub quiet: bool,
    /// Make warnings errors
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    flags: Flags,
    /// Draw these frames, B included
    #[arg(long, value_name = "A..B", value_parser = frames, conflicts_with = "frame", help_heading = "Motion")]
    frames: Option<RangeInclusive<u64>>,
    /// Write bare RGBA bytes to standard output, for ffmpeg
    #[arg(long, help_heading = "Motion")]
    raw: bool,
    /// Draw each of these: front, back, left, right, top, bottom or AZIMUTH:ELEVATION
    #[arg(long, value_name = "VIEW,...", value_delimiter = ',', value_parser = View::parse, allow_hyphen_values = true, conflicts_with_all = ["azimuth", "elevation"], help_heading = "Camera")]
    views: Vec<View>,
    /// Fit the model in a unit box, draw this many views from all around it, and write NeRF's transforms.json
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), conflicts_with_all = SPHERE_DECIDES, help_heading = "Data")]
    pub sphere: Option<u32>,
    /// Write each id's box, pixel count and visible fraction to a JSON file beside the picture
    #[arg(long, conflicts_with = "region", help_heading = "Data")]
    pub labels: bool,
    /// Also write what the denoiser reads to this .npy file, for training one
    #[arg(long, value_name = "FILE.npy", conflicts_with_all = ["views", "frames", "turntable", "sphere", "region", "skip_existing"], help_heading = "Path tracing")]
    pub evidence: Option<PathBuf>,
}

impl Arguments {
    pub fn plan(&self) -> Result<BatchPlan> {
        let (mut settings, passes) = self.flags.settings_and_passes(Device::Cpu)?;
        // All inputs share the memory. Each starts the time anew.
        settings.quota = settings.quota.from_now();
        let mut inputs = Vec::new();
        for path in &self.inputs {
            let (found, passed_over) = Input::find(path)?;
            inputs.extend(found);
            if !self.quiet {
                terminal::report("note", &passed_over);
            }
        }
        if self.evidence.is_some() && inputs.len() > 1 {
            return Err(Error::settings("--evidence is of one picture, so it takes one input"));
        }
        let request = BatchRequest {
            inputs,
            output: self.output.clone(),
            raw: self.raw,
            views: self.sphere.map_or_else(|| self.views.clone(), View::around),
            passes,
            has_labels: self.labels,
            is_data_set: self.sphere.is_some(),
            frames: self.frames.clone(),
            numbers_lone_frame: false,
            skip_existing: self.skip_existing,
            root: self.root.clone(),
            panorama: self.flags.environment.clone(),
        };
        BatchPlan::new(request, settings)
    }
}

fn frames(text: &str) -> Result<RangeInclusive<u64>, String> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    match text.split_once("..").and_then(|(first, last)| number(first).zip(number(last))) {
        Some((first, last)) if first <= last => Ok(first..=last),
        Some(_) => Err("the first frame comes after the last".into()),
        None => Err("expected the first and the last frame, such as 0..59".into()),
    }
}
