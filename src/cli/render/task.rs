//! Drawing all the views and frames of one input.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc;
use std::time::Instant;

use super::annotations;
use super::batch::Batch;
use super::sink::Sink;
use super::stats::Stats;
use crate::budget::{Budget, Quota};
use crate::cli::batch::{BatchPlan, Input, OutputKind, View};
use crate::cli::{interrupt, terminal};
use crate::error::{Diagnostic, Error, Result};
use crate::formats::{Movie, PictureFormat};
use crate::render::{Capture, Renderer, ResolvedSettings};
use crate::scene::Scene;
use crate::settings::{Engine, Pass, Settings};

pub struct Task<'a> {
    batch: &'a Batch<'a>,
    input: &'a Input,
    threads: usize,
    quota: Quota,
}

/// `None` is one picture, with whatever frame the settings have.
type Frames = Option<RangeInclusive<u64>>;

/// The frame sequence of one input, which all its views draw.
struct Sequence<'a> {
    scene: &'a Scene,
    frames: Frames,
    stats: Stats,
    shown_warnings: HashSet<String>,
}

impl Sequence<'_> {
    fn length(&self) -> u64 {
        self.frames.as_ref().map_or(1, |frames| (frames.end() - frames.start()).saturating_add(1))
    }
}

impl<'a> Task<'a> {
    /// Its time starts now.
    pub fn new(batch: &'a Batch<'a>, input: &'a Input, threads: usize) -> Self {
        Self { batch, input, threads, quota: batch.plan.settings.quota.with_new_time() }
    }

    /// Returns whether Ctrl-C cut its picture short.
    pub fn run(&self, renderer: &mut Renderer) -> Result<bool> {
        let Batch { arguments, plan: BatchPlan { views, outputs, .. }, counts } = self.batch;
        // Only the file knows how many frames its clip has.
        let is_open_ended =
            self.batch.plan.frames.is_none() && outputs.wants_motion() && outputs.kind != OutputKind::Movie;
        let files = || {
            views.iter().flat_map(|view| {
                self.frame_of_each_file(&self.batch.plan.frames).map(move |frame| (view, frame))
            })
        };
        let has_transforms =
            || outputs.transforms_path(self.input, views, *self.range(&None).start()).is_file();
        if !is_open_ended
            && arguments.sphere.is_none_or(|_| has_transforms())
            && files().all(|(view, frame)| self.is_done(view, frame))
        {
            counts
                .files_skipped
                .fetch_add((files().count() * self.batch.plan.passes_by_file().count()) as u64, Relaxed);
            return Ok(false);
        }

        let mut stats = Stats::start();
        let scene = self.scene()?;
        stats.read = stats.started.elapsed();
        let settings = self.settings(&scene);
        let frames = self.frames(&scene, &settings)?;
        let mut sequence = Sequence { scene: &scene, frames, stats, shown_warnings: HashSet::new() };
        self.report_warnings(scene.warnings(), &mut sequence.shown_warnings)?;
        terminal::report("hint", if self.batch.arguments.quiet { &[] } else { scene.hints() });
        self.report_warnings(self.seam_warning().as_slice(), &mut sequence.shown_warnings)?;
        counts.pictures_due.store(sequence.length().saturating_mul(views.len() as u64), Relaxed);
        renderer.painter.world.path.keeps_evidence = arguments.evidence.is_some();
        for view in views {
            self.draw_view(
                view,
                &view.applied_to(&settings, settings.size.unwrap_or(scene.size())),
                &mut sequence,
                renderer,
            )?;
        }
        if arguments.sphere.is_some() {
            annotations::write_transforms(self.batch, self.input, &scene, &settings)?;
        }
        if let Some(path) = &arguments.evidence {
            annotations::write_evidence(
                &self.batch.plan,
                path,
                &scene,
                renderer.painter.world.path.evidence.take(),
            )?;
        }
        if arguments.stats {
            sequence.stats.show(&scene, &settings);
        }
        Ok(sequence.stats.is_partial())
    }

    fn scene(&self) -> Result<Scene> {
        let Batch { arguments, plan: BatchPlan { settings, passes, .. }, .. } = self.batch;
        let mut scene = Scene::open_limited(&self.input.path, arguments.root.as_deref(), self.quota)?;
        if arguments.labels || passes.contains(&Pass::Id) {
            scene.number_objects();
        }
        if arguments.sphere.is_some() {
            scene.world.model_up = scene.world.model_up.map(|own| settings.up.map_or(own, Into::into));
            scene.fit_unit_box()?;
        }
        Ok(scene)
    }

