//! From points of the picture plane to the directions of their rays, for lenses that bend straight lines.

use std::f32::consts::TAU;

use crate::math::Vec3s;
use crate::math::functions::sine_of_turns;
use crate::math::lanes::*;
use crate::picture::{Lens, Optics};

/// Of Newton's method. Every lane takes them all, so that a ray does not depend on its neighbours.
const ITERATIONS: usize = 10;
/// A point whose ray misses it by more than this many pixels has no ray.
const TOLERANCE: f32 = 0.05;

/// The inverse of [`Optics::project`].
#[derive(Clone, Copy)]
pub struct Warp {
    pub lens: Lens,
    distortion: [f32; 12],
    /// The greatest angle to the view axis, or for a pinhole its tangent.
    widest: f32,
    tolerance: f32,
}

impl Warp {
    /// `pixel` is a pixel's side on the picture plane.
    pub fn new(optics: &Optics, pixel: f32) -> Self {
        let angle = optics.widest_angle();
        Self {
            lens: optics.lens,
            distortion: optics.distortion.map(|coefficient| coefficient as f32),
            widest: if optics.is_wide() { angle } else { libm::tan(angle) } as f32,
            tolerance: (pixel * TOLERANCE).max(1e-6),
        }
    }

    /// Unit vectors in camera space, and the lanes that have one. The others look straight ahead.
    #[simd]
    pub fn directions<S: Simd>(&self, simd: S, x: Floats<S>, y: Floats<S>) -> (Vec3s<S>, Mask<S>) {
        let (direction, miss) = match self.lens {
            Lens::Panorama => {
                let ((aside, ahead), (down, level)) = (sine_and_cosine(x), sine_and_cosine(y));
                (Vec3s::new(aside * level, down, ahead * level), floats(simd, 0.0))
            }
            Lens::Fisheye => self.through_fisheye(x, y),
            _ => self.through_pinhole(x, y),
        };
        let is_found = miss.simd_le(self.tolerance);
        (Vec3s::select(is_found, direction.unit(), Vec3s::splat(simd, crate::math::Vec3::Z)), is_found)
    }

    #[inline(always)]
    fn through_fisheye<S: Simd>(&self, x: Floats<S>, y: Floats<S>) -> (Vec3s<S>, Floats<S>) {
        let ([k1, k2, k3, k4, ..], radius) = (self.distortion, (x * x + y * y).sqrt());
        let (mut angle, mut miss) = (radius.min(self.widest * 0.8), radius);
        for _ in 0..ITERATIONS {
            let squared = angle * angle;
            let factor = (((squared * k4 + k3) * squared + k2) * squared + k1) * squared + 1.0;
            let slope = (((squared * (9.0 * k4) + 7.0 * k3) * squared + 5.0 * k2) * squared + 3.0 * k1)
                * squared
                + 1.0;
            miss = angle * factor - radius;
            angle = (angle - miss / slope.max(1e-3)).max(0.0).min(self.widest);
        }
        let (sine, cosine) = sine_and_cosine(angle);
        let outward = sine / radius.max(1e-20);
        (Vec3s::new(x * outward, y * outward, cosine), miss.abs())
    }

    #[inline(always)]
    fn through_pinhole<S: Simd>(&self, goal_x: Floats<S>, goal_y: Floats<S>) -> (Vec3s<S>, Floats<S>) {
        let [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = self.distortion;
        let ((mut x, mut y), mut miss) = (within(goal_x, goal_y, self.widest * 0.8), goal_x);
        for _ in 0..ITERATIONS {
            let (squared, xy) = (x * x + y * y, x * y);
            let per_divisor = (((squared * k6 + k5) * squared + k4) * squared + 1.0).recip();
            let radial = (((squared * k3 + k2) * squared + k1) * squared + 1.0) * per_divisor;
            let miss_x =
                x * radial + xy * (2.0 * p1) + (squared + x * x * 2.0) * p2 + (squared * s2 + s1) * squared
                    - goal_x;
            let miss_y =
                y * radial + xy * (2.0 * p2) + (squared + y * y * 2.0) * p1 + (squared * s4 + s3) * squared
                    - goal_y;
            miss = miss_x.abs() + miss_y.abs();

            // The Jacobian. It leaves out the thin prism's terms, which are too small to slow the search.
            let of_dividend = (squared * (3.0 * k3) + 2.0 * k2) * squared + k1;
            let of_divisor = (squared * (3.0 * k6) + 2.0 * k5) * squared + k4;
            let growth = (of_dividend - radial * of_divisor) * per_divisor * 2.0;
            let x_by_x = radial + x * x * growth + y * (2.0 * p1) + x * (6.0 * p2);
            let y_by_y = radial + y * y * growth + x * (2.0 * p2) + y * (6.0 * p1);
            let mixed = xy * growth + x * (2.0 * p1) + y * (2.0 * p2);
            let per_determinant = (x_by_x * y_by_y - mixed * mixed).recip();
            (x, y) = within(
                x - (y_by_y * miss_x - mixed * miss_y) * per_determinant,
                y - (x_by_x * miss_y - mixed * miss_x) * per_determinant,
                self.widest,
            );
        }
        (Vec3s::new(x, y, floats(x.simd, 1.0)), miss)
    }
}

/// The points, drawn in to this radius if they lie beyond it.
#[inline(always)]
fn within<S: Simd>(x: Floats<S>, y: Floats<S>, radius: f32) -> (Floats<S>, Floats<S>) {
    let factor = floats(x.simd, radius) / (x * x + y * y).sqrt();
    let factor = factor.simd_lt(1.0).select(factor, floats(x.simd, 1.0));
    (x * factor, y * factor)
}

/// For angles within ±π.
#[inline(always)]
fn sine_and_cosine<S: Simd>(angle: Floats<S>) -> (Floats<S>, Floats<S>) {
    let turns = angle.abs() * TAU.recip();
    (sine_of_turns(turns).copysign(angle), sine_of_turns(turns + 0.25))
}
