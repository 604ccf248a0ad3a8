//! Lights.

use crate::math::{DAffine3, DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub source: Source,
    /// Colour times intensity.
    pub colour: Vec3,
    pub fading: Fading,
    /// The source's radius, which softens shadows. A sun's is in degrees.
    pub size: f64,
}

/// How a light grows weaker with distance, and what its colour means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fading {
    /// RT's, whose colour is a display value. `HALF` is the squared distance at which half is left; `None` never fades.
    Classic { half: Option<f64> },
    /// glTF's, whose colour is linear: candela that fade with the square and end at `range`, or a sun's lux.
    Physical { range: f64 },
}

/// Directions are unit vectors along which the light travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Point {
        position: DVec3,
    },
    /// It fades from `core_angle` to `half_angle`, in degrees from its axis.
    Spot {
        position: DVec3,
        direction: DVec3,
        core_angle: f64,
        half_angle: f64,
    },
    Sun {
        direction: DVec3,
    },
}

impl Light {
    /// At the origin of these axes, shining along their −z.
    pub fn placed(self, place: &DAffine3) -> Self {
        let (position, direction) = (place.translation, -place.matrix3.z_axis.normalize_or(DVec3::Z));
        let source = match self.source {
            Source::Point { .. } => Source::Point { position },
            Source::Spot { core_angle, half_angle, .. } => {
                Source::Spot { position, direction, core_angle, half_angle }
            }
            Source::Sun { .. } => Source::Sun { direction },
        };
        Self { source, ..self }
    }
}
