//! `rushlight render`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::flags::Flags;
use super::{INTERRUPTED, SUCCESS, interrupt, terminal};
use crate::error::{Diagnostic, Error, Result};
use crate::formats::{self, PictureFormat};
use crate::job::{Device, Engine, Settings};
use crate::picture::Picture;
use crate::render::{Plan, Renderer};
use crate::scene::Scene;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, a model, or demo:NAME
    input: PathBuf,
    /// A .png, .jpg, .ppm, .bmp, .exr or .npy file, or - for PNG on standard output [default: {name}.png]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Let the input use only files under this folder
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Show counts and times
    #[arg(long)]
    stats: bool,
    /// Show only errors, and what --stats asks for
    #[arg(short, long)]
    quiet: bool,
    /// Make warnings errors
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.flags.settings(Device::Cpu)?;
    let mut path = arguments.output_path();
    let format = path.as_ref().map_or(Ok(PictureFormat::Png), PictureFormat::from_path)?;
    if settings.transparent {
        format.check_alpha()?;
    }

    let started = Instant::now();
    let scene = super::open(&arguments.input, arguments.root.as_deref())?;
    arguments.heed(scene.warnings())?;
    if let Some(path) = &path {
        if path
            .canonicalize()
            .is_ok_and(|path| arguments.input.canonicalize().is_ok_and(|input| input == path))
        {
            return Err(Error::settings(format!("{} is the input; name another output", path.display())));
        }
        interrupt::shielded(|| formats::check_writable(path))?;
    }
    let read = Instant::now();
    let mut renderer = Renderer::new();
    if Plan::new(&scene, &settings)?.engine == Engine::Path {
        let progress = renderer.progress();
        interrupt::divert_once(move || progress.stop());
    }
    let picture = match arguments.quiet {
        true => renderer.render(&scene, &settings)?,
        false => terminal::with_progress_bar(renderer.progress(), || renderer.render(&scene, &settings))?,
    };
    arguments.heed(&picture.report().warnings)?;
    if let (Some(path), true) = (&mut path, picture.report().is_partial) {
        *path = path.with_extension("partial").with_added_extension(path.extension().unwrap_or_default());
    }
    let drawn = Instant::now();
    let bytes = picture.encode(format)?;
    match &path {
        Some(path) => interrupt::shielded(|| formats::write_whole(path, &bytes))?,
        None => terminal::output(bytes)?,
    }

    if let (Some(path), false) = (&path, arguments.quiet) {
        let (width, height, seconds) = (picture.width(), picture.height(), started.elapsed().as_secs_f64());
        terminal::say(format_args!("wrote {} ({width}x{height}) in {seconds:.2} s", path.display()));
    }
    if arguments.stats {
        show_stats(&scene, &settings, &picture, [read - started, drawn - read, drawn.elapsed()]);
    }
    Ok(if picture.report().is_partial { INTERRUPTED } else { SUCCESS })
}

impl Arguments {
    /// `None` stands for standard output.
    fn output_path(&self) -> Option<PathBuf> {
        let demo = self.input.to_str().and_then(|input| input.strip_prefix("demo:"));
        let name = demo.map_or(self.input.as_path(), Path::new).file_stem().unwrap_or_default();
        let output = self.output.as_deref().unwrap_or(Path::new("{name}.png"));
        match output.to_str() {
            Some("-") => None,
            Some(pattern) => {
                Some(pattern.split("{name}").map(OsString::from).collect::<Vec<_>>().join(name).into())
            }
            None => Some(output.into()),
        }
    }

    fn heed(&self, warnings: &[Diagnostic]) -> Result<()> {
        if self.strict && !warnings.is_empty() {
            return Err(Error::content(warnings.to_vec(), Vec::new()));
        }
        if !self.quiet {
            terminal::report("warning", warnings);
        }
        Ok(())
    }
}

fn show_stats(scene: &Scene, settings: &Settings, picture: &Picture, times: [Duration; 3]) {
    let (info, report) = (scene.info(), picture.report());
    let [read, render, write] = times.map(|time| time.as_secs_f64() * 1e3);
    let rate = report.rays as f64 / render / 1e3;
    terminal::say(format_args!(
        "scene    {} triangles, {} primitives\n\
         picture  {}x{}, {} samples\n\
         machine  {} threads, {}{}\n\
         rays     {} ({rate:.1} million a second)\n\
         time     read {read:.1} ms, render {render:.1} ms, write {write:.1} ms",
        info.triangles,
        info.primitives,
        picture.width(),
        picture.height(),
        report.samples,
        report.threads,
        settings.simd.concrete(),
        report.adapter.as_ref().map_or(String::new(), |name| format!(", drawn on {name}")),
        report.rays,
    ));
}
