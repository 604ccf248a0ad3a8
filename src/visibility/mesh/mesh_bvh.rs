//! Building and refitting a mesh's BVH.

use super::slivers;
use super::tiny::TinyMesh;
use super::triangles::Triangles;
use crate::error::Result;
use crate::geometry::Mesh;
use crate::job::{Job, Workers};
use crate::math::Vec3;
use crate::math::lanes::LANES;
use crate::visibility::bvh::{Bvh, Item, Leaf};

pub struct MeshBvh {
    pub bvh: Bvh,
    pub(super) triangles: Triangles,
    pub(super) tiny: Option<TinyMesh>,
    /// How many leaves apart the rays of a query may run and still join a packet.
    pub(super) group_width: f32,
    elements: usize,
}

impl MeshBvh {
    pub fn build(mesh: &Mesh, job: Job<'_>) -> Result<Self> {
        // An item, and a share of the nodes and of a block that is two thirds full.
        const BYTES: usize = size_of::<Item>() + 80;
        let (workers, _claim) = (job.workers, job.budget.claim(mesh.elements(), BYTES, "a mesh's BVH")?);
        let mut items = vec![Item::new(0, Vec3::ZERO, Vec3::ZERO); mesh.elements()];
        workers.each_run(&mut items, 16_384, |first, items| {
            for (item, index) in items.iter_mut().zip(first..) {
                let [a, b, c] = mesh.corners(index);
                *item = Item::new(index, a.min(b).min(c), a.max(b).max(c));
            }
        });
        let mut bvh = Bvh::default();
        bvh.build(&mut items, LANES, job)?;
        // From here on, a leaf's `first` is the index of its block.
        let mut leaves = Vec::new();
        bvh.map_leaves(|leaf| {
            leaves.push(leaf);
            Leaf { first: leaves.len() - 1, ..leaf }
        });
        let triangles = Triangles::new(mesh, &items, &leaves, workers);
        if let Some(mut pieces) = slivers::pieces(&bvh, triangles.blocks(), job)? {
            bvh.build(&mut pieces, 1, job)?;
            bvh.map_leaves(|piece| {
                let first = pieces[piece.first].index();
                Leaf { first, count: leaves[first].count }
            });
        }
        bvh.shrink_to_fit();
        // The deeper the tree, the more an incoherent ray costs, and the more waste a packet can bear.
        Ok(Self {
            bvh,
            triangles,
            tiny: TinyMesh::of(mesh),
            group_width: items.len().ilog2() as f32 / 18.0,
            elements: items.len(),
        })
    }

    /// The same BVH fitted to another mesh, if that has as many triangles and they lie much as before.
    pub fn refitted(mut self, mesh: &Mesh, workers: &Workers) -> Option<Self> {
        if mesh.elements() != self.elements {
            return None;
        }
        self.triangles.refill(mesh, workers);
        let is_good = self.bvh.refit(|leaf| self.triangles.of(leaf.first).bounds());
        is_good.then(|| Self { tiny: TinyMesh::of(mesh), ..self })
    }

    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.triangles.bytes()
    }

    /// The mesh's indices for the triangles of a leaf.
    pub fn triangles_of(&self, leaf: Leaf) -> impl Iterator<Item = usize> {
        self.triangles.of(leaf.first).indices[..leaf.count].iter().map(|&index| index as usize)
    }
}
