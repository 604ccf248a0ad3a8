//! Shapes that block light.

use super::checks::{OUT_OF_RANGE, are_colours, are_in_range, check_standing, require};

/// A shape that stands on the floor and casts a shadow, though never on itself. Those that touch are one solid, if they
/// are alike in height, tint, layer and depth.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occluder {
    /// Its outline, relative to `position`.
    pub shape: Shape,
    /// A circle's centre, or the offset of a polygon's or line's points.
    pub position: [f64; 2],
    /// The colour that it is painted in. By default it has none, and what lies under it shows.
    pub colour: Option<[f32; 3]>,
    /// Infinite by default. An occluder that is lower than a light casts a shadow of finite length.
    pub height: f64,
    /// Its RGB transmittance; 0 by default.
    pub tint: [f32; 3],
    /// From 0 to 63. Higher layers lie on top, and lights can pick layers to reach or to ignore.
    pub layer: u8,
    /// If its height is infinite, light fades out over this distance into it. By default it does not fade.
    pub depth: f64,
}

/// An [`Occluder`] seen from above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A circle with this radius.
    Circle(f64),
    /// Three vertices or more, wound either way. It may be concave.
    Polygon(Vec<[f64; 2]>),
    /// A wall without thickness, through two points or more.
    Line(Vec<[f64; 2]>),
}

impl Occluder {
    /// An opaque, infinitely high circle.
    pub fn circle(centre: [f64; 2], radius: f64) -> Self {
        Self {
            shape: Shape::Circle(radius),
            position: centre,
            colour: None,
            height: f64::INFINITY,
            tint: [0.0; 3],
            layer: 0,
            depth: f64::INFINITY,
        }
    }

    /// An opaque, infinitely high polygon.
    pub fn polygon(corners: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { shape: Shape::Polygon(corners.into()), ..Self::circle([0.0; 2], 0.0) }
    }

    /// An opaque, infinitely high line.
    pub fn line(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { shape: Shape::Line(points.into()), ..Self::circle([0.0; 2], 0.0) }
    }

    pub(crate) fn bytes(&self) -> usize {
        let (Shape::Polygon(points) | Shape::Line(points)) = &self.shape else { return size_of::<Self>() };
        size_of::<Self>() + size_of_val(&**points)
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let numbers = match &self.shape {
            Shape::Circle(radius) => require(*radius > 0.0, "its radius must be more than 0")
                .map(|()| std::slice::from_ref(radius)),
            Shape::Polygon(points) => require(points.len() >= 3, "a polygon needs three points or more")
                .map(|()| points.as_flattened()),
            Shape::Line(points) => {
                require(points.len() >= 2, "a line needs two points or more").map(|()| points.as_flattened())
            }
        }?;
        require(are_in_range(numbers) && are_in_range(&self.position), OUT_OF_RANGE)?;
        require(self.height >= 0.0, "its height must be 0 or more")?;
        check_standing(self.layer, self.depth)?;
        require(are_colours(self.colour.as_slice()), "its colour must be 0 or more")?;
        require(self.tint.iter().all(|value| (0.0..=1.0).contains(value)), "its tint must be from 0 to 1")
    }
}
