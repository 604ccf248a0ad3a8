//! Sampling the sky through a room's windows, wherever those turn out to be.
//!
//! A few paths are walked through the scene before it is drawn. If most of their rays stay inside, a box is put around
//! their hits, and each ray that escapes marks the cell of the box's wall that it left by. Light samples are then aimed at
//! the marked cells, as at portals that no one had to place. The walk depends on the whole picture alone, so regions and
//! threads all get the same box.

use std::f32::consts::PI;

use crate::geometry::Rays;
use crate::math::distribution::Distribution2d;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler, by_cosine};
use crate::math::{Level, Vec3, Vec3s, dispatch};
use crate::shading::context::ShadingContext;
use crate::shading::interaction::SurfaceInteraction;
use crate::shading::options::Detail;
use crate::visibility::{QueryKind, Tracer, TraversalScratch, View};

/// There is a path for every eight pixels, within these counts.
const LEAST_PATHS: usize = 1024;
const MOST_PATHS: usize = 8192;
/// So many tell whether the scene is a room at all.
const TRIAL_PATHS: usize = 256;
const RAYS_PER_PATH: u32 = 7;
/// With more escapes for each hit, sampling the BSDF finds the sky well enough.
const MOST_OPEN: f32 = 0.25;
/// Fewer say too little of where the openings are.
const LEAST_ESCAPES: usize = 16;
/// On each side, this share of the hits is left outside the box, since some lie outdoors.
const STRAYS: f32 = 0.03;
/// Along each side of a wall.
const CELLS: usize = 32;

#[derive(Clone)]
pub struct Openings {
    room: Room,
    /// The six walls lie one below another.
    walls: Distribution2d,
    /// How many rays escape for each that hits something.
    pub openness: f32,
}

/// A box in render space.
#[derive(Clone, Copy)]
struct Room {
    corner: Vec3,
    size: Vec3,
}

#[derive(Default)]
struct Walk {
    hits: Vec<Vec3>,
    /// Each one's origin, its direction, and the brightness of the sky there.
    escapes: Vec<(Vec3, Vec3, f32)>,
    traversal: TraversalScratch,
}

impl Openings {
    /// `None` unless the view is of a room that a sky lights.
    pub fn find(view: &View, tracer: Tracer<'_>, shading: &ShadingContext, level: Level) -> Option<Self> {
        if shading.environment.panorama.is_none() && shading.ambient == Vec3::ZERO {
            return None;
        }
        let (mut walk, paths) =
            (Walk::default(), ((view.size[0] * view.size[1]) as usize / 8).clamp(LEAST_PATHS, MOST_PATHS));
        for first in (0..paths).step_by(LANES) {
            if first >= TRIAL_PATHS && walk.openness() > MOST_OPEN {
                return None;
            }
            dispatch!(level, simd => walk.add_paths(simd, first, (view, tracer, shading)));
        }
        let (room, mut marks) = (Room::around(&walk.hits)?, vec![0.0; 6 * CELLS * CELLS]);
        let mut count = 0;
        for &(origin, direction, brightness) in walk.escapes.iter().filter(|escape| escape.2 > 0.0) {
            let Some(([u, v], _)) = room.exit(origin, direction) else { continue };
            let cell = |at: f32, cells: usize| ((at * cells as f32) as usize).min(cells - 1);
            marks[cell(v, 6 * CELLS) * CELLS + cell(u, CELLS)] += f64::from(brightness);
            count += 1;
        }
        // Blurring fills the cells of an opening that no ray happened to cross.
        let blurred = |x: usize, y: usize| {
            let near = |at: usize, step: usize| at / CELLS * CELLS + (at % CELLS + step).clamp(1, CELLS) - 1;
            let tap = |tap: usize| [1.0, 4.0, 1.0][tap % 3] * [1.0, 4.0, 1.0][tap / 3];
            (0..9).map(|at| marks[near(y, at / 3) * CELLS + near(x, at % 3)] * tap(at)).sum()
        };
        (count >= LEAST_ESCAPES).then(|| Self {
            room,
            walls: Distribution2d::new([CELLS, 6 * CELLS], blurred),
            openness: walk.openness(),
        })
    }

    /// Where the points are in the room. Only those can sample its openings.
    #[inline(always)]
    pub fn surround<S: Simd>(&self, points: Vec3s<S>) -> Mask<S> {
        let inside = points - self.room.corner;
        inside.smallest().simd_gt(0.0) & (inside - self.room.size).largest().simd_lt(0.0)
    }

    /// Unit directions from points in the room, for these lanes.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        origin: Vec3s<S>,
        (u, v): (Floats<S>, Floats<S>),
        lanes: Mask<S>,
    ) -> Vec3s<S> {
        let (mut targets, ([across, down], _)) = ([[0.0; LANES]; 3], self.walls.sample((u, v)));
        for lane in LaneSet::of(lanes) {
            let target = self.room.point([across[lane], down[lane]]);
            (0..3).for_each(|axis| targets[axis][lane] = target[axis]);
        }
        (Vec3s::load(u.simd, &targets) - origin).unit()
    }

    /// The pdf with which [`sample`](Self::sample) gives the directions of these rays.
    #[inline(always)]
    pub fn pdf<S: Simd>(&self, rays: &Rays<S>, lanes: Mask<S>) -> Floats<S> {
        let mut pdf = [0.0; LANES];
        for lane in LaneSet::of(lanes) {
            if let Some((place, jacobian)) = self.room.exit(rays.origin.lane(lane), rays.direction.lane(lane))
            {
                pdf[lane] = self.walls.pdf(place) * jacobian * PI;
            }
        }
        pdf.simd_into(lanes.token())
    }
}

