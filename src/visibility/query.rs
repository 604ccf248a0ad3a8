//! Eight rays, and what has been found along them.

use arrayvec::ArrayVec;

use super::{Hits, Instance, Rays};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// So many queries at once share most of what they can, and stay in the first cache.
pub const QUERIES: usize = 16;

/// What is asked of some rays.
#[derive(Clone, Copy)]
pub enum QueryKind {
    /// Their first hits. With `cull`, they pass the backs of culled instances.
    ClosestHit { cull: bool },
    /// The share of light that gets to their ends. An instance dims a ray once, however often it is crossed.
    Transmittance { through_glass: bool },
    /// The same through glass, for at most [`QUERIES`] queries whose rays all go to one light.
    ToDeltaLight(DeltaLight),
}

/// A light that has no size.
#[derive(Clone, Copy, Default)]
pub struct DeltaLight {
    pub index: usize,
    /// A sun's is the unit vector toward it.
    pub position: Vec3,
    pub is_sun: bool,
}

pub type Queries<S> = ArrayVec<Query<S>, QUERIES>;

#[derive(Clone, Copy)]
pub struct Query<S: Simd> {
    pub rays: Rays<S>,
    /// Its distance is how far each ray is still followed, and 0 for one that is not.
    pub hits: Hits<S>,
    /// The answer to [`QueryKind::Transmittance`]; 0 in the lanes that were not active.
    pub share: Floats<S>,
    /// One over the direction, once the tracer has needed it.
    pub(super) inv_dir: Vec3s<S>,
}

/// An instance, as the rays of one goal meet it.
#[derive(Clone, Copy)]
pub struct Target {
    pub instance: usize,
    pub cull: bool,
    /// The share of light that passes it, if light is the goal. Any hit on it is then as good as the first.
    pub passing: Option<f32>,
}

impl QueryKind {
    #[inline(always)]
    pub(super) fn target(self, index: usize, instance: &Instance) -> Target {
        match self {
            Self::ClosestHit { cull } => {
                Target { instance: index, cull: cull && instance.is_culled, passing: None }
            }
            Self::Transmittance { through_glass } => Target {
                instance: index,
                cull: false,
                passing: Some(instance.transmission * f32::from(through_glass)),
            },
            Self::ToDeltaLight(_) => {
                Target { instance: index, cull: false, passing: Some(instance.transmission) }
            }
        }
    }
}

impl<S: Simd> Query<S> {
    #[inline(always)]
    pub fn new(rays: Rays<S>, t_max: Floats<S>, active: Mask<S>) -> Self {
        Self {
            rays,
            hits: Hits::none(only(active, t_max.min(f32::MAX))),
            share: only(active, floats(t_max.simd, 1.0)),
            inv_dir: rays.direction,
        }
    }

    #[inline(always)]
    pub(super) fn active(&self) -> Mask<S> {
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
        let Some(passing) = target.passing else {
            let won = self.hits.offer(lanes, distance, target.instance);
            if let Some(triangle) = triangle {
                self.hits.triangle = won.select(triangle, self.hits.triangle);
            }
            return;
        };
        let crossed = lanes & distance.simd_le(self.hits.distance);
        if crossed.any_true() {
            self.share = blend(crossed, self.share * passing, self.share);
            self.hits.distance = only(self.share.simd_gt(0.0), self.hits.distance);
        }
    }

    /// The same for one lane, whose hit is within its reach.
    #[inline(always)]
    pub(super) fn record_one(&mut self, target: &Target, lane: usize, distance: f32, triangle: i32) {
        let (hits, instance) = (&mut self.hits, target.instance as i32);
        if let Some(passing) = target.passing {
            self.share[lane] *= passing;
            hits.distance[lane] = if self.share[lane] > 0.0 { hits.distance[lane] } else { 0.0 };
        } else if distance < hits.distance[lane] || instance > hits.instance[lane] {
            (hits.distance[lane], hits.instance[lane], hits.triangle[lane]) = (distance, instance, triangle);
        }
    }
}
