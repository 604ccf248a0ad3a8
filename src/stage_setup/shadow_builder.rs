//! Making the shadows of one caster under one light. Coordinates are in the view's axes, from the point below the light.
//!
//! The sides of a shadow's half-planes are the common tangents of the light's disk and the caster. Under a light at height
//! `z`, a caster of height `h` at distance `d` shades the floor as far as `d × z / (z − h)`, and anything higher less far.

use super::shadow::{EVERYWHERE, HalfPlane, HalfPlanes, NOWHERE, Shadow, Silhouette};
use crate::math::{DAffine2, DMat2, DVec2, Vec2, Vec3};
use crate::scene::stage::{Light, ShadowCaster, box_around, moved_box};

pub struct ShadowBuilder<'a> {
    light: &'a Light,
    caster: &'a ShadowCaster,
    range: f64,
    tint: Vec3,
    spared_bounds: [Vec2; 2],
}

impl<'a> ShadowBuilder<'a> {
    /// `turn` is from the stage's axes to the view's.
    pub fn new(light: &'a Light, caster: &'a ShadowCaster, (range, turn): (f64, DMat2), tint: Vec3) -> Self {
        let around_light = caster.solid_bounds.map(|corner| corner - DVec2::from(light.position));
        let bounds = if caster.spares_solid {
            moved_box(around_light, &DAffine2::from_mat2(turn))
        } else {
            box_around([])
        };
        Self { light, caster, range, tint, spared_bounds: bounds.map(|corner| corner.as_vec2()) }
    }

    fn is_low(&self) -> bool {
        self.caster.height <= self.light.height + self.light.size
    }

    /// The caster's inside lies toward the edge's `perp()`, and only points on the other side are shaded.
    pub fn of_edge(&self, from: DVec2, to: DVec2) -> Option<Shadow> {
        self.of_edge_dark_after(from, to, 0.0)
    }

    /// The same for an edge that has the caster's inside on its shaded side.
    pub fn of_fade(&self, from: DVec2, to: DVec2) -> Option<Shadow> {
        let shadow = self.of_edge_dark_after(from, to, self.caster.depth)?;
        let Silhouette::Edge { from, to, normal, offset: offset @ 0.0.. } = shadow.silhouette else {
            return None;
        };
        let rate = self.caster.depth.max(1e-6).recip() as f32;
        Some(Shadow { silhouette: Silhouette::Fade { from, to, normal, offset, rate }, ..shadow })
    }

    /// Its umbra starts this far behind it.
    fn of_edge_dark_after(&self, from: DVec2, to: DVec2, depth: f64) -> Option<Shadow> {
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
            (
                tangents([from, to], size),
                [left, right, (normal, -offset - depth), self.far_bound(normal, offset, -size)],
            )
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

    /// For an opaque outline with these corners, unless the light is near it. Its parts are left for the caller.
    pub fn of_outline(&self, corners: impl Iterator<Item = DVec2> + Clone) -> Option<Shadow> {
        let (size, [low, high]) = (self.light.size, box_around(corners.clone()));
        let (centre, radius) = (low.midpoint(high), low.distance(high) / 2.0);
        let (away, distance) = centre.normalize_and_length();
        if self.tint != Vec3::ZERO || distance <= 2.0 * (radius + size) {
            return None;
        }
        // The corner that a ray from one rim of the light grazes, on the side of an edge's `from` (1) or `to` (−1).
        let grazed = |side: f64, spread: f64| {
            let rim = away.perp() * (side * spread);
            let outer = |best: DVec2, corner: DVec2| {
                if (best - rim).perp_dot(corner - rim) * side < 0.0 { corner } else { best }
            };
            corners.clone().reduce(outer).unwrap_or(centre)
        };
        let ends = [1.0, -1.0].map(|side| [size, -size].map(|spread| grazed(side, spread)));
        let sides = |rim: usize, spread: f64| {
            [tangent(ends[0][rim], 0.0, spread, 1.0), tangent(ends[1][rim], 0.0, spread, -1.0)]
        };
        let ([left, right], [inner_left, inner_right]) = (sides(0, size), sides(1, -size));
        // From here on, every corner lies ahead of a pixel that looks toward the light.
        let (front, beyond) =
            (distance - radius, if self.is_low() { f64::INFINITY } else { distance + 1.6 * radius });
        let outer = [left, right, (away, -front), self.far_bound(away, distance + radius, size)];
        let inner = if self.is_low() {
            [NOWHERE; 4]
        } else {
            [inner_left, inner_right, (away, -distance - radius), EVERYWHERE]
        };
        let corners = ends.map(|pair| pair.map(|corner| corner.as_vec2()));
        Some(self.shadow(
            Silhouette::Outline { corners, away: away.as_vec2(), beyond: beyond as f32 },
            front,
            outer,
            inner,
        ))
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
        let (ShadowCaster { height, solid, spares_solid, .. }, tint) = (self.caster, self.tint);
        Shadow {
            bounds: HalfPlanes::new(outer, if tint == Vec3::ZERO { inner } else { [NOWHERE; 4] }),
            silhouette,
            solid: *solid,
            spared: if *spares_solid { *solid } else { i32::MIN },
            height: *height as f32,
            tint,
            spared_bounds: self.spared_bounds,
            is_low: self.is_low(),
            parts: [0; 2],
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
