//! Marking the pixels that a blocker stands on, and painting those that have a colour.

use super::layers::Layers;
use super::place::{CELLS, Place, TILE, columns_from};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3, Vec3s};
use crate::scene::stage::{Blocker, Footing};
use crate::stage_setup::stroke;
use crate::visibility::NOTHING;

#[simd]
pub fn paint<S: Simd>(
    simd: S,
    (number, blocker): (i32, &Blocker),
    colour: Option<Vec3>,
    place: &Place,
    layers: &mut Layers,
    owners: &mut Vec<i32>,
) {
    // A bit for each pixel of each row.
    let mut covered = [0_u64; TILE];
    match &blocker.footing {
        Footing::Circle { centre, radius } => mark_near(simd, [*centre; 2], *radius, place, &mut covered),
        Footing::Edges { edges, is_closed: true, .. } => {
            edges.iter().for_each(|&edge| flip_right_of(edge, place, &mut covered))
        }
        Footing::Edges { .. } if colour.is_none() => return,
        Footing::Edges { edges, .. } => {
            for &edge in edges {
                mark_near(simd, edge, stroke(place.pixel), place, &mut covered);
            }
        }
    }
    owners.resize(CELLS, NOTHING);
    for (row, bits) in covered.into_iter().enumerate().filter(|&(_, bits)| bits != 0) {
        for (column, eight) in (0..).step_by(LANES).zip(bits.to_le_bytes()).filter(|&(_, eight)| eight != 0) {
            let (at, lanes) = (row * TILE + column, LaneSet(eight.into()).mask(simd));
            lanes
                .select(ints(simd, number), load_ints(simd, owners, at))
                .store_slice(&mut owners[at..at + LANES]);
            if let Some(colour) = colour {
                let (alpha, up) = (only(lanes, floats(simd, 1.0)), Vec3s::splat(simd, Vec3::Z));
                layers.cover(at, Vec3s::splat(simd, colour) * alpha, alpha, Some(up));
            }
        }
    }
}

/// What is left flipped after all of an outline's edges is its inside.
fn flip_right_of([from, to]: [DVec2; 2], place: &Place, covered: &mut [u64; TILE]) {
    // Going downward gives two outlines that share the edge the very same crossings.
    let [top, bottom] =
        (if from.y < to.y { [from, to] } else { [to, from] }).map(|end| (end - place.first) / place.pixel);
    for (row, bits) in
        covered.iter_mut().enumerate().take(bottom.y.ceil() as usize).skip(top.y.ceil() as usize)
    {
        let crossing = top.x + (bottom.x - top.x) * ((row as f64 - top.y) / (bottom.y - top.y));
        *bits ^= u64::MAX.unbounded_shl(crossing.ceil() as u32);
    }
}

#[inline(always)]
fn mark_near<S: Simd>(
    simd: S,
    [from, to]: [DVec2; 2],
    radius: f64,
    place: &Place,
    covered: &mut [u64; TILE],
) {
    let [columns, rows] = place.under([from.min(to) - radius, from.max(to) + radius]);
    let [first, along, pixel] = [place.first - from, to - from, place.pixel].map(|pair| pair.as_vec2());
    for row in rows {
        let y = floats(simd, first.y + row as f32 * pixel.y);
        for column in columns.clone().step_by(LANES) {
            let x = columns_from(simd, column) * pixel.x + first.x;
            let share = saturate((x * along.x + y * along.y) / along.length_squared());
            let (x, y) = (x - share * along.x, y - share * along.y);
            covered[row] |=
                u64::from(LaneSet::of((x * x + y * y).simd_lt((radius * radius) as f32)).0) << column;
        }
    }
}
