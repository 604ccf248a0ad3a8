//! A material's table of parameters, with a value for each of eight hits.

use std::ops::{Index, IndexMut};

use super::options::ColourPipeline;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::scene::{ColourParam, Material, ScalarParam};

/// The classic pipeline reads only so many colours and so many scalars, and leaves the others unset.
const PHONG: usize = 3;
/// The next colour and the next scalar are read by the fixed-function pipeline alone.
const BSDF: usize = PHONG + 1;
const _: () = assert!(ColourParam::Modulation as usize == PHONG && ScalarParam::Shininess as usize == PHONG);
/// Of the other scalars, that pipeline reads the opacity.
const FIXED_FUNCTION: [usize; 2] = [PHONG, ScalarParam::Opacity as usize + 1];
/// The rows of rare effects start at this colour and at this scalar.
const RARE: [usize; 2] = [ColourParam::Translucency as usize, ScalarParam::DiffuseTransmission as usize];

#[derive(Clone, Copy)]
pub struct Parameters<S: Simd> {
    colours: [Vec3s<S>; ColourParam::COUNT],
    scalars: [Floats<S>; ScalarParam::COUNT],
    /// Whether the rows of rare effects are set. Lanes that have none of them then have weights of 0.
    pub has_rare_effects: bool,
    /// Among those rows: the direction in which anisotropy stretches highlights, in render space.
    pub grain: Vec3s<S>,
}

impl<S: Simd> Parameters<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self {
            colours: [Vec3s::zero(simd); _],
            scalars: [floats(simd, 0.0); _],
            has_rare_effects: false,
            grain: Vec3s::zero(simd),
        }
    }

    #[inline(always)]
    pub fn load(&mut self, material: &Material, pipeline: ColourPipeline) {
        self.load_range(material, [0, PHONG], [0, PHONG]);
        if pipeline.has_bsdf() {
            self.load_range(material, [BSDF, RARE[0]], [BSDF, RARE[1]]);
            self.has_rare_effects = material.has_rare_effects();
            if self.has_rare_effects {
                self.load_range(material, [RARE[0], ColourParam::COUNT], [RARE[1], ScalarParam::COUNT]);
            }
        } else if pipeline == ColourPipeline::FixedFunction {
            self.load_range(material, [PHONG, BSDF], FIXED_FUNCTION);
        }
    }

    /// Takes another's values in these lanes.
    #[inline(always)]
    pub fn merge(&mut self, lanes: Mask<S>, other: &Self, pipeline: ColourPipeline) {
        self.merge_range(lanes, other, [0, PHONG], [0, PHONG]);
        if pipeline.has_bsdf() {
            self.merge_range(lanes, other, [BSDF, RARE[0]], [BSDF, RARE[1]]);
            if self.has_rare_effects || other.has_rare_effects {
                self.merge_rare_effects(lanes.token(), lanes, other);
            }
        } else if pipeline == ColourPipeline::FixedFunction {
            self.merge_range(lanes, other, [PHONG, BSDF], FIXED_FUNCTION);
        }
    }

    /// The weight of a rare effect, if any lane has it.
    #[inline(always)]
    pub fn rare(&self, weight: ScalarParam) -> Option<Floats<S>> {
        if self.has_rare_effects && self[weight].simd_gt(0.0).any_true() { Some(self[weight]) } else { None }
    }

    #[simd]
    fn merge_rare_effects(&mut self, simd: S, lanes: Mask<S>, other: &Self) {
        self.merge_range(lanes, other, [RARE[0], ColourParam::COUNT], [RARE[1], ScalarParam::COUNT]);
        self.grain = Vec3s::select(lanes, other.grain, self.grain);
        let is_set = (lanes & Mask::splat(simd, other.has_rare_effects))
            | (!lanes & Mask::splat(simd, self.has_rare_effects));
        for row in &mut self.scalars[RARE[1]..] {
            *row = only(is_set, *row);
        }
        for row in &mut self.colours[RARE[0]..] {
            *row = row.only(is_set);
        }
        self.has_rare_effects = true;
    }

    #[inline(always)]
    fn load_range(&mut self, material: &Material, colours: [usize; 2], scalars: [usize; 2]) {
        let simd = self.scalars[0].simd;
        for index in colours[0]..colours[1] {
            self.colours[index] = Vec3s::splat(simd, material.colours[index]);
        }
        for index in scalars[0]..scalars[1] {
            self.scalars[index] = floats(simd, material.scalars[index]);
        }
    }

    #[inline(always)]
    fn merge_range(&mut self, lanes: Mask<S>, other: &Self, colours: [usize; 2], scalars: [usize; 2]) {
        for index in colours[0]..colours[1] {
            self.colours[index] = Vec3s::select(lanes, other.colours[index], self.colours[index]);
        }
        for index in scalars[0]..scalars[1] {
            self.scalars[index] = blend(lanes, other.scalars[index], self.scalars[index]);
        }
    }
}

macro_rules! indexed_by {
    ($parameter:ty, $field:ident, $value:ty) => {
        impl<S: Simd> Index<$parameter> for Parameters<S> {
            type Output = $value;

            #[inline(always)]
            fn index(&self, parameter: $parameter) -> &$value {
                &self.$field[parameter as usize]
            }
        }

        impl<S: Simd> IndexMut<$parameter> for Parameters<S> {
            #[inline(always)]
            fn index_mut(&mut self, parameter: $parameter) -> &mut $value {
                &mut self.$field[parameter as usize]
            }
        }
    };
}

indexed_by!(ColourParam, colours, Vec3s<S>);
indexed_by!(ScalarParam, scalars, Floats<S>);
