//! Drawing frame after frame.

use super::plan::{self, Plan};
use crate::engines::diagram::Diagram;
use crate::engines::raster::Raster;
use crate::engines::stage::StagePainter;
use crate::engines::whitted::Whitted;
use crate::engines::{Shot, Tally};
use crate::error::{Diagnostic, Error, Result};
use crate::job::{Engine, Job, Pass, Progress, Settings, Slice, Workers};
use crate::math::lanes::{first_lanes, floats};
use crate::math::{Vec3, dispatch};
use crate::picture::{Canvas, Encoding, Picture, Report};
use crate::scene::Scene;
use crate::shading::{Shader, StarPainter};
use crate::visibility::{Stacks, Tracer};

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
    tracer: Tracer,
    shader: Shader,
    raster: Raster,
    whitted: Whitted,
    stage: StagePainter,
    diagram: Diagram,
    stars: StarPainter,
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
        let (channels, encoding) = plan.layout();
        let mut values = Vec::new();
        if values.try_reserve_exact(plan.pixels() * channels).is_err() {
            return Err(Error::settings(format!(
                "there is not enough memory for the size {}x{}",
                plan.size.0, plan.size.1
            )));
        }
        values.resize(plan.pixels() * channels, 0.0);
        let report = self.draw(
            scene,
            settings,
            &plan,
            Canvas::of_floats(&mut values, channels, plan.size.0 as usize),
            None,
        )?;
        let mut picture = Picture::new(plan.size, channels, encoding, values);
        picture.report = report;
        Ok(picture)
    }

    /// Draws into the caller's buffer the bytes that [`Picture::to_rgba8`] would give.
    ///
    /// The buffer must hold exactly four bytes for each pixel.
    pub fn render_into(&mut self, scene: &Scene, settings: &Settings, rgba: &mut [u8]) -> Result<Report> {
        self.render_slice(scene, settings, rgba, None)
    }

    /// The same, for as much as a slice allows. Depths and normals are always drawn whole.
    pub(crate) fn render_slice(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        rgba: &mut [u8],
        slice: Option<&Slice<'_>>,
    ) -> Result<Report> {
        let plan = Plan::new(scene, settings)?;
        if rgba.len() != plan.pixels() * 4 {
            let ((width, height), needed) = (plan.size, plan.pixels() * 4);
            return Err(Error::settings(format!(
                "the size {width}x{height} needs {needed} bytes, not {}",
                rgba.len()
            )));
        }
        if plan.layout().1 == Encoding::Display {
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
        [x, y]: [f64; 2],
    ) -> Result<Option<usize>> {
        let (plan, level) = (Plan::new(scene, settings)?, plan::level(settings)?);
        self.tracer.layout.arrange(&scene.world, plan.camera.eye, plan.time);
        self.tracer.prepare(level, &self.workers);
        let body = dispatch!(level, simd => {
            let (rays, reach) = (plan.view().rays(floats(simd, x as f32), floats(simd, y as f32)), floats(simd, f32::INFINITY));
            self.tracer.nearest(simd, &rays, reach, first_lanes(simd, 1), plan.cull, &mut Stacks::default()).body[0]
        });
        Ok(body.try_into().ok())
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
                self.stars.draw(&sky, job, canvas)?;
                self.progress.outcome()?;
                return Ok(Report { samples: 1, threads: self.workers.count(), ..Report::default() });
            }
            Some(sky) => self.stars.draw_backdrop(&sky, Job { slice: None, ..job }, &mut self.backdrop)?,
            None => self.backdrop.clear(),
        }
        let film = plan.film(&self.backdrop);
        if let Some(stage) = &scene.stage {
            stage.check()?;
            let (sheet, rays) = (plan.sheet(stage, settings, film)?, settings.rays.unwrap_or(stage.rays));
            if rays > 0 && plan.pass == Pass::Colour {
                let floor = sheet.floor.map(|floor| floor * Vec3::from(stage.ambient));
                let background = floor.or((!plan.transparent).then_some(plan.background));
                self.diagram.draw(stage, rays, plan.size, background, sheet.film.backdrop, job, canvas)?;
                self.progress.outcome()?;
                let rays = u64::from(rays) * stage.lights.len() as u64;
                return Ok(Report { samples: 1, threads: self.workers.count(), rays, ..Report::default() });
            }
            self.stage.draw(&sheet, job, canvas)?;
            self.progress.outcome()?;
            let is_dark = stage.lights.is_empty()
                && stage.ambient == [0.0; 3]
                && !stage.sprites.iter().any(|sprite| sprite.unlit);
            let doubt = || {
                Diagnostic::in_file(&scene.name, "there is no LIGHT and no AMBIENT, so the stage is black")
            };
            let warnings = if is_dark && plan.pass == Pass::Colour { vec![doubt()] } else { Vec::new() };
            return Ok(Report {
                warnings,
                samples: plan.samples,
                threads: self.workers.count(),
                ..Report::default()
            });
        }
        self.tracer.layout.arrange(&scene.world, plan.camera.eye, plan.time);
        if plan.engine != Engine::Raster || plan.shadows {
            self.tracer.prepare(job.level, job.workers);
        }
        self.shader.prepare(&scene.world, plan.camera.eye, plan.style());
        let shot = Shot {
            view: plan.view(),
            tracer: &self.tracer,
            shader: &self.shader,
            pass: plan.pass,
            seed: settings.seed,
            max_depth: scene.world.max_depth,
            cull: plan.cull,
            shadows: plan.shadows,
            film,
        };
        let tally = Tally::default();
        match plan.engine {
            Engine::Raster => self.raster.draw(&shot, job, canvas, &tally),
            Engine::Whitted => self.whitted.draw(&shot, job, canvas, &tally),
        }
        self.progress.outcome()?;
        let doubt = doubt(scene, settings, plan, tally.has_hits.into_inner());
        Ok(Report {
            warnings: doubt.map(|doubt| Diagnostic::in_file(&scene.name, doubt)).into_iter().collect(),
            samples: plan.samples,
            threads: self.workers.count(),
            rays: tally.rays.into_inner(),
            triangles: match plan.engine {
                Engine::Raster => tally.triangles.into_inner(),
                _ => scene.world.objects.iter().map(|object| object.mesh.triangles.len() as u64).sum(),
            },
        })
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

/// Why the picture is probably not what was meant, if so.
fn doubt(scene: &Scene, settings: &Settings, plan: &Plan, has_hits: bool) -> Option<&'static str> {
    let world = &scene.world;
    let glows =
        world.ambient != Vec3::ZERO || world.materials.iter().any(|material| material.emit != Vec3::ZERO);
    if !has_hits {
        Some("nothing is in view, so the picture is all background")
    } else if plan.pass != Pass::Colour {
        None
    } else if world.lights.is_empty() && !glows {
        Some("there is no LIGHT, so every surface is black")
    } else if !settings.aperture.is_some_and(|radius| radius > 0.0) {
        None
    } else if plan.engine == Engine::Raster || plan.camera.is_ortho {
        Some("the aperture has no effect in the rasterizer or in an orthographic view")
    } else {
        (plan.samples == 1).then_some("the aperture has no effect with one sample")
    }
}
