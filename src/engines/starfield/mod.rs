//! Drawing a starfield, as a picture or as a backdrop.
//!
//! A star is nothing but its rank in depth, from which `flight` works out the rest. `bins` lists for each tile
//! the ranks that touch it, and `plate` draws those, nearest first, in memory that stays in the cache.

mod bins;
mod flight;
mod plate;
mod trail;

use std::ops::Range;

use self::bins::Bins;
use self::flight::Flight;
use self::plate::Plate;
use crate::error::{Error, Result};
use crate::job::{Job, PerWorker};
use crate::math::{Vec3, dispatch};
use crate::picture::Canvas;
use crate::scene::{Starfield, Time};

/// A tile's width and height. Smaller tiles list and set up more stars twice.
pub const TILE: [usize; 2] = [128, 64];

/// A starfield in one frame.
pub struct StarfieldContext<'a> {
    pub field: &'a Starfield,
    pub time: Time,
    pub size: (u32, u32),
    /// How many pixels of the picture make one of the radii's.
    pub scale: f64,
    /// `None` is transparent.
    pub background: Option<Vec3>,
}

/// Draws skies, keeping its memory between frames.
#[derive(Default)]
pub struct StarfieldRenderer {
    bins: Bins,
    plates: PerWorker<Plate>,
}

impl StarfieldRenderer {
    /// Draws a sky that is the whole picture.
    pub fn draw(&mut self, sky: &StarfieldContext<'_>, job: Job<'_>, canvas: Canvas<'_>) -> Result<()> {
        job.progress.start(
            bins::grid((canvas.columns().len() as u32, canvas.rows().len() as u32))
                .into_iter()
                .product::<usize>() as u64,
        );
        self.paint(sky, job, canvas, 1)
    }

    /// Makes `pixels` the sky's RGBA, row by row, of which these rows are drawn. The progress is left to what is drawn in front.
    pub fn draw_backdrop(
        &mut self,
        sky: &StarfieldContext<'_>,
        job: Job<'_>,
        rows: Range<usize>,
        pixels: &mut Vec<[u8; 4]>,
    ) -> Result<()> {
        let (width, height) = (sky.size.0 as usize, sky.size.1 as usize);
        let refusal =
            |_| Error::settings(format!("there is not enough memory for a backdrop of {width}x{height}"));
        pixels.try_reserve_exact((width * height).saturating_sub(pixels.len())).map_err(refusal)?;
        pixels.resize(width * height, [0; 4]);
        let (top, bottom) = (rows.start / TILE[1] * TILE[1], rows.end.next_multiple_of(TILE[1]).min(height));
        let band = pixels[top * width..bottom * width].as_flattened_mut();
        self.paint(sky, job, Canvas::of_bytes(band, width).starting_at(0, top), 0)
    }

    fn paint(
        &mut self,
        sky: &StarfieldContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
        progress_per_tile: u64,
    ) -> Result<()> {
        let flight = Flight::new(sky);
        self.bins.fill(&flight, sky.size, job)?;
        self.plates.provide_for(job.workers);
        job.each_tile(canvas, TILE.into(), &|tile| {
            let plate = &mut *self.plates.mine(job.workers);
            dispatch!(job.level, simd => plate.draw(simd, sky, &flight, &self.bins, tile));
            job.progress.advance(progress_per_tile);
        });
        Ok(())
    }
}
