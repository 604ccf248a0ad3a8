//! A mesh cut into clusters: small groups of neighbouring triangles that are culled and binned as one.

use arrayvec::ArrayVec;

use crate::error::Result;
use crate::geometry::Mesh;
use crate::job::{Job, Workers};
use crate::math::Vec3;
use crate::math::lanes::LANES;
use crate::visibility::TriangleBlock;

pub const BLOCKS: usize = 8;
const TRIANGLES: usize = BLOCKS * LANES;
/// Fewer triangles than this are not worth another thread.
const SHARE: usize = 16_384;

#[derive(Default)]
pub struct Clusters {
    /// A cloud has the points, and any other mesh the blocks.
    blocks: Vec<TriangleBlock>,
    points: Vec<PointBlock>,
    /// One for every eight clusters.
    pub cluster_bounds: Vec<ClusterBounds>,
    pub count: usize,
}

/// Bounds on where eight clusters are and which way they face, one in each column.
#[derive(Clone, Copy, Default)]
pub struct ClusterBounds {
    pub centre: [[f32; LANES]; 3],
    /// Half the sides of a box about the centre.
    pub half: [[f32; LANES]; 3],
    /// Of a sphere about the centre.
    pub radius: [f32; LANES],
    /// The axis of a cone around the faces' normals.
    pub axis: [[f32; LANES]; 3],
    /// The sine of that normal cone's half-angle, or more than 1 if it is wider than a half space.
    pub cone_sine: [f32; LANES],
}

/// An element's index, and a point that stands for it: the sum of a triangle's corners, or a cloud's own point.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Item(u32, [f32; 3]);

/// Eight points of a cloud, one in each column. It takes the place of their items.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct PointBlock {
    coordinates: [[f32; LANES]; 3],
    indices: [i32; LANES],
}

/// Room for the blocks of one of a cloud's clusters.
pub type SpareBlocks = ArrayVec<TriangleBlock, BLOCKS>;

impl Clusters {
    pub fn build(mesh: &Mesh, job: Job<'_>) -> Result<Self> {
        let (workers, is_cloud, elements) = (job.workers, !mesh.cloud.is_empty(), mesh.elements());
        let in_blocks = if is_cloud { 0 } else { size_of::<TriangleBlock>() / LANES };
        let _claim = job.budget.claim(elements, size_of::<Item>() + in_blocks + 1, "a mesh's clusters")?;
        let mut items = vec![Item(0, [f32::NAN; 3]); elements.next_multiple_of(LANES)];
        workers.each_run(&mut items[..elements], SHARE, |first, items| {
            for (item, index) in items.iter_mut().zip(first..) {
                let [a, b, c] = mesh.corners(index);
                *item = Item(index as u32, if is_cloud { a } else { a + b + c }.into());
            }
        });
        gather_neighbours(&mut items[..elements], job);
        job.check()?;

        let mut clusters = Self { count: elements.div_ceil(TRIANGLES), ..Self::default() };
        match is_cloud {
            true => clusters.points = point_blocks(items, workers),
            false => clusters.blocks = triangle_blocks(mesh, &items[..elements], workers),
        }
        let mut cluster_bounds = vec![ClusterBounds::default(); clusters.count.div_ceil(LANES)];
        workers.each_run(&mut cluster_bounds, SHARE / TRIANGLES / LANES, |first, cluster_bounds| {
            let (start, mut spare) = (first * LANES, SpareBlocks::new());
            for cluster in (start..clusters.count).take(cluster_bounds.len() * LANES) {
                cluster_bounds[(cluster - start) / LANES]
                    .wrap(cluster % LANES, clusters.blocks_of(cluster, &mut spare));
            }
        });
        Ok(Self { cluster_bounds, ..clusters })
    }

