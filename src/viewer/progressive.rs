//! Progressive rendering: a low-resolution preview in time for the next frame, then rounds of refinement.

use std::collections::VecDeque;
use std::time::Duration;

use super::drawing::{Drawing, Host};
use super::upscaling;
use crate::error::Result;
use crate::picture::Report;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::settings::{Device, Engine, Settings};

/// The downscaling factors that a preview may use: each of its pixels covers a square with this side.
const DOWNSCALES: [u32; 7] = [1, 2, 3, 4, 6, 8, COARSEST];
const COARSEST: u32 = 12;
/// Beyond this downscaling, a draft (rasterized, with no shadows or reflections) looks better than the real engine.
const DRAFT_THRESHOLD: u32 = 3;
/// The most pixels and the samples of the path tracer's denoised previews.
const DENOISED_PREVIEWS: [(u32, u32); 2] = [(1 << 16, 4), (1 << 18, 16)];
/// With fewer samples, a noisy picture would look worse than the preview that it replaces.
const LEAST_NOISY_SAMPLES: u32 = 64;

#[derive(Clone, Copy)]
struct Round {
    samples: u32,
    /// For a denoised preview, its downscaling. That is shown only when it is complete.
    downscale: Option<u32>,
}

#[derive(Default)]
pub struct ProgressiveRenderer {
    pub renderer: Renderer,
    /// How long the latest preview took.
    pub time: Duration,
    pub report: Report,
    /// The picture of the round that is under way, once that has begun.
    pub drawing: Option<Drawing>,
    /// What is left to do. `None` until there is a preview.
    rounds: Option<VecDeque<Round>>,
    rgba: Vec<u8>,
    low_res: Vec<u8>,
    spent: Duration,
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
    /// If it is path traced, whether it is denoised.
    pub denoises_paths: Option<bool>,
    pub helpers: usize,
}

impl RenderTask<'_> {
    fn reduced(&self, downscale: u32) -> (u32, u32) {
        (self.size.0.div_ceil(downscale), self.size.1.div_ceil(downscale))
    }

    /// What follows a preview. `is_exact` if that was the picture itself, with one sample.
    fn rounds(&self, is_exact: bool) -> VecDeque<Round> {
        let full = |samples| Round { samples, downscale: None };
        let Some(denoises) = self.denoises_paths else {
            return [(!is_exact).then_some(1), (self.samples > 1).then_some(self.samples)]
                .into_iter()
                .flatten()
                .map(full)
                .collect();
        };
        let previews = DENOISED_PREVIEWS.into_iter().filter_map(|(pixels, samples)| {
            let downscale =
                (f64::from(self.size.0) * f64::from(self.size.1) / f64::from(pixels)).sqrt().ceil() as u32;
            (4 * samples <= self.samples * downscale * downscale)
                .then_some(Round { samples, downscale: Some(downscale) })
        });
        // Each of these adds to the samples of the one before.
        let noisy = std::iter::successors(Some(LEAST_NOISY_SAMPLES), |samples| Some(samples * 4));
        let noisy = noisy.take_while(|samples| !denoises && 2 * samples <= self.samples);
        previews.chain(noisy.chain([self.samples]).map(full)).collect()
    }
}

impl ProgressiveRenderer {
    pub fn reset_costs(&mut self) {
        self.costs = [None; 2];
    }

    pub fn restart(&mut self) {
        (self.rounds, self.drawing) = (None, None);
    }

    pub fn give_up(&mut self) {
        (self.rounds, self.drawing) = (Some(VecDeque::new()), None);
    }

    pub fn needs_preview(&self) -> bool {
        self.rounds.is_none()
    }

    pub fn is_finished(&self) -> bool {
        self.rounds.as_ref().is_some_and(VecDeque::is_empty)
    }

    /// Whether [`refine`](Self::refine) has something to do.
    pub fn can_refine(&self) -> bool {
        !self.is_finished() && !self.drawing.as_ref().is_some_and(Drawing::is_waiting)
    }

