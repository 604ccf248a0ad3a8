//! Drawing a canvas in bands of rows, and reading each back.

use std::time::{Duration, Instant};

use super::constants::STAGE_BLOCK;
use super::device::{Gpu, Store};
use super::pacer::Pacer;
use super::record::records;
use crate::error::{Error, Result};
use crate::film::Resolver;
use crate::job::Job;
use crate::math::Vec3;
use crate::picture::Canvas;

/// The heights of bands and strips are multiples of this.
const BLOCK: usize = STAGE_BLOCK as usize;

records! {
    struct Band { background: Vec3, samples: u32, corner: [u32; 2], size: [u32; 2], channels: u32, is_transparent: u32, has_backdrop: u32, first_row: u32 }
    struct Status { unfinished: u32, has_hits: u32, rays: u32, work: u32, is_cut_short: u32 }
}

#[derive(Default)]
pub struct Bands {
    /// The current band.
    pub band: Band,
    uniforms: Store,
    status: Store,
    backdrop: Store,
    picture: Store,
    readback: Store,
}

impl Bands {
    /// Calls `draw` for bands of at most this many pixels, and returns the time that reading them back took.
    pub fn each(
        &mut self,
        gpu: &Gpu,
        (resolver, max_pixels): (&Resolver<'_>, usize),
        job: Job<'_>,
        canvas: Canvas<'_>,
        mut draw: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<Duration> {
        let (columns, mut read_back) = (canvas.columns(), Duration::ZERO);
        let height = (max_pixels / columns.len()).max(1);
        job.each_band(canvas, if height > BLOCK { height / BLOCK * BLOCK } else { height }, |mut canvas| {
            let rows = canvas.rows();
            self.band = Band {
                background: resolver.background,
                samples: resolver.samples,
                corner: [columns.start as u32, rows.start as u32],
                size: [columns.len() as u32, rows.len() as u32],
                channels: canvas.float_channels().unwrap_or(0) as u32,
                is_transparent: resolver.transparent.into(),
                has_backdrop: resolver.backdrop.is_some().into(),
                first_row: 0,
            };
            let behind = resolver
                .backdrop
                .iter()
                .flat_map(|backdrop| backdrop.chunks(resolver.width).take(rows.end).skip(rows.start));
            gpu.write(
                &mut self.backdrop,
                &behind.map(|row| &row[columns.clone()]).collect::<Vec<_>>().concat(),
                "stars",
            )?;
            gpu.reserve::<u8>(&mut self.picture, canvas.bytes().len(), "pixels")?;
            draw(self)?;
            if !job.is_cancelled() {
                let started = Instant::now();
                gpu.read(&self.picture, &mut self.readback, job, canvas.bytes())?;
                read_back += started.elapsed();
            }
            Ok(())
        })?;
        Ok(read_back)
    }

    pub fn pixels(&self) -> usize {
        self.band.size[0] as usize * self.band.size[1] as usize
    }

    /// Runs one batch: `run` dispatches it, given the buffers of `film.wgsl`. Returns its status and duration,
    /// unless the job is cancelled first.
    pub fn batch(
        &mut self,
        gpu: &Gpu,
        job: Job<'_>,
        run: impl FnOnce(&[&Store]),
    ) -> Result<Option<(Status, Duration)>> {
        let (mut status, started) = (Status::default(), Instant::now());
        gpu.write(&mut self.uniforms, &[self.band], "settings")?;
        gpu.write(&mut self.status, &[status], "counts")?;
        run(&[&self.uniforms, &self.status, &self.backdrop, &self.picture]);
        gpu.read(&self.status, &mut self.readback, job, bytemuck::bytes_of_mut(&mut status))?;
        if status.is_cut_short != 0 {
            return Err(Error::device(format!(
                "a pixel needs more steps than {} allows a shader",
                gpu.adapter.name
            )));
        }
        Ok((!job.is_cancelled()).then(|| (status, started.elapsed())))
    }

    /// Covers the band with strips of workgroups, each sized by the pacer. `cost` is the most steps that a pixel
    /// takes.
    pub fn in_strips(
        &mut self,
        gpu: &Gpu,
        (pacer, cost): (&mut Pacer, usize),
        job: Job<'_>,
        run: impl Fn(&[&Store], [usize; 2]),
    ) -> Result<()> {
        let [across, down] = self.band.size.map(|side| (side as usize).div_ceil(BLOCK));
        let (row_cost, mut done) = ((across * BLOCK * BLOCK) as f64 * cost as f64, 0);
        while done < down && !job.is_cancelled() {
            let rows = ((pacer.allowance / row_cost) as usize).clamp(1, down - done);
            self.band.first_row = (done * BLOCK) as u32;
            let Some((_, time)) = self.batch(gpu, job, |film| run(film, [across, rows]))? else { break };
            pacer.learn(row_cost * rows as f64, time);
            done += rows;
        }
        Ok(())
    }
}
