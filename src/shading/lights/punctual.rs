//! Point lights, spot lights and suns: how much of one reaches a point, shadows apart.

use std::f32::consts::PI;

use crate::geometry::Rays;
use crate::math::lanes::*;
use crate::math::{DAffine3, DVec3, Vec3, Vec3s};
use crate::picture::colour::to_linear;
use crate::scene::{Falloff, Light, LightKind};
use crate::visibility::{DeltaLight, PlacedLight};

/// RT multiplies every light by this.
const GAIN: f32 = 3.415;

pub struct PunctualLight {
    /// What a white Lambertian surface that faces it reflects, before falloff.
    pub colour: Vec3,
    pub in_scene: DeltaLight,
    /// In render space. A sun stands for a point at distance 1 from every other.
    pub placed: PlacedLight,
    /// At a squared distance `d`, the fraction `a / (b + d)` is left.
    pub falloff: Option<[f32; 2]>,
    /// One over the square of the distance at which it ends, or 0.
    pub per_range_squared: f32,
    pub cone: Option<SpotCone>,
    /// Of the disk that casts its soft shadows.
    pub radius: f32,
}

#[derive(Clone, Copy, Default)]
pub struct SpotCone {
    pub toward_light: Vec3,
    pub edge_cosine: f32,
    /// One over the difference of cosines across which the light fades.
    pub sharpness: f32,
    /// glTF fades by a square, and RT by a smooth step.
    pub is_squared: bool,
}

impl PunctualLight {
    /// The light with this index, whose node has this transform. `None` if it gives no light.
    pub fn new(index: usize, light: &Light, transform: &DAffine3, is_linear: bool) -> Option<Self> {
        let (direction, is_sun) =
            ((transform.matrix3 * light.direction).normalize_or(DVec3::NEG_Z), light.kind == LightKind::Sun);
        let cone = match light.kind {
            LightKind::Spot { inner_angle, outer_angle } => {
                let [outer, inner] = [outer_angle, inner_angle].map(|angle| libm::cos(angle.to_radians()));
                Some(SpotCone {
                    toward_light: -direction.as_vec3(),
                    edge_cosine: outer as f32,
                    sharpness: (inner - outer).max(1e-7).recip() as f32,
                    is_squared: matches!(light.falloff, Falloff::Physical { .. }),
                })
            }
            _ => None,
        };
        let peak = light.colour.max_element();
        let (colour, falloff, range) = match light.falloff {
            Falloff::Classic { half } => {
                let colour =
                    if is_linear { (light.colour / peak).map(to_linear) * peak } else { light.colour };
                (colour * GAIN, half.map(|half| [half as f32; 2]), f64::INFINITY)
            }
            Falloff::Physical { range } => (light.colour / PI, (!is_sun).then_some([1.0, 1e-30]), range),
        };
        let in_scene =
            DeltaLight { index, position: if is_sun { -direction } else { transform.translation }, is_sun };
        (falloff != Some([0.0; 2]) && peak > 0.0).then_some(Self {
            colour,
            in_scene,
            placed: in_scene.relative_to(DVec3::ZERO),
            falloff,
            per_range_squared: (range * range).recip() as f32,
            cone,
            radius: if is_sun { libm::tan(light.size.to_radians()) } else { light.size } as f32,
        })
    }

    /// Whether it is the same at every point.
    pub fn is_uniform(&self) -> bool {
        self.placed.is_sun
    }

    /// The vector from each point to the light's centre.
    #[inline(always)]
    pub fn seen_from<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        let position = Vec3s::splat(points.simd(), self.placed.position);
        if self.placed.is_sun { position } else { position - points }
    }

    /// The shadow rays along such vectors, and their `t_max`.
    #[inline(always)]
    pub fn shadow_rays<S: Simd>(&self, origin: Vec3s<S>, to_light: Vec3s<S>) -> (Rays<S>, Floats<S>) {
        let distance = to_light.length_squared().sqrt();
        (Rays { origin, direction: to_light * distance.recip() }, self.t_max(distance))
    }

    /// How far a shadow ray must go, given the length of such a vector.
    #[inline(always)]
    pub fn t_max<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        // Stopping just short lets a light lie exactly on a wall.
        if self.placed.is_sun { floats(distance.simd, f32::INFINITY) } else { distance * (1.0 - 2e-5) }
    }

    /// The fraction of its colour that arrives from the unit direction `wi`.
    #[inline(always)]
    pub fn attenuation<S: Simd>(&self, wi: Vec3s<S>, distance_squared: Floats<S>) -> Floats<S> {
        let mut attenuation = floats(wi.simd(), 1.0);
        if let Some([a, b]) = self.falloff {
            attenuation = floats(wi.simd(), a) / (distance_squared + b);
        }
        if self.per_range_squared > 0.0 {
            let ratio_squared = distance_squared * self.per_range_squared;
            attenuation *= saturate(-ratio_squared * ratio_squared + 1.0);
        }
        if let Some(cone) = &self.cone {
            let inside = saturate((wi.dot(cone.toward_light) - cone.edge_cosine) * cone.sharpness);
            attenuation *=
                if cone.is_squared { inside * inside } else { inside * inside * (inside * -2.0 + 3.0) };
        }
        attenuation
    }
}
