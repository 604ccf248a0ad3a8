//! The flags that choose how a scene is drawn.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::error::{self, Error};
use crate::job::{Device, Engine, Pass, Settings, Shading};
use crate::limits;
use crate::math::SimdLevel;
use crate::picture::{Environment, colour};

const ENGINES: &[(&str, Engine)] =
    &[("raster", Engine::Raster), ("whitted", Engine::Whitted), ("path", Engine::Path)];
const DEVICES: &[(&str, Device)] = &[("cpu", Device::Cpu), ("gpu", Device::Gpu), ("auto", Device::Auto)];
const PASSES: &[(&str, Pass)] = &[
    ("colour", Pass::Colour),
    ("depth", Pass::Depth),
    ("normal", Pass::Normal),
    ("mask", Pass::Mask),
    ("albedo", Pass::Albedo),
];
const LEVELS: &[(&str, SimdLevel)] = &[
    ("best", SimdLevel::Best),
    ("baseline", SimdLevel::Baseline),
    ("sse4.2", SimdLevel::Sse42),
    ("avx2", SimdLevel::Avx2),
    ("avx512", SimdLevel::Avx512),
];
const SHADINGS: &[(&str, Shading)] = &[("flat", Shading::Flat), ("smooth", Shading::Smooth)];
const SWITCH: &[(&str, bool)] = &[("on", true), ("off", false)];

#[derive(clap::Args)]
pub struct Flags {
    /// How to draw a 3D scene [default: whitted for scene files, raster for model files]
    #[arg(long, value_parser = choice(ENGINES), ignore_case = true, help_heading = "Picture")]
    engine: Option<Engine>,
    /// The picture's size in pixels, such as 1920x1080
    #[arg(long, value_name = "WxH", value_parser = size, help_heading = "Picture")]
    size: Option<(u32, u32)>,
    /// Samples for each pixel; one lies at the pixel's centre
    #[arg(long, value_name = "N", help_heading = "Picture")]
    samples: Option<u32>,
    /// Chooses another pattern of samples
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Picture")]
    seed: u64,
    /// What each pixel records
    #[arg(long, value_parser = choice(PASSES), ignore_case = true, default_value = "colour", help_heading = "Picture")]
    pass: Pass,
    /// The colour where nothing is hit
    #[arg(long, value_name = "RRGGBB|transparent", value_parser = background, help_heading = "Picture")]
    background: Option<Background>,
    /// Light meshes by their faces' normals or their vertices'
    #[arg(long, value_parser = choice(SHADINGS), ignore_case = true, help_heading = "Picture")]
    shading: Option<Shading>,
    /// Let the camera look through back faces
    #[arg(long, value_parser = choice(SWITCH), ignore_case = true, help_heading = "Picture")]
    cull: Option<bool>,
    /// Cast shadows
    #[arg(long, value_parser = choice(SWITCH), ignore_case = true, help_heading = "Picture")]
    shadows: Option<bool>,
    /// Draw the edges of triangles
    #[arg(long, help_heading = "Picture")]
    wireframe: bool,
    /// Draw a 2D stage as a diagram of this many rays from each light; 0 draws it lit
    #[arg(long, value_name = "N", help_heading = "Picture")]
    rays: Option<u32>,

