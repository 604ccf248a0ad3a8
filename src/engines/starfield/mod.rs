//! Drawing a starfield, as a picture or as a backdrop.
//!
//! No star is stored: `flight` computes each from its rank in depth. `bins` lists the ranks that overlap each tile,
//! and `splat` draws those, nearest first, in memory that stays in the cache.

mod bins;
mod context;
mod flight;
mod splat;
mod trail;

use std::ops::Range;

use self::bins::Bins;
pub use self::context::{StarfieldContext, TILE};
use self::flight::Flight;
use self::splat::Splatter;
use crate::error::Result;
use crate::job::{Job, PerWorker};
use crate::math::dispatch;
use crate::picture::Canvas;

/// Keeps its buffers between frames.
#[derive(Default)]
pub struct StarfieldRenderer {
    bins: Bins,
    splatters: PerWorker<Splatter>,
}

impl StarfieldRenderer {
    /// Draws a starfield that is the whole picture.
    pub fn draw(&mut self, context: &StarfieldContext<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<()> {
        job.progress.start(
            bins::grid((canvas.columns().len() as u32, canvas.rows().len() as u32))
                .into_iter()
                .product::<usize>() as u64,
        );
        self.paint(context, job, canvas, 1)
    }

    /// Sizes `pixels` for the whole picture in RGBA, and draws these rows. Progress is left to the engine that draws
    /// in front.
    pub fn draw_backdrop(
        &mut self,
        context: &StarfieldContext<'_>,
        job: Job<'_>,
        rows: Range<usize>,
        pixels: &mut Vec<[u8; 4]>,
    ) -> Result<()> {
        let (width, height) = (context.size.0 as usize, context.size.1 as usize);
        let claim = job.budget.claim((width * height).saturating_sub(pixels.len()), 4, "the backdrop")?;
        pixels.resize(width * height, [0; 4]);
        drop(claim);
        let (top, bottom) = (rows.start / TILE[1] * TILE[1], rows.end.next_multiple_of(TILE[1]).min(height));
        let band = pixels[top * width..bottom * width].as_flattened_mut();
        self.paint(context, job, Canvas::of_bytes(band, width).starting_at(0, top), 0)
    }

    fn paint(
        &mut self,
        context: &StarfieldContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
        progress_per_tile: u64,
    ) -> Result<()> {
        let flight = Flight::new(context);
        self.bins.fill(&flight, context.size, job)?;
        self.splatters.provide_for(job.workers);
        job.each_tile(canvas, TILE.into(), &|tile| {
            let splatter = &mut *self.splatters.mine(job.workers);
            dispatch!(job.level, simd => splatter.draw(simd, context, &flight, &self.bins, tile));
            job.progress.advance(progress_per_tile);
        });
        Ok(())
    }
}
