//! Rays against a whole world.

use glam::Vec3Swizzles;

use super::bvh::{Bvh, Item, Slabs, Stack, Walk};
use super::hull::{Hull, padded_bounds};
use super::light_buffers::LightBuffers;
use super::mesh::{MeshScratch, MeshTree};
use super::query::Target;
use super::{Beacon, Body, Form, Goal, Hits, Layout, PerMesh, Query, Rays, Solid};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Bounds, Level, Vec3};

/// Up to this many bodies are quicker to test one after another than through a tree.
const FEW_BODIES: usize = 24;
/// A body whose box has this share of the surface of the whole scene's is met by so many rays that a tree cannot help.
const LARGE: f64 = 0.1;
/// How many leaves wide a beam through the tree may be, on each side of its first ray.
const BEAM_WIDTH: f32 = 3.0;

/// A layout with the trees that rays need. Meshes keep theirs for as long as they stay in the layout.
#[derive(Default)]
pub struct Tracer {
    pub layout: Layout,
    pub trees: PerMesh<MeshTree>,
    /// The bodies that every ray is tested against: the endless and the large ones, or all if they are few.
    pub listed: Vec<usize>,
    /// For each body, unless it is endless or quicker to test than its box.
    hulls: Vec<Option<Hull>>,
    has_hulls: bool,
    /// The other bodies, in the order of the tree's leaves.
    pub sorted: Vec<Item>,
    pub bvh: Bvh,
    pub(super) light_buffers: LightBuffers,
}

/// One thread's memory for tracing.
#[derive(Default)]
pub struct Stacks {
    bodies: Stack,
    triangles: Box<MeshScratch>,
}

impl Tracer {
    /// Builds what rays need in the current layout.
    pub fn prepare(&mut self, level: Level, workers: &Workers) {
        self.trees.update(&self.layout, workers, |mesh| MeshTree::build(mesh, level, workers));
        let bodies = &self.layout.bodies;
        let surface = |bounds: Bounds| bounds.size().dot(bounds.size().yzx());
        let least =
            LARGE * surface(bodies.iter().filter_map(|body| body.bounds).fold(Bounds::EMPTY, Bounds::union));
        let is_large = |body: &Body| body.bounds.is_some_and(|bounds| surface(bounds) >= least);
        let are_large_few = bodies.iter().filter(|body| is_large(body)).count() <= FEW_BODIES / 2;
        self.light_buffers.clear();
        self.listed.clear();
        self.sorted.clear();
        for (number, body) in bodies.iter().enumerate() {
            match padded_bounds(body)
                .filter(|_| bodies.len() > FEW_BODIES && !(are_large_few && is_large(body)))
            {
                Some(bounds) => {
                    self.sorted.push(Item::new(number, bounds.min.as_vec3(), bounds.max.as_vec3()))
                }
                None => self.listed.push(number),
            }
        }
        self.hulls.clear();
        let is_cheap = |body: &Body| matches!(&body.form, Form::Solid(solid) if !solid.is_costly());
        self.hulls.extend(
            bodies.iter().map(|body| padded_bounds(body).filter(|_| !is_cheap(body)).map(Hull::around)),
        );
        self.has_hulls = self.hulls.iter().any(Option::is_some);
        if !self.sorted.is_empty() {
            self.bvh.build(&mut self.sorted, 1, level, workers);
        }
    }

    /// Then builds what speeds up [`Goal::Lamp`] for these lamps, in a picture of so many samples.
    pub fn prepare_lamps(&mut self, beacons: impl Iterator<Item = Beacon>, samples: u64, workers: &Workers) {
        self.light_buffers.choose(&self.layout, &self.listed, beacons, samples);
        self.light_buffers.fill(&self.layout, &self.trees, workers);
    }

