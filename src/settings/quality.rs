//! What each quality stands for.

use super::choices::{Choice, Engine};

/// How much time to spend on a 3D picture. It picks the engine, the samples, occlusion and denoising, where they are not set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// Rasterized, in milliseconds.
    Draft,
    /// Ray traced, with shadows, reflections and ambient occlusion.
    Good,
    /// Path traced, without fireflies, and denoised.
    Best,
}

impl Quality {
    /// The limit on indirect light in the path tracer, in units of white.
    pub(crate) const CLAMP: f64 = 10.0;

    pub(crate) fn engine(self) -> Engine {
        match self {
            Self::Draft => Engine::Raster,
            Self::Good => Engine::Whitted,
            Self::Best => Engine::Path,
        }
    }

    /// In this engine, which may have been chosen in place of its own.
    pub(crate) fn samples(self, engine: Engine) -> u32 {
        let by_quality = match engine {
            Engine::Raster => [4, 8, 16],
            Engine::Whitted => [1, 16, 64],
            Engine::Path => [4, 16, 64],
        };
        by_quality[self as usize]
    }

    pub(crate) fn has_occlusion(self) -> bool {
        self != Self::Draft
    }
}

impl Choice for Quality {
    const NAMES: &'static [(&'static str, Self)] =
        &[("draft", Self::Draft), ("good", Self::Good), ("best", Self::Best)];
}
