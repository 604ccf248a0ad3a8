//! 2D stages and the Whitted engine in compute shaders, through wgpu.
//!
//! The host works out what the processor's engines do (trees, lamps, torches), and sends it as flat records. The
//! picture is drawn in bands that fit the adapter's buffers, and each band in batches that a watchdog allows.

mod atlas;
mod bands;
mod blockers;
mod bodies;
mod device;
mod diagram;
mod kernel;
mod meshes;
mod pacer;
mod record;
mod stage;
#[cfg(test)]
mod tests;
mod whitted;

use std::panic::{AssertUnwindSafe, catch_unwind};

use self::bands::Bands;
use self::device::Gpu;
pub use self::device::adapters;
use super::Work;
use crate::error::Result;
use crate::job::Job;
use crate::picture::{Canvas, Report};

pub struct GpuRenderer {
    pub gpu: Gpu,
    bands: Bands,
    whitted: whitted::Whitted,
    stage: stage::LitStage,
    diagram: diagram::Diagram,
}

impl GpuRenderer {
    pub fn open(allows_software: bool) -> Result<Self> {
        let (bands, whitted, stage, diagram) = Default::default();
        Ok(Self { gpu: Gpu::open(allows_software)?, bands, whitted, stage, diagram })
    }

    pub fn draw(&mut self, work: Work<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<Report> {
        let Self { gpu, bands, .. } = self;
        job.progress.start((canvas.columns().len() * canvas.rows().len()) as u64);
        // wgpu panics if the device is lost while it waits.
        let outcome = catch_unwind(AssertUnwindSafe(|| match work {
            Work::Whitted(shot, tally) => self.whitted.draw((gpu, bands), shot, job, canvas, tally),
            Work::Stage(sheet) => self.stage.draw((gpu, bands), sheet, job, canvas),
            Work::Diagram(figure) => self.diagram.draw((gpu, bands), figure, job, canvas),
        }));
        let read_back = outcome.unwrap_or_else(|_| Err(gpu.fail("it was lost")))?;
        Ok(Report { adapter: Some(gpu.adapter.name.clone()), read_back, ..Report::default() })
    }
}
