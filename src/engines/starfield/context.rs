//! The inputs of one frame of a starfield.

use crate::math::Vec3;
use crate::scene::{Starfield, Time};

/// A tile's width and height. With smaller tiles, more stars would be binned and set up twice.
pub const TILE: [usize; 2] = [128, 64];

/// A starfield in one frame.
pub struct StarfieldContext<'a> {
    pub field: &'a Starfield,
    pub time: Time,
    pub size: (u32, u32),
    /// The factor from the starfield's radii to this picture's pixels.
    pub scale: f64,
    /// `None` is transparent.
    pub background: Option<Vec3>,
}
