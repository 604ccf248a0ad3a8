//! Drawing a 3D scene: preparing it, and handing it to an engine.

use arrayvec::ArrayVec;

use super::accelerator::{self, Accelerator};
use super::foreground::Foreground;
use super::resolved::ResolvedSettings;
use super::warnings;
use crate::engines::Work;
use crate::engines::ground::{self, Ground};
use crate::engines::path::PathTracer;
use crate::engines::raster::Rasterizer;
use crate::engines::splats::SplatFrame;
use crate::engines::whitted::WhittedTracer;
use crate::error::{Diagnostic, Result};
use crate::film::{Canvases, GroundLayer, Sweep, SweepKind};
use crate::integrator::{DataOptions, FrameContext, Stats};
use crate::job::Job;
use crate::math::Bounds;
use crate::picture::{Canvas, Report, colour};
use crate::prepared::{Flow, FrameNeeds, Overrides, PreparedScene, TextureNeeds};
use crate::scene::{GraphVersion, Version, World};
use crate::settings::{Axes, Engine, Pass, PointShape, Settings};
use crate::shading::lights::Openings;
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
    pub(crate) path: PathTracer,
    /// The picture that is being drawn in slices, and its samples so far.
    under_way: Option<(PictureKey, u32)>,
    /// The ground of the latest picture, which its later slices use again.
    ground: Option<GroundLayer>,
    foreground: Foreground,
}

