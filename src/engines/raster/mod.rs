//! The rasterizer.
//!
//! Meshes are cut into clusters once. Each frame bins the clusters that are in view into tiles; the rest happens
//! inside a tile, on any thread. A tile transforms and sets up its own clusters, nearest first, and keeps only
//! what is nearest at each pixel. Then it shades each pixel once, with the code that the ray tracer uses.
//!
//! A cluster on a tile's border is set up twice. In return no triangle is stored, and no thread waits for another.

mod bins;
mod buffers;
mod clip;
mod clusters;
mod large;
mod multisample;
mod painter;
mod palette;
mod prefetch;
mod projection;
mod resolve;
mod triangles;

use std::sync::atomic::Ordering::Relaxed;

use self::bins::{Area, Bins, Entry};
use self::buffers::{Block, Buffers, STRIDE, Seen, TILE_HEIGHT, TILE_WIDTH};
use self::clusters::{Clusters, ordered_bits};
use self::multisample::{Multisample, Sample};
use self::painter::Painter;
use self::prefetch::{prefetch_triangles, prefetch_vertices};
use self::projection::{Projection, SUBPIXELS};
use self::triangles::Pen;
use super::{Shot, Tally};
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::settings::Pass;
use crate::visibility::{Form, PerMesh, Solid, Stacks};

pub const TILE: [usize; 2] = [TILE_WIDTH, TILE_HEIGHT];

#[derive(Default)]
pub struct Raster {
    meshes: PerMesh<Clusters>,
    bins: Bins,
    pattern: Vec<[i32; 2]>,
    scratch: PerWorker<Scratch>,
}

#[derive(Default)]
struct Scratch {
    entries: Vec<Entry>,
    buffers: Option<Box<Buffers>>,
    multisample: Option<Multisample>,
    stacks: Stacks,
}

/// What the tiles of a frame share.
struct Frame<'a> {
    raster: &'a Raster,
    shot: &'a Shot<'a>,
    projection: Projection,
    has_palette: bool,
    job: Job<'a>,
    tally: &'a Tally,
}

impl Raster {
    pub fn draw(&mut self, shot: &Shot<'_>, job: Job<'_>, canvas: Canvas<'_>, tally: &Tally) {
        self.scratch.provide_for(job.workers);
        self.meshes.update(&shot.tracer.layout, job.workers, |mesh| Clusters::build(mesh, job.workers));
        lattice::lay_out(shot.film.samples, &mut self.pattern);
        let projection = Projection::new(&shot.view, &shot.tracer.layout);
        dispatch!(job.level, simd => self.bins.fill(simd, shot, &projection, &self.meshes));

        let tiles = canvas.columns().len().div_ceil(TILE_WIDTH) * canvas.rows().len().div_ceil(TILE_HEIGHT);
        job.progress.start(tiles as u64);
        let frame = Frame { raster: self, shot, projection, has_palette: palette::suits(shot), job, tally };
        job.each_tile(canvas, (TILE_WIDTH, TILE_HEIGHT), &|tile| {
            let scratch = &mut *frame.raster.scratch.mine(job.workers);
            dispatch!(job.level, simd => frame.draw_tile(simd, scratch, tile));
            job.progress.advance(1);
        });
    }
}