    /// The memory of all trees, with their copies of the triangles.
    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.trees.all().map(MeshTree::bytes).sum::<usize>()
    }

    /// The first hit of each active ray, no farther than `reach`.
    #[inline(always)]
    pub fn nearest<S: Simd>(
        &self,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        cull: bool,
        stacks: &mut Stacks,
    ) -> Hits<S> {
        let mut query = [Query::new(*rays, reach, active)];
        self.trace(reach.simd, &mut query, Goal::First { cull }, stacks);
        query[0].hits
    }

    /// The share of light that gets as far as `reach` along each active ray; 0 in the other lanes.
    #[inline(always)]
    pub fn transmission<S: Simd>(
        &self,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        through_glass: bool,
        stacks: &mut Stacks,
    ) -> Floats<S> {
        let mut query = [Query::new(*rays, reach, active)];
        self.trace(reach.simd, &mut query, Goal::Light { through_glass }, stacks);
        query[0].share
    }

    /// Answers some queries, one body after another. The more they are, the more work they can share.
    #[simd]
    pub fn trace<S: Simd>(&self, simd: S, queries: &mut [Query<S>], goal: Goal, stacks: &mut Stacks) {
        if self.has_hulls {
            for query in &mut *queries {
                query.pace = query.rays.pace();
            }
        }
        for &body in &self.listed {
            self.meet(simd, body, queries, goal, &mut stacks.triangles);
        }
        if !self.sorted.is_empty() {
            for query in queries {
                self.walk_tree(simd, query, goal, stacks);
            }
        }
    }

    #[simd]
    fn walk_tree<S: Simd>(&self, simd: S, query: &mut Query<S>, goal: Goal, stacks: &mut Stacks) {
        let (slabs, rays) = (Slabs::new(&self.bvh, &query.rays), query.rays);
        let (met, exit) = slabs.meet_whole(&self.bvh, query.hits.distance);
        let mut waiting = LaneSet::of(met & query.active());
        while let Some(leader) = waiting.first() {
            let group = slabs.heading_like(leader) & self.bvh.runs_beside(&rays, leader, exit, BEAM_WIDTH);
            let group = LaneSet(LaneSet::of(group).0 & waiting.0 | 1 << leader);
            waiting.remove(group);
            let group = group.mask(simd);
            let beam = slabs.beam_around(leader, group);
            // A fixed order multiplies shares alike however the rays were grouped.
            let mut walk = Walk::new(&self.bvh, matches!(goal, Goal::First { .. }), &mut stacks.bodies);
            let mut farthest = only(group, query.hits.distance).reduce_max();
            while farthest > 0.0
                && let Some(leaf) = walk.next_leaf(simd, &beam, farthest)
            {
                let (node, slot) = walk.last_box();
                let reach = query.hits.distance;
                let inside = group & query.active() & slabs.meet(&beam, node, slot, reach);
                if inside.any_true() {
                    query.hits.distance = only(inside, reach);
                    let body = self.sorted[leaf.first].number();
                    self.meet(simd, body, std::slice::from_mut(query), goal, &mut stacks.triangles);
                    query.hits.distance = inside.select(query.hits.distance, reach);
                    farthest = only(group, query.hits.distance).reduce_max();
                }
            }
        }
    }

    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        simd: S,
        number: usize,
        queries: &mut [Query<S>],
        goal: Goal,
        scratch: &mut MeshScratch,
    ) {
        let body = &self.layout.bodies[number];
        let target = goal.target(number, body);
        match (&body.form, self.hulls[number], self.trees.of(number)) {
            // The commonest shapes get loops of their own.
            (&Form::Solid(plane @ Solid::Plane { normal, offset }), ..) => {
                if !matches!(goal, Goal::Lamp(beacon) if start_on_its_side(simd, beacon, normal, offset, queries))
                {
                    meet_solid(&plane, None, &target, queries);
                }
            }
            (&Form::Solid(sphere @ Solid::Sphere { .. }), ..) => meet_solid(&sphere, None, &target, queries),
            (Form::Solid(solid), hull, _) => meet_solid(solid, hull, &target, queries),
            (Form::Mesh(instance), Some(hull), Some(tree)) => {
                for first in 0..queries.len() {
                    // Most rays pass most meshes by, and should not pay for the call.
                    if hull.met_by(&queries[first]).0.any_true() {
                        let buffer = match goal {
                            Goal::Lamp(beacon) => self.light_buffers.of(beacon, number),
                            _ => None,
                        };
                        return tree.trace(
                            simd,
                            (instance, hull),
                            buffer,
                            &target,
                            &mut queries[first..],
                            scratch,
                        );
                    }
                }
            }
            (Form::Mesh(_), ..) => unreachable!("every mesh gets its hull and its tree in `prepare`"),
        }
    }
}

/// Whether all rays start on the lamp's side of a plane, as they do in a room.
#[inline(always)]
fn start_on_its_side<S: Simd>(
    simd: S,
    beacon: Beacon,
    normal: Vec3,
    offset: f32,
    queries: &[Query<S>],
) -> bool {
    let side = (normal.dot(beacon.place) - if beacon.is_sun { 0.0 } else { offset }).signum();
    let mut beyond = first_lanes(simd, 0);
    for query in queries {
        beyond |= query.active() & query.rays.origin.dot(normal * side).simd_le(offset * side);
    }
    !beyond.any_true()
}

#[inline(always)]
fn meet_solid<S: Simd>(solid: &Solid, hull: Option<Hull>, target: &Target, queries: &mut [Query<S>]) {
    for query in queries {
        let mut active = query.active();
        if let Some(hull) = hull {
            active = hull.met_by(query).0;
            if !active.any_true() {
                continue;
            }
        }
        if let Some(crossing) = solid.cross(&query.rays, active, target.cull) {
            query.record(target, crossing.lanes, crossing.distance, None);
        }
    }
}
