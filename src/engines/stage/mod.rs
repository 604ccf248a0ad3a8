//! The lit 2D stage: a tiled deferred renderer.
//!
//! Maps, sprites and occluders are composited into each tile's G-buffer, which is kept until one of them changes. In each
//! frame, every light lists the shadows of the edges in its range. A tile then sums the lights that overlap it,
//! subdividing until a part is wholly lit, wholly in shadow, or small enough to test pixel by pixel.

mod compositor;
mod footprint;
mod gbuffer;
mod lighting;
mod maps;
mod painter;
mod penumbra;
mod samples;
mod sprites;
mod tops;

use std::sync::{Mutex, PoisonError};

use self::gbuffer::GBuffer;
use self::lighting::Lighting;
use self::painter::Painter;
use self::samples::{SampleGrid, TILE, TILE_PIXELS};
use crate::error::Result;
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s, dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::scene::stage::View;
use crate::settings::Pass;
use crate::stage_setup::{PreparedStage, StageContext};

#[derive(Default)]
pub struct StageRenderer {
    prepared: PreparedStage,
    /// One for each tile.
    gbuffers: Vec<Mutex<GBuffer>>,
    last_view: Option<View>,
    /// While the view moves, no G-buffer would be used again, and one that is not kept stays in the cache.
    is_scrolling: bool,
    pattern: Vec<[i32; 2]>,
    scratch: PerWorker<Scratch>,
}

#[derive(Default)]
struct Scratch {
    painter: Painter,
    lighting: Lighting,
    /// Used when scrolling or supersampling.
    gbuffer: GBuffer,
    /// Colour and alpha, summed over the samples so far.
    sums: [Vec<f32>; 4],
}

impl StageRenderer {
    pub fn draw(&mut self, context: &StageContext<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<()> {
        let [across, down] = [context.size.0, context.size.1].map(|side| (side as usize).div_ceil(TILE));
        self.scratch.provide_for(job.workers);
        let pixels =
            if context.resolver.samples == 1 { canvas.columns().len() * canvas.rows().len() } else { 0 };
        let new_pixels = pixels.saturating_sub(self.gbuffers.len() * TILE_PIXELS);
        let _claim = job.budget.claim(new_pixels, GBuffer::PIXEL_BYTES, "the stage's G-buffer")?;
        self.gbuffers.resize_with(across * down, Mutex::default);
        self.prepared.update(context, job.budget, |tile| {
            self.gbuffers[tile].get_mut().unwrap_or_else(PoisonError::into_inner).is_current = false;
        })?;
        self.is_scrolling = self.last_view.replace(context.view).is_some_and(|last| last != context.view);
        self.prepared.prepare_lights(context, job)?;
        lattice::lay_out(context.resolver.samples, &mut self.pattern);
        job.progress
            .start((canvas.columns().len().div_ceil(TILE) * canvas.rows().len().div_ceil(TILE)) as u64);
        job.each_tile(canvas, (TILE, TILE), &|tile| {
            let scratch = &mut *self.scratch.mine(job.workers);
            dispatch!(job.level, simd => self.draw_tile(simd, context, job, scratch, tile));
            job.progress.advance(1);
        });
        Ok(())
    }

    #[simd]
    fn draw_tile<S: Simd>(
        &self,
        simd: S,
        context: &StageContext<'_>,
        job: Job<'_>,
        scratch: &mut Scratch,
        tile: &mut Tile<'_>,
    ) {
        let Scratch { painter, lighting, gbuffer: transient, sums } = scratch;
        let (index, last) = (
            self.prepared.lights_by_tile.tile_at(tile.columns.start, tile.rows.start),
            self.pattern.len() - 1,
        );
        let mut cached = self.gbuffers[index].lock().unwrap_or_else(PoisonError::into_inner);
        let is_kept = last == 0 && !self.is_scrolling;
        let gbuffer = if is_kept { &mut *cached } else { transient };
        let takes_bytes = context.pass == Pass::Colour
            && context.floor.is_some()
            && context.resolver.keeps_samples()
            && tile.holds_bytes();
        let ambient =
            if context.pass == Pass::Visibility { Vec3::ZERO } else { context.stage.ambient.into() };
        sums.iter_mut().for_each(|plane| plane.resize(TILE_PIXELS, 0.0));
        for (sample, &subpixel) in self.pattern.iter().enumerate().take_while(|_| !job.is_cancelled()) {
            let grid = SampleGrid::new(tile, subpixel, context.view.pixel);
            if !is_kept || !gbuffer.is_current {
                painter.paint(simd, (&self.prepared, context.floor), (index, &grid), job, gbuffer);
            }
            let lights = self
                .prepared
                .lights_by_tile
                .of(index)
                .iter()
                .take_while(|_| !job.is_cancelled())
                .map(|&light| &self.prepared.lights[light as usize]);
            lighting.gather(simd, ambient, lights, gbuffer, &grid);
            if takes_bytes && gbuffer.is_diffuse() {
                for row in 0..grid.rows {
                    for column in (0..grid.columns).step_by(LANES) {
                        let (at, place) =
                            (row * TILE + column, (tile.columns.start + column, tile.rows.start + row));
                        tile.put_bytes(place, gbuffer.lit_bytes(at, lighting.at(simd, at).0));
                    }
                }
                return;
            }
            for row in 0..grid.rows {
                for column in (0..grid.columns).step_by(LANES) {
                    let at = row * TILE + column;
                    let (mut colour, mut alpha) = gbuffer.shade(context.pass, at, lighting.at(simd, at));
                    if sample > 0 {
                        colour += Vec3s::new(
                            load(simd, &sums[0], at),
                            load(simd, &sums[1], at),
                            load(simd, &sums[2], at),
                        );
                        alpha += load(simd, &sums[3], at);
                    }
                    if sample == last {
                        context.resolver.resolve(
                            tile,
                            (tile.columns.start + column, tile.rows.start + row),
                            colour,
                            [alpha, floats(simd, 0.0), floats(simd, 0.0)],
                        );
                        continue;
                    }
                    for (plane, value) in sums.iter_mut().zip([colour.x, colour.y, colour.z, alpha]) {
                        store(value, plane, at);
                    }
                }
            }
        }
    }
}