impl Frame<'_> {
    #[simd]
    fn draw_tile<S: Simd>(&self, simd: S, scratch: &mut Scratch, tile: &mut Tile<'_>) {
        let (shot, entries) = (self.shot, &mut scratch.entries);
        entries.clear();
        entries.extend_from_slice(self.raster.bins.at(tile.columns.start, tile.rows.start));
        if entries.is_empty() {
            return shot.film.develop_background(simd, tile, tile.columns.clone(), tile.rows.clone());
        }
        entries.sort_unstable_by_key(|entry| (!ordered_bits(entry.nearness), entry.body, entry.cluster));
        let area = entries.iter().fold(Area::EMPTY, |area, entry| area.union(entry.area));
        self.develop_around(simd, area, tile);

        let buffers = scratch.buffers.get_or_insert_with(Buffers::boxed);
        let mut painter = Painter {
            shot,
            projection: &self.projection,
            stacks: &mut scratch.stacks,
            rays: 0,
            has_hits: false,
            has_palette: self.has_palette,
        };
        if let [place] = self.raster.pattern[..] {
            self.find_nearest(simd, entries, area, tile, place, buffers);
            painter.resolve(simd, buffers, area, tile);
        } else {
            let multisample = scratch.multisample.get_or_insert_default();
            let corner = [tile.columns.start as i32, tile.rows.start as i32];
            for (number, &place) in (0..).zip(&self.raster.pattern) {
                if self.job.is_cancelled() {
                    return;
                }
                self.find_nearest(simd, entries, area, tile, place, buffers);
                multisample.add(simd, &Sample { number, place, buffers, area, corner }, &mut painter);
            }
            multisample.develop(simd, &painter, area, tile);
        }
        self.tally.add(painter.rays, painter.has_hits);
    }

    /// Puts the background on the parts of the tile that are outside the area.
    #[inline(always)]
    fn develop_around<S: Simd>(&self, simd: S, area: Area, tile: &mut Tile<'_>) {
        let (columns, rows) = (tile.columns.clone(), tile.rows.clone());
        let (left, top, bottom) = (
            columns.start + area.columns().start,
            rows.start + area.rows().start,
            rows.start + area.rows().end,
        );
        let right = columns.end.min(columns.start + area.columns().end.next_multiple_of(LANES));
        for (columns, rows) in [
            (columns.clone(), rows.start..top),
            (columns.start..left, top..bottom),
            (right..columns.end, top..bottom),
            (columns, bottom..rows.end),
        ] {
            self.shot.film.develop_background(simd, tile, columns, rows);
        }
    }

    /// Fills the buffers for the sample at this place in each pixel.
    #[simd]
    fn find_nearest<S: Simd>(
        &self,
        simd: S,
        entries: &[Entry],
        area: Area,
        tile: &Tile<'_>,
        place: [i32; 2],
        buffers: &mut Buffers,
    ) {
        let origin =
            [tile.columns.start as i32 * SUBPIXELS + place[0], tile.rows.start as i32 * SUBPIXELS + place[1]];
        buffers.clear(simd, area);
        let (is_first, mut drawn) = (place == self.raster.pattern[0], 0);
        let is_shaded = !matches!(self.shot.pass, Pass::Depth | Pass::Mask);
        for entry in entries {
            let body = entry.body as usize;
            let form = &self.shot.tracer.layout.bodies[body].form;
            if let Form::Solid(solid) = form {
                self.draw_solid(simd, solid, entry, origin, buffers);
            } else if let (Form::Mesh(instance), Some(clusters)) = (form, self.raster.meshes.of(body))
                && !buffers.hides(simd, entry.area, entry.nearness)
            {
                let mut pen = Pen {
                    buffers,
                    projection: &self.projection,
                    placement: &self.raster.bins.placements[body],
                    origin,
                    size: [tile.columns.len() as i32, tile.rows.len() as i32],
                    body: entry.body as i32,
                    unmarked: Some(entry.area),
                    drawn: 0,
                };
                let blocks = clusters.blocks_of(entry.cluster as usize);
                let fetched = if is_first && is_shaded { blocks } else { &[] };
                prefetch_triangles(simd, &instance.mesh, fetched);
                pen.draw(simd, blocks);
                prefetch_vertices(simd, &instance.mesh, fetched);
                drawn += pen.drawn;
            }
        }
        if is_first {
            self.tally.triangles.fetch_add(drawn.into(), Relaxed);
        }
    }

    /// A primitive is met by a ray through each sample of its area, which gives it its true outline.
    #[inline(always)]
    fn draw_solid<S: Simd>(
        &self,
        simd: S,
        solid: &Solid,
        entry: &Entry,
        origin: [i32; 2],
        buffers: &mut Buffers,
    ) {
        let (view, seen) = (&self.shot.view, Seen::splat(simd, entry.body as i32, 0));
        let cull = self.shot.tracer.layout.bodies[entry.body as usize].is_culled;
        buffers.mark(entry.area, Block::Mixed);
        let [left, top] = origin.map(|step| step as f32 / SUBPIXELS as f32);
        for row in entry.area.rows() {
            for column in entry.area.columns().step_by(LANES) {
                let x = (lane_numbers(simd) + column as i32).to_float::<Floats<S>>() + left;
                let rays = view.rays(x, floats(simd, row as f32 + top));
                if let Some(crossing) = solid.cross(&rays, first_lanes(simd, LANES), cull) {
                    let nearness =
                        self.projection.nearness(crossing.distance, rays.direction.dot(view.forward));
                    buffers.offer(
                        row * STRIDE + column,
                        crossing.lanes & crossing.distance.simd_le(f32::MAX),
                        nearness,
                        seen,
                    );
                }
            }
        }
    }
}
