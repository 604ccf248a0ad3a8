//! Visibility queries on a 2D stage, in `f64`.

mod bvh;
mod geometry;
mod lighting;
mod polygon;
mod primitive;
mod viewpoint;

use self::geometry::StageGeometry;
use self::lighting::LightQuery;
use self::primitive::EPSILON;
use self::viewpoint::Viewpoint;
use crate::budget::Budget;
use crate::error::Result;
use crate::limits;
use crate::math::{DVec2, DVec3};
use crate::scene::stage::{ShadowCaster, Stage};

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
    geometry: StageGeometry,
    ambient: [f32; 3],
    lights: Vec<LightQuery>,
}

/// Where a ray on a stage ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point of the outline that was hit.
    pub point: [f64; 2],
    /// The distance from the ray's origin, in pixels.
    pub distance: f64,
    /// The unit normal, facing the ray.
    pub normal: [f64; 2],
    /// What was hit.
    pub obstacle: Obstacle,
}

/// Something that blocks sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// An index into [`Stage::occluders`].
    Occluder(usize),
    /// An index into [`Stage::sprites`].
    Sprite(usize),
}

impl Sightlines {
    /// Validates the stage and builds a BVH over its edges.
    pub fn new(stage: &Stage) -> Result<Self> {
        Self::within(stage, &Budget::default())
    }

    pub(crate) fn within(stage: &Stage, budget: &Budget) -> Result<Self> {
        stage.check()?;
        let geometry = StageGeometry::new(stage, budget)?;
        let lights = stage.lights.iter().map(|light| LightQuery::new(light, &geometry)).collect();
        Ok(Self { geometry, ambient: stage.ambient, lights })
    }

    /// The first obstacle along a ray, on the stage or beyond it. The direction may have any length but 0.
    pub fn first_hit(&self, origin: [f64; 2], direction: [f64; 2]) -> Option<Hit> {
        let direction = DVec2::from(direction).try_normalize()?;
        let end = self.viewpoint(origin)?.cast(direction, f64::INFINITY);
        let (primitive, point) = (end.primitive?, DVec2::from(origin) + direction * end.distance);
        let (normal, caster) = (primitive.curve.normal(point), &self.geometry.casters[primitive.caster]);
        Some(Hit {
            point: point.into(),
            distance: end.distance,
            normal: (if normal.dot(direction) > 0.0 { -normal } else { normal }).into(),
            obstacle: (if caster.is_sprite { Obstacle::Sprite } else { Obstacle::Occluder })(caster.source),
        })
    }

    /// Whether nothing lies between two points. A point on a wall that faces the viewer is seen.
    pub fn can_see(&self, viewer: [f64; 2], target: [f64; 2]) -> bool {
        let (direction, distance) = (DVec2::from(target) - DVec2::from(viewer)).normalize_and_length();
        let is_clear =
            |viewer: Viewpoint<'_>| viewer.cast(direction, distance).distance >= distance - EPSILON;
        is_in_range(target) && self.viewpoint(viewer).is_some_and(is_clear)
    }

    /// The part of the stage that is seen from a point, as a polygon that winds clockwise on the screen.
    ///
    /// Edges are exact, and circles are followed to within 0.05 pixels. If nothing is seen, it is empty.
    pub fn region(&self, viewer: [f64; 2]) -> Vec<[f64; 2]> {
        let corners = self.viewpoint(viewer).map(|viewer| polygon::visibility_polygon(&viewer));
        corners.into_iter().flatten().map(Into::into).collect()
    }

    /// The red, green and blue light on flat floor at a point: what its colour is multiplied by, which may exceed 1.
    ///
    /// Here heights and tints count. A light with a size is a disc, averaged over 128 rays across its width.
    pub fn light_at(&self, point: [f64; 2]) -> [f64; 3] {
        let lights = self.lights.iter().filter(|_| is_in_range(point));
        let ambient = self.ambient.map(f64::from).into();
        lights.fold(ambient, |sum: DVec3, light| sum + light.light_at(point.into(), &self.geometry)).into()
    }

    pub(crate) fn casters(&self) -> &[ShadowCaster] {
        &self.geometry.casters
    }

    fn viewpoint(&self, at: [f64; 2]) -> Option<Viewpoint<'_>> {
        is_in_range(at).then(|| Viewpoint::new(&self.geometry, at.into()))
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
