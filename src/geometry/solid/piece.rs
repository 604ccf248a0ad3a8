//! The simple solids that all others are made of. Each lies about the origin, and has z for its axis.

use std::f64::consts::PI;

use super::roots::{self, Span, beyond_box};
use crate::geometry::rays::Rays;
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec2, Vec3, Vec3s};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Piece {
    Ball {
        radius: f32,
    },
    Block {
        half: Vec3,
        rounding: f32,
    },
    /// A cylinder or a cut cone. At the height z, which may be endless, its radius is `radius + slope × z`.
    Frustum {
        radius: f32,
        slope: f32,
        heights: [f32; 2],
        /// At its two ends, outward and upward, if it stands for a part of a curve.
        normals: Option<[Vec2; 2]>,
    },
    Torus {
        radius: f32,
        tube: f32,
    },
    /// All below this height.
    HalfSpace {
        top: f32,
    },
}

impl Piece {
    /// It is not finite if the piece is endless.
    pub fn bounds(&self) -> Bounds {
        match *self {
            Self::Ball { radius } => Bounds::around(DVec3::ZERO, DVec3::splat(radius.into())),
            Self::Block { half, .. } => Bounds::around(DVec3::ZERO, half.as_dvec3()),
            Self::Frustum { radius, slope, heights: [low, high], .. } => {
                let widest = radius + (slope * low).max(slope * high);
                Bounds {
                    min: Vec3::new(-widest, -widest, low).as_dvec3(),
                    max: Vec3::new(widest, widest, high).as_dvec3(),
                }
            }
            Self::Torus { radius, tube } => {
                Bounds::around(DVec3::ZERO, Vec3::new(radius + tube, radius + tube, tube).as_dvec3())
            }
            Self::HalfSpace { .. } => Bounds::around(DVec3::ZERO, DVec3::INFINITY),
        }
    }

    pub fn area(&self) -> f64 {
        match *self {
            Self::Ball { radius } => 4.0 * PI * f64::from(radius * radius),
            Self::Block { half, rounding } => {
                let (DVec3 { x, y, z }, rounding) = ((half - rounding).as_dvec3(), f64::from(rounding));
                8.0 * (x * y + y * z + z * x) + 4.0 * PI * rounding * (x + y + z + rounding)
            }
            Self::Frustum { radius, slope, heights: heights @ [low, high], .. } => {
                let [bottom, top] = heights.map(|height| f64::from(radius + slope * height));
                PI * (bottom * bottom
                    + top * top
                    + (bottom + top) * libm::hypot(top - bottom, (high - low).into()))
            }
            Self::Torus { radius, tube } => 4.0 * PI * PI * f64::from(radius * tube),
            Self::HalfSpace { .. } => f64::INFINITY,
        }
    }

    /// Larger by this much on every side.
    pub fn grown(self, by: f32) -> Self {
        match self {
            Self::Ball { radius } => Self::Ball { radius: radius + by },
            Self::Block { half, rounding } => Self::Block { half: half + by, rounding },
            Self::Frustum { radius, slope, heights: [low, high], normals } => Self::Frustum {
                radius: radius + by * libm::hypotf(1.0, slope),
                slope,
                heights: [low - by, high + by],
                normals,
            },
            Self::Torus { radius, tube } => Self::Torus { radius, tube: tube + by },
            Self::HalfSpace { top } => Self::HalfSpace { top: top + by },
        }
    }

