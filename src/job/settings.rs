//! The choices that a caller makes for a render.

use std::time::Duration;

use crate::math::{DMat3, DVec3, SimdLevel};
use crate::picture::Environment;

/// How a 3D scene is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The rasterizer: the quickest, with no reflection or refraction. Model files use it by default.
    Raster,
    /// The ray tracer, with mirrors and glass. Scene files use it by default.
    Whitted,
    /// The path tracer, with light that bounces. It takes many samples.
    Path,
}

impl Engine {
    pub(crate) const ALL: [Self; 3] = [Self::Raster, Self::Whitted, Self::Path];
}

/// Its name on the command line.
impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Raster => "raster",
            Self::Whitted => "whitted",
            Self::Path => "path",
        })
    }
}

/// What does the drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The processor, which draws everything and gives the same bytes everywhere.
    #[default]
    Cpu,
    /// The first of the [`adapters`](crate::adapters), for 2D stages and for ray tracing classic materials.
    /// Anything else is an error.
    Gpu,
    /// A hardware GPU where it can serve, and otherwise the processor.
    Auto,
}

/// What each pixel records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// The lit picture.
    #[default]
    Colour,
    /// Distance along the view axis at the pixel's centre, 0 where empty.
    Depth,
    /// The unit normal at the pixel's centre, in the scene's axes and facing the camera; zero where empty.
    Normal,
    /// 1 where something covers the pixel's centre, 0 elsewhere.
    Mask,
    /// The surface's own colour, unlit.
    Albedo,
}

/// Which normals light a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// Those of its vertices, interpolated.
    #[default]
    Smooth,
    /// Those of its faces.
    Flat,
}

/// How to draw a scene. Whatever is not set comes from the scene's file.
///
/// Values are checked when they are used, so a wrong one is an error of the render.
///
/// ```
/// let settings = rushlight::Settings::default().size(640, 360).samples(16).eye([0.0, -8.0, 3.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) size: Option<(u32, u32)>,
    pub(crate) samples: Option<u32>,
    pub(crate) seed: u64,
    pub(crate) device: Device,
    pub(crate) threads: usize,
    pub(crate) simd: SimdLevel,
    pub(crate) pass: Pass,
    pub(crate) eye: Option<[f64; 3]>,
    pub(crate) target: Option<[f64; 3]>,
    pub(crate) up: Option<[f64; 3]>,
    pub(crate) fov: Option<f64>,
    pub(crate) aperture: Option<f64>,
    pub(crate) background: Option<[u8; 3]>,
    pub(crate) transparent: bool,
    pub(crate) shading: Option<Shading>,
    pub(crate) cull: Option<bool>,
    pub(crate) shadows: Option<bool>,
    pub(crate) engine: Option<Engine>,
    pub(crate) frame: Option<u64>,
    pub(crate) clip: Option<String>,
    pub(crate) turntable: Option<u32>,
    pub(crate) region: Option<[u32; 4]>,
    pub(crate) fps: Option<f64>,
    pub(crate) ortho: Option<bool>,
    pub(crate) wireframe: bool,
    pub(crate) rays: Option<u32>,
    pub(crate) azimuth: Option<f64>,
    pub(crate) elevation: Option<f64>,
    pub(crate) zoom: Option<f64>,
    pub(crate) camera: Option<usize>,
    pub(crate) intrinsics: Option<[f64; 4]>,
    pub(crate) environment: Option<Environment>,
    pub(crate) exposure: f64,
    pub(crate) colour: Option<[u8; 3]>,
    pub(crate) occlusion: bool,
    pub(crate) ground: bool,
    pub(crate) bounces: Option<u32>,
    pub(crate) time: Option<Duration>,
    pub(crate) noise: Option<f64>,
    pub(crate) denoise: bool,
}

