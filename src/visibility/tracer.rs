//! Rays against a whole world.

use super::bvh::{Bvh, Item, Slabs, Stack, Walk};
use super::layout::{Body, Form, Layout};
use super::mesh_tree::{MeshScratch, MeshTree};
use super::{Hits, NOTHING, PerMesh, Rays};
use crate::job::Workers;
use crate::math::lanes::*;
use crate::math::{Bounds, Level, Vec3, Vec3s};

/// Up to this many bodies are quicker to test one after another than through a tree.
const FEW_BODIES: usize = 24;

/// A layout with the trees that rays need. Meshes keep theirs for as long as they stay in the layout.
#[derive(Default)]
pub struct Tracer {
    pub layout: Layout,
    pub trees: PerMesh<MeshTree>,
    /// For each body.
    hulls: Vec<Hull>,
    /// The bodies that every ray is tested against: the endless ones, or all if they are few.
    pub listed: Vec<usize>,
    /// The other bodies, in the order of the tree's leaves.
    pub sorted: Vec<Item>,
    pub bvh: Bvh,
}

/// The centre and squared radius of a sphere around a body, where testing that first saves time.
struct Hull(Option<(Vec3, f32)>);

/// One thread's memory for tracing.
#[derive(Default)]
pub struct Stacks {
    bodies: Stack,
    triangles: MeshScratch,
}

impl Tracer {
    /// Builds what rays need in the current layout.
    pub fn prepare(&mut self, level: Level, workers: &Workers) {
        self.trees.update(&self.layout, workers, |mesh| MeshTree::build(mesh, level, workers));
        let bodies = &self.layout.bodies;
        self.hulls.clear();
        self.hulls.extend(bodies.iter().map(Hull::around));
        self.listed.clear();
        self.sorted.clear();
        for (number, body) in bodies.iter().enumerate() {
            match padded_bounds(body).filter(|_| bodies.len() > FEW_BODIES) {
                Some(bounds) => {
                    self.sorted.push(Item::new(number, bounds.min.as_vec3(), bounds.max.as_vec3()))
                }
                None => self.listed.push(number),
            }
        }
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
        let mut hits = Hits::none(reach.min(f32::MAX));
        for &body in &self.listed {
            self.hit_body(body, rays, active, cull, &mut hits, &mut stacks.triangles);
        }
        if self.sorted.is_empty() {
            return hits;
        }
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
                        &mut hits,
                        &mut stacks.triangles,
                    );
                }
            }
        }
        hits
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
        for &body in &self.listed {
            if self.dim(body, rays, reach, light.alive, &mut light, &mut stacks.triangles) {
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
    fn hit_body<S: Simd>(
        &self,
        body: usize,
        rays: &Rays<S>,
        active: Mask<S>,
        cull: bool,
        hits: &mut Hits<S>,
        stack: &mut MeshScratch,
    ) {
        if self.hulls[body].is_missed(rays, active) {
            return;
        }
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
        if self.hulls[number].is_missed(rays, active) {
            return false;
        }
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

impl Hull {
    fn around(body: &Body) -> Self {
        let is_costly = match &body.form {
            Form::Solid(solid) => solid.is_costly(),
            Form::Mesh(_) => true,
        };
        let sphere = |bounds: Bounds| {
            (bounds.centre().as_vec3(), (bounds.size().length_squared() / 4.0 * 1.01) as f32)
        };
        Self(padded_bounds(body).filter(|_| is_costly).map(sphere))
    }

    /// Whether no active ray meets it.
    #[inline(always)]
    fn is_missed<S: Simd>(&self, rays: &Rays<S>, active: Mask<S>) -> bool {
        let Some((centre, radius_squared)) = self.0 else { return false };
        let to_centre = Vec3s::splat(active.token(), centre) - rays.origin;
        let ahead = to_centre.dot(rays.direction).max(0.0);
        // A far ray's rounding errors grow with its distance.
        let slack = ahead * ahead * 1e-9 + radius_squared;
        !(active & (to_centre - rays.direction * ahead).length_squared().simd_le(slack)).any_true()
    }
}

/// The body's box, grown by more than its test can err.
fn padded_bounds(body: &Body) -> Option<Bounds> {
    let bounds = body.bounds?;
    let padding = (bounds.magnitude() + f64::from(body.magnitude)) * 2e-6;
    Some(Bounds { min: bounds.min - padding, max: bounds.max + padding })
}
