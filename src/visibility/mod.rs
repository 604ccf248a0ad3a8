//! What a ray meets.
//!
//! A [`Layout`] is the world in f32 around one point, as a list of bodies. A [`Tracer`] adds a BVH over the
//! bodies and one inside each mesh. Rays come eight at a time, as a [`Query`], and queries in slices.

mod bvh;
mod hull;
mod layout;
mod light_buffers;
mod mesh;
mod per_mesh;
pub mod plane;
mod query;
mod shapes;
#[cfg(test)]
mod tests;
mod tracer;
mod view;

pub use layout::{Body, Form, Instance, Layout};
pub use mesh::TriangleBlock;
pub use per_mesh::PerMesh;
pub use query::{Beacon, Goal, QUERIES, Queries, Query};
pub use shapes::Solid;
pub use tracer::{Stacks, Tracer};
pub use view::{Footprint, View};

use crate::math::Vec3s;
use crate::math::lanes::*;

/// Stands for no body, or no triangle.
pub const NOTHING: i32 = -1;

/// Eight rays. Directions are unit vectors, except inside a scaled mesh, where lengths keep the world's unit.
#[derive(Clone, Copy)]
pub struct Rays<S: Simd> {
    pub origin: Vec3s<S>,
    pub direction: Vec3s<S>,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    pub fn at(&self, distance: Floats<S>) -> Vec3s<S> {
        self.origin + self.direction * distance
    }

    /// One over the direction. Its parts count as a least share of the largest, which keeps this finite.
    #[inline(always)]
    fn pace(&self) -> Vec3s<S> {
        let (direction, length) = (self.direction, self.direction.abs());
        let least = length.largest() * 1e-12;
        Vec3s::new(
            length.x.max(least).copysign(direction.x).recip(),
            length.y.max(least).copysign(direction.y).recip(),
            length.z.max(least).copysign(direction.z).recip(),
        )
    }
}

/// The nearest hits of eight rays.
///
/// Of equal distances the highest body and then the highest triangle wins, so the order of search cannot matter.
#[derive(Clone, Copy)]
pub struct Hits<S: Simd> {
    pub distance: Floats<S>,
    pub body: Ints<S>,
    /// Meaningful only on a mesh.
    pub triangle: Ints<S>,
}

impl<S: Simd> Hits<S> {
    /// Nothing yet, within `reach`.
    #[inline(always)]
    pub fn none(reach: Floats<S>) -> Self {
        Self { distance: reach, body: ints(reach.simd, NOTHING), triangle: ints(reach.simd, NOTHING) }
    }

    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        self.body.simd_gt(NOTHING)
    }

    /// Takes `body` in the `offered` lanes where it wins, and returns those lanes.
    #[inline(always)]
    pub fn offer(&mut self, offered: Mask<S>, distance: Floats<S>, body: usize) -> Mask<S> {
        let body = ints(distance.simd, body as i32);
        let wins = offered & beats(distance, body, self.distance, self.body);
        self.distance = blend(wins, distance, self.distance);
        self.body = wins.select(body, self.body);
        wins
    }
}

/// Where a hit is nearer than the best so far, or as near and later in the file.
#[inline(always)]
fn beats<S: Simd>(distance: Floats<S>, number: Ints<S>, best: Floats<S>, best_number: Ints<S>) -> Mask<S> {
    distance.simd_lt(best) | (distance.simd_eq(best) & number.simd_gt(best_number))
}
