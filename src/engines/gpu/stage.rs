//! The lit stage's two passes: painting the colour and normal buffers, and lighting them.

use std::time::Duration;

use super::atlas::Atlas;
use super::bands::Bands;
use super::blockers::{Blockers, Sheet, send_lists};
use super::device::{Gpu, Store};
use super::kernel::{self, Kernel};
use super::pacer::Pacer;
use super::record::{NONE, number_of, records};
use crate::error::Result;
use crate::job::Job;
use crate::math::{DVec2, Vec2, Vec3, Vec4, lattice};
use crate::picture::Canvas;
use crate::scene::stage::{self, Image};
use crate::stage_setup::shadow::{self, Caster};
use crate::stage_setup::{Decal, StageContext, Staging, stroke};

/// A 4K picture is one band, so its buffers can be kept.
const MOST_PIXELS: usize = 1 << 23;

records! {
    struct Sprite {
        to_image: [Vec2; 3], low: Vec2, high: Vec2, turn: [f32; 4], colours: Reading, normals: Reading,
        is_crisp: u32, repeats: u32, is_unlit: u32, has_normals: u32,
    }
    struct Reading { level: u32, share: f32 }
    struct Ground { albedo: u32, glow: u32, normal: i32, owner: u32 }
    struct Torch {
        colour: Vec3, height: f32, falloff: [f32; 3], size: f32, position: Vec2, axis: Vec2, shadows: [u32; 2],
        reach: f32, edge_cosine: f32, sharpness: f32, captor: u32, spare: [u32; 2],
    }
    struct Shadow { fence: [[f32; 4]; 3], ends: [Vec2; 2], tint: Vec3, height: f32, normal: Vec2, offset: f32, owner: u32 }
}

#[derive(Default)]
pub struct LitStage {
    staging: Staging,
    pattern: Vec<[i32; 2]>,
    kernels: [Kernel; 2],
    pacers: [Pacer; 2],
    /// The most steps that painting costs a pixel, once the scenery has been sent.
    painting_cost: Option<usize>,
    /// The corner and size of the band whose pixels' centres the grounds hold.
    painted: Option<[[u32; 2]; 2]>,
    atlas: Atlas,
    blockers: Blockers,
    sheet: Store,
    sprites_by_tile: Store,
    sprites: Store,
    torches_by_tile: Store,
    torches: Store,
    shadows: Store,
    grounds: Store,
    sums: Store,
}

