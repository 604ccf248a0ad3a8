//! Lights.

use crate::math::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub source: Source,
    /// Colour times intensity.
    pub colour: Vec3,
    /// RT's `HALF`: the squared distance at which half of the light is left. `None` never fades.
    pub half: Option<f64>,
    /// The source's radius, which softens shadows. A sun's is in degrees.
    pub size: f64,
}

/// Directions are unit vectors along which the light travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Point { position: DVec3 },
    Spot { position: DVec3, direction: DVec3, half_angle: f64 },
    Sun { direction: DVec3 },
}
