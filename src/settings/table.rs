//! The table of options. A row makes a field of [`Settings`], its builder method and its setter by name, and
//! decides when the option is reported as unused and whether it is part of a region's hash.

use std::time::Duration;

use super::choices::{Axes, Device, Engine, Pass, PointShape, Shading};
use super::option_type::{self, OptionType, Parsed};
use super::point_size::PointSize;
use super::quality::Quality;
use super::value::OptionValue;
use crate::budget::Quota;
use crate::error::{Error, Result};
use crate::math::{DMat3, DVec3, Matrix, SimdLevel, digest};
use crate::picture::{Camera, ColourMap, Environment, Lens, ToneMap};

/// Where an option applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Any,
    /// 3D scenes, in every engine.
    World,
    /// 3D scenes, unless a [`Camera`] is given.
    Camera,
    /// 3D scenes, whose camera can go around its target.
    Orbit,
    PathTracer,
    /// 2D stages.
    Stage,
}

/// What an option does to the whole picture. Regions that differ only in options that keep its pixels can be merged.
#[derive(PartialEq)]
enum Effect {
    ChangesPixels,
    SamePixels,
}

struct Row {
    name: &'static str,
    scope: Scope,
    effect: Effect,
    is_default: fn(&Settings) -> bool,
    /// Whether it is set to ask for nothing, which every scene can honour.
    is_off: fn(&Settings) -> bool,
    set: fn(&mut Settings, &OptionValue) -> Parsed<()>,
    encode: fn(&Settings, &mut Vec<u8>),
}

