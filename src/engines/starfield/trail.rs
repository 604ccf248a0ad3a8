//! The streak behind a star: a wedge that narrows and fades toward its tail.

use std::ops::Range;

use super::flight::Stars;
use crate::math::lanes::*;

/// A trail's opacity where it leaves its star.
const OPACITY: f32 = 0.8;

/// It is measured from the tail, since the head may be far outside the picture.
pub struct Trail {
    tail: [f32; 2],
    direction: [f32; 2],
    length: f32,
    radius: f32,
    opacity: f32,
}

impl Trail {
    #[inline(always)]
    pub fn of<S: Simd>(stars: &Stars<S>, lane: usize) -> Self {
        let tail = [stars.tail[0][lane], stars.tail[1][lane]];
        let [x, y] = [stars.head[0][lane] - tail[0], stars.head[1][lane] - tail[1]];
        let length = (x * x + y * y).sqrt().max(1e-6);
        let (radius, shrinkage) = (stars.radius[lane], stars.shrinkage[lane]);
        Self {
            tail,
            direction: [x / length, y / length],
            length,
            radius,
            opacity: OPACITY * shrinkage * shrinkage,
        }
    }

    /// How far from its middle line it shows.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.radius + 0.5
    }

    /// Those of `columns` that hold all that lies within `reach` of the middle line in these rows.
    #[inline(always)]
    pub fn span(&self, rows: Range<usize>, columns: Range<usize>, reach: f32) -> Range<usize> {
        // A level line counts as very slightly tilted, which spares a case.
        let rise = self.direction[1].abs().max(1e-12).copysign(self.direction[1]);
        let [a, b] = [rows.start as f32 - reach, rows.end as f32 + reach]
            .map(|y| self.tail[0] + ((y - self.tail[1]) / rise).clamp(0.0, self.length) * self.direction[0]);
        ((a.min(b) - reach) as usize).max(columns.start)..((a.max(b) + reach + 1.0) as usize).min(columns.end)
    }

    /// Its opacity at these points of the picture.
    #[inline(always)]
    pub fn opacity<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let (x, y, [right, down]) = (x - self.tail[0], y - self.tail[1], self.direction);
        let (along, across) = (x * right + y * down, (x * down - y * right).abs());
        let share = saturate(along * self.length.recip());
        saturate(share * self.radius + 0.5 - across) * saturate(-along + self.length) * share * self.opacity
    }
}
