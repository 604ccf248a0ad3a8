//! Deciding whether a GPU draws a frame, and falling back to the processor.

use crate::engines::Work;
#[cfg(feature = "gpu")]
use crate::engines::gpu::{self, GpuRenderer};
use crate::error::{Error, Result};
use crate::job::{Adapter, Job};
use crate::picture::{Canvas, Report};
use crate::settings::Device;

/// The GPUs that can be used, the best first. Without the feature `gpu` there are none.
///
/// ```
/// for adapter in rushlight::adapters() {
///     println!("{} through {}", adapter.name, adapter.api);
/// }
/// ```
pub fn adapters() -> Vec<Adapter> {
    #[cfg(feature = "gpu")]
    return gpu::adapters();
    #[cfg(not(feature = "gpu"))]
    Vec::new()
}

#[derive(Default)]
pub struct Accelerator {
    #[cfg(feature = "gpu")]
    pub(crate) gpu: Option<Box<GpuRenderer>>,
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
            Device::Gpu => self.draw_on_gpu(true, work, job, canvas).map(Some),
            Device::Auto if !self.has_given_up => Ok(self.draw_on_gpu(false, work, job, canvas).ok()),
            _ => Ok(None),
        }
    }

    #[cfg(feature = "gpu")]
    fn draw_on_gpu(
        &mut self,
        allows_software: bool,
        work: Work<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Report> {
        let suits = |on_gpu: &mut Box<GpuRenderer>| allows_software || !on_gpu.gpu.adapter.is_software;
        self.has_given_up = true;
        let mut on_gpu =
            self.gpu.take_if(suits).map_or_else(|| GpuRenderer::open(allows_software).map(Box::new), Ok)?;
        let report = on_gpu.draw(work, job, canvas);
        self.has_given_up = on_gpu.gpu.has_failed();
        self.gpu = Some(on_gpu).filter(|_| !self.has_given_up);
        report
    }

    #[cfg(not(feature = "gpu"))]
    fn draw_on_gpu(&mut self, _: bool, _: Work<'_>, _: Job<'_>, _: Canvas<'_>) -> Result<Report> {
        Err(Error::device("this build cannot use a GPU: it lacks the feature `gpu`"))
    }
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use crate::{Device, Renderer, Scene, Settings};

    /// With a software adapter that passes for hardware, if there is no other.
    fn renderer_on_gpu() -> Option<Renderer> {
        let mut on_gpu = super::GpuRenderer::open(true).ok();
        assert!(on_gpu.is_some() || std::env::var_os("RUSHLIGHT_REQUIRE_GPU").is_none());
        on_gpu.as_mut()?.gpu.adapter.is_software = false;
        let mut renderer = Renderer::new();
        renderer.painter.accelerator.gpu = on_gpu.map(Box::new);
        Some(renderer)
    }

    #[test]
    fn auto_goes_on_without_a_device_that_is_lost() {
        let Some(mut renderer) = renderer_on_gpu() else { return };
        let (scene, settings) = (Scene::open("demo:rays").unwrap(), Settings::default().size(64, 36));
        let auto = settings.clone().device(Device::Auto);
        assert!(renderer.render(&scene, &auto).unwrap().report().adapter.is_some());
        renderer.painter.accelerator.gpu.as_ref().unwrap().gpu.device.destroy();
        for _ in 0..2 {
            let picture = renderer.render(&scene, &auto).unwrap();
            assert_eq!(picture.report().adapter, None);
            assert!(picture.to_rgba8() == crate::render(&scene, &settings).unwrap().to_rgba8());
        }
    }

    #[test]
    fn a_scene_past_the_buffers_is_an_error_for_gpu_and_not_for_auto() {
        let Some(mut renderer) = renderer_on_gpu() else { return };
        renderer.painter.accelerator.gpu.as_mut().unwrap().gpu.largest = 1 << 16;
        let (scene, settings) = (Scene::open("demo:gallery").unwrap(), Settings::default().size(16, 9));
        let error = renderer.render(&scene, &settings.clone().device(Device::Gpu)).unwrap_err();
        assert!(error.to_string().contains("MiB, and a buffer of"), "{error}");
        assert_eq!(renderer.render(&scene, &settings.device(Device::Auto)).unwrap().report().adapter, None);
    }
}