    fn draw_view(
        &self,
        view: &View,
        settings: &Settings,
        sequence: &mut Sequence<'_>,
        renderer: &mut Renderer,
    ) -> Result<()> {
        let Batch { arguments, plan: BatchPlan { views, inputs, passes, outputs, .. }, counts } = self.batch;
        let (resolved, range, has_frames) = (
            ResolvedSettings::new(sequence.scene, settings)?,
            self.range(&sequence.frames),
            sequence.length() > 1,
        );
        let is_only_view =
            views.len() == 1 && inputs.len() == 1 && self.batch.plan.passes_by_file().count() == 1;
        let (is_alone, is_movie) =
            (is_only_view && !has_frames && arguments.sphere.is_none(), outputs.kind == OutputKind::Movie);
        if is_movie && self.skips(view, 0) {
            return Ok(());
        } else if is_alone && resolved.engine == Engine::Path {
            let progress = renderer.progress();
            interrupt::divert_once(move || progress.stop());
        }
        let (scene, fps) = (sequence.scene, resolved.when.time.fps);
        let open = |passes| {
            Sink::open((self.batch, self.input), scene, (view, passes), (range.clone(), fps), is_alone)
        };
        let mut sinks = self.batch.plan.passes_by_file().map(open).collect::<Result<Vec<_>>>()?;
        let needs_floats = matches!(outputs.kind, OutputKind::Pictures(format) if format.holds_floats());
        let draw = |frame: u64| {
            let (number, started) =
                (sequence.frames.as_ref().map(|_| frame).or(settings.frame), Instant::now());
            let capture = Capture::new(&[], passes).labels(arguments.labels).floats(needs_floats);
            let shot = renderer.shoot(scene, capture, &Settings { frame: number, ..settings.clone() })?;
            sequence.stats.add(&shot.pictures[0], started.elapsed());
            counts.pictures_drawn.fetch_add(1, Relaxed);
            for picture in &shot.pictures {
                self.report_warnings(&picture.report().warnings, &mut sequence.shown_warnings)?;
            }
            Ok((frame, shot))
        };
        let pictures = range.filter(|&frame| is_movie || !self.skips(view, frame)).map(draw);
        pipelined(pictures, has_frames, |(frame, shot)| {
            sinks.iter_mut().try_for_each(|sink| sink.write(frame, &shot, &Budget::new(self.quota)))?;
            match arguments.labels {
                true => annotations::write_labels(
                    &self.batch.plan,
                    &outputs.labels_path(self.input, view, frame),
                    scene,
                    &shot,
                ),
                false => Ok(()),
            }
        })?;
        for sink in sinks {
            if let Some(path) = sink.finish()?.filter(|_| is_only_view && !arguments.quiet) {
                sequence.stats.announce(&path);
            }
        }
        Ok(())
    }

    fn settings(&self, scene: &Scene) -> Settings {
        let mut settings = self.batch.plan.settings.clone().threads(self.threads).quota(self.quota);
        // A scene's frame rate may be higher than a GIF can hold.
        if self.batch.plan.outputs.is_gif() {
            settings.fps = settings.fps.or(scene.settings.fps.map(|fps| fps.min(Movie::FASTEST_GIF)));
        }
        settings
    }

    fn seam_warning(&self) -> Option<Diagnostic> {
        let BatchPlan { settings, passes, outputs, .. } = &self.batch.plan;
        (settings.region.is_some()
            && passes.iter().any(|pass| matches!(pass, Pass::Depth | Pass::Position | Pass::Flow))
            && outputs.kind != OutputKind::Pictures(PictureFormat::Exr))
        .then(|| {
            Diagnostic::new(
                "a region's data gets false colours of its own, which would show seams; write the parts as EXR",
            )
        })
    }

    /// The frames that a flag names, or the whole clip if the output asks for motion.
    fn frames(&self, scene: &Scene, settings: &Settings) -> Result<Frames> {
        let BatchPlan { frames, outputs, .. } = &self.batch.plan;
        if frames.is_some()
            || settings.frame.is_some()
            || self.batch.arguments.sphere.is_some()
            || !outputs.wants_motion()
        {
            return Ok(frames.clone());
        }
        let resolved = ResolvedSettings::new(scene, &settings.clone().frame(0))?;
        let seconds = resolved.when.clip.and_then(|clip| scene.world.clip_seconds(&clip));
        Ok(seconds.map(|seconds| 0..=((seconds * resolved.when.time.fps).round() as u64).saturating_sub(1)))
    }

    fn range(&self, frames: &Frames) -> RangeInclusive<u64> {
        let only = self.batch.plan.settings.frame.unwrap_or(0);
        frames.clone().unwrap_or(only..=only)
    }

    /// One frame number for each file that a view writes. A movie is one file.
    fn frame_of_each_file(&self, frames: &Frames) -> RangeInclusive<u64> {
        if self.batch.plan.outputs.kind == OutputKind::Movie { 0..=0 } else { self.range(frames) }
    }

    fn is_done(&self, view: &View, frame: u64) -> bool {
        let Batch { arguments, plan: BatchPlan { outputs, passes, .. }, .. } = self.batch;
        arguments.skip_existing
            && !outputs.is_standard_output()
            && passes.iter().all(|&pass| outputs.path(self.input, view, frame, pass).is_file())
            && (!arguments.labels || outputs.labels_path(self.input, view, frame).is_file())
    }

    /// As `is_done`, and counts the file as skipped if it is.
    fn skips(&self, view: &View, frame: u64) -> bool {
        let is_done = self.is_done(view, frame);
        self.batch
            .counts
            .files_skipped
            .fetch_add(u64::from(is_done) * self.batch.plan.passes_by_file().count() as u64, Relaxed);
        self.batch.counts.pictures_drawn.fetch_add(is_done.into(), Relaxed);
        is_done
    }

    /// A warning is shown once, however many frames have it.
    fn report_warnings(&self, warnings: &[Diagnostic], shown_warnings: &mut HashSet<String>) -> Result<()> {
        if self.batch.arguments.strict && !warnings.is_empty() {
            return Err(Error::content(warnings.to_vec(), Vec::new()));
        }
        let fresh = warnings
            .iter()
            .filter(|warning| !self.batch.arguments.quiet && shown_warnings.insert(warning.to_string()));
        terminal::report("warning", &fresh.cloned().collect::<Vec<_>>());
        Ok(())
    }
}

/// Writes each item. If there are several, another thread writes while this one makes the next.
fn pipelined<T: Send>(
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
