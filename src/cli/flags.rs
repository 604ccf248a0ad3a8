//! The flags that choose how a scene is drawn. This file has their help; `settings` reads their values.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{BoolValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::error::{Error, Result};
use crate::math::SimdLevel;
use crate::picture::{ColourMap, Environment, Lens, ToneMap};
use crate::settings::{
    Axes, CONFLICTS, Choice, Device, Engine, OptionValue, Pass, PointShape, Quality, Settings, Shading,
};

/// The flags that `render` and `view` share, under their headings.
#[rustfmt::skip]
fn sections() -> [(&'static str, Vec<Arg>); 8] {
    [
        ("Picture", vec![
            choice::<Quality>("quality", "QUALITY", "Pick the engine, samples, occlusion and denoising together"),
            choice::<Engine>("engine", "ENGINE", "How to draw a 3D scene [default: whitted for scene files, raster for model files]"),
            value("size", "WxH", "The picture's size in pixels, such as 1920x1080"),
            value("samples", "N", "Samples for each pixel; one lies at the pixel's centre"),
            value("seed", "N", "Chooses another pattern of samples [default: 0]"),
            choice::<Pass>("pass", "PASS,...", "What each pixel records; `render` takes several [default: colour]").value_delimiter(','),
            value("background", "RRGGBB|transparent", "The colour where nothing is hit"),
            switch("glass_alpha", "Over a transparent background, give glass an alpha by what it lets through").long("glass-alpha"),
            choice::<Shading>("shading", "SHADING", "Light meshes by their faces' normals or their vertices'"),
            on_or_off("cull", "CULL", "Let the camera look through back faces"),
            on_or_off("shadows", "SHADOWS", "Cast shadows"),
            on_or_off("reflections", "REFLECTIONS", "Let mirrors show other things [default: off only in the rasterizer]"),
            switch("wireframe", "Draw the edges of triangles"),
            value("rays", "N", "Draw a 2D stage as a diagram of this many rays from each light; 0 draws it lit"),
        ]),
        ("Data", vec![
            choice::<Axes>("axes", "AXES", "The axes of normals and positions [default: scene]"),
            value("alpha_cutoff", "OPACITY", "Data passes look through what is less opaque [default: 0.5]").long("alpha-cutoff"),
            value("depth_unit", "LENGTH", "Write depth PNGs in 16 bits, in steps of this length, such as 0.001").long("depth-unit"),
            switch("z_channel", "Write depth EXRs as one channel called Z").long("z-channel"),
        ]),
        ("Light", vec![
            flag("environment", "FILE", "The light around the scene: a panorama, `studio`, `studio-soft`, `studio-dark`, `sky:ELEVATION,AZIMUTH` or `none`")
                .value_parser(clap::value_parser!(PathBuf)),
            value("environment_rotation", "DEG", "Turn the environment, counter-clockwise as seen from above").long("environment-rotation"),
            choice::<ToneMap>("tone", "TONE", "How bright light is shown [default: neutral]"),
            value("variant", "NAME", "Show one of a glTF model's material variants"),
            value("exposure", "EV", "Brighten by this many stops [default: 0]"),
            switch("occlusion", "Darken creases and corners; undone by --no-occlusion"),
            negation("no_occlusion", "no-occlusion"),
            switch("ground", "Lay a soft shadow under the model"),
            value("ground_strength", "K", "A factor on that shadow, from 0 to 2 [default: 1]").long("ground-strength"),
            value("ground_reflection", "K", "How much the ground mirrors, from 0 to 1 [default: 0]").long("ground-reflection"),
            value("colour", "RRGGBB", "Paint every surface this colour").alias("color"),
        ]),
        ("Points, values and edges", vec![
            value("point_size", "SIZE", "The width of points: pixels, or the scene's units as in 0.05u").long("point-size"),
            choice::<PointShape>("point_shape", "SHAPE", "What points are drawn as [default: square]").long("point-shape"),
            switch("eye_dome", "Darken what lies just behind its neighbours, to give a cloud a shape; undone by --no-eye-dome").long("eye-dome"),
            negation("no_eye_dome", "no-eye-dome"),
            value("colour_by", "VALUE", "Colour by height, x, y, z, or a value that `info` lists, such as intensity or class").long("colour-by").alias("color-by"),
            choice::<ColourMap>("colour_map", "MAP", "The colours of those values [default: viridis]").long("colour-map").alias("color-map"),
            vector("colour_range", "LOW,HIGH", "The values at the map's ends [default: the least and the greatest]").long("colour-range").alias("color-range"),
            switch("colour_bar", "Show which value each colour stands for").long("colour-bar").alias("color-bar"),
            switch("edges", "Draw the creases, borders and outlines of meshes"),
            value("edge_colour", "RRGGBB", "Their colour [default: nearly black]").long("edge-colour").alias("edge-color"),
            value("edge_width", "PIXELS", "Their width [default: 1.5, or more in a large picture]").long("edge-width"),
            value("edge_angle", "DEG", "Faces that meet at more than this make a crease [default: 30]").long("edge-angle"),
        ]),
        ("Path tracing", vec![
            value("time", "SECONDS", "Add samples for this long"),
            value("noise", "LEVEL", "Add samples wherever the noise is above this fraction of white, such as 0.01"),
            switch("denoise", "Remove the noise, keeping edges and textures; undone by --no-denoise"),
            negation("no_denoise", "no-denoise"),
            value("clamp", "WHITES", "Limit one path's indirect light, against fireflies; 0 is no limit"),
            switch("regularise", "Blur caustics, against fireflies; undone by --no-regularise").alias("regularize"),
            negation("no_regularise", "no-regularise").alias("no-regularize"),
            value("bounces", "N", "End paths after this many bounces [default: no limit]"),
        ]),
        ("Motion", vec![
            value("frame", "N", "Which frame of a moving scene to draw, counted from 0"),
            value("turntable", "N", "Go once around the model in this many frames"),
            switch("still_lights", "Keep the lights still while the turntable turns the model").long("still-lights"),
            value("clip", "NAME", "Which glTF animation plays, by name or number [default: the first]"),
            value("fps", "N", "How many frames make a second [default: 30, or 40 for a starfield alone]"),
        ]),
        ("Camera", vec![
            vector("eye", "X,Y,Z", "Where the camera is, in the file's own axes"),
            vector("target", "X,Y,Z", "The point to look at and focus on"),
            vector("up", "y|z|X,Y,Z", "The direction that is up in the picture"),
            value("fov", "DEG", "The vertical field of view"),
            value("aperture", "R", "The lens's radius, for depth of field; it needs more than one sample"),
            value("azimuth", "DEG", "Stand this far to the right of the front [default: 30 for a model]"),
            value("elevation", "DEG", "Stand this far above the target [default: 22 for a model]"),
            value("zoom", "K", "Make things this many times as large"),
            value("camera", "N", "Use one of the model file's cameras, counted from 0"),
            value("intrinsics", "FX,FY,CX,CY", "A calibrated camera, as in OpenCV"),
            vector("pose", "NUMBERS", "OpenCV's matrix [R | t] from the scene to the camera: 12 numbers, row by row"),
            switch("ortho", "Use an orthographic projection"),
            choice::<Lens>("lens", "LENS", "The kind of projection [default: pinhole]"),
            vector("distortion", "K1,K2,...", "OpenCV's coefficients of distortion for that lens"),
            value("near", "DEPTH", "Leave out what is nearer than this"),
            value("far", "DEPTH", "Leave out what is farther than this"),
        ]),
        ("Machine", vec![
            choice::<Device>("device", "DEVICE", "What does the drawing [default: cpu]"),
            value("threads", "N", "How many threads to use [default: one for each core]"),
            value("timeout", "SECONDS", "Give up on an input after this long, reading included"),
            value("max_memory", "SIZE", "Refuse an input that needs more, such as 500MiB [default: all that the process can get]")
                .long("max-memory"),
            choice::<SimdLevel>("simd", "LEVEL", "The instruction set to use; all give the same pixels [default: best]"),
        ]),
    ]
}

/// The flag that `render` has and `view` has not. [`Flags`] collects it with the others.
pub fn region() -> Arg {
    value("region", "X,Y,W,H", "Draw only these pixels, as a part for `rushlight merge`")
        .help_heading("Picture")
}

fn flag(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).help(help)
}

