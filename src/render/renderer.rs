//! Drawing frame after frame.

use super::accelerator::{self, Accelerator};
use super::flat::{self, Flat};
use super::plan::{self, Plan};
use super::region;
use super::solid::{Frame, Solid};
use crate::engines::starfield::StarfieldRenderer;
use crate::error::{Error, Result};
use crate::job::{Job, Progress, Slice, Workers};
use crate::picture::{Canvas, Encoding, Picture, Report};
use crate::scene::Scene;
use crate::settings::{Engine, Settings};

/// Draws pictures, keeping its threads, its memory and what it built for the last scene's meshes.
///
/// ```
/// use rushlight::{Renderer, Scene, Settings};
///
/// let scene = Scene::open("demo:gallery")?;
/// let mut renderer = Renderer::new();
/// let mut rgba = vec![0; 160 * 90 * 4];
/// for x in [-1.0, 0.0, 1.0] {
///     let settings = Settings::default().size(160, 90).samples(1).eye([x, -12.0, 3.0]);
///     renderer.render_into(&scene, &settings, &mut rgba)?;
/// }
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Default)]
pub struct Renderer {
    workers: Workers,
    progress: Progress,
    pub(super) accelerator: Accelerator,
    pub(crate) solid: Solid,
    flat: Flat,
    stars: StarfieldRenderer,
    /// The pixels behind the scene, or none if its background is one colour.
    backdrop: Vec<[u8; 4]>,
}

impl Renderer {
    /// A renderer that has prepared nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A handle with which another thread can watch or cancel this renderer's work.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// Draws a new picture.
    pub fn render(&mut self, scene: &Scene, settings: &Settings) -> Result<Picture> {
        let plan = Plan::new(scene, settings)?;
        let ((channels, encoding), region) = (plan.layout(), settings.region);
        let (mut drawn, part) =
            match region.map(|region| region::blanks(scene, settings, &plan, region)).transpose()? {
                Some([part, tiles]) => (tiles, Some(part)),
                None => (Picture::blank(plan.size, channels, encoding)?, None),
            };
        let report = self.draw(scene, settings, &plan, drawn.canvas(), None)?;
        if let Some(mut part) = part {
            part.paste(&drawn);
            drawn = part;
        }
        drawn.report = report;
        Ok(drawn)
    }

    /// Draws into the caller's buffer the bytes that [`Picture::to_rgba8`] would give.
    ///
    /// The buffer must hold exactly four bytes for each pixel of the picture, or of the region if there is one.
    pub fn render_into(&mut self, scene: &Scene, settings: &Settings, rgba: &mut [u8]) -> Result<Report> {
        self.render_slice(scene, settings, rgba, None)
    }

    /// The same, for as much as a slice allows. Depths, normals and regions are always drawn whole.
    pub(crate) fn render_slice(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        rgba: &mut [u8],
        slice: Option<&Slice<'_>>,
    ) -> Result<Report> {
        let plan = Plan::new(scene, settings)?;
        let (width, height) = settings.region.map_or(plan.size, |[.., width, height]| (width, height));
        let needed = u128::from(width) * u128::from(height) * 4;
        if rgba.len() as u128 != needed {
            return Err(Error::settings(format!(
                "the size {width}x{height} needs {needed} bytes, not {}",
                rgba.len()
            )));
        }
        if matches!(plan.layout().1, Encoding::Display | Encoding::Light) && settings.region.is_none() {
            return self.draw(scene, settings, &plan, Canvas::of_bytes(rgba, plan.size.0 as usize), slice);
        }
        let picture = self.render(scene, settings)?;
        rgba.copy_from_slice(&picture.to_rgba8());
        Ok(picture.report)
    }

    /// The number of the body that is seen at this point of the picture, in pixels from its top left.
    pub(crate) fn body_at(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        point: [f64; 2],
    ) -> Result<Option<usize>> {
        let (plan, level) = (Plan::new(scene, settings)?, plan::level(settings)?);
        Ok(self.solid.body_at(&scene.world, settings, &plan, (level, &self.workers), point))
    }

    fn draw(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        plan: &Plan,
        canvas: Canvas<'_>,
        slice: Option<&Slice<'_>>,
    ) -> Result<Report> {
        self.workers.resize(settings.threads)?;
        self.progress.start(0);
        let job =
            Job { workers: &self.workers, level: plan::level(settings)?, progress: &self.progress, slice };
        match plan.sky(scene) {
            Some(sky) if scene.world.is_empty() && scene.stage.is_none() => {
                accelerator::refuse(settings.device, "a starfield by itself")?;
                self.stars.draw(&sky, job, canvas)?;
                self.progress.outcome()?;
                return Ok(Report { samples: 1, threads: self.workers.count(), ..Report::default() });
            }
            Some(sky) => self.stars.draw_backdrop(
                &sky,
                Job { slice: None, ..job },
                canvas.rows(),
                &mut self.backdrop,
            )?,
            None => self.backdrop.clear(),
        }
        let report = match &scene.stage {
            Some(stage) => flat::sheet(stage, settings, plan, plan.film(&self.backdrop, None))
                .and_then(|sheet| self.flat.draw(sheet, settings, &mut self.accelerator, job, canvas)),
            None => {
                let frame = Frame { world: &scene.world, settings, plan, backdrop: &self.backdrop };
                self.solid.draw(&frame, &mut self.accelerator, job, canvas)
            }
        };
        let is_partial = self.progress.take_stop() && plan.engine == Engine::Path;
        self.progress.outcome()?;
        let mut report = Report { is_partial, threads: self.workers.count(), ..report? };
        report.warnings.iter_mut().for_each(|warning| warning.file = Some(scene.name.clone()));
        Ok(report)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
