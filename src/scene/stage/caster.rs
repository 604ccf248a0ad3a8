//! Shadow casters: occluders and the outlines of sprites in one form, in stage coordinates.

use super::contents::Stage;
use super::occluder::{Occluder, Shape};
use super::sprite::Sprite;
use crate::budget::{Budget, Refusal};
use crate::math::{DVec2, Vec3};

pub struct ShadowCaster {
    pub footprint: Footprint,
    pub height: f64,
    /// Its RGB transmittance.
    pub tint: Vec3,
    /// Its bounding box: the minimum and the maximum.
    pub bounds: [DVec2; 2],
    /// Its index among the stage's sprites if `is_sprite`, or else among its occluders.
    pub source: usize,
    pub is_sprite: bool,
}

/// A caster's shape as seen from above.
pub enum Footprint {
    Circle {
        centre: DVec2,
        radius: f64,
    },
    Edges {
        edges: Vec<[DVec2; 2]>,
        /// Whether they enclose an area, by the even-odd rule.
        is_closed: bool,
        /// Whether the inside lies toward each edge's `perp()`. False for a line or a self-intersecting polygon.
        is_oriented: bool,
    },
}

impl Stage {
    /// The sprites that cast shadows, and then the occluders. The stage must have been checked.
    pub(crate) fn casters(&self, budget: &Budget) -> Result<Vec<ShadowCaster>, Refusal> {
        let sprites = self
            .sprites
            .iter()
            .enumerate()
            .filter(|(_, sprite)| sprite.casts_shadow)
            .map(|sprite| ShadowCaster::of_sprite(sprite, budget));
        sprites.chain(self.occluders.iter().enumerate().map(ShadowCaster::of_occluder).map(Ok)).collect()
    }
}

impl ShadowCaster {
    fn of_sprite((source, sprite): (usize, &Sprite), budget: &Budget) -> Result<Self, Refusal> {
        let (placement, whole) = (sprite.placement(), [vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]]);
        let loops = if sprite.repeat { &whole } else { sprite.image.outline(budget)? };
        let _claim = budget.claim(
            loops.iter().map(Vec::len).sum(),
            2 * size_of::<[DVec2; 2]>(),
            "a sprite's outline",
        )?;
        let is_mirrored = sprite.flip[0] != sprite.flip[1];
        let edges = loops.iter().flat_map(|points| cyclic_pairs(points)).map(|[from, to]| {
            (if is_mirrored { [to, from] } else { [from, to] }).map(|point| placement.transform_point2(point))
        });
        let footprint = Footprint::Edges { edges: edges.collect(), is_closed: true, is_oriented: true };
        Ok(Self {
            bounds: footprint.bounds(),
            footprint,
            height: sprite.height,
            tint: Vec3::ZERO,
            source,
            is_sprite: true,
        })
    }

    fn of_occluder((source, occluder): (usize, &Occluder)) -> Self {
        let position = DVec2::from(occluder.position);
        let translated = |points: &[[f64; 2]]| {
            points.iter().map(|&point| position + DVec2::from(point)).collect::<Vec<_>>()
        };
        let footprint = match &occluder.shape {
            Shape::Circle(radius) => Footprint::Circle { centre: position, radius: *radius },
            Shape::Line(points) => {
                let edges = cyclic_pairs(&translated(points)[..])
                    .take(points.len() - 1)
                    .filter(|[from, to]| from != to)
                    .collect();
                Footprint::Edges { edges, is_closed: false, is_oriented: false }
            }
            Shape::Polygon(points) => {
                let mut edges: Vec<_> =
                    cyclic_pairs(&translated(points)).filter(|[from, to]| from != to).collect();
                let turns = turning_number(&edges);
                if turns < 0 {
                    edges.reverse();
                    edges.iter_mut().for_each(|edge| edge.reverse());
                }
                Footprint::Edges { edges, is_closed: true, is_oriented: turns.abs() == 1 }
            }
        };
        Self {
            bounds: footprint.bounds(),
            footprint,
            height: occluder.height,
            tint: occluder.tint.into(),
            source,
            is_sprite: false,
        }
    }

    /// Whether the point is inside. One on the outline may count either way.
    pub fn contains(&self, point: DVec2) -> bool {
        match &self.footprint {
            Footprint::Circle { centre, radius } => centre.distance_squared(point) < radius * radius,
            Footprint::Edges { edges, is_closed, .. } => {
                let is_crossed = |&&[from, to]: &&[DVec2; 2]| {
                    (from.y <= point.y) != (to.y <= point.y)
                        && ((to - from).perp_dot(point - from) > 0.0) == (from.y < to.y)
                };
                *is_closed && edges.iter().filter(is_crossed).count() % 2 == 1
            }
        }
    }
}

impl Footprint {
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

fn cyclic_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().zip(items.iter().cycle().skip(1)).map(|(&item, &next)| [item, next])
}

/// The turning number: how many full turns the edges' direction makes toward its `perp()`. A simple polygon has ±1.
fn turning_number(edges: &[[DVec2; 2]]) -> i32 {
    let crossing = |[edge, next]: [[DVec2; 2]; 2]| {
        let (before, after) = (edge[1] - edge[0], next[1] - next[0]);
        match (before.y <= 0.0, after.y <= 0.0, before.perp_dot(after)) {
            (true, false, turn) if turn > 0.0 => 1,
            (false, true, turn) if turn < 0.0 => -1,
            _ => 0,
        }
    };
    cyclic_pairs(edges).map(crossing).sum()
}
