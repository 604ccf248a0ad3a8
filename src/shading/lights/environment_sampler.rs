//! Importance sampling of an environment, as a piecewise-constant 2D distribution over its texels.
//!
//! BSDF sampling finds the even part of a sky well, so this distribution favours what is brighter than the mean
//! (Karlík et al., "MIS Compensation", 2019). The pdf by solid angle is `p(u, v) / (2π² sin θ)`.

use std::f32::consts::PI;
use std::sync::Arc;

use super::environment::PrefilteredEnvironment;
use crate::math::distribution::Distribution2d;
use crate::math::functions::sine_of_turns;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Panorama;

/// Dim parts still count with this fraction of their radiance, so that an even sky has a distribution too.
const LEAST_FRACTION: f64 = 0.01;

#[derive(Default, Clone)]
pub struct EnvironmentSampler {
    panorama: Option<Arc<Panorama>>,
    texels: Distribution2d,
    /// Over all directions.
    pub mean_radiance: f32,
}

impl EnvironmentSampler {
    pub fn prepare(&mut self, panorama: Option<&Arc<Panorama>>) {
        if panorama.map(Arc::as_ptr) == self.panorama.as_ref().map(Arc::as_ptr) {
            return;
        }
        *self = Self { panorama: panorama.cloned(), ..Self::default() };
        let Some(&Panorama { width, height, ref texels, .. }) = panorama.map(Arc::as_ref) else { return };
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
        let areas: Vec<f64> = (0..height).map(area).collect();
        self.texels = Distribution2d::new([width, height], |x, y| {
            weight(spread(&|down| spread(&|right| texel(x + right, y + down)))) * areas[y]
        });
        self.mean_radiance = mean as f32;
    }

    /// Unit directions, and their pdf. The environment must not be black.
    #[simd]
    pub fn sample<S: Simd>(
        &self,
        _simd: S,
        environment: &PrefilteredEnvironment,
        point: (Floats<S>, Floats<S>),
    ) -> (Vec3s<S>, Floats<S>) {
        let ([u, v], pdf) = self.texels.sample(point);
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
        let ((u, v), mut pdf) = (environment.uv_of(direction), floats(simd, 0.0));
        for lane in 0..LANES {
            pdf[lane] = self.texels.pdf([u[lane], v[lane]]);
        }
        pdf / (sine_of_turns(v * 0.5).max(1e-6) * (2.0 * PI))
    }
}
