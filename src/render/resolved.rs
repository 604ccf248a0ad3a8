//! Deciding every setting of a frame, from the caller's choices and the file's.

use std::sync::Arc;

use super::drafting::Drafting;
use super::lighting::Lighting;
use super::{timing, viewpoint};
use crate::editing::check_range;
use crate::engines::path::PathOptions;
use crate::engines::starfield::StarfieldContext;
use crate::error::{Error, Result};
use crate::film::{Resolver, SweepKind};
use crate::limits;
use crate::math::{DAffine3, Level, Vec3};
use crate::picture::tone::Tone;
use crate::picture::{Camera, Encoding, colour};
use crate::scene::{AnimationTime, Fog, Scene, SceneCamera};
use crate::settings::{Engine, Pass, Quality, Settings, Shading};
use crate::shading::PlacedFog;
use crate::shading::lights::PrefilteredEnvironment;
use crate::texture::Texture;
use crate::visibility::View;

/// Checked settings with nothing left open.
#[derive(Clone)]
pub struct ResolvedSettings {
    pub engine: Engine,
    pub path: PathOptions,
    pub size: (u32, u32),
    pub samples: u32,
    pub pass: Pass,
    pub camera: SceneCamera,
    pub background: Vec3,
    pub transparent: bool,
    pub shading: Shading,
    /// In place of the materials' sidedness.
    pub cull: Option<bool>,
    pub lighting: Lighting,
    pub drafting: Drafting,
    pub fog: Option<Fog>,
    pub shadows: bool,
    pub occlusion: bool,
    /// Whether glass gets an alpha, if the background is transparent.
    pub glass_alpha: bool,
    /// How the lights have been carried around with the camera.
    pub light_turn: Option<DAffine3>,
    pub when: AnimationTime,
    /// Hides all that has another id.
    pub only_id: Option<u32>,
}

