//! The paths of a batch that are still going, sorted by what they hit so that lanes shade alike.

use super::media::Media;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::visibility::{Crowd, Hits, NOTHING, Rays, Stacks, Tracer, rays_of};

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
    hits: Crowd,
    /// Whether any has met nothing but holes, so that it passes back faces.
    has_camera_rays: bool,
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
        self.has_camera_rays = false;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, paths: &Paths<S>, active: Mask<S>) {
        let Paths { rays: Rays { origin, direction }, weight, media: Media([first, second, third]), .. } =
            *paths;
        self.has_camera_rays |= (active & paths.have(IS_FROM_CAMERA)).any_true();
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
    pub fn trace<S: Simd>(&mut self, simd: S, tracer: &Tracer, stacks: &mut Stacks) {
        let (records, reach) = (&self.records[0][..self.count], floats(simd, f32::INFINITY));
        if !self.has_camera_rays {
            self.hits.trace(simd, tracer, records, stacks);
            return self.sort();
        }
        self.hits.make_room(self.count);
        for first in (0..self.count).step_by(LANES) {
            let numbers = (lane_numbers(simd) + first as i32).min(self.count as i32 - 1);
            let (rays, active) =
                (rays_of(records, numbers), first_lanes(simd, (self.count - first).min(LANES)));
            let [.., tag] = gather(records, numbers);
            let culls = active & (tag.bitcast::<Ints<S>>() & IS_FROM_CAMERA).simd_gt(0);
            let mut hits = Hits::none(reach);
            for (lanes, cull) in [(culls, true), (active & !culls, false)] {
                if lanes.any_true() {
                    let found = tracer.nearest(simd, &rays, reach, lanes, cull, stacks);
                    hits = Hits {
                        distance: lanes.select(found.distance, hits.distance),
                        body: lanes.select(found.body, hits.body),
                        triangle: lanes.select(found.triangle, hits.triangle),
                    };
                }
            }
            self.hits.store(first, &hits);
        }
        self.sort();
    }

    fn sort(&mut self) {
        let (bin, mut starts) =
            (|body: i32| if body == NOTHING { 0 } else { 1 + body as usize % BINS }, [0; BINS + 2]);
        let bodies = &self.hits.bodies[..self.count];
        bodies.iter().for_each(|&body| starts[bin(body) + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        self.order.resize(self.order.len().max(self.count + LANES), 0);
        self.order[self.count..][..LANES].fill(0);
        for (path, &body) in (0..).zip(bodies) {
            self.order[starts[bin(body)]] = path;
            starts[bin(body)] += 1;
        }
    }

    /// Eight paths from this place in the order onward, their hits, and which of them there are.
    #[inline(always)]
    pub fn eight<S: Simd>(&self, simd: S, first: usize) -> (Paths<S>, Hits<S>, Mask<S>) {
        let (numbers, active) =
            (load_ints(simd, &self.order, first), first_lanes(simd, (self.len() - first).min(LANES)));
        let [x, y, z, along_x, along_y, along_z, density, tag] = gather(&self.records[0], numbers);
        let [red, green, blue, travelled, inner, middle, outer, bounces] = gather(&self.records[1], numbers);
        let (hits, tag) = (self.hits.hits(numbers), tag.bitcast::<Ints<S>>());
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
        (paths, Hits { body: active.select(hits.body, ints(simd, NOTHING)), ..hits }, active)
    }
}
