//! How much of a light reaches a point, shadows apart.

use std::f32::consts::PI;

use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};
use crate::picture::colour::to_linear;
use crate::scene::{Fading, Light, Source};
use crate::visibility::{DeltaLight, Rays};

/// RT multiplies every light by this.
const GAIN: f32 = 3.415;

/// A light in f32.
pub struct Lamp {
    /// What a white, matt surface that faces it gives back.
    pub colour: Vec3,
    /// A sun's is the unit vector toward it, and stands for a place at distance 1 from every point.
    pub place: Vec3,
    pub is_sun: bool,
    /// At a squared distance `d`, the share `a / (b + d)` is left.
    pub fading: Option<[f32; 2]>,
    /// One over the square of the distance at which it ends, or 0.
    pub per_range: f32,
    pub cone: Option<Cone>,
    pub radius: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Cone {
    pub toward_light: Vec3,
    pub edge_cosine: f32,
    /// One over the difference of cosines across which the light fades.
    pub sharpness: f32,
    /// glTF fades by a square, and RT by a smooth step.
    pub is_squared: bool,
}

impl Lamp {
    /// `None` if it gives no light.
    pub fn new(light: &Light, origin: DVec3, is_linear: bool) -> Option<Self> {
        let (place, radius, cone) = match light.source {
            Source::Point { position } => (position - origin, light.size, None),
            Source::Sun { direction } => (-direction, libm::tan(light.size.to_radians()), None),
            Source::Spot { position, direction, core_angle, half_angle } => {
                let [edge, core] = [half_angle, core_angle].map(|angle| libm::cos(angle.to_radians()));
                let sharpness = (core - edge).max(1e-7).recip() as f32;
                let is_squared = matches!(light.fading, Fading::Physical { .. });
                let cone = Cone {
                    toward_light: -direction.as_vec3(),
                    edge_cosine: edge as f32,
                    sharpness,
                    is_squared,
                };
                (position - origin, light.size, Some(cone))
            }
        };
        let (is_sun, peak) = (matches!(light.source, Source::Sun { .. }), light.colour.max_element());
        let (colour, fading, range) = match light.fading {
            Fading::Classic { half } => {
                let colour =
                    if is_linear { (light.colour / peak).map(to_linear) * peak } else { light.colour };
                (colour * GAIN, half.map(|half| [half as f32; 2]), f64::INFINITY)
            }
            Fading::Physical { range } => (light.colour / PI, (!is_sun).then_some([1.0, 1e-30]), range),
        };
        (fading != Some([0.0; 2]) && peak > 0.0).then_some(Self {
            colour,
            place: place.as_vec3(),
            is_sun,
            fading,
            per_range: (range * range).recip() as f32,
            cone,
            radius: radius as f32,
        })
    }

    /// `None` if it has a size.
    pub fn beacon(&self, number: usize) -> Option<DeltaLight> {
        (self.radius == 0.0).then_some(DeltaLight {
            index: number,
            position: self.place,
            is_sun: self.is_sun,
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

    /// The shadow rays along such vectors, and how far they must go.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, origin: Vec3s<S>, to_light: Vec3s<S>) -> (Rays<S>, Floats<S>) {
        let distance = to_light.length_squared().sqrt();
        (Rays { origin, direction: to_light * distance.recip() }, self.reach(distance))
    }

    /// How far a shadow ray must go, given the length of such a vector.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        // Stopping just short lets a light lie exactly on a wall.
        if self.is_sun { floats(distance.simd, f32::INFINITY) } else { distance * (1.0 - 2e-5) }
    }

    /// The share of the colour that arrives from the unit direction `toward`.
    #[inline(always)]
    pub fn strength<S: Simd>(&self, toward: Vec3s<S>, distance_squared: Floats<S>) -> Floats<S> {
        let mut strength = floats(toward.simd(), 1.0);
        if let Some([a, b]) = self.fading {
            strength = floats(toward.simd(), a) / (distance_squared + b);
        }
        if self.per_range > 0.0 {
            let share = distance_squared * self.per_range;
            strength *= saturate(-share * share + 1.0);
        }
        if let Some(cone) = &self.cone {
            let inside = saturate((toward.dot(cone.toward_light) - cone.edge_cosine) * cone.sharpness);
            strength *=
                if cone.is_squared { inside * inside } else { inside * inside * (inside * -2.0 + 3.0) };
        }
        strength
    }
}
