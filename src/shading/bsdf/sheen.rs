//! The Charlie sheen distribution (Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017), with the
//! visibility term of Neubelt and Pettineo ("Crafting a Next-Gen Material Pipeline", 2013).
//!
//! ```text
//! D(h) = (2 + 1/α) sin^(1/α) θh / 2π        V = 1 / (4 (cos θi + cos θo − cos θi cos θo))
//! ```

use crate::math::functions::{exp2, log2};
use crate::math::lanes::*;

/// π D V for a white sheen. It does not include the cosine.
#[inline(always)]
pub fn charlie<S: Simd>(
    roughness: Floats<S>,
    cos_h: Floats<S>,
    cos_o: Floats<S>,
    cos_i: Floats<S>,
) -> Floats<S> {
    let power = (roughness * roughness).max(0.01).recip();
    let distribution =
        (power + 2.0) * exp2((log2(saturate(-cos_h * cos_h + 1.0).max(1e-6)) * power * 0.5).max(-60.0));
    distribution / ((cos_i + cos_o - cos_i * cos_o) * 8.0)
}
