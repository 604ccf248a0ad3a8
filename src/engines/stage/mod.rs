//! The lit 2D stage.
//!
//! Sprites and occluders are painted into each tile's *ground*, which is kept until one of them changes. Each
//! frame turns every light into a *torch*, with the shadows of the edges in its reach. A tile then adds up the
//! torches that touch it, halving itself until a part is wholly lit, wholly dark, or small enough to test by pixel.

mod footprint;
mod ground;
mod layers;
mod lighting;
mod place;
mod sprites;
mod umbra;

use std::sync::{Mutex, PoisonError};

use self::ground::Ground;
use self::layers::Layers;
use self::lighting::Lighting;
use self::place::{CELLS, Place, TILE};
use crate::error::Result;
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3s, dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::stage_setup::{StageContext, Staging};

#[derive(Default)]
pub struct StageRenderer {
    staging: Staging,
    /// For each tile.
    grounds: Vec<Mutex<Ground>>,
    pattern: Vec<[i32; 2]>,
    scratch: PerWorker<Scratch>,
}

#[derive(Default)]
struct Scratch {
    layers: Layers,
    lighting: Lighting,
    /// For samples off the pixels' centres, whose grounds are not kept.
    ground: Ground,
    /// Colour and alpha, summed over the samples so far.
    sums: [Vec<f32>; 4],
}

impl StageRenderer {
    pub fn draw(&mut self, sheet: &StageContext<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<()> {
        let (pixel, [across, down]) =
            (sheet.pixel(), [sheet.size.0, sheet.size.1].map(|side| (side as usize).div_ceil(TILE)));
        self.scratch.provide_for(job.workers);
        self.grounds.resize_with(across * down, Mutex::default);
        self.staging.arrange(sheet, |tile| {
            self.grounds[tile].get_mut().unwrap_or_else(PoisonError::into_inner).is_current = false;
        });
        self.staging.light_torches(sheet, job)?;
        lattice::lay_out(sheet.film.samples, &mut self.pattern);
        job.progress
            .start((canvas.columns().len().div_ceil(TILE) * canvas.rows().len().div_ceil(TILE)) as u64);
        job.each_tile(canvas, (TILE, TILE), &|tile| {
            let scratch = &mut *self.scratch.mine(job.workers);
            dispatch!(job.level, simd => self.draw_tile(simd, sheet, pixel, job, scratch, tile));
            job.progress.advance(1);
        });
        Ok(())
    }

    #[simd]
    fn paint<S: Simd>(
        &self,
        simd: S,
        sheet: &StageContext<'_>,
        tile: usize,
        place: &Place,
        layers: &mut Layers,
        ground: &mut Ground,
    ) {
        layers.clear(sheet.floor);
        for &sprite in self.staging.sprites_by_tile.of(tile) {
            sprites::paint(simd, &sheet.stage.sprites[sprite as usize], place, layers);
        }
        ground.owner.clear();
        for &number in self.staging.blockers_by_tile.of(tile) {
            let blocker = &self.staging.blockers[number as usize];
            footprint::paint(
                simd,
                (number as i32, blocker),
                sheet.colour_of(blocker),
                place,
                layers,
                &mut ground.owner,
            );
        }
        ground.keep(simd, layers);
    }

    #[simd]
    fn draw_tile<S: Simd>(
        &self,
        simd: S,
        sheet: &StageContext<'_>,
        pixel: DVec2,
        job: Job<'_>,
        scratch: &mut Scratch,
        tile: &mut Tile<'_>,
    ) {
        let Scratch { layers, lighting, ground: passing, sums } = scratch;
        let (number, last) = (
            self.staging.torches_by_tile.tile_at(tile.columns.start, tile.rows.start),
            self.pattern.len() - 1,
        );
        let mut kept = self.grounds[number].lock().unwrap_or_else(PoisonError::into_inner);
        let ground = if last == 0 { &mut *kept } else { passing };
        sums.iter_mut().for_each(|plane| plane.resize(CELLS, 0.0));
        for (sample, &steps) in self.pattern.iter().enumerate().take_while(|_| !job.is_cancelled()) {
            let place = Place::new(tile, steps, pixel);
            if last > 0 || !ground.is_current {
                self.paint(simd, sheet, number, &place, layers, ground);
            }
            let torches = self
                .staging
                .torches_by_tile
                .of(number)
                .iter()
                .map(|&torch| &self.staging.torches[torch as usize]);
            lighting.gather(simd, sheet.stage.ambient.into(), torches, ground, &place);
            for row in 0..place.rows {
                for column in (0..place.columns).step_by(LANES) {
                    let at = row * TILE + column;
                    let (mut colour, mut alpha) = ground.value(sheet.pass, at, lighting.at(simd, at));
                    if sample > 0 {
                        colour += Vec3s::new(
                            load(simd, &sums[0], at),
                            load(simd, &sums[1], at),
                            load(simd, &sums[2], at),
                        );
                        alpha += load(simd, &sums[3], at);
                    }
                    if sample == last {
                        sheet.film.develop(
                            tile,
                            (tile.columns.start + column, tile.rows.start + row),
                            colour,
                            alpha,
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
