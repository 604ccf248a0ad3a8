//! The stack of dielectrics that a path is inside. They may be nested, and where they overlap the one that was
//! entered last counts.

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::{ColourParam, Material, ScalarParam};

/// The medium inside a volume of the material with this index. Air is 0.
pub fn medium_of(material: usize) -> i32 {
    material as i32 + 1
}

/// Up to three media, the innermost first.
#[derive(Clone, Copy)]
pub struct MediumStack<S: Simd>(pub [Ints<S>; 3]);

impl<S: Simd> MediumStack<S> {
    #[inline(always)]
    pub fn air(simd: S) -> Self {
        Self([ints(simd, 0); 3])
    }

    #[inline(always)]
    pub fn is_all_air(&self) -> bool {
        self.0[0].simd_eq(0).all_true()
    }

    /// The innermost medium's index of refraction and its absorption coefficient.
    #[inline(always)]
    pub fn innermost(&self, materials: &[Material]) -> (Floats<S>, Vec3s<S>) {
        let record = |medium: i32| {
            let material = materials.get((medium - 1) as usize);
            let Vec3 { x, y, z } = material.map_or(Vec3::ZERO, |material| material[ColourParam::Absorption]);
            [material.map_or(1.0, |material| material[ScalarParam::Ior]), x, y, z, 0.0, 0.0, 0.0, 0.0]
        };
        let [ior, red, green, blue, ..] =
            transpose(self.0[0].simd, self.0[0].to_array().map(record).each_ref());
        (ior, Vec3s::new(red, green, blue))
    }

    #[inline(always)]
    pub fn entering(&self, medium: Ints<S>) -> Self {
        Self([medium, self.0[0], self.0[1]])
    }

    /// The medium need not be the innermost, since volumes may overlap.
    #[inline(always)]
    pub fn leaving(&self, medium: Ints<S>) -> Self {
        let [first, second, third] = self.0;
        let is_first = first.simd_eq(medium);
        let is_second = is_first | second.simd_eq(medium);
        Self([
            is_first.select(second, first),
            is_second.select(third, second),
            third & !(is_second | third.simd_eq(medium)).to_vector(),
        ])
    }

    #[inline(always)]
    pub fn select(lanes: Mask<S>, yes: Self, no: Self) -> Self {
        Self([
            lanes.select(yes.0[0], no.0[0]),
            lanes.select(yes.0[1], no.0[1]),
            lanes.select(yes.0[2], no.0[2]),
        ])
    }
}
