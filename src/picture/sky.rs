//! A clear sky over bare ground, from sunlight that is scattered once in a flat layer of air.
//!
//! With an optical depth `τ`, and air masses `m` toward the sun and `n` along the view, the light that is scattered has
//! the closed form `n (exp(−τ m) − exp(−τ n)) / (n − m)`, times the phase function. An even term stands for what is
//! scattered more often.

use std::f32::consts::PI;

use super::panorama::{Panorama, Sun};
use crate::math::Vec3;

/// The optical depths straight up, of the air itself and of haze.
const RAYLEIGH: Vec3 = Vec3::new(0.046, 0.108, 0.265);
const HAZE: f32 = 0.025;
/// The mean cosine of the haze's scattering.
const FORWARDNESS: f32 = 0.76;
/// Ozone only absorbs. Without it, the sky at dusk would be green.
const OZONE: Vec3 = Vec3::new(0.009, 0.021, 0.002);
/// Sunlight crosses this share of its air before it is scattered: near the horizon, and overhead.
const AIR_CROSSED: [f32; 2] = [0.9, 0.15];
/// The sky is this much brighter beside the sun than a real one, as in a photograph whose shadows are lifted.
const LIFT: f32 = 2.6;
const GROUND_ALBEDO: Vec3 = Vec3::new(0.3, 0.28, 0.25);

/// How many times as much air lies at this sine of the elevation as straight up (Rozenberg, 1966).
fn air_mass(sine: f32) -> f32 {
    (sine + 0.025 * libm::expf(-11.0 * sine)).recip()
}

fn transmittance(air_mass: f32) -> Vec3 {
    ((RAYLEIGH + HAZE) * -air_mass).map(libm::expf)
}

/// For sunlight with an irradiance of 1 above the air.
fn scattered(sun: Vec3, view: Vec3) -> Vec3 {
    let crossed = AIR_CROSSED[0] + (AIR_CROSSED[1] - AIR_CROSSED[0]) * view.y.max(0.0).sqrt();
    let (to_sun, along_view, cosine) = (air_mass(sun.y) * crossed, air_mass(view.y.max(0.0)), sun.dot(view));
    let spread = 1.0 + FORWARDNESS * FORWARDNESS - 2.0 * FORWARDNESS * cosine;
    let of_haze = HAZE * (1.0 - FORWARDNESS * FORWARDNESS) / (spread * spread.sqrt());
    let phase = (RAYLEIGH * 0.75 * (1.0 + cosine * cosine) + of_haze) / (RAYLEIGH + HAZE);
    // The closed form is 0 / 0 where the two air masses are equal.
    let apart = (along_view - to_sun).abs().max(0.01).copysign(along_view - to_sun);
    let once = (transmittance(to_sun) - transmittance(to_sun + apart)) * along_view / apart;
    let again = (1.0 - transmittance(along_view)) * Vec3::new(0.2, 0.3, 0.45) * (sun.y + 0.1).sqrt();
    (phase * once + again) * (OZONE * -air_mass(sun.y)).map(libm::expf) * (LIFT / (4.0 * PI))
}

/// The angles are in degrees. Its light is scaled to expose a picture well, at any time of day.
pub fn clear_sky(elevation: f64, azimuth: f64) -> Panorama {
    let [(rise, level), (aside, ahead)] =
        [elevation, azimuth % 360.0].map(|angle| libm::sincosf(angle.to_radians() as f32));
    let toward = Vec3::new(aside * level, rise, ahead * level);
    let sunlight = transmittance(air_mass(toward.y) * 0.7);
    let upper = Panorama::directions(32, 16).filter(|view| view.y > 0.0);
    let solid_angle = |view: Vec3| (1.0 - view.y * view.y).sqrt() * (PI / 16.0) * (PI / 16.0);
    let skylight: Vec3 = upper.map(|view| scattered(toward, view) * view.y * solid_angle(view)).sum();
    let scale = 1.15 * PI / (sunlight * 0.85 + skylight).dot(Vec3::splat(1.0 / 3.0)).max(0.3);
    let ground = GROUND_ALBEDO * (sunlight * toward.y + skylight) / PI;
    let radiance = |view: Vec3| match view.y > 0.0 {
        true => scattered(toward, view) * scale,
        // Distant ground fades into the haze of the horizon.
        false => {
            ground.lerp(scattered(toward, view.with_y(0.0).normalize()), libm::expf(view.y * 14.0)) * scale
        }
    };
    Panorama {
        sun: Some(Sun { toward, irradiance: sunlight * scale }),
        ..Panorama::of_function(128, radiance)
    }
}
