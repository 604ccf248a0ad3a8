//! What can be seen from where on a 2D stage, in f64.

mod lighting;
mod piece;
mod region;
mod tree;
mod viewer;

use self::lighting::Lamp;
use self::piece::{Curve, Piece, TOUCH};
use self::tree::Tree;
use self::viewer::Viewer;
use crate::error::Result;
use crate::limits;
use crate::math::{DVec2, DVec3};
use crate::scene::stage::{Blocker, Footing, Stage};

/// Answers questions of sight and light about a stage, as it was when this was made.
///
/// Every occluder, and every sprite that casts a shadow, blocks sight, whatever its height and tint. Sight may graze
/// a corner or run along a wall, but never passes between things that touch. A viewer on the outline of a circle or
/// polygon stands outside it, one on a line sees both sides, and one inside a shape sees as far as its outline.
/// From a point that is not within ±1e7, nothing is seen.
///
/// ```
/// use rushlight::stage::{Occluder, Sightlines, Stage};
///
/// let mut stage = Stage::new(320, 200);
/// stage.occluders.push(Occluder::circle([160.0, 100.0], 20.0));
/// let sightlines = Sightlines::new(&stage)?;
/// assert!(!sightlines.can_see([40.0, 100.0], [280.0, 100.0]));
/// assert_eq!(sightlines.first_hit([40.0, 100.0], [1.0, 0.0]).unwrap().distance, 100.0);
/// # Ok::<(), rushlight::Error>(())
/// ```
pub struct Sightlines {
    size: DVec2,
    ambient: [f32; 3],
    lamps: Vec<Lamp>,
    blockers: Vec<Blocker>,
    tree: Tree,
}

/// Where a ray on a stage ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// On the outline.
    pub point: [f64; 2],
    /// From the ray's origin, in pixels.
    pub distance: f64,
    /// Of length 1, facing the ray.
    pub normal: [f64; 2],
    /// What was hit.
    pub obstacle: Obstacle,
}

/// Something that blocks sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// By its place in [`Stage::occluders`].
    Occluder(usize),
    /// By its place in [`Stage::sprites`].
    Sprite(usize),
}

impl Sightlines {
    /// Checks the stage and builds a tree over its edges.
    pub fn new(stage: &Stage) -> Result<Self> {
        stage.check()?;
        let (blockers, mut pieces) = (stage.blockers(), Vec::new());
        for (blocker, Blocker { footing, .. }) in blockers.iter().enumerate() {
            match footing {
                &Footing::Circle { centre, radius } => {
                    pieces.push(Piece { curve: Curve::Circle(centre, radius), blocker })
                }
                Footing::Edges { edges, .. } => {
                    pieces.extend(edges.iter().map(|&ends| Piece { curve: Curve::Edge(ends), blocker }));
                }
            }
        }
        let size = DVec2::new(stage.size.0.into(), stage.size.1.into());
        let mut sightlines =
            Self { size, ambient: stage.ambient, lamps: Vec::new(), blockers, tree: Tree::new(pieces) };
        sightlines.lamps = stage.lights.iter().map(|light| Lamp::new(light, &sightlines)).collect();
        Ok(sightlines)
    }

    /// The first obstacle along a ray, on the stage or beyond it. The direction may have any length but 0.
    pub fn first_hit(&self, origin: [f64; 2], direction: [f64; 2]) -> Option<Hit> {
        let direction = DVec2::from(direction).try_normalize()?;
        let stop = self.viewer(origin)?.stop(direction, f64::INFINITY);
        let (piece, point) = (stop.piece?, DVec2::from(origin) + direction * stop.distance);
        let (normal, blocker) = (piece.curve.normal(point), &self.blockers[piece.blocker]);
        Some(Hit {
            point: point.into(),
            distance: stop.distance,
            normal: (if normal.dot(direction) > 0.0 { -normal } else { normal }).into(),
            obstacle: (if blocker.is_sprite { Obstacle::Sprite } else { Obstacle::Occluder })(blocker.source),
        })
    }

    /// Whether nothing lies between two points. A point on a wall that faces the viewer is seen.
    pub fn can_see(&self, viewer: [f64; 2], target: [f64; 2]) -> bool {
        let (direction, distance) = (DVec2::from(target) - DVec2::from(viewer)).normalize_and_length();
        let is_clear = |viewer: Viewer<'_>| viewer.stop(direction, distance).distance >= distance - TOUCH;
        is_in_range(target) && self.viewer(viewer).is_some_and(is_clear)
    }

    /// The part of the stage that is seen from a point, as a polygon that winds clockwise on the screen.
    ///
    /// Edges are exact, and circles are followed to within 0.05 pixels. If nothing is seen, it is empty.
    pub fn region(&self, viewer: [f64; 2]) -> Vec<[f64; 2]> {
        let corners = self.viewer(viewer).map(|viewer| region::seen_by(&viewer));
        corners.into_iter().flatten().map(Into::into).collect()
    }

    /// The red, green and blue light on flat floor at a point: what its colour is multiplied by, which may exceed 1.
    ///
    /// Here heights and tints count. A light with a size is a disc, averaged over 128 rays across its width.
    pub fn light_at(&self, point: [f64; 2]) -> [f64; 3] {
        let lamps = self.lamps.iter().filter(|_| is_in_range(point));
        let ambient = self.ambient.map(f64::from).into();
        lamps.fold(ambient, |sum: DVec3, lamp| sum + lamp.light_at(point.into(), self)).into()
    }

    pub(crate) fn blockers(&self) -> &[Blocker] {
        &self.blockers
    }

    fn viewer(&self, at: [f64; 2]) -> Option<Viewer<'_>> {
        is_in_range(at).then(|| Viewer::new(self, at.into()))
    }
}

impl std::fmt::Debug for Sightlines {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sightlines").finish_non_exhaustive()
    }
}

fn is_in_range(point: [f64; 2]) -> bool {
    point.iter().all(|value| value.abs() <= limits::STAGE_MAGNITUDE)
}
