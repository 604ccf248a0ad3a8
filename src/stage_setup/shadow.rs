//! The shadow of one edge, circle or outline under one light, with conservative bounds for culling.
//!
//! Coordinates are relative to the point below the light. Four half-planes enclose the whole shadow, penumbra
//! included, and four more lie within its umbra.

use crate::math::lanes::*;
use crate::math::{DVec2, Vec2, Vec3};

/// Each shadow hides an interval of a light from a pixel. Beyond this many, the last two are merged.
pub const MAX_INTERVALS: usize = 48;

#[derive(Clone, Copy)]
pub struct Shadow {
    pub bounds: HalfPlanes,
    pub silhouette: Silhouette,
    pub solid: i32,
    /// The solid that it does not fall on: that one, or a number that none has.
    pub spared: i32,
    pub height: f32,
    pub tint: Vec3,
    /// A box around the pixels that are spared. Raised pixels elsewhere are shaded as the floor is, unless it is low.
    pub spared_bounds: [Vec2; 2],
    pub is_low: bool,
    /// The first and the end of an outline's parts.
    pub parts: [u32; 2],
    /// The distance from the light to the silhouette.
    pub distance: f32,
}

#[derive(Clone, Copy)]
pub enum Silhouette {
    /// One-sided: it shades the points `p` with `p · normal > offset`.
    Edge {
        from: Vec2,
        to: Vec2,
        normal: Vec2,
        offset: f32,
    },
    Circle {
        centre: Vec2,
        radius: f32,
    },
    /// A face that the light falls on. It shades its own solid more and more, and wholly at a distance of 1 / `rate`.
    Fade {
        from: Vec2,
        to: Vec2,
        normal: Vec2,
        offset: f32,
        rate: f32,
    },
    /// Many edges, each with a shadow among its parts. For points `p` with `p · away > beyond`, it is enough to know the
    /// corners that the light's two rims graze: first those of an edge's `from`, and then those of its `to`.
    Outline {
        corners: [[Vec2; 2]; 2],
        away: Vec2,
        beyond: f32,
    },
    /// The corner between two edges. It shades nothing itself, but tells that where their penumbras meet, all is dark.
    Corner,
}

impl Shadow {
    /// That of the corner where this edge ends and the next starts. Both must be opaque, high, and spare nothing.
    pub fn corner_with(&self, next: &Self) -> Self {
        let lanes = |(
            [_, right, beyond, _, inner_left, ..],
            [left, _, next_beyond, _, _, inner_right, ..],
        ): ([f32; LANES], [f32; LANES])| {
            [left, right, beyond, next_beyond, inner_left, inner_right, beyond, next_beyond]
        };
        let bounds = HalfPlanes([0, 1, 2].map(|row| lanes((self.bounds.0[row], next.bounds.0[row]))));
        Self { bounds, silhouette: Silhouette::Corner, distance: self.distance.min(next.distance), ..*self }
    }
}

/// Eight half-planes, one per lane. The first four enclose a region, and the last four a part within it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct HalfPlanes([[f32; LANES]; 3]);

/// `(normal, offset)`: the points `p` with `p · normal + offset ≥ 0`.
pub type HalfPlane = (DVec2, f64);

pub const EVERYWHERE: HalfPlane = (DVec2::ZERO, 1.0);
pub const NOWHERE: HalfPlane = (DVec2::ZERO, -1.0);

/// A rectangle, laid out for testing against [`HalfPlanes`].
pub struct CullRect<S: Simd> {
    centre: Vec2,
    /// Its half extents, negated in the lanes of the inner half-planes, so that each lane tests the corner that
    /// decides.
    half: [Floats<S>; 2],
}

/// Whether a rectangle is outside the outer half-planes, or wholly within the inner ones, or neither.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    None,
    Part,
    Whole,
}

impl<S: Simd> CullRect<S> {
    #[inline(always)]
    pub fn new(simd: S, [low, high]: [Vec2; 2]) -> Self {
        let signs = Floats::simd_from(simd, [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]);
        let half = (high - low) / 2.0 + low.abs().max(high.abs()).max_element() * 1e-5;
        Self { centre: low.midpoint(high), half: [signs * half.x, signs * half.y] }
    }
}

impl HalfPlanes {
    pub fn new(outer: [HalfPlane; 4], inner: [HalfPlane; 4]) -> Self {
        let mut rows = [[0.0; LANES]; 3];
        for (lane, (normal, offset)) in outer.into_iter().chain(inner).enumerate() {
            (rows[0][lane], rows[1][lane], rows[2][lane]) = (normal.x as f32, normal.y as f32, offset as f32);
        }
        Self(rows)
    }

    /// The outer half-planes, as rows: the normals' x, the normals' y, and the offsets.
    pub fn outer(&self) -> [[f32; 4]; 3] {
        self.0.map(|[a, b, c, d, ..]| [a, b, c, d])
    }

    #[inline(always)]
    pub fn overlap<S: Simd>(&self, simd: S, window: &CullRect<S>) -> Overlap {
        let (x, y) = (load(simd, &self.0[0], 0), load(simd, &self.0[1], 0));
        let at_centre = x * window.centre.x + y * window.centre.y + load(simd, &self.0[2], 0);
        match LaneSet::of((at_centre + x.abs() * window.half[0] + y.abs() * window.half[1]).simd_ge(0.0)).0 {
            0xFF => Overlap::Whole,
            lanes if lanes & 0xF == 0xF => Overlap::Part,
            _ => Overlap::None,
        }
    }
}
