//! Lights as programs give them.

use super::ranges::check_range;
use super::shape::rectangle;
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{DQuat, DVec3, Vec3};
use crate::picture::colour::to_linear;
use crate::scene::{self, ColourParam, Falloff, FixedFunctionTerms, NodeId, ScalarParam, SceneGraph};

/// The form of a [`Light`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// It shines every way.
    Point,
    /// It fades between two angles from its direction.
    Spot {
        /// In degrees.
        inner_angle: f64,
        /// In degrees.
        outer_angle: f64,
    },
    /// It is infinitely far away.
    Sun,
    /// A rectangle that glows on one side. The path tracer takes it exactly, and the other engines as a soft spot light.
    Area {
        /// Along the node's x, if it shines along −z.
        width: f64,
        /// Along its y.
        height: f64,
    },
}

/// A light, at the origin of its node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its form.
    pub kind: LightKind,
    /// In sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// In candela, or for a sun in lux, as in glTF. About 3 lux make a white surface white.
    pub intensity: f32,
    /// Which way it shines, in the node's space. By default it is along −z.
    pub direction: [f64; 3],
    /// The radius of a point or a spot, which softens its shadows. A sun's is in degrees.
    pub radius: f64,
    /// The distance at which a point or a spot has faded to nothing.
    pub range: f64,
    /// Whether it casts shadows.
    pub shadows: bool,
    /// Makes it one of OpenGL 2's, whose diffuse term is its colour times its intensity.
    pub fixed_function: Option<FixedFunctionLight>,
}

/// What OpenGL 2 knows of a light beside its diffuse colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedFunctionLight {
    /// The colour that it adds whichever way a surface faces.
    pub ambient: [f32; 3],
    /// The colour of its highlights.
    pub specular: [f32; 3],
    /// At a distance `d`, the light is divided by `a + b d + c d²`.
    pub attenuation: [f32; 3],
    /// Within a spot's outer angle, it is multiplied by the cosine to this power.
    pub exponent: f32,
}

/// A light that is ready to hang from any node, with its kind, direction, colour and falloff as the scene graph has them.
pub(super) struct CheckedLight(Light, scene::LightKind, DVec3, Vec3, Falloff);

impl Light {
    /// A white light that casts sharp shadows.
    pub fn new(kind: LightKind, intensity: f32) -> Self {
        Self {
            kind,
            colour: [1.0; 3],
            intensity,
            direction: [0.0, 0.0, -1.0],
            radius: 0.0,
            range: f64::INFINITY,
            shadows: true,
            fixed_function: None,
        }
    }

    pub(super) fn checked(&self) -> Result<CheckedLight> {
        const LARGEST: f32 = limits::MAGNITUDE as f32;
        check_range("a light's colour", &self.colour, 0.0..=1.0)?;
        check_range("a light's intensity", &[self.intensity], 0.0..=LARGEST)?;
        let is_sun = self.kind == LightKind::Sun;
        check_range("a light's radius", &[self.radius as f32], 0.0..=if is_sun { 89.0 } else { LARGEST })?;
        check_range("a light's range", &[self.range as f32], 1e-12..=f32::INFINITY)?;
        let direction = DVec3::from(self.direction).try_normalize();
        let direction =
            direction.ok_or_else(|| Error::settings("a light's direction must be numbers, and not all 0"))?;
        let kind = match self.kind {
            LightKind::Point => scene::LightKind::Point,
            LightKind::Sun => scene::LightKind::Sun,
            LightKind::Spot { inner_angle, outer_angle } => {
                check_range("a spot's outer angle", &[outer_angle as f32], 0.0..=180.0)?;
                check_range("a spot's inner angle", &[inner_angle as f32], 0.0..=outer_angle as f32)?;
                scene::LightKind::Spot { inner_angle, outer_angle }
            }
            LightKind::Area { width, height } => {
                check_range("an area light's sides", &[width as f32, height as f32], 1e-6..=1e6)?;
                let turn = DQuat::from_rotation_arc(DVec3::NEG_Z, direction);
                scene::LightKind::Area { sides: [turn * DVec3::Y * height, turn * DVec3::X * width] }
            }
        };
        let (colour, falloff) = match self.fixed_function {
            Some(FixedFunctionLight { ambient, specular, attenuation, exponent }) => {
                check_range(
                    "a fixed-function light's terms",
                    &[&ambient[..], &specular, &attenuation, &[exponent]].concat(),
                    0.0..=LARGEST,
                )?;
                check_range(
                    "the sum of a light's attenuation",
                    &[attenuation.iter().sum()],
                    1e-12..=LARGEST,
                )?;
                let terms = FixedFunctionTerms {
                    ambient: ambient.into(),
                    specular: specular.into(),
                    attenuation,
                    exponent,
                };
                (self.colour, Falloff::FixedFunction(terms))
            }
            None => (
                self.colour.map(to_linear),
                Falloff::Physical { range: if is_sun { f64::INFINITY } else { self.range } },
            ),
        };
        Ok(CheckedLight(*self, kind, direction, Vec3::from(colour) * self.intensity, falloff))
    }
}

impl CheckedLight {
    pub fn hang(self, node: NodeId, graph: &mut SceneGraph) {
        let Self(Light { radius: size, shadows: casts_shadows, .. }, kind, direction, colour, falloff) = self;
        graph.lights.insert(scene::Light {
            node,
            kind,
            direction,
            colour,
            falloff,
            size,
            casts_shadows,
            animated: None,
        });
        if let scene::LightKind::Area { sides: [a, b] } = kind {
            let radiance = (colour / a.cross(b).length() as f32).min(Vec3::splat(1e12));
            let glowing = scene::Material {
                is_one_sided: true,
                casts_shadows: false,
                ..scene::Material::pbr(Vec3::ZERO)
            };
            let material = graph
                .materials
                .insert(glowing.with(ColourParam::Emission, radiance).with(ScalarParam::Specular, 0.0));
            graph.add_shape(node, rectangle(a, b), Some(material));
        }
    }
}
