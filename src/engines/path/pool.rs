//! The paths of a batch that are still going, sorted by what they hit so that lanes shade alike.

use super::media::Media;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::{
    Hits, NOTHING, QUERIES, Queries, Query, QueryKind, Rays, SceneBvh, TraversalScratch,
};

/// Bodies share this many bins in turn.
const BINS: usize = 64;

/// It has met nothing but holes.
pub const IS_FROM_CAMERA: i32 = 1;
/// It has met nothing but holes, glass and classic mirrors.
pub const IS_CLEAR: i32 = 2;
/// It has not yet met the surface that guides the denoiser.
pub const IS_UNGUIDED: i32 = 4;
const FLAG_BITS: u32 = 3;

/// Eight paths.
#[derive(Clone, Copy)]
pub struct Paths<S: Simd> {
    pub rays: Rays<S>,
    /// Of the material's choice of this ray, times π.
    pub density: Floats<S>,
    /// How far the ray had come through holes before its origin.
    pub travelled: Floats<S>,
    pub weight: Vec3s<S>,
    pub media: Media<S>,
    pub slots: Ints<S>,
    pub flags: Ints<S>,
    pub bounces: Ints<S>,
}

#[derive(Default)]
pub struct Pool {
    /// Each path's two records, and room for more.
    records: [Vec<[f32; LANES]>; 2],
    count: usize,
    /// Each one's hit, and room for whole lanes.
    distances: Vec<f32>,
    instances: Vec<i32>,
    triangles: Vec<i32>,
    order: Vec<i32>,
}

impl<S: Simd> Paths<S> {
    #[inline(always)]
    pub fn have(&self, flag: i32) -> Mask<S> {
        (self.flags & flag).simd_eq(flag)
    }

    #[inline(always)]
    pub fn lose(&mut self, flag: i32, lanes: Mask<S>) {
        self.flags &= !(lanes.to_vector() & flag);
    }
}

