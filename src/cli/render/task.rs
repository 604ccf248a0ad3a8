//! Drawing all the views and frames of one input.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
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
use crate::formats::{self, Movie};
use crate::job::{Engine, Settings};
use crate::render::{Plan, Renderer};
use crate::scene::Scene;

pub struct Task<'a> {
    pub batch: &'a Batch<'a>,
    pub input: &'a Input,
    pub threads: usize,
}

/// `None` is one picture, with whatever frame the settings have.
type Frames = Option<RangeInclusive<u64>>;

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
        let mut said = HashSet::new();
        self.heed(scene.warnings(), &mut said)?;
        let frames = self.frames(&scene)?;
        let count = frames.as_ref().map_or(1, |frames| (frames.end() - frames.start()).saturating_add(1));
        counts.due.store(count.saturating_mul(views.len() as u64), Relaxed);
        let is_alone = count == 1 && views.len() == 1 && self.batch.inputs.len() == 1;
        for view in views {
            let mut settings = view.applied_to(&self.batch.settings).threads(self.threads);
            // A scene may ask for a faster pace than a GIF has.
            if formats::extension(&outputs.path(self.input, view, 0)) == "gif" {
                settings.fps = settings.fps.or(scene.settings.fps.map(|fps| fps.min(Movie::FASTEST_GIF)));
            }
            let plan = Plan::new(&scene, &settings)?;
            if outputs.kind == Kind::Movie && self.skips(view, 0) {
                continue;
            } else if is_alone && plan.engine == Engine::Path {
                let progress = renderer.progress();
                interrupt::divert_once(move || progress.stop());
            }
            let mut sink = Sink::open(self, &scene, view, (self.range(&frames), plan.time.fps), is_alone)?;
            let pictures = self
                .range(&frames)
                .filter(|&frame| outputs.kind == Kind::Movie || !self.skips(view, frame))
                .map(|frame| {
                    let (settings, started) = (
                        Settings {
                            frame: frames.as_ref().map(|_| frame).or(settings.frame),
                            ..settings.clone()
                        },
                        Instant::now(),
                    );
                    let picture = renderer.render(&scene, &settings)?;
                    stats.add(&picture, started.elapsed());
                    counts.drawn.fetch_add(1, Relaxed);
                    self.heed(&picture.report().warnings, &mut said).map(|()| (frame, picture))
                });
            overlapped(pictures, count > 1, |(frame, picture)| sink.write(frame, &picture))?;
            if let Some(path) = sink
                .finish()?
                .filter(|_| !arguments.quiet && views.len() == 1 && self.batch.inputs.len() == 1)
            {
                stats.announce(Path::new(&path));
            }
        }
        if arguments.stats {
            stats.show(&scene, &self.batch.settings);
        }
        Ok(stats.is_partial())
    }

    /// Those that a flag names, or the whole clip if the output asks for motion.
    fn frames(&self, scene: &Scene) -> Result<Frames> {
        let Batch { frames, settings, outputs, .. } = self.batch;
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
