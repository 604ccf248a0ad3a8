//! The fraction of a light that its shadows hide from eight pixels, computed analytically.
//!
//! Coordinates are relative to the point below the light. A point light is hidden or not. A light with a size is a
//! disk as seen from a pixel, and each silhouette hides one vertical strip of it. The fraction of the disk's area
//! that lies left of `u` radii from its centre is
//!
//! ```text
//!  F(u) = ½ + (u √(1 − u²) + asin u) / π
//! ```
//!
//! so a strip is an interval `[F(left), F(right)]` within 0–1. The occlusion is the length of the intervals' union:
//! overlapping casters count once, and no light leaks between casters that touch.

use crate::math::functions::smoothstep;
use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, Vec3s};
use crate::stage_setup::Light2d;
use crate::stage_setup::shadow::{MAX_INTERVALS, Shadow, Silhouette};

/// Eight pixels, relative to the point below a light, each with the solid that it lies on top of.
#[derive(Clone, Copy)]
pub struct Receivers<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    /// The height of that top, or the light's if that is lower.
    pub z: Floats<S>,
    pub solid: Ints<S>,
}

/// The starts and the ends of intervals. They are sorted separately, which does not change the union.
pub struct Intervals<S: Simd>([[Floats<S>; 2]; MAX_INTERVALS]);

impl<S: Simd> Intervals<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([[floats(simd, 0.0); 2]; MAX_INTERVALS])
    }
}

impl<S: Simd> Receivers<S> {
    /// The RGB transmittance of tinted shadows, which must be grouped by solid.
    #[simd]
    pub fn transmittance(
        &self,
        simd: S,
        light: &Light2d,
        shadows: &[u32],
        intervals: &mut Intervals<S>,
    ) -> Vec3s<S> {
        let mut transmittance = Vec3s::splat(simd, Vec3::ONE);
        for group in
            shadows.chunk_by(|&a, &b| light.shadows[a as usize].solid == light.shadows[b as usize].solid)
        {
            let absorbed = Vec3s::splat(simd, Vec3::ONE - light.shadows[group[0] as usize].tint)
                * self.occlusion(light, group, intervals);
            transmittance = transmittance - transmittance * absorbed;
        }
        transmittance
    }

    /// The fraction of the light that at least one of these shadows hides.
    #[inline(always)]
    fn occlusion(&self, light: &Light2d, shadows: &[u32], intervals: &mut Intervals<S>) -> Floats<S> {
        if light.size > 0.0 {
            return self.disk_occlusion(light, shadows, intervals);
        }
        let mut is_hidden = first_lanes(self.x.simd, 0);
        for &shadow in shadows {
            is_hidden |= self.are_shadowed_by(&light.shadows[shadow as usize], light);
        }
        only(is_hidden, floats(self.x.simd, 1.0))
    }

    /// The occlusion of each row of an 8×8 block. Hard shadows are the outer loop, so that each is loaded once.
    #[inline(always)]
    pub fn block_occlusion(
        rows: &[Self; LANES],
        light: &Light2d,
        shadows: &[u32],
        intervals: &mut Intervals<S>,
    ) -> [Floats<S>; LANES] {
        let (x, simd) = (rows[0].x, rows[0].x.simd);
        let mut occlusion = [floats(simd, 0.0); LANES];
        if light.size > 0.0 && shadows.len() <= 2 {
            // Most blocks lie at the rim of one or two shadows, whose intervals need no sorting.
            let mut first = [[floats(simd, 0.0); 2]; LANES];
            for (place, &shadow) in shadows.iter().enumerate() {
                let own = Self::block_intervals(rows, light, &light.shadows[shadow as usize]);
                for ((occlusion, [left, right]), [other_left, other_right]) in
                    occlusion.iter_mut().zip(own).zip(first)
                {
                    *occlusion = match place {
                        0 => right - left,
                        _ => (*occlusion + right - left).min(right.max(other_right) - left.min(other_left)),
                    };
                }
                first = own;
            }
        } else if light.size > 0.0 {
            for (occlusion, row) in occlusion.iter_mut().zip(rows) {
                *occlusion = row.disk_occlusion(light, shadows, intervals);
            }
        }
        for &shadow in shadows {
            let shadow = &light.shadows[shadow as usize];
            if let Silhouette::Fade { from, to, normal, offset, rate } = shadow.silhouette {
                for (occlusion, row) in occlusion.iter_mut().zip(rows) {
                    let (row, depth) = (Self { x, ..*row }, row.dot(normal));
                    let travelled = (depth - offset) / depth * row.length_squared().sqrt();
                    let is_within = row.are_between(from, to) & row.solid.simd_eq(shadow.solid);
                    *occlusion = occlusion.max(only(is_within, smoothstep(travelled * rate)));
                }
            } else if light.size == 0.0 {
                let shadow = *shadow;
                for (occlusion, row) in occlusion.iter_mut().zip(rows) {
                    *occlusion = occlusion
                        .max(only(Self { x, ..*row }.are_shadowed_by(&shadow, light), floats(simd, 1.0)));
                }
            }
        }
        occlusion
    }

