//! The GGX distribution of tiny mirrors, with Smith's height-correlated masking.

use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::on_disk;

/// A rough surface as seen from one direction.
#[derive(Clone, Copy)]
pub struct Ggx<S: Simd> {
    pub normal: Vec3s<S>,
    /// The square of glTF's roughness.
    pub alpha: Floats<S>,
    pub cos_view: Floats<S>,
}

impl<S: Simd> Ggx<S> {
    /// A narrower lobe is lost in rounding errors.
    const LEAST_ALPHA: f32 = 1e-3;

    /// A normal that faces away from the view is turned just far enough toward it.
    #[inline(always)]
    pub fn new(normal: Vec3s<S>, view: Vec3s<S>, roughness: Floats<S>) -> Self {
        let normal = (normal + view * (-normal.dot(view) + 0.02).max(0.0)).unit();
        Self {
            normal,
            alpha: (roughness * roughness).max(Self::LEAST_ALPHA),
            cos_view: saturate(normal.dot(view)),
        }
    }

    /// π × the reflectance of perfect mirrors × the light's cosine, and π × the density of [`facet`](Self::facet)'s reflections.
    #[inline(always)]
    pub fn reflection(&self, halfway: Vec3s<S>, cos_light: Floats<S>) -> (Floats<S>, Floats<S>) {
        // The cross product keeps its digits where 1 − cos² would not.
        let along = self.normal.dot(halfway) * self.alpha;
        let peak = self.alpha / (self.normal.cross(halfway).length_squared() + along * along);
        let density = peak * peak * 0.5 / (self.cos_view + self.spread(self.cos_view));
        (only(cos_light.simd_gt(0.0), density * self.unmasked(cos_light)), only(along.simd_gt(0.0), density))
    }

    /// The share of the mirrors in view that a light at this cosine also reaches.
    #[inline(always)]
    pub fn unmasked(&self, cos_light: Floats<S>) -> Floats<S> {
        let of_view = self.spread(self.cos_view);
        cos_light * (self.cos_view + of_view) / (cos_light * of_view + self.cos_view * self.spread(cos_light))
    }

    /// The normal of a mirror, chosen by how much of it is in view (Dupuy and Benyoub's spherical caps, 2023).
    #[inline(always)]
    pub fn facet(&self, view: Vec3s<S>, (height, turns): (Floats<S>, Floats<S>)) -> Vec3s<S> {
        let (across, up) = self.normal.tangents();
        let stretched =
            Vec3s::new(view.dot(across) * self.alpha, view.dot(up) * self.alpha, self.cos_view).unit();
        let z = -height * (stretched.z + 1.0) + 1.0;
        let (x, y) = on_disk((saturate(-z * z + 1.0), turns));
        let (x, y) = ((x + stretched.x) * self.alpha, (y + stretched.y) * self.alpha);
        (across * x + up * y + self.normal * (z + stretched.z)).unit_or(self.normal)
    }

    #[inline(always)]
    fn spread(&self, cosine: Floats<S>) -> Floats<S> {
        let squared = self.alpha * self.alpha;
        (squared + (-squared + 1.0) * cosine * cosine).sqrt()
    }
}

/// How far Schlick's reflectance has gone from its value head-on to its value edge-on.
#[inline(always)]
pub fn grazing<S: Simd>(cosine: Floats<S>) -> Floats<S> {
    let rest = saturate(-cosine + 1.0);
    rest * rest * (rest * rest) * rest
}