/// A row is `name(parameter: Type): FieldType, Scope, Effect;`. Without a parameter it makes no builder method.
/// It may end in `off VALUE` for [`Row::is_off`], or in `read FUNCTION` to replace its type's [`OptionType::read`].
macro_rules! options {
    ($(#[$attribute:meta])* pub struct Settings {$(
        $(#[$doc:meta])*
        $name:ident $(($($parameter:tt)*))?: $type:ty, $scope:ident, $effect:ident $(, off $off:expr)? $(, read $read:path)?;
    )*}) => {
        $(#[$attribute])*
        pub struct Settings {
            $(pub(crate) $name: $type,)*
        }

        impl Settings {
            $(options!(@builder $(#[$doc])* $name $(($($parameter)*))?);)*
        }

        const ROWS: &[Row] = &[$(Row {
            name: stringify!($name),
            scope: Scope::$scope,
            effect: Effect::$effect,
            is_default: |settings| settings.$name == <$type>::default(),
            is_off: |_settings| false $(|| _settings.$name == $off)?,
            set: |settings, value| options!(@reader $($read)?)(value).map(|value| settings.$name = value),
            encode: |settings, bytes| settings.$name.encode(bytes),
        },)*];
    };
    (@builder $name:ident) => {};
    (@builder $(#[$doc:meta])* $name:ident($parameter:ident: $type:ty)) => {
        $(#[$doc])*
        pub fn $name(self, $parameter: $type) -> Self {
            Self { $name: $parameter.into(), ..self }
        }
    };
    (@reader) => { OptionType::read };
    (@reader $read:path) => { $read };
}

options! {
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
        // The picture.

        size: Option<(u32, u32)>, Any, ChangesPixels;
        /// Samples for each pixel. A single one lies at the pixel's centre.
        samples(samples: u32): Option<u32>, Any, ChangesPixels;
        /// Chooses another pattern of samples.
        seed(seed: u64): u64, Any, ChangesPixels;
        /// What each pixel records.
        pass(pass: Pass): Pass, Any, ChangesPixels;
        /// The colour where nothing is hit. These very bytes come out.
        background(rgb: [u8; 3]): Option<[u8; 3]>, Any, ChangesPixels;
        /// Leaves the background out and adds an alpha channel. Mirrors and glass still show its colour.
        transparent(transparent: bool): bool, Any, ChangesPixels;
        /// Over a transparent background, gives glass an alpha by what it lets through.
        glass_alpha(glass_alpha: bool): bool, World, ChangesPixels;
        /// Whether things cast shadows.
        shadows(shadows: bool): Option<bool>, Any, ChangesPixels;
        /// Whether mirrors show other things. By default only the rasterizer leaves them out.
        reflections(reflections: bool): Option<bool>, World, ChangesPixels;
        region: Option<[u32; 4]>, Any, SamePixels;

        // The passes that hold data.

        /// The axes of normals and positions.
        axes(axes: Axes): Axes, World, ChangesPixels;
        /// Data passes and ray queries look through surfaces that are less opaque than this. By default it is 0.5 for
        /// the passes, and 0 for a [`RayCaster`](crate::RayCaster), which then meets every surface.
        alpha_cutoff(opacity: f64): Option<f64>, World, ChangesPixels;
        /// Makes a PNG file of depths hold 16 bits, in steps of this length: 0.001 gives millimetres of a scene in metres.
        depth_unit(length: f64): Option<f64>, World, SamePixels;
        /// Makes an EXR file of depths hold one channel called `Z`, in place of R, G and B.
        z_channel(z_channel: bool): bool, World, SamePixels;

        // What draws it.

        /// Picks the engine, the samples, occlusion and denoising together. Any of those that is set takes precedence.
        quality(quality: Quality): Option<Quality>, World, ChangesPixels;
        /// How a 3D scene is drawn.
        engine(engine: Engine): Option<Engine>, World, ChangesPixels;
        /// What does the drawing. [`Report::adapter`](crate::Report::adapter) says what did.
        device(device: Device): Device, Any, SamePixels;
        /// How many threads to use; 0, the default, means one for each core.
        threads(threads: usize): usize, Any, SamePixels;
        /// The time and the memory that a render may take. By name, its parts are `timeout` and `max_memory`.
        quota(quota: Quota): Quota, Any, SamePixels;
        /// The instruction set to use.
        simd(simd: SimdLevel): SimdLevel, Any, SamePixels;
        /// Draws a 2D stage as a diagram of this many rays from each light, or lit if it is 0.
        rays(rays: u32): Option<u32>, Stage, ChangesPixels, off Some(0);

        // The camera.

        /// Where the camera is, in the file's own axes.
        eye(eye: [f64; 3]): Option<[f64; 3]>, Camera, ChangesPixels;
        /// The point that the camera looks at and focuses on.
        target(target: [f64; 3]): Option<[f64; 3]>, Camera, ChangesPixels;
        /// The direction that is up in the picture.
        up(up: [f64; 3]): Option<[f64; 3]>, World, ChangesPixels, read option_type::direction;
        /// The vertical field of view, in degrees.
        fov(degrees: f64): Option<f64>, Camera, ChangesPixels;
        /// Makes things this many times as large, by narrowing the view.
        zoom(factor: f64): Option<f64>, Camera, ChangesPixels;
        /// The lens's radius, for depth of field. It needs more than one sample.
        aperture(radius: f64): Option<f64>, Camera, ChangesPixels;
        /// OpenCV's fx, fy, cx and cy, in place of the field of view. Whole numbers are the centres of pixels.
        intrinsics(intrinsics: [f64; 4]): Option<[f64; 4]>, Camera, ChangesPixels;
        /// Whether the projection is orthographic, so that distance does not change a thing's size.
        ortho(ortho: bool): Option<bool>, Camera, ChangesPixels, off Some(false);
        /// The kind of projection. A fisheye's field of view may be up to 360 degrees.
        lens(lens: Lens): Option<Lens>, Camera, ChangesPixels;
        /// OpenCV's coefficients for that [`Lens`].
        distortion(coefficients: &[f64]): Vec<f64>, Camera, ChangesPixels;
        /// Leaves out what is nearer than this.
        near(depth: f64): Option<f64>, Camera, ChangesPixels;
        /// Leaves out what is farther than this.
        far(depth: f64): Option<f64>, Camera, ChangesPixels;
        // It is kept only to be checked: the eye, the target and the up stand for it.
        pose: Option<Matrix>, Any, SamePixels;
        /// Takes the picture with this camera, in place of the size and of every other setting of the camera.
        seen_by(camera: Camera): Option<Camera>, World, ChangesPixels;
        /// Uses one of a model file's own cameras, counted from 0.
        camera(number: usize): Option<usize>, Any, ChangesPixels;
        /// Where the camera stands around its target, in degrees to the right of the front: +z, or −y where z is up.
        azimuth(degrees: f64): Option<f64>, Orbit, ChangesPixels;
        /// How far the camera stands above its target, in degrees.
        elevation(degrees: f64): Option<f64>, Orbit, ChangesPixels;

        // Surfaces and light.

        /// Which normals light meshes.
        shading(shading: Shading): Option<Shading>, World, ChangesPixels;
        /// Whether the camera looks through back faces.
        cull(cull: bool): Option<bool>, World, ChangesPixels;
        /// Whether the edges of triangles are drawn.
        wireframe(wireframe: bool): bool, World, ChangesPixels;
        /// The light that surrounds a 3D scene.
        environment(environment: Environment): Option<Environment>, World, ChangesPixels;
        /// Turns the environment about the up direction, counter-clockwise as seen from above.
        environment_rotation(degrees: f64): f64, World, ChangesPixels;
        /// How bright light is shown. By default it is PBR Neutral, or linear if every material is unlit.
        tone(tone: ToneMap): Option<ToneMap>, World, ChangesPixels;
        variant: Option<String>, World, ChangesPixels;
        /// Makes a 3D scene's light 2 to this power times as bright.
        exposure(stops: f64): f64, World, ChangesPixels;
        /// Paints every surface of a 3D scene this colour, in place of its own and of its colour textures.
        colour(rgb: [u8; 3]): Option<[u8; 3]>, World, ChangesPixels;
        /// Whether creases and corners get less of the surrounding light. It is ray traced.
        occlusion(occlusion: bool): Option<bool>, World, ChangesPixels, off Some(false);
        /// Whether a soft shadow lies under the scene, on a ground that is otherwise unseen.
        ground(ground: bool): bool, World, ChangesPixels;
        /// A factor from 0 to 2 on the shadows of that ground and of shadow catchers. By default it is 1.
        ground_strength(factor: f64): Option<f64>, World, ChangesPixels;
        /// How much they mirror, from 0 to 1. The reflection fades with height.
        ground_reflection(reflectance: f64): f64, World, ChangesPixels;

        // Points, values and edges.

        /// How wide points are. By default those that are spread evenly over a surface just close up.
        point_size(size: PointSize): Option<PointSize>, World, ChangesPixels;
        /// What points are drawn as.
        point_shape(shape: PointShape): PointShape, World, ChangesPixels;
        /// Whether what lies just behind its neighbours in the picture is darkened, which gives a cloud a shape. By
        /// default it is on for a model of points that have no normals and show no colours of their own.
        eye_dome(eye_dome: bool): Option<bool>, World, ChangesPixels, off Some(false);
        colour_by: Option<String>, World, ChangesPixels;
        /// The colours that values are shown in. By default it is viridis, or the map of classes for the value `class`.
        colour_map(map: ColourMap): Option<ColourMap>, World, ChangesPixels;
        /// The values at the two ends of that map. By default they are the least and the greatest.
        colour_range(range: [f64; 2]): Option<[f64; 2]>, World, ChangesPixels;
        /// Whether the picture shows which value each colour stands for.
        colour_bar(colour_bar: bool): bool, World, ChangesPixels;
        /// Whether the creases, borders and outlines of meshes are drawn, where they are not hidden.
        edges(edges: bool): bool, World, ChangesPixels;
        /// Their colour. By default it is nearly black.
        edge_colour(rgb: [u8; 3]): Option<[u8; 3]>, World, ChangesPixels;
        /// Their width in pixels. By default it is 1.5, and more in a picture that is over 720 pixels high.
        edge_width(pixels: f64): Option<f64>, World, ChangesPixels;
        /// Faces that meet at more than this many degrees make a crease. By default it is 30.
        edge_angle(degrees: f64): Option<f64>, World, ChangesPixels;

        // Path tracing.

        /// Ends paths after this many bounces; 1 is direct light alone. By default there is no limit.
        bounces(bounces: u32): Option<u32>, PathTracer, ChangesPixels;
        /// Lets the path tracer add samples for this long. Such a picture depends on the machine's speed.
        time(time: Duration): Option<Duration>, PathTracer, ChangesPixels;
        /// Lets the path tracer add samples to each part of the picture until its noise is under this fraction of white.
        noise(level: f64): Option<f64>, PathTracer, ChangesPixels;
        /// Whether a path-traced picture's noise is removed, by a small neural network.
        denoise(denoise: bool): Option<bool>, PathTracer, ChangesPixels, off Some(false);
        /// Limits the indirect light of one path to so many times white, which removes fireflies and loses light. 0 is no limit.
        clamp(whites: f64): Option<f64>, PathTracer, ChangesPixels, off Some(0.0);
        /// Removes fireflies by blurring caustics, and by letting light fall straight through glass.
        regularise(regularise: bool): Option<bool>, PathTracer, ChangesPixels, off Some(false);

        // Motion.

        /// Which frame of a moving scene to draw, counted from 0. Without a frame or a clip, a glTF model is at rest.
        frame(frame: u64): Option<u64>, Any, ChangesPixels;
        /// How many frames make a second.
        fps(fps: f64): Option<f64>, Any, ChangesPixels;
        clip: Option<String>, Any, ChangesPixels;
        /// Takes the camera once around its target in this many frames.
        turntable(frames: u32): Option<u32>, Orbit, ChangesPixels, read option_type::frame_count;
        /// Takes the lights around with a turntable's camera, so that the model seems to turn under them.
        still_lights(still_lights: bool): bool, Orbit, ChangesPixels;
    }
}

/// Pairs of options that decide the same thing, and so cannot both be given by name.
pub const CONFLICTS: [[&str; 2]; 6] = [
    ["colour_by", "colour"],
    ["intrinsics", "fov"],
    ["lens", "ortho"],
    ["pose", "eye"],
    ["pose", "target"],
    ["pose", "up"],
];

impl Settings {
    /// The picture's size in pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// With the largest size of this shape that fits in a room, if there is one.
    pub(crate) fn fitted_in(self, (width, height): (u32, u32), room: Option<(u32, u32)>) -> Self {
        let scale = room
            .map(|room| (f64::from(room.0) / f64::from(width)).min(f64::from(room.1) / f64::from(height)));
        let sides =
            scale.map(|scale| [width, height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32));
        Self { size: sides.map(Into::into).or(self.size), ..self }
    }

    /// Draws only these pixels of the picture, counted from its top left. [`Picture::merge`](crate::Picture::merge) joins such parts.
    pub fn region(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { region: Some([x, y, width, height]), ..self }
    }

    /// Which of the [`Scene::clips`](crate::Scene::clips) plays, by name or number. By default it is the first, and none on a turntable.
    pub fn clip(self, name: impl Into<String>) -> Self {
        Self { clip: Some(name.into()), ..self }
    }

    /// Which of the [`Scene::variants`](crate::Scene::variants) is shown.
    pub fn variant(self, name: impl Into<String>) -> Self {
        Self { variant: Some(name.into()), ..self }
    }

    /// Colours points and meshes by `height`, `x`, `y`, `z`, or one of the scene's [values](crate::Info::values).
    pub fn colour_by(self, value: impl Into<String>) -> Self {
        Self { colour_by: Some(value.into()), ..self }
    }

    /// Sets the eye, target and up from OpenCV's [R | t], which takes the scene to a camera with x right, y down and z ahead.
    /// R must be a rotation.
    pub fn pose(self, rows: [[f64; 4]; 3]) -> Self {
        self.posed([rows[0], rows[1], rows[2], [0.0, 0.0, 0.0, 1.0]])
    }

    fn posed(mut self, pose @ [x, y, z, _]: Matrix) -> Self {
        let rows = [x, y, z];
        self.pose = Some(pose);
        let to_scene = DMat3::from_cols_array_2d(&rows.map(|[x, y, z, _]| [x, y, z]));
        let shift = DVec3::from_array(rows.map(|row| row[3]));
        let eye =
            if to_scene.determinant() > 0.0 { -(to_scene.transpose().inverse() * shift) } else { DVec3::NAN };
        self.eye(eye.into()).target((eye + to_scene.z_axis).into()).up((-to_scene.y_axis).into())
    }

    /// The settings that these options stand for. Each has the name of its builder method.
    ///
    /// ```
    /// use rushlight::{OptionValue, Settings};
    ///
    /// let options = [("samples", OptionValue::Integer(4)), ("size", OptionValue::Text("64x48".into()))];
    /// assert_eq!(Settings::from_options(options)?, Settings::default().samples(4).size(64, 48));
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn from_options<'a>(options: impl IntoIterator<Item = (&'a str, OptionValue)>) -> Result<Self> {
        let (mut settings, mut names) = (Self::default(), Vec::new());
        for (name, value) in options {
            settings.set(name, &value).map_err(|cause| Error::settings(format!("{name}: {cause}")))?;
            names.push(name);
        }
        match CONFLICTS.iter().find(|pair| pair.iter().all(|name| names.contains(name))) {
            Some([one, other]) => Err(Error::settings(format!("{one} cannot be used with {other}"))),
            None => Ok(settings),
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: &OptionValue) -> Parsed<()> {
        match (name, value.text()) {
            ("pose", _) => *self = self.clone().posed(Matrix::read(value)?),
            ("timeout", _) => self.quota = self.quota.timeout(option_type::timeout(value)?),
            ("max_memory", _) => self.quota = self.quota.max_memory(option_type::memory_size(value)?),
            ("background", Some(text)) if text.eq_ignore_ascii_case("transparent") => self.transparent = true,
            _ => {
                let row = ROWS.iter().find(|row| row.name == name).ok_or("there is no such option")?;
                let hint = if name == "background" { ", or `transparent`" } else { "" };
                (row.set)(self, value).map_err(|cause| cause + hint)?;
            }
        }
        Ok(())
    }

    /// The names of the options in these scopes that ask for something, in the table's order.
    pub(crate) fn given(&self, scopes: &[Scope]) -> impl Iterator<Item = &'static str> {
        let is_given =
            |row: &&Row| scopes.contains(&row.scope) && !(row.is_default)(self) && !(row.is_off)(self);
        ROWS.iter().filter(is_given).map(|row| row.name)
    }

    /// A hash of the options that change pixels. Defaults are left out, so a new option changes no existing hash.
    pub(crate) fn digest(&self) -> u64 {
        let mut bytes = Vec::new();
        for row in ROWS.iter().filter(|row| row.effect == Effect::ChangesPixels && !(row.is_default)(self)) {
            row.name.to_owned().encode(&mut bytes);
            (row.encode)(self, &mut bytes);
        }
        digest(&bytes)
    }
}

/// The quota that the options `timeout` and `max_memory` have made.
pub fn quota_of(settings: &Settings) -> Quota {
    settings.quota
}