    /// The RGBA to show.
    pub fn picture(&self) -> &[u8] {
        let is_shown =
            self.rounds.as_ref().and_then(VecDeque::front).is_some_and(|round| round.downscale.is_none());
        self.drawing.as_ref().filter(|_| is_shown).map_or(&self.rgba, |drawing| &drawing.rgba)
    }

    /// Renders the best preview that should fit the time budget.
    pub fn preview(&mut self, task: &RenderTask<'_>, budget: Duration, host: Host<'_>) -> Result<()> {
        if self.costs[0].is_none() {
            // Measure twice, since the first frame also pays for building BVHs and caches.
            (0..2).try_for_each(|_| self.render_preview(task, false, COARSEST, host))?;
        }
        let pixels = f64::from(task.size.0) * f64::from(task.size.1);
        let downscale = |cost: Option<f64>| {
            let fits = |&downscale: &u32| {
                cost.is_some_and(|cost| {
                    cost * pixels / f64::from(downscale * downscale) <= budget.as_secs_f64()
                })
            };
            DOWNSCALES.into_iter().find(fits).unwrap_or(if cost.is_some() { COARSEST } else { 4 })
        };
        let is_draft = task.can_draft && downscale(self.costs[0]) > DRAFT_THRESHOLD;
        let downscale = downscale(self.costs[usize::from(is_draft)]);
        self.render_preview(task, is_draft, downscale, host)?;
        let is_exact = !is_draft && downscale == 1;
        self.rounds = Some(task.rounds(is_exact));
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
        let low_res_size = task.reduced(downscale);
        let mut settings = task.settings.clone().size(low_res_size.0, low_res_size.1).samples(1);
        settings.denoise = task.denoises_paths.map(|_| false);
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
            let (low_res, full_res) = (self.low_res.as_chunks().0, self.rgba.as_chunks_mut().0);
            upscaling::nearest(
                (low_res, low_res_size.0 as usize),
                (full_res, width as usize),
                downscale as usize,
            );
        }
        Ok(())
    }

    /// Takes the current round further, and begins the next if it is complete.
    pub fn refine(&mut self, task: &RenderTask<'_>, host: Host<'_>) -> Result<()> {
        if self.drawing.is_none() {
            self.begin(task)?;
        }
        let (Some(mut drawing), Some(rounds)) = (self.drawing.take(), &mut self.rounds) else {
            return Ok(());
        };
        let started = (host.clock)();
        let is_complete = drawing.advance(&mut self.renderer, task.scene, host)?;
        self.spent += (host.clock)().saturating_sub(started);
        let Some(round) = rounds.pop_front_if(|_| is_complete) else {
            self.drawing = Some(drawing);
            return Ok(());
        };
        self.report.samples = round.samples;
        if round.downscale.is_some() {
            let (low_res, full_res) = (drawing.rgba.as_chunks().0, self.rgba.as_chunks_mut().0);
            upscaling::bilinear((low_res, drawing.size.0 as usize), (full_res, task.size.0 as usize));
        } else {
            self.rgba = drawing.rgba;
        }
        if round.samples == 1 && drawing.regions.is_none() {
            self.costs[0] = Some(self.spent.as_secs_f64() / (self.rgba.len() / 4) as f64);
        }
        self.begin(task)?;
        let next = self.drawing.as_mut().and_then(|next| next.regions.as_mut());
        next.zip(drawing.regions).into_iter().for_each(|(next, last)| next.follow(&last));
        Ok(())
    }

    fn begin(&mut self, task: &RenderTask<'_>) -> Result<()> {
        let Some(&Round { samples, downscale }) = self.rounds.as_ref().and_then(VecDeque::front) else {
            return Ok(());
        };
        let settings = task.settings.clone().samples(samples);
        let (settings, start) = match downscale.map(|downscale| task.reduced(downscale)) {
            Some((width, height)) => (settings.size(width, height).denoise(true), Vec::new()),
            None => (settings, self.rgba.clone()),
        };
        (self.drawing, self.spent) =
            (Some(Drawing::new(task.scene, settings, start, task.helpers)?), Duration::ZERO);
        Ok(())
    }
}
