//! The ray tracer's batches.

use std::time::Duration;

use super::atlas::Atlas;
use super::bands::Bands;
use super::constants::{MOST_BRANCHES, STEPS_IN_WORK, WHITTED_BLOCK};
use super::device::{Gpu, Store};
use super::instances;
use super::kernel::{self, Kernel};
use super::meshes::Meshes;
use super::pacer::Pacer;
use super::record::{number_of, records};
use crate::error::Result;
use crate::integrator::{FrameContext, Stats};
use crate::job::Job;
use crate::math::sampling::Purpose;
use crate::math::{Vec3, Vec4};
use crate::picture::Canvas;
use crate::shading::OcclusionTester;

/// Enough to fill a large GPU. Their waiting rays take 113 MB.
const MOST_PIXELS: usize = 1 << 18;
/// One pixel's steps follow each other, however wide the GPU is.
const MOST_EFFORT: f64 = 16_384.0;
/// Mesa's adapter counts the turns of neighbouring pixels against one limit.
const MOST_EFFORT_IN_SOFTWARE: f64 = 1_024.0;

records! {
    struct Frame {
        right: Vec3, aperture: f32, up: Vec3, focus: f32, forward: Vec3, is_ortho: u32, ambient: Vec3, records: u32,
        centre: [f32; 2], pixel: [f32; 2], pixel_stream: u32, lens_stream: u32, max_depth: u32, lights: u32,
        shadow_rays: u32, has_wireframe: u32, sample_width: f32, listed: u32, root: u32, effort: u32,
        is_first_batch: u32, spare: u32,
    }
    struct Pixel { sum: Vec4, started: u32, waiting: u32, spare: [u32; 2], lighting: [f32; 12], branches: [[f32; 8]; MOST_BRANCHES as usize] }
}

#[derive(Default)]
pub struct Whitted {
    kernel: Kernel,
    pacer: Pacer,
    meshes: Meshes,
    atlas: Atlas,
    frame: Store,
    instances: Store,
    maps: Store,
    lights: Store,
    pixels: Store,
}

impl Whitted {
    pub fn draw(
        &mut self,
        (gpu, bands): (&Gpu, &mut Bands),
        frame: &FrameContext<'_>,
        job: Job<'_>,
        canvas: Canvas<'_>,
        stats: &Stats,
    ) -> Result<Duration> {
        let mut record = self.send(gpu, frame, job)?;
        let most_effort = if gpu.adapter.is_software { MOST_EFFORT_IN_SOFTWARE } else { MOST_EFFORT };
        let most_pixels = MOST_PIXELS.min(gpu.largest as usize / size_of::<Pixel>());
        bands.each(gpu, (&frame.resolver, most_pixels), job, canvas, |bands| {
            let (mut unfinished, groups) =
                (bands.pixels(), bands.band.size.map(|side| side.div_ceil(WHITTED_BLOCK) as usize));
            gpu.reserve::<Pixel>(&mut self.pixels, unfinished, "pixels")?;
            record.is_first_batch = 1;
            while unfinished > 0 && !job.is_cancelled() {
                record.effort = (self.pacer.allowance / unfinished as f64).clamp(1.0, most_effort) as u32;
                gpu.write(&mut self.frame, &[record], "settings")?;
                let Self {
                    frame,
                    instances,
                    maps,
                    lights,
                    meshes: Meshes { nodes, triangles, vertices, .. },
                    pixels,
                    ..
                } = &*self;
                let world = [frame, instances, maps, lights, nodes, triangles, vertices, pixels];
                let run =
                    |film: &[&Store]| self.kernel.run(gpu, &[film, &world, &self.atlas.stores()], groups);
                let Some((status, time)) = bands.batch(gpu, job, run)? else { break };
                self.pacer.learn(f64::from(status.work) * f64::from(STEPS_IN_WORK), time);
                stats.add(status.rays.into(), status.has_hits != 0);
                job.progress.advance((unfinished - status.unfinished as usize) as u64);
                (unfinished, record.is_first_batch) = (status.unfinished as usize, 0);
            }
            Ok(())
        })
    }

    fn send(&mut self, gpu: &Gpu, frame: &FrameContext<'_>, job: Job<'_>) -> Result<Frame> {
        let (view, shader, root) =
            (&frame.view, frame.shading, self.meshes.hold(gpu, frame.tracer.scene_bvh, job)?);
        self.atlas.hold(
            gpu,
            job.budget,
            shader.materials.iter().flat_map(|material| &*material.textures).map(|map| &map.texture),
        )?;
        let (instances, maps) = instances::instances(frame, &self.meshes, &self.atlas)?;
        gpu.write(&mut self.instances, &instances, "objects")?;
        gpu.write(&mut self.maps, &maps, "materials")?;
        gpu.write(&mut self.lights, &instances::lights(frame), "lights")?;
        self.kernel.compile(gpu, kernel::WHITTED);
        Ok(Frame {
            right: view.right,
            aperture: view.aperture,
            up: view.up,
            focus: view.focus,
            forward: view.forward,
            is_ortho: view.is_ortho.into(),
            ambient: shader.ambient,
            records: number_of(frame.planes[0]),
            centre: view.centre,
            pixel: view.pixel,
            pixel_stream: Purpose::Pixel.stream(frame.seed),
            lens_stream: Purpose::Lens.stream(frame.seed),
            max_depth: frame.max_depth,
            lights: shader.lights.len() as u32,
            shadow_rays: if shader.options.shadows {
                OcclusionTester::SOFT_RAYS.div_ceil(frame.resolver.samples)
            } else {
                0
            },
            has_wireframe: shader.options.wireframe.into(),
            sample_width: shader.options.sample_width,
            listed: frame.tracer.scene_bvh.listed.len() as u32,
            root,
            ..Frame::default()
        })
    }
}
