//! What a tile's pixels have gathered so far.

use crate::integrator::path::PathSample;
use crate::math::Vec3;

/// The sum of a pixel's [`PathSample`]s.
#[derive(Clone, Copy, Default)]
pub struct PixelSum {
    pub emitted: Vec3,
    pub scattered: Vec3,
    pub coverage: f32,
    pub unlit: f32,
    pub albedo: Vec3,
    pub normal: Vec3,
    /// Of the squares of the scattered radiance's brightness.
    square: f32,
}

pub struct TileSums {
    /// The first pixel.
    pub corner: [i32; 2],
    pub samples: u32,
    /// Row by row.
    pub pixels: Vec<PixelSum>,
}

pub fn brightness(radiance: Vec3) -> f32 {
    radiance.element_sum() / 3.0
}

impl PixelSum {
    pub fn add(&mut self, one: &PathSample) {
        self.emitted += one.emitted;
        self.scattered += one.scattered;
        self.coverage += one.coverage;
        self.unlit += one.unlit;
        self.albedo += one.albedo;
        self.normal += one.normal;
        self.square += brightness(one.scattered) * brightness(one.scattered);
    }

    /// Of the mean brightness of this many samples, if they were independent.
    pub fn variance(&self, samples: u32) -> f32 {
        let (count, mean) = (samples as f32, brightness(self.scattered) / samples as f32);
        if samples > 1 { (self.square / count - mean * mean).max(0.0) / (count - 1.0) } else { mean * mean }
    }
}

impl TileSums {
    pub fn at(corner: [i32; 2]) -> Self {
        Self { corner, samples: 0, pixels: Vec::new() }
    }

    /// The root mean square of its pixels' errors, in display values. The square root stands for the sRGB curve.
    pub fn noise(&self, exposure: Option<f32>) -> f32 {
        let error = |pixel: &PixelSum| {
            let (variance, mean) = (
                pixel.variance(self.samples),
                brightness(pixel.scattered + pixel.emitted) / self.samples as f32,
            );
            exposure.map_or(variance / mean.max(1.0), |exposure| {
                variance * exposure * exposure / (4.0 * (mean * exposure + 0.01) * (mean * exposure).max(1.0))
            })
        };
        let covered = self.pixels.iter().filter(|pixel| pixel.coverage > 0.0);
        (covered.clone().map(error).sum::<f32>() / covered.count().max(1) as f32).sqrt()
    }
}
