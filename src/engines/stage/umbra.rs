//! How much of a light some shadows hide from eight pixels.
//!
//! From a pixel, a light with a size is a disk, and each caster hides one vertical band of it. A band is a pair of
//! shares of the disk's area, from its left. The bands' union is exact, so overlaps count once and joints leak nothing.

use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, Vec3s};
use crate::stage_setup::Torch;
use crate::stage_setup::shadow::{Caster, Shadow};

/// Beyond this many bands at one pixel, the last two are taken as one.
const MOST_BANDS: usize = 48;

/// Eight pixels, measured from the point below a light.
#[derive(Clone, Copy)]
pub struct Pixels<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub owner: Ints<S>,
}

/// The left and the right ends of bands, each sorted by themselves, which leaves their union as it was.
pub struct Bands<S: Simd>([[Floats<S>; 2]; MOST_BANDS]);

impl<S: Simd> Bands<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([[floats(simd, 0.0); 2]; MOST_BANDS])
    }
}

impl<S: Simd> Pixels<S> {
    /// The share of each colour that gets through tinted shadows, which are listed blocker by blocker.
    #[simd]
    pub fn tint(&self, simd: S, torch: &Torch, shadows: &[u32], bands: &mut Bands<S>) -> Vec3s<S> {
        let mut passing = Vec3s::splat(simd, Vec3::ONE);
        for group in
            shadows.chunk_by(|&a, &b| torch.shadows[a as usize].owner == torch.shadows[b as usize].owner)
        {
            let absorbed = Vec3s::splat(simd, Vec3::ONE - torch.shadows[group[0] as usize].tint)
                * self.hidden(torch, group, bands);
            passing = passing - passing * absorbed;
        }
        passing
    }

    /// The share of the light that at least one of these shadows hides.
    #[inline(always)]
    fn hidden(&self, torch: &Torch, shadows: &[u32], bands: &mut Bands<S>) -> Floats<S> {
        if torch.size > 0.0 {
            return self.hidden_of_disk(torch, shadows, bands);
        }
        let mut is_hidden = first_lanes(self.x.simd, 0);
        for &shadow in shadows {
            is_hidden |= self.are_shaded_by(&torch.shadows[shadow as usize], torch);
        }
        only(is_hidden, floats(self.x.simd, 1.0))
    }

    /// The same for each row of a block. A hard shadow is taken through all the rows before the next.
    #[inline(always)]
    pub fn hidden_in(
        rows: &[Self; LANES],
        torch: &Torch,
        shadows: &[u32],
        bands: &mut Bands<S>,
    ) -> [Floats<S>; LANES] {
        let (x, simd) = (rows[0].x, rows[0].x.simd);
        let mut hidden = [floats(simd, 0.0); LANES];
        if torch.size > 0.0 {
            for (hidden, row) in hidden.iter_mut().zip(rows) {
                *hidden = row.hidden_of_disk(torch, shadows, bands);
            }
            return hidden;
        }
        for &shadow in shadows {
            let shadow = torch.shadows[shadow as usize];
            for (hidden, row) in hidden.iter_mut().zip(rows) {
                *hidden =
                    hidden.max(only(Self { x, ..*row }.are_shaded_by(&shadow, torch), floats(simd, 1.0)));
            }
        }
        hidden
    }

    #[inline(always)]
    fn are_shaded_by(&self, shadow: &Shadow, torch: &Torch) -> Mask<S> {
        self.are_behind(shadow, torch.height) & !self.owner.simd_eq(shadow.owner)
    }

    #[inline(always)]
    fn are_behind(&self, shadow: &Shadow, light_height: f32) -> Mask<S> {
        match shadow.caster {
            Caster::Edge { from, to, normal, offset } => {
                // Two edges get the very same value for the end that they share, so nothing slips between them.
                let (is_between, depth) =
                    (self.cross(from).simd_ge(0.0) & self.cross(to).simd_lt(0.0), self.dot(normal));
                is_between
                    & depth.simd_gt(offset)
                    & ((depth - offset) * light_height).simd_lt(depth * shadow.height)
            }
            Caster::Circle { centre, radius } => {
                let (entry, room) = self.entry_into(centre, radius);
                room.simd_gt(0.0)
                    & entry.simd_gt(0.0)
                    & entry.simd_lt(1.0)
                    & (entry * light_height).simd_lt(shadow.height)
            }
        }
    }

