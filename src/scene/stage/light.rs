//! The lights of a stage.

use std::f64::consts::SQRT_2;

use super::checks::{OUT_OF_RANGE, are_colours, are_in_range, require};
use super::emission::{Cone, Emission};
use crate::math::{DMat2, DVec2};

/// A light above a stage. At the 3D distance `d` × `radius`, a pixel that faces it gets
/// `colour × intensity × min(1, 1 / (constant + linear × d + quadratic × d²))`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The point of the floor below it.
    pub position: [f64; 2],
    /// Its height above the floor; 60 by default.
    pub height: f64,
    /// White by default.
    pub colour: [f32; 3],
    /// 1 by default.
    pub intensity: f64,
    /// The unit of distance for the falloff; 600 by default.
    pub radius: f64,
    /// The constant, linear and quadratic attenuation; 0.4, 3 and 20 by default.
    pub falloff: [f64; 3],
    /// The radius of the source, which softens shadows; 0 by default.
    pub size: f64,
    /// The axis of its cone, in the plane of the floor.
    pub direction: [f64; 2],
    /// The cone's half-angle in degrees, of which the outer quarter fades. At the default of 180 there is no cone.
    pub angle: f64,
    /// If it is a sun, how many degrees it stands above the horizon. A sun shines along [`direction`](Self::direction)
    /// and does not fade, and its [`size`](Self::size) is in degrees.
    pub sun: Option<f64>,
    /// The place among [`Stage::light_textures`](super::Stage::light_textures) of a picture that multiplies its colour.
    /// That reaches one radius to each side, with its right toward the direction.
    pub texture: Option<usize>,
    /// Whether it casts shadows. It does by default.
    pub casts_shadows: bool,
    /// A bit for each layer that it lights; all by default.
    pub layers: u64,
    /// A bit for each layer whose things cast no shadow of it, such as that of whoever carries it.
    pub ignores: u64,
}

impl Light {
    /// A light is cut off where it would add less than this: half a step of an 8-bit channel.
    const CUTOFF: f64 = 1.0 / 512.0;
    /// The cone's inner angle, within which it is at full strength, as a fraction of its outer angle.
    const INNER_CONE: f64 = 0.75;

    /// A white light above this point.
    pub fn at(position: [f64; 2]) -> Self {
        Self {
            position,
            height: 60.0,
            colour: [1.0; 3],
            intensity: 1.0,
            radius: 600.0,
            falloff: [0.4, 3.0, 20.0],
            size: 0.0,
            direction: [1.0, 0.0],
            angle: 180.0,
            sun: None,
            texture: None,
            casts_shadows: true,
            layers: u64::MAX,
            ignores: 0,
        }
    }

    /// A white sun that shines this way across the floor, from so many degrees above it.
    pub fn sun(direction: [f64; 2], elevation: f64) -> Self {
        Self { direction, sun: Some(elevation), ..Self::at([0.0; 2]) }
    }

    /// Whether there is any layer that it does not light.
    pub(crate) fn skips_layers(&self) -> bool {
        self.layers != u64::MAX
    }

    /// Itself, or for a sun a lamp that is so far from a point, and looks alike from there.
    pub(crate) fn as_lamp(&self, point: DVec2, distance: f64) -> Self {
        let Some(elevation) = self.sun else { return *self };
        let (rise, run) = libm::sincos(elevation.to_radians());
        let position = (point - DVec2::from(self.direction).normalize_or_zero() * distance * run).into();
        let size = distance * libm::tan(self.size.to_radians());
        Self {
            position,
            height: distance * rise,
            size,
            falloff: [0.0; 3],
            angle: 180.0,
            texture: None,
            ..*self
        }
    }

    /// From offsets to places in its texture, where the picture is the square from −½ to ½.
    pub(crate) fn texture_axes(&self) -> DMat2 {
        let right = DVec2::from(self.direction).normalize_or(DVec2::X) / (2.0 * self.radius);
        DMat2::from_cols(right, right.perp()).transpose()
    }

    /// Its range across the floor. Beyond that it would add less than half a step of an 8-bit channel, and is cut
    /// off.
    pub fn reach(&self) -> f64 {
        let [constant, linear, quadratic] = if self.sun.is_some() { [0.0; 3] } else { self.falloff };
        let brightest = f64::from(self.colour.into_iter().fold(0.0, f32::max)) * self.intensity;
        let excess = brightest / Self::CUTOFF - constant;
        if excess <= 0.0 || brightest < Self::CUTOFF {
            return 0.0;
        }
        // The positive root of quadratic × d² + linear × d = excess, in a form that allows quadratic = 0.
        let distance =
            2.0 * excess / (linear + (linear * linear + 4.0 * quadratic * excess).sqrt()) * self.radius;
        let of_texture =
            if self.texture.is_some() && self.sun.is_none() { self.radius * SQRT_2 } else { f64::INFINITY };
        (distance * distance - self.height * self.height).max(0.0).sqrt().min(of_texture)
    }

    /// The cosines of its cone's inner and outer angles.
    pub(crate) fn cone_cosines(&self) -> Option<[f64; 2]> {
        (self.angle < 180.0)
            .then(|| [Self::INNER_CONE, 1.0].map(|fraction| libm::cos((self.angle * fraction).to_radians())))
    }

    pub(crate) fn emission(&self) -> Emission<f64> {
        let [constant, linear, quadratic] = self.falloff;
        Emission {
            height: self.height,
            range: self.reach(),
            falloff: [constant, linear / self.radius, quadratic / self.radius / self.radius],
            cone: self.cone_cosines().map(|[inner, outer]| Cone {
                axis: DVec2::from(self.direction).normalize_or_zero().into(),
                cos_outer: outer,
                sharpness: (inner - outer).max(f64::MIN_POSITIVE).recip(),
            }),
        }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let ([constant, linear, quadratic], [x, y]) = (self.falloff, self.position);
        let amounts = [self.height, self.intensity, self.size, constant, linear, quadratic];
        require(
            are_in_range(&amounts) && are_in_range(&[x, y, self.radius]) && are_in_range(&self.direction),
            OUT_OF_RANGE,
        )?;
        require(
            amounts.iter().all(|&amount| amount >= 0.0) && are_colours(&[self.colour]),
            "its height, colour, intensity, falloff and size must be 0 or more",
        )?;
        require(self.radius > 0.0, "its radius must be more than 0")?;
        require(self.angle > 0.0 && self.angle <= 180.0, "its angle must be more than 0 and at most 180")?;
        let is_sun_valid = |elevation| {
            elevation > 0.0 && elevation <= 90.0 && self.size <= 30.0 && self.direction != [0.0; 2]
        };
        require(
            self.sun.is_none_or(is_sun_valid),
            "a sun needs a direction, an elevation of up to 90 degrees, and a size of at most 30",
        )?;
        require(self.angle == 180.0 || self.direction != [0.0; 2], "its cone needs a direction")
    }
}
