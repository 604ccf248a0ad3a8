//! Which part of a stage the picture shows.

use super::checks::{OUT_OF_RANGE, are_in_range, require};
use crate::math::{DAffine2, DMat2, DVec2};

/// A view of a stage that may be larger than the picture. It zooms and turns about the picture's middle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// How far it has scrolled: the point at the picture's top left, before any zoom or rotation.
    pub offset: [f64; 2],
    /// Makes things this many times as large.
    pub zoom: f64,
    /// Degrees, clockwise. The stage seems to turn the other way.
    pub rotation: f64,
    /// Whether it moves by whole pixels of the picture, so that pixel art does not shimmer. It does by default.
    pub snaps: bool,
}

/// A camera for one size of picture. View space has the stage's units, and the picture's top left at its origin.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct View {
    /// It only turns and shifts.
    pub from_stage: DAffine2,
    /// What that adds to a thing's rotation, in degrees.
    pub turn: f64,
    /// The whole picture's, and a pixel's.
    pub size: DVec2,
    pub pixel: DVec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { offset: [0.0; 2], zoom: 1.0, rotation: 0.0, snaps: true }
    }
}

impl Camera {
    pub(crate) fn view(&self, stage: (u32, u32), picture: (u32, u32)) -> View {
        let [stage, picture] =
            [stage, picture].map(|(width, height)| DVec2::new(width.into(), height.into()));
        let (matrix, size) = (rotation(-self.rotation), stage / self.zoom);
        let (shift, pixel) = (size / 2.0 - matrix * (DVec2::from(self.offset) + stage / 2.0), size / picture);
        let shift = if self.snaps { (shift / pixel + 0.5).floor() * pixel } else { shift };
        View { from_stage: DAffine2::from_mat2_translation(matrix, shift), turn: -self.rotation, size, pixel }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        require(are_in_range(&self.offset) && are_in_range(&[self.rotation]), OUT_OF_RANGE)?;
        require((1e-3..=1e3).contains(&self.zoom), "its zoom must be from 0.001 to 1000")
    }
}

impl View {
    /// A box of the stage around all that it shows.
    pub fn bounds(&self) -> [DVec2; 2] {
        moved_box([DVec2::ZERO, self.size], &self.from_stage.inverse())
    }
}

/// By degrees, clockwise. Quarter turns are made exact, so that rotated tiles still touch.
pub fn rotation(degrees: f64) -> DMat2 {
    let exact = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
    let (sine, cosine) = libm::sincos((degrees % 360.0).to_radians());
    DMat2::from_cols(DVec2::new(exact(cosine), exact(sine)), DVec2::new(-exact(sine), exact(cosine)))
}

/// The least and the greatest corner of a box around some points.
pub fn box_around(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points
        .into_iter()
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], point| [low.min(point), high.max(point)])
}

pub fn moved_box([low, high]: [DVec2; 2], transform: &DAffine2) -> [DVec2; 2] {
    box_around(
        [low, high, low.with_x(high.x), low.with_y(high.y)].map(|corner| transform.transform_point2(corner)),
    )
}

/// Whether two boxes overlap or come within a margin of each other.
pub fn boxes_meet([low, high]: [DVec2; 2], other: [DVec2; 2], margin: f64) -> bool {
    // One test of all four sides leaves only a branch that is nearly always taken the same way.
    (low.cmple(other[1] + margin) & high.cmpge(other[0] - margin)).bitmask() == 0b11
}
