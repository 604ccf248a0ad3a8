//! A solid's faces as a primitive.

use super::traits::{Analytic, Intersect};
use crate::geometry::rays::{Intersection, Rays};
use crate::geometry::solid::Faces;
use crate::geometry::uv_projection::{UvLayout, UvProjection};
use crate::math::lanes::*;
use crate::math::{Bounds, DVec3, Vec3, Vec3s};

#[derive(Clone)]
pub struct PlacedFaces {
    faces: Faces,
    position: Vec3,
}

impl Analytic for Faces {
    type Placed = PlacedFaces;

    fn bounds(&self) -> Bounds {
        Self::bounds(self)
    }

    fn area(&self) -> f64 {
        self.area
    }

    fn placed_at(&self, position: DVec3) -> (PlacedFaces, f64) {
        (
            PlacedFaces { faces: self.clone(), position: position.as_vec3() },
            position.abs().max_element() + self.magnitude(),
        )
    }

    fn uv_projection(&self, up: DVec3) -> UvProjection {
        let size = Some(self.bounds().size().as_vec3()).filter(|size| size.is_finite()).unwrap_or(Vec3::ONE);
        match self.is_turned() {
            true => UvProjection::about(
                self.axis().as_dvec3(),
                up,
                UvLayout::Cylindrical { length: self.axis().abs().dot(size) },
            ),
            false => UvProjection { axes: Vec3::AXES, layout: UvLayout::Box { size, up: up.as_vec3() } },
        }
    }
}

impl Intersect for PlacedFaces {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn intersect<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>, cull: bool) -> Option<Intersection<S>> {
        Some(self.intersect_faces((rays, floats(active.token(), f32::MAX)), active, cull)?.0)
    }

    #[inline(always)]
    fn intersect_faces<S: Simd>(
        &self,
        (rays, t_max): (&Rays<S>, Floats<S>),
        active: Mask<S>,
        cull: bool,
    ) -> Option<(Intersection<S>, Option<Ints<S>>)> {
        let rays = Rays { origin: rays.origin - self.position, ..*rays };
        let (hit, faces) = self.faces.intersect(t_max.simd, (&rays, t_max), active, cull);
        Some((hit, Some(faces)))
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        self.faces.normal(faces.simd, points - self.position, faces)
    }
}
