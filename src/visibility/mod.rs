//! What a ray meets.
//!
//! A [`InstanceTable`] is the world in f32 around one point, as a list of instances. A [`SceneBvh`] adds a BVH over the
//! instances and one inside each mesh. Rays come eight at a time, as a [`Query`], and queries in slices.

mod bvh;
mod light_buffers;
mod mesh;
mod padded_box;
mod per_mesh;
pub mod plane;
mod query;
mod scene_bvh;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub use mesh::TriangleBlock;
pub use per_mesh::PerMesh;
pub use query::{DeltaLight, QUERIES, Queries, Query, QueryKind};
pub use scene_bvh::{SceneBvh, TraversalScratch};
pub use shapes::Solid;
pub use table::{Instance, InstanceTable, PlacedGeometry, PlacedMesh};
pub use view::{RayCone, View};

use crate::math::Vec3s;
use crate::math::lanes::*;

/// Stands for no instance, or no triangle.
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
    fn inv_dir(&self) -> Vec3s<S> {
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
/// Of equal distances the highest instance and then the highest triangle wins, so the order of search cannot matter.
#[derive(Clone, Copy)]
pub struct Hits<S: Simd> {
    pub distance: Floats<S>,
    pub instance: Ints<S>,
    /// Meaningful only on a mesh.
    pub triangle: Ints<S>,
}

impl<S: Simd> Hits<S> {
    /// Nothing yet, within `t_max`.
    #[inline(always)]
    pub fn none(t_max: Floats<S>) -> Self {
        Self { distance: t_max, instance: ints(t_max.simd, NOTHING), triangle: ints(t_max.simd, NOTHING) }
    }

    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        self.instance.simd_gt(NOTHING)
    }

    /// Takes `instance` in the `offered` lanes where it wins, and returns those lanes.
    #[inline(always)]
    pub fn offer(&mut self, offered: Mask<S>, distance: Floats<S>, instance: usize) -> Mask<S> {
        let instance = ints(distance.simd, instance as i32);
        let wins = offered & beats(distance, instance, self.distance, self.instance);
        self.distance = blend(wins, distance, self.distance);
        self.instance = wins.select(instance, self.instance);
        wins
    }
}

/// Where a hit is nearer than the best so far, or as near and later in the file.
#[inline(always)]
fn beats<S: Simd>(distance: Floats<S>, index: Ints<S>, best: Floats<S>, best_number: Ints<S>) -> Mask<S> {
    distance.simd_lt(best) | (distance.simd_eq(best) & index.simd_gt(best_number))
}
