//! The options whose value is one of a few names.

use crate::error::{Error, Result};
use crate::math::SimdLevel;
use crate::picture::{ColourMap, Lens, ToneMap};

/// An enumeration whose variants have names on the command line and in Python.
pub trait Choice: Copy + PartialEq + 'static {
    const NAMES: &'static [(&'static str, Self)];
    /// Other spellings, which are accepted but never shown.
    const ALIASES: &'static [(&'static str, Self)] = &[];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, choice)| *choice == self).expect("every variant has a name").0
    }

    /// In any letter case.
    fn named(name: &str) -> Option<Self> {
        let mut known = Self::NAMES.iter().chain(Self::ALIASES);
        known.find(|(known, _)| known.eq_ignore_ascii_case(name.trim())).map(|&(_, choice)| choice)
    }

    fn expected() -> String {
        format!(
            "expected one of {}",
            Self::NAMES.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ")
        )
    }
}

/// How a 3D scene is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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
        f.write_str(self.name())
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
    /// The lit picture, for those who want [its light](crate::Picture::to_linear) before tone mapping.
    Linear,
    /// The point at the pixel's centre, in the scene's axes; zero where empty.
    Position,
    /// The id of the nearest node that has one, at or above the surface at the pixel's centre; 0 where empty.
    Id,
    /// The texture coordinates at the pixel's centre, from a texture's top left; zero where empty.
    Uv,
    /// How many pixels the point at the pixel's centre moves, right and down, until the next frame; zero where empty.
    Flow,
    /// On a 2D stage, the light alone: what the colours under it are multiplied by.
    Light,
    /// On a 2D stage, 1 where its [viewer](crate::stage::Viewer) sees the floor or a wall, and 0 elsewhere.
    Visibility,
}

/// Its name on the command line.
impl std::fmt::Display for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl std::str::FromStr for Pass {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name)
            .ok_or_else(|| Error::settings(format!("there is no pass {name:?}: {}", Self::expected())))
    }
}

/// The axes in which normals and positions are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axes {
    /// The scene's.
    #[default]
    Scene,
    /// The camera's, as in OpenCV: x right, y down and z ahead, from the eye.
    Camera,
}

/// Which normals light a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Shading {
    /// Those of its vertices, interpolated.
    #[default]
    Smooth,
    /// Those of its faces.
    Flat,
}

/// What each point of a cloud is drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointShape {
    /// It faces the camera, and is the quickest.
    #[default]
    Square,
    /// It faces the camera too.
    Disc,
    /// It takes light, even if the cloud has no normals.
    Sphere,
}

impl Choice for PointShape {
    const NAMES: &'static [(&'static str, Self)] =
        &[("square", Self::Square), ("disc", Self::Disc), ("sphere", Self::Sphere)];
    const ALIASES: &'static [(&'static str, Self)] = &[("disk", Self::Disc)];
}

impl Choice for ColourMap {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("viridis", Self::Viridis),
        ("magma", Self::Magma),
        ("plasma", Self::Plasma),
        ("cividis", Self::Cividis),
        ("turbo", Self::Turbo),
        ("blue-red", Self::BlueRed),
        ("grey", Self::Grey),
        ("classes", Self::Classes),
    ];
    const ALIASES: &'static [(&'static str, Self)] = &[("gray", Self::Grey)];
}

impl Choice for Engine {
    const NAMES: &'static [(&'static str, Self)] =
        &[("raster", Self::Raster), ("whitted", Self::Whitted), ("path", Self::Path)];
}

impl Choice for Device {
    const NAMES: &'static [(&'static str, Self)] =
        &[("cpu", Self::Cpu), ("gpu", Self::Gpu), ("auto", Self::Auto)];
}

impl Choice for Pass {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("colour", Self::Colour),
        ("depth", Self::Depth),
        ("normal", Self::Normal),
        ("mask", Self::Mask),
        ("albedo", Self::Albedo),
        ("linear", Self::Linear),
        ("position", Self::Position),
        ("id", Self::Id),
        ("uv", Self::Uv),
        ("flow", Self::Flow),
        ("light", Self::Light),
        ("visibility", Self::Visibility),
    ];
    const ALIASES: &'static [(&'static str, Self)] = &[("color", Self::Colour)];
}

impl Choice for Axes {
    const NAMES: &'static [(&'static str, Self)] = &[("scene", Self::Scene), ("camera", Self::Camera)];
}

impl Choice for Lens {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("pinhole", Self::Pinhole),
        ("fisheye", Self::Fisheye),
        ("panorama", Self::Panorama),
        ("orthographic", Self::Orthographic),
    ];
}

impl Choice for ToneMap {
    const NAMES: &'static [(&'static str, Self)] =
        &[("neutral", Self::Neutral), ("aces", Self::Aces), ("agx", Self::Agx), ("linear", Self::Linear)];
}

impl Choice for Shading {
    const NAMES: &'static [(&'static str, Self)] = &[("flat", Self::Flat), ("smooth", Self::Smooth)];
}

impl Choice for SimdLevel {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("best", Self::Best),
        ("baseline", Self::Baseline),
        ("sse4.2", Self::Sse42),
        ("avx2", Self::Avx2),
        ("avx512", Self::Avx512),
    ];
}

impl std::fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
