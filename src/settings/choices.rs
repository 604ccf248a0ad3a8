//! The options whose value is one of a few names.

use crate::math::SimdLevel;

/// An enumeration whose variants have names on the command line and in Python.
pub trait Choice: Copy + PartialEq + 'static {
    const NAMES: &'static [(&'static str, Self)];
    /// Other spellings, which are accepted but never shown.
    const ALIASES: &'static [(&'static str, Self)] = &[];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, choice)| *choice == self).expect("every variant has a name").0
    }
}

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
    ];
    const ALIASES: &'static [(&'static str, Self)] = &[("color", Self::Colour)];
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
