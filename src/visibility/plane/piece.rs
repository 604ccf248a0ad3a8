//! One edge or circle, and where a ray crosses it.

use crate::math::{DVec2, distance_to_edge};

/// Things nearer to each other than this touch. It is well above f64's rounding anywhere on a stage.
pub const TOUCH: f64 = 1e-7;

/// A ray stands for two, [`TOUCH`] to either side of it, so no corner is ever met head on. It goes as far as the
/// farther of them: it can graze a corner or a wall, but cannot pass between two that touch.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: DVec2,
    /// Of length 1.
    pub direction: DVec2,
}

/// Something for the ray on the side away from the direction's `perp()`, and for the one toward it.
pub type Sides<T> = [T; 2];

const SHIFTS: Sides<f64> = [-TOUCH, TOUCH];

impl Ray {
    pub fn at(&self, distance: f64) -> DVec2 {
        self.origin + self.direction * distance
    }

    /// How far a point is along the ray, and how far to its side.
    fn measure(&self, point: DVec2) -> (f64, f64) {
        (self.direction.dot(point - self.origin), self.direction.perp_dot(point - self.origin))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Curve {
    Edge([DVec2; 2]),
    Circle(DVec2, f64),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Piece {
    pub curve: Curve,
    pub blocker: usize,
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
            Self::Edge(ends) => distance_to_edge(point, ends) <= TOUCH,
            Self::Circle(centre, radius) => (centre.distance(point) - radius).abs() <= TOUCH,
        }
    }

    /// The distance to the first crossing after the origin, or infinity.
    pub fn crossing(&self, ray: &Ray) -> Sides<f64> {
        let only = |is_crossed: bool, distance: f64| {
            if is_crossed && distance > 0.0 { distance } else { f64::INFINITY }
        };
        match *self {
            Self::Edge(ends) => {
                let [(start, before), (end, after)] = ends.map(|end| ray.measure(end));
                let crossed = SHIFTS.map(|shift| (before > shift) != (after > shift));
                if crossed == [false; 2] || self.touches(ray.origin) {
                    return [f64::INFINITY; 2];
                }
                let distance = start + (end - start) * (before / (before - after)).clamp(0.0, 1.0);
                crossed.map(|is_crossed| only(is_crossed, distance))
            }
            Self::Circle(centre, radius) => {
                let (middle, aside) = ray.measure(centre);
                let half_chord = ((radius - aside) * (radius + aside)).max(0.0).sqrt();
                if self.touches(ray.origin) {
                    let is_inward = |shift: f64| middle + shift * aside.signum() > 0.0;
                    return SHIFTS.map(|shift| only(is_inward(shift), (2.0 * middle).max(TOUCH)));
                }
                let distance = if middle > half_chord { middle - half_chord } else { middle + half_chord };
                SHIFTS.map(|shift| only((aside - shift).abs() < radius, distance))
            }
        }
    }

    /// Of length 1, facing either way.
    pub fn normal(&self, point: DVec2) -> DVec2 {
        match *self {
            Self::Edge([from, to]) => (to - from).perp().normalize_or_zero(),
            Self::Circle(centre, _) => (point - centre).normalize_or_zero(),
        }
    }
}
