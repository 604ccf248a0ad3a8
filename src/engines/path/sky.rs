//! Choosing directions by an environment's brightness.
//!
//! Materials' own choices find the even part of a sky well, so these go to what is brighter than its mean
//! (Karlík et al., "MIS Compensation", 2019).

use std::f32::consts::PI;
use std::sync::Arc;

use crate::math::functions::sine_of_turns;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Panorama;
use crate::shading::Surroundings;

/// Dim parts still count with this share of their light.
const LEAST_SHARE: f64 = 0.1;

#[derive(Default)]
pub struct Sky {
    panorama: Option<Arc<Panorama>>,
    /// Running sums from 0 to 1: along each row, and down the rows.
    columns: Vec<f32>,
    rows: Vec<f32>,
    /// Over all directions.
    pub mean_light: f32,
}

impl Sky {
    pub fn prepare(&mut self, panorama: Option<&Arc<Panorama>>) {
        if panorama.map(Arc::as_ptr) == self.panorama.as_ref().map(Arc::as_ptr) {
            return;
        }
        *self = Self { panorama: panorama.cloned(), ..Self::default() };
        let Some(&Panorama { width, height, ref texels }) = panorama.map(Arc::as_ref) else { return };
        // Filtering spreads a texel's light to its neighbours in these shares.
        let spread = |light: &dyn Fn(usize) -> f64| (light(0) + 6.0 * light(1) + light(2)) / 8.0;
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
        let weight = |light: f64| (light - mean).max(light * LEAST_SHARE);
        let of_row = |y: usize| {
            let row = (0..width).map(|x| weight(spread(&|down| spread(&|right| texel(x + right, y + down)))));
            accumulate(&row.collect::<Vec<_>>(), &mut self.columns) * area(y)
        };
        accumulate(&(0..height).map(of_row).collect::<Vec<_>>(), &mut self.rows);
        self.mean_light = mean as f32;
    }

    /// Unit directions in the layout, and their density times π. There must be some light.
    #[simd]
    pub fn choose<S: Simd>(
        &self,
        simd: S,
        surroundings: &Surroundings,
        (mut u, mut v): (Floats<S>, Floats<S>),
    ) -> (Vec3s<S>, Floats<S>) {
        let (stride, mut density) = (self.columns.len() / (self.rows.len() - 1), floats(simd, 0.0));
        for lane in 0..LANES {
            let (row, down, of_row) = invert(&self.rows, v[lane]);
            let (_, across, of_column) = invert(&self.columns[row * stride..][..stride], u[lane]);
            (u[lane], v[lane], density[lane]) = (across, down, of_row * of_column);
        }
        let out = sine_of_turns(v * 0.5);
        let direction =
            Vec3s::new(-sine_of_turns(u) * out, sine_of_turns(v * 0.5 + 0.25), sine_of_turns(u + 0.25) * out);
        (
            direction.transformed(&surroundings.to_panorama.transpose()).unit(),
            density / (out.max(1e-6) * (2.0 * PI)),
        )
    }

    /// The density, times π, with which [`choose`](Self::choose) gives these directions.
    #[simd]
    pub fn density<S: Simd>(&self, simd: S, surroundings: &Surroundings, direction: Vec3s<S>) -> Floats<S> {
        let (stride, mut density) = (self.columns.len() / (self.rows.len() - 1), floats(simd, 0.0));
        let (u, v) = surroundings.place_of(direction);
        for lane in 0..LANES {
            let (row, of_row) = slope(&self.rows, v[lane]);
            density[lane] = of_row * slope(&self.columns[row * stride..][..stride], u[lane]).1;
        }
        density / (sine_of_turns(v * 0.5).max(1e-6) * (2.0 * PI))
    }
}

/// Appends the running sums of weights, from 0 to 1, and returns their total.
fn accumulate(weights: &[f64], sums: &mut Vec<f32>) -> f64 {
    let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
    sums.push(0.0);
    for weight in weights {
        sum += weight;
        sums.push(if total > 0.0 { (sum / total) as f32 } else { 1.0 });
    }
    total
}

/// The cell that running sums reach a share in, the place from 0 to 1 where they do, and the density there.
#[inline(always)]
fn invert(sums: &[f32], share: f32) -> (usize, f32, f32) {
    let (cells, cell) =
        ((sums.len() - 1) as f32, sums[1..sums.len() - 1].partition_point(|&sum| sum <= share));
    let width = sums[cell + 1] - sums[cell];
    (cell, (cell as f32 + ((share - sums[cell]) / width).min(1.0)) / cells, width * cells)
}

#[inline(always)]
fn slope(sums: &[f32], place: f32) -> (usize, f32) {
    let cell = ((place * (sums.len() - 1) as f32) as usize).min(sums.len() - 2);
    (cell, (sums[cell + 1] - sums[cell]) * (sums.len() - 1) as f32)
}
