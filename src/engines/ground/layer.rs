//! Drawing the ground's layer, cell by cell.

use std::ops::Range;

use super::receivers::Ground;
use super::shadow::{PERIOD, SkyDirections};
use crate::error::Result;
use crate::film::GroundLayer;
use crate::integrator::direct::DirectIntegrator;
use crate::integrator::{FrameContext, Stats};
use crate::job::{Job, PerWorker};
use crate::math::functions::smoothstep;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s, dispatch};
use crate::picture::tone::{Tone, encoded};
use crate::shading::OcclusionTester;

/// Along the picture's longer side. A smaller picture has a cell for each pixel.
const MOST_CELLS: f32 = 512.0;
/// A blur is a box of the period or of half of it, blurred by another. So it weighs all places alike, on a slope too.
const BOXES: [usize; 2] = [PERIOD, PERIOD / 2];
const MARGIN: usize = PERIOD - 1;
/// The narrow blur takes over where the two give display values that are this far apart.
const EDGE: f32 = 0.025;
/// Dark shadows fade out over this share of the picture's shorter side, so that none runs off it.
const BORDER: f32 = 0.11;
/// Faint ones fade in a rounded shape, from this share of the way to the border.
const VIGNETTE: f32 = 0.5;

/// The irradiance that is blocked, all of it, and the ground's presence.
type Shade = [f32; LANES];

/// A rectangle of cells.
#[derive(Clone, Copy)]
struct Cells<'a> {
    frame: &'a FrameContext<'a>,
    ground: &'a Ground,
    side: f32,
    first: [i32; 2],
}

