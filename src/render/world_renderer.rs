//! Drawing a 3D scene: preparing it, and handing it to an engine.

use super::accelerator::{self, Accelerator};
use super::resolved::ResolvedSettings;
use super::warnings;
use crate::engines::Work;
use crate::engines::path::PathTracer;
use crate::engines::raster::Rasterizer;
use crate::engines::whitted::WhittedTracer;
use crate::error::{Diagnostic, Result};
use crate::film::{Sweep, SweepKind};
use crate::integrator::{DataOptions, FrameContext, Stats};
use crate::job::Job;
use crate::math::Bounds;
use crate::picture::Report;
use crate::prepared::{Flow, FrameNeeds, Ground, Overrides, PreparedScene, TextureNeeds};
use crate::scene::{GraphVersion, Version, World};
use crate::settings::{Axes, Engine, Pass, Settings};
use crate::shading::{ColourPipeline, Grazing, ShadingOptions};
use crate::visibility::{Tracer, View};

/// Ambient occlusion reaches this fraction of the scene's size.
const OCCLUSION_REACH: f64 = 0.2;

pub struct WorldFrame<'a> {
    pub world: &'a World,
    pub settings: &'a Settings,
    pub resolved: &'a ResolvedSettings,
    pub backdrop: &'a [[u8; 4]],
    pub flow: Option<&'a Flow<'a>>,
}

#[derive(Default)]
pub struct WorldRenderer {
    pub(crate) prepared: PreparedScene,
    raster: Rasterizer,
    whitted: WhittedTracer,
    path: PathTracer,
    /// The picture that the path tracer last drew.
    path_traced: Option<(PictureKey, u32)>,
}

/// All that decides a path's result, beside its pixel and its index.
type PictureKey = (GraphVersion, Option<Version>, Settings, f32);

impl WorldRenderer {
    pub fn draw(
        &mut self,
        request: &WorldFrame<'_>,
        accelerator: &mut Accelerator,
        job: Job<'_>,
        Sweep { planes, mut canvases }: Sweep<'_>,
    ) -> Result<Report> {
        let WorldFrame { world, settings, resolved, backdrop, flow } = *request;
        let view = resolved.view();
        let needs = request.needs(&view, &planes);
        let beyond_gpu = beyond_gpu(request, &view, needs.options.pipeline);
        beyond_gpu.map_or(Ok(()), |what| accelerator::refuse(settings.device, what))?;
        self.prepared.update(world, &needs, job)?;
        if resolved.engine == Engine::Path {
            self.resume_or_restart(request, needs.options.sample_width);
        }

        let PreparedScene { scene_bvh, shading, light_sampler, .. } = &self.prepared;
        let resolver = resolved.resolver(backdrop, Some(&shading.environment));
        let (seed, max_depth) = (settings.seed, world.max_depth);
        let data = DataOptions { alpha_cutoff: request.alpha_cutoff(), axes: settings.axes, flow };
        let tracer = Tracer { scene_bvh, is_called_off: &|| job.is_cancelled() };
        let frame = FrameContext {
            view,
            tracer,
            shading,
            light_sampler,
            planes: &planes,
            data,
            resolver,
            seed,
            max_depth,
        };
        let (stats, mut samples, mut of_gpu) = (Stats::default(), resolved.samples, None);
        let mut has_gaps = false;
        if beyond_gpu.is_none() {
            of_gpu =
                accelerator.draw(settings.device, Work::Whitted(&frame, &stats), job, canvases[0].lent())?;
        }
        match resolved.engine {
            _ if of_gpu.is_some() => {}
            Engine::Raster if resolved.rasterizes() => self.raster.draw(&frame, job, canvases, &stats)?,
            Engine::Raster | Engine::Whitted => self.whitted.draw(&frame, job, canvases, &stats),
            Engine::Path => {
                let drawn = self.path.draw(&frame, resolved.path, job, canvases.remove(0), &stats)?;
                (samples, has_gaps) = (drawn.mean, drawn.has_gaps);
            }
        }
        let warning = match has_gaps {
            true => Some("it was stopped before every pixel had a sample, so parts of the picture are empty"),
            false => warnings::of_world(world, shading, settings, resolved, stats.has_hits.into_inner()),
        };
        Ok(Report {
            warnings: warning
                .map(Diagnostic::new)
                .into_iter()
                .chain(warnings::of_textures(shading))
                .collect(),
            samples,
            rays: stats.rays.into_inner(),
            triangles: if resolved.rasterizes() {
                stats.triangles.into_inner()
            } else {
                scene_bvh.table.triangles
            },
            ..of_gpu.unwrap_or_default()
        })
    }

