//! Rasterizing a caster's footprint: its index goes into the G-buffer, and so does its colour if it has one.

use super::compositor::Compositor;
use super::samples::{SampleGrid, TILE, TILE_PIXELS, columns_from};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3, Vec3s};
use crate::scene::stage::{Footprint, ShadowCaster};
use crate::stage_setup::line_half_width;
use crate::visibility::NOTHING;

#[simd]
pub fn paint<S: Simd>(
    simd: S,
    (index, caster): (i32, &ShadowCaster),
    colour: Option<Vec3>,
    grid: &SampleGrid,
    compositor: &mut Compositor,
    caster_ids: &mut Vec<i32>,
) {
    // A coverage mask: one bit per pixel, one word per row.
    let mut covered = [0_u64; TILE];
    match &caster.footprint {
        Footprint::Circle { centre, radius } => mark_capsule(simd, [*centre; 2], *radius, grid, &mut covered),
        Footprint::Edges { edges, is_closed: true, .. } => {
            edges.iter().for_each(|&edge| toggle_right_of(edge, grid, &mut covered))
        }
        Footprint::Edges { .. } if colour.is_none() => return,
        Footprint::Edges { edges, .. } => {
            for &edge in edges {
                mark_capsule(simd, edge, line_half_width(grid.pixel), grid, &mut covered);
            }
        }
    }
    caster_ids.resize(TILE_PIXELS, NOTHING);
    for (row, bits) in covered.into_iter().enumerate().filter(|&(_, bits)| bits != 0) {
        for (column, byte) in (0..).step_by(LANES).zip(bits.to_le_bytes()).filter(|&(_, byte)| byte != 0) {
            let (at, lanes) = (row * TILE + column, LaneSet(byte.into()).mask(simd));
            lanes
                .select(ints(simd, index), load_ints(simd, caster_ids, at))
                .store_slice(&mut caster_ids[at..at + LANES]);
            if let Some(colour) = colour {
                let (alpha, up) = (only(lanes, floats(simd, 1.0)), Vec3s::splat(simd, Vec3::Z));
                compositor.blend_over(at, Vec3s::splat(simd, colour) * alpha, alpha, Some(up));
            }
        }
    }
}

/// Toggles the pixels to the right of an edge. Over a closed outline, that is an even-odd fill.
fn toggle_right_of([from, to]: [DVec2; 2], grid: &SampleGrid, covered: &mut [u64; TILE]) {
    // Ordering the ends by y gives two outlines with a common edge exactly the same crossings.
    let [top, bottom] =
        (if from.y < to.y { [from, to] } else { [to, from] }).map(|end| (end - grid.first) / grid.pixel);
    for (row, bits) in
        covered.iter_mut().enumerate().take(bottom.y.ceil() as usize).skip(top.y.ceil() as usize)
    {
        let crossing = top.x + (bottom.x - top.x) * ((row as f64 - top.y) / (bottom.y - top.y));
        *bits ^= u64::MAX.unbounded_shl(crossing.ceil() as u32);
    }
}

/// Marks the pixels within `radius` of a segment.
#[inline(always)]
fn mark_capsule<S: Simd>(
    simd: S,
    [from, to]: [DVec2; 2],
    radius: f64,
    grid: &SampleGrid,
    covered: &mut [u64; TILE],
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
