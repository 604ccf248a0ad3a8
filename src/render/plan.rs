//! Deciding every setting of a frame, from the caller's choices and the file's.

use super::light::Light;
use super::{timing, viewpoint};
use crate::engines::path::Effort;
use crate::engines::starfield::StarfieldContext;
use crate::error::{Error, Result};
use crate::film::Film;
use crate::limits;
use crate::math::{Level, Vec3};
use crate::picture::tone::Tone;
use crate::picture::{Encoding, colour};
use crate::scene::{Camera, Moment, Scene, Time, World};
use crate::settings::{Engine, Pass, Settings, Shading};
use crate::shading::{Style, Surroundings};
use crate::visibility::View;

/// Checked settings with nothing left open.
pub struct Plan {
    pub engine: Engine,
    pub effort: Effort,
    pub size: (u32, u32),
    pub samples: u32,
    pub pass: Pass,
    pub camera: Camera,
    pub background: Vec3,
    pub transparent: bool,
    pub shading: Shading,
    /// In place of the materials' sidedness.
    pub cull: Option<bool>,
    pub light: Light,
    pub shadows: bool,
    pub wireframe: bool,
    pub time: Time,
    pub moment: Option<Moment>,
}

impl Plan {
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        let file = &scene.settings;
        let size = settings.size.unwrap_or(scene.size());
        limits::check_picture_size(size.0, size.1).map_err(Error::settings)?;
        let is_model = scene.world.camera.is_none();
        let engine = settings.engine.or(file.engine).unwrap_or(if is_model {
            Engine::Raster
        } else {
            Engine::Whitted
        });
        // Nothing bounces in the other passes, so the ray tracer draws them.
        let engine =
            if engine == Engine::Path && settings.pass != Pass::Colour { Engine::Whitted } else { engine };
        let is_path = engine == Engine::Path && !scene.world.is_empty();
        let samples = settings.samples.unwrap_or(if is_path {
            path_samples(file, settings)
        } else {
            file.samples.unwrap_or(1)
        });
        if settings.noise.is_some_and(|level| !(1e-4..=1.0).contains(&level)) {
            return Err(Error::settings("the noise level must be from 0.0001 to 1"));
        }
        if !limits::SAMPLES.contains(&samples) {
            return Err(Error::settings(format!(
                "samples must be from 1 to {}, not {samples}",
                limits::SAMPLES.end()
            )));
        }
        // An average of depths or normals describes no surface, so data comes from the pixel's centre.
        let is_data = matches!(settings.pass, Pass::Depth | Pass::Normal | Pass::Mask);
        let background = settings.background.map_or(scene.world.background, colour::from_bytes);
        let shadows = settings.shadows.or(file.shadows).unwrap_or(!(is_model && engine == Engine::Raster));
        let time = timing::time(scene, settings)?;
        let moment = timing::moment(&scene.world, settings, time)?;
        Ok(Self {
            engine,
            effort: Effort {
                bounces: settings.bounces,
                time: settings.time,
                noise: settings.noise.map(|level| level as f32),
                denoise: settings.denoise,
            },
            size,
            samples: if is_data { 1 } else { samples },
            pass: settings.pass,
            camera: viewpoint::camera(&scene.world, settings, size, moment.as_ref())?,
            light: Light::new(&scene.world, settings)?,
            background: if is_data { Vec3::ZERO } else { background },
            transparent: settings.transparent && !is_data,
            shading: settings.shading.or(file.shading).unwrap_or_default(),
            cull: settings.cull.or(file.cull),
            shadows: shadows && settings.pass == Pass::Colour,
            wireframe: settings.wireframe,
            time,
            moment,
        })
    }

    /// An empty backdrop stands for none.
    pub fn film<'a>(&self, backdrop: &'a [[u8; 4]], surroundings: Option<&'a Surroundings>) -> Film<'a> {
        let Self { samples, background, transparent, .. } = *self;
        Film {
            samples,
            background,
            backdrop: (!backdrop.is_empty()).then_some(backdrop),
            width: self.size.0 as usize,
            transparent,
            tone: self.tone(),
            sky: surroundings
                .filter(|_| self.light.is_sky_seen && self.pass == Pass::Colour)
                .map(|sky| (sky, self.view())),
            linear_background: background.map(colour::to_linear),
            background_light: self.tone().light_shown_as(background),
        }
    }

    fn tone(&self) -> Tone {
        match self.pass {
            Pass::Colour if self.light.is_linear => Tone::Neutral(self.light.exposure),
            Pass::Albedo if self.light.is_linear => Tone::Linear,
            _ => Tone::Stored,
        }
    }

    pub fn view(&self) -> View {
        View::new(&self.camera, self.size)
    }

    /// `extent` is the world's.
    pub fn style(&self, world: &World, extent: f64, settings: &Settings) -> Style {
        let has_occlusion = settings.occlusion && self.pass == Pass::Colour;
        let is_raster = self.engine == Engine::Raster;
        Style {
            shading: self.shading,
            wireframe: self.wireframe,
            shadows: self.shadows,
            ray_cone: self.view().ray_cone(),
            // The rasterizer shades most pixels once, however many samples they have.
            sample_width: if is_raster { 1.0 } else { (self.samples as f32).sqrt().recip().max(0.25) },
            has_rough_hits: is_raster && (self.shadows || has_occlusion || world.is_see_through()),
            is_linear: self.light.is_linear,
            is_layered: self.engine == Engine::Path
                || self.light.is_linear
                || has_occlusion
                || world.is_see_through(),
            has_classic_glass: !is_raster,
            occlusion_reach: if has_occlusion { (extent * 0.2) as f32 } else { 0.0 },
        }
    }

    /// The scene's stars, if it has any and the pass shows them.
    pub fn sky<'a>(&self, scene: &'a Scene) -> Option<StarfieldContext<'a>> {
        Some(StarfieldContext {
            field: scene.starfield.as_ref().filter(|_| matches!(self.pass, Pass::Colour | Pass::Albedo))?,
            time: self.time,
            size: self.size,
            scale: f64::from(self.size.1) / f64::from(scene.size().1),
            background: (!self.transparent).then_some(self.background),
        })
    }

    pub fn pixels(&self) -> usize {
        self.size.0 as usize * self.size.1 as usize
    }

    /// How many values a pixel has, and what they mean.
    pub fn layout(&self) -> (usize, Encoding) {
        match self.pass {
            Pass::Colour | Pass::Albedo => (
                if self.transparent { 4 } else { 3 },
                if self.tone() == Tone::Stored { Encoding::Display } else { Encoding::Light },
            ),
            Pass::Depth => (1, Encoding::Depth),
            Pass::Normal => (3, Encoding::Normal),
            Pass::Mask => (1, Encoding::Display),
        }
    }
}

/// A file's count is meant for paths only if the file names the path tracer.
fn path_samples(file: &Settings, settings: &Settings) -> u32 {
    const USUAL: u32 = 64;
    match (file.samples, file.engine) {
        _ if settings.time.is_some() || settings.noise.is_some() => *limits::SAMPLES.end(),
        (Some(samples), Some(Engine::Path)) => samples,
        (samples, _) => samples.unwrap_or(USUAL).max(USUAL),
    }
}

pub fn level(settings: &Settings) -> Result<Level> {
    let missing =
        || Error::settings(format!("this processor does not have the SIMD level {}", settings.simd));
    settings.simd.detect().ok_or_else(missing)
}
