//! The ray diagram, in one compute pass.

use std::time::Duration;

use super::bands::Bands;
use super::casters::{CasterBuffers, StageUniforms};
use super::device::{Gpu, Store};
use super::kernel::{self, Kernel};
use super::pacer::Pacer;
use super::record::records;
use crate::budget::Budget;
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec2, Vec2, Vec3, Vec4};
use crate::picture::Canvas;
use crate::scene::stage::Light;
use crate::stage_setup::{DiagramContext, TileGrid};

records! {
    struct Bulb { colour: Vec3, radius: f32, position: Vec2, glow: f32, spare: u32 }
    struct Line { direction: Vec2, extent: f32, spare: u32 }
}

#[derive(Default)]
pub struct Diagram {
    kernel: Kernel,
    pacer: Pacer,
    grid: TileGrid,
    casters: CasterBuffers,
    uniforms: Store,
    bulbs: Store,
    lines: Store,
}

impl Diagram {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        diagram: &DiagramContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Duration> {
        let (cost, CasterBuffers { by_tile, shapes, edges }) =
            (self.upload(gpu, diagram, job.budget)?, &self.casters);
        self.kernel.compile(gpu, kernel::DIAGRAM);
        let stores = [&self.uniforms, by_tile, shapes, edges, &self.bulbs, &self.lines];
        bands.each(
            gpu,
            (&diagram.context.resolver, gpu.largest as usize / size_of::<Vec4>()),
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

    /// Uploads the diagram. Returns an estimate of the most steps that a pixel takes.
    fn upload(&mut self, gpu: &Gpu, diagram: &DiagramContext<'_>, budget: &Budget) -> Result<usize> {
        let (casters, lights, pixel) =
            (diagram.sightlines.casters(), &diagram.lights, diagram.context.view.pixel);
        let (margin, [radius, glow]) =
            (pixel * 3.0 * diagram.line_width(), diagram.bulb().map(|length| length as f32));
        self.grid.fill(
            diagram.context.size,
            pixel,
            casters.iter().map(|caster| [caster.bounds[0] - margin, caster.bounds[1] + margin]),
            budget,
        )?;
        let uniforms = StageUniforms {
            pixel: pixel.as_vec2(),
            subpixel: Vec2::splat(0.5),
            tiles_across: self.grid.tiles_across() as u32,
            line_size: diagram.line_width() as f32,
            lights: lights.len() as u32,
            rays: diagram.rays as u32,
            ..StageUniforms::default()
        };
        let bulb = |light: &Light| Bulb {
            colour: light.colour.into(),
            radius,
            position: (DVec2::from(light.position) * diagram.scale).as_vec2(),
            glow,
            spare: 0,
        };
        let line = |(ray, length): (usize, &f64)| {
            let (direction, stretch) = (diagram.direction(ray) * diagram.scale).normalize_and_length();
            Line { direction: direction.as_vec2(), extent: (length * stretch).min(1e30) as f32, spare: 0 }
        };
        gpu.write(&mut self.uniforms, &[uniforms], "settings")?;
        gpu.write(&mut self.bulbs, &lights.iter().map(bulb).collect::<Vec<_>>(), "lights")?;
        gpu.write(
            &mut self.lines,
            &diagram.lengths.iter().enumerate().map(line).collect::<Vec<_>>(),
            "rays",
        )?;
        let caster_cost = self.casters.upload(gpu, casters, &self.grid, |caster| {
            let (colour, opacity) = diagram.fill(caster);
            colour.extend(opacity as f32)
        })?;
        Ok(1 + 2 * caster_cost + 4 * lights.len() + diagram.lengths.len() / 256)
    }
}
