//! Drawing frame after frame.

use super::dressing::{GROUND_REACH, dressed, size_of_world};
use super::flat::Flat;
use super::plan::{self, Plan};
use crate::engines::path::PathTracer;
use crate::engines::raster::Raster;
use crate::engines::whitted::Whitted;
use crate::engines::{Shot, Tally};
use crate::error::{Diagnostic, Error, Result};
use crate::job::{Engine, Job, Pass, Progress, Settings, Slice, Workers};
use crate::math::lanes::{first_lanes, floats};
use crate::math::{Vec3, dispatch};
use crate::picture::{Canvas, Encoding, Picture, Report};
use crate::scene::{Scene, World};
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
    path: PathTracer,
    flat: Flat,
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
        if values.try_reserve_exact(plan.pixels() * encoding.cells(channels)).is_err() {
            return Err(Error::settings(format!(
                "there is not enough memory for the size {}x{}",
                plan.size.0, plan.size.1
            )));
        }
        values.resize(plan.pixels() * encoding.cells(channels), 0.0);
        let report = self.draw(
            scene,
            settings,
            &plan,
            Canvas::of_floats(&mut values, encoding.cells(channels), plan.size.0 as usize),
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
        if matches!(plan.layout().1, Encoding::Display | Encoding::Light) {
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
        self.tracer.layout.arrange(
            &dressed(&scene.world, &plan, &settings.clone().ground(false)),
            plan.camera.eye,
            plan.time,
            plan.cull,
        );
        self.tracer.prepare(level, &self.workers);
        let body = dispatch!(level, simd => {
            let (rays, reach) = (plan.view().rays(floats(simd, x as f32), floats(simd, y as f32)), floats(simd, f32::INFINITY));
            self.tracer.nearest(simd, &rays, reach, first_lanes(simd, 1), true, &mut Stacks::default()).body[0]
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
        let report = match &scene.stage {
            Some(stage) => self.flat.draw(
                stage,
                settings,
                plan,
                plan.film(&self.backdrop, &self.shader.surroundings),
                job,
                canvas,
            ),
            None => {
                let world = dressed(&scene.world, plan, settings);
                self.tracer.layout.arrange(&world, plan.camera.eye, plan.time, plan.cull);
                let style = plan.style(&world, settings);
                if plan.engine != Engine::Raster || style.has_rough_hits {
                    self.tracer.prepare(job.level, job.workers);
                }
                self.shader.prepare(&world, plan.camera.eye, style, job.level);
                self.shader.surroundings.prepare(
                    plan.light.panorama.as_ref(),
                    plan.light.strength,
                    plan.light.up,
                    job.level,
                );
                let shot = Shot {
                    view: plan.view(),
                    tracer: &self.tracer,
                    shader: &self.shader,
                    pass: plan.pass,
                    seed: settings.seed,
                    max_depth: world.max_depth,
                    shadows: plan.shadows,
                    ground_reach: if settings.ground {
                        (size_of_world(&scene.world) * GROUND_REACH) as f32
                    } else {
                        0.0
                    },
                    film: plan.film(&self.backdrop, &self.shader.surroundings),
                };
                let (tally, mut samples) = (Tally::default(), plan.samples);
                match plan.engine {
                    Engine::Raster => self.raster.draw(&shot, job, canvas, &tally),
                    Engine::Whitted => self.whitted.draw(&shot, job, canvas, &tally),
                    Engine::Path => samples = self.path.draw(&shot, plan.effort, job, canvas, &tally),
                }
                Ok(Report { samples, ..report(&world, settings, plan, tally) })
            }
        };
        let is_partial = self.progress.take_stop() && plan.engine == Engine::Path;
        self.progress.outcome()?;
        let mut report = Report { is_partial, threads: self.workers.count(), ..report? };
        report.warnings.iter_mut().for_each(|warning| warning.file = Some(scene.name.clone()));
        Ok(report)
    }
}

#[cfg(test)]
impl Renderer {
    pub(crate) fn path_tracer(&mut self) -> &mut PathTracer {
        &mut self.path
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}

fn report(world: &World, settings: &Settings, plan: &Plan, tally: Tally) -> Report {
    Report {
        warnings: doubt(world, settings, plan, tally.has_hits.into_inner())
            .map(Diagnostic::new)
            .into_iter()
            .collect(),
        rays: tally.rays.into_inner(),
        triangles: match plan.engine {
            Engine::Raster => tally.triangles.into_inner(),
            _ => world.objects.iter().map(|object| object.mesh.triangles.len() as u64).sum(),
        },
        ..Report::default()
    }
}

/// Why the picture is probably not what was meant, if so.
fn doubt(world: &World, settings: &Settings, plan: &Plan, has_hits: bool) -> Option<&'static str> {
    let glows =
        world.ambient != Vec3::ZERO || world.materials.iter().any(|material| material.emit != Vec3::ZERO);
    if !has_hits {
        Some("nothing is in view, so the picture is all background")
    } else if plan.pass != Pass::Colour {
        None
    } else if world.lights.is_empty() && !glows && plan.light.panorama.is_none() {
        Some("there is no LIGHT, so every surface is black")
    } else if plan.engine != Engine::Path
        && (plan.effort.denoise
            || plan.effort.time.is_some()
            || plan.effort.noise.is_some()
            || plan.effort.bounces.is_some())
    {
        Some("time, noise, denoising and bounces have no effect except in the path engine")
    } else if !settings.aperture.is_some_and(|radius| radius > 0.0) {
        None
    } else if plan.engine == Engine::Raster || plan.camera.is_ortho {
        Some("the aperture has no effect in the rasterizer or in an orthographic view")
    } else {
        (plan.samples == 1).then_some("the aperture has no effect with one sample")
    }
}
