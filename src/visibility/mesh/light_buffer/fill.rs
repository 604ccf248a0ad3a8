//! Rasterizing a mesh into a light buffer.

use super::buffer::{LEAF_BITS, LightBuffer};
use super::projection::{DEPTHS, LEEWAY, Projection};
use super::separating_planes::SeparatingPlanes;
use super::workspace::{Triangle, Workspace};
use crate::math::lanes::LANES;
use crate::math::{DVec3, IVec2, Vec3};
use crate::visibility::mesh::mesh_bvh::MeshBvh;
use crate::visibility::{Instance, PlacedLight, PlacedMesh};

/// Vertices are snapped to a fixed-point grid with this many steps in a cell.
const STEPS: i32 = 64;
const MARGIN: i32 = (LEEWAY * STEPS as f32) as i32 + 1;
/// The boxes of a mesh's triangles may cover the grid this often. Past that, the tree is quicker.
const MOST_LAYERS: usize = 64;

/// Marks an unused entry of a cell's list, whose depth is behind every ray.
const UNUSED: i32 = i32::MAX;

impl LightBuffer {
    /// Makes it a grid of `side` cells each way, and says whether that could be done.
    pub fn fill(&mut self, light: PlacedLight, instance: &Instance, mesh_bvh: &MeshBvh, side: usize) -> bool {
        let Some(placed) = instance.mesh() else { return false };
        let Some(projection) = Projection::new(light, placed, instance.magnitude, side) else { return false };
        self.projection = projection;
        let Self { spans, lists, workspace, .. } = self;
        workspace.take_in(&projection, placed, mesh_bvh);
        spans.clear();
        spans.resize(side * side, [DEPTHS as u16, 0]);
        lists.clear();
        lists.resize(side * side, [UNUSED; LANES]);
        let mut work = 0;
        for &Triangle { points, near, far, leaf } in &workspace.triangles {
            work += each_cell(points, side, |cell| {
                spans[cell] = [spans[cell][0].min(near as u16), spans[cell][1].max(far as u16)];
                let is_place = |entry: &&mut i32| **entry == UNUSED || **entry % (1 << LEAF_BITS) == leaf;
                if let Some(entry) = lists[cell].iter_mut().find(is_place) {
                    *entry = (near << LEAF_BITS | leaf).min(*entry);
                }
            });
            if work > MOST_LAYERS * side * side {
                return false;
            }
        }
        // Only across a silhouette or border edge can the number of layers change, so any other cell is covered wholly or not at all.
        for &(_, [from, to]) in workspace.edges.values().filter(|edge| edge.0 != 0) {
            each_cell([from, to, to], side, |cell| spans[cell][1] = DEPTHS as u16);
        }
        true
    }

    /// Makes it serve rays in a render space that is shifted by `shift` from the one it was filled in. The light and the
    /// instance are in the new space.
    pub fn rebase(&mut self, shift: DVec3, light: PlacedLight, instance: &Instance, mesh_bvh: &MeshBvh) {
        self.projection.rebase(shift, instance.magnitude);
        // These lie within a few rounding errors of the faces, so they cannot be shifted.
        let tiny = instance.mesh().filter(|_| mesh_bvh.tiny.is_some());
        self.separating_planes =
            tiny.map(|placed| SeparatingPlanes::new(light, placed, instance.magnitude)).unwrap_or_default();
    }
}

impl Workspace {
    /// Lists the triangles, nearest first, and counts their edges.
    fn take_in(&mut self, projection: &Projection, placed: &PlacedMesh, mesh_bvh: &MeshBvh) {
        self.triangles.clear();
        self.edges.clear();
        for (leaf, block) in (0..).zip(mesh_bvh.triangles.blocks()) {
            for corners in block.triangles() {
                let seen = corners.map(|corner| projection.see(placed.transform.point_to_render(corner)));
                let (points, depths) = (
                    seen.map(|at| (at.truncate() * STEPS as f32).as_ivec2()),
                    Vec3::from(seen.map(|at| at.z)),
                );
                let near = (depths.min_element() - projection.depth_leeway) as i32;
                // One that is seen edge-on touches cells without covering any of them.
                let far = if area(points) == 0 {
                    DEPTHS
                } else {
                    (depths.max_element() + projection.depth_leeway) as i32
                };
                self.triangles.push(Triangle { points, near: near.clamp(0, DEPTHS - 1), far, leaf });

                let ends = corners.map(|corner| corner.to_array().map(f32::to_bits));
                for [from, to] in [[0, 1], [1, 2], [2, 0]] {
                    let ([first, last], way) =
                        if ends[from] < ends[to] { ([from, to], 1) } else { ([to, from], -1) };
                    let edge = self
                        .edges
                        .entry([ends[first], ends[last]])
                        .or_insert((0, [points[first], points[last]]));
                    edge.0 += way * winding(points);
                }
            }
        }
        self.triangles.sort_unstable_by_key(|triangle| (triangle.near, triangle.leaf));
    }
}

fn area([a, b, c]: [IVec2; 3]) -> i32 {
    (b - a).perp_dot(c - a)
}

fn winding(points: [IVec2; 3]) -> i32 {
    if area(points) < 0 { -1 } else { 1 }
}

/// Visits the cells whose margins a triangle touches, and returns how many it looked at.
fn each_cell([a, b, c]: [IVec2; 3], side: usize, mut visit: impl FnMut(usize)) -> usize {
    let [low, high] = [a.min(b).min(c) - MARGIN, a.max(b).max(c) + MARGIN].map(|corner| corner / STEPS);
    // Each edge's value at the corner of the first cell that is farthest inside it, and its steps between cells.
    let edges = [[a, b], [b, c], [c, a]].map(|[from, to]| {
        let inward = (to - from).perp() * winding([a, b, c]);
        (inward.dot(STEPS / 2 - from) + inward.abs().element_sum() * (STEPS / 2 + MARGIN), inward * STEPS)
    });
    for y in low.y..high.y + 1 {
        for x in low.x..high.x + 1 {
            if edges.iter().fold(0, |signs, (value, step)| signs | (value + step.dot(IVec2::new(x, y)))) >= 0
            {
                visit(y as usize * side + x as usize);
            }
        }
    }
    (high - low + 1).element_product() as usize
}
