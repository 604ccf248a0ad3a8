//! Punctual lights.

use super::animated::Animated;
use super::node::NodeId;
use crate::math::{DVec3, Vec3};

/// It stands at the origin of its node.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Light {
    pub node: NodeId,
    pub kind: LightKind,
    /// The unit vector along which a spot light or a sun shines, in the node's space.
    pub direction: DVec3,
    /// Colour times intensity.
    pub colour: Vec3,
    pub falloff: Falloff,
    /// The source's radius, which softens shadows. A sun's is in degrees.
    pub size: f64,
    pub casts_shadows: bool,
    #[serde(default)]
    pub animated: Option<Animated>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum LightKind {
    Point,
    /// It fades between these angles from its axis, in degrees.
    Spot {
        inner_angle: f64,
        outer_angle: f64,
    },
    Sun,
    /// It stands in for a glowing rectangle with these sides, in the engines whose surfaces light no others.
    Area {
        sides: [DVec3; 2],
    },
}

/// How a light grows weaker with distance, and what its colour means.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Falloff {
    /// RT's, whose colour is a display value. `half` is the squared distance at which half is left; `None` never fades.
    Classic { half: Option<f64> },
    /// glTF's, whose colour is linear: candela that fade with the square and end at `range`, or a sun's lux.
    Physical { range: f64 },
    /// OpenGL 2's, whose colour is the display value of its diffuse term.
    FixedFunction(FixedFunctionTerms),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FixedFunctionTerms {
    pub ambient: Vec3,
    pub specular: Vec3,
    /// At a distance `d`, the light is divided by `a + b d + c d²`.
    pub attenuation: [f32; 3],
    /// Within a spot's outer angle, it is multiplied by the cosine to this power.
    pub exponent: f32,
}
