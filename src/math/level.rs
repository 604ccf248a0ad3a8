//! Choosing an instruction set at run time.
//!
//! Lane code is compiled once for each level, which is most of a build. So x86-64 has SSE2 and AVX2, and
//! SSE4.2 and AVX-512 only in release builds.

pub(crate) use fearless_simd::Level;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// Evaluates `$body` with `$simd` bound to the token of the best compiled level that `$level` includes.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: $crate::math::Level = $level;
        match (level.as_avx512(), level.as_avx2(), level.as_sse4_2()) {
            #[cfg(all_levels)]
            (Some(avx512), ..) => $crate::math::dispatch!(@with avx512, $simd => $body),
            (_, Some(avx2), _) => $crate::math::dispatch!(@with avx2, $simd => $body),
            #[cfg(all_levels)]
            (.., Some(sse4_2)) => $crate::math::dispatch!(@with sse4_2, $simd => $body),
            _ => {
                let sse2 = level.as_sse2().expect("every x86-64 processor has SSE2");
                $crate::math::dispatch!(@with sse2, $simd => $body)
            }
        }
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $body)
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;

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
    /// x86-64-v2. Except in a release build, it runs the code of `Baseline`.
    Sse42,
    /// x86-64-v3.
    Avx2,
    /// AVX-512, as on Ice Lake, Zen 4 and later. Except in a release build, it runs the code of `Avx2`.
    Avx512,
}

impl SimdLevel {
    /// The distinct levels that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let compiled: &[Self] = match cfg!(all_levels) {
            true => &[Self::Baseline, Self::Sse42, Self::Avx2, Self::Avx512],
            false => &[Self::Baseline, Self::Avx2],
        };
        compiled.iter().copied().filter(|level| level.detect().is_some())
    }

    /// The level whose code runs for this one.
    #[cfg(feature = "commands")]
    pub(crate) fn concrete(self) -> Self {
        match self {
            Self::Best => Self::available().last().unwrap_or(Self::Baseline),
            _ if cfg!(all_levels) => self,
            Self::Baseline | Self::Sse42 => Self::Baseline,
            Self::Avx2 | Self::Avx512 => Self::Avx2,
        }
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
