//! The lit stage in two compute passes: filling the G-buffer, and lighting it.

use std::time::Duration;

use super::atlas::Atlas;
use super::bands::Bands;
use super::casters::{CasterBuffers, StageUniforms, upload_lists};
use super::constants::{ENDLESS, NOTHING};
use super::device::{Gpu, Store};
use super::kernel::{self, Kernel};
use super::pacer::Pacer;
use super::record::{number_of, records};
use crate::budget::Budget;
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec2, Vec2, Vec3, Vec4, lattice};
use crate::picture::Canvas;
use crate::scene::stage::{self, Image};
use crate::stage_setup::shadow::{self, Silhouette};
use crate::stage_setup::{PreparedStage, SpriteMapping, StageContext, line_half_width};

/// The most pixels in a band. A 4K picture fits in one, so its G-buffer can be kept between frames.
const MAX_BAND_PIXELS: usize = 1 << 23;

records! {
    struct Sprite {
        to_uv: [Vec2; 3], low: Vec2, high: Vec2, normal_transform: [f32; 4], colours: MipBlend, normals: MipBlend,
        is_nearest: u32, repeats: u32, is_unlit: u32, has_normals: u32,
    }
    struct MipBlend { level: u32, weight: f32 }
    struct GBufferPixel { albedo: u32, emissive: u32, normal: i32, solid: u32, top: f32 }
    struct LightRecord {
        colour: Vec3, height: f32, falloff: [f32; 3], size: f32, position: Vec2, axis: Vec2, shadows: [u32; 2],
        range: f32, cos_outer: f32, sharpness: f32, enclosing_solid: u32, spare: [u32; 2],
    }
    struct Shadow { bounds: [[f32; 4]; 3], ends: [Vec2; 2], tint: Vec3, height: f32, normal: Vec2, offset: f32, solid: u32 }
}

#[derive(Default)]
pub struct LitStage {
    prepared: PreparedStage,
    pattern: Vec<[i32; 2]>,
    kernels: [Kernel; 2],
    pacers: [Pacer; 2],
    /// The most steps that the G-buffer pass costs a pixel. `None` until the sprites and casters are uploaded.
    painting_cost: Option<usize>,
    /// The origin and size of the band that the G-buffer holds, if it was sampled at the pixels' centres.
    painted: Option<[[u32; 2]; 2]>,
    atlas: Atlas,
    casters: CasterBuffers,
    uniforms: Store,
    sprites_by_tile: Store,
    sprites: Store,
    lights_by_tile: Store,
    lights: Store,
    shadows: Store,
    gbuffer: Store,
    sums: Store,
}

impl LitStage {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        context: &StageContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Duration> {
        if self.prepared.update(context, job.budget, |_| {})? {
            (self.painting_cost, self.painted) = (None, None);
        }
        self.prepared.prepare_lights(context, job)?;
        let costs = [
            self.painting_cost.map_or_else(|| self.upload_scene(gpu, context), Ok)?,
            self.upload_lights(gpu)?,
        ];
        self.painting_cost = Some(costs[0]);
        self.kernels[0].compile(gpu, kernel::GBUFFER);
        self.kernels[1].compile(gpu, kernel::STAGE_LIGHTING);
        lattice::lay_out(context.resolver.samples, &mut self.pattern);
        let record = StageUniforms {
            floor: context.floor.map_or(Vec4::ZERO, |floor| floor.extend(1.0)),
            ambient: context.stage.ambient.into(),
            pass_code: number_of(context.pass),
            pixel: context.view.pixel.as_vec2(),
            tiles_across: self.prepared.lights_by_tile.tiles_across() as u32,
            line_size: line_half_width(context.view.pixel) as f32,
            ..StageUniforms::default()
        };
        let max_pixels = MAX_BAND_PIXELS.min(gpu.largest as usize / size_of::<GBufferPixel>());
        bands.each(gpu, (&context.resolver, max_pixels), job, canvas, |bands| {
            self.draw_band((gpu, bands), record, costs, job)
        })
    }

    fn draw_band(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        record: StageUniforms,
        costs: [usize; 2],
        job: Job<'_>,
    ) -> Result<()> {
        let centres = (self.pattern.len() == 1).then_some([bands.band.corner, bands.band.size]);
        let is_painted = self.painted.take().is_some_and(|painted| Some(painted) == centres);
        gpu.reserve::<GBufferPixel>(&mut self.gbuffer, bands.pixels(), "pixels")?;
        gpu.reserve::<Vec4>(&mut self.sums, if centres.is_some() { 0 } else { bands.pixels() }, "pixels")?;
        for (sample, steps) in (0..).zip(&self.pattern).take_while(|_| !job.is_cancelled()) {
            let subpixel = Vec2::from(steps.map(|step| step as f32 / lattice::SUBPIXELS as f32));
            gpu.write(&mut self.uniforms, &[StageUniforms { sample, subpixel, ..record }], "settings")?;
            let (CasterBuffers { by_tile, shapes, edges }, [painting, lighting]) =
                (&self.casters, &mut self.pacers);
            if !is_painted {
                let stores = [
                    &self.uniforms,
                    by_tile,
                    shapes,
                    edges,
                    &self.sprites_by_tile,
                    &self.sprites,
                    &self.gbuffer,
                ];
                bands.in_strips(gpu, (painting, costs[0]), job, |film, groups| {
                    self.kernels[0].run(gpu, &[&film[..2], &stores, &self.atlas.stores()], groups);
                })?;
            }
            let stores = [
                &self.uniforms,
                &self.lights_by_tile,
                &self.lights,
                &self.shadows,
                &self.gbuffer,
                &self.sums,
            ];
            bands.in_strips(gpu, (lighting, costs[1]), job, |film, groups| {
                self.kernels[1].run(gpu, &[film, &stores], groups)
            })?;
        }
        self.painted = centres.filter(|_| !job.is_cancelled());
        job.progress.advance(bands.pixels() as u64);
        Ok(())
    }