    /// Where the active rays' lines are inside it. Only a torus has a second span. Directions may have any length.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>) -> (Span<S>, Option<Span<S>>) {
        // No ray is quite parallel to an axis, so nothing below is 0 / 0.
        let (Vec3s { x, y, z }, least) = (rays.direction, rays.direction.magnitude() * 1e-9);
        let direction = Vec3s::new(
            x.abs().max(least).copysign(x),
            y.abs().max(least).copysign(y),
            z.abs().max(least).copysign(z),
        );
        let (rays, simd) = (Rays { direction, ..*rays }, least.simd);
        match *self {
            Self::Ball { radius } => {
                let per_square = direction.length_squared().recip();
                let middle = -rays.origin.dot(direction) * per_square;
                let half =
                    ((-rays.at(middle).length_squared() + radius * radius).max(0.0) * per_square).sqrt();
                ([middle - half, middle + half], None)
            }
            Self::Block { half, rounding: 0.0 } => (within_box(&rays, half), None),
            Self::Block { half, rounding } => {
                (roots::of_rounded_box(&rays, (half, rounding), within_box(&rays, half), active), None)
            }
            Self::Frustum { radius, slope, heights, .. } => {
                let ([near, far], [entry, exit]) =
                    (between(rays.origin.z, direction.z, heights), within_cone(&rays, radius, slope));
                ([near.max(entry), far.min(exit)], None)
            }
            Self::Torus { radius, tube } => {
                let around = Vec3::new(radius, radius, 0.0) + tube * 1.01;
                let [first, second] =
                    roots::of_torus(&rays, [radius, tube], within_box(&rays, around), active);
                (first, Some(second))
            }
            Self::HalfSpace { top } => {
                let (crossing, endless) = ((-rays.origin.z + top) / direction.z, floats(simd, f32::INFINITY));
                let is_rising = direction.z.simd_gt(0.0);
                ([is_rising.select(-endless, crossing), is_rising.select(crossing, endless)], None)
            }
        }
    }

    /// It points outward from the face that is nearest, and may have any length.
    #[inline(always)]
    pub fn normal<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        let (Vec3s { x, y, z }, one) = (points, floats(points.simd(), 1.0));
        let from_axis = (x * x + y * y).sqrt().max(1e-30);
        match *self {
            Self::Ball { .. } => points,
            Self::Block { half, rounding } => {
                let outside = points.abs() - half;
                let farthest = outside.largest();
                let on_x = outside.x.simd_ge(farthest);
                let on_y = !on_x & outside.y.simd_ge(farthest);
                let flat = Vec3s::new(only(on_x, x), only(on_y, y), only(!(on_x | on_y), z));
                if rounding > 0.0 { beyond_box(points, half - rounding).unit_or(flat) } else { flat }
            }
            Self::Frustum { radius, slope, heights: [low, high], normals } => {
                let (below, above) = ((z - low).abs(), (z - high).abs());
                let off_side = (from_axis - (z * slope + radius)).abs() / libm::hypotf(1.0, slope);
                let (mut outward, mut upward) = (one, one * -slope);
                if let Some([first, last]) = normals {
                    let share = saturate(below / (high - low));
                    (outward, upward) =
                        (share * (last.x - first.x) + first.x, share * (last.y - first.y) + first.y);
                }
                let side = Vec3s::new(x / from_axis * outward, y / from_axis * outward, upward);
                let cap = Vec3s { z: below.simd_lt(above).select(-one, one), ..Vec3s::zero(one.simd) };
                Vec3s::select(off_side.simd_le(below.min(above)), side, cap)
            }
            Self::Torus { radius, .. } => {
                let outward = (from_axis - radius) / from_axis;
                Vec3s::new(x * outward, y * outward, z)
            }
            Self::HalfSpace { .. } => Vec3s::splat(one.simd, Vec3::Z),
        }
    }
}

/// Where a coordinate that starts here and changes at this rate is between two values.
#[inline(always)]
fn between<S: Simd>(start: Floats<S>, rate: Floats<S>, [low, high]: [f32; 2]) -> Span<S> {
    let per_rate = rate.recip();
    let (first, second) = ((-start + low) * per_rate, (-start + high) * per_rate);
    [first.min(second), first.max(second)]
}

#[inline(always)]
fn within_box<S: Simd>(Rays { origin, direction }: &Rays<S>, half: Vec3) -> Span<S> {
    let x = between(origin.x, direction.x, [-half.x, half.x]);
    let y = between(origin.y, direction.y, [-half.y, half.y]);
    let z = between(origin.z, direction.z, [-half.z, half.z]);
    [x[0].max(y[0]).max(z[0]), x[1].min(y[1]).min(z[1])]
}

/// Of an endless cone. A line that is less steep than its side may get the span of the other half, where radii are negative.
#[inline(always)]
fn within_cone<S: Simd>(rays: &Rays<S>, radius: f32, slope: f32) -> Span<S> {
    // Solving about the nearest point keeps a small piece exact among large ones.
    let (way, endless) = (rays.direction, floats(rays.origin.simd(), f32::INFINITY));
    let shift = -rays.origin.dot(way) / way.length_squared();
    let Vec3s { x, y, z } = rays.at(shift);
    let (width, growth) = (z * slope + radius, way.z * slope);
    let a = way.x * way.x + way.y * way.y - growth * growth;
    let (b, c) = (x * way.x + y * way.y - width * growth, x * x + y * y - width * width);
    // This is b² − ac by Lagrange's identity, without the large terms that cancel.
    let (across, along, aside) =
        (way.x * width - x * growth, way.y * width - y * growth, x * way.y - y * way.x);
    let discriminant = across * across + along * along - aside * aside;
    let q = -(b + discriminant.max(1e-36).sqrt().copysign(b));
    let (first, last) = ((q / a).min(c / q) + shift, (q / a).max(c / q) + shift);
    let (is_steep, widens) = (a.simd_lt(0.0), growth.simd_gt(0.0));
    [
        is_steep.select(widens.select(last, -endless), discriminant.simd_gt(0.0).select(first, endless)),
        is_steep.select(widens.select(endless, first), last),
    ]
}
