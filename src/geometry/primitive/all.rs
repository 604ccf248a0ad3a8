//! The list of primitives, and the dispatch to each.

use super::cone::Cone;
use super::cuboid::Cuboid;
use super::cylinder::Cylinder;
use super::disk::Disk;
use super::hemisphere::Hemisphere;
use super::plane::Plane;
use super::sphere::Sphere;
use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::solid::Faces;
use crate::geometry::uv_projection::UvProjection;
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3s};

macro_rules! primitives {
    ($($name:ident),*) => {
        /// Any [`Analytic`] shape.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum Primitive {
            $($name($name)),*
        }

        /// The [`Intersect`] form of any of them.
        #[derive(Clone)]
        pub enum PlacedSurface {
            $($name(<$name as Analytic>::Placed)),*
        }

        $(impl From<$name> for Primitive {
            fn from(shape: $name) -> Self {
                Self::$name(shape)
            }
        })*

        impl Primitive {
            /// `None` if the shape is endless.
            pub fn bounds(&self) -> Option<Bounds> {
                let bounds = match self { $(Self::$name(shape) => shape.bounds()),* };
                bounds.size().is_finite().then_some(bounds)
            }

            pub fn area(&self) -> f64 {
                match self { $(Self::$name(shape) => shape.area()),* }
            }

            pub fn uv_projection(&self, up: DVec3) -> UvProjection {
                match self { $(Self::$name(shape) => shape.uv_projection(up)),* }
            }

            pub(super) fn placed_at(&self, position: DVec3) -> (PlacedSurface, f64) {
                match self {
                    $(Self::$name(shape) => {
                        let (placed, magnitude) = shape.placed_at(position);
                        (PlacedSurface::$name(placed), magnitude)
                    })*
                }
            }
        }

        impl PlacedSurface {
            pub(super) fn is_costly(&self) -> bool {
                match self { $(Self::$name(_) => <$name as Analytic>::Placed::IS_COSTLY),* }
            }
        }

        impl Intersect for PlacedSurface {
            #[inline(always)]
            fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
                match self { $(Self::$name(shape) => shape.intersect(rays, active, cull)),* }
            }

            #[inline(always)]
            fn intersect_faces<S: Simd>(
                &self,
                rays: (&Rays<S>, Floats<S>),
                active: Mask<S>,
                cull: bool,
            ) -> Option<(Intersection<S>, Option<Ints<S>>)> {
                match self { $(Self::$name(shape) => shape.intersect_faces(rays, active, cull)),* }
            }

            #[inline(always)]
            fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
                match self { $(Self::$name(shape) => shape.normal(points, faces)),* }
            }

            fn bounding_radius(&self) -> Option<f32> {
                match self { $(Self::$name(shape) => shape.bounding_radius()),* }
            }
        }
    };
}

primitives!(Sphere, Hemisphere, Plane, Disk, Cylinder, Cone, Cuboid, Faces);