    fn upload_scene(&mut self, gpu: &Gpu, context: &StageContext<'_>) -> Result<usize> {
        let (prepared, sprites) = (&self.prepared, &self.prepared.sprites);
        let images = sprites.iter().flat_map(|sprite| sprite.normal_map.iter().chain([&sprite.image]));
        self.atlas.hold(gpu, &Budget::default(), images.map(Image::texture))?;
        let records: Vec<Sprite> =
            sprites.iter().map(|source| sprite(source, context.view.pixel, &self.atlas)).collect();
        gpu.write(&mut self.sprites, &records, "sprites")?;
        let paint =
            |caster: &stage::ShadowCaster| caster.colour.map_or(Vec4::ZERO, |colour| colour.extend(1.0));
        let caster_cost = self.casters.upload(gpu, &prepared.casters, &prepared.casters_by_tile, paint)?;
        Ok(1 + caster_cost + upload_lists(gpu, &mut self.sprites_by_tile, &prepared.sprites_by_tile, |_| 2)?)
    }

    fn upload_lights(&mut self, gpu: &Gpu) -> Result<usize> {
        let (prepared, mut lights, mut shadows) = (&self.prepared.lights, Vec::new(), Vec::new());
        for light in prepared {
            let (first, cone) = (shadows.len() as u32, light.emission.cone.unwrap_or_default());
            shadows.extend(light.opaque_first().filter_map(shadow));
            lights.push(LightRecord {
                colour: light.colour,
                height: light.emission.height,
                falloff: light.emission.falloff,
                size: light.size,
                position: light.position.as_vec2(),
                axis: cone.axis.into(),
                shadows: [first, shadows.len() as u32],
                range: light.emission.range,
                cos_outer: cone.cos_outer,
                sharpness: cone.sharpness,
                enclosing_solid: light.enclosing_solid.map_or(NOTHING, i32::cast_unsigned),
                spare: [0; 2],
            });
        }
        gpu.write(&mut self.lights, &lights, "lights")?;
        gpu.write(&mut self.shadows, &shadows, "shadows")?;
        // An estimate: few of a light's shadows overlap any one block.
        let cost = |light: usize| 1 + prepared[light].shadows.len() / 16;
        Ok(1 + upload_lists(gpu, &mut self.lights_by_tile, &self.prepared.lights_by_tile, cost)?)
    }
}

fn sprite(source: &stage::Sprite, pixel: DVec2, atlas: &Atlas) -> Sprite {
    let mapping = SpriteMapping::new(source, DVec2::ZERO, pixel);
    let mip = |image: &Image| {
        let level = mapping.mip_level(image);
        MipBlend { level: atlas.first_level(image.texture()) + level as u32, weight: level.fract() as f32 }
    };
    Sprite {
        to_uv: [mapping.duv.x_axis, mapping.duv.y_axis, mapping.first_uv].map(|column| column.as_vec2()),
        low: mapping.uv_min.as_vec2(),
        high: mapping.uv_max.as_vec2(),
        normal_transform: mapping.normal_transform.to_cols_array(),
        colours: mip(&source.image),
        normals: source.normal_map.as_ref().map(mip).unwrap_or_default(),
        is_nearest: source.nearest.into(),
        repeats: source.repeat.into(),
        is_unlit: source.unlit.into(),
        has_normals: source.normal_map.is_some().into(),
    }
}

fn shadow(source: &shadow::Shadow) -> Option<Shadow> {
    let (ends, normal, offset) = match source.silhouette {
        Silhouette::Edge { from, to, normal, offset } => ([from, to], normal, offset),
        Silhouette::Circle { centre, radius } => ([centre, Vec2::splat(radius)], Vec2::ZERO, 0.0),
        Silhouette::Fade { .. } | Silhouette::Outline { .. } | Silhouette::Corner => return None,
    };
    Some(Shadow {
        bounds: source.bounds.outer(),
        ends,
        tint: source.tint,
        height: source.height.min(ENDLESS),
        normal,
        offset,
        solid: source.solid as u32,
    })
}