impl Pool {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, paths: &Paths<S>, active: Mask<S>) {
        let Paths { rays: Rays { origin, direction }, weight, media: Media([first, second, third]), .. } =
            *paths;
        let tag = paths.slots << FLAG_BITS | paths.flags;
        let fields = [
            [
                origin.x,
                origin.y,
                origin.z,
                direction.x,
                direction.y,
                direction.z,
                paths.density,
                tag.bitcast(),
            ],
            [
                weight.x,
                weight.y,
                weight.z,
                paths.travelled,
                first.bitcast(),
                second.bitcast(),
                third.bitcast(),
                paths.bounces.bitcast(),
            ],
        ];
        let lanes = LaneSet::of(active);
        for (records, [a, b, c, d, e, f, g, h]) in self.records.iter_mut().zip(&fields) {
            let (rows, mut end) = (transpose(active.token(), [a, b, c, d, e, f, g, h]), self.count);
            if records.len() < end + LANES {
                records.resize(2 * (end + LANES), [0.0; LANES]);
            }
            // Writing every row, and moving on only after those that count, needs no branch.
            for (lane, row) in rows.into_iter().enumerate() {
                records[end] = *row;
                end += (lanes.0 >> lane & 1) as usize;
            }
        }
        self.count += lanes.size();
    }

    /// Finds every path's hit, and puts them in order.
    #[simd]
    pub fn trace<S: Simd>(&mut self, simd: S, scene_bvh: &SceneBvh, traversal: &mut TraversalScratch) {
        let room = self.count.next_multiple_of(LANES).max(self.distances.len());
        self.distances.resize(room, 0.0);
        self.instances.resize(room, 0);
        self.triangles.resize(room, 0);
        for first in (0..self.count).step_by(QUERIES * LANES) {
            // Paths that have met nothing but holes pass back faces, so the two kinds are traced apart.
            for cull in [false, true] {
                if !self.trace_some(simd, scene_bvh, first, cull, traversal) {
                    break;
                }
            }
        }
        self.sort();
    }

    /// Finds the hits of the paths from `first` onward that `cull`, or of those that do not. Says if there are others.
    #[inline(always)]
    fn trace_some<S: Simd>(
        &mut self,
        simd: S,
        scene_bvh: &SceneBvh,
        first: usize,
        cull: bool,
        traversal: &mut TraversalScratch,
    ) -> bool {
        let (mut queries, mut has_own, mut has_others) = (Queries::new(), false, false);
        for at in (first..self.count).step_by(LANES).take(QUERIES) {
            let numbers = (lane_numbers(simd) + at as i32).min(self.count as i32 - 1);
            let [x, y, z, along_x, along_y, along_z, _, tag] = gather(&self.records[0], numbers);
            let rays = Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) };
            let is_own =
                (tag.bitcast::<Ints<S>>() & IS_FROM_CAMERA).simd_eq(IS_FROM_CAMERA * i32::from(cull));
            queries.push(Query::new(
                rays,
                floats(simd, f32::INFINITY),
                is_own & first_lanes(simd, self.count - at),
            ));
            (has_own, has_others) = (has_own | is_own.any_true(), has_others | !is_own.all_true());
        }
        if has_own {
            scene_bvh.trace(simd, &mut queries, QueryKind::ClosestHit { cull }, traversal);
            for (Query { hits, .. }, at) in queries.iter().zip((first..).step_by(LANES)) {
                let is_own = hits.distance.simd_gt(0.0);
                store(is_own.select(hits.distance, load(simd, &self.distances, at)), &mut self.distances, at);
                for (found, kept) in
                    [(hits.instance, &mut self.instances), (hits.triangle, &mut self.triangles)]
                {
                    is_own.select(found, load_ints(simd, kept, at)).store_slice(&mut kept[at..][..LANES]);
                }
            }
        }
        has_others
    }

    #[inline(always)]
    fn hits<S: Simd>(&self, numbers: Ints<S>) -> Hits<S> {
        let (simd, mut distances, mut instances, mut triangles) =
            (numbers.simd, [0.0; LANES], [0; LANES], [0; LANES]);
        for (lane, at) in numbers.to_array().into_iter().map(|number| number as usize).enumerate() {
            (distances[lane], instances[lane], triangles[lane]) =
                (self.distances[at], self.instances[at], self.triangles[at]);
        }
        Hits {
            distance: distances.simd_into(simd),
            instance: instances.simd_into(simd),
            triangle: triangles.simd_into(simd),
        }
    }

    fn sort(&mut self) {
        let (bin, mut starts) = (
            |instance: i32| if instance == NOTHING { 0 } else { 1 + instance as usize % BINS },
            [0; BINS + 2],
        );
        let instances = &self.instances[..self.count];
        instances.iter().for_each(|&instance| starts[bin(instance) + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        self.order.resize(self.order.len().max(self.count + LANES), 0);
        self.order[self.count..][..LANES].fill(0);
        for (path, &instance) in (0..).zip(instances) {
            self.order[starts[bin(instance)]] = path;
            starts[bin(instance)] += 1;
        }
    }

    /// Eight paths from this place in the order onward, their hits, and which of them there are.
    #[inline(always)]
    pub fn eight<S: Simd>(&self, simd: S, first: usize) -> (Paths<S>, Hits<S>, Mask<S>) {
        let (numbers, active) =
            (load_ints(simd, &self.order, first), first_lanes(simd, (self.len() - first).min(LANES)));
        let [x, y, z, along_x, along_y, along_z, density, tag] = gather(&self.records[0], numbers);
        let [red, green, blue, travelled, inner, middle, outer, bounces] = gather(&self.records[1], numbers);
        let (hits, tag) = (self.hits(numbers), tag.bitcast::<Ints<S>>());
        let paths = Paths {
            rays: Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) },
            density,
            travelled,
            weight: Vec3s::new(red, green, blue),
            media: Media([inner.bitcast(), middle.bitcast(), outer.bitcast()]),
            slots: tag >> FLAG_BITS,
            flags: tag & ((1 << FLAG_BITS) - 1),
            bounces: bounces.bitcast(),
        };
        (paths, Hits { instance: active.select(hits.instance, ints(simd, NOTHING)), ..hits }, active)
    }
}
