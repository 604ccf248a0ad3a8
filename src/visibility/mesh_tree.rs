//! Rays against one mesh, in the mesh's own space.

use super::bvh::{Bvh, Item, Leaf, Slabs, Stack, Sweep, Walk};
use super::tiny_mesh::TinyMesh;
use super::triangles::{Crossings, LeafTriangles, Sheared, Triangles};
use super::{NOTHING, Rays, beats};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Level, Vec3};
use crate::scene::Mesh;

/// Fewer rays than this that run together go their own ways.
const SMALLEST_BEAM: usize = 4;

#[derive(Default)]
pub struct MeshScratch {
    stack: Stack,
    sweep: Sweep,
}

pub struct MeshTree {
    pub bvh: Bvh,
    triangles: Triangles,
    tiny: Option<TinyMesh>,
}

/// The nearest triangle of each ray so far.
pub struct Nearest<S: Simd> {
    pub distance: Floats<S>,
    pub triangle: Ints<S>,
}

impl MeshTree {
    pub fn build(mesh: &Mesh, level: Level, workers: &Workers) -> Self {
        let mut items = vec![Item::new(0, Vec3::ZERO, Vec3::ZERO); mesh.triangles.len()];
        workers.each_run(&mut items, 16_384, |first, items| {
            for (item, number) in items.iter_mut().zip(first..) {
                let [a, b, c] = mesh.corners(number);
                *item = Item::new(number, a.min(b).min(c), a.max(b).max(c));
            }
        });
        let mut bvh = Bvh::default();
        bvh.build(&mut items, LANES, level, workers);
        bvh.shrink_to_fit();
        let triangles = Triangles::new(mesh, &items, &bvh.number_leaves(), workers);
        Self { bvh, triangles, tiny: TinyMesh::of(mesh) }
    }

    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.triangles.bytes()
    }

    /// The mesh's numbers for the triangles of a leaf.
    pub fn triangles_of(&self, leaf: Leaf) -> impl Iterator<Item = usize> {
        (0..leaf.count).map(move |column| self.triangles.of(leaf).number(column) as usize)
    }

    /// The nearest triangle that each active ray crosses, no farther than `reach`.
    #[simd]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        cull: bool,
        scratch: &mut MeshScratch,
    ) -> Nearest<S> {
        if let Some(tiny) = &self.tiny {
            return tiny.nearest(simd, rays, reach, active, cull);
        }
        let mut nearest = Nearest { distance: reach, triangle: ints(simd, NOTHING) };
        let mut slabs = Slabs::new(&self.bvh, rays, reach, active);
        if slabs.waiting.size() == 0 {
            return nearest;
        }
        let (sheared, mut strays) = (Sheared::new(rays, slabs.main_axes(), cull), LaneSet(0));
        while let Some((leader, group)) = slabs.next_group(&self.bvh, rays) {
            if group.size() < SMALLEST_BEAM {
                strays.0 |= group.0;
                continue;
            }
            let (group, sheared) = (group.mask(simd), sheared.led_by(leader));
            let mut walk =
                Walk::<S, true>::new(&self.bvh, slabs.beam_around(leader, group), &mut scratch.stack);
            let mut farthest = only(group, reach).reduce_max();
            while let Some(leaf) = walk.next_leaf(simd, farthest) {
                let inside = group & walk.rays_in_leaf(&slabs, nearest.distance);
                if inside.any_true() {
                    nearest.improve(&self.triangles.of(leaf), &sheared, inside);
                    farthest = only(group, nearest.distance).reduce_max();
                }
            }
        }
        if let Some(leaves) = scratch.sweep.run(&self.bvh, &slabs, strays, reach) {
            let (mut distances, mut triangles) = (*nearest.distance, *nearest.triangle);
            for (lane, leaf) in leaves {
                let best = (distances[lane], triangles[lane]);
                (distances[lane], triangles[lane]) =
                    nearest_for_one(&self.triangles.of(leaf), &sheared.spread(lane), best);
            }
            return Nearest { distance: distances.simd_into(simd), triangle: triangles.simd_into(simd) };
        }
        for lane in strays {
            let (ray, mut best) = (sheared.spread(lane), (reach[lane], NOTHING));
            let mut walk = Walk::<S, true>::new(&self.bvh, slabs.beam_of_one(lane), &mut scratch.stack);
            while let Some(leaf) = walk.next_leaf(simd, best.0) {
                best = nearest_for_one(&self.triangles.of(leaf), &ray, best);
            }
            nearest.set(lane, best);
        }
        nearest
    }

    /// Which active rays cross any triangle before `reach`.
    #[simd]
    pub fn blocked<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        scratch: &mut MeshScratch,
    ) -> Mask<S> {
        if let Some(tiny) = &self.tiny {
            return tiny.nearest(simd, rays, reach, active, false).distance.simd_lt(reach);
        }
        let mut blocked = LaneSet(0);
        let mut slabs = Slabs::new(&self.bvh, rays, reach, active);
        if slabs.waiting.size() == 0 {
            return blocked.mask(simd);
        }
        let (sheared, mut strays) = (Sheared::new(rays, slabs.main_axes(), false), LaneSet(0));
        while let Some((leader, group)) = slabs.next_group(&self.bvh, rays) {
            if group.size() < SMALLEST_BEAM {
                strays.0 |= group.0;
                continue;
            }
            let (mut open, sheared) = (group.mask(simd), sheared.led_by(leader));
            let mut walk =
                Walk::<S, false>::new(&self.bvh, slabs.beam_around(leader, open), &mut scratch.stack);
            let farthest = only(open, reach).reduce_max();
            while let Some(leaf) = walk.next_leaf(simd, farthest) {
                let inside = open & walk.rays_in_leaf(&slabs, reach);
                if inside.any_true() {
                    open &= !blocks_several(&self.triangles.of(leaf), &sheared, reach, inside);
                    if !open.any_true() {
                        break;
                    }
                }
            }
            blocked.0 |= group.0 & !LaneSet::of(open).0;
        }
        if let Some(leaves) = scratch.sweep.run(&self.bvh, &slabs, strays, reach) {
            for (lane, leaf) in leaves {
                if blocked.0 >> lane & 1 == 0 {
                    let blocks = blocks_one(&self.triangles.of(leaf), &sheared.spread(lane), reach[lane]);
                    blocked.0 |= u32::from(blocks) << lane;
                }
            }
            return blocked.mask(simd);
        }
        for lane in strays {
            let ray = sheared.spread(lane);
            let mut walk = Walk::<S, false>::new(&self.bvh, slabs.beam_of_one(lane), &mut scratch.stack);
            while let Some(leaf) = walk.next_leaf(simd, reach[lane]) {
                if blocks_one(&self.triangles.of(leaf), &ray, reach[lane]) {
                    blocked.0 |= 1 << lane;
                    break;
                }
            }
        }
        blocked.mask(simd)
    }
}

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    fn set(&mut self, lane: usize, (distance, triangle): (f32, i32)) {
        let simd = self.distance.simd;
        let lane = lane_numbers(simd).simd_eq(lane as i32);
        self.distance = lane.select(floats(simd, distance), self.distance);
        self.triangle = lane.select(ints(simd, triangle), self.triangle);
    }

    /// Tests some rays against a leaf, looping over whichever there are fewer of.
    #[inline(always)]
    fn improve(&mut self, triangles: &LeafTriangles<'_>, rays: &Sheared<S>, active: Mask<S>) {
        let lanes = LaneSet::of(active);
        if lanes.size() < triangles.count {
            for lane in lanes {
                self.set(
                    lane,
                    nearest_for_one(
                        triangles,
                        &rays.spread(lane),
                        (self.distance[lane], self.triangle[lane]),
                    ),
                );
            }
            return;
        }
        for column in 0..triangles.count {
            if let Some(Crossings { lanes, distance }) = triangles.cross_one(column, rays, active) {
                let number = ints(active.token(), triangles.number(column));
                let wins = lanes & beats(distance, number, self.distance, self.triangle);
                self.distance = wins.select(distance, self.distance);
                self.triangle = wins.select(number, self.triangle);
            }
        }
    }
}

