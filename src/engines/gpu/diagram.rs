//! The ray diagram's one pass.

use std::time::Duration;

use super::bands::Bands;
use super::blockers::{Blockers, Sheet};
use super::device::{Gpu, Store};
use super::kernel::{self, Kernel};
use super::pacer::Pacer;
use super::record::records;
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec2, Vec2, Vec3, Vec4};
use crate::picture::Canvas;
use crate::scene::stage::Light;
use crate::stage_setup::{DiagramContext, Grid};

records! {
    struct Bulb { colour: Vec3, radius: f32, position: Vec2, glow: f32, spare: u32 }
    struct Line { direction: Vec2, reach: f32, spare: u32 }
}

#[derive(Default)]
pub struct Diagram {
    kernel: Kernel,
    pacer: Pacer,
    grid: Grid,
    blockers: Blockers,
    sheet: Store,
    bulbs: Store,
    lines: Store,
}

impl Diagram {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        figure: &DiagramContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Duration> {
        let (cost, Blockers { by_tile, shapes, edges }) = (self.send(gpu, figure)?, &self.blockers);
        self.kernel.compile(gpu, kernel::DIAGRAM);
        let stores = [&self.sheet, by_tile, shapes, edges, &self.bulbs, &self.lines];
        bands.each(
            gpu,
            (&figure.context.film, gpu.largest as usize / size_of::<Vec4>()),
            job,
            canvas,
            |bands| {
                bands.in_strips(gpu, (&mut self.pacer, cost), job, |film, groups| {
                    self.kernel.run(gpu, &[film, &stores], groups)
                })?;
                job.progress.advance(bands.pixels() as u64);
                Ok(())
            },
        )
    }

    /// Returns about the most steps that a pixel takes.
    fn send(&mut self, gpu: &Gpu, figure: &DiagramContext<'_>) -> Result<usize> {
        let (blockers, lights, pixel) =
            (figure.sightlines.blockers(), &figure.context.stage.lights, figure.context.pixel());
        let (margin, [radius, glow]) =
            (pixel * 3.0 * figure.pen(), figure.bulb().map(|length| length as f32));
        self.grid.fill(
            figure.context.size,
            pixel,
            blockers.iter().map(|blocker| [blocker.bounds[0] - margin, blocker.bounds[1] + margin]),
        );
        let sheet = Sheet {
            pixel: pixel.as_vec2(),
            within: Vec2::splat(0.5),
            tiles_across: self.grid.tiles_across() as u32,
            stroke: figure.pen() as f32,
            lights: lights.len() as u32,
            rays: figure.rays as u32,
            ..Sheet::default()
        };
        let bulb = |light: &Light| Bulb {
            colour: light.colour.into(),
            radius,
            position: (DVec2::from(light.position) * figure.scale).as_vec2(),
            glow,
            spare: 0,
        };
        let line = |(ray, length): (usize, &f64)| {
            let (direction, stretch) = (figure.direction(ray) * figure.scale).normalize_and_length();
            Line { direction: direction.as_vec2(), reach: (length * stretch).min(1e30) as f32, spare: 0 }
        };
        gpu.write(&mut self.sheet, &[sheet], "settings")?;
        gpu.write(&mut self.bulbs, &lights.iter().map(bulb).collect::<Vec<_>>(), "lights")?;
        gpu.write(&mut self.lines, &figure.lengths.iter().enumerate().map(line).collect::<Vec<_>>(), "rays")?;
        let of_blockers = self.blockers.send(gpu, blockers, &self.grid, |blocker| {
            let (colour, opacity) = figure.fill(blocker);
            colour.extend(opacity as f32)
        })?;
        Ok(1 + 2 * of_blockers + 4 * lights.len() + figure.lengths.len() / 256)
    }
}
