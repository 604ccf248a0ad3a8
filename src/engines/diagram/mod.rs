//! The ray diagram of a 2D stage: each light's rays as lines, with the occluders and lights on top.

mod fan;
mod painter;
mod symbols;

use self::fan::Fan;
use self::painter::TilePainter;
use crate::job::{Job, PerWorker};
use crate::picture::Canvas;
use crate::stage_setup::DiagramContext;

#[derive(Default)]
pub struct DiagramRenderer {
    pixels: PerWorker<Vec<[f32; 4]>>,
}

impl DiagramRenderer {
    pub fn draw(&mut self, diagram: &DiagramContext<'_>, job: Job<'_>, canvas: Canvas<'_>) {
        let lights = &diagram.lights;
        self.pixels.provide_for(job.workers);
        job.progress.start((canvas.columns().len() * canvas.rows().len()) as u64);
        job.each_tile(canvas, (64, 64), &|tile| {
            let mut pixels = self.pixels.mine(job.workers);
            let mut painter = TilePainter::new(tile, diagram, &mut pixels);
            for (light, lengths) in
                lights.iter().zip(diagram.lengths.chunks(diagram.rays)).take_while(|_| !job.is_cancelled())
            {
                Fan { light, lengths }.draw(&mut painter);
            }
            diagram
                .sightlines
                .casters()
                .iter()
                .take_while(|_| !job.is_cancelled())
                .for_each(|caster| symbols::draw_caster(caster, &mut painter));
            lights.iter().for_each(|light| symbols::draw_light(light, &mut painter));
            painter.write(tile);
            job.progress.advance((tile.columns.len() * tile.rows.len()) as u64);
        });
    }
}
