//! The solids that a path is inside, which may be nested.

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::Material;

/// Up to three materials' numbers plus one, the innermost first. Air is 0.
#[derive(Clone, Copy)]
pub struct Media<S: Simd>(pub [Ints<S>; 3]);

/// For air and then each material: its index of refraction and its absorption.
pub fn table(materials: &[Material]) -> impl Iterator<Item = [f32; LANES]> {
    let record =
        |ior: f32, absorption: Vec3| [ior, absorption.x, absorption.y, absorption.z, 0.0, 0.0, 0.0, 0.0];
    let own = materials.iter().map(move |material| {
        record(material.ior, material.physical.map_or(Vec3::ZERO, |physical| physical.absorption))
    });
    [record(1.0, Vec3::ZERO)].into_iter().chain(own)
}

impl<S: Simd> Media<S> {
    #[inline(always)]
    pub fn is_all_air(&self) -> bool {
        self.0[0].simd_eq(0).all_true()
    }

    /// The innermost's index of refraction and absorption.
    #[inline(always)]
    pub fn innermost(&self, table: &[[f32; LANES]]) -> (Floats<S>, Vec3s<S>) {
        let [ior, red, green, blue, ..] = gather(table, self.0[0]);
        (ior, Vec3s::new(red, green, blue))
    }

    #[inline(always)]
    pub fn without(&self, material: Ints<S>) -> Self {
        let [first, second, third] = self.0;
        let is_first = first.simd_eq(material);
        let is_second = is_first | second.simd_eq(material);
        Self([
            is_first.select(second, first),
            is_second.select(third, second),
            third & !(is_second | third.simd_eq(material)).to_vector(),
        ])
    }

    #[inline(always)]
    pub fn within(&self, material: Ints<S>) -> Self {
        Self([material, self.0[0], self.0[1]])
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
