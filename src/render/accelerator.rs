//! Deciding whether a GPU draws a frame, and falling back to the processor.

use crate::engines::Work;
#[cfg(feature = "gpu")]
use crate::engines::gpu::{self, GpuPainter};
use crate::error::{Error, Result};
use crate::job::{Adapter, Device, Job};
use crate::picture::{Canvas, Report};

/// The GPUs that can be used, the best first. Without the feature `gpu` there are none.
pub fn adapters() -> Vec<Adapter> {
    #[cfg(feature = "gpu")]
    return gpu::adapters();
    #[cfg(not(feature = "gpu"))]
    Vec::new()
}

#[derive(Default)]
pub struct Accelerator {
    #[cfg(feature = "gpu")]
    pub(crate) painter: Option<Box<GpuPainter>>,
    /// Whether [`Device::Auto`] has found no hardware, or has lost it.
    has_given_up: bool,
}

/// An error if a GPU was asked for, since none can draw this.
pub fn refuse(device: Device, what: &str) -> Result<()> {
    match device {
        Device::Gpu => {
            Err(Error::device(format!("the GPU cannot draw {what}; the device `cpu` or `auto` can")))
        }
        _ => Ok(()),
    }
}

impl Accelerator {
    /// `None` leaves the work to the processor.
    pub fn draw(
        &mut self,
        device: Device,
        work: Work<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Option<Report>> {
        match device {
            Device::Gpu => self.paint(true, work, job, canvas).map(Some),
            Device::Auto if !self.has_given_up => Ok(self.paint(false, work, job, canvas).ok()),
            _ => Ok(None),
        }
    }

    #[cfg(feature = "gpu")]
    fn paint(
        &mut self,
        allows_software: bool,
        work: Work<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Report> {
        let suits = |painter: &mut Box<GpuPainter>| allows_software || !painter.gpu.adapter.is_software;
        self.has_given_up = true;
        let mut painter = self
            .painter
            .take_if(suits)
            .map_or_else(|| GpuPainter::open(allows_software).map(Box::new), Ok)?;
        let report = painter.draw(work, job, canvas);
        self.has_given_up = painter.gpu.has_failed();
        self.painter = Some(painter).filter(|_| !self.has_given_up);
        report
    }

    #[cfg(not(feature = "gpu"))]
    fn paint(&mut self, _: bool, _: Work<'_>, _: Job<'_>, _: Canvas<'_>) -> Result<Report> {
        Err(Error::device("this build cannot use a GPU: it lacks the feature `gpu`"))
    }
}
