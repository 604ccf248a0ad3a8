//! Patterns that fill space, and so need no picture and no texture coordinates.

use crate::math::{self, DMat3, DVec3, Mat3, Vec3};
use crate::picture::colour::to_linear;

/// What a [`Pattern`] looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum PatternKind {
    /// Cubes.
    Checker,
    /// Slabs, one after another along x.
    Stripes,
    /// One rise along z, from the origin over its size.
    Gradient,
    /// Clouds.
    Noise,
    /// Veins.
    Marble,
    /// Rings about z.
    Wood,
    /// Smooth hills without fine detail, as on water or hammered metal.
    Hills,
}

/// It goes from a material's own colour and roughness to others, and lies in the space of each shape that has the material.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Pattern {
    /// What it looks like.
    pub kind: PatternKind,
    /// The other colour, in sRGB from 0 to 1.
    pub colour: Option<[f32; 3]>,
    /// The other roughness.
    pub roughness: Option<f32>,
    /// How much higher the other parts seem to stand, as a share of its size. It may be negative.
    pub bump: f32,
    /// Of one of its cells, along x, y and z.
    pub size: [f32; 3],
    /// Degrees about x, then y, then z.
    pub rotation: [f32; 3],
    /// Where its origin is.
    pub origin: [f32; 3],
    /// How much noise bends it: 1 for marble and wood, and otherwise 0.
    pub turbulence: f32,
}

/// A pattern with what shading needs of it.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Patterning {
    pub pattern: Pattern,
    /// From a shape's space, less the origin, to cells.
    pub to_cells: Mat3,
    pub linear_colour: Option<Vec3>,
}

impl PatternKind {
    /// Each with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("checker", Self::Checker),
        ("stripes", Self::Stripes),
        ("gradient", Self::Gradient),
        ("noise", Self::Noise),
        ("marble", Self::Marble),
        ("wood", Self::Wood),
        ("hills", Self::Hills),
    ];
}

impl Pattern {
    /// One of size 1 that goes to black.
    pub fn new(kind: PatternKind) -> Self {
        let turbulence = f32::from(matches!(kind, PatternKind::Marble | PatternKind::Wood));
        Self {
            kind,
            colour: Some([0.0; 3]),
            roughness: None,
            bump: 0.0,
            size: [1.0; 3],
            rotation: [0.0; 3],
            origin: [0.0; 3],
            turbulence,
        }
    }
}

impl From<Pattern> for Patterning {
    fn from(pattern: Pattern) -> Self {
        let [size, angles] =
            [pattern.size, pattern.rotation].map(|numbers| DVec3::from(numbers.map(f64::from)));
        let to_cells = (DMat3::from_diagonal(size.recip()) * math::rotation(angles).transpose()).as_mat3();
        Self {
            pattern,
            to_cells,
            linear_colour: pattern.colour.map(|colour| Vec3::from(colour).map(to_linear)),
        }
    }
}
