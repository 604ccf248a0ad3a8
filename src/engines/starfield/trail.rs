//! The streak behind a star: a wedge that narrows and fades toward its tail.

use std::ops::Range;

use super::flight::Stars;
use crate::math::lanes::*;

/// A trail's opacity at its head.
const OPACITY: f32 = 0.8;

/// Positions are relative to the tail, since the head may be far outside the picture.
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
        let (radius, radius_ratio) = (stars.radius[lane], stars.radius_ratio[lane]);
        Self {
            tail,
            direction: [x / length, y / length],
            length,
            radius,
            opacity: OPACITY * radius_ratio * radius_ratio,
        }
    }

    /// Half its greatest width, anti-aliasing included.
    #[inline(always)]
    pub fn half_width(&self) -> f32 {
        self.radius + 0.5
    }

    /// The part of `columns` that lies within `margin` of its centre line, in any of these rows.
    #[inline(always)]
    pub fn span(&self, rows: Range<usize>, columns: Range<usize>, margin: f32) -> Range<usize> {
        // A horizontal trail is treated as very slightly tilted, which avoids a special case.
        let rise = self.direction[1].abs().max(1e-12).copysign(self.direction[1]);
        let [a, b] = [rows.start as f32 - margin, rows.end as f32 + margin]
            .map(|y| self.tail[0] + ((y - self.tail[1]) / rise).clamp(0.0, self.length) * self.direction[0]);
        ((a.min(b) - margin) as usize).max(columns.start)
            ..((a.max(b) + margin + 1.0) as usize).min(columns.end)
    }

    /// Its opacity at these points of the picture.
    #[inline(always)]
    pub fn opacity<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let (x, y, [right, down]) = (x - self.tail[0], y - self.tail[1], self.direction);
        let (along, across) = (x * right + y * down, (x * down - y * right).abs());
        let t = saturate(along * self.length.recip());
        saturate(t * self.radius + 0.5 - across) * saturate(-along + self.length) * t * self.opacity
    }
}
