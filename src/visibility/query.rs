//! Eight rays, and what has been found along them.

use arrayvec::ArrayVec;

use super::{Body, Hits, Rays};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};

/// So many queries at once share most of what they can, and stay in the first cache.
pub const QUERIES: usize = 16;

/// What is asked of some rays.
#[derive(Clone, Copy)]
pub enum Goal {
    /// Their first hits. With `cull`, they pass the backs of culled bodies.
    First { cull: bool },
    /// The share of light that gets to their ends. A body dims a ray once, however often it is crossed.
    Light { through_glass: bool },
    /// The same through glass, for at most [`QUERIES`] queries whose rays all go to one lamp.
    Lamp(Beacon),
}

/// A lamp that has no size.
#[derive(Clone, Copy, Default)]
pub struct Beacon {
    pub number: usize,
    /// A sun's is the unit vector toward it.
    pub place: Vec3,
    pub is_sun: bool,
}

pub type Queries<S> = ArrayVec<Query<S>, QUERIES>;

#[derive(Clone, Copy)]
pub struct Query<S: Simd> {
    pub rays: Rays<S>,
    /// Its distance is how far each ray is still followed, and 0 for one that is not.
    pub hits: Hits<S>,
    /// The answer to [`Goal::Light`]; 0 in the lanes that were not active.
    pub share: Floats<S>,
    /// One over the direction, once the tracer has needed it.
    pub(super) pace: Vec3s<S>,
}

/// A body, as the rays of one goal meet it.
#[derive(Clone, Copy)]
pub struct Target {
    pub body: usize,
    pub cull: bool,
    /// The share of light that passes it, if light is the goal. Any hit on it is then as good as the first.
    pub passing: Option<f32>,
}

impl Goal {
    #[inline(always)]
    pub(super) fn target(self, number: usize, body: &Body) -> Target {
        match self {
            Self::First { cull } => Target { body: number, cull: cull && body.is_culled, passing: None },
            Self::Light { through_glass } => Target {
                body: number,
                cull: false,
                passing: Some(body.transmission * f32::from(through_glass)),
            },
            Self::Lamp(_) => Target { body: number, cull: false, passing: Some(body.transmission) },
        }
    }
}

impl<S: Simd> Query<S> {
    #[inline(always)]
    pub fn new(rays: Rays<S>, reach: Floats<S>, active: Mask<S>) -> Self {
        Self {
            rays,
            hits: Hits::none(only(active, reach.min(f32::MAX))),
            share: only(active, floats(reach.simd, 1.0)),
            pace: rays.direction,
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
            let won = self.hits.offer(lanes, distance, target.body);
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
        let (hits, body) = (&mut self.hits, target.body as i32);
        if let Some(passing) = target.passing {
            self.share[lane] *= passing;
            hits.distance[lane] = if self.share[lane] > 0.0 { hits.distance[lane] } else { 0.0 };
        } else if distance < hits.distance[lane] || body > hits.body[lane] {
            (hits.distance[lane], hits.body[lane], hits.triangle[lane]) = (distance, body, triangle);
        }
    }
}
