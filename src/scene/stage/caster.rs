//! Shadow casters: occluders and the outlines of sprites in one form, in stage coordinates.

use std::borrow::Cow;

use super::camera::box_around;
use super::occluder::{Occluder, Shape};
use super::sprite::Sprite;
use crate::budget::{Budget, Refusal};
use crate::math::{DAffine2, DVec2, Vec3};

/// Something that blocks sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// An index into [`Stage::occluders`](super::Stage::occluders).
    Occluder(usize),
    /// An index into [`Stage::sprites`](super::Stage::sprites).
    Sprite(usize),
    /// An index into [`Stage::maps`](super::Stage::maps).
    Map(usize),
}

/// An occluder, an island of a sprite, or a part of a map's walls.
#[derive(Clone, PartialEq)]
pub struct ShadowCaster {
    pub footprint: Footprint,
    pub height: f64,
    /// Its RGB transmittance.
    pub tint: Vec3,
    /// Its bounding box: the minimum and the maximum.
    pub bounds: [DVec2; 2],
    pub source: Obstacle,
    pub colour: Option<Vec3>,
    pub layer: u8,
    /// How far light reaches into it. It is infinite unless the height is.
    pub depth: f64,
    /// The number of the solid that it is a part of, and a box around that.
    pub solid: i32,
    pub solid_bounds: [DVec2; 2],
    /// Whether its shadow spares that solid.
    pub spares_solid: bool,
    /// Whether it casts a shadow itself. If not, the solid's [boundary](Self::is_boundary) casts it.
    pub casts: bool,
}

/// A caster's shape as seen from above.
#[derive(Clone, PartialEq)]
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

impl ShadowCaster {
    /// One that is opaque and endless.
    fn new(source: Obstacle, footprint: Footprint) -> Self {
        let (bounds, endless) = (footprint.bounds(), f64::INFINITY);
        let (tint, colour, layer, solid) = Default::default();
        Self {
            footprint,
            height: endless,
            tint,
            bounds,
            source,
            colour,
            layer,
            depth: endless,
            solid,
            solid_bounds: bounds,
            spares_solid: true,
            casts: true,
        }
    }

    /// One for each island.
    pub(super) fn of_sprite(number: usize, sprite: &Sprite, budget: &Budget) -> Result<Vec<Self>, Refusal> {
        let (placement, whole) =
            (sprite.placement(), [vec![vec![DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]]]);
        let islands = if sprite.repeat { &whole } else { sprite.image.outline(budget)? };
        let bytes = islands
            .iter()
            .flatten()
            .map(|points| 2 * points.len() * size_of::<[DVec2; 2]>() + size_of::<Self>());
        let _claim = budget.claim(bytes.sum(), 1, "a sprite's outline")?;
        let of_island = |loops: &Vec<Vec<DVec2>>| {
            let edges = loops.iter().flat_map(|points| cyclic_pairs(points)).collect();
            let footprint = Footprint::Edges { edges, is_closed: true, is_oriented: true }.moved(&placement);
            Self { layer: sprite.layer, ..Self::new(Obstacle::Sprite(number), footprint) }
                .standing(sprite.height, sprite.depth)
        };
        Ok(islands.iter().map(of_island).collect())
    }

    pub(super) fn standing(self, height: f64, depth: f64) -> Self {
        Self {
            height,
            depth: if height.is_finite() || self.tint != Vec3::ZERO { f64::INFINITY } else { depth },
            ..self
        }
    }

    /// The same with another footprint.
    pub(super) fn with(&self, footprint: Footprint) -> Self {
        Self { bounds: footprint.bounds(), footprint, ..*self }
    }

    /// The same, carried by a transform that keeps circles round.
    pub fn moved(&self, transform: &DAffine2) -> Self {
        self.with(self.footprint.moved(transform))
    }

    /// Whether it lies on one of these layers, which have a bit each.
    pub fn is_on_any(&self, layers: u64) -> bool {
        layers >> self.layer & 1 != 0
    }

    /// Whether it encloses no area: a wall without thickness, or a boundary.
    pub fn is_line(&self) -> bool {
        matches!(self.footprint, Footprint::Edges { is_closed: false, .. })
    }

    /// Whether it is only the outer edges of a solid, without the seams between that solid's parts.
    pub fn is_boundary(&self) -> bool {
        matches!(self.footprint, Footprint::Edges { is_closed: false, is_oriented: true, .. })
    }

    pub fn of_occluder(source: Obstacle, occluder: &Occluder) -> Self {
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
        let (tint, colour) = (occluder.tint.into(), occluder.colour.map(Vec3::from));
        Self { tint, colour, layer: occluder.layer, ..Self::new(source, footprint) }
            .standing(occluder.height, occluder.depth)
    }

    /// Whether the point is inside. One on the outline may count either way.
    pub fn contains(&self, point: DVec2) -> bool {
        match &self.footprint {
            _ if point.clamp(self.bounds[0], self.bounds[1].max(self.bounds[0])) != point => false,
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
            Self::Edges { edges, .. } => box_around(edges.as_flattened().iter().copied()),
        }
    }

    fn moved(&self, transform: &DAffine2) -> Self {
        match *self {
            Self::Circle { centre, radius } => Self::Circle {
                centre: transform.transform_point2(centre),
                radius: radius * transform.matrix2.x_axis.length(),
            },
            Self::Edges { ref edges, is_closed, is_oriented } => {
                let is_mirrored = transform.matrix2.determinant() < 0.0;
                let moved = |&[from, to]: &[DVec2; 2]| {
                    (if is_mirrored { [to, from] } else { [from, to] })
                        .map(|end| transform.transform_point2(end))
                };
                Self::Edges { edges: edges.iter().map(moved).collect(), is_closed, is_oriented }
            }
        }
    }

    /// A circle becomes 48 edges. They lie outside it, so that it still touches what it touched.
    pub fn edges(&self) -> Cow<'_, [[DVec2; 2]]> {
        const SIDES: u32 = 48;
        match self {
            Self::Edges { edges, .. } => edges.into(),
            Self::Circle { centre, radius } => {
                let step = std::f64::consts::TAU / f64::from(SIDES);
                let corner = |side: u32| {
                    centre
                        + DVec2::from_angle(step * (f64::from(side) + 0.5)) * radius / libm::cos(step / 2.0)
                };
                cyclic_pairs(&(0..SIDES).map(corner).collect::<Vec<_>>()).collect()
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
