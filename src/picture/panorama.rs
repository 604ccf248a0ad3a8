//! Environment maps: light from infinitely far away in every direction.

use std::f32::consts::{PI, TAU};

use crate::math::Vec3;

/// An equirectangular map of linear radiance. With y up, its centre lies toward −z, and +x is to the right of that.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Panorama {
    pub width: usize,
    pub height: usize,
    /// In rows from the top.
    #[serde(with = "crate::packing::plain")]
    pub texels: Vec<Vec3>,
    /// It is a light of its own, so that it casts shadows in every engine.
    #[serde(default)]
    pub sun: Option<Sun>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sun {
    /// A unit vector.
    pub toward: Vec3,
    pub irradiance: Vec3,
}

impl Panorama {
    /// The direction of each texel's centre in a panorama of this size, row by row.
    pub fn directions(width: usize, height: usize) -> impl Iterator<Item = Vec3> {
        let sin_cos_at_centres = |count: usize, range: f32| {
            (0..count).map(move |step| libm::sincosf((step as f32 + 0.5) / count as f32 * range))
        };
        let azimuths: Vec<_> = sin_cos_at_centres(width, TAU).collect();
        sin_cos_at_centres(height, PI).flat_map(move |(sin_theta, cos_theta)| {
            azimuths.clone().into_iter().map(move |(sin_phi, cos_phi)| {
                Vec3::new(-sin_phi * sin_theta, cos_theta, cos_phi * sin_theta)
            })
        })
    }

    /// From the radiance in each unit direction.
    pub fn of_function(height: usize, radiance: impl Fn(Vec3) -> Vec3) -> Self {
        let texels = Self::directions(2 * height, height).map(radiance).collect();
        Self { width: 2 * height, height, texels, sun: None }
    }
}

impl std::fmt::Debug for Panorama {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Panorama({}x{})", self.width, self.height)
    }
}
