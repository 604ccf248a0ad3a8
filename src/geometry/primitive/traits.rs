//! What each primitive provides.

use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::uv_projection::UvProjection;
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3s};

/// A primitive as a scene describes it: in f64, about the origin of its object space. Axes are unit vectors.
pub trait Analytic {
    type Placed: Intersect;

    /// The tightest box. It is not finite if the shape is endless.
    fn bounds(&self) -> Bounds;

    /// The area of one side.
    fn area(&self) -> f64;

    /// The shape moved to `position`, and the magnitude of the numbers that describe it, which sets its rounding errors.
    fn placed_at(&self, position: DVec3) -> (Self::Placed, f64);

    /// `up` is one of the coordinate axes.
    fn uv_projection(&self, up: DVec3) -> UvProjection;
}

/// A primitive in f32, ready for rays.
pub trait Intersect {
    /// Whether it is worth testing its bounding box first.
    const IS_COSTLY: bool = false;

    /// The first hit ahead of each active ray, or `None` if it is plain early on that there is none. Directions are unit
    /// vectors. With `cull`, only hits from outside count.
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>>;

    /// The same with the faces that are hit, if it tells any apart. Hits beyond `t_max` may be left out.
    #[inline(always)]
    fn intersect_faces<S: Simd>(
        &self,
        (rays, _t_max): (&Rays<S>, Floats<S>),
        active: Mask<S>,
        cull: bool,
    ) -> Option<(Intersection<S>, Option<Ints<S>>)> {
        Some((self.intersect(rays, active, cull)?, None))
    }

    /// The outward unit normal at points of the surface, which lie on those faces.
    fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S>;

    /// The radius of a sphere that holds it, about its box's centre, if that is tighter than the one around the box.
    fn bounding_radius(&self) -> Option<f32> {
        None
    }
}