/// All that decides a sample's result, beside its pixel and its index.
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
        let PreparedScene { scene_bvh, shading, light_sampler, flat, .. } = &mut self.prepared;
        let tracer = Tracer { scene_bvh, is_called_off: &|| job.is_cancelled() };
        let (last, key) = (self.under_way.take(), job.slice.map(|_| request.key(needs.options.sample_width)));
        let is_resumed =
            last.is_some_and(|(last, samples)| key.as_ref() == Some(&last) && samples <= resolved.samples);
        if !is_resumed {
            self.path.restart();
            let is_path = resolved.engine == Engine::Path;
            light_sampler.openings =
                is_path.then(|| Openings::find(&view, tracer, shading, job.level)).flatten();
        }

        let resolver = resolved.resolver(backdrop, Some(&shading.environment));
        let (seed, max_depth) = (settings.seed, world.max_depth);
        let data = DataOptions { alpha_cutoff: request.alpha_cutoff(), axes: settings.axes, flow };
        let mut frame = FrameContext {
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
        let splats = SplatFrame {
            clouds: &flat.splats,
            camera: resolved.camera.calibrated(resolved.size),
            colour: settings.colour.map(colour::from_bytes),
            only_id: resolved.only_id,
        };
        if !is_resumed {
            let pixels = [canvases[0].columns(), canvases[0].rows()];
            let first_hits = &mut |frame: &FrameContext<'_>, canvas: Canvas<'_>| {
                let (whole, canvases) = (Job { slice: None, ..job }, ArrayVec::from([canvas]));
                if resolved.rasterizes() {
                    return self.raster.draw(frame, whole, canvases, &Stats::default());
                }
                self.whitted.draw(frame, whole, canvases, &stats);
                Ok(())
            };
            self.foreground.draw((&frame, &splats), resolved, (&pixels, first_hits), job)?;
            self.ground = request
                .ground()
                .map(|ground| ground::draw(&frame, &ground, pixels, (job, &stats)))
                .transpose()?;
        }
        // What was begun for a slice that has been dropped is not whole.
        self.under_way = key.filter(|_| is_resumed || !job.is_cancelled()).map(|key| (key, resolved.samples));
        frame.resolver.ground = self.ground.as_ref();
        frame.resolver.overlay = self.foreground.overlay(&frame);
        let mut has_gaps = false;
        if beyond_gpu.is_none() {
            of_gpu =
                accelerator.draw(settings.device, Work::Whitted(&frame, &stats), job, canvases[0].lent())?;
        }
        let mut lent = canvases.iter_mut().map(Canvas::lent).collect::<Canvases<'_>>();
        match resolved.engine {
            _ if of_gpu.is_some() => {}
            Engine::Raster if resolved.rasterizes() => self.raster.draw(&frame, job, lent.take(), &stats)?,
            Engine::Raster | Engine::Whitted => self.whitted.draw(&frame, job, lent.take(), &stats),
            Engine::Path => {
                let drawn = self.path.draw(&frame, resolved.path, job, lent.remove(0), &stats)?;
                (samples, has_gaps) = (drawn.mean, drawn.has_gaps);
            }
        }
        drop(lent);
        self.foreground.finish((&frame, &splats), canvases, job);
        let has_hits = stats.has_hits.into_inner() || self.foreground.shows_splats;
        let warning = match has_gaps {
            true => Some("it was stopped before every pixel had a sample, so parts of the picture are empty"),
            false => warnings::of_world(world, shading, settings, resolved, has_hits),
        };
        Ok(Report {
            warnings: warning
                .map(Diagnostic::new)
                .into_iter()
                .chain(warnings::of_framing(world, settings, resolved))
                .chain(warnings::of_drafting(&scene_bvh.table, settings, resolved))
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
        if request.resolved.drafting.edges.is_some() {
            self.foreground.edges.prepare(&self.prepared.scene_bvh.table, job)?;
        }
        Ok(())
    }

    /// Takes a copy of what another has prepared, to move to its own eye. Meshes' BVHs and clusters are shared.
    pub fn borrow_from(&mut self, other: &Self) {
        self.prepared = other.prepared.clone();
        self.raster.share_meshes(Some(&other.raster));
        self.foreground.edges.share_meshes(Some(&other.foreground.edges));
    }

    /// Drops all that was prepared. If that was a copy, the other is then free to refit what they shared.
    pub fn forget_scene(&mut self) {
        self.prepared.forget_scene();
        self.raster.share_meshes(None);
        self.foreground.edges.share_meshes(None);
        (self.under_way, self.ground) = (None, None);
    }
}

impl<'a> WorldFrame<'a> {
    /// A picture that is drawn in slices, and then again with more samples, keeps what it has while this stays the same.
    fn key(&self, sample_width: f32) -> PictureKey {
        (
            self.world.graph.version(),
            self.world.edition,
            Settings { samples: None, ..self.settings.clone() },
            sample_width,
        )
    }

    /// Only the lit picture has one.
    fn ground(&self) -> Option<Ground> {
        let Self { world, settings, resolved, .. } = *self;
        let has_catchers = world.material_usage().has_shadow_catcher;
        let has_any = resolved.pass == Pass::Colour && (settings.ground || has_catchers);
        // A looser box would leave a turned model floating.
        let bounds = has_any.then(|| self.tight_bounds())?;
        (!bounds.is_empty()).then(|| Ground {
            bounds,
            up: resolved.lighting.up.normalize(),
            has_plane: settings.ground,
            has_catchers,
            strength: settings.ground_strength.unwrap_or(1.0) as f32,
            reflectance: settings.ground_reflection as f32,
        })
    }

    fn needs(&self, view: &'a View, passes: &[Pass]) -> FrameNeeds<'a> {
        let Self { world, settings, resolved, .. } = *self;
        let (is_lit, is_raster) = (resolved.pass == Pass::Colour, resolved.rasterizes());
        let (has_occlusion, has_ground) = (resolved.occlusion && is_lit, self.ground().is_some());
        // Whether a first hit may start more rays, in any engine.
        let usage = world.material_usage();
        let sees_through = usage.has_see_through
            && (SweepKind::of(resolved.pass) != SweepKind::FirstHit || self.alpha_cutoff() > 0.0);
        let is_layered = has_occlusion || sees_through;
        // The classic pipelines know no shadow catchers, and do not count what is seen through glass.
        let has_matte = has_ground || usage.has_shadow_catcher || resolved.cuts_out_glass();
        let traces_reflections =
            settings.reflections.unwrap_or(resolved.engine != Engine::Raster || resolved.cuts_out_glass())
                || resolved.engine == Engine::Path;
        let has_fog = is_lit && resolved.fog.is_some();
        let is_fixed_function = usage.has_fixed_function
            && !has_fog
            && !usage.has_other_models
            && !has_occlusion
            && !usage.has_shadow_catcher;
        let options = ShadingOptions {
            pipeline: match resolved.lighting.is_linear {
                true => ColourPipeline::Linear,
                false if resolved.engine == Engine::Path => ColourPipeline::Display,
                false if is_fixed_function => ColourPipeline::FixedFunction,
                false if is_layered || has_matte || has_fog => ColourPipeline::Display,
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
            has_inexact_hits: is_raster && (resolved.shadows || is_layered || (traces_reflections && is_lit)),
            traces_reflections,
            occlusion_radius: if has_occlusion {
                (self.steady_bounds().diagonal() * OCCLUSION_REACH) as f32
            } else {
                0.0
            },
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
                colouring: resolved.drafting.colouring.clone(),
                has_spheres: settings.point_shape == PointShape::Sphere,
                cull: resolved.cull,
                is_solid: false,
            },
            camera: Some((resolved.camera.eye, view)),
            options,
            points: resolved.drafting.points,
            environment: (
                resolved.lighting.panorama.as_ref(),
                resolved.lighting.strength,
                resolved.lighting.up,
                settings.environment_rotation,
            ),
            light_turn: resolved.light_turn,
            shows_shadow_catchers: is_lit,
            only_id: resolved.only_id,
            traces_rays: !is_raster || options.has_inexact_hits || has_ground || (is_lit && settings.edges),
            shadowed_samples: if resolved.shadows && resolved.engine != Engine::Path { samples } else { 0 },
            samples_lights: resolved.engine == Engine::Path,
        }
    }

    fn alpha_cutoff(&self) -> f32 {
        self.settings.alpha_cutoff.unwrap_or(0.5) as f32
    }

    fn tight_bounds(&self) -> Bounds {
        Bounds::of(self.world.hull(self.resolved.when.clip.as_ref()).iter().copied())
    }

    /// A box around the world that is the same in every frame of a motion.
    fn steady_bounds(&self) -> Bounds {
        match self.world.model_up {
            Some(_) => self.tight_bounds(),
            None => self.world.rough_bounds(),
        }
    }
}

/// What in a frame only the processor can draw, if anything.
fn beyond_gpu(frame: &WorldFrame<'_>, view: &View, pipeline: ColourPipeline) -> Option<&'static str> {
    let WorldFrame { world, settings, resolved, .. } = frame;
    match (resolved.engine, pipeline) {
        (Engine::Raster, _) => Some("with the raster engine"),
        (Engine::Path, _) => Some("with the path engine"),
        _ if resolved.fog.is_some() => Some("fog"),
        (_, ColourPipeline::Linear) => {
            Some("physical materials, a ground, an environment, an exposure or a tone")
        }
        (_, ColourPipeline::Display) => {
            Some("a ground, glass that cuts out, ambient occlusion, or masked and blended materials")
        }
        (_, ColourPipeline::FixedFunction) => Some("fixed-function materials"),
        _ if Foreground::is_in(resolved, world.material_usage().has_splats) => {
            Some("splats, edges, eye-dome shading or a colour bar")
        }
        _ if matches!(resolved.pass, Pass::Id | Pass::Position | Pass::Uv | Pass::Flow) => Some("this pass"),
        _ if view.warp.is_some() || view.near > 0.0 || view.far.is_finite() => {
            Some("with a wide or distorted lens, or with near and far planes")
        }
        _ if settings.axes != Axes::Scene => Some("in the camera's axes"),
        _ => (settings.reflections == Some(false)).then_some("without reflections"),
    }
}
