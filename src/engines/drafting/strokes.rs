//! Drawing short straight strokes of one width and colour, anti-aliased.

use crate::film::Overlay;
use crate::film::overlay::{OverlayTile, TILE_SIDE};
use crate::job::Job;
use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, dispatch};

/// Its ends, in pixels, where whole numbers are their centres.
pub type Stroke = [Vec2; 2];

/// Where strokes overlap, a pixel takes the greatest coverage. So joints are even, and the order does not matter.
pub fn draw(
    strokes: impl Iterator<Item = Stroke>,
    (colour, width): (Vec3, f32),
    overlay: &mut Overlay,
    job: Job<'_>,
) {
    let (window, reach) = (overlay.pixels(), width.max(1.0) / 2.0 + 0.5);
    let mut bins = vec![Vec::new(); overlay.tiles.len()];
    for stroke @ [from, to] in strokes {
        let [columns, rows] = [0, 1].map(|axis| {
            let (first, end) = (from.min(to)[axis] - reach, from.max(to)[axis] + reach + 1.0);
            ((first as usize / TILE_SIDE * TILE_SIDE).max(window[axis].start)
                ..(end as usize).min(window[axis].end))
                .step_by(TILE_SIDE)
        });
        rows.for_each(|y| columns.clone().for_each(|x| bins[overlay.tile_at((x, y))].push(stroke)));
    }
    job.workers.each_run(&mut overlay.tiles, 1, |number, tiles| {
        if !bins[number].is_empty() && !job.is_cancelled() {
            dispatch!(job.level, simd => draw_tile(simd, &bins[number], (colour, width, reach), &mut tiles[0]));
        }
    });
}

#[simd]
fn draw_tile<S: Simd>(
    simd: S,
    strokes: &[Stroke],
    (colour, width, reach): (Vec3, f32, f32),
    tile: &mut OverlayTile,
) {
    let (mut coverage, [left, top]) = ([[0.0; TILE_SIDE]; TILE_SIDE], tile.corner);
    let corner = Vec2::new(left as f32, top as f32);
    for &[from, to] in strokes {
        let (low, high, run) =
            (from.min(to) - corner - reach, from.max(to) - corner + reach + 1.0, to - from);
        let along = run / run.length_squared().max(1e-12);
        for (row, line) in coverage.iter_mut().enumerate().take(high.y as usize).skip(low.y as usize) {
            for column in (low.x as usize / LANES * LANES..TILE_SIDE.min(high.x as usize)).step_by(LANES) {
                let x = (lane_numbers(simd) + (left + column) as i32).to_float::<Floats<S>>() - from.x;
                let y = floats(simd, (top + row) as f32 - from.y);
                let share = saturate(x * along.x + y * along.y);
                let (x, y) = (x - share * run.x, y - share * run.y);
                store(saturate(-(x * x + y * y).sqrt() + reach).max(load(simd, line, column)), line, column);
            }
        }
    }
    for (at, &coverage) in coverage.as_flattened().iter().enumerate().filter(|(_, coverage)| **coverage > 0.0)
    {
        // A stroke that is thinner than a pixel is drawn as a paler one.
        tile.paint((at % TILE_SIDE, at / TILE_SIDE), colour, coverage * width.min(1.0));
    }
}