impl Room {
    fn around(hits: &[Vec3]) -> Option<Self> {
        let last = hits.len().checked_sub(1)?;
        let strays = (last as f32 * STRAYS) as usize;
        let [low, high] = [strays, last - strays].map(|rank| {
            Vec3::from_array([0, 1, 2].map(|axis| {
                let mut values: Vec<f32> = hits.iter().map(|hit| hit[axis]).collect();
                *values.select_nth_unstable_by(rank, f32::total_cmp).1
            }))
        });
        // The walls themselves must be inside.
        let margin = (high - low).max_element() * 0.01;
        (margin > 1e-12 && margin < 1e12)
            .then(|| Self { corner: low - margin, size: high - low + 2.0 * margin })
    }

    /// The point of a wall that a point of the unit square stands for.
    #[inline]
    fn point(&self, [u, v]: [f32; 2]) -> Vec3 {
        let wall = ((v * 6.0) as usize).min(5);
        let (axis, mut within) = (wall / 2, Vec3::ZERO);
        (within[axis], within[(axis + 1) % 3], within[(axis + 2) % 3]) =
            ((wall % 2) as f32, u, v * 6.0 - wall as f32);
        self.corner + within * self.size
    }

    /// Where in that square a ray from inside leaves, and the area of the square for each steradian there.
    #[inline]
    fn exit(&self, origin: Vec3, direction: Vec3) -> Option<([f32; 2], f32)> {
        let (start, step) = ((origin - self.corner) / self.size, direction / self.size);
        let distances = Vec3::select(step.cmpgt(Vec3::ZERO), 1.0 - start, start) / step.abs();
        let axis = distances.min_position();
        let (within, wall) = (start + step * distances[axis], 2 * axis + usize::from(step[axis] > 0.0));
        let [across, down] = [1, 2].map(|next| (axis + next) % 3);
        let place = [within[across], (wall as f32 + within[down].clamp(1e-4, 1.0 - 1e-4)) / 6.0];
        let jacobian = distances[axis] * distances[axis]
            / (6.0 * self.size[across] * self.size[down] * direction[axis].abs());
        (start.min_element() > 0.0 && start.max_element() < 1.0 && jacobian.is_finite())
            .then_some((place, jacobian))
    }
}

impl Walk {
    fn openness(&self) -> f32 {
        (self.escapes.len() + 1) as f32 / (self.hits.len() + 1) as f32
    }

    /// Eight paths from the camera, which bounce off everything as off a diffuse wall, and go straight through glass.
    #[simd]
    fn add_paths<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        (view, tracer, shading): (&View, Tracer<'_>, &ShadingContext),
    ) {
        let sampler =
            Sampler { x: ints(simd, 0), y: ints(simd, 0), index: lane_numbers(simd) + first as i32, seed: 0 };
        let ((right, down), table) = (sampler.square(Purpose::Pixel), &tracer.scene_bvh.table);
        let (rays, mut active) = view.warped_rays(right * view.size[0], down * view.size[1]);
        let (mut rays, mut surface, mut has_bounced) =
            (view.clipped(rays), SurfaceInteraction::blank(simd), LaneSet(0));
        for number in 0..RAYS_PER_PATH {
            let (kind, t_max) = (QueryKind::ClosestHit { cull: number == 0 }, floats(simd, f32::INFINITY));
            let hits = tracer.closest_hits((&rays, t_max), active, kind, &mut self.traversal);
            let escapes = active & !hits.found() & has_bounced.mask(simd);
            if escapes.any_true() {
                // A sun is sampled well without this, so the sky is blurred.
                let sky = shading.environment.radiance(simd, rays.direction, floats(simd, 0.6), escapes)
                    + shading.ambient;
                for lane in LaneSet::of(escapes) {
                    self.escapes.push((rays.origin.lane(lane), rays.direction.lane(lane), sky.sum()[lane]));
                }
            }
            active = hits.found();
            if !active.any_true() {
                return;
            }
            shading.find_surface(simd, table, Detail::Outline, (&rays, &hits), &mut surface);
            let mut bounces = LaneSet(0);
            for lane in LaneSet::of(active) {
                if table.instances[hits.instance[lane] as usize].properties.transmittance == Vec3::ZERO {
                    self.hits.push(surface.position.lane(lane));
                    bounces.0 |= 1 << lane;
                }
            }
            let scattered = by_cosine(sampler.square(Purpose::Path(number))).around(surface.geometric_normal);
            rays = surface.spawn_rays(Vec3s::select(bounces.mask(simd), scattered, rays.direction));
            has_bounced.0 |= bounces.0;
        }
    }
}
