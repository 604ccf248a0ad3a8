//! The lit 2D stage.
//!
//! Sprites and occluders are painted into each tile's *ground*, which is kept until one of them changes. Each
//! frame turns every light into a *torch*, with the shadows of the edges in its reach. A tile then adds up the
//! torches that touch it, halving itself until a part is wholly lit, wholly dark, or small enough to test by pixel.

mod footprint;
mod grid;
mod ground;
mod layers;
mod lighting;
mod scenery;
mod shadow;
mod sprites;
mod torch;
mod umbra;

use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::grid::{CELLS, Grid, Place, TILE};
use self::ground::Ground;
use self::layers::Layers;
use self::lighting::Lighting;
use self::scenery::Scenery;
use self::torch::Torch;
use super::Film;
use crate::error::{Error, Result};
use crate::job::{Job, Pass, PerWorker};
use crate::limits;
use crate::math::lanes::*;
use crate::math::{DVec2, Vec3, Vec3s, dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::scene::Stage;

/// One frame of a checked stage, with every setting decided.
pub struct Sheet<'a> {
    pub stage: &'a Stage,
    pub size: (u32, u32),
    /// Anything but depth.
    pub pass: Pass,
    pub shadows: bool,
    /// The bare floor's colour, unless the film's background shows there.
    pub floor: Option<Vec3>,
    pub film: Film<'a>,
}

#[derive(Default)]
pub struct StagePainter {
    scenery: Scenery,
    torches: Vec<Torch>,
    torches_by_tile: Grid,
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

impl StagePainter {
    pub fn draw(&mut self, sheet: &Sheet<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<()> {
        let pixel = DVec2::new(sheet.stage.size.0.into(), sheet.stage.size.1.into())
            / DVec2::new(sheet.size.0.into(), sheet.size.1.into());
        self.scratch.provide_for(job.workers);
        self.scenery.update(sheet, pixel);
        self.light_torches(sheet, pixel, job)?;
        lattice::lay_out(sheet.film.samples, &mut self.pattern);
        job.progress.start(self.torches_by_tile.tiles() as u64);
        job.each_tile(canvas, (TILE, TILE), &|tile| {
            let scratch = &mut *self.scratch.mine(job.workers);
            dispatch!(job.level, simd => self.draw_tile(simd, sheet, pixel, job, scratch, tile));
            job.progress.advance(1);
        });
        Ok(())
    }

    fn light_torches(&mut self, sheet: &Sheet<'_>, pixel: DVec2, job: Job<'_>) -> Result<()> {
        let lights = if sheet.pass == Pass::Colour { &sheet.stage.lights[..] } else { &[] };
        let blockers = if sheet.shadows { &self.scenery.blockers[..] } else { &[] };
        let shadows = AtomicUsize::new(0);
        self.torches.resize_with(lights.len(), Torch::default);
        job.workers.each_run(&mut self.torches, 8, |first, torches| {
            for (torch, light) in torches.iter_mut().zip(&lights[first..]) {
                if shadows.load(Relaxed) <= limits::STAGE_SHADOWS {
                    torch.light(light, blockers, sheet.stage.size);
                    shadows.fetch_add(torch.shadows.len(), Relaxed);
                }
            }
        });
        if shadows.into_inner() > limits::STAGE_SHADOWS {
            self.torches.clear();
            let limit = limits::STAGE_SHADOWS;
            return Err(Error::settings(format!(
                "the lights cast more shadows than the limit of {limit} edges in all"
            )));
        }
        self.torches_by_tile.fill(sheet.size, pixel, self.torches.iter().map(Torch::bounds));
        Ok(())
    }

    #[simd]
    fn draw_tile<S: Simd>(
        &self,
        simd: S,
        sheet: &Sheet<'_>,
        pixel: DVec2,
        job: Job<'_>,
        scratch: &mut Scratch,
        tile: &mut Tile<'_>,
    ) {
        let Scratch { layers, lighting, ground: passing, sums } = scratch;
        let (number, last) =
            (self.torches_by_tile.tile_at(tile.columns.start, tile.rows.start), self.pattern.len() - 1);
        let mut kept = self.scenery.grounds[number].lock().unwrap_or_else(PoisonError::into_inner);
        let ground = if last == 0 { &mut *kept } else { passing };
        sums.iter_mut().for_each(|plane| plane.resize(CELLS, 0.0));
        for (sample, &steps) in self.pattern.iter().enumerate().take_while(|_| !job.is_cancelled()) {
            let place = Place::new(tile, steps, pixel);
            if last > 0 || !ground.is_current {
                self.scenery.paint(simd, sheet, number, &place, layers, ground);
            }
            let torches = self.torches_by_tile.of(number).iter().map(|&torch| &self.torches[torch as usize]);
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
