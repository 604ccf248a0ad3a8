//! Applying a material's pattern. Each is averaged over a sample's footprint, so it fades to its mean in the distance.

use super::interaction::SurfaceInteraction;
use super::noise::fractal;
use crate::geometry::{PixelFootprint, RenderTransform};
use crate::math::functions::{sine_of_turns, smoothstep};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::scene::{ColourParam, Pattern, PatternKind, Patterning, ScalarParam};

/// In cells. A floor often lies just between two layers of cubes, where rounding would pick either.
const NUDGE: f32 = 1.0 / 256.0;
/// A filter that is a little wider than the samples' spacing leaves less moiré.
const SOFTNESS: f32 = 1.4;
/// In cells: the least distance over which a bump rises.
const BEVEL: f32 = 0.02;
const RINGS_PER_CELL: f32 = 6.0;

/// `origin` is that of the transform's space, in the shape's. The surface's shading normal must be that of its front.
#[simd]
pub fn apply<S: Simd>(
    simd: S,
    (Patterning { pattern, to_cells, linear_colour }, is_linear): (&Patterning, bool),
    (transform, origin): (&RenderTransform, Vec3),
    footprint: &PixelFootprint<S>,
    surface: &mut SurfaceInteraction<S>,
) {
    let from_render = *to_cells * transform.to_object;
    let start = *to_cells * (origin - Vec3::from(pattern.origin)) + NUDGE;
    let points = (surface.position - transform.position).transformed(&from_render) + start;
    let mut widths = [floats(simd, 0.0); 3];
    for (axis, width) in widths.iter_mut().enumerate() {
        let extent = footprint.extent_squared(Vec3s::splat(simd, from_render.row(axis))).sqrt() * SOFTNESS;
        *width = extent.simd_lt(2.0).select(extent.max(1e-3), floats(simd, 2.0));
    }
    let widths = Vec3s::new(widths[0], widths[1], widths[2]);
    let (share, parameters) = (share_at(simd, pattern, points, widths), &mut surface.parameters);
    if let Some(colour) = if is_linear { *linear_colour } else { pattern.colour.map(Vec3::from) } {
        parameters[ColourParam::Base] =
            parameters[ColourParam::Base].mixed(Vec3s::splat(simd, colour), share);
    }
    if let Some(roughness) = pattern.roughness {
        parameters[ScalarParam::Roughness] =
            parameters[ScalarParam::Roughness] * (-share + 1.0) + share * roughness;
    }
    if pattern.bump == 0.0 {
        return;
    }

    // Differences are taken along the surface, since a pattern may change abruptly just under it.
    let (normal, height) = (surface.shading_normal, pattern.bump * Vec3::from(pattern.size).min_element());
    let (per_length, (tangent, bitangent)) =
        (libm::cbrtf(transform.to_object.determinant().abs()), normal.tangents());
    let mut slope = Vec3s::zero(simd);
    for way in [tangent, bitangent] {
        let across = way.transformed(&from_render);
        let reach = widths.largest().max(BEVEL) * 0.5 / across.length_squared().sqrt();
        let widths = Vec3s::new(
            widths.x.max(across.x.abs() * reach),
            widths.y.max(across.y.abs() * reach),
            widths.z.max(across.z.abs() * reach),
        );
        let rise = share_at(simd, pattern, points + across * reach, widths)
            - share_at(simd, pattern, points - across * reach, widths);
        slope += way * (rise / reach * (0.5 * height / per_length));
    }
    surface.shading_normal = (normal - slope).unit_or(normal);
}

/// From 0 to 1, averaged over boxes with these sides.
#[simd]
fn share_at<S: Simd>(
    simd: S,
    &Pattern { kind, turbulence, .. }: &Pattern,
    points: Vec3s<S>,
    widths: Vec3s<S>,
) -> Floats<S> {
    let (Vec3s { x, y, z }, width) = (points, widths.largest());
    let mut bend = floats(simd, 0.0);
    if turbulence != 0.0 {
        bend = match kind {
            PatternKind::Marble => fractal(simd, points, width, 6) * 1.6,
            // The grain is drawn out along the trunk.
            PatternKind::Wood => fractal(simd, Vec3s::new(x * 2.0, y * 2.0, z * 0.3), width * 2.0, 4) * 0.16,
            _ => fractal(simd, points, width, 3),
        } * turbulence;
    }
    match kind {
        PatternKind::Checker => {
            square_wave(x + bend, widths.x)
                * square_wave(y + bend, widths.y)
                * square_wave(z, widths.z)
                * -0.5
                + 0.5
        }
        PatternKind::Stripes => square_wave(x + bend, widths.x) * -0.5 + 0.5,
        PatternKind::Gradient => saturate(z + bend - NUDGE),
        PatternKind::Noise => saturate(fractal(simd, points + bend, width, 5) + 0.5),
        PatternKind::Hills => saturate(fractal(simd, points + bend, width, 1) + 0.5),
        PatternKind::Marble => {
            let phase = fraction(x * 0.7 + y * 0.4 + z * 0.6 + bend);
            let near = (phase * 2.0 - 1.0).abs();
            let (wide, thin) = (near * near * near, smoothstep(near * 5.0 - 4.0));
            faded(wide * 0.45 + thin * 0.55, 0.1675, width * (3.0 + 3.0 * turbulence.abs()))
        }
        PatternKind::Wood => {
            // Each year's wood darkens slowly, and ends at once.
            let radius = (x * x + y * y).sqrt();
            let phase = fraction((radius + bend) * RINGS_PER_CELL);
            // A footprint that is long with the grain blurs little.
            let width = ((x.abs() * widths.x + y.abs() * widths.y) / (radius + 1e-6)).max(width * 0.25);
            faded(sine_of_turns(phase * phase * 0.5), 0.505, width * (RINGS_PER_CELL * 1.5))
        }
    }
}

/// It is 1 from 0 to 1, and −1 from there to 2. Its mean is a difference of its integral, which is a triangle wave.
#[inline(always)]
fn square_wave<S: Simd>(place: Floats<S>, width: Floats<S>) -> Floats<S> {
    let (turns, half) = (fraction(place * 0.5), width * 0.25);
    let mean = ((fraction(turns - half) - 0.5).abs() - (fraction(turns + half) - 0.5).abs()) * 2.0 / width;
    saturate(mean * 0.51 + 0.5) * 2.0 - 1.0
}

#[inline(always)]
fn fraction<S: Simd>(value: Floats<S>) -> Floats<S> {
    value - value.floor()
}

/// Toward its mean, as the footprint grows to a whole period.
#[inline(always)]
fn faded<S: Simd>(value: Floats<S>, mean: f32, periods: Floats<S>) -> Floats<S> {
    (value - mean) * saturate(periods * -1.0 + 1.25) + mean
}
