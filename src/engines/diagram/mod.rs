//! The ray diagram of a 2D stage: each light's rays as lines, with the occluders and lights on top.

mod fan;
mod marks;
mod sheet;

use self::fan::Fan;
use self::sheet::Sheet;
use crate::job::{Job, PerWorker};
use crate::picture::Canvas;
use crate::stage_setup::DiagramContext;

#[derive(Default)]
pub struct DiagramRenderer {
    pixels: PerWorker<Vec<[f32; 4]>>,
}

impl DiagramRenderer {
    pub fn draw(&mut self, figure: &DiagramContext<'_>, job: Job<'_>, canvas: Canvas<'_>) {
        let lights = &figure.context.stage.lights;
        self.pixels.provide_for(job.workers);
        job.progress.start((canvas.columns().len() * canvas.rows().len()) as u64);
        job.each_tile(canvas, (64, 64), &|tile| {
            let mut pixels = self.pixels.mine(job.workers);
            let mut sheet = Sheet::new(tile, figure, &mut pixels);
            for (light, lengths) in lights.iter().zip(figure.lengths.chunks(figure.rays)) {
                Fan { light, lengths }.draw(&mut sheet);
            }
            figure.sightlines.blockers().iter().for_each(|blocker| marks::draw_blocker(blocker, &mut sheet));
            lights.iter().for_each(|light| marks::draw_light(light, &mut sheet));
            sheet.write(tile);
            job.progress.advance((tile.columns.len() * tile.rows.len()) as u64);
        });
    }
}
