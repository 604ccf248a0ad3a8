//! The shadow of one edge or circle under one light, and bounds on where it falls.
//!
//! Everything is measured from the point below the light.

use crate::math::lanes::*;
use crate::math::{DVec2, Vec2, Vec3};
use crate::scene::stage::{Blocker, Light};

#[derive(Clone, Copy)]
pub struct Shadow {
    pub fence: Fence,
    pub caster: Caster,
    /// The number of its blocker, whose own pixels it spares.
    pub owner: i32,
    pub height: f32,
    pub tint: Vec3,
    /// Around the pixels that it spares.
    pub spared: [Vec2; 2],
    /// From the light to the caster.
    pub distance: f32,
}

#[derive(Clone, Copy)]
pub enum Caster {
    /// It shades the points whose product with `normal` is more than `offset`.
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
}

/// Eight half-planes, one in each lane. The first four surround a region, and the others a part within it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Fence([[f32; LANES]; 3]);

/// The points whose product with a unit normal, plus an offset, is not negative.
pub type HalfPlane = (DVec2, f64);

pub const EVERYWHERE: HalfPlane = (DVec2::ZERO, 1.0);
pub const NOWHERE: HalfPlane = (DVec2::ZERO, -1.0);

/// A rectangle, ready to hold against fences.
pub struct Window<S: Simd> {
    centre: Vec2,
    /// Half its sides, negated in the lanes of the inner half-planes.
    half: [Floats<S>; 2],
}

pub enum Overlap {
    None,
    Part,
    Whole,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn new(simd: S, [low, high]: [Vec2; 2]) -> Self {
        let signs = Floats::simd_from(simd, [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0]);
        let half = (high - low) / 2.0 + low.abs().max(high.abs()).max_element() * 1e-5;
        Self { centre: low.midpoint(high), half: [signs * half.x, signs * half.y] }
    }
}

impl Fence {
    pub fn new(outer: [HalfPlane; 4], inner: [HalfPlane; 4]) -> Self {
        let mut rows = [[0.0; LANES]; 3];
        for (lane, (normal, offset)) in outer.into_iter().chain(inner).enumerate() {
            (rows[0][lane], rows[1][lane], rows[2][lane]) = (normal.x as f32, normal.y as f32, offset as f32);
        }
        Self(rows)
    }

    /// The outer half-planes: their normals' x, their y, and their offsets.
    pub fn outer(&self) -> [[f32; 4]; 3] {
        self.0.map(|[a, b, c, d, ..]| [a, b, c, d])
    }

    #[inline(always)]
    pub fn overlap<S: Simd>(&self, simd: S, window: &Window<S>) -> Overlap {
        let (x, y) = (load(simd, &self.0[0], 0), load(simd, &self.0[1], 0));
        let at_centre = x * window.centre.x + y * window.centre.y + load(simd, &self.0[2], 0);
        match LaneSet::of((at_centre + x.abs() * window.half[0] + y.abs() * window.half[1]).simd_ge(0.0)).0 {
            0xFF => Overlap::Whole,
            lanes if lanes & 0xF == 0xF => Overlap::Part,
            _ => Overlap::None,
        }
    }
}

/// Makes the shadows of one blocker under one light.
pub struct Casting<'a> {
    pub light: &'a Light,
    pub blocker: &'a Blocker,
    pub owner: usize,
    pub reach: f64,
}

impl Casting<'_> {
    /// The inside lies toward the edge's `perp()`, and only pixels on its other side are shaded.
    pub fn of_edge(&self, from: DVec2, to: DVec2) -> Option<Shadow> {
        let (size, along) = (self.light.size, to - from);
        let normal = -along.perp().try_normalize()?;
        let offset = normal.dot(from);
        let distance = (from + along * (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length();
        if offset <= -size || distance > self.reach + size {
            return None;
        }
        let (beyond, nearer) =
            ((normal, -offset), if from.length_squared() < to.length_squared() { from } else { to });
        let flanks =
            |[from, to]: [DVec2; 2], spread| [flank(from, 0.0, spread, 1.0), flank(to, 0.0, spread, -1.0)];
        let ([left, right], inner) = if offset > size {
            let [left, right] = flanks([from, to], -size);
            (flanks([from, to], size), [left, right, beyond, self.end(normal, offset, -size)])
        } else if distance > size {
            // The light sees the edge from both sides, so its whole shadow lies within that of its nearer end.
            (flanks([nearer; 2], size), [NOWHERE; 4])
        } else {
            ([EVERYWHERE; 2], [NOWHERE; 4])
        };
        let caster = Caster::Edge {
            from: from.as_vec2(),
            to: to.as_vec2(),
            normal: normal.as_vec2(),
            offset: offset as f32,
        };
        Some(self.shadow(caster, distance, [left, right, beyond, self.end(normal, offset, size)], inner))
    }

    pub fn of_circle(&self, centre: DVec2, radius: f64) -> Shadow {
        let (size, distance) = (self.light.size, centre.length());
        let caster = Caster::Circle { centre: centre.as_vec2(), radius: radius as f32 };
        if distance <= radius + size {
            return self.shadow(caster, 0.0, [EVERYWHERE; 4], [NOWHERE; 4]);
        }
        let (away, front, back) = (centre / distance, distance - radius, distance + radius);
        let flanks = |spread: f64| [1.0, -1.0].map(|side| flank(centre, radius, radius + spread, side));
        let ([left, right], [inner_left, inner_right]) = (flanks(size), flanks(-size));
        let outer = [left, right, (away, -front), self.end(away, back, size)];
        self.shadow(
            caster,
            front,
            outer,
            [inner_left, inner_right, (away, -distance), self.end(away, front, -size)],
        )
    }

    /// Where the shadow of what lies at this offset ends, if the light is moved back and down by `shift`.
    fn end(&self, away: DVec2, offset: f64, shift: f64) -> HalfPlane {
        let clearance = self.light.height - shift - self.blocker.height;
        if clearance > 0.0 {
            (-away, offset + (offset + shift) * self.blocker.height / clearance)
        } else {
            EVERYWHERE
        }
    }

    fn shadow(&self, caster: Caster, distance: f64, outer: [HalfPlane; 4], inner: [HalfPlane; 4]) -> Shadow {
        let Blocker { height, tint, bounds, .. } = *self.blocker;
        Shadow {
            fence: Fence::new(outer, if tint == Vec3::ZERO { inner } else { [NOWHERE; 4] }),
            caster,
            owner: self.owner as i32,
            height: height as f32,
            tint,
            spared: bounds.map(|corner| (corner - DVec2::from(self.light.position)).as_vec2()),
            distance: distance as f32,
        }
    }
}

/// The side of a tangent that holds a circle. The tangent leaves the line to its centre at the sine `spread` / distance.
fn flank(centre: DVec2, radius: f64, spread: f64, side: f64) -> HalfPlane {
    let per_distance = centre.length_recip();
    let (away, sine) = (centre * per_distance, spread * per_distance);
    let normal = away * sine + away.perp() * (side * (1.0 - sine * sine).max(0.0).sqrt());
    (normal, radius - normal.dot(centre))
}
