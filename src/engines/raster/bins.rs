//! Sorting what is in view into the tiles that it may touch.

use super::buffer::{TILE_HEIGHT, TILE_WIDTH};
use super::clusters::{ClusterBounds, Clusters};
use super::pixel_rect::PixelRect;
use super::projection::{Extents, ObjectToCamera, Projection};
use crate::budget::Meter;
use crate::error::Result;
use crate::integrator::FrameContext;
use crate::job::Job;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::{Instance, PerMesh, PlacedGeometry, PlacedMesh};

/// So many are culled before asking again whether to stop.
const CLUSTERS_PER_CHECK: usize = 1 << 16;

/// A primitive, or one cluster of a mesh.
#[derive(Clone, Copy)]
pub struct BinEntry {
    pub instance: u32,
    pub cluster: u32,
    /// That of its nearest point. It is infinite for primitives, which are therefore drawn first and in their own order.
    pub inv_depth: f32,
    pub area: PixelRect,
}

#[derive(Default)]
pub struct Bins {
    tiles: Vec<Vec<BinEntry>>,
    tiles_in_row: usize,
    /// For each instance.
    pub to_camera: Vec<ObjectToCamera>,
}

impl Bins {
    #[simd]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        projection: &Projection,
        meshes: &PerMesh<Clusters>,
        job: Job<'_>,
    ) -> Result<()> {
        let [width, height] = frame.view.size.map(|side| side as usize);
        self.tiles_in_row = width.div_ceil(TILE_WIDTH);
        self.tiles.resize_with(self.tiles_in_row * height.div_ceil(TILE_HEIGHT), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.to_camera.clear();
        let (mut meter, mut clusters_seen) = (Meter::new(job.budget, "the rasterizer's bins"), 0);
        for (index, instance) in frame.table().instances.iter().enumerate() {
            match (&instance.geometry, meshes.of(index)) {
                _ if instance.properties.is_hidden => self.to_camera.push(ObjectToCamera::default()),
                (PlacedGeometry::Mesh(placed), Some(clusters)) => {
                    self.add_mesh(simd, frame, projection, (placed, clusters), &mut meter)?;
                    clusters_seen += clusters.count;
                }
                _ => self.add_primitive(simd, frame, projection, instance, &mut meter)?,
            }
            if clusters_seen > CLUSTERS_PER_CHECK {
                job.check()?;
                clusters_seen = 0;
            }
        }
        Ok(())
    }

    /// What may touch the tile that has this pixel.
    pub fn at(&self, x: usize, y: usize) -> &[BinEntry] {
        &self.tiles[y / TILE_HEIGHT * self.tiles_in_row + x / TILE_WIDTH]
    }

    #[inline(always)]
    fn add_primitive<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        projection: &Projection,
        instance: &Instance,
        meter: &mut Meter,
    ) -> Result<()> {
        let [width, height] = frame.view.size.map(|side| side as usize);
        let to_camera = ObjectToCamera { matrix: projection.matrix, ..ObjectToCamera::default() };
        self.to_camera.push(to_camera);
        let Some(bounds) = instance.bounds else {
            return self.add(0, f32::INFINITY, [0, 0, width, height], meter);
        };
        let (centre, half) = (Vec3s::splat(simd, bounds.centre().as_vec3()), (bounds.size() / 2.0).as_vec3());
        let half_extent =
            to_camera.half_extent(centre, Vec3s::splat(simd, half), floats(simd, half.length()));
        // Primitives are met by rays, which need no near plane to be exact.
        let projection = Projection { near: projection.near.min(frame.view.near.max(1e-20)), ..*projection };
        let extents = projection.extents(to_camera.apply(centre), half_extent);
        if LaneSet::of(extents.is_in_view).size() > 0 {
            self.add(0, f32::INFINITY, extents.edges_of(0), meter)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add_mesh<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        projection: &Projection,
        (placed, clusters): (&PlacedMesh, &Clusters),
        meter: &mut Meter,
    ) -> Result<()> {
        let to_camera = ObjectToCamera {
            matrix: projection.matrix * placed.transform.to_render,
            offset: projection.matrix * placed.transform.position,
            is_mirrored: placed.transform.is_mirrored,
            is_culled: frame.table().instances[self.to_camera.len()].properties.is_culled,
        };
        self.to_camera.push(to_camera);
        let view_directions = ViewDirections::new(frame, placed);
        for (first, cluster_bounds) in (0..).step_by(LANES).zip(&clusters.cluster_bounds) {
            let (centre, radius) =
                (Vec3s::load(simd, &cluster_bounds.centre), cluster_bounds.radius.simd_into(simd));
            let mut half_extent =
                to_camera.half_extent(centre, Vec3s::load(simd, &cluster_bounds.half), radius);
            let centre = to_camera.apply(centre);
            if let Some(facing) = &placed.facing {
                let depth = centre.z.abs() + half_extent.z;
                let reach = facing.reach_at(depth);
                half_extent.z += facing.lift_at(depth).unwrap_or(floats(simd, 0.0));
                half_extent.x += reach / frame.view.pixel[0];
                half_extent.y += reach / frame.view.pixel[1];
            }
            let extents = projection.extents(centre, half_extent);
            let mut kept = extents.is_in_view & first_lanes(simd, (clusters.count - first).min(LANES));
            if to_camera.is_culled && placed.facing.is_none() {
                kept &= !view_directions.is_back_facing(simd, cluster_bounds);
            }
            for lane in LaneSet::of(kept) {
                self.add(first + lane, extents.inv_depth[lane], extents.edges_of(lane), meter)?;
            }
        }
        Ok(())
    }

    /// Adds an entry for the latest instance to each tile that these pixel edges touch.
    fn add(
        &mut self,
        cluster: usize,
        inv_depth: f32,
        [left, top, right, bottom]: [usize; 4],
        meter: &mut Meter,
    ) -> Result<()> {
        let (instance, cluster) = (self.to_camera.len() as u32 - 1, cluster as u32);
        for row in top / TILE_HEIGHT..bottom.div_ceil(TILE_HEIGHT) {
            for column in left / TILE_WIDTH..right.div_ceil(TILE_WIDTH) {
                let (x, y) = (column * TILE_WIDTH, row * TILE_HEIGHT);
                let area = PixelRect {
                    low: [left.saturating_sub(x) as u16, top.saturating_sub(y) as u16],
                    end: [(right - x).min(TILE_WIDTH) as u16, (bottom - y).min(TILE_HEIGHT) as u16],
                };
                let entries = &mut self.tiles[row * self.tiles_in_row + column];
                if entries.len() == entries.capacity() {
                    meter.add(size_of_val(&entries[..]))?;
                }
                entries.push(BinEntry { instance, cluster, inv_depth, area });
            }
        }
        Ok(())
    }
}

