//! What a tile's pixels have gathered so far.

use crate::integrator::path::{PathGuides, PathSample, TILE};
use crate::math::Vec3;

/// The sum of a pixel's [`PathSample`]s.
#[derive(Clone, Copy, Default)]
pub struct PixelSum {
    pub emitted: Vec3,
    pub scattered: Vec3,
    pub coverage: f32,
    pub unlit: f32,
    pub clear: f32,
    /// Of the squares of the scattered radiance's brightness.
    pub square: f32,
}

/// The sum of its [`PathGuides`]. A pair is for the diffuse lobe and for all the others.
#[derive(Clone, Copy, Default)]
pub struct GuideSum {
    /// That lobe's part of the scattered radiance.
    pub diffuse: Vec3,
    pub albedo: [Vec3; 2],
    pub far_albedo: Vec3,
    pub normal: Vec3,
    pub far_normal: Vec3,
    pub depth: f32,
    pub roughness: f32,
    /// Of the squares of the brightness.
    pub squares: [f32; 2],
    /// Of the brightness times a sign that divides the samples into two halves, and of those signs.
    pub signed: [f32; 2],
    pub signs: f32,
}

#[derive(Clone)]
pub struct TileSums {
    /// The first pixel.
    pub corner: [i32; 2],
    pub samples: u32,
    /// Row by row.
    pub pixels: Vec<PixelSum>,
    /// It is empty unless the picture is denoised.
    pub guides: Vec<GuideSum>,
}

/// The index of a pixel's tile in a picture of this width, and its place there.
pub fn place_of([x, y]: [usize; 2], width: usize) -> (usize, usize) {
    (y / TILE * width.div_ceil(TILE) + x / TILE, y % TILE * TILE + x % TILE)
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
        self.clear += one.clear;
        self.square += brightness(one.scattered) * brightness(one.scattered);
    }

    /// Of the mean brightness of this many samples, if they were independent.
    pub fn variance(&self, samples: u32) -> f32 {
        let (count, mean) = (samples as f32, brightness(self.scattered) / samples as f32);
        if samples > 1 { (self.square / count - mean * mean).max(0.0) / (count - 1.0) } else { mean * mean }
    }
}

impl GuideSum {
    pub fn add(&mut self, one: &PathGuides, scattered: Vec3, sign: f32) {
        let diffuse = one.diffuse_part(scattered);
        for (lobe, light) in [diffuse, scattered - diffuse].map(brightness).into_iter().enumerate() {
            self.albedo[lobe] += one.albedo[lobe];
            self.squares[lobe] += light * light;
            self.signed[lobe] += light * sign;
        }
        self.diffuse += diffuse;
        self.far_albedo += one.far_albedo;
        self.normal += one.normal;
        self.far_normal += one.far_normal;
        self.depth += one.depth;
        self.roughness += one.roughness;
        self.signs += sign;
    }
}

impl TileSums {
    pub fn at(corner: [i32; 2]) -> Self {
        Self { corner, samples: 0, pixels: Vec::new(), guides: Vec::new() }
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
