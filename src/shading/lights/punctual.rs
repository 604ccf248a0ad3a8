//! Point lights, spot lights and suns: how much of one reaches a point, shadows apart.

use std::f32::consts::PI;

use crate::geometry::Rays;
use crate::math::functions::{power, smoothstep};
use crate::math::lanes::*;
use crate::math::{DAffine3, DVec3, Vec3, Vec3s};
use crate::picture::colour::to_linear;
use crate::scene::{Falloff, Light, LightKind, Sun};
use crate::visibility::{DeltaLight, PlacedLight};

/// A shadow ray goes this fraction of the way, so that a light may lie exactly on a wall.
pub const SHADOW_REACH: f32 = 1.0 - 2e-5;

/// RT multiplies every light by this.
const GAIN: f32 = 3.415;
/// In radians: twice the real sun's, as in a light haze.
const SUN_RADIUS: f32 = 0.009;

#[derive(Clone)]
pub struct PunctualLight {
    /// What a white Lambertian surface that faces it reflects, before falloff.
    pub colour: Vec3,
    /// Its colours for the other terms of the fixed-function pipeline.
    pub ambient: Vec3,
    pub specular: Vec3,
    pub in_scene: DeltaLight,
    /// In render space. A sun stands for a point at distance 1 from every other.
    pub placed: PlacedLight,
    /// At a squared distance `d`, the fraction `a / (b + d)` is left.
    pub falloff: Option<[f32; 2]>,
    /// At a distance `d`, it is also divided by `a + b d + c d²`.
    divisor: Option<[f32; 3]>,
    /// One over the square of the distance at which it ends, or 0.
    pub per_range_squared: f32,
    pub cone: Option<SpotCone>,
    /// Of the disk that casts its soft shadows.
    pub radius: f32,
    pub casts_shadows: bool,
}

#[derive(Clone, Copy, Default)]
pub struct SpotCone {
    pub toward_light: Vec3,
    pub edge_cosine: f32,
    /// One over the difference of cosines across which the light fades.
    pub sharpness: f32,
    pub fade: Fade,
}

/// From how far inside a cone a direction is, between 0 and 1, to the fraction of the light that goes there.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fade {
    /// RT's.
    #[default]
    SmoothStep,
    /// glTF's.
    Square,
    /// The cosine to this power, anywhere inside: OpenGL's, and with 1 a flat emitter's.
    Cosine(f32),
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
                    fade: match light.falloff {
                        Falloff::Classic { .. } => Fade::SmoothStep,
                        Falloff::Physical { .. } => Fade::Square,
                        Falloff::FixedFunction(terms) => Fade::Cosine(terms.exponent),
                    },
                })
            }
            LightKind::Area { .. } => Some(SpotCone {
                toward_light: -direction.as_vec3(),
                edge_cosine: 0.0,
                sharpness: 1.0,
                fade: Fade::Cosine(1.0),
            }),
            _ => None,
        };
        let peak = light.colour.max_element();
        let (colour, mut falloff, range) = match light.falloff {
            Falloff::Classic { half } => {
                let colour =
                    if is_linear { (light.colour / peak).map(to_linear) * peak } else { light.colour };
                (colour * GAIN, half.map(|half| [half as f32; 2]), f64::INFINITY)
            }
            Falloff::Physical { range } => (light.colour / PI, (!is_sun).then_some([1.0, 1e-30]), range),
            Falloff::FixedFunction(_) if is_linear => (light.colour.map(to_linear), None, f64::INFINITY),
            Falloff::FixedFunction(_) => (light.colour, None, f64::INFINITY),
        };
        let terms = if let Falloff::FixedFunction(terms) = light.falloff { Some(terms) } else { None };
        let mut radius = if is_sun { libm::tan(light.size.to_radians()) } else { light.size };
        if let LightKind::Area { sides: [a, b] } = light.kind {
            // It is taken for a disk of its area, whose light on its axis falls as 1 / (radius² + distance²).
            let area = (transform.matrix3 * a).cross(transform.matrix3 * b).length();
            radius = (area / std::f64::consts::PI).sqrt();
            falloff = Some([area / a.cross(b).length(), radius * radius].map(|term| term as f32));
        }
        let in_scene =
            DeltaLight { index, position: if is_sun { -direction } else { transform.translation }, is_sun };
        (falloff != Some([0.0; 2]) && (peak > 0.0 || terms.is_some())).then_some(Self {
            colour,
            ambient: terms.map_or(Vec3::ZERO, |terms| terms.ambient),
            specular: terms.map_or(colour, |terms| terms.specular),
            in_scene,
            placed: in_scene.relative_to(DVec3::ZERO),
            falloff,
            divisor: terms.filter(|_| !is_sun).map(|terms| terms.attenuation),
            per_range_squared: (range * range).recip() as f32,
            cone,
            radius: radius as f32,
            casts_shadows: light.casts_shadows,
        })
    }

    /// The light that stands for an environment's sun.
    pub fn of_sun(index: usize, Sun { toward, irradiance }: Sun) -> Self {
        let in_scene = DeltaLight { index, position: toward.as_dvec3(), is_sun: true };
        Self {
            colour: irradiance / PI,
            ambient: Vec3::ZERO,
            specular: irradiance / PI,
            in_scene,
            placed: in_scene.relative_to(DVec3::ZERO),
            falloff: None,
            divisor: None,
            per_range_squared: 0.0,
            cone: None,
            radius: SUN_RADIUS,
            casts_shadows: true,
        }
    }

    /// Whether it is one of RT's or glTF's kinds.
    pub fn is_plain(&self) -> bool {
        self.casts_shadows
            && self.divisor.is_none()
            && self.cone.is_none_or(|cone| !matches!(cone.fade, Fade::Cosine(_)))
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
        if self.placed.is_sun { floats(distance.simd, f32::INFINITY) } else { distance * SHADOW_REACH }
    }

    /// The fraction of its colour that arrives from the unit direction `wi`.
    #[inline(always)]
    pub fn attenuation<S: Simd>(&self, wi: Vec3s<S>, distance_squared: Floats<S>) -> Floats<S> {
        let mut attenuation = floats(wi.simd(), 1.0);
        if let Some([a, b]) = self.falloff {
            attenuation = floats(wi.simd(), a) / (distance_squared + b);
        }
        if let Some([a, b, c]) = self.divisor {
            attenuation /= distance_squared * c + distance_squared.sqrt() * b + a;
        }
        if self.per_range_squared > 0.0 {
            let ratio_squared = distance_squared * self.per_range_squared;
            attenuation *= saturate(-ratio_squared * ratio_squared + 1.0);
        }
        if let Some(cone) = &self.cone {
            let cosine = wi.dot(cone.toward_light);
            let inside = saturate((cosine - cone.edge_cosine) * cone.sharpness);
            attenuation *= match cone.fade {
                Fade::SmoothStep => smoothstep(inside),
                Fade::Square => inside * inside,
                Fade::Cosine(exponent) => {
                    only(inside.simd_gt(0.0), power(cosine, floats(wi.simd(), exponent)))
                }
            };
        }
        attenuation
    }
}
