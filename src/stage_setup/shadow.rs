//! The shadow of one edge or circle under one light, with conservative bounds for culling.
//!
//! Coordinates are relative to the point below the light. Four half-planes enclose the whole shadow, penumbra
//! included, and four more lie within its umbra. Their sides are the common tangents of the light's disk and the
//! caster. Under a light at height `z`, a caster of height `h` at distance `d` shades as far as `d × z / (z − h)`.

use crate::math::lanes::*;
use crate::math::{DVec2, Vec2, Vec3};
use crate::scene::stage::{Light, ShadowCaster};

#[derive(Clone, Copy)]
pub struct Shadow {
    pub bounds: HalfPlanes,
    pub silhouette: Silhouette,
    /// The index of its caster, which does not shadow itself.
    pub caster_id: i32,
    pub height: f32,
    pub tint: Vec3,
    /// The bounding box of its caster.
    pub caster_bounds: [Vec2; 2],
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

/// Builds the shadows of one caster under one light.
pub struct ShadowBuilder<'a> {
    pub light: &'a Light,
    pub caster: &'a ShadowCaster,
    pub caster_id: usize,
    pub range: f64,
}

impl ShadowBuilder<'_> {
    /// The caster's inside lies toward the edge's `perp()`, and only points on the other side are shaded.
    pub fn of_edge(&self, from: DVec2, to: DVec2) -> Option<Shadow> {
        let (size, along) = (self.light.size, to - from);
        let normal = -along.perp().try_normalize()?;
        let offset = normal.dot(from);
        let distance = (from + along * (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length();
        if offset <= -size || distance > self.range + size {
            return None;
        }
        let (beyond, nearer) =
            ((normal, -offset), if from.length_squared() < to.length_squared() { from } else { to });
        let tangents = |[from, to]: [DVec2; 2], spread| {
            [tangent(from, 0.0, spread, 1.0), tangent(to, 0.0, spread, -1.0)]
        };
        let ([left, right], inner) = if offset > size {
            let [left, right] = tangents([from, to], -size);
            (tangents([from, to], size), [left, right, beyond, self.far_bound(normal, offset, -size)])
        } else if distance > size {
            // The light's disk straddles the edge's line, so the whole shadow lies within that of the nearer end.
            (tangents([nearer; 2], size), [NOWHERE; 4])
        } else {
            ([EVERYWHERE; 2], [NOWHERE; 4])
        };
        let silhouette = Silhouette::Edge {
            from: from.as_vec2(),
            to: to.as_vec2(),
            normal: normal.as_vec2(),
            offset: offset as f32,
        };
        Some(self.shadow(
            silhouette,
            distance,
            [left, right, beyond, self.far_bound(normal, offset, size)],
            inner,
        ))
    }

    pub fn of_circle(&self, centre: DVec2, radius: f64) -> Shadow {
        let (size, distance) = (self.light.size, centre.length());
        let silhouette = Silhouette::Circle { centre: centre.as_vec2(), radius: radius as f32 };
        if distance <= radius + size {
            return self.shadow(silhouette, 0.0, [EVERYWHERE; 4], [NOWHERE; 4]);
        }
        let (away, front, back) = (centre / distance, distance - radius, distance + radius);
        let tangents = |spread: f64| [1.0, -1.0].map(|side| tangent(centre, radius, radius + spread, side));
        let ([left, right], [inner_left, inner_right]) = (tangents(size), tangents(-size));
        let outer = [left, right, (away, -front), self.far_bound(away, back, size)];
        self.shadow(
            silhouette,
            front,
            outer,
            [inner_left, inner_right, (away, -distance), self.far_bound(away, front, -size)],
        )
    }

    /// The half-plane at the far end of the shadow of something `offset` along `away`, with the light moved back and
    /// down by `shift`. Moving it by its radius bounds the penumbra, and by minus its radius the umbra.
    fn far_bound(&self, away: DVec2, offset: f64, shift: f64) -> HalfPlane {
        let clearance = self.light.height - shift - self.caster.height;
        if clearance > 0.0 {
            (-away, offset + (offset + shift) * self.caster.height / clearance)
        } else {
            EVERYWHERE
        }
    }

    fn shadow(
        &self,
        silhouette: Silhouette,
        distance: f64,
        outer: [HalfPlane; 4],
        inner: [HalfPlane; 4],
    ) -> Shadow {
        let ShadowCaster { height, tint, bounds, .. } = *self.caster;
        Shadow {
            bounds: HalfPlanes::new(outer, if tint == Vec3::ZERO { inner } else { [NOWHERE; 4] }),
            silhouette,
            caster_id: self.caster_id as i32,
            height: height as f32,
            tint,
            caster_bounds: bounds.map(|corner| (corner - DVec2::from(self.light.position)).as_vec2()),
            distance: distance as f32,
        }
    }
}

/// The half-plane that is tangent to a circle and contains it. Its border makes the angle asin(`spread` / distance)
/// with the line from the light to the centre, on the given `side` (±1).
fn tangent(centre: DVec2, radius: f64, spread: f64, side: f64) -> HalfPlane {
    let inv_distance = centre.length_recip();
    let (away, sine) = (centre * inv_distance, spread * inv_distance);
    let normal = away * sine + away.perp() * (side * (1.0 - sine * sine).max(0.0).sqrt());
    (normal, radius - normal.dot(centre))
}
