//! Sharing the inputs of a call between the cores.

use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::Arguments;
use super::inputs::{self, Input};
use super::outputs::Outputs;
use super::task::Task;
use super::views::View;
use crate::cli::{FAILURE, INTERRUPTED, SUCCESS, terminal};
use crate::error::Result;
use crate::job::{Progress, Workers};
use crate::render::Renderer;
use crate::settings::{Device, Engine, Settings};

/// A larger file gets every core to itself, so that memory holds only one such at a time.
const LARGEST_SHARING: u64 = 16 << 20;

pub struct Batch<'a> {
    pub arguments: &'a Arguments,
    pub settings: Settings,
    pub inputs: Vec<Input>,
    pub views: Vec<View>,
    /// If a flag names them.
    pub frames: Option<RangeInclusive<u64>>,
    pub outputs: Outputs,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Counts {
    /// Of files.
    pub written: AtomicU64,
    pub skipped: AtomicU64,
    /// Of the pictures that the latest input has to draw, and has drawn.
    pub due: AtomicU64,
    pub drawn: AtomicU64,
    /// Of inputs.
    ended: AtomicUsize,
    failed: Mutex<Vec<String>>,
}

impl<'a> Batch<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let settings = arguments.flags.settings(Device::Cpu)?;
        let of_turntable =
            settings.turntable.filter(|_| settings.frame.is_none()).map(|frames| 0..=u64::from(frames) - 1);
        let frames = arguments.frames.clone().or(of_turntable);
        let outputs = Outputs::new(
            arguments,
            &settings,
            frames.as_ref().is_some_and(|frames| frames.start() != frames.end()),
        )?;
        let inputs = inputs::find(&arguments.inputs)?;
        let views = if arguments.views.is_empty() { vec![View::default()] } else { arguments.views.clone() };
        let first = frames.as_ref().map_or(settings.frame.unwrap_or(0), |frames| *frames.start());
        outputs.check_distinct(&inputs, &views, first)?;
        if inputs.len() > 1 && !arguments.skip_existing {
            outputs.check_unused(&inputs, &views, first, arguments.root.as_deref())?;
        }
        Ok(Self { arguments, settings, inputs, views, frames, outputs, counts: Counts::default() })
    }

    pub fn run(&self) -> Result<u8> {
        let (started, mut renderer) = (Instant::now(), Renderer::new());
        let progress = renderer.progress();
        if let [input] = &self.inputs[..] {
            let task = Task { batch: self, input, threads: self.settings.threads };
            let was_cut_short = self.showing(|| self.share_drawn(&progress), || task.run(&mut renderer))?;
            let (written, skipped) = (self.counts.written.load(Relaxed), self.counts.skipped.load(Relaxed));
            if written > 1 || skipped > 0 {
                self.sum_up(started);
            }
            return Ok(if was_cut_short { INTERRUPTED } else { SUCCESS });
        }

        let cores = Workers::count_for(self.settings.threads)?;
        let is_heavy = self.settings.engine == Some(Engine::Path) || self.settings.device != Device::Cpu;
        let is_small = |input: &&Input| {
            !is_heavy && !input.path.metadata().is_ok_and(|file| file.len() > LARGEST_SHARING)
        };
        let (small, large): (Vec<_>, Vec<_>) = self.inputs.iter().partition(is_small);
        let share_ended = || self.counts.ended.load(Relaxed) as f64 / self.inputs.len() as f64;
        self.showing(share_ended, || {
            self.side_by_side(&small, small.len().min(cores), cores);
            self.side_by_side(&large, 1, cores);
        });
        Ok(if self.sum_up(started) { SUCCESS } else { FAILURE })
    }

    fn share_drawn(&self, latest: &Progress) -> f64 {
        (self.counts.drawn.load(Relaxed) as f64 + latest.fraction().fract())
            / self.counts.due.load(Relaxed).max(1) as f64
    }

    fn showing<T>(&self, share: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
        if self.arguments.quiet { work() } else { terminal::with_progress_bar(share, work) }
    }

    fn side_by_side(&self, inputs: &[&Input], lanes: usize, cores: usize) {
        let next = AtomicUsize::new(0);
        let lane = || {
            let mut renderer = Renderer::new();
            while let Some(input) = inputs.get(next.fetch_add(1, Relaxed)) {
                if let Err(error) =
                    (Task { batch: self, input, threads: cores.div_ceil(lanes) }).run(&mut renderer)
                {
                    terminal::report_failure(&error.about(input.path.display()));
                    self.counts
                        .failed
                        .lock()
                        .iter_mut()
                        .for_each(|failed| failed.push(input.path.display().to_string()));
                }
                self.counts.ended.fetch_add(1, Relaxed);
            }
        };
        std::thread::scope(|scope| (0..lanes).for_each(|_| drop(scope.spawn(lane))));
    }

    /// Says whether all went well.
    fn sum_up(&self, started: Instant) -> bool {
        const NAMED: usize = 10;
        let (written, skipped) = (self.counts.written.load(Relaxed), self.counts.skipped.load(Relaxed));
        if !self.arguments.quiet {
            let (plural, seconds) = (if written == 1 { "" } else { "s" }, started.elapsed().as_secs_f64());
            let old =
                if skipped > 0 { format!(", and skipped {skipped} already there") } else { String::new() };
            terminal::say(format_args!("wrote {written} file{plural} in {seconds:.2} s{old}"));
        }
        let mut failed = self.counts.failed.lock().map(|failed| failed.clone()).unwrap_or_default();
        if !failed.is_empty() {
            failed.sort();
            let (names, more) = (
                failed[..failed.len().min(NAMED)].join(", "),
                if failed.len() > NAMED { " and more" } else { "" },
            );
            terminal::say(format_args!(
                "error: {} of {} inputs failed: {names}{more}",
                failed.len(),
                self.inputs.len()
            ));
        }
        failed.is_empty()
    }
}
