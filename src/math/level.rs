//! Choosing an instruction set at run time.

use std::fmt;

pub(crate) use fearless_simd::{Level, dispatch};

/// An instruction set to compute with. Every level gives the same pixels.
///
/// ```
/// use rushlight::{Scene, Settings, SimdLevel};
///
/// let (scene, settings) = (Scene::open("demo:cube")?, Settings::default().size(40, 30));
/// let best = rushlight::render(&scene, &settings)?.to_rgba8();
/// for level in SimdLevel::available() {
///     assert!(rushlight::render(&scene, &settings.clone().simd(level))?.to_rgba8() == best);
/// }
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The fastest that this processor has.
    #[default]
    Best,
    /// What every processor of the target has: SSE2, NEON or simd128.
    Baseline,
    /// x86-64-v2.
    Sse42,
    /// x86-64-v3.
    Avx2,
    /// AVX-512, as on Ice Lake, Zen 4 and later.
    Avx512,
}

impl SimdLevel {
    /// The distinct levels that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [Self::Baseline, Self::Sse42, Self::Avx2, Self::Avx512];
        all.into_iter().filter(|level| level.detect().is_some())
    }

    /// The level that `Best` stands for here; any other level is itself.
    #[cfg(feature = "cli")]
    pub(crate) fn concrete(self) -> Self {
        if self == Self::Best { Self::available().last().unwrap_or(Self::Baseline) } else { self }
    }

    /// Proof that the processor has this level, if it has.
    pub(crate) fn detect(self) -> Option<Level> {
        match self {
            Self::Best => Some(Level::new()),
            Self::Baseline => Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Self::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Best => "best",
            Self::Baseline => "baseline",
            Self::Sse42 => "sse4.2",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}