    #[inline(always)]
    fn hidden_of_disk(&self, torch: &Torch, shadows: &[u32], Bands(bands): &mut Bands<S>) -> Floats<S> {
        let (zero, mut count) = (floats(self.x.simd, 0.0), 0);
        let per_width = self.length_squared().sqrt() * (0.5 / torch.size);
        for &shadow in shadows {
            let [mut left, mut right] = self.band(&torch.shadows[shadow as usize], torch, per_width);
            if shadows.len() == 1 || (right - left).simd_ge(1.0).all_true() {
                return right - left;
            } else if !right.simd_gt(left).any_true() {
                continue;
            }
            for [earlier_left, earlier_right] in &mut bands[..count] {
                (*earlier_left, left) = (left.min(*earlier_left), left.max(*earlier_left));
                (*earlier_right, right) = (right.min(*earlier_right), right.max(*earlier_right));
            }
            if count < MOST_BANDS {
                (bands[count][0], count) = (left, count + 1);
            }
            bands[count - 1][1] = right;
        }
        let (mut sum, mut reached) = (zero, zero);
        for &[left, right] in &bands[..count] {
            (sum, reached) = (sum + right - left.max(reached), right);
        }
        sum.min(1.0)
    }

    #[inline(always)]
    fn band(&self, shadow: &Shadow, torch: &Torch, per_width: Floats<S>) -> [Floats<S>; 2] {
        let (squared, is_low) = (self.length_squared(), shadow.height < torch.height + torch.size);
        // Each end as a pixel sees it: how far to the side, and how far toward the light. Only the ratio matters.
        let (mut right, mut left, is_cast, mut entry);
        match shadow.caster {
            Caster::Edge { from, to, normal, offset } => {
                let (from_depth, to_depth, depth) = (self.dot(from), self.dot(to), self.dot(normal));
                (right, left) =
                    ([self.cross(from), squared - from_depth], [self.cross(to), squared - to_depth]);
                is_cast = depth.simd_gt(offset) & (from_depth.max(to_depth)).simd_gt(0.0);
                entry = depth;
                if is_low {
                    let on_line = (depth - offset) / depth.max(1e-20) * squared;
                    entry = on_line.min(right[1].max(left[1])).max(right[1].min(left[1])) / squared;
                }
                // What lies beyond the light is cut off.
                let (side, ahead) = (floats(squared.simd, from.perp_dot(to)), to_depth - from_depth);
                if from_depth.min(to_depth).simd_lt(0.0).any_true() {
                    let (is_past, is_to_past) = (from_depth.simd_lt(0.0), to_depth.simd_lt(0.0));
                    right = [is_past.select(side, right[0]), is_past.select(ahead, right[1])];
                    left = [is_to_past.select(-side, left[0]), is_to_past.select(-ahead, left[1])];
                }
            }
            Caster::Circle { centre, radius } => {
                let (side, ahead, x, y) =
                    (self.cross(centre), squared - self.dot(centre), self.x - centre.x, self.y - centre.y);
                let tangent = (x * x + y * y - radius * radius).sqrt();
                right = [side * tangent + ahead * radius, ahead * tangent - side * radius];
                left = [side * tangent - ahead * radius, ahead * tangent + side * radius];
                entry = self.entry_into(centre, radius).0;
                is_cast = tangent.simd_gt(0.0) & entry.simd_lt(1.0);
            }
        }
        // An end behind the pixel is past the disk's edge.
        let (is_right_ahead, is_left_ahead) = (right[1].simd_gt(0.0), left[1].simd_gt(0.0));
        let right =
            is_right_ahead.select(area_left_of(right[0] / right[1] * per_width), floats(squared.simd, 1.0));
        let left = only(is_left_ahead, area_left_of(left[0] / left[1] * per_width));
        let is_cast = is_cast & (is_right_ahead | is_left_ahead) & !self.owner.simd_eq(shadow.owner);
        let mut width = only(is_cast, (right - left).max(0.0));
        if is_low {
            // The disk's top shows over a low caster. A narrower band stands for the part that is still hidden.
            width *=
                area_left_of((saturate(entry).recip() * shadow.height - torch.height) * (0.5 / torch.size));
        }
        [left, left + width]
    }

    /// The share of the way to the light at which a circle is met or passed, and a number that is positive if it is met.
    #[inline(always)]
    fn entry_into(&self, centre: Vec2, radius: f32) -> (Floats<S>, Floats<S>) {
        let (squared, side) = (self.length_squared(), self.cross(centre));
        let room = squared * (radius * radius) - side * side;
        ((squared - self.dot(centre) - room.max(0.0).sqrt()) / squared, room)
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

/// The share of a disk's area to the left of a place, given in diameters from its centre. It is within 0.003.
#[inline(always)]
fn area_left_of<S: Simd>(place: Floats<S>) -> Floats<S> {
    let radii = saturate(place + 0.5) * 2.0 - 1.0;
    let square = radii * radii;
    radii * ((square * (-15.0 / 256.0) - 19.0 / 256.0) * square + 162.0 / 256.0) + 0.5
}
