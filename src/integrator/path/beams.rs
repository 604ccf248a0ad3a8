//! The light that fog scatters toward the camera from punctual lights, after one bounce in it.
//!
//! A point of each ray is sampled for each light. For one that fades, points are spread evenly by angle as the light sees
//! them (Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media", 2012).

use std::f32::consts::TAU;

use crate::geometry::Rays;
use crate::geometry::solid::Piece;
use crate::math::functions::{sine_of_turns, turns_of};
use crate::math::lanes::*;
use crate::math::{Mat3, Vec3s};
use crate::shading::lights::PunctualLight;
use crate::shading::{OcclusionTester, PlacedFog};

/// Of more lights, one is picked for each ray.
const FEW_LIGHTS: usize = 4;
/// Beyond so many of the fog's distances, nothing is looked for.
const REACH: f32 = 6.0;
/// A white surface sends back 1 / π of its irradiance, and fog spreads the same over 4π.
const PHASE: f32 = 0.25;

#[simd]
pub fn scattered<S: Simd>(
    simd: S,
    fog: &PlacedFog,
    (rays, length): (&Rays<S>, Floats<S>),
    ((place, choice), active): ((Floats<S>, Floats<S>), Mask<S>),
    tester: &mut OcclusionTester<'_>,
) -> Vec3s<S> {
    let (lights, mut sum) = (&tester.shading.lights, Vec3s::zero(simd));
    let count = if lights.len() > FEW_LIGHTS { lights.len() as f32 } else { 1.0 };
    for (number, light) in lights.iter().enumerate() {
        let [near, far] = lit_span(light, rays, length.min(fog.distance * REACH));
        let is_picked = (choice * count).floor().simd_eq(if count > 1.0 { number as f32 } else { 0.0 });
        let lanes = active & is_picked & near.simd_lt(far);
        if !lanes.any_true() {
            continue;
        }
        let (distance, per_pdf) = sample(light, rays, [near, far], place);
        let points = rays.at(distance);
        let to_light = light.seen_from(points);
        let arriving = light.attenuation(to_light.unit(), to_light.length_squared()) * fog.density(points);
        let weight =
            arriving * fog.transmittance(simd, rays, distance) * per_pdf * (PHASE * fog.scatter * count);
        let (mut radiance, is_lit) = (Vec3s::splat(simd, light.colour) * weight, lanes & weight.simd_gt(0.0));
        if light.casts_shadows && tester.shading.options.shadows && is_lit.any_true() {
            radiance *= tester.transmittance(light.shadow_rays(points, to_light), is_lit, true);
        }
        sum += radiance.only(is_lit);
    }
    sum
}

/// The part of each ray that a spot light's cone holds.
#[inline(always)]
fn lit_span<S: Simd>(light: &PunctualLight, rays: &Rays<S>, length: Floats<S>) -> [Floats<S>; 2] {
    let Some(cone) = light.cone.filter(|cone| cone.edge_cosine > 0.1) else {
        return [floats(length.simd, 0.0), length];
    };
    let ((x, y), slope) = (
        cone.toward_light.any_orthonormal_pair(),
        (1.0 - cone.edge_cosine * cone.edge_cosine).sqrt() / cone.edge_cosine,
    );
    let to_cone = Mat3::from_cols(x, y, -cone.toward_light).transpose();
    let rays = Rays {
        origin: (rays.origin - light.placed.position).transformed(&to_cone),
        direction: rays.direction.transformed(&to_cone),
    };
    let beam = Piece::Frustum { radius: 0.0, slope, heights: [0.0, f32::INFINITY], normals: None };
    let ([entry, exit], _) = beam.spans(&rays, first_lanes(length.simd, LANES));
    [entry.max(0.0), exit.min(length)]
}

/// A distance within the span, and one over its pdf.
#[inline(always)]
fn sample<S: Simd>(
    light: &PunctualLight,
    rays: &Rays<S>,
    [near, far]: [Floats<S>; 2],
    place: Floats<S>,
) -> (Floats<S>, Floats<S>) {
    let Some([_, blunting]) = light.falloff else { return (near + (far - near) * place, far - near) };
    let middle = light.seen_from(rays.origin).dot(rays.direction);
    let gap = (light.seen_from(rays.at(middle)).length_squared() + blunting).sqrt().max((far - near) * 1e-3);
    let (first, last) = (turns_of(gap, near - middle), turns_of(gap, far - middle));
    let angle = first + (last - first) * place;
    let along = (gap * sine_of_turns(angle + 1.0) / sine_of_turns(angle + 0.25).max(1e-6))
        .max(near - middle)
        .min(far - middle);
    (middle + along, (gap * gap + along * along) * (last - first) * TAU / gap)
}
