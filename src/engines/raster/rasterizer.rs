//! Binning a frame, and drawing its tiles.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::bins::{BinEntry, Bins};
use super::buffer::{STRIDE, TILE_HEIGHT, TILE_WIDTH, VisibilityBuffer, VisibilityId};
use super::clusters::{Clusters, SpareBlocks, ordered_bits};
use super::deferred::DeferredShader;
use super::multisample::{Multisample, Sample};
use super::pixel_rect::PixelRect;
use super::prefetch::{prefetch_triangles, prefetch_vertices};
use super::projection::{Projection, SUBPIXELS};
use super::snapped::{Cluster, SnappedTriangles};
use super::triangles::TriangleRasterizer;
use crate::error::Result;
use crate::film::SweepKind;
use crate::geometry::PlacedPrimitive;
use crate::geometry::primitive::Intersect;
use crate::integrator::direct::DirectIntegrator;
use crate::integrator::{FrameContext, Stats};
use crate::job::{Job, PerWorker};
use crate::math::lanes::*;
use crate::math::{dispatch, lattice};
use crate::picture::{Canvas, Tile};
use crate::visibility::{InstanceTable, PerMesh, PlacedGeometry};

pub const TILE: [usize; 2] = [TILE_WIDTH, TILE_HEIGHT];
/// So many are drawn before asking again whether to stop.
const ENTRIES_PER_CHECK: usize = 256;

#[derive(Default)]
pub struct Rasterizer {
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
    snapped: SnappedTriangles,
    integrator: DirectIntegrator,
}

/// What the tiles of a frame share.
struct TileContext<'a> {
    raster: &'a Rasterizer,
    frame: &'a FrameContext<'a>,
    projection: Projection,
    job: Job<'a>,
    stats: &'a Stats,
}

/// What one tile has to draw.
struct TileWork<'a> {
    /// Nearest first.
    entries: &'a [BinEntry],
    /// The pixels that they may cover.
    area: PixelRect,
    /// The tile's first pixel, and its size.
    corner: [i32; 2],
    size: [i32; 2],
}

impl Rasterizer {
    /// Cuts the meshes that are new into clusters. Those are never refitted: their order breaks ties in depth, so it must
    /// not depend on earlier frames.
    pub fn prepare(&mut self, table: &InstanceTable, job: Job<'_>) -> Result<()> {
        self.meshes.update(table, job, |mesh, _| Clusters::build(mesh, job))
    }

    /// Takes another's clusters, or none.
    pub fn share_meshes(&mut self, other: Option<&Self>) {
        self.meshes = other.map(|other| other.meshes.clone()).unwrap_or_default();
    }

    /// There is a canvas for each of the frame's planes.
    pub fn draw<const N: usize>(
        &mut self,
        frame: &FrameContext<'_>,
        job: Job<'_>,
        canvases: ArrayVec<Canvas<'_>, N>,
        stats: &Stats,
    ) -> Result<()> {
        self.scratch.provide_for(job.workers);
        self.prepare(frame.table(), job)?;
        lattice::lay_out(frame.resolver.samples, &mut self.pattern);
        let projection = Projection::new(&frame.view, frame.table());
        dispatch!(job.level, simd => self.bins.fill(simd, frame, &projection, &self.meshes, job))?;

        let tiles =
            canvases[0].columns().len().div_ceil(TILE_WIDTH) * canvases[0].rows().len().div_ceil(TILE_HEIGHT);
        job.progress.start(tiles as u64);
        let context = TileContext { raster: self, frame, projection, job, stats };
        job.each_tile_of_all(canvases, (TILE_WIDTH, TILE_HEIGHT), &|tiles| {
            let scratch = &mut *context.raster.scratch.mine(job.workers);
            dispatch!(job.level, simd => context.draw_tile(simd, scratch, tiles));
            job.progress.advance(1);
        });
        Ok(())
    }
}

