//! Drawing frame after frame.

use super::accelerator::{self, Accelerator};
use super::region;
use super::resolved::{self, ResolvedSettings};
use super::stage_renderer::{self, StageRenderers};
use super::world_renderer::{WorldFrame, WorldRenderer};
use crate::engines::starfield::StarfieldRenderer;
use crate::error::{Error, Result};
use crate::film::{Film, Plane, Sweep};
use crate::job::{Job, Progress, Slice, Workers};
use crate::picture::{Canvas, Encoding, Picture, Report};
use crate::scene::Scene;
use crate::settings::{Device, Engine, Pass, Settings};

/// Draws pictures, keeping its threads, its memory and all that it prepared for the last scene.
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
    pub(crate) world: WorldRenderer,
    stage: StageRenderers,
    stars: StarfieldRenderer,
    /// The pixels behind the scene, or none if its background is one colour.
    backdrop: Vec<[u8; 4]>,
}

/// Draws one picture of a scene. For several, a [`Renderer`] saves preparing the scene each time.
pub fn render(scene: &Scene, settings: &Settings) -> Result<Picture> {
    Renderer::new().render(scene, settings)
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
        Ok(self.render_passes(scene, settings, &[settings.pass])?.remove(0))
    }

    /// Draws a picture for each of these passes, in place of the settings' own. Each has the bytes that
    /// [`render`](Self::render) gives for it, but depth, normals and the mask share their rays.
    ///
    /// ```
    /// use rushlight::{Pass, Renderer, Scene, Settings};
    ///
    /// let (scene, settings) = (Scene::open("demo:cube")?, Settings::default().size(64, 48));
    /// let pictures = Renderer::new().render_passes(&scene, &settings, &[Pass::Colour, Pass::Depth])?;
    /// assert_eq!([pictures[0].channels(), pictures[1].channels()], [3, 1]);
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn render_passes(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        passes: &[Pass],
    ) -> Result<Vec<Picture>> {
        if let Some((_, pass)) =
            passes.iter().enumerate().find(|(index, pass)| passes[..*index].contains(pass))
        {
            return Err(Error::settings(format!("the pass {pass:?} is asked for twice")));
        }
        let resolved =
            ResolvedSettings::for_pass(scene, settings, passes.first().copied().unwrap_or_default())?;
        // For each pass: what is drawn, and the region to cut from it.
        let blank = |&pass: &Pass| {
            let resolved = resolved.clone().with_pass(scene, settings, pass)?;
            let (channels, encoding) = resolved.layout();
            match settings.region {
                Some(region) => region::blanks(scene, settings, &resolved, region)
                    .map(|[part, tiles]| (tiles, Some(part))),
                None => Ok((Picture::blank(resolved.size, channels, encoding)?, None)),
            }
        };
        let mut pictures = passes.iter().map(blank).collect::<Result<Vec<_>>>()?;
        let film = passes
            .iter()
            .zip(&mut pictures)
            .map(|(&pass, (drawn, _))| (pass.into(), drawn.canvas()))
            .collect();
        let mut reports = vec![Report::default(); passes.len()];
        self.expose(scene, settings, resolved, film, None, |planes, report| {
            let own =
                passes.iter().zip(&mut reports).filter(|(pass, _)| planes.contains(&Plane::from(**pass)));
            own.for_each(|(_, own)| own.clone_from(&report));
        })?;
        let finish = |((mut drawn, part), report): ((Picture, Option<Picture>), Report)| {
            if let Some(mut part) = part {
                part.paste(&drawn);
                drawn = part;
            }
            drawn.report = report;
            drawn
        };
        Ok(pictures.into_iter().zip(reports).map(finish).collect())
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
        let resolved = ResolvedSettings::new(scene, settings)?;
        let (width, height) = settings.region.map_or(resolved.size, |[.., width, height]| (width, height));
        let needed = u128::from(width) * u128::from(height) * 4;
        if rgba.len() as u128 != needed {
            return Err(Error::settings(format!(
                "the size {width}x{height} needs {needed} bytes, not {}",
                rgba.len()
            )));
        }
        if matches!(resolved.layout().1, Encoding::Display | Encoding::Light) && settings.region.is_none() {
            let film = Film::from_iter([(settings.pass.into(), Canvas::of_bytes(rgba, width as usize))]);
            let mut last = Report::default();
            self.expose(scene, settings, resolved, film, slice, |_, report| last = report)?;
            return Ok(last);
        }
        let picture = self.render(scene, settings)?;
        rgba.copy_from_slice(&picture.to_rgba8());
        Ok(picture.report)
    }

    /// The id of what a 3D scene shows in this pixel of the picture, or 0.
    pub(crate) fn id_at(&mut self, scene: &Scene, settings: &Settings, [x, y]: [usize; 2]) -> Result<u32> {
        let (settings, mut id) = (settings.clone().engine(Engine::Whitted).device(Device::Cpu), [0.0]);
        let resolved = ResolvedSettings::for_pass(scene, &settings, Plane::Id.pass())?;
        let film = Film::from_iter([(Plane::Id, Canvas::of_floats(&mut id, 1, 1).starting_at(x, y))]);
        self.expose(scene, &settings, resolved, film, None, |_, _| {})?;
        Ok(id[0].to_bits())
    }

    /// Fills every plane of a film, and reports on each sweep.
    fn expose(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        mut resolved: ResolvedSettings,
        mut film: Film<'_>,
        slice: Option<&Slice<'_>>,
        mut on_sweep: impl FnMut(&[Plane], Report),
    ) -> Result<()> {
        // The 2D engines and the GPU draw one plane at a time.
        while let Some(sweep) = film.next_sweep(scene.stage.is_none() && settings.device == Device::Cpu) {
            let planes = sweep.planes.clone();
            resolved = resolved.with_pass(scene, settings, planes[0].pass())?;
            on_sweep(&planes, self.draw(scene, settings, &resolved, sweep, slice)?);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        resolved: &ResolvedSettings,
        mut sweep: Sweep<'_>,
        slice: Option<&Slice<'_>>,
    ) -> Result<Report> {
        self.workers.resize(settings.threads)?;
        self.progress.start(0);
        let job = Job {
            workers: &self.workers,
            level: resolved::level(settings)?,
            progress: &self.progress,
            slice,
        };
        match resolved.starfield(scene) {
            Some(stars) if scene.world.is_empty() && scene.stage.is_none() => {
                accelerator::refuse(settings.device, "a starfield by itself")?;
                self.stars.draw(&stars, job, sweep.canvases.remove(0))?;
                self.progress.outcome()?;
                return Ok(Report { samples: 1, threads: self.workers.count(), ..Report::default() });
            }
            Some(stars) => self.stars.draw_backdrop(
                &stars,
                Job { slice: None, ..job },
                sweep.canvases[0].rows(),
                &mut self.backdrop,
            )?,
            None => self.backdrop.clear(),
        }
        let report =
            match &scene.stage {
                Some(stage) => stage_renderer::context(
                    stage,
                    settings,
                    resolved,
                    resolved.resolver(&self.backdrop, None),
                )
                .and_then(|context| {
                    self.stage.draw(context, settings, &mut self.accelerator, job, sweep.canvases.remove(0))
                }),
                None => {
                    let frame =
                        WorldFrame { world: &scene.world, settings, resolved, backdrop: &self.backdrop };
                    self.world.draw(&frame, &mut self.accelerator, job, sweep)
                }
            };
        let is_partial = self.progress.take_stop() && resolved.engine == Engine::Path;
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
