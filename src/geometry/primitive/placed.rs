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
        (rays, t_max): (&Rays<S>, Floats<S>),
        active: Mask<S>,
        cull: bool,
    ) -> Option<(Intersection<S>, Option<Ints<S>>)> {
        let Rays { origin, direction } = self.transform.rays_to_object(rays);
        let length = direction.length_squared().sqrt();
        let rays = Rays { origin, direction: direction * length.recip() };
        let (hit, faces) = self.surface.intersect_faces((&rays, t_max * length), active, cull)?;
        Some((Intersection { distance: hit.distance * length.recip(), ..hit }, faces))
    }

    #[simd]
    fn normal_in_object_space<S: Simd>(&self, simd: S, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        let normal = self.surface.normal(self.transform.points_to_object(points), faces);
        self.transform.normal_to_render(normal).unit_or(Vec3s::splat(simd, Vec3::Z))
    }
}

impl Intersect for PlacedPrimitive {
    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        Some(self.intersect_faces((rays, floats(active.token(), f32::MAX)), active, cull)?.0)
    }

    #[inline(always)]
    fn intersect_faces<S: Simd>(
        &self,
        rays: (&Rays<S>, Floats<S>),
        active: Mask<S>,
        cull: bool,
    ) -> Option<(Intersection<S>, Option<Ints<S>>)> {
        match self.untransformed() {
            Some(surface) => surface.intersect_faces(rays, active, cull),
            None => self.intersect_in_object_space(active.token(), rays, active, cull),
        }
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        match self.untransformed() {
            Some(surface) => surface.normal(points, faces),
            None => self.normal_in_object_space(points.simd(), points, faces),
        }
    }

    fn bounding_radius(&self) -> Option<f32> {
        self.untransformed()?.bounding_radius()
    }
}
