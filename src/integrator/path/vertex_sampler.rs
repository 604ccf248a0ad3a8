//! The random numbers of one path vertex. Each decision has a dimension of its own.

use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, stream};

pub struct VertexSampler<S: Simd> {
    pub sampler: Sampler<S>,
    /// How many rays the path has traced before this one, counting those that passed the alpha test.
    pub wave: u32,
}

impl<S: Simd> VertexSampler<S> {
    #[inline(always)]
    pub fn for_light(&self) -> (Floats<S>, Floats<S>) {
        self.sampler.square(Purpose::Path(2 * self.wave))
    }

    #[inline(always)]
    pub fn for_bsdf(&self) -> (Floats<S>, Floats<S>) {
        self.sampler.square(Purpose::Path(2 * self.wave + 1))
    }

    /// Its dimensions count down from the last, so they never meet the others.
    #[inline(always)]
    pub fn for_alpha(&self) -> Floats<S> {
        self.sampler.square(Purpose::Path(u32::MAX - self.wave)).0
    }

    /// Its dimensions count up from the middle.
    #[inline(always)]
    pub fn for_fog(&self) -> (Floats<S>, Floats<S>) {
        self.sampler.square(Purpose::Path(u32::MAX / 2 + self.wave))
    }

    #[inline(always)]
    pub fn for_roulette(&self) -> Floats<S> {
        self.sampler.chance(2 * self.wave)
    }

    #[inline(always)]
    pub fn for_punctual_lights(&self) -> Sampler<S> {
        Sampler { seed: stream(self.sampler.seed, self.wave.into()).into(), ..self.sampler }
    }
}
