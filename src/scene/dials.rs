//! *Dials*: the numbers of materials, lights and cameras that a clip can change. To *turn* one is to give it a value.
//!
//! They are those of glTF, where two or three may make one of ours. So they are turned in the order in which they are
//! declared: the first of such a group sets the value, and the others change it.

use std::sync::Arc;

use super::camera::SceneCamera;
use super::light::{Falloff, Light, LightKind};
use super::material::{AlphaMode, ColourParam, Material, ScalarParam, TextureSlot};
use crate::math::{DVec2, Mat2, Vec3};

/// It stands for infinity, at which the specular colour is the reflectance itself.
const HIGHEST_IOR: f32 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum MaterialDial {
    /// With the opacity.
    BaseColour,
    Colour(ColourParam),
    EmissionStrength,
    /// What is left of white light after the attenuation distance.
    AttenuationColour,
    AttenuationDistance,
    Thickness,
    Scalar(ScalarParam),
    AlphaCutoff,
    /// The slot has a strength of 1.
    Texture(TextureSlot, TextureDial),
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TextureDial {
    Scale,
    Rotation,
    Offset,
    /// Of a normal map or an occlusion map.
    Strength,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum LightDial {
    Colour,
    Intensity,
    Range,
    /// In radians.
    InnerAngle,
    OuterAngle,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum CameraDial {
    /// Vertical, in radians.
    Fov,
    /// Of an orthographic view.
    HalfHeight,
    Near,
    Far,
}

impl MaterialDial {
    /// A value beyond what makes sense is taken for the nearest that does.
    pub fn turn(self, material: &mut Material, value: &[f64]) {
        let number = |at: usize, least: f32, most: f32| (value[at] as f32).clamp(least, most);
        let colour = |most: f32| Vec3::from([0, 1, 2].map(|at| number(at, 0.0, most)));
        match self {
            Self::BaseColour => {
                (material[ColourParam::Base], material[ScalarParam::Opacity]) =
                    (colour(1.0), number(3, 0.0, 1.0))
            }
            Self::Colour(parameter @ ColourParam::Emission) => material[parameter] = colour(1e6),
            Self::Colour(parameter @ ColourParam::Specular) => material[parameter] = colour(100.0),
            Self::Colour(parameter) => material[parameter] = colour(1.0),
            Self::EmissionStrength => material[ColourParam::Emission] *= number(0, 0.0, 1e6),
            Self::AttenuationColour => {
                material[ColourParam::Absorption] = colour(1.0).map(|left| -libm::logf(left.max(1e-6)))
            }
            Self::AttenuationDistance => {
                let distance = (value[0] * material.animated.map_or(1.0, |animated| animated.scale)) as f32;
                material[ColourParam::Absorption] /= if distance > 1e-20 { distance } else { f32::INFINITY }
            }
            Self::Thickness => material.is_volume = value[0] > 0.0,
            // The specification lets 0 stand for infinity.
            Self::Scalar(ScalarParam::Ior) if value[0] == 0.0 => material[ScalarParam::Ior] = HIGHEST_IOR,
            Self::Scalar(parameter) => {
                material[parameter] = match parameter {
                    ScalarParam::Ior => number(0, 1.0, HIGHEST_IOR),
                    ScalarParam::Dispersion => number(0, 0.0, 100.0),
                    ScalarParam::AnisotropyRotation => number(0, -1e6, 1e6),
                    ScalarParam::FilmIor => number(0, 1.0, 10.0),
                    ScalarParam::FilmThinnest | ScalarParam::FilmThickest => number(0, 0.0, 1e4),
                    _ => number(0, 0.0, 1.0),
                }
            }
            Self::AlphaCutoff => {
                if let AlphaMode::Mask(cutoff) = &mut material.alpha {
                    *cutoff = value[0] as f32;
                }
            }
            Self::Texture(slot, dial) => dial.turn(material, slot, value),
        }
    }
}

impl TextureDial {
    fn turn(self, material: &mut Material, slot: TextureSlot, value: &[f64]) {
        let mut bindings = Arc::make_mut(&mut material.textures).iter_mut();
        let Some(binding) = bindings.find(|binding| at_full_strength(binding.slot) == slot) else { return };
        let (transform, pair) = (&mut binding.transform, || DVec2::from_slice(value).as_vec2());
        match (self, &mut binding.slot) {
            (Self::Scale, _) => transform.matrix2 = Mat2::from_diagonal(pair()),
            (Self::Rotation, _) => transform.matrix2 = Mat2::from_angle(-value[0] as f32) * transform.matrix2,
            (Self::Offset, _) => transform.translation = pair(),
            (_, TextureSlot::Normal { scale } | TextureSlot::ClearcoatNormal { scale }) => {
                *scale = value[0] as f32
            }
            (_, TextureSlot::Occlusion { strength }) => *strength = (value[0] as f32).clamp(0.0, 1.0),
            _ => {}
        }
    }
}

fn at_full_strength(slot: TextureSlot) -> TextureSlot {
    match slot {
        TextureSlot::Normal { .. } => TextureSlot::Normal { scale: 1.0 },
        TextureSlot::ClearcoatNormal { .. } => TextureSlot::ClearcoatNormal { scale: 1.0 },
        TextureSlot::Occlusion { .. } => TextureSlot::Occlusion { strength: 1.0 },
        _ => slot,
    }
}

impl LightDial {
    pub fn turn(self, light: &mut Light, value: &[f64]) {
        let is_sun = light.kind == LightKind::Sun;
        let scale = light.animated.filter(|_| !is_sun).map_or(1.0, |animated| animated.scale);
        match (self, &mut light.kind) {
            (Self::Colour, _) => light.colour = Vec3::from([0, 1, 2].map(|at| value[at] as f32)),
            (Self::Intensity, _) => {
                light.colour =
                    (light.colour * (value[0] * scale * scale) as f32).clamp(Vec3::ZERO, Vec3::splat(1e12))
            }
            (Self::Range, _) => {
                let range = if value[0] > 0.0 && !is_sun { value[0] * scale } else { f64::INFINITY };
                light.falloff = Falloff::Physical { range };
            }
            (Self::InnerAngle, LightKind::Spot { inner_angle: angle, .. })
            | (Self::OuterAngle, LightKind::Spot { outer_angle: angle, .. }) => {
                *angle = value[0].to_degrees()
            }
            _ => {}
        }
    }
}

impl CameraDial {
    /// Planes that are out of order are left out.
    pub fn turn(self, camera: &mut SceneCamera, value: &[f64]) {
        let optics = camera.optics;
        match self {
            Self::Fov => camera.fov = value[0].to_degrees(),
            Self::HalfHeight => {
                camera.fov =
                    (2.0 * libm::atan(value[0].abs() / camera.eye.distance(camera.target))).to_degrees()
            }
            Self::Near => camera.optics = optics.with_range(value[0], f64::INFINITY).unwrap_or(optics),
            Self::Far => camera.optics = optics.with_range(optics.near, value[0]).unwrap_or(optics),
        }
    }
}
