//! 2D stages and the Whitted engine in compute shaders, through wgpu.
//!
//! The host prepares the same data as for the CPU's engines (BVHs, lights, shadows), and uploads it as flat records.
//! The picture is drawn in bands of rows that fit the adapter's buffers, and each band in batches short enough for
//! the driver's watchdog.

mod atlas;
mod bands;
mod billboards;
mod casters;
mod constants;
mod device;
mod diagram;
mod instances;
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
            Work::Whitted(frame, stats) => self.whitted.draw((gpu, bands), frame, job, canvas, stats),
            Work::Stage(context) => self.stage.draw((gpu, bands), context, job, canvas),
            Work::Diagram(diagram) => self.diagram.draw((gpu, bands), diagram, job, canvas),
        }));
        let read_back = outcome.unwrap_or_else(|_| Err(gpu.fail("it was lost")))?;
        Ok(Report { adapter: Some(gpu.adapter.name.clone()), read_back, ..Report::default() })
    }
}