    /// The commonest kind of shadow has a loop of its own, which the compiler frees of all choices.
    #[inline(always)]
    fn block_intervals(rows: &[Self; LANES], light: &Light2d, shadow: &Shadow) -> [[Floats<S>; 2]; LANES] {
        let (x, per_diameter) = (rows[0].x, 0.5 / light.size);
        let mut intervals = [[x; 2]; LANES];
        if let (silhouette @ Silhouette::Edge { .. }, false) = (shadow.silhouette, shadow.is_low) {
            let edge = Shadow { silhouette, is_low: false, ..*shadow };
            for (interval, row) in intervals.iter_mut().zip(rows) {
                let row = Self { x, ..*row };
                *interval = row.interval(&edge, light, row.length_squared().sqrt() * per_diameter);
            }
        } else {
            for (interval, row) in intervals.iter_mut().zip(rows) {
                *interval = row.interval(shadow, light, row.length_squared().sqrt() * per_diameter);
            }
        }
        intervals
    }

    /// Two edges compute the same cross product for their common vertex, so the test is watertight.
    #[inline(always)]
    fn are_between(&self, from: Vec2, to: Vec2) -> Mask<S> {
        self.cross(from).simd_ge(0.0) & self.cross(to).simd_lt(0.0)
    }

    #[inline(always)]
    fn are_shadowed_by(&self, shadow: &Shadow, light: &Light2d) -> Mask<S> {
        self.are_behind(shadow, light.emission.height) & !self.solid.simd_eq(shadow.spared)
    }

    #[inline(always)]
    fn are_behind(&self, shadow: &Shadow, light_height: f32) -> Mask<S> {
        let (climb, rise) = (-self.z + light_height, -self.z + shadow.height);
        match shadow.silhouette {
            Silhouette::Edge { from, to, normal, offset } => {
                let depth = self.dot(normal);
                let is_behind = self.are_between(from, to) & depth.simd_gt(offset);
                if shadow.is_low {
                    is_behind & ((depth - offset) * climb).simd_lt(depth * rise)
                } else {
                    is_behind
                }
            }
            Silhouette::Outline { corners, .. } => self.are_between(corners[0][0], corners[1][0]),
            Silhouette::Fade { .. } | Silhouette::Corner => first_lanes(self.x.simd, 0),
            Silhouette::Circle { centre, radius } => {
                let (entry, discriminant) = self.intersect_circle(centre, radius);
                discriminant.simd_gt(0.0)
                    & entry.simd_gt(0.0)
                    & entry.simd_lt(1.0)
                    & (entry * climb).simd_lt(rise)
            }
        }
    }

    #[inline(always)]
    fn disk_occlusion(
        &self,
        light: &Light2d,
        shadows: &[u32],
        Intervals(intervals): &mut Intervals<S>,
    ) -> Floats<S> {
        let (zero, mut count) = (floats(self.x.simd, 0.0), 0);
        let projection_scale = self.length_squared().sqrt() * (0.5 / light.size);
        for &shadow in shadows {
            let [mut left, mut right] =
                self.interval(&light.shadows[shadow as usize], light, projection_scale);
            if shadows.len() == 1 || (right - left).simd_ge(1.0).all_true() {
                return right - left;
            } else if !right.simd_gt(left).any_true() {
                continue;
            }
            // Insertion sort, in every lane at once.
            for [earlier_left, earlier_right] in &mut intervals[..count] {
                (*earlier_left, left) = (left.min(*earlier_left), left.max(*earlier_left));
                (*earlier_right, right) = (right.min(*earlier_right), right.max(*earlier_right));
            }
            if count < MAX_INTERVALS {
                (intervals[count][0], count) = (left, count + 1);
            }
            intervals[count - 1][1] = right;
        }
        let (mut sum, mut reached) = (zero, zero);
        for &[left, right] in &intervals[..count] {
            (sum, reached) = (sum + right - left.max(reached), right);
        }
        sum.min(1.0)
    }

