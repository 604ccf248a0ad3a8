//! The sides from which `--views` and `--sphere` show a model.

use crate::math::DVec3;
use crate::render::angles_of_side;
use crate::settings::Settings;

/// In degrees.
const SPHERE_FOV: f64 = 40.0;

/// A side to look from. The default is the view that the other flags give.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// For `{view}`.
    pub(crate) name: String,
    /// The azimuth and the elevation.
    angles: Option<[f64; 2]>,
    /// In place of those, the direction from the middle of the unit box to the eye.
    outward: Option<DVec3>,
}

impl View {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let (text, angles) = angles_of_side(text)?;
        Ok(Self { name: text.replace(':', "_"), angles: Some(angles), outward: None })
    }

    /// Views that are spread evenly over a sphere, along a Fibonacci spiral from the top.
    pub(crate) fn around(count: u32) -> Vec<Self> {
        let view = |number: u32| {
            let height = 1.0 - (2.0 * f64::from(number) + 1.0) / f64::from(count);
            let (y, x) = libm::sincos(f64::from(number) * std::f64::consts::PI * (3.0 - 5_f64.sqrt()));
            let outward = (DVec3::new(x, y, 0.0) * (1.0 - height * height).sqrt()).with_z(height);
            Self { name: format!("{number:04}"), angles: None, outward: Some(outward) }
        };
        (0..count).map(view).collect()
    }

    pub(crate) fn applied_to(&self, settings: &Settings, (width, height): (u32, u32)) -> Settings {
        if let Some(outward) = self.outward {
            // The sphere around the unit box just fits the picture, so every model has the same cameras.
            let fov = settings.fov.unwrap_or(SPHERE_FOV);
            let slope = libm::tan(fov.to_radians() / 2.0) * (f64::from(width) / f64::from(height)).min(1.0);
            let distance = 0.75_f64.sqrt() * libm::hypot(1.0, slope.recip());
            return settings
                .clone()
                .eye((outward * distance).into())
                .target([0.0; 3])
                .up([0.0, 0.0, 1.0])
                .fov(fov);
        }
        self.angles.iter().fold(settings.clone(), |settings, &[azimuth, elevation]| {
            settings.azimuth(azimuth).elevation(elevation)
        })
    }
}
