//! Occluders and the outlines of sprites in one form, in the stage's coordinates.

use super::{Occluder, Shape, Sprite, Stage};
use crate::math::{DVec2, Vec3};

pub struct Blocker {
    pub footing: Footing,
    pub height: f64,
    pub tint: Vec3,
    /// The least and the greatest corner of a box around it.
    pub bounds: [DVec2; 2],
    /// Its place among the stage's sprites if `is_sprite`, or else among its occluders.
    pub source: usize,
    pub is_sprite: bool,
}

pub enum Footing {
    Circle {
        centre: DVec2,
        radius: f64,
    },
    Edges {
        edges: Vec<[DVec2; 2]>,
        /// Whether they enclose an inside: the points from which a ray crosses an odd number of them.
        is_closed: bool,
        /// Whether the inside of each edge lies toward its `perp()`. A line or a twisted polygon has no such side.
        is_oriented: bool,
    },
}

impl Stage {
    /// The sprites that cast shadows, and then the occluders. The stage must have been checked.
    pub(crate) fn blockers(&self) -> Vec<Blocker> {
        let sprites =
            self.sprites.iter().enumerate().filter(|(_, sprite)| sprite.casts_shadow).map(Blocker::of_sprite);
        sprites.chain(self.occluders.iter().enumerate().map(Blocker::of_occluder)).collect()
    }
}

impl Blocker {
    fn of_sprite((source, sprite): (usize, &Sprite)) -> Self {
        let (placement, whole) = (sprite.placement(), [vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]]);
        let loops = if sprite.repeat { &whole } else { sprite.image.outline() };
        let is_mirrored = sprite.flip[0] != sprite.flip[1];
        let edges = loops.iter().flat_map(|points| around(points)).map(|[from, to]| {
            (if is_mirrored { [to, from] } else { [from, to] }).map(|point| placement.transform_point2(point))
        });
        let footing = Footing::Edges { edges: edges.collect(), is_closed: true, is_oriented: true };
        Self {
            bounds: footing.bounds(),
            footing,
            height: sprite.height,
            tint: Vec3::ZERO,
            source,
            is_sprite: true,
        }
    }

    fn of_occluder((source, occluder): (usize, &Occluder)) -> Self {
        let position = DVec2::from(occluder.position);
        let placed = |points: &[[f64; 2]]| {
            points.iter().map(|&point| position + DVec2::from(point)).collect::<Vec<_>>()
        };
        let footing = match &occluder.shape {
            Shape::Circle(radius) => Footing::Circle { centre: position, radius: *radius },
            Shape::Line(points) => {
                let edges = around(&placed(points)[..])
                    .take(points.len() - 1)
                    .filter(|[from, to]| from != to)
                    .collect();
                Footing::Edges { edges, is_closed: false, is_oriented: false }
            }
            Shape::Polygon(points) => {
                let mut edges: Vec<_> = around(&placed(points)).filter(|[from, to]| from != to).collect();
                let turns = turning_number(&edges);
                if turns < 0 {
                    edges.reverse();
                    edges.iter_mut().for_each(|edge| edge.reverse());
                }
                Footing::Edges { edges, is_closed: true, is_oriented: turns.abs() == 1 }
            }
        };
        Self {
            bounds: footing.bounds(),
            footing,
            height: occluder.height,
            tint: occluder.tint.into(),
            source,
            is_sprite: false,
        }
    }

    /// Whether the point is inside. One on the outline may count either way.
    pub fn contains(&self, point: DVec2) -> bool {
        match &self.footing {
            Footing::Circle { centre, radius } => centre.distance_squared(point) < radius * radius,
            Footing::Edges { edges, is_closed, .. } => {
                let is_crossed = |&&[from, to]: &&[DVec2; 2]| {
                    (from.y <= point.y) != (to.y <= point.y)
                        && ((to - from).perp_dot(point - from) > 0.0) == (from.y < to.y)
                };
                *is_closed && edges.iter().filter(is_crossed).count() % 2 == 1
            }
        }
    }
}

impl Footing {
    fn bounds(&self) -> [DVec2; 2] {
        match self {
            Self::Circle { centre, radius } => [centre - radius, centre + radius],
            Self::Edges { edges, .. } => {
                let empty = [DVec2::INFINITY, DVec2::NEG_INFINITY];
                edges
                    .as_flattened()
                    .iter()
                    .fold(empty, |[low, high], &point| [low.min(point), high.max(point)])
            }
        }
    }
}

fn around<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().zip(items.iter().cycle().skip(1)).map(|(&item, &next)| [item, next])
}

/// How many times the edges' direction goes round toward its `perp()`: 1 or −1 for a simple polygon.
fn turning_number(edges: &[[DVec2; 2]]) -> i32 {
    let crossing = |[edge, next]: [[DVec2; 2]; 2]| {
        let (before, after) = (edge[1] - edge[0], next[1] - next[0]);
        match (before.y <= 0.0, after.y <= 0.0, before.perp_dot(after)) {
            (true, false, turn) if turn > 0.0 => 1,
            (false, true, turn) if turn < 0.0 => -1,
            _ => 0,
        }
    };
    around(edges).map(crossing).sum()
}
