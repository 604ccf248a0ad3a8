//! The inputs of one frame of a stage.

use crate::film::Resolver;
use crate::math::{DVec2, Vec3};
use crate::scene::Time;
use crate::scene::stage::{Stage, View};
use crate::settings::Pass;

/// One frame of a validated stage, with every setting resolved.
pub struct StageContext<'a> {
    pub stage: &'a Stage,
    pub size: (u32, u32),
    pub view: View,
    pub time: Time,
    /// One that a stage has.
    pub pass: Pass,
    pub shadows: bool,
    /// The bare floor's colour, or `None` if the resolver's background shows instead.
    pub floor: Option<Vec3>,
    pub resolver: Resolver<'a>,
}

/// Half the width of a painted line, in stage units: 1, or more where that would leave gaps between pixels.
pub fn line_half_width(pixel: DVec2) -> f64 {
    (pixel.max_element() * 0.6).max(1.0)
}
