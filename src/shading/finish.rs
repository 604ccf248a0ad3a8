//! What eight hits have beyond RT's material.

use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::{Alpha, Material, Physical, Share};

/// The places of the numbers that follow the shares. The last four are 0 or 1.
const PASSING: usize = Share::SheenRoughness as usize + 1;
const OCCLUSION: usize = PASSING + 1;
const IS_PHYSICAL: usize = PASSING + 2;
const IS_VOLUME: usize = PASSING + 3;
const IS_SHADE: usize = PASSING + 4;
const IS_FRONT: usize = PASSING + 5;

#[derive(Clone, Copy)]
pub struct Finish<S: Simd> {
    numbers: [Floats<S>; IS_FRONT + 1],
    pub sheen: Vec3s<S>,
    pub absorption: Vec3s<S>,
    /// The normal without its map, which is the clear coat's.
    pub smooth_normal: Vec3s<S>,
}

impl<S: Simd> Finish<S> {
    #[inline(always)]
    pub fn new(simd: S, material: &Material) -> Self {
        let physical =
            material.physical.unwrap_or(Physical { roughness: 0.0, is_volume: true, ..Physical::PLASTIC });
        let Physical {
            metallic,
            roughness,
            specular,
            transmission,
            clearcoat,
            clearcoat_roughness,
            sheen_roughness,
            ..
        } = physical;
        let [is_physical, is_volume, is_shade] =
            [material.physical.is_some(), physical.is_volume, physical.is_shade].map(f32::from);
        let shares = [
            material.opacity,
            metallic,
            roughness,
            specular,
            transmission,
            clearcoat,
            clearcoat_roughness,
            sheen_roughness,
        ];
        let mut numbers = [floats(simd, 1.0); IS_FRONT + 1];
        for (number, value) in numbers.iter_mut().zip(shares.into_iter().chain([
            material.transmission(),
            1.0,
            is_physical,
            is_volume,
            is_shade,
        ])) {
            *number = floats(simd, value);
        }
        let (sheen, absorption) =
            (Vec3s::splat(simd, physical.sheen), Vec3s::splat(simd, physical.absorption));
        Self { numbers, sheen, absorption, smooth_normal: Vec3s::splat(simd, Vec3::Z) }
    }

    /// Takes another's values in these lanes.
    #[inline(always)]
    pub fn take(&mut self, lanes: Mask<S>, other: &Self) {
        for (number, other) in self.numbers.iter_mut().zip(&other.numbers) {
            *number = blend(lanes, *other, *number);
        }
        self.sheen = Vec3s::select(lanes, other.sheen, self.sheen);
        self.absorption = Vec3s::select(lanes, other.absorption, self.absorption);
        self.smooth_normal = Vec3s::select(lanes, other.smooth_normal, self.smooth_normal);
    }

    /// Once the maps have been applied.
    #[inline(always)]
    pub fn settle(&mut self, alpha: Alpha, is_front: Mask<S>) {
        let one = floats(is_front.token(), 1.0);
        self.numbers[IS_FRONT] = only(is_front, one);
        self.numbers[Share::Opacity as usize] = match alpha {
            Alpha::Opaque => one,
            Alpha::Mask(cutoff) => only(self.opacity().simd_ge(cutoff), one),
            Alpha::Blend => saturate(self.opacity()),
        };
    }

    #[inline(always)]
    pub fn scale(&mut self, share: Share, factor: Floats<S>) {
        self.numbers[share as usize] *= factor;
    }

    #[inline(always)]
    pub fn occlude(&mut self, factor: Floats<S>) {
        self.numbers[OCCLUSION] *= factor;
    }

    #[inline(always)]
    pub fn share(&self, share: Share) -> Floats<S> {
        self.numbers[share as usize]
    }

    #[inline(always)]
    pub fn opacity(&self) -> Floats<S> {
        self.share(Share::Opacity)
    }

    /// The share of a lamp's light that gets through, where the surface is there.
    #[inline(always)]
    pub fn passing(&self) -> Floats<S> {
        self.numbers[PASSING]
    }

    /// The share of the surrounding light that the material's map lets in.
    #[inline(always)]
    pub fn occlusion(&self) -> Floats<S> {
        self.numbers[OCCLUSION]
    }

    #[inline(always)]
    pub fn is_physical(&self) -> Mask<S> {
        self.numbers[IS_PHYSICAL].simd_gt(0.0)
    }

    #[inline(always)]
    pub fn is_volume(&self) -> Mask<S> {
        self.numbers[IS_VOLUME].simd_gt(0.0)
    }

    #[inline(always)]
    pub fn is_shade(&self) -> Mask<S> {
        self.numbers[IS_SHADE].simd_gt(0.0)
    }

    /// Whether the ray came from outside.
    #[inline(always)]
    pub fn is_front(&self) -> Mask<S> {
        self.numbers[IS_FRONT].simd_gt(0.0)
    }
}
