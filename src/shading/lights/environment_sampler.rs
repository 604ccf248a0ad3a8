//! Importance sampling of an environment, as a piecewise-constant 2D distribution over its texels.
//!
//! BSDF sampling finds the even part of a sky well, so this distribution favours what is brighter than the mean
//! (Karlík et al., "MIS Compensation", 2019). The pdf by solid angle is `p(u, v) / (2π² sin θ)`.

use std::f32::consts::PI;
use std::sync::Arc;

use super::environment::PrefilteredEnvironment;
use crate::math::functions::sine_of_turns;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Panorama;

/// Dim parts still count with this fraction of their radiance.
const LEAST_FRACTION: f64 = 0.1;

#[derive(Default, Clone)]
pub struct EnvironmentSampler {
    panorama: Option<Arc<Panorama>>,
    /// The conditional CDF of each row, and the marginal CDF of the rows.
    columns: Vec<f32>,
    rows: Vec<f32>,
    /// Over all directions.
    pub mean_radiance: f32,
}

impl EnvironmentSampler {
    pub fn prepare(&mut self, panorama: Option<&Arc<Panorama>>) {
        if panorama.map(Arc::as_ptr) == self.panorama.as_ref().map(Arc::as_ptr) {
            return;
        }
        *self = Self { panorama: panorama.cloned(), ..Self::default() };
        let Some(&Panorama { width, height, ref texels }) = panorama.map(Arc::as_ref) else { return };
        // Filtering spreads a texel's radiance to its neighbours in these proportions.
        let spread = |radiance: &dyn Fn(usize) -> f64| (radiance(0) + 6.0 * radiance(1) + radiance(2)) / 8.0;
        let texel = |x: usize, y: usize| {
            f64::from(
                texels[(y.clamp(1, height) - 1) * width + (x + width - 1) % width]
                    .dot(Vec3::splat(1.0 / 3.0)),
            )
        };
        let area = |y: usize| libm::sin((y as f64 + 0.5) / height as f64 * f64::from(PI));
        let whole: f64 =
            (0..height).map(|y| (0..width).map(|x| texel(x + 1, y + 1)).sum::<f64>() * area(y)).sum();
        let mean = whole * f64::from(PI) / 2.0 / (width * height) as f64;
        let weight = |radiance: f64| (radiance - mean).max(radiance * LEAST_FRACTION);
        let of_row = |y: usize| {
            let row = (0..width).map(|x| weight(spread(&|down| spread(&|right| texel(x + right, y + down)))));
            append_cdf(&row.collect::<Vec<_>>(), &mut self.columns) * area(y)
        };
        append_cdf(&(0..height).map(of_row).collect::<Vec<_>>(), &mut self.rows);
        self.mean_radiance = mean as f32;
    }

    /// Unit directions, and their pdf. The environment must not be black.
    #[simd]
    pub fn sample<S: Simd>(
        &self,
        simd: S,
        environment: &PrefilteredEnvironment,
        (mut u, mut v): (Floats<S>, Floats<S>),
    ) -> (Vec3s<S>, Floats<S>) {
        let (stride, mut pdf) = (self.columns.len() / (self.rows.len() - 1), floats(simd, 0.0));
        for lane in 0..LANES {
            let (row, down, of_row) = invert(&self.rows, v[lane]);
            let (_, across, of_column) = invert(&self.columns[row * stride..][..stride], u[lane]);
            (u[lane], v[lane], pdf[lane]) = (across, down, of_row * of_column);
        }
        let sine = sine_of_turns(v * 0.5);
        let direction = Vec3s::new(
            -sine_of_turns(u) * sine,
            sine_of_turns(v * 0.5 + 0.25),
            sine_of_turns(u + 0.25) * sine,
        );
        (
            direction.transformed(&environment.to_panorama.transpose()).unit(),
            pdf / (sine.max(1e-6) * (2.0 * PI)),
        )
    }

    /// The pdf with which [`sample`](Self::sample) gives these directions.
    #[simd]
    pub fn pdf<S: Simd>(
        &self,
        simd: S,
        environment: &PrefilteredEnvironment,
        direction: Vec3s<S>,
    ) -> Floats<S> {
        let (stride, mut pdf) = (self.columns.len() / (self.rows.len() - 1), floats(simd, 0.0));
        let (u, v) = environment.uv_of(direction);
        for lane in 0..LANES {
            let (row, of_row) = pdf_at(&self.rows, v[lane]);
            pdf[lane] = of_row * pdf_at(&self.columns[row * stride..][..stride], u[lane]).1;
        }
        pdf / (sine_of_turns(v * 0.5).max(1e-6) * (2.0 * PI))
    }
}

/// Appends the CDF of some weights, and returns their total.
fn append_cdf(weights: &[f64], cdf: &mut Vec<f32>) -> f64 {
    let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
    cdf.push(0.0);
    for weight in weights {
        sum += weight;
        cdf.push(if total > 0.0 { (sum / total) as f32 } else { 1.0 });
    }
    total
}

/// The cell in which a CDF reaches a value, the position from 0 to 1 where it does, and the pdf there.
#[inline(always)]
fn invert(cdf: &[f32], fraction: f32) -> (usize, f32, f32) {
    let (cells, cell) =
        ((cdf.len() - 1) as f32, cdf[1..cdf.len() - 1].partition_point(|&sum| sum <= fraction));
    let width = cdf[cell + 1] - cdf[cell];
    (cell, (cell as f32 + ((fraction - cdf[cell]) / width).min(1.0)) / cells, width * cells)
}

#[inline(always)]
fn pdf_at(cdf: &[f32], position: f32) -> (usize, f32) {
    let cell = ((position * (cdf.len() - 1) as f32) as usize).min(cdf.len() - 2);
    (cell, (cdf[cell + 1] - cdf[cell]) * (cdf.len() - 1) as f32)
}