#[inline(always)]
fn nearest_for_one<S: Simd>(
    triangles: &LeafTriangles<'_>,
    ray: &Sheared<S>,
    mut best: (f32, i32),
) -> (f32, i32) {
    if let Some(Crossings { lanes, distance }) = triangles.cross_all(ray) {
        for column in LaneSet::of(lanes) {
            let (distance, number) = (distance[column], triangles.number(column));
            if distance < best.0 || (distance == best.0 && number > best.1) {
                best = (distance, number);
            }
        }
    }
    best
}

#[inline(always)]
fn blocks_one<S: Simd>(triangles: &LeafTriangles<'_>, ray: &Sheared<S>, reach: f32) -> bool {
    match triangles.cross_all(ray) {
        Some(Crossings { lanes, distance }) => (lanes & distance.simd_lt(reach)).any_true(),
        None => false,
    }
}

#[inline(always)]
fn blocks_several<S: Simd>(
    triangles: &LeafTriangles<'_>,
    rays: &Sheared<S>,
    reach: Floats<S>,
    active: Mask<S>,
) -> Mask<S> {
    let (lanes, mut blocked) = (LaneSet::of(active), LaneSet(0));
    if lanes.size() < triangles.count {
        for lane in lanes {
            blocked.0 |= u32::from(blocks_one(triangles, &rays.spread(lane), reach[lane])) << lane;
        }
    } else {
        for column in 0..triangles.count {
            if let Some(Crossings { lanes, distance }) = triangles.cross_one(column, rays, active) {
                blocked.0 |= LaneSet::of(lanes & distance.simd_lt(reach)).0;
            }
        }
    }
    blocked.mask(active.token())
}