/// The layer for these columns and rows of the picture. Each cell is the same whatever part is asked for.
pub fn draw(
    frame: &FrameContext<'_>,
    ground: &Ground,
    pixels: [Range<usize>; 2],
    (job, stats): (Job<'_>, &Stats),
) -> Result<GroundLayer> {
    let side = (frame.view.size[0].max(frame.view.size[1]) / MOST_CELLS).max(1.0);
    let cell_before = |pixel: usize| ((pixel as f32 + 0.5) / side - 0.5).floor() as i32;
    let first = pixels.clone().map(|pixels| cell_before(pixels.start));
    let [width, height] = [0, 1].map(|axis| (cell_before(pixels[axis].end - 1) + 2 - first[axis]) as usize);
    let (width, inner) = (width.next_multiple_of(LANES), Cells { frame, ground, side, first });
    let (stride, outer) =
        (width + 2 * MARGIN, Cells { first: first.map(|cell| cell - MARGIN as i32), ..inner });
    let _claim = job.budget.claim(stride * (height + 2 * MARGIN), 2 * size_of::<Shade>(), "the ground")?;

    let sky = dispatch!(job.level, simd => SkyDirections::new(simd, frame.shading, ground));
    let mut integrators = PerWorker::<DirectIntegrator>::default();
    integrators.provide_for(job.workers);
    let each_row =
        |cells: &mut [Shade], length, work: &(dyn Fn(usize, &mut [Shade], &mut DirectIntegrator) + Sync)| {
            job.workers.each_run(cells, length, |first, row| {
                let integrator = &mut *integrators.mine(job.workers);
                if !job.is_cancelled() {
                    work(first / length, row, integrator);
                }
                stats.add(std::mem::take(&mut integrator.rays), false);
            });
        };
    let mut shades = vec![Shade::default(); stride * (height + 2 * MARGIN)];
    each_row(&mut shades, stride, &|y, row, integrator| {
        dispatch!(job.level, simd => outer.shade_row(simd, &sky, (y, row), integrator));
    });
    let mut cells = vec![[0.0; LANES]; width * height];
    each_row(&mut cells, width, &|y, row, integrator| {
        dispatch!(job.level, simd => inner.finish_row(simd, (&shades[y * stride..], stride), (y, row), integrator));
    });
    Ok(GroundLayer { cell: side, first, width, cells })
}

impl Cells<'_> {
    /// The centres of these cells of a row, in pixels.
    #[inline(always)]
    fn centres<S: Simd>(&self, columns: Ints<S>, row: usize) -> [Floats<S>; 2] {
        let across = (columns + self.first[0]).to_float::<Floats<S>>() + 0.5;
        [across * self.side, floats(columns.simd, ((row as i32 + self.first[1]) as f32 + 0.5) * self.side)]
    }

    /// Lanes take cells that are a period apart, whose shadow rays are parallel.
    #[simd]
    fn shade_row<S: Simd>(
        &self,
        simd: S,
        sky: &SkyDirections,
        (y, row): (usize, &mut [Shade]),
        DirectIntegrator { traversal, rays, .. }: &mut DirectIntegrator,
    ) {
        let FrameContext { tracer, shading, .. } = *self.frame;
        let tester = &mut OcclusionTester { tracer, shading, traversal, rays, soft_rays: 0 };
        let phase =
            |cell: usize, axis: usize| (cell as i32 + self.first[axis]).rem_euclid(PERIOD as i32) as usize;
        for x in (0..row.len()).filter(|x| x % (PERIOD * LANES) < PERIOD) {
            let centres = self.centres(lane_numbers(simd) * PERIOD as i32 + x as i32, y);
            let receivers = self.ground.receivers(simd, self.frame, centres, tester.traversal);
            if !receivers.presence.simd_gt(0.0).any_true() {
                continue;
            }
            let light = sky.irradiance(simd, (&receivers, phase(y, 1) * PERIOD + phase(x, 0)), tester);
            for (lane, shade) in row[x..].iter_mut().step_by(PERIOD).take(LANES).enumerate() {
                let (blocked, whole) = (light.blocked.lane(lane), light.whole.lane(lane));
                *shade = [
                    blocked.x,
                    blocked.y,
                    blocked.z,
                    whole.x,
                    whole.y,
                    whole.z,
                    receivers.presence[lane],
                    0.0,
                ];
            }
        }
    }

    /// `shades` starts at the first row that the blur reads.
    #[simd]
    fn finish_row<S: Simd>(
        &self,
        simd: S,
        (shades, stride): (&[Shade], usize),
        (y, row): (usize, &mut [[f32; LANES]]),
        integrator: &mut DirectIntegrator,
    ) {
        let (mut columns, white) =
            (BOXES.map(|_| vec![Shade::default(); stride]), Vec3s::splat(simd, Vec3::ONE));
        for (columns, side) in columns.iter_mut().zip(BOXES) {
            for (x, column) in columns.iter_mut().enumerate() {
                *column = blurred(simd, &shades[x..], stride, side);
            }
        }
        for (x, cells) in (0..).step_by(LANES).zip(row.as_chunks_mut::<LANES>().0) {
            let (wide, narrow) = (
                self.light_left(simd, &columns[0][x..], BOXES[0]),
                self.light_left(simd, &columns[1][x..], BOXES[1]),
            );
            let left = wide.mixed(narrow, smoothstep((wide - narrow).magnitude() / EDGE));
            let middle = &shades[MARGIN * stride + MARGIN + x..];
            let presence: Floats<S> =
                std::array::from_fn::<_, LANES, _>(|lane| middle[lane][6]).simd_into(simd);
            let mut lost = ((white - left) * (presence * self.ground.strength)).saturate();
            let (centres, mut added) = (self.centres(lane_numbers(simd) + x as i32, y), Vec3s::zero(simd));
            if self.ground.reflectance > 0.0 {
                let replaced;
                (added, replaced) =
                    self.ground.reflection(simd, self.frame, (centres, self.side), integrator);
                lost = lost.mixed(white, replaced);
            }
            // Display values are truncated to bytes, so half a step is taken off.
            let fade = self.fade(centres, lost.largest());
            let (lost, added) = ((lost * fade - floats(simd, 0.5 / 255.0)).saturate(), added * fade);
            for (lane, cell) in cells.iter_mut().enumerate() {
                *cell = [
                    lost.x[lane],
                    lost.y[lane],
                    lost.z[lane],
                    added.x[lane],
                    added.y[lane],
                    added.z[lane],
                    0.0,
                    0.0,
                ];
            }
        }
    }

    /// The share of the background's display values that is left in eight cells, from columns that are blurred already.
    #[inline(always)]
    fn light_left<S: Simd>(&self, simd: S, columns: &[Shade], side: usize) -> Vec3s<S> {
        let mut sums = [Shade::default(); LANES];
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum = blurred(simd, &columns[lane..], 1, side);
        }
        let [red, green, blue, all_red, all_green, all_blue, ..] = transpose(simd, sums.each_ref());
        let left = -Vec3s::new(red / all_red, green / all_green, blue / all_blue).saturate() + Vec3::ONE;
        if self.frame.resolver.tone == Tone::Stored { left } else { encoded(left) }
    }

    /// It is 0 in every cell that a pixel of the border reads. A picture that shows the sky has no plain border to keep.
    #[inline(always)]
    fn fade<S: Simd>(&self, [x, y]: [Floats<S>; 2], darkness: Floats<S>) -> Floats<S> {
        if self.frame.resolver.sky.is_some() && !self.frame.resolver.transparent {
            return floats(x.simd, 1.0);
        }
        let [width, height] = self.frame.view.size;
        let (bare, span) = (self.side + 0.5, width.min(height) * BORDER);
        let near_border =
            smoothstep((x.min(-x + width) - bare) / span) * smoothstep((y.min(-y + height) - bare) / span);
        let (across, down) = (x * (2.0 / width) - 1.0, y * (2.0 / height) - 1.0);
        let radius = (across * across * (across * across) + down * down * (down * down)).sqrt().sqrt();
        let vignette = smoothstep((-radius + 1.0) / (1.0 - VIGNETTE));
        near_border * (vignette + (-vignette + 1.0) * saturate(darkness * 2.2))
    }
}

/// By a box of this side and then another, around the shade that is [`MARGIN`] steps from the first.
#[inline(always)]
fn blurred<S: Simd>(simd: S, shades: &[Shade], step: usize, side: usize) -> Shade {
    let mut sum = floats(simd, 0.0);
    for tap in MARGIN + 1 - side..MARGIN + side {
        sum += load(simd, &shades[tap * step], 0) * (side - tap.abs_diff(MARGIN)) as f32;
    }
    *sum
}
