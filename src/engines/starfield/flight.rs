//! Where the stars are in one frame.
//!
//! Stars spawn at depth 1 at even intervals, each as the nearest one expires, and take their x and y in ±1 from a
//! hash of their serial number. So they are always sorted by depth, and the time alone says which are alive. A
//! star's *rank* is its index in that order. It projects to `(x / depth + 1) × width / 2`, and likewise in y.

use super::context::StarfieldContext;
use crate::math::lanes::*;
use crate::math::sampling::{fraction, mix, stream};

/// The depth at which a star expires.
const NEAREST: f64 = 0.001;
/// The glow's radius as a multiple of the star's, at depth 1 and at depth 0.
const GLOW_RADII: [f32; 2] = [2.0, 4.0];
/// Serial numbers wrap at 2³².
const SERIALS: f64 = 4_294_967_296.0;

pub struct Flight {
    pub count: u32,
    /// The serial number and depth of the nearest star, whose rank is 0.
    first_serial: u32,
    first_depth: f32,
    /// The depth between one rank and the next.
    spacing: f32,
    keys: [u32; 2],
    /// The picture's centre, in pixels.
    centre: [f32; 2],
    radii: [f32; 2],
    /// The depth that a trail spans.
    streak: f32,
}

/// Eight stars, in pixels from the picture's top left.
pub struct Stars<S: Simd> {
    pub head: [Floats<S>; 2],
    /// Where the trail ends; the head, if there is none.
    pub tail: [Floats<S>; 2],
    /// At least 1, since a smaller disk would flicker as it crossed pixels.
    pub radius: Floats<S>,
    /// The true radius divided by `radius`. Its square is the opacity, which conserves a small star's light.
    pub radius_ratio: Floats<S>,
    /// The glow's radius.
    pub glow_radius: Floats<S>,
    /// 1 − depth.
    pub nearness: Floats<S>,
}

impl Flight {
    pub fn new(context: &StarfieldContext<'_>) -> Self {
        let field = context.field;
        let spacing = (1.0 - NEAREST) / f64::from(field.count.max(1));
        let expired = context.time.wrapped(field.speed / spacing, SERIALS);
        Self {
            count: field.count,
            first_serial: expired as u64 as u32,
            first_depth: (NEAREST + spacing * (1.0 - expired.fract())) as f32,
            spacing: spacing as f32,
            keys: [0, 1].map(|index| stream(field.seed.into(), index)),
            centre: [context.size.0 as f32 / 2.0, context.size.1 as f32 / 2.0],
            radii: field.radii.map(|radius| (radius * context.scale) as f32),
            streak: (field.streak * field.speed / context.time.fps).min(1.0) as f32,
        }
    }

    pub fn has_trails(&self) -> bool {
        self.streak > 0.0
    }

    /// Conservative frustum culling: true for every visible star, and for few others.
    #[inline(always)]
    pub fn may_be_visible<S: Simd>(&self, ranks: Ints<S>) -> Mask<S> {
        let (x, y, depth) = self.positions(ranks);
        let (tail_depth, margin) = (depth + self.streak, self.radii[1].max(1.0) * GLOW_RADII[1] + 1.0);
        x.abs().simd_lt(tail_depth * (1.0 + margin / self.centre[0]))
            & y.abs().simd_lt(tail_depth * (1.0 + margin / self.centre[1]))
    }

    #[inline(always)]
    pub fn stars<S: Simd>(&self, ranks: Ints<S>) -> Stars<S> {
        let (x, y, depth) = self.positions(ranks);
        let nearness = -depth + 1.0;
        let growth = nearness / (depth + 1.0);
        let true_radius = growth * (self.radii[1] - self.radii[0]) + self.radii[0];
        let (head, radius) = (self.project(x, y, depth), true_radius.max(1.0));
        Stars {
            head,
            tail: if self.has_trails() { self.project(x, y, (depth + self.streak).min(1.0)) } else { head },
            radius,
            radius_ratio: true_radius.min(1.0),
            glow_radius: radius * (growth * growth * (GLOW_RADII[1] - GLOW_RADII[0]) + GLOW_RADII[0]),
            nearness,
        }
    }

    #[inline(always)]
    fn positions<S: Simd>(&self, ranks: Ints<S>) -> (Floats<S>, Floats<S>, Floats<S>) {
        let across = mix(ranks.cast_unsigned() + self.first_serial.wrapping_add(self.keys[0]));
        let down = mix(across ^ self.keys[1]);
        let depth = (ranks.to_float::<Floats<S>>() * self.spacing + self.first_depth).min(1.0);
        (fraction(across) * 2.0 - 1.0, fraction(down) * 2.0 - 1.0, depth)
    }

    #[inline(always)]
    fn project<S: Simd>(&self, x: Floats<S>, y: Floats<S>, depth: Floats<S>) -> [Floats<S>; 2] {
        let zoom = depth.recip();
        [(x * zoom + 1.0) * self.centre[0], (y * zoom + 1.0) * self.centre[1]]
    }
}

/// The pixels whose centres lie from `low` to `high`, as a start and an end within `0..=length`.
#[inline(always)]
pub fn pixels_between<S: Simd>(low: Floats<S>, high: Floats<S>, length: f32) -> [Ints<S>; 2] {
    [(low + 0.5).max(0.0).min(length).to_int(), (high + 0.5).max(0.0).min(length).to_int()]
}
