//! Progressive rendering: a low-resolution preview in time for the next frame, then refinement in time slices.

use std::time::Duration;

use crate::error::Result;
use crate::job::{Finished, Slice};
use crate::picture::Report;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::settings::{Device, Engine, Settings};

/// How long one time slice should take.
const SLICE: Duration = Duration::from_millis(12);
/// The downscaling factors that a preview may use: each of its pixels covers a square with this side.
const DOWNSCALES: [u32; 7] = [1, 2, 3, 4, 6, 8, 12];
/// Beyond this downscaling, a draft (rasterized, with no shadows or reflections) looks better than the real engine.
const DRAFT_THRESHOLD: u32 = 3;

/// Callbacks of the application that hosts the viewer: its clock, and whether it has input waiting.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub clock: &'a (dyn Fn() -> Duration + Sync),
    pub has_input: &'a (dyn Fn() -> bool + Sync),
}

/// The next step of refinement.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Step {
    #[default]
    Preview,
    FullResolution,
    AllSamples,
    Done,
}

#[derive(Default)]
pub struct ProgressiveRenderer {
    pub renderer: Renderer,
    pub step: Step,
    pub rgba: Vec<u8>,
    /// How long the latest preview took.
    pub time: Duration,
    pub report: Report,
    low_res: Vec<u8>,
    finished: Finished,
    spent: Duration,
    /// Samples per pixel of the step under way.
    samples: u32,
    /// Measured seconds per pixel: with the requested settings, and as a draft.
    costs: [Option<f64>; 2],
}

/// The picture to render. Its settings include its size.
pub struct RenderTask<'a> {
    pub scene: &'a Scene,
    pub settings: Settings,
    pub size: (u32, u32),
    pub samples: u32,
    /// Whether a draft, rasterized without shadows, would be quicker.
    pub can_draft: bool,
    /// Whether to show pictures with fewer samples on the way to the full count.
    pub is_progressive: bool,
}

impl ProgressiveRenderer {
    pub fn reset_costs(&mut self) {
        self.costs = [None; 2];
    }

    /// Renders the best preview that should fit the time budget.
    pub fn preview(&mut self, task: &RenderTask<'_>, budget: Duration, host: Host<'_>) -> Result<()> {
        if self.costs[0].is_none() {
            // Measure twice, since the first frame also pays for building BVHs and caches.
            (0..2).try_for_each(|_| self.render_preview(task, false, 12, host))?;
        }
        let pixels = f64::from(task.size.0) * f64::from(task.size.1);
        let downscale = |cost: Option<f64>| {
            let fits = |&downscale: &u32| {
                cost.is_some_and(|cost| {
                    cost * pixels / f64::from(downscale * downscale) <= budget.as_secs_f64()
                })
            };
            DOWNSCALES.into_iter().find(fits).unwrap_or(if cost.is_some() { 12 } else { 4 })
        };
        let is_draft = task.can_draft && downscale(self.costs[0]) > DRAFT_THRESHOLD;
        let downscale = downscale(self.costs[usize::from(is_draft)]);
        self.render_preview(task, is_draft, downscale, host)?;
        self.begin(if is_draft || downscale > 1 { Step::FullResolution } else { Step::AllSamples }, task);
        Ok(())
    }

    /// Renders at one sample and reduced resolution, and updates the estimate of the cost.
    fn render_preview(
        &mut self,
        task: &RenderTask<'_>,
        is_draft: bool,
        downscale: u32,
        host: Host<'_>,
    ) -> Result<()> {
        let ((width, height), started) = (task.size, (host.clock)());
        let low_res_size = (width.div_ceil(downscale), height.div_ceil(downscale));
        let mut settings = task.settings.clone().size(low_res_size.0, low_res_size.1).samples(1);
        if is_draft {
            settings = settings.engine(Engine::Raster).shadows(false).device(Device::Cpu);
        }
        self.rgba.resize(width as usize * height as usize * 4, 0);
        let pixels = low_res_size.0 as usize * low_res_size.1 as usize;
        self.low_res.resize(pixels * 4, 0);
        self.report = self.renderer.render_into(
            task.scene,
            &settings,
            if downscale == 1 { &mut self.rgba } else { &mut self.low_res },
        )?;
        self.time = (host.clock)().saturating_sub(started);
        // Averaging with the last estimate keeps the preview from flickering between two resolutions.
        let (cost, measured) =
            (&mut self.costs[usize::from(is_draft)], self.time.as_secs_f64() / pixels as f64);
        *cost =
            Some(cost.filter(|&cost| cost < 2.0 * measured).map_or(measured, |cost| cost.midpoint(measured)));
        if downscale > 1 {
            upscale(
                self.low_res.as_chunks().0,
                low_res_size.0 as usize,
                self.rgba.as_chunks_mut().0,
                width as usize,
                downscale as usize,
            );
        }
        Ok(())
    }

    /// Renders one time slice of the current step.
    pub fn refine(&mut self, task: &RenderTask<'_>, host: Host<'_>) -> Result<()> {
        let (started, samples) = ((host.clock)(), self.samples);
        let settings = task.settings.clone().samples(samples);
        let is_done =
            draw_slice(&mut self.renderer, task.scene, &settings, &mut self.rgba, &self.finished, host)?;
        self.spent += (host.clock)().saturating_sub(started);
        if is_done && self.step == Step::FullResolution {
            self.costs[0] = Some(self.spent.as_secs_f64() / (self.rgba.len() / 4) as f64);
            self.begin(Step::AllSamples, task);
        } else if is_done {
            self.report.samples = samples;
            self.begin(Step::AllSamples, task);
        }
        Ok(())
    }

    fn begin(&mut self, step: Step, task: &RenderTask<'_>) {
        let is_done = step == Step::AllSamples && self.report.samples >= task.samples;
        self.step = if is_done { Step::Done } else { step };
        // Only the path tracer carries samples over from one step to the next, so quadruple the count to waste little.
        let more =
            Some(self.report.samples * 4).filter(|&more| task.is_progressive && 2 * more <= task.samples);
        self.samples = if step == Step::FullResolution { 1 } else { more.unwrap_or(task.samples) };
        (self.finished, self.spent) = Default::default();
    }
}

/// Continues a picture for one time slice. Returns whether it is complete.
pub fn draw_slice(
    renderer: &mut Renderer,
    scene: &Scene,
    settings: &Settings,
    rgba: &mut [u8],
    finished: &Finished,
    host: Host<'_>,
) -> Result<bool> {
    let end = (host.clock)() + SLICE;
    let is_over = move || (host.clock)() >= end;
    let slice = Slice::new(finished, &is_over, host.has_input);
    renderer.render_slice(scene, settings, rgba, Some(&slice))?;
    Ok(slice.was_last())
}

/// Nearest-neighbour upscaling by a whole factor.
fn upscale(
    low_res: &[[u8; 4]],
    low_res_width: usize,
    full_res: &mut [[u8; 4]],
    width: usize,
    downscale: usize,
) {
    for (line, band) in low_res.chunks(low_res_width).zip(full_res.chunks_mut(width * downscale)) {
        let (first, others) = band.split_at_mut(width);
        first
            .chunks_mut(downscale)
            .zip(line)
            .for_each(|(cells, &pixel)| cells.iter_mut().for_each(|cell| *cell = pixel));
        others.chunks_mut(width).for_each(|other| other.copy_from_slice(first));
    }
}
