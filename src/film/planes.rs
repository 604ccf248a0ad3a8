//! The planes of a film, one for each pass, and the sweeps over the picture that fill them.

use arrayvec::ArrayVec;

use crate::picture::Canvas;
use crate::settings::{Choice, Pass};

const PLANES: usize = Pass::NAMES.len();

/// How a plane's values are found.
#[derive(Clone, Copy, PartialEq)]
pub enum SweepKind {
    /// The mean of many samples of the light.
    Radiance,
    /// The mean of many samples of the base colour, or of a stage's light.
    Albedo,
    /// From the first hit through each pixel's centre, since a mean of depths, normals or ids describes no surface.
    FirstHit,
}

impl SweepKind {
    #[inline(always)]
    pub fn of(pass: Pass) -> Self {
        match pass {
            Pass::Colour | Pass::Linear => Self::Radiance,
            Pass::Albedo | Pass::Light => Self::Albedo,
            Pass::Depth
            | Pass::Normal
            | Pass::Mask
            | Pass::Id
            | Pass::Position
            | Pass::Uv
            | Pass::Flow
            | Pass::Visibility => Self::FirstHit,
        }
    }
}

/// Which planes an engine can fill in one sweep.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Nothing,
    FirstHits,
    ColourAndFirstHits,
}

/// The planes that were asked for, each at most once, with the memory that each goes to.
#[derive(Default)]
pub struct Film<'a>(ArrayVec<(Pass, Canvas<'a>), PLANES>);

/// Planes, with a canvas for each. The canvases cover the same pixels, and any after the first are for first hits.
pub struct Sweep<'a> {
    pub planes: ArrayVec<Pass, PLANES>,
    pub canvases: Canvases<'a>,
}

pub type Canvases<'a> = ArrayVec<Canvas<'a>, PLANES>;

impl<'a> Film<'a> {
    /// Takes out a plane, colour before the others, and all that can be filled with it.
    pub fn next_sweep(&mut self, sharing: Sharing) -> Option<Sweep<'a>> {
        let mut next = self.position(SweepKind::Radiance).or((!self.0.is_empty()).then_some(0));
        let takes_first_hits = match SweepKind::of(self.0[next?].0) {
            SweepKind::Radiance => sharing == Sharing::ColourAndFirstHits,
            SweepKind::Albedo => false,
            SweepKind::FirstHit => sharing != Sharing::Nothing,
        };
        let mut sweep = Sweep { planes: ArrayVec::new(), canvases: ArrayVec::new() };
        while let Some(index) = next {
            let (plane, canvas) = self.0.remove(index);
            sweep.planes.push(plane);
            sweep.canvases.push(canvas);
            next = self.position(SweepKind::FirstHit).filter(|_| takes_first_hits);
        }
        Some(sweep)
    }

    fn position(&self, kind: SweepKind) -> Option<usize> {
        self.0.iter().position(|&(plane, _)| SweepKind::of(plane) == kind)
    }
}

impl<'a> FromIterator<(Pass, Canvas<'a>)> for Film<'a> {
    fn from_iter<I: IntoIterator<Item = (Pass, Canvas<'a>)>>(planes: I) -> Self {
        Self(planes.into_iter().collect())
    }
}