/// The value is checked while parsing, so that clap's error names the flag.
fn value(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    let checked = move |text: &str| {
        let value = OptionValue::Text(text.into());
        Settings::default().set(name, &value).map(|()| value)
    };
    flag(name, value_name, help).allow_negative_numbers(true).value_parser(checked)
}

fn vector(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    value(name, value_name, help).allow_hyphen_values(true)
}

fn choice<T: Choice>(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    let shown = T::NAMES.iter().map(|&(name, _)| PossibleValue::new(name));
    let hidden = T::ALIASES.iter().map(|&(name, _)| PossibleValue::new(name).hide(true));
    one_of(flag(name, value_name, help), PossibleValuesParser::new(shown.chain(hidden)))
}

fn on_or_off(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    one_of(flag(name, value_name, help), PossibleValuesParser::new(["on", "off"]))
}

fn one_of(flag: Arg, names: PossibleValuesParser) -> Arg {
    flag.ignore_case(true).value_parser(names.map(OptionValue::Text))
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    let parser = BoolValueParser::new().map(OptionValue::Bool);
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue).value_parser(parser)
}

/// Turns off a switch that the quality or the file has turned on. The switch's own help names it.
fn negation(id: &'static str, long: &'static str) -> Arg {
    let parser = BoolValueParser::new().map(|is_given| OptionValue::Bool(!is_given));
    Arg::new(id)
        .long(long)
        .hide(true)
        .action(ArgAction::SetTrue)
        .value_parser(parser)
        .overrides_with(option_of(id))
}

