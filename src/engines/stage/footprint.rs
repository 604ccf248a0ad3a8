//! Rasterizing a caster's footprint.

use super::compositor::{Compositor, Paint};
use super::samples::{SampleGrid, TILE, columns_from};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3, Vec3s};
use crate::scene::stage::{Footprint, ShadowCaster};
use crate::stage_setup::line_half_width;

/// A bit for each pixel of a tile, and a word for each row.
pub type Coverage = [u64; TILE];

/// A line covers nothing unless it has a colour.
#[simd]
pub fn coverage<S: Simd>(simd: S, caster: &ShadowCaster, grid: &SampleGrid) -> Coverage {
    let mut covered = [0; TILE];
    match &caster.footprint {
        Footprint::Circle { centre, radius } => mark_capsule(simd, [*centre; 2], *radius, grid, &mut covered),
        Footprint::Edges { edges, is_closed: true, .. } => {
            edges.iter().for_each(|&edge| toggle_right_of(edge, grid, &mut covered))
        }
        Footprint::Edges { .. } if caster.colour.is_none() => {}
        Footprint::Edges { edges, .. } => {
            for &edge in edges {
                mark_capsule(simd, edge, line_half_width(grid.pixel), grid, &mut covered);
            }
        }
    }
    covered
}

#[simd]
pub fn paint<S: Simd>(simd: S, covered: &Coverage, (colour, layer): (Vec3, u8), compositor: &mut Compositor) {
    for (row, bits) in covered.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
        for (column, byte) in (0..).step_by(LANES).zip(bits.to_le_bytes()).filter(|&(_, byte)| byte != 0) {
            let alpha = only(LaneSet(byte.into()).mask(simd), floats(simd, 1.0));
            let (colour, normal) = (Vec3s::splat(simd, colour) * alpha, Some(Vec3s::splat(simd, Vec3::Z)));
            compositor.blend_over(row * TILE + column, Paint { colour, alpha, normal, layer, gloss: 0.0 });
        }
    }
}

/// Toggles the pixels to the right of an edge. Over a closed outline, that is an even-odd fill.
fn toggle_right_of([from, to]: [DVec2; 2], grid: &SampleGrid, covered: &mut Coverage) {
    // Ordering the ends by y gives two outlines with a common edge exactly the same crossings.
    let [top, bottom] =
        (if from.y < to.y { [from, to] } else { [to, from] }).map(|end| (end - grid.first) / grid.pixel);
    let right_of = |crossing: f64| u64::MAX.unbounded_shl(crossing.ceil() as u32);
    let upright = (top.x == bottom.x).then(|| right_of(top.x));
    for (row, bits) in
        covered.iter_mut().enumerate().take(bottom.y.ceil() as usize).skip(top.y.ceil() as usize)
    {
        let crossing = || top.x + (bottom.x - top.x) * ((row as f64 - top.y) / (bottom.y - top.y));
        *bits ^= upright.unwrap_or_else(|| right_of(crossing()));
    }
}

/// Marks the pixels within `radius` of a segment.
#[inline(always)]
fn mark_capsule<S: Simd>(
    simd: S,
    [from, to]: [DVec2; 2],
    radius: f64,
    grid: &SampleGrid,
    covered: &mut Coverage,
) {
    let [columns, rows] = grid.under([from.min(to) - radius, from.max(to) + radius]);
    let [first, along, pixel] = [grid.first - from, to - from, grid.pixel].map(|pair| pair.as_vec2());
    for row in rows {
        let y = floats(simd, first.y + row as f32 * pixel.y);
        for column in columns.clone().step_by(LANES) {
            let x = columns_from(simd, column) * pixel.x + first.x;
            let t = saturate((x * along.x + y * along.y) / along.length_squared());
            let (x, y) = (x - t * along.x, y - t * along.y);
            covered[row] |=
                u64::from(LaneSet::of((x * x + y * y).simd_lt((radius * radius) as f32)).0) << column;
        }
    }
}
