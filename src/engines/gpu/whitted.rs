//! The ray tracer's batches.

use std::time::Duration;

use super::atlas::Atlas;
use super::bands::Bands;
use super::bodies;
use super::device::{Gpu, Store};
use super::kernel::{self, Kernel};
use super::meshes::Meshes;
use super::pacer::Pacer;
use super::record::{number_of, records};
use crate::engines::{self, Tally};
use crate::error::Result;
use crate::job::Job;
use crate::math::sampling::Purpose;
use crate::math::{Vec3, Vec4};
use crate::picture::Canvas;
use crate::shading::Shadows;

/// Enough to fill a large GPU. Their waiting rays take 100 MB.
const MOST_PIXELS: usize = 1 << 18;
/// One pixel's steps follow each other, however wide the GPU is.
const MOST_EFFORT: f64 = 16_384.0;
/// Mesa's adapter counts the turns of neighbouring pixels against one limit.
const MOST_EFFORT_IN_SOFTWARE: f64 = 1_024.0;
/// The shader reports its steps in groups of this many, so that their sum fits a word.
const STEPS_IN_WORK: f64 = 16.0;

records! {
    struct Shot {
        right: Vec3, aperture: f32, up: Vec3, focus: f32, forward: Vec3, is_ortho: u32, ambient: Vec3, records: u32,
        centre: [f32; 2], pixel: [f32; 2], pixel_stream: u32, lens_stream: u32, max_depth: u32, lamps: u32,
        shadow_rays: u32, has_wireframe: u32, sample_width: f32, listed: u32, root: u32, effort: u32,
        is_first_batch: u32, spare: u32,
    }
    struct Pixel { sum: Vec4, started: u32, waiting: u32, spare: [u32; 2], branches: [[f32; 8]; 11] }
}

#[derive(Default)]
pub struct Whitted {
    kernel: Kernel,
    pacer: Pacer,
    meshes: Meshes,
    atlas: Atlas,
    shot: Store,
    bodies: Store,
    maps: Store,
    lamps: Store,
    pixels: Store,
}

impl Whitted {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        shot: &engines::Shot<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
        tally: &Tally,
    ) -> Result<Duration> {
        let mut record = self.send(gpu, shot)?;
        let most_effort = if gpu.adapter.is_software { MOST_EFFORT_IN_SOFTWARE } else { MOST_EFFORT };
        let most_pixels = MOST_PIXELS.min(gpu.largest as usize / size_of::<Pixel>());
        bands.each(gpu, (&shot.film, most_pixels), job, canvas, |bands| {
            let (mut unfinished, groups) =
                (bands.pixels(), bands.band.size.map(|side| side.div_ceil(8) as usize));
            gpu.reserve::<Pixel>(&mut self.pixels, unfinished, "pixels")?;
            record.is_first_batch = 1;
            while unfinished > 0 && !job.is_cancelled() {
                record.effort = (self.pacer.allowance / unfinished as f64).clamp(1.0, most_effort) as u32;
                gpu.write(&mut self.shot, &[record], "settings")?;
                let Self {
                    shot,
                    bodies,
                    maps,
                    lamps,
                    meshes: Meshes { nodes, triangles, vertices, .. },
                    pixels,
                    ..
                } = &*self;
                let world = [shot, bodies, maps, lamps, nodes, triangles, vertices, pixels];
                let (status, time) = bands
                    .batch(gpu, |film| self.kernel.run(gpu, &[film, &world, &self.atlas.stores()], groups))?;
                self.pacer.learn(f64::from(status.work) * STEPS_IN_WORK, time);
                tally.add(status.rays.into(), status.has_hits != 0);
                job.progress.advance((unfinished - status.unfinished as usize) as u64);
                (unfinished, record.is_first_batch) = (status.unfinished as usize, 0);
            }
            Ok(())
        })
    }

    fn send(&mut self, gpu: &Gpu, shot: &engines::Shot<'_>) -> Result<Shot> {
        let (view, shader, root) = (&shot.view, shot.shader, self.meshes.hold(gpu, shot.scene_bvh)?);
        self.atlas.hold(
            gpu,
            shader.materials.iter().flat_map(|material| &*material.maps).map(|map| &map.texture),
        )?;
        let (bodies, maps) = bodies::bodies(shot, &self.meshes, &self.atlas);
        gpu.write(&mut self.bodies, &bodies, "objects")?;
        gpu.write(&mut self.maps, &maps, "materials")?;
        gpu.write(&mut self.lamps, &bodies::lamps(shot), "lights")?;
        self.kernel.compile(gpu, kernel::WHITTED);
        Ok(Shot {
            right: view.right,
            aperture: view.aperture,
            up: view.up,
            focus: view.focus,
            forward: view.forward,
            is_ortho: view.is_ortho.into(),
            ambient: shader.ambient,
            records: number_of(shot.pass),
            centre: view.centre,
            pixel: view.pixel,
            pixel_stream: Purpose::Pixel.stream(shot.seed),
            lens_stream: Purpose::Lens.stream(shot.seed),
            max_depth: shot.max_depth,
            lamps: shader.lamps.len() as u32,
            shadow_rays: if shot.shadows { Shadows::SOFT_RAYS.div_ceil(shot.film.samples) } else { 0 },
            has_wireframe: shader.style.wireframe.into(),
            sample_width: shader.style.sample_width,
            listed: shot.scene_bvh.listed.len() as u32,
            root,
            ..Shot::default()
        })
    }
}
