//! The planes of a film, and the sweeps over the picture that fill them.

use arrayvec::ArrayVec;

use crate::picture::Canvas;
use crate::settings::Pass;

/// One value for each pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plane {
    /// Three floats, and alpha if the background is transparent.
    Colour,
    /// The same.
    Albedo,
    /// One float.
    Depth,
    /// Three floats.
    Normal,
    /// One float, 0 or 1.
    Mask,
    /// A `u32`, in the room of one float.
    Id,
}

/// How a plane's values are found. Planes of one kind are filled together.
#[derive(Clone, Copy, PartialEq)]
pub enum SweepKind {
    /// The mean of many samples of the light.
    Radiance,
    /// The mean of many samples of the base colour.
    Albedo,
    /// From the first hit through each pixel's centre, since a mean of depths, normals or ids describes no surface.
    FirstHit,
}

impl Plane {
    const COUNT: usize = 6;

    pub fn kind(self) -> SweepKind {
        match self {
            Self::Colour => SweepKind::Radiance,
            Self::Albedo => SweepKind::Albedo,
            Self::Depth | Self::Normal | Self::Mask | Self::Id => SweepKind::FirstHit,
        }
    }

    /// The pass whose settings it is drawn with.
    pub fn pass(self) -> Pass {
        match self {
            Self::Colour => Pass::Colour,
            Self::Albedo => Pass::Albedo,
            Self::Depth => Pass::Depth,
            Self::Normal => Pass::Normal,
            Self::Mask | Self::Id => Pass::Mask,
        }
    }
}

impl From<Pass> for Plane {
    fn from(pass: Pass) -> Self {
        match pass {
            Pass::Colour => Self::Colour,
            Pass::Albedo => Self::Albedo,
            Pass::Depth => Self::Depth,
            Pass::Normal => Self::Normal,
            Pass::Mask => Self::Mask,
        }
    }
}

/// The planes that were asked for, each at most once, with the memory that each goes to.
#[derive(Default)]
pub struct Film<'a>(ArrayVec<(Plane, Canvas<'a>), { Plane::COUNT }>);

/// Planes of one kind, with a canvas for each. The canvases cover the same pixels.
pub struct Sweep<'a> {
    pub planes: ArrayVec<Plane, { Plane::COUNT }>,
    pub canvases: ArrayVec<Canvas<'a>, { Plane::COUNT }>,
}

impl<'a> Film<'a> {
    /// Takes out the first plane, and with `together` all others of its kind.
    pub fn next_sweep(&mut self, together: bool) -> Option<Sweep<'a>> {
        let kind = self.0.first()?.0.kind();
        let mut sweep = Sweep { planes: ArrayVec::new(), canvases: ArrayVec::new() };
        while let Some(index) = self.0.iter().position(|(plane, _)| plane.kind() == kind)
            && (together || sweep.planes.is_empty())
        {
            let (plane, canvas) = self.0.remove(index);
            sweep.planes.push(plane);
            sweep.canvases.push(canvas);
        }
        Some(sweep)
    }
}

impl<'a> FromIterator<(Plane, Canvas<'a>)> for Film<'a> {
    fn from_iter<I: IntoIterator<Item = (Plane, Canvas<'a>)>>(planes: I) -> Self {
        Self(planes.into_iter().collect())
    }
}
