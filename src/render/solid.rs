//! Drawing a 3D world.

use super::accelerator::{self, Accelerator};
use super::dressing::{GROUND_REACH, add_ground, dressed, extent, steady_bounds};
use super::plan::Plan;
use crate::engines::path::PathTracer;
use crate::engines::raster::Raster;
use crate::engines::whitted::Whitted;
use crate::engines::{Shot, Tally, Work};
use crate::error::{Diagnostic, Result};
use crate::job::{Job, Workers};
use crate::math::lanes::{first_lanes, floats};
use crate::math::{Level, Vec3, dispatch};
use crate::picture::{Canvas, Report};
use crate::scene::World;
use crate::settings::{Engine, Pass, Scope, Settings};
use crate::shading::{Shader, Style};
use crate::visibility::{SceneBvh, TraversalScratch};

pub struct Frame<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub backdrop: &'a [[u8; 4]],
}

#[derive(Default)]
pub struct Solid {
    scene_bvh: SceneBvh,
    shader: Shader,
    raster: Raster,
    whitted: Whitted,
    pub(crate) path: PathTracer,
}

impl Solid {
    pub fn draw(
        &mut self,
        frame: &Frame<'_>,
        accelerator: &mut Accelerator,
        job: Job<'_>,
        mut canvas: Canvas<'_>,
    ) -> Result<Report> {
        let Frame { settings, plan, .. } = *frame;
        let mut world = dressed(frame.world, plan, settings)?;
        let bounds = (settings.ground || settings.occlusion).then(|| steady_bounds(frame.world, plan));
        if let Some(bounds) =
            bounds.filter(|bounds| settings.ground && plan.pass == Pass::Colour && !bounds.is_empty())
        {
            add_ground(world.to_mut(), bounds, plan.light.up.normalize());
        }
        let extent = bounds.map_or(0.0, extent);
        let style = plan.style(&world, extent, settings);
        let beyond_gpu = beyond_gpu(plan, &style);
        beyond_gpu.map_or(Ok(()), |what| accelerator::refuse(settings.device, what))?;

        self.scene_bvh.table.arrange(&world, plan.camera.eye, plan.time, plan.cull);
        if plan.engine != Engine::Raster || style.has_rough_hits {
            self.scene_bvh.prepare(job.level, job.workers);
        }
        self.shader.prepare(&world, plan.camera.eye, style, job.level);
        if plan.shadows && plan.pass == Pass::Colour && plan.engine != Engine::Path && !style.is_layered {
            let samples = u64::from(plan.size.0) * u64::from(plan.size.1) * u64::from(plan.samples);
            self.scene_bvh.prepare_lamps(self.shader.beacons(), samples, job.workers);
        }
        self.shader.surroundings.prepare(
            plan.light.panorama.as_ref(),
            plan.light.strength,
            plan.light.up,
            job.level,
        );
        let shot = Shot {
            view: plan.view(),
            scene_bvh: &self.scene_bvh,
            shader: &self.shader,
            pass: plan.pass,
            seed: settings.seed,
            max_depth: world.max_depth,
            shadows: plan.shadows,
            ground_reach: if settings.ground { (extent * GROUND_REACH) as f32 } else { 0.0 },
            film: plan.film(frame.backdrop, Some(&self.shader.surroundings)),
        };
        let (tally, mut samples, mut of_gpu) = (Tally::default(), plan.samples, None);
        if beyond_gpu.is_none() {
            of_gpu = accelerator.draw(settings.device, Work::Whitted(&shot, &tally), job, canvas.lent())?;
        }
        match plan.engine {
            _ if of_gpu.is_some() => {}
            Engine::Raster => self.raster.draw(&shot, job, canvas, &tally),
            Engine::Whitted => self.whitted.draw(&shot, job, canvas, &tally),
            Engine::Path => samples = self.path.draw(&shot, plan.effort, job, canvas, &tally),
        }
        Ok(Report {
            warnings: doubt(&world, settings, plan, tally.has_hits.into_inner())
                .map(Diagnostic::new)
                .into_iter()
                .collect(),
            samples,
            rays: tally.rays.into_inner(),
            triangles: match plan.engine {
                Engine::Raster => tally.triangles.into_inner(),
                _ => world.objects.iter().map(|object| object.mesh.triangles.len() as u64).sum(),
            },
            ..of_gpu.unwrap_or_default()
        })
    }

    pub fn body_at(
        &mut self,
        world: &World,
        settings: &Settings,
        plan: &Plan,
        (level, workers): (Level, &Workers),
        [x, y]: [f64; 2],
    ) -> Option<usize> {
        self.scene_bvh.table.arrange(
            &*dressed(world, plan, settings).ok()?,
            plan.camera.eye,
            plan.time,
            plan.cull,
        );
        self.scene_bvh.prepare(level, workers);
        let instance = dispatch!(level, simd => {
            let (rays, reach) = (plan.view().rays(floats(simd, x as f32), floats(simd, y as f32)), floats(simd, f32::INFINITY));
            self.scene_bvh.nearest(&rays, reach, first_lanes(simd, 1), true, &mut TraversalScratch::default()).instance[0]
        });
        instance.try_into().ok()
    }
}

/// What in a frame only the processor can draw, if anything.
fn beyond_gpu(plan: &Plan, style: &Style) -> Option<&'static str> {
    match plan.engine {
        Engine::Raster => Some("with the raster engine"),
        Engine::Path => Some("with the path engine"),
        _ if style.is_linear => Some("physical materials, a ground, an environment or an exposure"),
        _ => style.is_layered.then_some("ambient occlusion, or masked and blended materials"),
    }
}

/// Why the picture is probably not what was meant, if so.
fn doubt(world: &World, settings: &Settings, plan: &Plan, has_hits: bool) -> Option<&'static str> {
    let is_unlit = world.lights.is_empty() && world.ambient == Vec3::ZERO && plan.light.panorama.is_none();
    let glows = |material: usize| world.materials[material].emit != Vec3::ZERO;
    let mut materials = world
        .primitives
        .iter()
        .map(|primitive| primitive.material)
        .chain(world.objects.iter().map(|object| object.material));
    if !has_hits {
        // Many a part of a good picture is empty.
        settings.region.is_none().then_some("nothing is in view, so the picture is all background")
    } else if plan.pass != Pass::Colour {
        None
    } else if is_unlit && !materials.clone().any(glows) {
        Some("there is no LIGHT and no environment, so every surface is black")
    } else if is_unlit && plan.engine != Engine::Path && !materials.all(glows) {
        Some("there is no LIGHT, and glowing surfaces light others only in the path engine")
    } else if settings.given(&[Scope::Stage]).next().is_some() {
        Some("only a 2D stage has a ray diagram, so the count of rays has no effect")
    } else if plan.engine != Engine::Path && settings.given(&[Scope::PathTracer]).next().is_some() {
        Some("time, noise, denoising and bounces have no effect except in the path engine")
    } else if !settings.aperture.is_some_and(|radius| radius > 0.0) {
        None
    } else if plan.engine == Engine::Raster || plan.camera.is_ortho {
        Some("the aperture has no effect in the rasterizer or in an orthographic view")
    } else {
        (plan.samples == 1).then_some("the aperture has no effect with one sample")
    }
}