impl<S: Simd> Extents<S> {
    #[inline(always)]
    fn edges_of(&self, lane: usize) -> [usize; 4] {
        let [left, top, right, bottom] = &self.edges;
        [left[lane] as usize, top[lane] as usize, right[lane] as usize, bottom[lane] as usize]
    }
}

/// The direction from the camera to a point `p` of object space is `p × weight + offset`.
struct ViewDirections {
    weight: f32,
    offset: Vec3,
}

impl ViewDirections {
    fn new(frame: &FrameContext<'_>, placed: &PlacedMesh) -> Self {
        match frame.view.is_ortho {
            true => Self { weight: 0.0, offset: placed.transform.to_object * frame.view.forward },
            false => Self { weight: 1.0, offset: placed.transform.to_object * placed.transform.position },
        }
    }

    #[inline(always)]
    fn is_back_facing<S: Simd>(&self, simd: S, cluster_bounds: &ClusterBounds) -> Mask<S> {
        let line = Vec3s::load(simd, &cluster_bounds.centre) * floats(simd, self.weight) + self.offset;
        let (radius, cone_sine): (Floats<S>, Floats<S>) =
            (cluster_bounds.radius.simd_into(simd), cluster_bounds.cone_sine.simd_into(simd));
        line.dot(Vec3s::load(simd, &cluster_bounds.axis))
            .simd_gt(line.length_squared().sqrt() * cone_sine + radius * self.weight)
    }
}
