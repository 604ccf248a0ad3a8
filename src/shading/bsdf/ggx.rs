//! The GGX microfacet distribution (Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007),
//! with height-correlated Smith masking (Heitz, "Understanding the Masking-Shadowing Function", 2014).
//!
//! ```text
//! D(h)  = α² / (π (cos²θh (α² − 1) + 1)²)
//! G1(w) = 2 cos θ / (cos θ + Λ′(w))         Λ′(w) = √(α² + (1 − α²) cos²θ)
//! f     = F D G2 / (4 cos θo cos θi)        pdf   = D G1(wo) / (4 cos θo)
//! ```
//!
//! So `f × cos θi = F × pdf × G2 / G1(wo)`. Directions are unit vectors that point away from the surface.

use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::on_disk;

/// A rough surface as seen from one outgoing direction.
#[derive(Clone, Copy)]
pub struct Ggx<S: Simd> {
    pub normal: Vec3s<S>,
    /// The square of glTF's roughness.
    pub alpha: Floats<S>,
    pub cos_o: Floats<S>,
}

impl<S: Simd> Ggx<S> {
    /// A narrower lobe is lost in rounding errors.
    const LEAST_ALPHA: f32 = 1e-3;

    /// A normal that faces away from `wo` is turned just far enough toward it.
    #[inline(always)]
    pub fn new(normal: Vec3s<S>, wo: Vec3s<S>, roughness: Floats<S>) -> Self {
        let normal = (normal + wo * (-normal.dot(wo) + 0.02).max(0.0)).unit();
        Self {
            normal,
            alpha: (roughness * roughness).max(Self::LEAST_ALPHA),
            cos_o: saturate(normal.dot(wo)),
        }
    }

    #[inline(always)]
    pub fn widened_to(&self, least_alpha: Floats<S>) -> Self {
        Self { alpha: self.alpha.max(least_alpha), ..*self }
    }

    /// The value without its Fresnel term, and the pdf of reflecting in a normal from
    /// [`sample_visible_normal`](Self::sample_visible_normal).
    #[inline(always)]
    pub fn eval_pdf(&self, half_vector: Vec3s<S>, cos_i: Floats<S>) -> (Floats<S>, Floats<S>) {
        // The cross product keeps its digits where 1 − cos² would not.
        let along = self.normal.dot(half_vector) * self.alpha;
        let root_of_d = self.alpha / (self.normal.cross(half_vector).length_squared() + along * along);
        let pdf = root_of_d * root_of_d * 0.5 / (self.cos_o + self.lambda(self.cos_o));
        (only(cos_i.simd_gt(0.0), pdf * self.g2_over_g1(cos_i)), only(along.simd_gt(0.0), pdf))
    }

    /// The fraction of the visible microfacets that light at this cosine also reaches.
    #[inline(always)]
    pub fn g2_over_g1(&self, cos_i: Floats<S>) -> Floats<S> {
        let lambda_o = self.lambda(self.cos_o);
        cos_i * (self.cos_o + lambda_o) / (cos_i * lambda_o + self.cos_o * self.lambda(cos_i))
    }

    /// By Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
    #[inline(always)]
    pub fn sample_visible_normal(&self, wo: Vec3s<S>, (height, turns): (Floats<S>, Floats<S>)) -> Vec3s<S> {
        let (tangent, bitangent) = self.normal.tangents();
        let stretched =
            Vec3s::new(wo.dot(tangent) * self.alpha, wo.dot(bitangent) * self.alpha, self.cos_o).unit();
        let z = -height * (stretched.z + 1.0) + 1.0;
        let (x, y) = on_disk((saturate(-z * z + 1.0), turns));
        let (x, y) = ((x + stretched.x) * self.alpha, (y + stretched.y) * self.alpha);
        (tangent * x + bitangent * y + self.normal * (z + stretched.z)).unit_or(self.normal)
    }

    /// Λ′ above.
    #[inline(always)]
    fn lambda(&self, cosine: Floats<S>) -> Floats<S> {
        let squared = self.alpha * self.alpha;
        (squared + (-squared + 1.0) * cosine * cosine).sqrt()
    }
}