    /// The light around the scene: a panorama in HDR, EXR or another format, `studio` or `none`
    #[arg(long, value_name = "FILE", help_heading = "Light")]
    environment: Option<PathBuf>,
    /// Brighten by this many stops
    #[arg(
        long,
        value_name = "EV",
        default_value_t = 0.0,
        allow_negative_numbers = true,
        help_heading = "Light"
    )]
    exposure: f64,
    /// Darken creases and corners
    #[arg(long, help_heading = "Light")]
    occlusion: bool,
    /// Lay a soft shadow under the model
    #[arg(long, help_heading = "Light")]
    ground: bool,
    /// Paint every surface this colour
    #[arg(long, alias = "color", value_name = "RRGGBB", value_parser = rgb, help_heading = "Light")]
    colour: Option<[u8; 3]>,

    /// Add samples for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Path tracing")]
    time: Option<Duration>,
    /// Add samples wherever the noise is above this share of white, such as 0.01
    #[arg(long, value_name = "LEVEL", help_heading = "Path tracing")]
    noise: Option<f64>,
    /// Smooth the noise away, keeping edges and textures
    #[arg(long, help_heading = "Path tracing")]
    denoise: bool,
    /// End paths after this many bounces [default: no limit]
    #[arg(long, value_name = "N", help_heading = "Path tracing")]
    bounces: Option<u32>,

    /// Which frame of a moving scene to draw, counted from 0
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Motion")]
    frame: Option<u64>,
    /// Go once around the model in this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Motion")]
    turntable: Option<u32>,
    /// Which glTF animation plays, by name or number [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "Motion")]
    clip: Option<String>,
    /// How many frames make a second [default: 30, or 40 for a starfield alone]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Motion")]
    fps: Option<f64>,

    /// Where the camera is, in the file's own axes
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = "Camera")]
    eye: Option<[f64; 3]>,
    /// The point to look at and focus on
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = "Camera")]
    target: Option<[f64; 3]>,
    /// The direction that is up in the picture
    #[arg(long, value_name = "y|z|X,Y,Z", value_parser = up, allow_hyphen_values = true, help_heading = "Camera")]
    up: Option<[f64; 3]>,
    /// The vertical field of view
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, help_heading = "Camera")]
    fov: Option<f64>,
    /// The lens's radius, for depth of field; it needs more than one sample
    #[arg(long, value_name = "R", allow_negative_numbers = true, help_heading = "Camera")]
    aperture: Option<f64>,
    /// Stand this far to the right of the front [default: 30 for a model]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, help_heading = "Camera")]
    azimuth: Option<f64>,
    /// Stand this far above the target [default: 22 for a model]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, help_heading = "Camera")]
    elevation: Option<f64>,
    /// Make things this many times as large
    #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = "Camera")]
    zoom: Option<f64>,
    /// Use one of the model file's cameras, counted from 0
    #[arg(long, value_name = "N", help_heading = "Camera")]
    camera: Option<usize>,
    /// A calibrated camera, as in OpenCV
    #[arg(long, value_name = "FX,FY,CX,CY", value_parser = numbers::<f64, 4>, conflicts_with = "fov", help_heading = "Camera")]
    intrinsics: Option<[f64; 4]>,
    /// OpenCV's matrix [R | t] from the scene to the camera: 12 numbers, row by row
    #[arg(long, value_name = "NUMBERS", value_parser = pose, allow_hyphen_values = true, conflicts_with_all = ["eye", "target", "up"], help_heading = "Camera")]
    pose: Option<[[f64; 4]; 3]>,
    /// Use an orthographic projection
    #[arg(long, help_heading = "Camera")]
    ortho: bool,

    /// What does the drawing [default: cpu for render, auto for view]
    #[arg(long, value_parser = choice(DEVICES), ignore_case = true, help_heading = "Machine")]
    device: Option<Device>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Machine")]
    threads: Option<usize>,
    /// The instruction set to use; all give the same pixels
    #[arg(long, value_name = "LEVEL", value_parser = choice(LEVELS), ignore_case = true, default_value = "best", help_heading = "Machine")]
    simd: SimdLevel,
}

#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true, about = None, long_about = None)]
struct Alone {
    #[command(flatten)]
    flags: PictureFlags,
}

#[derive(clap::Args)]
pub struct PictureFlags {
    /// Draw only these pixels, as a part for `rushlight merge`
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::<u32, 4>, help_heading = "Picture")]
    region: Option<[u32; 4]>,
    #[command(flatten)]
    flags: Flags,
}

impl PictureFlags {
    pub fn settings(&self) -> error::Result<Settings> {
        Ok(Settings { region: self.region, ..self.flags.settings(Device::Cpu)? })
    }
}

