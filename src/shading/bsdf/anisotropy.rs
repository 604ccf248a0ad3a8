//! GGX with a greater roughness along a grain, as `KHR_materials_anisotropy` defines it.
//!
//! ```text
//! αt = α + (1 − α) strength²       D(h)  = 1 / (π αt α (ht² / αt² + hb² / α² + hn²)²)
//!                                  Λ′(w) = √(αt² wt² + α² wb² + wn²)
//! ```
//!
//! The rest is as in [`super::ggx`].

use super::ggx::Ggx;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::on_disk;

#[derive(Clone, Copy)]
pub struct AnisotropicGgx<S: Simd> {
    /// It has the normal, and the roughness across the grain.
    pub across: Ggx<S>,
    pub strength: Floats<S>,
    pub tangent: Vec3s<S>,
    pub bitangent: Vec3s<S>,
    /// In the frame of those two and the normal.
    pub wo: Vec3s<S>,
}

impl<S: Simd> AnisotropicGgx<S> {
    #[inline(always)]
    pub fn new(across: Ggx<S>, wo: Vec3s<S>, grain: Vec3s<S>, strength: Floats<S>) -> Self {
        let bitangent = across.normal.cross(grain).unit_or(across.normal.tangents().1);
        let tangent = bitangent.cross(across.normal);
        Self {
            across,
            strength,
            tangent,
            bitangent,
            wo: Vec3s::new(wo.dot(tangent), wo.dot(bitangent), across.cos_o),
        }
    }

    /// Where it takes the place of the isotropic lobe.
    #[inline(always)]
    pub fn lanes(&self) -> Mask<S> {
        self.strength.simd_gt(0.0)
    }

    /// αt, α and 1.
    #[inline(always)]
    fn alphas(&self, least_alpha: Floats<S>) -> Vec3s<S> {
        let alpha = self.across.alpha.max(least_alpha);
        Vec3s::new(alpha + (-alpha + 1.0) * self.strength * self.strength, alpha, floats(alpha.simd, 1.0))
    }

    #[inline(always)]
    fn local(&self, direction: Vec3s<S>) -> Vec3s<S> {
        Vec3s::new(
            direction.dot(self.tangent),
            direction.dot(self.bitangent),
            direction.dot(self.across.normal),
        )
    }

    /// As [`Ggx::eval_pdf`].
    #[simd]
    pub fn eval_pdf(
        &self,
        _simd: S,
        half_vector: Vec3s<S>,
        wi: Vec3s<S>,
        least_alpha: Floats<S>,
    ) -> (Floats<S>, Floats<S>) {
        let (alphas, half, wi, cos_o) =
            (self.alphas(least_alpha), self.local(half_vector), self.local(wi), self.wo.z);
        let root = Vec3s::new(half.x / alphas.x, half.y / alphas.y, half.z).length_squared();
        let (lambda_o, lambda_i) =
            ((self.wo * alphas).length_squared().sqrt(), (wi * alphas).length_squared().sqrt());
        let half_of_d = (alphas.x * alphas.y * root * root * 2.0).recip();
        let value = half_of_d * wi.z / (wi.z * lambda_o + cos_o * lambda_i);
        (only(wi.z.simd_gt(0.0), value), only(half.z.simd_gt(0.0), half_of_d / (cos_o + lambda_o)))
    }

    /// As [`Ggx::sample_visible_normal`].
    #[simd]
    pub fn sample_visible_normal(&self, _simd: S, (height, turns): (Floats<S>, Floats<S>)) -> Vec3s<S> {
        let (alphas, normal) = (self.alphas(self.across.alpha), self.across.normal);
        let stretched = (self.wo * alphas).unit();
        let z = -height * (stretched.z + 1.0) + 1.0;
        let (x, y) = on_disk((saturate(-z * z + 1.0), turns));
        let half = (Vec3s::new(x, y, z) + stretched) * alphas;
        (self.tangent * half.x + self.bitangent * half.y + normal * half.z).unit_or(normal)
    }

    /// A normal and a roughness with which one look at a blurred environment stands for the lobe. The normal leans toward
    /// the viewer along the grain, as a brushed groove's does (McAuley, "Rendering the World of Far Cry 4", 2015).
    #[inline(always)]
    pub fn bent(&self) -> (Vec3s<S>, Floats<S>) {
        let (alphas, normal) = (self.alphas(self.across.alpha), self.across.normal);
        let lean = self.wo.x * (alphas.x - alphas.y).sqrt();
        (
            (self.tangent * lean + normal * self.wo.z).unit_or(normal),
            (alphas.y + (alphas.x - alphas.y) * 0.25).sqrt(),
        )
    }
}