impl Settings {
    /// The picture's size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Samples for each pixel. A single one lies at the pixel's centre.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples: Some(samples), ..self }
    }

    /// Lets the path tracer add samples for this long. Such a picture depends on the machine's speed.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Lets the path tracer add samples to each part of the picture until its noise is under this share of white.
    pub fn noise(self, level: f64) -> Self {
        Self { noise: Some(level), ..self }
    }

    /// Whether a path-traced picture is smoothed, keeping its edges and textures.
    pub fn denoise(self, denoise: bool) -> Self {
        Self { denoise, ..self }
    }

    /// Ends paths after this many bounces; 1 is direct light alone. By default there is no limit.
    pub fn bounces(self, bounces: u32) -> Self {
        Self { bounces: Some(bounces), ..self }
    }

    /// Chooses another pattern of samples.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What does the drawing. [`Report::adapter`](crate::Report::adapter) says what did.
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// How many threads to use; 0, the default, means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The instruction set to use.
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// What each pixel records.
    pub fn pass(self, pass: Pass) -> Self {
        Self { pass, ..self }
    }

    /// Where the camera is, in the file's own axes.
    pub fn eye(self, eye: [f64; 3]) -> Self {
        Self { eye: Some(eye), ..self }
    }

    /// The point that the camera looks at and focuses on.
    pub fn target(self, target: [f64; 3]) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The direction that is up in the picture.
    pub fn up(self, up: [f64; 3]) -> Self {
        Self { up: Some(up), ..self }
    }

    /// The vertical field of view, in degrees.
    pub fn fov(self, degrees: f64) -> Self {
        Self { fov: Some(degrees), ..self }
    }

    /// Where the camera stands around its target, in degrees to the right of the front: +z, or −y where z is up.
    pub fn azimuth(self, degrees: f64) -> Self {
        Self { azimuth: Some(degrees), ..self }
    }

    /// How far the camera stands above its target, in degrees.
    pub fn elevation(self, degrees: f64) -> Self {
        Self { elevation: Some(degrees), ..self }
    }

    /// Makes things this many times as large, by narrowing the view.
    pub fn zoom(self, factor: f64) -> Self {
        Self { zoom: Some(factor), ..self }
    }

    /// Uses one of a model file's own cameras, counted from 0.
    pub fn camera(self, number: usize) -> Self {
        Self { camera: Some(number), ..self }
    }

    /// OpenCV's fx, fy, cx and cy, in place of the field of view. Whole numbers are the centres of pixels.
    pub fn intrinsics(self, intrinsics: [f64; 4]) -> Self {
        Self { intrinsics: Some(intrinsics), ..self }
    }

    /// Sets the eye, target and up from OpenCV's [R | t], which takes the scene to a camera with x right, y down and z ahead.
    pub fn pose(self, rows: [[f64; 4]; 3]) -> Self {
        let to_scene = DMat3::from_cols_array_2d(&rows.map(|[x, y, z, _]| [x, y, z]));
        let shift = DVec3::from_array(rows.map(|row| row[3]));
        let eye =
            if to_scene.determinant() > 0.0 { -(to_scene.transpose().inverse() * shift) } else { DVec3::NAN };
        self.eye(eye.into()).target((eye + to_scene.z_axis).into()).up((-to_scene.y_axis).into())
    }

    /// The light that surrounds a 3D scene.
    pub fn environment(self, environment: Environment) -> Self {
        Self { environment: Some(environment), ..self }
    }

    /// Makes a 3D scene's light 2 to this power times as bright.
    pub fn exposure(self, stops: f64) -> Self {
        Self { exposure: stops, ..self }
    }

    /// Paints every surface of a 3D scene this colour, in place of its own and of its colour textures.
    pub fn colour(self, rgb: [u8; 3]) -> Self {
        Self { colour: Some(rgb), ..self }
    }

    /// Whether creases and corners get less of the surrounding light. It is ray traced.
    pub fn occlusion(self, occlusion: bool) -> Self {
        Self { occlusion, ..self }
    }

    /// Whether a soft shadow lies under the scene, on a ground that is otherwise unseen.
    pub fn ground(self, ground: bool) -> Self {
        Self { ground, ..self }
    }

    /// The lens's radius, for depth of field. It needs more than one sample.
    pub fn aperture(self, radius: f64) -> Self {
        Self { aperture: Some(radius), ..self }
    }

    /// The colour where nothing is hit. These very bytes come out.
    pub fn background(self, rgb: [u8; 3]) -> Self {
        Self { background: Some(rgb), ..self }
    }

    /// Leaves the background out and adds an alpha channel. Mirrors and glass still show its colour.
    pub fn transparent(self, transparent: bool) -> Self {
        Self { transparent, ..self }
    }

    /// Which normals light meshes.
    pub fn shading(self, shading: Shading) -> Self {
        Self { shading: Some(shading), ..self }
    }

    /// Whether the camera looks through back faces.
    pub fn cull(self, cull: bool) -> Self {
        Self { cull: Some(cull), ..self }
    }

    /// Whether things cast shadows.
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows: Some(shadows), ..self }
    }

    /// How a 3D scene is drawn.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Which frame of a moving scene to draw, counted from 0. Without a frame or a clip, a glTF model is at rest.
    pub fn frame(self, frame: u64) -> Self {
        Self { frame: Some(frame), ..self }
    }

    /// Which of the [`Scene::clips`](crate::Scene::clips) plays, by name or number. By default it is the first, and none on a turntable.
    pub fn clip(self, name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..self }
    }

    /// Takes the camera once around its target in this many frames.
    pub fn turntable(self, frames: u32) -> Self {
        Self { turntable: Some(frames), ..self }
    }

    /// Draws only these pixels of the picture, counted from its top left. [`Picture::merge`](crate::Picture::merge) joins such parts.
    pub fn region(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { region: Some([x, y, width, height]), ..self }
    }

    /// How many frames make a second.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Whether the projection is orthographic, so that distance does not change a thing's size.
    pub fn ortho(self, ortho: bool) -> Self {
        Self { ortho: Some(ortho), ..self }
    }

    /// Whether the edges of triangles are drawn.
    pub fn wireframe(self, wireframe: bool) -> Self {
        Self { wireframe, ..self }
    }

    /// Draws a 2D stage as a diagram of this many rays from each light, or lit if it is 0.
    pub fn rays(self, rays: u32) -> Self {
        Self { rays: Some(rays), ..self }
    }
}
