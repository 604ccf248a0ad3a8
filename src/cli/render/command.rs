//! Sharing the inputs of a call between the cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::arguments::Arguments;
use super::batch::{Batch, Counts};
use super::task::Task;
use crate::cli::batch::Input;
use crate::cli::status::{FAILURE, INTERRUPTED, SUCCESS};
use crate::cli::terminal;
use crate::error::{ErrorKind, Result};
use crate::job::{Progress, Workers};
use crate::render::Renderer;
use crate::settings::{Device, Engine, Quality, Settings};

/// In bytes. A larger file is drawn by itself on all cores, so that only one such file is in memory at a time.
const LARGEST_PARALLEL_FILE: u64 = 16 << 20;

pub fn run(arguments: &Arguments) -> Result<u8> {
    Batch { arguments, plan: arguments.plan()?, counts: Counts::default() }.run()
}

impl Batch<'_> {
    fn run(&self) -> Result<u8> {
        let (started, mut renderer) = (Instant::now(), Renderer::new());
        let progress = renderer.progress();
        if let [input] = &self.plan.inputs[..] {
            let task = Task::new(self, input, self.plan.settings.threads);
            let was_cut_short = self
                .with_progress(|| self.fraction_drawn(&progress), || task.run(&mut renderer))
                .map_err(|error| error.of_budget_about(input.path.display()))?;
            let (written, skipped) =
                (self.counts.files_written.load(Relaxed), self.counts.files_skipped.load(Relaxed));
            if written > 1 || skipped > 0 {
                self.summarise(started);
            }
            return Ok(if was_cut_short { INTERRUPTED } else { SUCCESS });
        }

        let cores = Workers::count_for(self.plan.settings.threads)?;
        let Settings { engine, quality, device, .. } = self.plan.settings;
        let is_heavy = engine.or(quality.map(Quality::engine)) == Some(Engine::Path) || device != Device::Cpu;
        let is_small = |input: &&Input| {
            !is_heavy && !input.path.metadata().is_ok_and(|file| file.len() > LARGEST_PARALLEL_FILE)
        };
        let (small, mut large): (Vec<_>, Vec<_>) = self.plan.inputs.iter().partition(is_small);
        let fraction_ended = || self.counts.inputs_ended.load(Relaxed) as f64 / self.plan.inputs.len() as f64;
        self.with_progress(fraction_ended, || {
            large.extend(self.run_in_parallel(&small, small.len().min(cores), cores));
            self.run_in_parallel(&large, 1, cores);
        });
        Ok(if self.summarise(started) { SUCCESS } else { FAILURE })
    }

    fn fraction_drawn(&self, latest: &Progress) -> f64 {
        (self.counts.pictures_drawn.load(Relaxed) as f64 + latest.fraction().fract())
            / self.counts.pictures_due.load(Relaxed).max(1) as f64
    }

    fn with_progress<T>(&self, fraction: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
        if self.arguments.quiet { work() } else { terminal::with_progress_bar(fraction, work) }
    }

    /// Returns the inputs that ran out of memory beside others, and may have enough by themselves.
    fn run_in_parallel<'i>(&self, inputs: &[&'i Input], task_count: usize, cores: usize) -> Vec<&'i Input> {
        let (next, crowded_out) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let take_inputs = || {
            let mut renderer = Renderer::new();
            while let Some(&input) = inputs.get(next.fetch_add(1, Relaxed)) {
                let outcome = Task::new(self, input, cores.div_ceil(task_count)).run(&mut renderer);
                renderer.forget_scene();
                match outcome {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory && task_count > 1 => {
                        crowded_out.lock().unwrap_or_else(PoisonError::into_inner).push(input);
                        continue;
                    }
                    Err(error) => {
                        terminal::report_failure(&error.about(input.path.display()));
                        let mut failed =
                            self.counts.inputs_failed.lock().unwrap_or_else(PoisonError::into_inner);
                        failed.push(input.path.display().to_string());
                    }
                    Ok(_) => {}
                }
                self.counts.inputs_ended.fetch_add(1, Relaxed);
            }
        };
        std::thread::scope(|scope| (0..task_count).for_each(|_| drop(scope.spawn(take_inputs))));
        crowded_out.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints the summary, and returns whether every input succeeded.
    fn summarise(&self, started: Instant) -> bool {
        const NAMED: usize = 10;
        let (written, skipped) =
            (self.counts.files_written.load(Relaxed), self.counts.files_skipped.load(Relaxed));
        if !self.arguments.quiet {
            let (plural, seconds) = (if written == 1 { "" } else { "s" }, started.elapsed().as_secs_f64());
            let old =
                if skipped > 0 { format!(", and skipped {skipped} already there") } else { String::new() };
            terminal::say(format_args!("wrote {written} file{plural} in {seconds:.2} s{old}"));
        }
        let mut failed = self.counts.inputs_failed.lock().map(|failed| failed.clone()).unwrap_or_default();
        if !failed.is_empty() {
            failed.sort();
            let (names, more) = (
                failed[..failed.len().min(NAMED)].join(", "),
                if failed.len() > NAMED { " and more" } else { "" },
            );
            terminal::say(format_args!(
                "error: {} of {} inputs failed: {names}{more}",
                failed.len(),
                self.plan.inputs.len()
            ));
        }
        failed.is_empty()
    }
}
