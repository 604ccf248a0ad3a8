//! Eight rays, and what has been found along them.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::hits::Hits;
use super::table::{InstanceProperties, Occlusion};
use crate::geometry::Rays;
use crate::geometry::primitive::PlacedPlane;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};

/// So many queries at once share most of what they can, and stay in the first cache.
pub const QUERIES: usize = 16;

/// What is asked of some rays.
#[derive(Clone, Copy)]
pub enum QueryKind {
    /// Their first hits. With `cull`, they pass the backs of culled instances.
    ClosestHit { cull: bool },
    /// Their first hits on alpha-tested instances.
    ClosestAlphaTested,
    /// The same on shadow catchers, as the camera sees those.
    ClosestShadowCatcher,
    /// The fraction of light that the solid instances let through to their ends. An instance dims a ray once, however
    /// often it is crossed.
    Transmittance { through_glass: bool },
    /// The same through glass, for at most [`QUERIES`] queries whose rays all go to one light.
    ToDeltaLight(PlacedLight),
}

/// A light that has no size, as the scene has it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct DeltaLight {
    pub index: usize,
    /// A sun's is the unit vector toward it.
    pub position: DVec3,
    pub is_sun: bool,
}

/// The same in render space.
#[derive(Clone, Copy)]
pub struct PlacedLight {
    pub index: usize,
    pub position: Vec3,
    pub is_sun: bool,
}

impl DeltaLight {
    pub fn relative_to(self, origin: DVec3) -> PlacedLight {
        let position = if self.is_sun { self.position } else { self.position - origin };
        PlacedLight { index: self.index, position: position.as_vec3(), is_sun: self.is_sun }
    }
}

impl PlacedLight {
    /// Its signed distance from a plane. For a sun it is the sine of its elevation.
    #[inline(always)]
    pub(super) fn height_over(self, plane: &PlacedPlane) -> f32 {
        plane.normal.dot(self.position) - if self.is_sun { 0.0 } else { plane.offset }
    }

    /// Which points lie on the plane, or on its other side.
    #[inline(always)]
    pub(super) fn is_across<S: Simd>(self, plane: &PlacedPlane, points: Vec3s<S>) -> Mask<S> {
        let side = self.height_over(plane).signum();
        points.dot(plane.normal * side).simd_le(plane.offset * side)
    }
}

pub type Queries<S> = ArrayVec<Query<S>, QUERIES>;

#[derive(Clone, Copy)]
pub struct Query<S: Simd> {
    pub rays: Rays<S>,
    /// Its distance is how far each ray is still followed, and 0 for one that is not.
    pub hits: Hits<S>,
    /// The answer to [`QueryKind::Transmittance`]; 0 in the lanes that were not active.
    pub transmittance: Vec3s<S>,
    /// One over the direction, once traversal has needed it.
    pub(super) inv_dir: Vec3s<S>,
}

/// Some lanes of some queries that are neighbours in a slice.
#[derive(Clone)]
pub struct Selection {
    pub queries: Range<usize>,
    pub lanes: LaneSet,
}

/// An instance, as one kind of query meets it.
#[derive(Clone, Copy)]
pub struct Target {
    pub instance: usize,
    pub cull: bool,
    /// The instance's, if transmittance is what is asked. Any hit on it is then as good as the closest.
    pub transmittance: Option<Vec3>,
}

impl QueryKind {
    /// `None` if the rays ignore the instance.
    #[inline(always)]
    pub(super) fn target(self, instance: usize, properties: &InstanceProperties) -> Option<Target> {
        let InstanceProperties { occlusion, transmittance, is_culled, is_hidden, .. } = *properties;
        let (is_met, cull, transmittance) = match self {
            Self::ClosestHit { cull } => (!is_hidden, cull && is_culled, None),
            Self::ClosestAlphaTested => (occlusion == Occlusion::AlphaTested, false, None),
            Self::ClosestShadowCatcher => (occlusion == Occlusion::ShadowCatcher, is_culled, None),
            Self::Transmittance { through_glass: false } => {
                (occlusion == Occlusion::Solid, false, Some(Vec3::ZERO))
            }
            Self::Transmittance { .. } | Self::ToDeltaLight(_) => {
                (occlusion == Occlusion::Solid, false, Some(transmittance))
            }
        };
        is_met.then_some(Target { instance, cull, transmittance })
    }
}

impl<S: Simd> Query<S> {
    #[inline(always)]
    pub fn new(rays: Rays<S>, t_max: Floats<S>, active: Mask<S>) -> Self {
        let one = only(active, floats(t_max.simd, 1.0));
        Self {
            rays,
            hits: Hits::none(only(active, t_max.min(f32::MAX))),
            transmittance: Vec3s::new(one, one, one),
            inv_dir: rays.direction,
        }
    }

    #[inline(always)]
    pub fn active(&self) -> Mask<S> {
        self.hits.distance.simd_gt(0.0)
    }

    /// Notes that these lanes cross the target this far ahead, at these triangles if it is a mesh.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        target: &Target,
        lanes: Mask<S>,
        distance: Floats<S>,
        triangle: Option<Ints<S>>,
    ) {
        let Some(transmittance) = target.transmittance else {
            let won = self.hits.offer(lanes, distance, target.instance);
            if let Some(triangle) = triangle {
                self.hits.triangle = won.select(triangle, self.hits.triangle);
            }
            return;
        };
        let crossed = lanes & distance.simd_le(self.hits.distance);
        if crossed.any_true() {
            self.transmittance =
                Vec3s::select(crossed, self.transmittance * transmittance, self.transmittance);
            self.hits.distance = only(self.transmittance.largest().simd_gt(0.0), self.hits.distance);
        }
    }

    /// The same for one lane, whose hit is within the `t_max` that it began with.
    #[inline(always)]
    pub(super) fn record_one(&mut self, target: &Target, lane: usize, distance: f32, triangle: i32) {
        let (hits, instance) = (&mut self.hits, target.instance as i32);
        if let Some(transmittance) = target.transmittance {
            let left = self.transmittance.lane(lane) * transmittance;
            let Vec3s { x, y, z } = &mut self.transmittance;
            (x[lane], y[lane], z[lane]) = left.into();
            hits.distance[lane] = if left.element_sum() > 0.0 { hits.distance[lane] } else { 0.0 };
        } else if (distance, hits.instance[lane]) < (hits.distance[lane], instance) {
            (hits.distance[lane], hits.instance[lane], hits.triangle[lane]) = (distance, instance, triangle);
        }
    }
}
