//! Rays, and their hits, as the library's users see them.

use crate::math::DVec3;

/// A ray in the scene's own axes and units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) origin: [f64; 3],
    pub(super) direction: [f32; 3],
    pub(super) t_max: f32,
}

impl Ray {
    pub(super) const NOWHERE: Self = Self { origin: [0.0; 3], direction: [0.0, 0.0, 1.0], t_max: 0.0 };

    /// An endless ray. The direction may have any length; with none, or with a NaN, the ray hits nothing.
    pub fn new(origin: [f64; 3], direction: [f64; 3]) -> Self {
        match DVec3::from(direction).try_normalize().filter(|_| DVec3::from(origin).is_finite()) {
            Some(direction) => Self { origin, direction: direction.as_vec3().into(), t_max: f32::INFINITY },
            None => Self::NOWHERE,
        }
    }

    /// The same ray, ending after this distance.
    #[must_use]
    pub fn within(self, distance: f64) -> Self {
        Self { t_max: if distance > 0.0 { self.t_max.min(distance as f32) } else { 0.0 }, ..self }
    }
}

/// Where a ray first meets the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub(super) distance: f32,
    pub(super) body: u32,
    pub(super) id: u32,
    /// `u32::MAX` on a primitive.
    pub(super) triangle: u32,
}

impl Hit {
    /// How far along the ray, in the scene's units.
    pub fn distance(&self) -> f64 {
        self.distance.into()
    }

    /// What was hit, counted from 0: the primitives in the file's order, and then the meshes. Hidden ones, points and
    /// lines keep their numbers.
    pub fn body(&self) -> usize {
        self.body as usize
    }

    /// That of the nearest node that has one, at or above the surface; or 0.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The triangle within that mesh, counted from 0 in the file's order; `None` on a primitive.
    pub fn triangle(&self) -> Option<usize> {
        (self.triangle != u32::MAX).then_some(self.triangle as usize)
    }
}

/// A [`Hit`], and the surface there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// How far along the ray it is, and on what.
    pub hit: Hit,
    /// The unit normal that lights it, as in [`Pass::Normal`](crate::Pass::Normal). It faces the ray.
    pub normal: [f32; 3],
    /// That of the triangle itself, on the same side.
    pub face_normal: [f32; 3],
    /// The weights of the triangle's three corners; zero on a primitive.
    pub barycentrics: [f32; 3],
    /// The texture coordinates, from a texture's top left.
    pub uv: [f32; 2],
}
