//! Visibility queries on a 2D stage, in `f64`.

mod bvh;
mod geometry;
mod lighting;
mod polygon;
mod primitive;
mod viewpoint;

use std::sync::Arc;

use self::geometry::StageGeometry;
use self::lighting::{LightQuery, Receiver};
use self::primitive::EPSILON;
use self::viewpoint::Viewpoint;
use crate::budget::Budget;
use crate::error::Result;
use crate::limits;
use crate::math::{DVec2, DVec3};
use crate::scene::Time;
use crate::scene::stage::{Obstacle, ShadowCaster, Stage, TileMap, box_around};

/// Answers questions of sight and light about a stage, as it was when this was made.
///
/// Every occluder, wall of a map, and sprite that casts a shadow blocks sight, whatever its height and tint. Sight may graze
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
    shared: Arc<Shared>,
    ignores: u64,
}

struct Shared {
    /// All but the boundaries of solids.
    geometry: StageGeometry,
    /// If there are any of those, all that casts shadows.
    casting: Option<StageGeometry>,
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

impl Sightlines {
    /// Validates the stage and builds a BVH over its edges. Sprites are as they are at their first frame.
    pub fn new(stage: &Stage) -> Result<Self> {
        stage.check()?;
        let (budget, size) = (&Budget::default(), DVec2::new(stage.size.0.into(), stage.size.1.into()));
        let mut casters = stage.shapes(Time::START, budget)?;
        stage.add_walls([DVec2::NEG_INFINITY, DVec2::INFINITY], &mut casters, budget)?;
        let shown = stage.camera.view(stage.size, stage.size).bounds();
        let bounds =
            box_around(stage.maps.iter().flat_map(TileMap::bounds).chain([DVec2::ZERO, size]).chain(shown));
        let casting = casters
            .iter()
            .any(ShadowCaster::is_boundary)
            .then(|| casters.iter().filter(|caster| caster.casts).cloned().collect());
        let casting = casting.map(|casters| StageGeometry::new(casters, bounds, budget)).transpose()?;
        casters.retain(|caster| !caster.is_boundary());
        let geometry = StageGeometry::new(casters, bounds, budget)?;
        let lights = stage
            .lights
            .iter()
            .map(|light| LightQuery::new(light, &stage.light_textures, &geometry))
            .collect();
        Ok(Self {
            shared: Arc::new(Shared { geometry, casting, ambient: stage.ambient, lights }),
            ignores: 0,
        })
    }

    /// For sight alone.
    pub(crate) fn of_casters(mut casters: Vec<ShadowCaster>, budget: &Budget) -> Result<Self> {
        casters.retain(|caster| !caster.is_boundary());
        let geometry = StageGeometry::new(casters, [DVec2::ZERO; 2], budget)?;
        Ok(Self {
            shared: Arc::new(Shared { geometry, casting: None, ambient: [0.0; 3], lights: Vec::new() }),
            ignores: 0,
        })
    }

    /// The same for a viewer who sees through some layers, such as that of its own body. Each has a bit. Nothing is built anew.
    #[must_use]
    pub fn ignoring(&self, layers: u64) -> Self {
        Self { shared: self.shared.clone(), ignores: layers }
    }

    /// The first obstacle along a ray, on the stage or beyond it. The direction may have any length but 0.
    pub fn first_hit(&self, origin: [f64; 2], direction: [f64; 2]) -> Option<Hit> {
        let direction = DVec2::from(direction).try_normalize()?;
        let end = self.viewpoint(origin)?.cast(direction, f64::INFINITY);
        let (primitive, point) = (end.primitive?, DVec2::from(origin) + direction * end.distance);
        let (normal, caster) = (primitive.curve.normal(point), &self.casters()[primitive.caster]);
        Some(Hit {
            point: point.into(),
            distance: end.distance,
            normal: (if normal.dot(direction) > 0.0 { -normal } else { normal }).into(),
            obstacle: caster.source,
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

    /// The red, green and blue light on what is flat at a point, whatever its layer: what its colour is multiplied by, which may exceed 1.
    ///
    /// Here heights and tints count. A light with a size is a disc, averaged over 128 rays across its width.
    pub fn light_at(&self, point: [f64; 2]) -> [f64; 3] {
        let Shared { geometry, casting, ambient, lights } = &*self.shared;
        let tops = geometry.casters.iter().filter(|caster| caster.contains(point.into()));
        let receiver =
            Receiver { point: point.into(), top: tops.max_by(|a, b| a.height.total_cmp(&b.height)) };
        let arriving = lights
            .iter()
            .filter(|_| is_in_range(point))
            .map(|light| light.light_at(receiver, casting.as_ref().unwrap_or(geometry)));
        arriving.fold(ambient.map(f64::from).into(), |sum: DVec3, light| sum + light).into()
    }

    pub(crate) fn casters(&self) -> &[ShadowCaster] {
        &self.shared.geometry.casters
    }

    fn viewpoint(&self, at: [f64; 2]) -> Option<Viewpoint<'_>> {
        is_in_range(at).then(|| Viewpoint::new(&self.shared.geometry, at.into(), self.ignores))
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