impl LitStage {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        sheet: &StageContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
    ) -> Result<Duration> {
        if self.staging.arrange(sheet, |_| {}) {
            (self.painting_cost, self.painted) = (None, None);
        }
        self.staging.light_torches(sheet, job)?;
        let costs =
            [self.painting_cost.map_or_else(|| self.send_scenery(gpu, sheet), Ok)?, self.send_torches(gpu)?];
        self.painting_cost = Some(costs[0]);
        self.kernels[0].compile(gpu, kernel::GROUND);
        self.kernels[1].compile(gpu, kernel::TORCHES);
        lattice::lay_out(sheet.film.samples, &mut self.pattern);
        let record = Sheet {
            floor: sheet.floor.map_or(Vec4::ZERO, |floor| floor.extend(1.0)),
            ambient: sheet.stage.ambient.into(),
            records: number_of(sheet.pass),
            pixel: sheet.pixel().as_vec2(),
            tiles_across: self.staging.torches_by_tile.tiles_across() as u32,
            stroke: stroke(sheet.pixel()) as f32,
            ..Sheet::default()
        };
        let most_pixels = MOST_PIXELS.min(gpu.largest as usize / size_of::<Ground>());
        bands.each(gpu, (&sheet.film, most_pixels), job, canvas, |bands| {
            self.draw_band((gpu, bands), record, costs, job)
        })
    }

    fn draw_band(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        record: Sheet,
        costs: [usize; 2],
        job: Job<'_>,
    ) -> Result<()> {
        let centres = (self.pattern.len() == 1).then_some([bands.band.corner, bands.band.size]);
        let is_painted = self.painted.take().is_some_and(|painted| Some(painted) == centres);
        gpu.reserve::<Ground>(&mut self.grounds, bands.pixels(), "pixels")?;
        gpu.reserve::<Vec4>(&mut self.sums, if centres.is_some() { 0 } else { bands.pixels() }, "pixels")?;
        for (sample, steps) in (0..).zip(&self.pattern).take_while(|_| !job.is_cancelled()) {
            let within = Vec2::from(steps.map(|step| step as f32 / lattice::SUBPIXELS as f32));
            gpu.write(&mut self.sheet, &[Sheet { sample, within, ..record }], "settings")?;
            let (Blockers { by_tile, shapes, edges }, [painting, lighting]) =
                (&self.blockers, &mut self.pacers);
            if !is_painted {
                let stores = [
                    &self.sheet,
                    by_tile,
                    shapes,
                    edges,
                    &self.sprites_by_tile,
                    &self.sprites,
                    &self.grounds,
                ];
                bands.in_strips(gpu, (painting, costs[0]), job, |film, groups| {
                    self.kernels[0].run(gpu, &[&film[..2], &stores, &self.atlas.stores()], groups);
                })?;
            }
            let stores =
                [&self.sheet, &self.torches_by_tile, &self.torches, &self.shadows, &self.grounds, &self.sums];
            bands.in_strips(gpu, (lighting, costs[1]), job, |film, groups| {
                self.kernels[1].run(gpu, &[film, &stores], groups)
            })?;
        }
        self.painted = centres.filter(|_| !job.is_cancelled());
        job.progress.advance(bands.pixels() as u64);
        Ok(())
    }

    fn send_scenery(&mut self, gpu: &Gpu, sheet: &StageContext<'_>) -> Result<usize> {
        let (staging, sprites) = (&self.staging, &sheet.stage.sprites);
        let images = sprites.iter().flat_map(|sprite| sprite.normal_map.iter().chain([&sprite.image]));
        self.atlas.hold(gpu, images.map(Image::texture))?;
        let records: Vec<Sprite> =
            sprites.iter().map(|own| sprite(own, sheet.pixel(), &self.atlas)).collect();
        gpu.write(&mut self.sprites, &records, "sprites")?;
        let paint = |blocker: &_| sheet.colour_of(blocker).map_or(Vec4::ZERO, |colour| colour.extend(1.0));
        let of_blockers = self.blockers.send(gpu, &staging.blockers, &staging.blockers_by_tile, paint)?;
        Ok(1 + of_blockers + send_lists(gpu, &mut self.sprites_by_tile, &staging.sprites_by_tile, |_| 2)?)
    }

    fn send_torches(&mut self, gpu: &Gpu) -> Result<usize> {
        let (own, mut torches, mut shadows) = (&self.staging.torches, Vec::new(), Vec::new());
        for torch in own {
            let (first, cone) = (shadows.len() as u32, torch.cone.unwrap_or_default());
            shadows.extend(torch.shadows.iter().map(shadow));
            torches.push(Torch {
                colour: torch.colour,
                height: torch.height,
                falloff: torch.falloff,
                size: torch.size,
                position: torch.position.as_vec2(),
                axis: cone.axis,
                shadows: [first, shadows.len() as u32],
                reach: torch.reach,
                edge_cosine: cone.edge_cosine,
                sharpness: cone.sharpness,
                captor: torch.captor.map_or(NONE, i32::cast_unsigned),
                spare: [0; 2],
            });
        }
        gpu.write(&mut self.torches, &torches, "lights")?;
        gpu.write(&mut self.shadows, &shadows, "shadows")?;
        // Few of a light's shadows cross any one block.
        let cost = |torch: usize| 1 + own[torch].shadows.len() / 16;
        Ok(1 + send_lists(gpu, &mut self.torches_by_tile, &self.staging.torches_by_tile, cost)?)
    }
}

fn sprite(own: &stage::Sprite, pixel: DVec2, atlas: &Atlas) -> Sprite {
    let decal = Decal::new(own, DVec2::ZERO, pixel);
    let reading = |image: &Image| {
        let level = decal.level(image);
        Reading { level: atlas.first_level(image.texture()) + level as u32, share: level.fract() as f32 }
    };
    Sprite {
        to_image: [decal.steps.x_axis, decal.steps.y_axis, decal.first].map(|column| column.as_vec2()),
        low: decal.low.as_vec2(),
        high: decal.high.as_vec2(),
        turn: decal.turn.to_cols_array(),
        colours: reading(&own.image),
        normals: own.normal_map.as_ref().map(reading).unwrap_or_default(),
        is_crisp: own.nearest.into(),
        repeats: own.repeat.into(),
        is_unlit: own.unlit.into(),
        has_normals: own.normal_map.is_some().into(),
    }
}

fn shadow(own: &shadow::Shadow) -> Shadow {
    let (ends, normal, offset) = match own.caster {
        Caster::Edge { from, to, normal, offset } => ([from, to], normal, offset),
        Caster::Circle { centre, radius } => ([centre, Vec2::splat(radius)], Vec2::ZERO, 0.0),
    };
    // WGSL promises no infinity.
    let height = own.height.min(1e18);
    Shadow { fence: own.fence.outer(), ends, tint: own.tint, height, normal, offset, owner: own.owner as u32 }
}
