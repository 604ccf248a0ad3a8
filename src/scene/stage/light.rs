//! The lights of a stage.

use super::{OUT_OF_RANGE, are_colours, are_in_range, require};

/// A light above a stage. At the 3D distance `d` × `radius`, a pixel that faces it gets
/// `colour × intensity × min(1, 1 / (constant + linear × d + quadratic × d²))`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The point of the floor below it.
    pub position: [f64; 2],
    /// Above the floor; 60 at first.
    pub height: f64,
    /// White at first.
    pub colour: [f32; 3],
    /// 1 at first.
    pub intensity: f64,
    /// The unit of distance for the falloff; 600 at first.
    pub radius: f64,
    /// The constant, linear and quadratic terms; 0.4, 3 and 20 at first.
    pub falloff: [f64; 3],
    /// The source's own radius, which softens shadows; 0 at first.
    pub size: f64,
    /// The way that its cone points.
    pub direction: [f64; 2],
    /// From the cone's axis to its edge. The outer quarter fades. At 180, as at first, there is no cone.
    pub angle: f64,
}

impl Light {
    /// A light ends where it would add less than this.
    pub(crate) const FAINTEST: f64 = 1.0 / 512.0;
    /// A cone is at full strength within this share of its angle.
    const CONE_CORE: f64 = 0.75;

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
        }
    }

    /// How far across the floor it adds half a step of a byte or more. It adds nothing beyond.
    pub fn reach(&self) -> f64 {
        let [constant, linear, quadratic] = self.falloff;
        let brightest = f64::from(self.colour.into_iter().fold(0.0, f32::max)) * self.intensity;
        let room = brightest / Self::FAINTEST - constant;
        if room <= 0.0 || brightest < Self::FAINTEST {
            return 0.0;
        }
        let distance =
            2.0 * room / (linear + (linear * linear + 4.0 * quadratic * room).sqrt()) * self.radius;
        (distance * distance - self.height * self.height).max(0.0).sqrt()
    }

    /// The cosines at which its cone starts to fade and has faded, by the smooth step 3x² − 2x³.
    pub(crate) fn cone_cosines(&self) -> Option<[f64; 2]> {
        (self.angle < 180.0)
            .then(|| [Self::CONE_CORE, 1.0].map(|share| libm::cos((self.angle * share).to_radians())))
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
        require(self.angle == 180.0 || self.direction != [0.0; 2], "its cone needs a direction")
    }
}