impl ResolvedSettings {
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        Self::for_pass(scene, settings, settings.pass)
    }

    /// For this pass, in place of the settings' own.
    pub fn for_pass(scene: &Scene, settings: &Settings, pass: Pass) -> Result<Self> {
        let scene = &*timing::scene_now(scene, settings)?;
        let (file, size) = (
            &scene.settings,
            settings.seen_by.map(|camera| camera.size).or(settings.size).unwrap_or(scene.size()),
        );
        limits::check_picture_size(size.0, size.1).map_err(Error::settings)?;
        if settings.noise.is_some_and(|level| !(1e-4..=1.0).contains(&level)) {
            return Err(Error::settings("the noise level must be from 0.0001 to 1"));
        }
        check_range("the clamp", settings.clamp.as_slice(), 0.0..=1e9)?;
        check_range("the ground's strength", settings.ground_strength.as_slice(), 0.0..=2.0)?;
        check_range("the ground's reflection", &[settings.ground_reflection], 0.0..=1.0)?;
        check_data_options(settings)?;
        let pass = drawn_for(pass);
        let OfPass { engine, samples, background, transparent, shadows } = of_pass(scene, settings, pass)?;
        let when = timing::animation_time(scene, settings)?;
        let camera = viewpoint::camera(&scene.world, settings, size, when.clip.as_ref())?;
        let quality = quality(scene, settings);
        let clamp = settings.clamp.or(file.clamp).or(quality.map(|_| Quality::CLAMP));
        let lighting = Lighting::new(&scene.world, settings)?;
        Ok(Self {
            engine,
            path: PathOptions {
                bounces: settings.bounces,
                time: settings.time,
                noise: settings.noise.map(|level| level as f32),
                denoise: settings.denoise.or(file.denoise).unwrap_or(quality.is_some()),
                clamp: clamp.filter(|&whites| whites > 0.0).map(|whites| whites as f32),
                regularise: settings.regularise.or(file.regularise).unwrap_or(quality.is_some()),
            },
            size,
            samples,
            pass,
            camera,
            light_turn: viewpoint::light_turn(&camera, &scene.world, settings, (size, when.clip.as_ref()))?,
            occlusion: settings.occlusion.unwrap_or(quality.is_some_and(Quality::has_occlusion)),
            glass_alpha: settings.glass_alpha && !scene.world.is_empty(),
            drafting: Drafting::new(&scene.world, settings, (lighting.up, size.1))?,
            fog: scene.world.fog.filter(|_| !scene.world.is_empty()),
            lighting,
            background,
            transparent,
            shading: settings.shading.or(file.shading).unwrap_or_default(),
            cull: settings.cull.or(file.cull),
            shadows,
            when,
            only_id: None,
        })
    }

    /// The same frame in another pass.
    pub fn with_pass(self, scene: &Scene, settings: &Settings, pass: Pass) -> Result<Self> {
        let pass = drawn_for(pass);
        let OfPass { engine, samples, background, transparent, shadows } = of_pass(scene, settings, pass)?;
        Ok(Self { engine, samples, background, transparent, shadows, pass, ..self })
    }

    /// An empty backdrop stands for none.
    pub fn resolver<'a>(
        &self,
        backdrop: &'a [[u8; 4]],
        environment: Option<&'a PrefilteredEnvironment>,
    ) -> Resolver<'a> {
        let (samples, transparent, cuts_out_glass) = (self.samples, self.transparent, self.cuts_out_glass());
        let background = if cuts_out_glass { Vec3::ONE } else { self.background };
        Resolver {
            samples,
            background,
            backdrop: (!backdrop.is_empty()).then_some(backdrop),
            width: self.size.0 as usize,
            transparent,
            tone: self.tone(),
            spares_unlit: self.lighting.spares_unlit && self.pass == Pass::Colour,
            sky: environment
                .filter(|_| self.lighting.is_sky_seen && self.pass == Pass::Colour && !cuts_out_glass)
                .map(|sky| (sky, self.view())),
            linear_background: background.map(colour::to_linear),
            background_light: self.tone().light_shown_as(background),
            fog: self.fog.filter(|_| self.pass == Pass::Colour).map(|fog| {
                PlacedFog::new(&fog, (self.camera.eye, self.lighting.up.normalize()), self.tone())
            }),
            foggy_view: (self.fog.is_some() && self.pass == Pass::Colour && self.engine != Engine::Path)
                .then(|| self.view()),
            ground: None,
            overlay: None,
            cuts_out_glass,
        }
    }

    pub fn cuts_out_glass(&self) -> bool {
        self.glass_alpha && self.transparent && self.pass == Pass::Colour
    }

    fn tone(&self) -> Tone {
        match self.pass {
            Pass::Colour if self.lighting.is_linear => {
                Tone::Mapped(self.lighting.tone, self.lighting.exposure)
            }
            Pass::Albedo if self.lighting.is_linear => Tone::Linear,
            _ => Tone::Stored,
        }
    }

    /// Whether the rasterizer finds the first hits. It needs straight lines to stay straight, so with a lens that bends
    /// them rays take its place.
    pub fn rasterizes(&self) -> bool {
        self.engine == Engine::Raster && !self.camera.optics.is_warped()
    }

    /// `None` if the scene is flat.
    pub fn calibrated(&self, scene: &Scene) -> Option<Camera> {
        let is_flat = scene.stage.is_some() || (scene.world.is_empty() && scene.starfield.is_some());
        (!is_flat).then(|| self.camera.calibrated(self.size))
    }

    /// The scene's skybox, if it has one and the picture shows it.
    pub fn skybox<'a>(&self, scene: &'a Scene, settings: &Settings) -> Option<&'a Arc<Texture>> {
        let is_seen = self.pass == Pass::Colour && !self.transparent && settings.background.is_none();
        scene.world.skybox.as_ref().filter(|_| is_seen)
    }

    pub fn view(&self) -> View {
        View::new(&self.camera, self.size)
    }

    /// The scene's stars, if it has any and the pass shows them.
    pub fn starfield<'a>(&self, scene: &'a Scene) -> Option<StarfieldContext<'a>> {
        Some(StarfieldContext {
            field: scene.starfield.as_ref().filter(|_| matches!(self.pass, Pass::Colour | Pass::Albedo))?,
            time: self.when.time,
            size: self.size,
            scale: f64::from(self.size.1) / f64::from(scene.size().1),
            background: (!self.transparent).then_some(self.background),
        })
    }

    /// That of the region, if there is one.
    pub fn drawn_size(&self, settings: &Settings) -> (u32, u32) {
        settings.region.map_or(self.size, |[.., width, height]| (width, height))
    }

    pub fn pixels(&self) -> usize {
        self.size.0 as usize * self.size.1 as usize
    }

    /// How many values a pixel has, and what they mean.
    pub fn layout(&self) -> (usize, Encoding) {
        match self.pass {
            Pass::Colour | Pass::Linear | Pass::Albedo => (
                if self.transparent { 4 } else { 3 },
                if self.tone() == Tone::Stored { Encoding::Display } else { Encoding::Light },
            ),
            Pass::Depth => (1, Encoding::Depth),
            Pass::Normal => (3, Encoding::Normal),
            Pass::Light => (3, Encoding::Display),
            Pass::Mask | Pass::Visibility => (1, Encoding::Display),
            Pass::Position => (3, Encoding::Position),
            Pass::Id => (1, Encoding::Id),
            Pass::Uv => (2, Encoding::Uv),
            Pass::Flow => (2, Encoding::Flow),
        }
    }
}