    #[inline(always)]
    pub fn blocks_of<'a>(&'a self, cluster: usize, spare: &'a mut SpareBlocks) -> &'a [TriangleBlock] {
        if self.points.is_empty() {
            return &self.blocks[cluster * BLOCKS..self.blocks.len().min((cluster + 1) * BLOCKS)];
        }
        let points = self.points[cluster * BLOCKS..].iter().take(BLOCKS);
        spare.clear();
        spare.extend(points.map(|block| TriangleBlock::of_points(block.coordinates, block.indices)));
        spare
    }
}

fn triangle_blocks(mesh: &Mesh, items: &[Item], workers: &Workers) -> Vec<TriangleBlock> {
    let mut blocks = vec![TriangleBlock::EMPTY; items.len().div_ceil(LANES)];
    workers.each_run(&mut blocks, SHARE / LANES, |first, blocks| {
        for (block, items) in blocks.iter_mut().zip(items[first * LANES..].chunks(LANES)) {
            block.fill(mesh, items.iter().map(|item| item.0 as usize));
        }
    });
    blocks
}

fn point_blocks(items: Vec<Item>, workers: &Workers) -> Vec<PointBlock> {
    let mut blocks: Vec<PointBlock> = bytemuck::cast_vec(items);
    workers.each_run(&mut blocks, SHARE / LANES, |_, blocks| {
        for block in blocks {
            let items: [Item; LANES] = bytemuck::cast(*block);
            let coordinates = [0, 1, 2].map(|axis| items.map(|item| item.1[axis]));
            *block = PointBlock { coordinates, indices: items.map(|item| item.0 as i32) };
        }
    });
    blocks
}

/// Halves the items across their longest side, again and again, until each cluster's are side by side.
fn gather_neighbours(items: &mut [Item], job: Job<'_>) {
    if items.len() <= TRIANGLES || (items.len() > SHARE && job.has_ended()) {
        return;
    }
    // A sample finds the longest side well enough.
    let sample = items.iter().step_by(items.len().div_ceil(TRIANGLES)).map(|item| Vec3::from(item.1));
    let (low, high) =
        sample.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
    let (axis, middle) = ((high - low).max_position(), items.len().div_ceil(TRIANGLES) / 2 * TRIANGLES);
    // With no equal keys, the clusters do not depend on how the library selects.
    items.select_nth_unstable_by_key(middle, |item| {
        u64::from(ordered_bits(item.1[axis])) << 32 | u64::from(item.0)
    });
    let (lower, upper) = items.split_at_mut(middle);
    if middle < SHARE {
        gather_neighbours(lower, job);
        gather_neighbours(upper, job);
    } else {
        job.workers.join(|| gather_neighbours(lower, job), || gather_neighbours(upper, job));
    }
    for half in [lower, upper].into_iter().filter(|half| half.len() <= TRIANGLES) {
        half.sort_unstable_by_key(|item| item.0);
    }
}

/// Bits that are in the same order as the numbers.
pub fn ordered_bits(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

impl ClusterBounds {
    fn wrap(&mut self, column: usize, blocks: &[TriangleBlock]) {
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let mut normals = [Vec3::ZERO; TRIANGLES];
        let mut triangles = ArrayVec::<_, TRIANGLES>::new();
        blocks.iter().for_each(|block| triangles.extend(block.triangles()));
        for (&[a, b, c], normal) in triangles.iter().zip(&mut normals) {
            (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
            *normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3();
        }
        let (centre, axis) = (low.midpoint(high), normals.iter().sum::<Vec3>().normalize_or_zero());
        let facing = normals.iter().filter(|&&normal| normal != Vec3::ZERO).map(|normal| normal.dot(axis));
        let cosine = facing.fold(1.0, f32::min);
        self.cone_sine[column] = if cosine > 0.0 { (1.0 - cosine * cosine).sqrt() + 1e-3 } else { 2.0 };
        self.radius[column] =
            triangles.as_flattened().iter().map(|at| at.distance_squared(centre)).fold(0.0, f32::max).sqrt();
        for row in 0..3 {
            self.centre[row][column] = centre[row];
            self.half[row][column] = (high[row] - low[row]) / 2.0;
            self.axis[row][column] = axis[row];
        }
    }
}