impl Settings {
    /// The settings that these flags of `rushlight render` stand for. It needs the feature `cli` or `commands`.
    ///
    /// ```
    /// use rushlight::Settings;
    ///
    /// assert_eq!(Settings::from_flags(["--size", "64x48", "--seed=3"])?, Settings::default().size(64, 48).seed(3));
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<OsString>>) -> error::Result<Self> {
        let parsed =
            <Alone as clap::Parser>::try_parse_from(flags.into_iter().map(Into::into)).map_err(|refusal| {
                let text = refusal.to_string();
                let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
                Error::settings(cause.split_whitespace().collect::<Vec<_>>().join(" "))
            });
        parsed?.flags.settings()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Background {
    Colour([u8; 3]),
    Transparent,
}

impl Flags {
    pub fn settings(&self, usual_device: Device) -> error::Result<Settings> {
        let environment = |name: &PathBuf| {
            Environment::named(name.as_os_str().as_encoded_bytes())
                .map_or_else(|| Environment::open(name), Ok)
        };
        let settings = Settings {
            size: self.size,
            samples: self.samples,
            seed: self.seed,
            device: self.device.unwrap_or(usual_device),
            threads: self.threads.unwrap_or(0),
            simd: self.simd,
            pass: self.pass,
            eye: self.eye,
            target: self.target,
            up: self.up,
            fov: self.fov,
            aperture: self.aperture,
            background: if let Some(Background::Colour(rgb)) = self.background { Some(rgb) } else { None },
            transparent: self.background == Some(Background::Transparent),
            shading: self.shading,
            cull: self.cull,
            shadows: self.shadows,
            engine: self.engine,
            frame: self.frame,
            turntable: self.turntable,
            clip: self.clip.clone(),
            region: None,
            fps: self.fps,
            ortho: self.ortho.then_some(true),
            wireframe: self.wireframe,
            rays: self.rays,
            azimuth: self.azimuth,
            elevation: self.elevation,
            zoom: self.zoom,
            camera: self.camera,
            intrinsics: self.intrinsics,
            environment: self.environment.as_ref().map(environment).transpose()?,
            exposure: self.exposure,
            colour: self.colour,
            occlusion: self.occlusion,
            ground: self.ground,
            time: self.time,
            noise: self.noise,
            denoise: self.denoise,
            bounces: self.bounces,
        };
        Ok(self.pose.into_iter().fold(settings, Settings::pose))
    }
}

fn choice<T: Copy + Send + Sync>(options: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let values = options
        .iter()
        .map(|&(name, _)| PossibleValue::new(name).aliases((name == "colour").then_some("color")));
    PossibleValuesParser::new(values.clone()).map(move |given| {
        options[values.clone().position(|value| value.matches(&given, true)).expect("clap has matched it")].1
    })
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse::<u128>().ok().map(|side| u32::try_from(side).map_err(drop));
    match text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height))) {
        Some((Ok(width), Ok(height))) => limits::check_picture_size(width, height).map(|()| (width, height)),
        Some(_) => Err("the size is far too large".into()),
        None => Err("expected a width and a height, such as 1920x1080".into()),
    }
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let numbers: Option<Vec<T>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {N} numbers with commas between"))
}

fn point(text: &str) -> Result<[f64; 3], String> {
    numbers(text).map_err(|_| "expected three numbers with commas between, such as 0,-4.5,2".into())
}

/// A fourth row is allowed, since poses are often kept as 4×4 matrices.
fn pose(text: &str) -> Result<[[f64; 4]; 3], String> {
    let all = numbers::<f64, 16>(text).map(Vec::from).or_else(|_| numbers::<f64, 12>(text).map(Vec::from))?;
    Ok(std::array::from_fn(|row| all.as_chunks().0[row]))
}

fn up(text: &str) -> Result<[f64; 3], String> {
    let (sign, axis) = text.strip_prefix('-').map_or((1.0, text), |axis| (-1.0, axis));
    match axis {
        "x" | "X" => Ok([sign, 0.0, 0.0]),
        "y" | "Y" => Ok([0.0, sign, 0.0]),
        "z" | "Z" => Ok([0.0, 0.0, sign]),
        _ => point(text).map_err(|_| "expected y, z, or three numbers such as 0,1,0".into()),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "expected a number of seconds, such as 30".into())
}

fn rgb(text: &str) -> Result<[u8; 3], String> {
    colour::parse_hex(text.as_bytes()).ok_or_else(|| "expected six hexadecimal digits, such as D04020".into())
}

fn background(text: &str) -> Result<Background, String> {
    if text.eq_ignore_ascii_case("transparent") {
        return Ok(Background::Transparent);
    }
    let rgb = colour::parse_hex(text.as_bytes()).map(Background::Colour);
    rgb.ok_or_else(|| "expected six hexadecimal digits, such as 202830, or `transparent`".into())
}
