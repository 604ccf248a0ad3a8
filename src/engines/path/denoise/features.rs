//! The network's input: the evidence, as numbers that stay near 1 whatever the scene's size and brightness.

use super::evidence::{Block, Evidence};
use super::grid::Grid;
use crate::engines::path::sums::brightness;
use crate::job::Job;
use crate::math::Vec3;

pub const FEATURES: usize = 32;
/// In units of white. Brighter light is all alike to the network.
const BRIGHTEST: f32 = 1e4;

/// The part of a pixel's evidence that is compared with its neighbours'.
#[derive(Clone, Copy, Default)]
struct Local {
    depth: f32,
    /// Of each lobe, without its texture.
    light: [f32; 2],
    error: [f32; 2],
}

impl Local {
    fn of(pixel: &Evidence, exposure: f32) -> Self {
        let scale = [0, 1].map(|lobe| exposure / (brightness(pixel.divisor(lobe)) + 1e-9));
        Self {
            depth: pixel.depth,
            light: [0, 1].map(|lobe| (brightness(pixel.radiance[lobe]) * scale[lobe]).min(1e30)),
            error: [0, 1].map(|lobe| (pixel.error[lobe] * scale[lobe]).min(1e30)),
        }
    }
}

pub fn features(block: &Block, exposure: f32, job: Job<'_>) -> Grid {
    let locals: Vec<Local> = block.pixels.iter().map(|pixel| Local::of(pixel, exposure)).collect();
    Grid::by_rows(block.size, FEATURES, job, &|y, row| {
        for (x, features) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let around = block.around(x, y).map(|[x, y]| &locals[y * block.size[0] + x]);
            *features = of_pixel(block.at(x, y), around, exposure);
        }
    })
}

fn of_pixel(pixel: &Evidence, around: [&Local; 9], exposure: f32) -> [f32; FEATURES] {
    let logarithm =
        |light: Vec3| light.map(|light| libm::log2f((light * exposure).min(BRIGHTEST) + 0.004) / 3.0 + 1.0);
    let root = |fraction: f32| fraction.clamp(0.0, 1.0).sqrt();
    let of_albedo = |albedo: f32| root(albedo) * 2.0 - 1.0;
    let relative = |values: [f32; 2], offset: f32| {
        let scale = |lobe: usize| brightness(pixel.radiance[lobe]) + 1e-4 / exposure;
        [0, 1].map(|lobe| root(values[lobe].abs() / scale(lobe)) * 3.0 - offset)
    };
    let mean = |value: &dyn Fn(&Local) -> f32| around.into_iter().map(value).sum::<f32>() / 9.0;
    // How far a pixel stands out from its neighbours, for the noise that they have.
    let contrast = |lobe: usize| {
        let light = mean(&|local| local.light[lobe]);
        let (step, noise) =
            (around[4].light[lobe] - light, mean(&|local| local.error[lobe]) + 0.002 * light + 1e-6);
        3.0 * step / (step.abs() + 2.0 * noise)
    };
    // It is near 0 on any flat surface, however steeply that is seen.
    let bend = mean(&|local| local.depth) - pixel.depth;
    let parts: [&[f32]; 13] = [
        &logarithm(pixel.radiance[0] / (pixel.divisor(0) + 1e-9)).to_array(),
        &logarithm(pixel.radiance[1] / (pixel.divisor(1) + 1e-9)).to_array(),
        &logarithm(pixel.colour()).to_array(),
        &pixel.albedo[0].map(of_albedo).to_array(),
        &[of_albedo(brightness(pixel.albedo[1]))],
        &pixel.far_albedo.map(of_albedo).to_array(),
        &(pixel.normal * 1.5).to_array(),
        &(pixel.far_normal * 1.5).to_array(),
        &[pixel.roughness * 2.0 - 1.0, pixel.coverage * 2.0 - 1.0],
        &relative(pixel.error, 1.5),
        &relative(pixel.half_difference, 1.0),
        &[
            libm::log2f(pixel.samples.min(256.0)) / 3.0 - 1.0,
            2.0 * bend / (bend.abs() + 0.02 * pixel.depth + 1e-30),
        ],
        &[0, 1].map(contrast),
    ];
    let mut features = [0.0; FEATURES];
    features.iter_mut().zip(parts.into_iter().flatten()).for_each(|(feature, &value)| *feature = value);
    features
}
