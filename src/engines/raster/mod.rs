//! The rasterizer.
//!
//! Meshes are cut into clusters once. Each frame bins the clusters that are in view into tiles; the rest happens
//! inside a tile, on any thread. A tile transforms and sets up its own clusters, nearest first, and keeps only
//! what is nearest at each pixel. Then it shades each pixel once, with the code that the ray tracer uses.
//!
//! A cluster on a tile's border is set up twice. In return no triangle is stored, and no thread waits for another.

mod bins;
mod buffer;
mod clip;
mod clusters;
mod deferred;
mod large;
mod multisample;
mod palette;
mod prefetch;
mod projection;
mod resolve;
mod triangles;

use std::sync::atomic::Ordering::Relaxed;

use self::bins::{BinEntry, Bins, PixelRect};
use self::buffer::{Block, STRIDE, TILE_HEIGHT, TILE_WIDTH, VisibilityBuffer, VisibilityId};
use self::clusters::{Clusters, ordered_bits};
use self::deferred::DeferredShader;
use self::multisample::{Multisample, Sample};
use self::prefetch::{prefetch_triangles, prefetch_vertices};
use self::projection::{Projection, SUBPIXELS};
use self::triangles::TriangleRasterizer;
use super::{Shot, Tally};
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::settings::Pass;
use crate::visibility::{PerMesh, PlacedGeometry, Solid, TraversalScratch};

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
    entries: Vec<BinEntry>,
    buffer: Option<Box<VisibilityBuffer>>,
    multisample: Option<Multisample>,
    traversal: TraversalScratch,
}

/// What the tiles of a frame share.
struct TileContext<'a> {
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
        self.meshes.update(&shot.scene_bvh.table, job.workers, |mesh| Clusters::build(mesh, job.workers));
        lattice::lay_out(shot.film.samples, &mut self.pattern);
        let projection = Projection::new(&shot.view, &shot.scene_bvh.table);
        dispatch!(job.level, simd => self.bins.fill(simd, shot, &projection, &self.meshes));

        let tiles = canvas.columns().len().div_ceil(TILE_WIDTH) * canvas.rows().len().div_ceil(TILE_HEIGHT);
        job.progress.start(tiles as u64);
        let frame =
            TileContext { raster: self, shot, projection, has_palette: palette::suits(shot), job, tally };
        job.each_tile(canvas, (TILE_WIDTH, TILE_HEIGHT), &|tile| {
            let scratch = &mut *frame.raster.scratch.mine(job.workers);
            dispatch!(job.level, simd => frame.draw_tile(simd, scratch, tile));
            job.progress.advance(1);
        });
    }
}

impl TileContext<'_> {
    #[simd]
    fn draw_tile<S: Simd>(&self, simd: S, scratch: &mut Scratch, tile: &mut Tile<'_>) {
        let (shot, entries) = (self.shot, &mut scratch.entries);
        entries.clear();
        entries.extend_from_slice(self.raster.bins.at(tile.columns.start, tile.rows.start));
        if entries.is_empty() {
            return shot.film.develop_background(simd, tile, tile.columns.clone(), tile.rows.clone());
        }
        entries.sort_unstable_by_key(|entry| (!ordered_bits(entry.inv_depth), entry.instance, entry.cluster));
        let area = entries.iter().fold(PixelRect::EMPTY, |area, entry| area.union(entry.area));
        self.resolve_around(simd, area, tile);

        let buffer = scratch.buffer.get_or_insert_with(VisibilityBuffer::boxed);
        let mut deferred = DeferredShader {
            shot,
            projection: &self.projection,
            traversal: &mut scratch.traversal,
            rays: 0,
            has_hits: false,
            has_palette: self.has_palette,
        };
        if let [position] = self.raster.pattern[..] {
            self.find_nearest(simd, entries, area, tile, position, buffer);
            deferred.resolve(simd, buffer, area, tile);
        } else {
            let multisample = scratch.multisample.get_or_insert_default();
            let corner = [tile.columns.start as i32, tile.rows.start as i32];
            for (index, &position) in (0..).zip(&self.raster.pattern) {
                if self.job.is_cancelled() {
                    return;
                }
                self.find_nearest(simd, entries, area, tile, position, buffer);
                multisample.add(simd, &Sample { index, position, buffer, area, corner }, &mut deferred);
            }
            multisample.develop(simd, &deferred, area, tile);
        }
        self.tally.add(deferred.rays, deferred.has_hits);
    }

    /// Puts the background on the parts of the tile that are outside the area.
    #[inline(always)]
    fn resolve_around<S: Simd>(&self, simd: S, area: PixelRect, tile: &mut Tile<'_>) {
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
        entries: &[BinEntry],
        area: PixelRect,
        tile: &Tile<'_>,
        position: [i32; 2],
        buffer: &mut VisibilityBuffer,
    ) {
        let origin = [
            tile.columns.start as i32 * SUBPIXELS + position[0],
            tile.rows.start as i32 * SUBPIXELS + position[1],
        ];
        buffer.clear(simd, area);
        let (is_first, mut drawn) = (position == self.raster.pattern[0], 0);
        let is_shaded = !matches!(self.shot.pass, Pass::Depth | Pass::Mask);
        for entry in entries {
            let instance = entry.instance as usize;
            let geometry = &self.shot.scene_bvh.table.instances[instance].geometry;
            if let PlacedGeometry::Primitive(solid) = geometry {
                self.draw_solid(simd, solid, entry, origin, buffer);
            } else if let (PlacedGeometry::Mesh(placed), Some(clusters)) =
                (geometry, self.raster.meshes.of(instance))
                && !buffer.hides(simd, entry.area, entry.inv_depth)
            {
                let mut rasterizer = TriangleRasterizer {
                    buffer,
                    projection: &self.projection,
                    to_camera: &self.raster.bins.to_camera[instance],
                    origin,
                    size: [tile.columns.len() as i32, tile.rows.len() as i32],
                    instance: entry.instance as i32,
                    unmarked: Some(entry.area),
                    drawn: 0,
                };
                let blocks = clusters.blocks_of(entry.cluster as usize);
                let fetched = if is_first && is_shaded { blocks } else { &[] };
                prefetch_triangles(simd, &placed.mesh, fetched);
                rasterizer.draw(simd, blocks);
                prefetch_vertices(simd, &placed.mesh, fetched);
                drawn += rasterizer.drawn;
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
        entry: &BinEntry,
        origin: [i32; 2],
        buffer: &mut VisibilityBuffer,
    ) {
        let (view, id) = (&self.shot.view, VisibilityId::splat(simd, entry.instance as i32, 0));
        let cull = self.shot.scene_bvh.table.instances[entry.instance as usize].is_culled;
        buffer.mark(entry.area, Block::Mixed);
        let [left, top] = origin.map(|step| step as f32 / SUBPIXELS as f32);
        for row in entry.area.rows() {
            for column in entry.area.columns().step_by(LANES) {
                let x = (lane_numbers(simd) + column as i32).to_float::<Floats<S>>() + left;
                let rays = view.rays(x, floats(simd, row as f32 + top));
                if let Some(intersection) = solid.cross(&rays, first_lanes(simd, LANES), cull) {
                    let inv_depth =
                        self.projection.inv_depth(intersection.distance, rays.direction.dot(view.forward));
                    buffer.depth_test(
                        row * STRIDE + column,
                        intersection.lanes & intersection.distance.simd_le(f32::MAX),
                        inv_depth,
                        id,
                    );
                }
            }
        }
    }
}
