//! How much of a light reaches a point, shadows apart.

use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};
use crate::scene::{Light, Source};

/// RT multiplies every light by this.
const GAIN: f32 = 3.415;
/// A spot light is at full strength within this share of its angle, and fades smoothly from there.
const SPOT_CORE: f64 = 0.75;

/// A light in f32.
pub struct Lamp {
    pub colour: Vec3,
    /// A sun's is the unit vector toward it, and stands for a place at distance 1 from every point.
    place: Vec3,
    is_sun: bool,
    half: Option<f32>,
    cone: Option<Cone>,
    pub radius: f32,
}

struct Cone {
    toward_light: Vec3,
    edge_cosine: f32,
    /// One over the difference of cosines across which the light fades.
    sharpness: f32,
}

impl Lamp {
    /// `None` if it gives no light.
    pub fn new(light: &Light, origin: DVec3) -> Option<Self> {
        let (place, radius, cone) = match light.source {
            Source::Point { position } => (position - origin, light.size, None),
            Source::Sun { direction } => (-direction, libm::tan(light.size.to_radians()), None),
            Source::Spot { position, direction, half_angle } => {
                let [edge, core] = [1.0, SPOT_CORE].map(|share| libm::cos((half_angle * share).to_radians()));
                let sharpness = (core - edge).max(1e-7).recip() as f32;
                let cone = Cone { toward_light: -direction.as_vec3(), edge_cosine: edge as f32, sharpness };
                (position - origin, light.size, Some(cone))
            }
        };
        (light.half != Some(0.0) && light.colour != Vec3::ZERO).then_some(Self {
            colour: light.colour * GAIN,
            place: place.as_vec3(),
            is_sun: matches!(light.source, Source::Sun { .. }),
            half: light.half.map(|half| half as f32),
            cone,
            radius: radius as f32,
        })
    }

    /// Whether it is the same at every point.
    pub fn is_even(&self) -> bool {
        self.is_sun && self.cone.is_none()
    }

    /// The vector from each point to the light's centre.
    #[inline(always)]
    pub fn seen_from<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        let place = Vec3s::splat(points.simd(), self.place);
        if self.is_sun { place } else { place - points }
    }

    /// How far a shadow ray must go, given the length of that vector.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        // Stopping just short lets a light lie exactly on a wall.
        if self.is_sun { floats(distance.simd, f32::INFINITY) } else { distance * (1.0 - 2e-5) }
    }

    /// The share of the colour that arrives from the unit direction `toward`.
    #[inline(always)]
    pub fn strength<S: Simd>(&self, toward: Vec3s<S>, distance_squared: Floats<S>) -> Floats<S> {
        let mut strength = floats(toward.simd(), 1.0);
        if let Some(half) = self.half {
            strength = floats(toward.simd(), half) / (distance_squared + half);
        }
        if let Some(cone) = &self.cone {
            let inside = saturate((toward.dot(cone.toward_light) - cone.edge_cosine) * cone.sharpness);
            strength *= inside * inside * (inside * -2.0 + 3.0);
        }
        strength
    }
}