impl TileContext<'_> {
    #[simd]
    fn draw_tile<S: Simd>(&self, simd: S, scratch: &mut Scratch, tiles: &mut [Tile<'_>]) {
        let (frame, entries) = (self.frame, &mut scratch.entries);
        let (columns, rows) = (tiles[0].columns.clone(), tiles[0].rows.clone());
        entries.clear();
        entries.extend_from_slice(self.raster.bins.at(columns.start, rows.start));
        if entries.is_empty() {
            return frame.clear(simd, tiles, columns, rows);
        }
        entries.sort_unstable_by_key(|entry| (!ordered_bits(entry.inv_depth), entry.instance, entry.cluster));
        let area = entries.iter().fold(PixelRect::EMPTY, |area, entry| area.union(entry.area));
        self.resolve_around(simd, area, tiles);

        let buffer = scratch.buffer.get_or_insert_with(VisibilityBuffer::boxed);
        let mut deferred = DeferredShader {
            frame,
            projection: &self.projection,
            integrator: &mut scratch.integrator,
            has_hits: false,
        };
        let (snapped, entries) = (&mut scratch.snapped, &entries[..]);
        let work = TileWork {
            entries,
            area,
            corner: [columns.start as i32, rows.start as i32],
            size: [columns.len() as i32, rows.len() as i32],
        };
        if let [position] = self.raster.pattern[..] {
            self.find_nearest(simd, &work, position, buffer, None);
            deferred.resolve(simd, buffer, area, tiles);
        } else {
            let multisample = scratch.multisample.get_or_insert_default();
            snapped.start_tile(entries.len());
            for (index, &position) in (0..).zip(&self.raster.pattern) {
                if self.job.is_cancelled() {
                    return;
                }
                self.find_nearest(simd, &work, position, buffer, Some(snapped));
                multisample.add(
                    simd,
                    &Sample { index, position, buffer, area, corner: work.corner },
                    &mut deferred,
                );
            }
            multisample.resolve(simd, &deferred, area, &mut tiles[0]);
            if tiles.len() > 1 {
                let of_data = FrameContext { planes: frame.first_hit_planes(), ..*frame };
                let mut deferred =
                    DeferredShader { frame: &of_data, integrator: deferred.integrator, ..deferred };
                self.find_nearest(simd, &work, [SUBPIXELS / 2; 2], buffer, Some(snapped));
                deferred.resolve(simd, buffer, area, &mut tiles[1..]);
            }
        }
        self.stats.add(std::mem::take(&mut deferred.integrator.rays), deferred.has_hits);
    }

    /// Puts the background on the parts of the tile that are outside the area.
    #[inline(always)]
    fn resolve_around<S: Simd>(&self, simd: S, area: PixelRect, tiles: &mut [Tile<'_>]) {
        let (columns, rows) = (tiles[0].columns.clone(), tiles[0].rows.clone());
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
            self.frame.clear(simd, tiles, columns, rows);
        }
    }

    /// Fills the buffers for the sample at this place in each pixel.
    #[simd]
    fn find_nearest<S: Simd>(
        &self,
        simd: S,
        &TileWork { entries, area, corner, size }: &TileWork<'_>,
        position: [i32; 2],
        buffer: &mut VisibilityBuffer,
        mut snapped: Option<&mut SnappedTriangles>,
    ) {
        let origin = [corner[0] * SUBPIXELS + position[0], corner[1] * SUBPIXELS + position[1]];
        buffer.clear(simd, area);
        let (is_first, mut drawn) = (position == self.raster.pattern[0], 0);
        let is_shaded = self.frame.kind() != SweepKind::FirstHit || self.frame.needs_surfaces();
        let mut spare = SpareBlocks::new();
        for (number, entry) in entries.iter().enumerate() {
            if (number + 1).is_multiple_of(ENTRIES_PER_CHECK) && self.job.is_cancelled() {
                return;
            }
            let instance = entry.instance as usize;
            let geometry = &self.frame.table().instances[instance].geometry;
            if let PlacedGeometry::Primitive(primitive) = geometry {
                self.draw_primitive(simd, primitive, entry, origin, buffer);
            } else if let (PlacedGeometry::Mesh(placed), Some(clusters)) =
                (geometry, self.raster.meshes.of(instance))
                && !buffer.hides(simd, entry.area, entry.inv_depth)
            {
                let mut rasterizer = TriangleRasterizer {
                    buffer,
                    projection: &self.projection,
                    to_camera: &self.raster.bins.to_camera[instance],
                    origin,
                    size,
                    instance: entry.instance as i32,
                    drawn: 0,
                };
                let blocks = clusters.blocks_of(entry.cluster as usize, &mut spare);
                let fetched = if is_first && is_shaded { blocks } else { &[] };
                prefetch_triangles(simd, &placed.mesh, fetched);
                match (&placed.facing, &mut snapped) {
                    (Some(facing), _) => rasterizer.draw_billboards(simd, facing, &self.frame.view, blocks),
                    (None, None) => rasterizer.draw(simd, blocks),
                    (None, Some(snapped)) => {
                        let cluster =
                            Cluster { entry: number, blocks, position, pattern: &self.raster.pattern };
                        snapped.draw(simd, &mut rasterizer, &cluster);
                    }
                }
                prefetch_vertices(simd, &placed.mesh, fetched);
                drawn += rasterizer.drawn;
            }
        }
        if self.projection.far.is_finite() {
            buffer.clip(simd, area, self.projection.inv_far());
        }
        if is_first {
            self.stats.triangles.fetch_add(drawn.into(), Relaxed);
        }
    }

    /// A primitive is met by a ray through each sample of its area, which gives it its true outline.
    #[inline(always)]
    fn draw_primitive<S: Simd>(
        &self,
        simd: S,
        primitive: &PlacedPrimitive,
        entry: &BinEntry,
        origin: [i32; 2],
        buffer: &mut VisibilityBuffer,
    ) {
        let (view, id) = (&self.frame.view, VisibilityId::splat(simd, entry.instance as i32, 0));
        let cull = self.frame.table().instances[entry.instance as usize].properties.is_culled;
        let [left, top] = origin.map(|step| step as f32 / SUBPIXELS as f32);
        for row in entry.area.rows() {
            for column in entry.area.columns().step_by(LANES) {
                let x = (lane_numbers(simd) + column as i32).to_float::<Floats<S>>() + left;
                let rays = view.clipped(view.rays(x, floats(simd, row as f32 + top)));
                if let Some((intersection, faces)) =
                    primitive.intersect_faces((&rays, floats(simd, f32::MAX)), first_lanes(simd, LANES), cull)
                {
                    let id = VisibilityId { triangle: faces.unwrap_or(id.triangle), ..id };
                    let inv_depth = self.projection.inv_depth(
                        intersection.distance,
                        rays.direction.dot(view.forward),
                        view.near,
                    );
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
