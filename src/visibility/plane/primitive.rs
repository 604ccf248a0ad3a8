//! Intersecting a 2D ray with an edge or a circle.

use crate::math::{DVec2, distance_to_edge};

/// Things closer together than this count as touching. It is well above the rounding of an `f64` anywhere on a
/// stage.
pub const EPSILON: f64 = 1e-7;

/// A ray stands for two, offset by [`EPSILON`] to either side, so that it never hits a vertex exactly. It goes as
/// far as the farther of them: it can graze a vertex or a wall, but cannot pass between two that touch.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec2,
    /// A unit vector.
    pub direction: DVec2,
}

/// A value for each of the two offset rays: away from the direction's `perp()`, and toward it.
pub type Sides<T> = [T; 2];

const OFFSETS: Sides<f64> = [-EPSILON, EPSILON];

impl Ray {
    pub fn at(&self, distance: f64) -> DVec2 {
        self.origin + self.direction * distance
    }

    /// A point in the ray's frame: along it, and to its side.
    fn local_coordinates(&self, point: DVec2) -> (f64, f64) {
        (self.direction.dot(point - self.origin), self.direction.perp_dot(point - self.origin))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Curve {
    Edge([DVec2; 2]),
    Circle(DVec2, f64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Primitive {
    pub curve: Curve,
    pub caster: usize,
}

impl Curve {
    pub fn bounds(&self) -> [DVec2; 2] {
        match *self {
            Self::Edge([from, to]) => [from.min(to), from.max(to)],
            Self::Circle(centre, radius) => [centre - radius, centre + radius],
        }
    }

    pub fn touches(&self, point: DVec2) -> bool {
        match *self {
            Self::Edge(ends) => distance_to_edge(point, ends) <= EPSILON,
            Self::Circle(centre, radius) => (centre.distance(point) - radius).abs() <= EPSILON,
        }
    }

    /// The distance to the first intersection after the origin, or infinity.
    pub fn intersect(&self, ray: &Ray) -> Sides<f64> {
        let only = |is_crossed: bool, distance: f64| {
            if is_crossed && distance > 0.0 { distance } else { f64::INFINITY }
        };
        match *self {
            Self::Edge(ends) => {
                let [(start, before), (end, after)] = ends.map(|end| ray.local_coordinates(end));
                let crossed = OFFSETS.map(|shift| (before > shift) != (after > shift));
                if crossed == [false; 2] || self.touches(ray.origin) {
                    return [f64::INFINITY; 2];
                }
                let distance = start + (end - start) * (before / (before - after)).clamp(0.0, 1.0);
                crossed.map(|is_crossed| only(is_crossed, distance))
            }
            Self::Circle(centre, radius) => {
                let (middle, aside) = ray.local_coordinates(centre);
                let half_chord = ((radius - aside) * (radius + aside)).max(0.0).sqrt();
                if self.touches(ray.origin) {
                    let is_inward = |shift: f64| middle + shift * aside.signum() > 0.0;
                    return OFFSETS.map(|shift| only(is_inward(shift), (2.0 * middle).max(EPSILON)));
                }
                let distance = if middle > half_chord { middle - half_chord } else { middle + half_chord };
                OFFSETS.map(|shift| only((aside - shift).abs() < radius, distance))
            }
        }
    }

    /// A unit normal, facing either way.
    pub fn normal(&self, point: DVec2) -> DVec2 {
        match *self {
            Self::Edge([from, to]) => (to - from).perp().normalize_or_zero(),
            Self::Circle(centre, _) => (point - centre).normalize_or_zero(),
        }
    }
}
