//! The ray diagram of a 2D stage: each light's rays as lines, with the occluders and lights on top.

mod fan;
mod marks;
mod sheet;

use self::fan::Fan;
use self::sheet::Sheet;
use crate::error::{Error, Result};
use crate::job::{Job, PerWorker};
use crate::limits;
use crate::math::{DVec2, Vec3};
use crate::picture::Canvas;
use crate::scene::Stage;
use crate::visibility::plane::Sightlines;

#[derive(Default)]
pub struct Diagram {
    /// The length of each ray of each light, in the stage's units.
    lengths: Vec<f64>,
    pixels: PerWorker<Vec<[f32; 4]>>,
}

impl Diagram {
    /// `rays` is more than 0. The backdrop, if any, covers the background; with neither, the picture is transparent.
    #[expect(clippy::too_many_arguments)]
    pub fn draw(
        &mut self,
        stage: &Stage,
        rays: u32,
        size: (u32, u32),
        background: Option<Vec3>,
        backdrop: Option<&[[u8; 4]]>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<()> {
        let total = u64::from(rays) * stage.lights.len() as u64;
        if rays > limits::RAYS || total > limits::DIAGRAM_RAYS {
            return Err(Error::settings(format!(
                "{rays} rays a light, {total} in all, are past the limit of {} a light and {} in all",
                limits::RAYS,
                limits::DIAGRAM_RAYS
            )));
        }
        let sightlines = Sightlines::new(stage)?;
        let scale =
            DVec2::new(size.0.into(), size.1.into()) / DVec2::new(stage.size.0.into(), stage.size.1.into());
        let rays = rays as usize;
        self.lengths.resize(total as usize, 0.0);
        job.workers.each_run(&mut self.lengths, 256, |first, lengths| {
            for (index, length) in (first..).zip(lengths) {
                *length =
                    fan::length(&stage.lights[index / rays], fan::direction(index % rays, rays), &sightlines);
            }
        });
        self.pixels.provide_for(job.workers);
        job.progress.start(u64::from(size.0) * u64::from(size.1));
        job.each_tile(canvas, (64, 64), &|tile| {
            let mut pixels = self.pixels.mine(job.workers);
            let mut sheet = Sheet::new(tile, scale, &mut pixels, background);
            if let Some(backdrop) = backdrop {
                sheet.copy(backdrop, size.0 as usize);
            }
            for (light, lengths) in stage.lights.iter().zip(self.lengths.chunks(rays)) {
                Fan { light, lengths }.draw(&mut sheet);
            }
            sightlines.blockers().iter().for_each(|blocker| marks::draw_blocker(blocker, stage, &mut sheet));
            stage.lights.iter().for_each(|light| marks::draw_light(light, &mut sheet));
            sheet.write(tile);
            job.progress.advance((tile.columns.len() * tile.rows.len()) as u64);
        });
        Ok(())
    }
}