    /// The interval of the light's disk that one shadow hides.
    #[inline(always)]
    fn interval(&self, shadow: &Shadow, light: &Light2d, projection_scale: Floats<S>) -> [Floats<S>; 2] {
        let (squared, is_low) = (self.length_squared(), shadow.is_low);
        // Each end of the silhouette as a pixel sees it: [sideways, toward the light]. Only the ratio matters.
        let (mut right, mut left, is_cast, mut entry);
        match shadow.silhouette {
            Silhouette::Edge { from, to, normal, offset } => {
                let (from_depth, to_depth, depth) = (self.dot(from), self.dot(to), self.dot(normal));
                (right, left) =
                    ([self.cross(from), squared - from_depth], [self.cross(to), squared - to_depth]);
                is_cast = depth.simd_gt(offset) & (from_depth.max(to_depth)).simd_gt(0.0);
                entry = depth;
                if is_low {
                    let on_line = (depth - offset) / depth.max(1e-20) * squared;
                    entry = on_line.min(right[1].max(left[1])).max(right[1].min(left[1])) / squared;
                }
                // Clip the edge where it passes beyond the light.
                let (side, ahead) = (floats(squared.simd, from.perp_dot(to)), to_depth - from_depth);
                if from_depth.min(to_depth).simd_lt(0.0).any_true() {
                    let (is_past, is_to_past) = (from_depth.simd_lt(0.0), to_depth.simd_lt(0.0));
                    right = [is_past.select(side, right[0]), is_past.select(ahead, right[1])];
                    left = [is_to_past.select(-side, left[0]), is_to_past.select(-ahead, left[1])];
                }
            }
            Silhouette::Fade { .. } | Silhouette::Corner => return [floats(squared.simd, 0.0); 2],
            Silhouette::Outline { corners: [[a, b], [c, d]], .. } => {
                let one = floats(squared.simd, 1.0);
                (right, left) = (
                    [self.slope_to(a).max(self.slope_to(b)), one],
                    [self.slope_to(c).min(self.slope_to(d)), one],
                );
                (is_cast, entry) = (first_lanes(squared.simd, LANES), one);
            }
            Silhouette::Circle { centre, radius } => {
                let (side, ahead, x, y) =
                    (self.cross(centre), squared - self.dot(centre), self.x - centre.x, self.y - centre.y);
                let tangent = (x * x + y * y - radius * radius).sqrt();
                right = [side * tangent + ahead * radius, ahead * tangent - side * radius];
                left = [side * tangent - ahead * radius, ahead * tangent + side * radius];
                entry = self.intersect_circle(centre, radius).0;
                is_cast = tangent.simd_gt(0.0) & entry.simd_lt(1.0);
            }
        }
        // An end behind the pixel projects past the rim of the disk.
        let (is_right_ahead, is_left_ahead) = (right[1].simd_gt(0.0), left[1].simd_gt(0.0));
        let right = is_right_ahead
            .select(area_left_of(right[0] / right[1] * projection_scale), floats(squared.simd, 1.0));
        let left = only(is_left_ahead, area_left_of(left[0] / left[1] * projection_scale));
        let is_cast = is_cast & (is_right_ahead | is_left_ahead) & !self.solid.simd_eq(shadow.spared);
        let mut width = only(is_cast, (right - left).max(0.0));
        if is_low {
            // The top of the disk shows over a low caster. This is approximated by narrowing the interval.
            width *= area_left_of(
                (saturate(entry).recip() * (-self.z + shadow.height) + self.z - light.emission.height)
                    * (0.5 / light.size),
            );
        }
        [left, left + width]
    }

    /// How far to the side a corner is seen for each step toward the light. It must lie ahead.
    #[inline(always)]
    fn slope_to(&self, corner: Vec2) -> Floats<S> {
        self.cross(corner) / (self.length_squared() - self.dot(corner))
    }

    /// Intersects the ray from each pixel to the light with a circle. Returns the entry's `t`, from 0 at the pixel
    /// to 1 at the light, and the discriminant. On a miss, that is not positive and `t` is the closest approach.
    #[inline(always)]
    fn intersect_circle(&self, centre: Vec2, radius: f32) -> (Floats<S>, Floats<S>) {
        let (squared, side) = (self.length_squared(), self.cross(centre));
        let discriminant = squared * (radius * radius) - side * side;
        ((squared - self.dot(centre) - discriminant.max(0.0).sqrt()) / squared, discriminant)
    }

    #[inline(always)]
    fn length_squared(&self) -> Floats<S> {
        self.x * self.x + self.y * self.y
    }

    #[inline(always)]
    fn dot(&self, other: Vec2) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn cross(&self, other: Vec2) -> Floats<S> {
        self.y * other.x - self.x * other.y
    }
}

/// `F` at an offset from the disk's centre, given in diameters. The polynomial is a fit, within 0.003.
#[inline(always)]
fn area_left_of<S: Simd>(diameters: Floats<S>) -> Floats<S> {
    let radii = saturate(diameters + 0.5) * 2.0 - 1.0;
    let square = radii * radii;
    radii * ((square * (-15.0 / 256.0) - 19.0 / 256.0) * square + 162.0 / 256.0) + 0.5
}
