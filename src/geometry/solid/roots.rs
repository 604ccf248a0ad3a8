//! Where rays cross surfaces that no quadratic describes.
//!
//! Newton's method never overshoots a root if it starts where the function and its curvature have the same sign. So a step
//! that goes backward, or past the end of a stretch that curves one way, proves that the stretch has no root.

use crate::geometry::rays::Rays;
use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// The distances at which rays enter something and leave it. It is empty unless the first is less.
pub type Span<S> = [Floats<S>; 2];

/// A ray that only touches a surface halves its distance at each step.
const MOST_STEPS: usize = 24;
/// Of a piece's size: a few rounding errors.
const TOLERANCE: f32 = 1.0 / (1 << 22) as f32;

/// A function along rays, which is negative inside.
trait Curve<S: Simd> {
    /// Its value and its slope.
    fn at(&self, distance: Floats<S>) -> (Floats<S>, Floats<S>);
}

/// The first root on the way from `start` to `limit`, or else the limit.
#[inline(always)]
fn root<S: Simd>(
    curve: &impl Curve<S>,
    [start, limit]: Span<S>,
    tolerance: f32,
    mut active: Mask<S>,
) -> Floats<S> {
    let (way, mut distance, mut first) = (limit - start, active.select(start, limit), start);
    for step in 0..MOST_STEPS {
        if !active.any_true() {
            break;
        }
        let (value, slope) = curve.at(distance);
        first = if step == 0 { value } else { first };
        let next = distance - value / slope;
        active &= value.abs().simd_gt(tolerance) & (value * first).simd_gt(0.0) & !next.simd_eq(distance);
        let goes_on = ((next - distance) * way).simd_gt(0.0) & ((limit - next) * way).simd_gt(0.0);
        distance = active.select(goes_on.select(next, limit), distance);
        active &= goes_on;
    }
    distance
}

/// The distance from a box, less a radius. It is convex everywhere.
struct RoundedBox<'a, S: Simd> {
    rays: &'a Rays<S>,
    core: Vec3,
    rounding: f32,
}

impl<S: Simd> Curve<S> for RoundedBox<'_, S> {
    #[inline(always)]
    fn at(&self, distance: Floats<S>) -> (Floats<S>, Floats<S>) {
        let beyond = beyond_box(self.rays.at(distance), self.core);
        let length = beyond.length_squared().sqrt();
        (length - self.rounding, beyond.dot(self.rays.direction) / length)
    }
}

/// The vectors to points from the nearest points of a box.
#[inline(always)]
pub fn beyond_box<S: Simd>(points: Vec3s<S>, half: Vec3) -> Vec3s<S> {
    let Vec3s { x, y, z } = points;
    Vec3s::new(x - x.max(-half.x).min(half.x), y - y.max(-half.y).min(half.y), z - z.max(-half.z).min(half.z))
}

/// Within the span of the box that it is cut from.
#[inline(always)]
pub fn of_rounded_box<S: Simd>(
    rays: &Rays<S>,
    (half, rounding): (Vec3, f32),
    [near, far]: Span<S>,
    active: Mask<S>,
) -> Span<S> {
    let (curve, tolerance) =
        (RoundedBox { rays, core: half - rounding, rounding }, half.max_element() * TOLERANCE);
    let entry = root(&curve, [near, far], tolerance, active & near.simd_lt(far));
    [entry, root(&curve, [far, entry], tolerance, active & entry.simd_lt(far))]
}

/// The squared distance from a circle, less that of the tube. It is concave where a ray is near the axis, and else convex.
struct Torus<'a, S: Simd> {
    rays: &'a Rays<S>,
    radius: f32,
    tube: f32,
}

impl<S: Simd> Torus<'_, S> {
    /// It is added to squared distances from the axis, where the function would have a kink.
    #[inline(always)]
    fn blunting(&self) -> f32 {
        self.radius * self.radius * 1e-8
    }
}

impl<S: Simd> Curve<S> for Torus<'_, S> {
    #[inline(always)]
    fn at(&self, distance: Floats<S>) -> (Floats<S>, Floats<S>) {
        let (Vec3s { x, y, z }, way) = (self.rays.at(distance), self.rays.direction);
        let from_axis = (x * x + y * y + self.blunting()).sqrt();
        let outward = from_axis - self.radius;
        (
            outward * outward + z * z - self.tube * self.tube,
            (outward * (x * way.x + y * way.y) / from_axis + z * way.z) * 2.0,
        )
    }
}

/// Within the span of a box around it. The two are in order, and may overlap.
#[inline(always)]
pub fn of_torus<S: Simd>(
    rays: &Rays<S>,
    [radius, tube]: [f32; 2],
    [near, far]: Span<S>,
    active: Mask<S>,
) -> [Span<S>; 2] {
    let (curve, Rays { origin, direction }) = (Torus { rays, radius, tube }, *rays);
    let (active, tolerance) = (active & near.simd_lt(far), 2.0 * tube * (radius + tube) * TOLERANCE);
    let drift = direction.x * direction.x + direction.y * direction.y;
    let (middle, aside) = (
        -(origin.x * direction.x + origin.y * direction.y) / drift,
        origin.x * direction.y - origin.y * direction.x,
    );
    let least = aside * aside / drift + curve.blunting();
    // The curvature changes its sign where the distance from the axis is the cube root of this.
    let cube = drift * least * radius / direction.length_squared();
    let half = ((exp2(log2(cube.max(f32::MIN_POSITIVE)) * (2.0 / 3.0)) - least).max(0.0) / drift).sqrt();
    let (left, right) = ((middle - half).max(near).min(far), (middle + half).max(near).min(far));
    let (is_left_in, is_right_in) = (curve.at(left).0.simd_le(0.0), curve.at(right).0.simd_le(0.0));
    let (entry, exit) =
        (root(&curve, [near, left], tolerance, active), root(&curve, [far, right], tolerance, active));
    let (has_first, has_second) =
        (active & (is_left_in | entry.simd_lt(left)), active & (is_right_in | exit.simd_gt(right)));
    [
        [entry, root(&curve, [left, is_left_in.select(right, entry)], tolerance, has_first)],
        [root(&curve, [right, is_right_in.select(left, exit)], tolerance, has_second), exit],
    ]
}