/// A picture of the colour holds the linear light too.
fn drawn_for(pass: Pass) -> Pass {
    if pass == Pass::Linear { Pass::Colour } else { pass }
}

/// Only a 3D scene has one.
fn quality(scene: &Scene, settings: &Settings) -> Option<Quality> {
    settings.quality.filter(|_| !scene.world.is_empty())
}

pub fn check_data_options(settings: &Settings) -> Result<()> {
    if settings.alpha_cutoff.is_some_and(|opacity| !(0.0..=1.0).contains(&opacity)) {
        Err(Error::settings("the alpha cutoff must be from 0 to 1"))
    } else if settings.depth_unit.is_some_and(|unit| !(unit > 0.0 && unit.is_finite())) {
        Err(Error::settings("the unit of depth must be a length of more than 0"))
    } else {
        Ok(())
    }
}

/// The fields of [`ResolvedSettings`] that depend on the pass.
struct OfPass {
    engine: Engine,
    samples: u32,
    background: Vec3,
    transparent: bool,
    shadows: bool,
}

fn of_pass(scene: &Scene, settings: &Settings, pass: Pass) -> Result<OfPass> {
    let (file, is_model) = (&scene.settings, scene.world.model_up.is_some());
    if matches!(pass, Pass::Light | Pass::Visibility) && scene.stage.is_none() {
        return Err(Error::settings(format!("only a 2D stage has the pass {pass}")));
    }
    let quality = quality(scene, settings);
    let engine = settings.engine.or(quality.map(Quality::engine)).or(file.engine).unwrap_or(if is_model {
        Engine::Raster
    } else {
        Engine::Whitted
    });
    // Nothing bounces in the other passes, so the ray tracer draws them.
    let engine = if engine == Engine::Path && pass != Pass::Colour { Engine::Whitted } else { engine };
    let is_path = engine == Engine::Path && !scene.world.is_empty();
    let samples = settings.samples.unwrap_or(match quality {
        _ if is_path && (settings.time.is_some() || settings.noise.is_some()) => *limits::SAMPLES.end(),
        Some(quality) => quality.samples(engine),
        None if is_path => path_samples(file),
        None => file.samples.unwrap_or(1),
    });
    check_range("samples", &[samples], limits::SAMPLES)?;
    if SweepKind::of(pass) == SweepKind::FirstHit {
        return Ok(OfPass { engine, samples: 1, background: Vec3::ZERO, transparent: false, shadows: false });
    }
    let background = settings.background.map_or(scene.world.background, colour::from_bytes);
    let shadows = settings.shadows.or(file.shadows).unwrap_or(!(is_model && engine == Engine::Raster));
    Ok(OfPass {
        engine,
        samples,
        background,
        transparent: settings.transparent && pass != Pass::Light,
        shadows: shadows && matches!(pass, Pass::Colour | Pass::Light),
    })
}

/// A file's count is meant for paths only if the file names the path tracer.
fn path_samples(file: &Settings) -> u32 {
    const USUAL: u32 = 64;
    match (file.samples, file.engine) {
        (Some(samples), Some(Engine::Path)) => samples,
        (samples, _) => samples.unwrap_or(USUAL).max(USUAL),
    }
}

pub fn level(settings: &Settings) -> Result<Level> {
    let missing =
        || Error::settings(format!("this processor does not have the SIMD level {}", settings.simd));
    settings.simd.detect().ok_or_else(missing)
}