/// The name of the option that the flag with this id sets.
fn option_of(id: &str) -> &str {
    id.strip_prefix("no_").unwrap_or(id)
}

/// The options that a command line gives.
#[derive(Debug)]
pub struct Flags {
    /// Each option's name and value, but for the environment.
    pub options: Vec<(String, OptionValue)>,
    /// A file, or the name of one that is built in.
    pub environment: Option<PathBuf>,
    /// All that `--pass` names. The first is among the options too.
    passes: Vec<Pass>,
}

impl Flags {
    /// Reads those flags of `rushlight render` that choose how a picture is drawn.
    pub fn parse(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        let command =
            Command::new("rushlight").no_binary_name(true).disable_help_flag(true).args_override_self(true);
        let matches =
            Self::augment_args(command).arg(region()).try_get_matches_from(flags.into_iter().map(Into::into));
        let flags = matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|error| {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Error::settings(cause.split_whitespace().collect::<Vec<_>>().join(" "))
        })?;
        flags.check_one_pass().map(|()| flags)
    }

    fn check_one_pass(&self) -> Result<()> {
        match self.passes.len() {
            0 | 1 => Ok(()),
            _ => Err(Error::settings("only `rushlight render` takes several passes")),
        }
    }

    pub(super) fn settings(&self, default_device: Device) -> Result<Settings> {
        self.check_one_pass()?;
        self.settings_and_passes(default_device).map(|(settings, _)| settings)
    }

    pub(super) fn settings_and_passes(&self, default_device: Device) -> Result<(Settings, Vec<Pass>)> {
        let device = ("device", OptionValue::Text(default_device.name().into()));
        let given = self.options.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let settings = Settings::from_options([device].into_iter().chain(given))?;
        let open = |name: &PathBuf| {
            Environment::named(name.as_os_str().as_encoded_bytes()).unwrap_or_else(|| {
                match name.extension().is_none() && !name.exists() {
                    true => Err(Error::settings(format!(
                        "the environment {} is neither a file nor one of {}",
                        name.display(),
                        Environment::NAMES
                    ))),
                    false => Environment::open_limited(name, settings.quota),
                }
            })
        };
        let environment = self.environment.as_ref().map(open).transpose()?;
        Ok((Settings { environment, ..settings }, self.passes.clone()))
    }
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        let flags = sections().into_iter().flat_map(|(heading, flags)| {
            flags.into_iter().map(move |flag| {
                let rivals =
                    CONFLICTS.iter().filter(|[one, _]| flag.get_id() == one).map(|&[_, other]| other);
                let rivals: Vec<_> = rivals.collect();
                flag.help_heading(heading).conflicts_with_all(rivals)
            })
        });
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        // The command's other arguments have values of other types. A switch that is absent has a default.
        let option = |name: &str| {
            let value = matches.try_get_one::<OptionValue>(name).ok()??;
            (matches.value_source(name) == Some(ValueSource::CommandLine))
                .then(|| (option_of(name).to_owned(), value.clone()))
        };
        let options = matches.ids().filter_map(|id| option(id.as_str())).collect();
        let names = matches.get_many::<OptionValue>("pass").into_iter().flatten();
        let passes = names.filter_map(|name| Pass::named(name.text()?)).collect();
        Ok(Self { options, passes, environment: matches.get_one("environment").cloned() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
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
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Self> {
        Flags::parse(flags)?.settings(Device::Cpu)
    }
}