    /// Builds all that the frame needs, whatever its camera.
    pub fn prepare(&mut self, request: &WorldFrame<'_>, passes: &[Pass], job: Job<'_>) -> Result<()> {
        self.prepared.update(request.world, &request.needs(&request.resolved.view(), passes), job)?;
        if request.resolved.rasterizes() {
            self.raster.prepare(&self.prepared.scene_bvh.table, job)?;
        }
        Ok(())
    }

    /// Takes a copy of what another has prepared, to move to its own eye. Meshes' BVHs and clusters are shared.
    pub fn borrow_from(&mut self, other: &Self) {
        self.prepared = other.prepared.clone();
        self.raster.share_meshes(Some(&other.raster));
    }

    /// Drops all that was prepared. If that was a copy, the other is then free to refit what they shared.
    pub fn forget_scene(&mut self) {
        self.prepared.forget_scene();
        self.raster.share_meshes(None);
    }

    /// The path tracer keeps its samples while a picture is drawn in slices, and then again with more samples.
    fn resume_or_restart(
        &mut self,
        WorldFrame { world, settings, resolved, .. }: &WorldFrame<'_>,
        sample_width: f32,
    ) {
        let key = (
            world.graph.version(),
            world.edition,
            Settings { samples: None, ..Settings::clone(settings) },
            sample_width,
        );
        if !self
            .path_traced
            .as_ref()
            .is_some_and(|(last, samples)| *last == key && *samples <= resolved.samples)
        {
            self.path.restart();
        }
        self.path_traced = Some((key, resolved.samples));
    }
}

