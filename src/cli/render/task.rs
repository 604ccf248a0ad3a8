//! Drawing all the views and frames of one input.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Instant;

use super::batch::Batch;
use super::inputs::Input;
use super::outputs::Kind;
use super::sink::Sink;
use super::stats::Stats;
use super::views::View;
use crate::cli::{self, interrupt, terminal};
use crate::error::{Diagnostic, Error, Result};
use crate::formats::{Movie, PictureFormat};
use crate::render::{Plan, Renderer};
use crate::scene::Scene;
use crate::settings::{Engine, Pass, Settings};

pub struct Task<'a> {
    pub batch: &'a Batch<'a>,
    pub input: &'a Input,
    pub threads: usize,
}

/// `None` is one picture, with whatever frame the settings have.
type Frames = Option<RangeInclusive<u64>>;

/// What the views of one input share.
struct Reel<'a> {
    scene: &'a Scene,
    frames: Frames,
    stats: Stats,
    /// The warnings shown so far.
    said: HashSet<String>,
}

impl Reel<'_> {
    fn length(&self) -> u64 {
        self.frames.as_ref().map_or(1, |frames| (frames.end() - frames.start()).saturating_add(1))
    }
}

impl Task<'_> {
    /// Says whether Ctrl-C cut its picture short.
    pub fn run(&self, renderer: &mut Renderer) -> Result<bool> {
        let Batch { arguments, views, outputs, counts, .. } = self.batch;
        // Only the file knows how many frames its clip has.
        let is_open_ended =
            self.batch.frames.is_none() && outputs.wants_motion() && outputs.kind != Kind::Movie;
        let files =
            || views.iter().flat_map(|view| self.files(&self.batch.frames).map(move |frame| (view, frame)));
        if !is_open_ended && files().all(|(view, frame)| self.is_done(view, frame)) {
            counts.skipped.fetch_add(files().count() as u64, Relaxed);
            return Ok(false);
        }

        let mut stats = Stats::start();
        let scene = cli::open(&self.input.path, arguments.root.as_deref())?;
        stats.read = stats.started.elapsed();
        let settings = self.settings(&scene);
        let frames = self.frames(&scene, &settings)?;
        let mut reel = Reel { scene: &scene, frames, stats, said: HashSet::new() };
        self.heed(scene.warnings(), &mut reel.said)?;
        self.heed(self.warning_of_seams().as_slice(), &mut reel.said)?;
        counts.due.store(reel.length().saturating_mul(views.len() as u64), Relaxed);
        for view in views {
            self.draw_view(view, &view.applied_to(&settings), &mut reel, renderer)?;
        }
        if arguments.stats {
            reel.stats.show(&scene, &settings);
        }
        Ok(reel.stats.is_partial())
    }

    fn draw_view(
        &self,
        view: &View,
        settings: &Settings,
        reel: &mut Reel<'_>,
        renderer: &mut Renderer,
    ) -> Result<()> {
        let Batch { arguments, views, inputs, outputs, counts, .. } = self.batch;
        let (plan, range, has_frames) =
            (Plan::new(reel.scene, settings)?, self.range(&reel.frames), reel.length() > 1);
        let is_only_view = views.len() == 1 && inputs.len() == 1;
        let (is_alone, is_movie) = (is_only_view && !has_frames, outputs.kind == Kind::Movie);
        if is_movie && self.skips(view, 0) {
            return Ok(());
        } else if is_alone && plan.engine == Engine::Path {
            let progress = renderer.progress();
            interrupt::divert_once(move || progress.stop());
        }
        let mut sink = Sink::open(self, reel.scene, view, (range.clone(), plan.time.fps), is_alone)?;
        let draw = |frame: u64| {
            let (number, started) = (reel.frames.as_ref().map(|_| frame).or(settings.frame), Instant::now());
            let picture = renderer.render(reel.scene, &Settings { frame: number, ..settings.clone() })?;
            reel.stats.add(&picture, started.elapsed());
            counts.drawn.fetch_add(1, Relaxed);
            self.heed(&picture.report().warnings, &mut reel.said).map(|()| (frame, picture))
        };
        let pictures = range.filter(|&frame| is_movie || !self.skips(view, frame)).map(draw);
        overlapped(pictures, has_frames, |(frame, picture)| sink.write(frame, &picture))?;
        if let Some(path) = sink.finish()?.filter(|_| is_only_view && !arguments.quiet) {
            reel.stats.announce(&path);
        }
        Ok(())
    }

    fn settings(&self, scene: &Scene) -> Settings {
        let mut settings = self.batch.settings.clone().threads(self.threads);
        // A scene may ask for a faster pace than a GIF has.
        if self.batch.outputs.is_gif() {
            settings.fps = settings.fps.or(scene.settings.fps.map(|fps| fps.min(Movie::FASTEST_GIF)));
        }
        settings
    }

    fn warning_of_seams(&self) -> Option<Diagnostic> {
        let Batch { settings, outputs, .. } = self.batch;
        (settings.region.is_some()
            && settings.pass == Pass::Depth
            && outputs.kind != Kind::Pictures(PictureFormat::Exr))
        .then(|| {
            Diagnostic::new(
                "a region's depths get greys of their own, which would show seams; write the parts as EXR",
            )
        })
    }

    /// Those that a flag names, or the whole clip if the output asks for motion.
    fn frames(&self, scene: &Scene, settings: &Settings) -> Result<Frames> {
        let Batch { frames, outputs, .. } = self.batch;
        if frames.is_some() || settings.frame.is_some() || !outputs.wants_motion() {
            return Ok(frames.clone());
        }
        let plan = Plan::new(scene, &settings.clone().frame(0))?;
        let seconds = plan.moment.and_then(|moment| scene.world.clip_seconds(&moment));
        Ok(seconds.map(|seconds| 0..=((seconds * plan.time.fps).round() as u64).saturating_sub(1)))
    }

    fn range(&self, frames: &Frames) -> RangeInclusive<u64> {
        let only = self.batch.settings.frame.unwrap_or(0);
        frames.clone().unwrap_or(only..=only)
    }

    /// A frame of each file that a view has.
    fn files(&self, frames: &Frames) -> RangeInclusive<u64> {
        if self.batch.outputs.kind == Kind::Movie { 0..=0 } else { self.range(frames) }
    }

    fn is_done(&self, view: &View, frame: u64) -> bool {
        let Batch { arguments, outputs, .. } = self.batch;
        arguments.skip_existing
            && !outputs.is_standard_output()
            && outputs.path(self.input, view, frame).is_file()
    }

    /// The same, counting what is skipped.
    fn skips(&self, view: &View, frame: u64) -> bool {
        let is_done = self.is_done(view, frame);
        self.batch.counts.skipped.fetch_add(is_done.into(), Relaxed);
        self.batch.counts.drawn.fetch_add(is_done.into(), Relaxed);
        is_done
    }

    /// A warning is shown once, however many frames have it.
    fn heed(&self, warnings: &[Diagnostic], said: &mut HashSet<String>) -> Result<()> {
        if self.batch.arguments.strict && !warnings.is_empty() {
            return Err(Error::content(warnings.to_vec(), Vec::new()));
        }
        let fresh =
            warnings.iter().filter(|warning| !self.batch.arguments.quiet && said.insert(warning.to_string()));
        terminal::report("warning", &fresh.cloned().collect::<Vec<_>>());
        Ok(())
    }
}

/// Writes each item, while the next is being made if there are several.
fn overlapped<T: Send>(
    mut items: impl Iterator<Item = Result<T>>,
    are_several: bool,
    mut write: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    if !are_several {
        return items.try_for_each(|item| write(item?));
    }
    std::thread::scope(|scope| {
        let (maker, made) = mpsc::sync_channel::<Result<T>>(0);
        let writer = scope.spawn(move || made.into_iter().try_for_each(|item| write(item?)));
        for item in items {
            let has_failed = item.is_err();
            if maker.send(item).is_err() || has_failed {
                break;
            }
        }
        drop(maker);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
