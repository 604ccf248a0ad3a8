//! Asking for memory before it is needed.

use super::lanes::Simd;

/// Starts to bring an item into the cache, without waiting for it. Only x86 has a way to ask in stable Rust.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<S: Simd, T>(simd: S, items: &[T], number: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        into_second_cache(sse2, items.as_ptr().wrapping_add(number).cast());
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn into_second_cache(_sse2: Sse2, address: *const i8) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address);
    }
);
