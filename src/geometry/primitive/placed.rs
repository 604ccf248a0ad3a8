//! A primitive in render space, under any affine transform.

use super::all::{PlacedSurface, Primitive};
use super::traits::Intersect;
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::transform::RenderTransform;
use crate::geometry::uv::UvCoordinates;
use crate::geometry::uv_projection::UvProjection;
use crate::math::lanes::*;
use crate::math::{DVec3, Vec3, Vec3s};

#[derive(Clone)]
pub struct PlacedPrimitive {
    /// In render space if the transform is a translation, and otherwise in object space.
    surface: PlacedSurface,
    pub transform: RenderTransform,
}

impl PlacedPrimitive {
    /// With its origin at `position`. It also returns the magnitude that sets its rounding errors.
    pub fn new(primitive: &Primitive, transform: RenderTransform, position: DVec3) -> (Self, f64) {
        let transform = RenderTransform { position: position.as_vec3(), ..transform };
        if transform.is_translation {
            let (surface, magnitude) = primitive.placed_at(position);
            return (Self { surface, transform }, magnitude);
        }
        // Errors are made in object space, and the transform stretches them.
        let (surface, own_magnitude) = primitive.placed_at(DVec3::ZERO);
        let in_object = f64::from((transform.to_object.abs() * transform.position.abs()).max_element());
        let stretch = f64::from((transform.to_render.abs() * Vec3::ONE).max_element());
        (Self { surface, transform }, (own_magnitude + in_object) * stretch)
    }

    /// Its surface in render space, unless it is rotated or scaled.
    #[inline(always)]
    pub fn untransformed(&self) -> Option<&PlacedSurface> {
        self.transform.is_translation.then_some(&self.surface)
    }

    /// Whether it is worth testing its bounding box first.
    pub fn is_costly(&self) -> bool {
        self.untransformed().is_none_or(PlacedSurface::is_costly)
    }

    #[inline(always)]
    pub fn uv<S: Simd>(
        &self,
        projection: &UvProjection,
        points: Vec3s<S>,
        outward: Vec3s<S>,
    ) -> UvCoordinates<S> {
        let transform = &self.transform;
        let (mut offset, mut outward) = (points - transform.position, outward);
        if !transform.is_translation {
            offset = transform.points_to_object(points);
            outward = outward.transformed(&transform.to_render.transpose()).unit();
        }
        projection.at(offset, outward).in_render_space(transform)
    }

    #[simd]
    fn intersect_in_object_space<S: Simd>(
        &self,
        _simd: S,
        rays: &Rays<S>,
        active: Mask<S>,
        cull: bool,
    ) -> Option<Intersection<S>> {
        let Rays { origin, direction } = self.transform.rays_to_object(rays);
        let per_length = direction.length_squared().sqrt().recip();
        let hit =
            self.surface.intersect(&Rays { origin, direction: direction * per_length }, active, cull)?;
        Some(Intersection { distance: hit.distance * per_length, ..hit })
    }

    #[simd]
    fn normal_in_object_space<S: Simd>(&self, simd: S, points: Vec3s<S>) -> Vec3s<S> {
        let normal = self.surface.normal(self.transform.points_to_object(points));
        self.transform.normal_to_render(normal).unit_or(Vec3s::splat(simd, Vec3::Z))
    }
}

impl Intersect for PlacedPrimitive {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        match self.untransformed() {
            Some(surface) => surface.intersect(rays, active, cull),
            None => self.intersect_in_object_space(active.token(), rays, active, cull),
        }
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        match self.untransformed() {
            Some(surface) => surface.normal(points),
            None => self.normal_in_object_space(points.simd(), points),
        }
    }

    fn bounding_radius(&self) -> Option<f32> {
        self.untransformed()?.bounding_radius()
    }
}
