//! The reflectance of a surface under a thin film (Belcour and Barla, "A Practical Extension to Microfacet Theory for the
//! Modeling of Varying Iridescence", 2017), with the approximations of `KHR_materials_iridescence`.
//!
//! Airy's sum over the light's round trips in the film is a Fourier series in their path difference `D`:
//!
//! ```text
//! R = R₁ + R* + 2 Σ (R* − T₁) (R₁ R₂)^(m/2) cos(2π m D / λ + m φ)        R* = T₁² R₂ / (1 − R₁ R₂)
//! ```
//!
//! The eye's three responses are Gaussians in 1/λ, so each cosine has a closed integral over the spectrum.

use std::f32::consts::{LOG2_E, TAU};

use crate::math::functions::{exp2, schlick, sine_of_turns};
use crate::math::lanes::*;
use crate::math::{Mat3, Vec3, Vec3s};

/// The paper's fit to the CIE 1931 observer: each Gaussian's area, its centre in waves a nanometre, and its spread. X has two.
const RESPONSES: [(Vec3, f32, f32); 4] = [
    (Vec3::new(0.84659, 0.0, 0.0), 1.681e-3, 4.3278e-9),
    (Vec3::new(0.15387, 0.0, 0.0), 2.2399e-3, 4.5282e-9),
    (Vec3::new(0.0, 1.00022, 0.0), 1.7953e-3, 9.3046e-9),
    (Vec3::new(0.0, 0.0, 1.00112), 2.2084e-3, 6.6121e-9),
];
const XYZ_TO_SRGB: Mat3 = Mat3::from_cols_array(&[
    3.240454, -0.969266, 0.055643, -1.537139, 1.876011, -0.204026, -0.498531, 0.041556, 1.057225,
]);

#[derive(Clone, Copy)]
pub struct ThinFilm<S: Simd> {
    pub ior: Floats<S>,
    /// In nanometres.
    pub thickness: Floats<S>,
}

impl<S: Simd> ThinFilm<S> {
    /// At this cosine of incidence, over a base that reflects `f0` in air.
    #[simd]
    pub fn reflectance(&self, simd: S, cosine: Floats<S>, f0: Vec3s<S>) -> Vec3s<S> {
        // The last few nanometres fade into air, so that no film is no change.
        let ior = (self.ior - 1.0) * saturate(self.thickness * 0.1) + 1.0;
        let cos_inside = saturate((cosine * cosine - 1.0) / (ior * ior) + 1.0).sqrt();
        let path_difference = ior * self.thickness * cos_inside * 2.0;
        let (first, second) = (spectral_cosine(path_difference), spectral_cosine(path_difference * 2.0));
        let outer_amplitude = (ior - 1.0) / (ior + 1.0);
        let outer = schlick(outer_amplitude * outer_amplitude, cosine) * saturate(self.thickness * 0.1);
        let (passed, mut result) = (-outer + 1.0, f0);
        for (channel, first, second) in [
            (&mut result.x, first.x, second.x),
            (&mut result.y, first.y, second.y),
            (&mut result.z, first.z, second.z),
        ] {
            let root = channel.min(0.9999).sqrt();
            let base_ior = (root + 1.0) / (-root + 1.0);
            let amplitude = (base_ior - ior) / (base_ior + ior);
            let inner = schlick(amplitude * amplitude, cos_inside);
            let round_trip = (outer * inner).min(0.9999);
            let returned = passed * passed * inner / (-round_trip + 1.0);
            // φ is π over a base that is denser than the film, and otherwise 0.
            let step = round_trip.sqrt().copysign(-amplitude);
            *channel =
                outer + returned + (returned - passed) * step * (first + step * second) * floats(simd, 2.0);
        }
        result.saturate()
    }
}

/// The colour of the spectrum cos(2π D / λ).
#[inline(always)]
fn spectral_cosine<S: Simd>(path_difference: Floats<S>) -> Vec3s<S> {
    let mut xyz = Vec3s::zero(path_difference.simd);
    for (area, centre, spread) in RESPONSES {
        let turns = path_difference * centre;
        let coherence = exp2((path_difference * path_difference * (-TAU * TAU * spread * LOG2_E)).max(-40.0));
        xyz += Vec3s::splat(turns.simd, area) * (sine_of_turns(turns - turns.floor() + 0.25) * coherence);
    }
    xyz.transformed(&XYZ_TO_SRGB)
}
