//! All that the denoiser knows of a pixel.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::engines::path::sums::{TileSums, brightness, place_of};
use crate::math::Vec3;

/// They keep the light of a black surface finite once it is divided by the albedo.
const ALBEDO_FLOORS: [f32; 2] = [0.001, 0.02];

/// Means over the pixel's samples, in which a sample that hit nothing counts as 0.
///
/// A pair is for the two *lobes* of the first surface: its diffuse reflection, and all the rest. `tools/denoiser` reads these
/// floats in this order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Evidence {
    pub radiance: [Vec3; 2],
    pub emitted: Vec3,
    pub albedo: [Vec3; 2],
    /// The far guides are those of the first surface that is neither glass nor a mirror.
    pub far_albedo: Vec3,
    /// In the camera's axes.
    pub normal: Vec3,
    pub far_normal: Vec3,
    pub depth: f32,
    pub roughness: f32,
    pub coverage: f32,
    /// The standard error of the brightness, if samples were independent.
    pub error: [f32; 2],
    /// Half the difference in brightness between two halves of the samples. Unlike the error, it shows what
    /// stratification has gained.
    pub half_difference: [f32; 2],
    pub samples: f32,
    pub unlit: f32,
    pub clear: f32,
}

impl Evidence {
    /// Of the pixel at this place in a tile that has guides.
    fn of(tile: &TileSums, place: usize) -> Self {
        let (sum, guides, samples) = (&tile.pixels[place], &tile.guides[place], tile.samples as f32);
        let share = samples.recip();
        let radiance =
            [guides.diffuse, (sum.scattered - guides.diffuse).max(Vec3::ZERO)].map(|sum| sum * share);
        let means = radiance.map(brightness);
        let error = |lobe: usize| match tile.samples {
            1 => means[lobe],
            _ => {
                ((guides.squares[lobe] * share - means[lobe] * means[lobe]).max(0.0) / (samples - 1.0)).sqrt()
            }
        };
        let mut evidence = Self {
            radiance,
            emitted: sum.emitted * share,
            albedo: guides.albedo.map(|sum| (sum * share).max(Vec3::ZERO)),
            far_albedo: guides.far_albedo * share,
            normal: guides.normal * share,
            far_normal: guides.far_normal * share,
            depth: guides.depth * share,
            roughness: guides.roughness * share,
            coverage: sum.coverage / samples,
            error: [0, 1].map(error),
            half_difference: [0, 1].map(|lobe| (guides.signed[lobe] - means[lobe] * guides.signs) * share),
            samples,
            unlit: sum.unlit / samples,
            clear: sum.clear * share,
        };
        // One bad number would spoil every pixel within the network's reach.
        for value in bytemuck::cast_slice_mut::<_, f32>(std::slice::from_mut(&mut evidence)) {
            *value = if value.abs() < 1e30 { *value } else { 0.0 };
        }
        evidence
    }

    pub fn colour(&self) -> Vec3 {
        self.radiance[0] + self.radiance[1] + self.emitted
    }

    /// What a lobe's radiance is divided by, to leave light that has no texture.
    pub fn divisor(&self, lobe: usize) -> Vec3 {
        self.albedo[lobe] + ALBEDO_FLOORS[lobe] * self.coverage
    }
}

/// The evidence of a rectangle, row by row.
pub struct Block {
    pub size: [usize; 2],
    pub pixels: Vec<Evidence>,
}

impl Block {
    /// These columns and rows of a picture of this size. Past its edges, the last pixels are repeated.
    pub fn of(tiles: &[TileSums], size: [usize; 2], [columns, rows]: [Range<usize>; 2]) -> Self {
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            let places = columns.clone().map(|x| place_of([x.min(size[0] - 1), y.min(size[1] - 1)], size[0]));
            pixels.extend(places.map(|(tile, place)| Evidence::of(&tiles[tile], place)));
        }
        Self { size: [columns.len(), rows.len()], pixels }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> &Evidence {
        &self.pixels[y * self.size[0] + x]
    }

    /// The columns and rows of the nine pixels around one. Those at an edge are repeated.
    #[inline]
    pub fn around(&self, x: usize, y: usize) -> [[usize; 2]; 9] {
        let near = |at: usize, step: usize, side: usize| (at + step).clamp(1, side) - 1;
        std::array::from_fn(|tap| [near(x, tap % 3, self.size[0]), near(y, tap / 3, self.size[1])])
    }
}
