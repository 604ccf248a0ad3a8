//! What a tile's pixels have gathered so far.

use crate::math::Vec3;

pub const TILE: usize = 16;

/// One path's result, or the sum of several.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    /// What the first surface gives of its own, which has no noise; and all the other light.
    pub glow: Vec3,
    pub light: Vec3,
    pub coverage: f32,
    pub albedo: Vec3,
    pub normal: Vec3,
    /// Of the light's brightness.
    pub square: f32,
}

pub struct Sums {
    /// The first pixel.
    pub corner: [i32; 2],
    pub samples: u32,
    /// Row by row.
    pub pixels: Vec<Sample>,
}

pub fn brightness(light: Vec3) -> f32 {
    light.element_sum() / 3.0
}

impl Sample {
    pub fn add(&mut self, one: &Self) {
        self.glow += one.glow;
        self.light += one.light;
        self.coverage += one.coverage;
        self.albedo += one.albedo;
        self.normal += one.normal;
        self.square += brightness(one.light) * brightness(one.light);
    }

    /// Of the mean brightness of this many samples, if they were independent.
    pub fn variance(&self, samples: u32) -> f32 {
        let (count, mean) = (samples as f32, brightness(self.light) / samples as f32);
        if samples > 1 { (self.square / count - mean * mean).max(0.0) / (count - 1.0) } else { mean * mean }
    }
}

impl Sums {
    /// The root mean square of its pixels' errors, in display values. The square root stands for the sRGB curve.
    pub fn noise(&self, exposure: Option<f32>) -> f32 {
        let error = |pixel: &Sample| {
            let (variance, mean) =
                (pixel.variance(self.samples), brightness(pixel.light + pixel.glow) / self.samples as f32);
            exposure.map_or(variance / mean.max(1.0), |exposure| {
                variance * exposure * exposure / (4.0 * (mean * exposure + 0.01) * (mean * exposure).max(1.0))
            })
        };
        let covered = self.pixels.iter().filter(|pixel| pixel.coverage > 0.0);
        (covered.clone().map(error).sum::<f32>() / covered.count().max(1) as f32).sqrt()
    }
}
