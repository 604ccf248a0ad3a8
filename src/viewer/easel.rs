//! Drawing a rough picture in time for the next frame, and then refining it a slice at a time.

use std::time::Duration;

use crate::error::Result;
use crate::job::{Device, Engine, Finished, Settings, Slice};
use crate::picture::Report;
use crate::render::Renderer;
use crate::scene::Scene;

/// How long one slice of work should take.
const SLICE: Duration = Duration::from_millis(12);
/// How many pixels each way one pixel of a preview may stand for.
const BLOCKS: [u32; 7] = [1, 2, 3, 4, 6, 8, 12];
/// A preview coarser than this is worse than one without shadows and mirrors.
const COARSEST_FAITHFUL: u32 = 3;

/// The caller's clock, and whether it has input waiting.
#[derive(Clone, Copy)]
pub struct Pace<'a> {
    pub clock: &'a (dyn Fn() -> Duration + Sync),
    pub has_input: &'a (dyn Fn() -> bool + Sync),
}

/// What the picture needs next.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Step {
    #[default]
    Preview,
    EveryPixel,
    EverySample,
    Nothing,
}

#[derive(Default)]
pub struct Easel {
    pub renderer: Renderer,
    pub step: Step,
    pub rgba: Vec<u8>,
    /// Of the latest preview.
    pub time: Duration,
    pub report: Report,
    small: Vec<u8>,
    finished: Finished,
    spent: Duration,
    /// Of the step under way.
    samples: u32,
    /// Seconds for each pixel, as asked for and then plainly rasterized, once they have been measured.
    costs: [Option<f64>; 2],
}

/// A picture to draw, whose settings give its size.
pub struct Subject<'a> {
    pub scene: &'a Scene,
    pub settings: Settings,
    pub size: (u32, u32),
    pub samples: u32,
    /// Whether the rasterizer without shadows would be quicker.
    pub can_be_plainer: bool,
    /// Whether pictures with fewer samples are worth showing on the way.
    pub is_progressive: bool,
}

impl Easel {
    pub fn forget_costs(&mut self) {
        self.costs = [None; 2];
    }

    /// Draws the best picture that should fit the budget.
    pub fn preview(&mut self, subject: &Subject<'_>, budget: Duration, pace: Pace<'_>) -> Result<()> {
        if self.costs[0].is_none() {
            // The first frame also builds what later ones keep.
            (0..2).try_for_each(|_| self.sketch(subject, false, 12, pace))?;
        }
        let pixels = f64::from(subject.size.0) * f64::from(subject.size.1);
        let block = |cost: Option<f64>| {
            let fits = |&block: &u32| {
                cost.is_some_and(|cost| cost * pixels / f64::from(block * block) <= budget.as_secs_f64())
            };
            BLOCKS.into_iter().find(fits).unwrap_or(if cost.is_some() { 12 } else { 4 })
        };
        let is_plain = subject.can_be_plainer && block(self.costs[0]) > COARSEST_FAITHFUL;
        let block = block(self.costs[usize::from(is_plain)]);
        self.sketch(subject, is_plain, block, pace)?;
        self.begin(if is_plain || block > 1 { Step::EveryPixel } else { Step::EverySample }, subject);
        Ok(())
    }

    fn sketch(&mut self, subject: &Subject<'_>, is_plain: bool, block: u32, pace: Pace<'_>) -> Result<()> {
        let ((width, height), started) = (subject.size, (pace.clock)());
        let small_size = (width.div_ceil(block), height.div_ceil(block));
        let mut settings = subject.settings.clone().size(small_size.0, small_size.1).samples(1);
        if is_plain {
            settings = settings.engine(Engine::Raster).shadows(false).device(Device::Cpu);
        }
        self.rgba.resize(width as usize * height as usize * 4, 0);
        let pixels = small_size.0 as usize * small_size.1 as usize;
        self.small.resize(pixels * 4, 0);
        self.report = self.renderer.render_into(
            subject.scene,
            &settings,
            if block == 1 { &mut self.rgba } else { &mut self.small },
        )?;
        self.time = (pace.clock)().saturating_sub(started);
        // Going only halfway to each measurement keeps the picture from flickering between two sizes.
        let (cost, measured) =
            (&mut self.costs[usize::from(is_plain)], self.time.as_secs_f64() / pixels as f64);
        *cost =
            Some(cost.filter(|&cost| cost < 2.0 * measured).map_or(measured, |cost| cost.midpoint(measured)));
        if block > 1 {
            enlarge(
                self.small.as_chunks().0,
                small_size.0 as usize,
                self.rgba.as_chunks_mut().0,
                width as usize,
                block as usize,
            );
        }
        Ok(())
    }

    /// Does one slice of the current step.
    pub fn refine(&mut self, subject: &Subject<'_>, pace: Pace<'_>) -> Result<()> {
        let (started, samples) = ((pace.clock)(), self.samples);
        let settings = subject.settings.clone().samples(samples);
        let is_done =
            draw_slice(&mut self.renderer, subject.scene, &settings, &mut self.rgba, &self.finished, pace)?;
        self.spent += (pace.clock)().saturating_sub(started);
        if is_done && self.step == Step::EveryPixel {
            self.costs[0] = Some(self.spent.as_secs_f64() / (self.rgba.len() / 4) as f64);
            self.begin(Step::EverySample, subject);
        } else if is_done {
            self.report.samples = samples;
            self.begin(Step::EverySample, subject);
        }
        Ok(())
    }

    fn begin(&mut self, step: Step, subject: &Subject<'_>) {
        let is_done = step == Step::EverySample && self.report.samples >= subject.samples;
        self.step = if is_done { Step::Nothing } else { step };
        // Each picture is drawn afresh, so large steps waste little.
        let more = Some(self.report.samples * 4)
            .filter(|&more| subject.is_progressive && 2 * more <= subject.samples);
        self.samples = if step == Step::EveryPixel { 1 } else { more.unwrap_or(subject.samples) };
        (self.finished, self.spent) = Default::default();
    }
}

/// Goes on with a picture for one slice of time, and says whether that finished it.
pub fn draw_slice(
    renderer: &mut Renderer,
    scene: &Scene,
    settings: &Settings,
    rgba: &mut [u8],
    finished: &Finished,
    pace: Pace<'_>,
) -> Result<bool> {
    let end = (pace.clock)() + SLICE;
    let is_over = move || (pace.clock)() >= end;
    let slice = Slice::new(finished, &is_over, pace.has_input);
    renderer.render_slice(scene, settings, rgba, Some(&slice))?;
    Ok(slice.was_last())
}

fn enlarge(small: &[[u8; 4]], small_width: usize, large: &mut [[u8; 4]], width: usize, block: usize) {
    for (line, band) in small.chunks(small_width).zip(large.chunks_mut(width * block)) {
        let (first, others) = band.split_at_mut(width);
        first
            .chunks_mut(block)
            .zip(line)
            .for_each(|(cells, &pixel)| cells.iter_mut().for_each(|cell| *cell = pixel));
        others.chunks_mut(width).for_each(|other| other.copy_from_slice(first));
    }
}
