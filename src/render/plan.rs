//! Deciding every setting of a frame, from the caller's choices and the file's.

use crate::engines::Film;
use crate::engines::stage::Sheet;
use crate::error::{Error, Result};
use crate::job::{Engine, Pass, Settings, Shading};
use crate::limits;
use crate::math::{DVec3, Level, Vec3};
use crate::picture::{Encoding, colour};
use crate::scene::{Camera, Scene, Stage, Time};
use crate::shading::{Sky, Style};
use crate::visibility::View;

/// Checked settings with nothing left open.
pub struct Plan {
    pub engine: Engine,
    pub size: (u32, u32),
    pub samples: u32,
    pub pass: Pass,
    pub camera: Camera,
    pub background: Vec3,
    pub transparent: bool,
    pub shading: Shading,
    pub cull: bool,
    pub shadows: bool,
    pub wireframe: bool,
    pub time: Time,
}

impl Plan {
    pub fn new(scene: &Scene, settings: &Settings) -> Result<Self> {
        let file = &scene.settings;
        let size = settings.size.unwrap_or(scene.size());
        limits::check_picture_size(size.0, size.1).map_err(Error::settings)?;
        let samples = settings.samples.or(file.samples).unwrap_or(1);
        if !limits::SAMPLES.contains(&samples) {
            return Err(Error::settings(format!(
                "samples must be from 1 to {}, not {samples}",
                limits::SAMPLES.end()
            )));
        }
        // An average of depths or normals describes no surface, so data comes from the pixel's centre.
        let is_data = matches!(settings.pass, Pass::Depth | Pass::Normal | Pass::Mask);
        let background = settings.background.map_or(scene.world.background, colour::from_bytes);
        let is_model = scene.world.camera.is_none();
        let engine = settings.engine.or(file.engine).unwrap_or(if is_model {
            Engine::Raster
        } else {
            Engine::Whitted
        });
        let shadows = settings.shadows.or(file.shadows).unwrap_or(!(is_model && engine == Engine::Raster));
        Ok(Self {
            engine,
            size,
            samples: if is_data { 1 } else { samples },
            pass: settings.pass,
            camera: camera(scene, settings, size)?,
            background: if is_data { Vec3::ZERO } else { background },
            transparent: settings.transparent && !is_data,
            shading: settings.shading.or(file.shading).unwrap_or_default(),
            cull: settings.cull.or(file.cull).unwrap_or(false),
            shadows: shadows && settings.pass == Pass::Colour,
            wireframe: settings.wireframe,
            time: time(scene, settings)?,
        })
    }

    /// An empty backdrop stands for none.
    pub fn film<'a>(&self, backdrop: &'a [[u8; 4]]) -> Film<'a> {
        let Self { samples, background, transparent, .. } = *self;
        Film {
            samples,
            background,
            backdrop: (!backdrop.is_empty()).then_some(backdrop),
            width: self.size.0 as usize,
            transparent,
        }
    }

    pub fn sheet<'a>(&self, stage: &'a Stage, settings: &Settings, film: Film<'a>) -> Result<Sheet<'a>> {
        if self.pass == Pass::Depth {
            return Err(Error::settings(
                "a 2D stage has no depth; its passes are colour, albedo, normal and mask",
            ));
        }
        let has_floor = !self.transparent && film.backdrop.is_none() && settings.background.is_none();
        Ok(Sheet {
            stage,
            size: self.size,
            pass: self.pass,
            shadows: self.shadows,
            floor: has_floor.then_some(stage.floor.into()),
            film,
        })
    }

    pub fn view(&self) -> View {
        View::new(&self.camera, self.size)
    }

    pub fn style(&self) -> Style {
        let is_raster = self.engine == Engine::Raster;
        Style {
            shading: self.shading,
            wireframe: self.wireframe,
            shadows: self.shadows,
            footprint: self.view().footprint(),
            // The rasterizer shades most pixels once, however many samples they have.
            sample_width: if is_raster { 1.0 } else { (self.samples as f32).sqrt().recip().max(0.25) },
            has_rough_hits: is_raster,
        }
    }

    /// The scene's stars, if it has any and the pass shows them.
    pub fn sky<'a>(&self, scene: &'a Scene) -> Option<Sky<'a>> {
        Some(Sky {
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
            Pass::Colour | Pass::Albedo => (if self.transparent { 4 } else { 3 }, Encoding::Display),
            Pass::Depth => (1, Encoding::Depth),
            Pass::Normal => (3, Encoding::Normal),
            Pass::Mask => (1, Encoding::Display),
        }
    }
}

pub fn level(settings: &Settings) -> Result<Level> {
    let missing =
        || Error::settings(format!("this processor does not have the SIMD level {}", settings.simd));
    settings.simd.detect().ok_or_else(missing)
}

fn time(scene: &Scene, settings: &Settings) -> Result<Time> {
    let fps = settings.fps.or(scene.settings.fps).unwrap_or(Time::START.fps);
    if !limits::FPS.contains(&fps) {
        let (least, most) = limits::FPS.into_inner();
        return Err(Error::settings(format!("frames a second must be from {least} to {most}, not {fps}")));
    }
    Ok(Time { frame: settings.frame, fps })
}

fn camera(scene: &Scene, settings: &Settings, (width, height): (u32, u32)) -> Result<Camera> {
    let world = &scene.world;
    let own = world.camera.unwrap_or_else(|| Camera {
        target: world.rough_bounds().centre(),
        up: DVec3::Y,
        ..Camera::default()
    });
    let mut camera = Camera {
        eye: settings.eye.map_or(own.eye, DVec3::from),
        target: settings.target.map_or(own.target, DVec3::from),
        up: settings.up.map_or(own.up, DVec3::from),
        fov: settings.fov.unwrap_or(own.fov),
        aperture: settings.aperture.unwrap_or(own.aperture),
        is_ortho: settings.ortho.unwrap_or(own.is_ortho),
    };
    if world.camera.is_none() && settings.eye.is_none() {
        camera = camera.framing(world.rough_bounds(), f64::from(width) / f64::from(height));
    }
    camera.check().map_err(Error::settings)?;
    Ok(camera)
}
