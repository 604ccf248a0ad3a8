//! Rays against a whole world.

use glam::Vec3Swizzles;

use super::bvh::{Bvh, Item, Slabs, Stack, Walk};
use super::hull::{Approach, Hull, padded_bounds};
use super::layout::{Body, Form, Layout};
use super::mesh_tree::{MeshScratch, MeshTree};
use super::{Hits, NOTHING, PerMesh, Rays};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Bounds, Level};

/// Up to this many bodies are quicker to test one after another than through a tree.
const FEW_BODIES: usize = 24;
/// A body whose box has this share of the surface of the whole scene's is met by so many rays that a tree cannot help.
const LARGE: f64 = 0.1;

/// A layout with the trees that rays need. Meshes keep theirs for as long as they stay in the layout.
#[derive(Default)]
pub struct Tracer {
    pub layout: Layout,
    pub trees: PerMesh<MeshTree>,
    /// The bodies that every ray is tested against: the endless and the large ones, or all if they are few.
    pub listed: Vec<usize>,
    /// For each of those.
    pub(super) hulls: Vec<Hull>,
    has_hulls: bool,
    /// The other bodies, in the order of the tree's leaves.
    pub sorted: Vec<Item>,
    pub bvh: Bvh,
}

/// One thread's memory for tracing.
#[derive(Default)]
pub struct Stacks {
    bodies: Stack,
    pub(super) triangles: MeshScratch,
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
        self.hulls.extend(self.listed.iter().map(|&number| Hull::around(&bodies[number])));
        self.has_hulls = self.hulls.iter().any(Hull::is_there);
        if !self.sorted.is_empty() {
            self.bvh.build(&mut self.sorted, 1, level, workers);
        }
    }

    /// The memory of all trees, with their copies of the triangles.
    pub fn bytes(&self) -> usize {
        self.bvh.bytes() + self.trees.all().map(MeshTree::bytes).sum::<usize>()
    }

    /// The first hit of each active ray, no farther than `reach`. With `cull`, rays pass the backs of culled bodies.
    #[simd]
    pub fn nearest<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        cull: bool,
        stacks: &mut Stacks,
    ) -> Hits<S> {
        let (mut hits, approach) = (Hits::none(reach.min(f32::MAX)), Approach::of(rays, self.has_hulls));
        for (&body, hull) in self.listed.iter().zip(&self.hulls) {
            let near = hull.met_by(&approach, hits.distance, active);
            if !hull.is_there() || near.any_true() {
                self.hit_body(body, rays, near, cull, &mut hits, &mut stacks.triangles);
            }
        }
        if !self.sorted.is_empty() {
            self.hit_tree(simd, rays, active, cull, &mut hits, stacks);
        }
        hits
    }

    /// Improves the hits by the bodies in the tree.
    #[simd]
    pub(super) fn hit_tree<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        active: Mask<S>,
        cull: bool,
        hits: &mut Hits<S>,
        stacks: &mut Stacks,
    ) {
        let mut slabs = Slabs::new(&self.bvh, rays, hits.distance, active);
        while let Some((leader, group)) = slabs.next_group(&self.bvh, rays) {
            let group = group.mask(simd);
            let mut walk =
                Walk::<S, true>::new(&self.bvh, slabs.beam_around(leader, group), &mut stacks.bodies);
            while let Some(leaf) = walk.next_leaf(simd, only(group, hits.distance).reduce_max()) {
                let inside = group & walk.rays_in_leaf(&slabs, hits.distance);
                if inside.any_true() {
                    self.hit_body(
                        self.sorted[leaf.first].number(),
                        rays,
                        inside,
                        cull,
                        hits,
                        &mut stacks.triangles,
                    );
                }
            }
        }
    }

    /// The share of light that gets as far as `reach` along each active ray; 0 in the other lanes.
    ///
    /// A body dims a ray once, however often it is crossed. Unless `through_glass`, every body stops it.
    #[simd]
    pub fn transmission<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        through_glass: bool,
        stacks: &mut Stacks,
    ) -> Floats<S> {
        let reach = reach.min(f32::MAX);
        let mut light = Light { share: only(active, floats(simd, 1.0)), alive: active, through_glass };
        let approach = Approach::of(rays, self.has_hulls);
        for (&body, hull) in self.listed.iter().zip(&self.hulls) {
            let near = hull.met_by(&approach, reach, light.alive);
            if (!hull.is_there() || near.any_true())
                && self.dim(body, rays, reach, near, &mut light, &mut stacks.triangles)
            {
                return light.share;
            }
        }
        if self.sorted.is_empty() {
            return light.share;
        }
        let mut slabs = Slabs::new(&self.bvh, rays, reach, light.alive);
        while let Some((leader, group)) = slabs.next_group(&self.bvh, rays) {
            let group = group.mask(simd);
            // The fixed order multiplies shares alike however the rays were grouped.
            let mut walk =
                Walk::<S, false>::new(&self.bvh, slabs.beam_around(leader, group), &mut stacks.bodies);
            let farthest = only(group, reach).reduce_max();
            while let Some(leaf) = walk.next_leaf(simd, farthest) {
                let inside = group & light.alive & walk.rays_in_leaf(&slabs, reach);
                if inside.any_true() {
                    self.dim(
                        self.sorted[leaf.first].number(),
                        rays,
                        reach,
                        inside,
                        &mut light,
                        &mut stacks.triangles,
                    );
                    if !(group & light.alive).any_true() {
                        break;
                    }
                }
            }
        }
        light.share
    }

    #[inline(always)]
    pub(super) fn hit_body<S: Simd>(
        &self,
        body: usize,
        rays: &Rays<S>,
        active: Mask<S>,
        cull: bool,
        hits: &mut Hits<S>,
        stack: &mut MeshScratch,
    ) {
        let cull = cull && self.layout.bodies[body].is_culled;
        match (&self.layout.bodies[body].form, self.trees.of(body)) {
            (Form::Solid(solid), _) => {
                if let Some(crossing) = solid.cross(rays, active, cull) {
                    hits.offer(crossing.lanes, crossing.distance, body);
                }
            }
            (Form::Mesh(instance), Some(tree)) => {
                let nearest = tree.nearest(
                    active.token(),
                    &instance.rays_in_mesh(rays),
                    hits.distance,
                    active,
                    cull,
                    stack,
                );
                let won = hits.offer(nearest.triangle.simd_gt(NOTHING), nearest.distance, body);
                hits.triangle = won.select(nearest.triangle, hits.triangle);
            }
            (Form::Mesh(_), None) => unreachable!("every mesh gets its tree in `prepare`"),
        }
    }

    /// Dims the active rays that cross a body, and says whether that put the last one out.
    #[inline(always)]
    fn dim<S: Simd>(
        &self,
        number: usize,
        rays: &Rays<S>,
        reach: Floats<S>,
        active: Mask<S>,
        light: &mut Light<S>,
        stack: &mut MeshScratch,
    ) -> bool {
        let body = &self.layout.bodies[number];
        let crossed = match (&body.form, self.trees.of(number)) {
            (Form::Solid(solid), _) => match solid.cross(rays, active, false) {
                Some(crossing) => crossing.lanes & crossing.distance.simd_lt(reach),
                None => return false,
            },
            (Form::Mesh(instance), Some(tree)) => {
                tree.blocked(active.token(), &instance.rays_in_mesh(rays), reach, active, stack)
            }
            (Form::Mesh(_), None) => unreachable!("every mesh gets its tree in `prepare`"),
        };
        if !crossed.any_true() {
            return false;
        }
        let passing = if light.through_glass { body.transmission } else { 0.0 };
        light.share = crossed.select(light.share * passing, light.share);
        light.alive = light.share.simd_gt(0.0);
        !light.alive.any_true()
    }
}

/// What is left of the light along eight rays.
struct Light<S: Simd> {
    share: Floats<S>,
    alive: Mask<S>,
    through_glass: bool,
}