impl<'a> WorldFrame<'a> {
    fn needs(&self, view: &'a View, passes: &[Pass]) -> FrameNeeds<'a> {
        let Self { world, settings, resolved, .. } = *self;
        let (is_lit, is_raster) = (resolved.pass == Pass::Colour, resolved.rasterizes());
        let bounds = if settings.ground || settings.occlusion { self.steady_bounds() } else { Bounds::EMPTY };
        let ground = (settings.ground && !bounds.is_empty())
            .then(|| Ground { bounds, up: resolved.lighting.up.normalize() });
        let has_occlusion = settings.occlusion && is_lit;
        // Whether a first hit may start more rays, in any engine.
        let usage = world.material_usage();
        let sees_through = usage.has_see_through
            && (SweepKind::of(resolved.pass) != SweepKind::FirstHit || self.alpha_cutoff() > 0.0);
        let is_layered = has_occlusion || (ground.is_some() && is_lit) || sees_through;
        let traces_reflections = settings.reflections.unwrap_or(resolved.engine != Engine::Raster)
            || resolved.engine == Engine::Path;
        let is_fixed_function = usage.has_fixed_function && !usage.has_others && !has_occlusion;
        let options = ShadingOptions {
            pipeline: match resolved.lighting.is_linear {
                true => ColourPipeline::Linear,
                false if resolved.engine == Engine::Path => ColourPipeline::Display,
                false if is_fixed_function => ColourPipeline::FixedFunction,
                false if is_layered => ColourPipeline::Display,
                false => ColourPipeline::Classic,
            },
            normals: resolved.shading,
            wireframe: settings.wireframe,
            shadows: resolved.shadows,
            ray_cone: view.ray_cone(),
            // The rasterizer shades most pixels once, however many samples they have.
            sample_width: if is_raster { 1.0 } else { (resolved.samples as f32).sqrt().recip().max(0.25) },
            grazing: match resolved.engine {
                Engine::Path => Grazing::Sampled,
                _ if is_fixed_function => Grazing::Blurred,
                _ => Grazing::Filtered,
            },
            samples_glow: is_lit && resolved.engine != Engine::Path && resolved.lighting.has_only_glow,
            has_rough_hits: is_raster && (resolved.shadows || is_layered || (traces_reflections && is_lit)),
            traces_reflections,
            occlusion_radius: if has_occlusion { (bounds.diagonal() * OCCLUSION_REACH) as f32 } else { 0.0 },
            ground_radius: ground.filter(|_| is_lit).map_or(0.0, |ground| ground.occlusion_radius()),
        };
        let samples = u64::from(resolved.size.0) * u64::from(resolved.size.1) * u64::from(resolved.samples);
        let is_shaded = passes.iter().any(|pass| matches!(pass, Pass::Colour | Pass::Linear | Pass::Albedo));
        FrameNeeds {
            textures: TextureNeeds {
                opacity: is_shaded || sees_through,
                normals: is_shaded || passes.contains(&Pass::Normal),
                others: is_shaded,
                pixels: resolved.pixels() as u64,
            },
            when: &resolved.when,
            overrides: Overrides {
                variant: resolved.lighting.variant.clone(),
                colour: settings.colour,
                cull: resolved.cull,
                ground,
                is_solid: false,
            },
            camera: Some((resolved.camera.eye, view)),
            options,
            environment: (
                resolved.lighting.panorama.as_ref(),
                resolved.lighting.strength,
                resolved.lighting.up,
                settings.environment_rotation,
            ),
            shows_ground: is_lit,
            only_id: resolved.only_id,
            traces_rays: !is_raster || options.has_rough_hits,
            shadowed_samples: if resolved.shadows && resolved.engine != Engine::Path { samples } else { 0 },
            samples_lights: resolved.engine == Engine::Path,
        }
    }

    fn alpha_cutoff(&self) -> f32 {
        self.settings.alpha_cutoff.unwrap_or(0.5) as f32
    }

    /// A box around the world that is the same in every frame of a motion.
    fn steady_bounds(&self) -> Bounds {
        match self.world.model_up {
            Some(_) => Bounds::of(self.world.hull(self.resolved.when.clip.as_ref()).iter().copied()),
            None => self.world.rough_bounds(),
        }
    }
}

/// What in a frame only the processor can draw, if anything.
fn beyond_gpu(frame: &WorldFrame<'_>, view: &View, pipeline: ColourPipeline) -> Option<&'static str> {
    let WorldFrame { settings, resolved, .. } = frame;
    match (resolved.engine, pipeline) {
        (Engine::Raster, _) => Some("with the raster engine"),
        (Engine::Path, _) => Some("with the path engine"),
        (_, ColourPipeline::Linear) => {
            Some("physical materials, a ground, an environment, an exposure or a tone")
        }
        (_, ColourPipeline::Display) => Some("a ground, ambient occlusion, or masked and blended materials"),
        (_, ColourPipeline::FixedFunction) => Some("fixed-function materials"),
        _ if matches!(resolved.pass, Pass::Id | Pass::Position | Pass::Uv | Pass::Flow) => Some("this pass"),
        _ if view.warp.is_some() || view.near > 0.0 || view.far.is_finite() => {
            Some("with a wide or distorted lens, or with near and far planes")
        }
        _ if settings.axes != Axes::Scene => Some("in the camera's axes"),
        _ => (settings.reflections == Some(false)).then_some("without reflections"),
    }
}
