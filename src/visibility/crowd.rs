//! The nearest hits of many rays that go their own ways.
//!
//! Among eight such rays, one or another meets nearly every large body's box. So the rays are first listed by the boxes
//! that they meet, and each body is then tested against full lanes of its own.

use super::hull::Approach;
use super::{Hits, Rays, Stacks, Tracer};
use crate::math::Vec3s;
use crate::math::lanes::*;

/// The hits of a list of rays, with room for whole lanes.
#[derive(Default)]
pub struct Crowd {
    distances: Vec<f32>,
    pub bodies: Vec<i32>,
    triangles: Vec<i32>,
    /// For each listed body, the numbers of the rays that wait for it, and how many they are.
    queues: Vec<(Vec<i32>, usize)>,
}

/// From records that start with an origin and a direction.
#[inline(always)]
pub fn rays_of<S: Simd>(records: &[[f32; LANES]], numbers: Ints<S>) -> Rays<S> {
    let [x, y, z, along_x, along_y, along_z, ..] = gather(records, numbers);
    Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) }
}

impl Crowd {
    pub fn make_room(&mut self, rays: usize) {
        let room = rays.next_multiple_of(LANES).max(self.distances.len());
        self.distances.resize(room, 0.0);
        self.bodies.resize(room, 0);
        self.triangles.resize(room, 0);
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, hits: &Hits<S>) {
        store(hits.distance, &mut self.distances, first);
        hits.body.store_slice(&mut self.bodies[first..][..LANES]);
        hits.triangle.store_slice(&mut self.triangles[first..][..LANES]);
    }

    #[inline(always)]
    pub fn hits<S: Simd>(&self, numbers: Ints<S>) -> Hits<S> {
        let (simd, mut distances, mut bodies, mut triangles) =
            (numbers.simd, [0.0; LANES], [0; LANES], [0; LANES]);
        for (lane, at) in numbers.to_array().into_iter().map(|number| number as usize).enumerate() {
            (distances[lane], bodies[lane], triangles[lane]) =
                (self.distances[at], self.bodies[at], self.triangles[at]);
        }
        Hits {
            distance: distances.simd_into(simd),
            body: bodies.simd_into(simd),
            triangle: triangles.simd_into(simd),
        }
    }

    /// Finds what [`Tracer::nearest`] would for each record, without culling.
    #[simd]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        tracer: &Tracer,
        records: &[[f32; LANES]],
        stacks: &mut Stacks,
    ) {
        self.make_room(records.len());
        self.queues.resize_with(tracer.listed.len(), Default::default);
        for (queue, length) in &mut self.queues {
            queue.resize(self.distances.len() + LANES, 0);
            *length = 0;
        }
        for first in (0..records.len()).step_by(LANES) {
            let numbers = (lane_numbers(simd) + first as i32).min(records.len() as i32 - 1);
            let (rays, active) =
                (rays_of(records, numbers), first_lanes(simd, (records.len() - first).min(LANES)));
            let (approach, mut hits) = (Approach::of(&rays, true), Hits::none(floats(simd, f32::MAX)));
            for ((&body, hull), (queue, length)) in
                tracer.listed.iter().zip(&tracer.hulls).zip(&mut self.queues)
            {
                if hull.is_there() {
                    let met = hull.met_by(&approach, hits.distance, active);
                    numbers.compress(met).store_slice(&mut queue[*length..][..LANES]);
                    *length += LaneSet::of(met).size();
                } else {
                    tracer.hit_body(body, &rays, active, false, &mut hits, &mut stacks.triangles);
                }
            }
            if !tracer.sorted.is_empty() {
                tracer.hit_tree(simd, &rays, active, false, &mut hits, stacks);
            }
            self.store(first, &hits);
        }
        let queues = std::mem::take(&mut self.queues);
        for (&body, (queue, length)) in tracer.listed.iter().zip(&queues) {
            for first in (0..*length).step_by(LANES) {
                let active = first_lanes(simd, (length - first).min(LANES));
                let numbers = active.select(load_ints(simd, queue, first), ints(simd, 0));
                let mut hits = self.hits(numbers);
                tracer.hit_body(
                    body,
                    &rays_of(records, numbers),
                    active,
                    false,
                    &mut hits,
                    &mut stacks.triangles,
                );
                for lane in 0..(length - first).min(LANES) {
                    let at = numbers[lane] as usize;
                    (self.distances[at], self.bodies[at], self.triangles[at]) =
                        (hits.distance[lane], hits.body[lane], hits.triangle[lane]);
                }
            }
        }
        self.queues = queues;
    }
}
