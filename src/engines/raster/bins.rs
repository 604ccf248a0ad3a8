//! Sorting what is in view into the tiles that it may touch.

use std::ops::Range;

use super::buffers::{TILE_HEIGHT, TILE_WIDTH};
use super::clusters::{Clusters, Hulls};
use super::projection::{Extents, Placement, Projection};
use crate::engines::Shot;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::{Body, Form, Instance, PerMesh};

/// A primitive, or one cluster of a mesh.
#[derive(Clone, Copy)]
pub struct Entry {
    pub body: u32,
    pub cluster: u32,
    /// No part of it is nearer. Primitives count as nearest of all, which keeps them in the file's order.
    pub nearness: f32,
    pub area: Area,
}

/// Pixels of one tile, from its top left.
#[derive(Clone, Copy)]
pub struct Area {
    low: [u16; 2],
    end: [u16; 2],
}

impl Area {
    pub const EMPTY: Self = Self { low: [u16::MAX; 2], end: [0; 2] };

    pub fn union(self, other: Self) -> Self {
        Self {
            low: [self.low[0].min(other.low[0]), self.low[1].min(other.low[1])],
            end: [self.end[0].max(other.end[0]), self.end[1].max(other.end[1])],
        }
    }

    /// The columns, widened on the left to a multiple of eight.
    pub fn columns(self) -> Range<usize> {
        usize::from(self.low[0]) / LANES * LANES..self.end[0].into()
    }

    /// The columns and rows of the 8×8 blocks that it touches.
    pub fn blocks(self) -> [Range<usize>; 2] {
        [self.columns(), self.rows()].map(|pixels| pixels.start / LANES..pixels.end.div_ceil(LANES))
    }

    pub fn rows(self) -> Range<usize> {
        self.low[1].into()..self.end[1].into()
    }
}

#[derive(Default)]
pub struct Bins {
    tiles: Vec<Vec<Entry>>,
    tiles_in_row: usize,
    /// For each body.
    pub placements: Vec<Placement>,
}

impl Bins {
    #[simd]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        shot: &Shot<'_>,
        projection: &Projection,
        meshes: &PerMesh<Clusters>,
    ) {
        let [width, height] = shot.view.size.map(|side| side as usize);
        self.tiles_in_row = width.div_ceil(TILE_WIDTH);
        self.tiles.resize_with(self.tiles_in_row * height.div_ceil(TILE_HEIGHT), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.placements.clear();
        for (number, body) in shot.tracer.layout.bodies.iter().enumerate() {
            match (&body.form, meshes.of(number)) {
                (Form::Mesh(instance), Some(clusters)) => {
                    self.add_mesh(simd, shot, projection, instance, clusters)
                }
                _ => self.add_primitive(simd, projection, body, [width, height]),
            }
        }
    }

    /// What may touch the tile that has this pixel.
    pub fn at(&self, x: usize, y: usize) -> &[Entry] {
        &self.tiles[y / TILE_HEIGHT * self.tiles_in_row + x / TILE_WIDTH]
    }

    #[inline(always)]
    fn add_primitive<S: Simd>(
        &mut self,
        simd: S,
        projection: &Projection,
        body: &Body,
        [width, height]: [usize; 2],
    ) {
        let placement = Placement { matrix: projection.matrix, ..Placement::default() };
        self.placements.push(placement);
        let Some(bounds) = body.bounds else { return self.add(0, f32::INFINITY, [0, 0, width, height]) };
        let (centre, half) = (Vec3s::splat(simd, bounds.centre().as_vec3()), (bounds.size() / 2.0).as_vec3());
        let reach = placement.reach(centre, Vec3s::splat(simd, half), floats(simd, half.length()));
        // Primitives are met by rays, which know no near plane.
        let projection = Projection { near: projection.near.min(1e-20), ..*projection };
        let extents = projection.extents(placement.apply(centre), reach);
        if LaneSet::of(extents.is_in_view).size() > 0 {
            self.add(0, f32::INFINITY, extents.edges_of(0));
        }
    }

    #[inline(always)]
    fn add_mesh<S: Simd>(
        &mut self,
        simd: S,
        shot: &Shot<'_>,
        projection: &Projection,
        instance: &Instance,
        clusters: &Clusters,
    ) {
        let placement = Placement {
            matrix: projection.matrix * instance.to_layout,
            offset: projection.matrix * instance.position,
            is_mirrored: instance.is_mirrored,
            is_culled: shot.tracer.layout.bodies[self.placements.len()].is_culled,
        };
        self.placements.push(placement);
        let sight = Sight::new(shot, instance);
        for (first, hulls) in (0..).step_by(LANES).zip(&clusters.hulls) {
            let (centre, radius) = (Vec3s::load(simd, &hulls.centre), hulls.radius.simd_into(simd));
            let reach = placement.reach(centre, Vec3s::load(simd, &hulls.half), radius);
            let extents = projection.extents(placement.apply(centre), reach);
            let mut kept = extents.is_in_view & first_lanes(simd, (clusters.count - first).min(LANES));
            if placement.is_culled {
                kept &= !sight.sees_only_backs(simd, hulls);
            }
            for lane in LaneSet::of(kept) {
                self.add(first + lane, extents.nearness[lane], extents.edges_of(lane));
            }
        }
    }

    /// Adds a part of the body that was placed last.
    fn add(&mut self, cluster: usize, nearness: f32, [left, top, right, bottom]: [usize; 4]) {
        let (body, cluster) = (self.placements.len() as u32 - 1, cluster as u32);
        for row in top / TILE_HEIGHT..bottom.div_ceil(TILE_HEIGHT) {
            for column in left / TILE_WIDTH..right.div_ceil(TILE_WIDTH) {
                let (x, y) = (column * TILE_WIDTH, row * TILE_HEIGHT);
                let area = Area {
                    low: [left.saturating_sub(x) as u16, top.saturating_sub(y) as u16],
                    end: [(right - x).min(TILE_WIDTH) as u16, (bottom - y).min(TILE_HEIGHT) as u16],
                };
                self.tiles[row * self.tiles_in_row + column].push(Entry { body, cluster, nearness, area });
            }
        }
    }
}

impl<S: Simd> Extents<S> {
    #[inline(always)]
    fn edges_of(&self, lane: usize) -> [usize; 4] {
        let [left, top, right, bottom] = &self.edges;
        [left[lane] as usize, top[lane] as usize, right[lane] as usize, bottom[lane] as usize]
    }
}

/// Lines of sight in a mesh's space: toward a point `p` they run along `p × weight + offset`.
struct Sight {
    weight: f32,
    offset: Vec3,
}

impl Sight {
    fn new(shot: &Shot<'_>, instance: &Instance) -> Self {
        match shot.view.is_ortho {
            true => Self { weight: 0.0, offset: instance.to_mesh * shot.view.forward },
            false => Self { weight: 1.0, offset: instance.to_mesh * instance.position },
        }
    }

    #[inline(always)]
    fn sees_only_backs<S: Simd>(&self, simd: S, hulls: &Hulls) -> Mask<S> {
        let line = Vec3s::load(simd, &hulls.centre) * floats(simd, self.weight) + self.offset;
        let (radius, spread): (Floats<S>, Floats<S>) =
            (hulls.radius.simd_into(simd), hulls.spread.simd_into(simd));
        line.dot(Vec3s::load(simd, &hulls.axis))
            .simd_gt(line.length_squared().sqrt() * spread + radius * self.weight)
    }
}
