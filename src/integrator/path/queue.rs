//! The paths of a batch that are still going, sorted by what they hit so that lanes shade alike.

use super::media::MediumStack;
use crate::geometry::Rays;
use crate::integrator::context::FrameContext;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::visibility::{Hits, NOTHING, QUERIES, Queries, Query, QueryKind, TraversalScratch};

/// Paths are sorted by their instance's index modulo this.
const BINS: usize = 64;

/// A path starts with all of these.
#[derive(Clone, Copy)]
pub enum PathFlag {
    /// It has not bounced yet.
    CameraRay = 1,
    /// It has bounced only at glass and Phong mirrors, so if it escapes it sees the camera's background.
    SpecularChain = 2,
    /// It has not yet met the surface that guides the denoiser.
    NeedsGuides = 4,
    /// No bounce has spread it widely, so it still gives a sharp picture of what it meets.
    Focused = 8,
    /// It has bounced only at glass.
    ThroughGlass = 16,
}

const FLAG_BITS: u32 = 5;

/// The state of eight paths.
#[derive(Clone, Copy)]
pub struct Paths<S: Simd> {
    pub rays: Rays<S>,
    pub throughput: Vec3s<S>,
    /// With which the BSDF gave the ray's direction. A negative pdf marks a delta lobe, or the camera.
    pub bsdf_pdf: Floats<S>,
    /// From the last vertex to the ray's origin. It is 0 unless the ray has passed something that shadow rays pass too.
    pub distance_since_vertex: Floats<S>,
    pub media: MediumStack<S>,
    pub bounces: Ints<S>,
    /// Where in the batch their results go.
    pub slots: Ints<S>,
    pub flags: Ints<S>,
}

#[derive(Default)]
pub struct PathQueue {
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
    pub fn from_camera(rays: Rays<S>, slots: Ints<S>) -> Self {
        let simd = slots.simd;
        Self {
            rays,
            throughput: Vec3s::splat(simd, Vec3::ONE),
            bsdf_pdf: floats(simd, -1.0),
            distance_since_vertex: floats(simd, 0.0),
            media: MediumStack::air(simd),
            bounces: ints(simd, 0),
            slots,
            flags: ints(simd, (1 << FLAG_BITS) - 1),
        }
    }

    #[inline(always)]
    pub fn have(&self, flag: PathFlag) -> Mask<S> {
        (self.flags & flag as i32).simd_eq(flag as i32)
    }

    #[inline(always)]
    pub fn clear(&mut self, flag: PathFlag, lanes: Mask<S>) {
        self.flags &= !(lanes.to_vector() & flag as i32);
    }

    /// The rays as they left the last vertex, which is where light sampling would have started them.
    #[inline(always)]
    pub fn rays_from_last_vertex(&self) -> Rays<S> {
        Rays { origin: self.rays.at(-self.distance_since_vertex), direction: self.rays.direction }
    }
}

impl PathQueue {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, paths: &Paths<S>, active: Mask<S>) {
        let Paths {
            rays: Rays { origin, direction },
            throughput,
            media: MediumStack([first, second, third]),
            ..
        } = *paths;
        let tag = paths.slots << FLAG_BITS | paths.flags;
        let fields = [
            [
                origin.x,
                origin.y,
                origin.z,
                direction.x,
                direction.y,
                direction.z,
                paths.bsdf_pdf,
                tag.bitcast(),
            ],
            [
                throughput.x,
                throughput.y,
                throughput.z,
                paths.distance_since_vertex,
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

    /// Finds every path's closest hit, and sorts the paths by the instance that they hit.
    #[simd]
    pub fn intersect_and_sort<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        traversal: &mut TraversalScratch,
    ) {
        let room = self.count.next_multiple_of(LANES).max(self.distances.len());
        self.distances.resize(room, 0.0);
        self.instances.resize(room, 0);
        self.triangles.resize(room, 0);
        for first in (0..self.count).step_by(QUERIES * LANES) {
            // Only camera rays pass culled back faces, so the two kinds are traced apart.
            for cull in [false, true] {
                if !self.intersect_some(simd, frame, first, cull, traversal) {
                    break;
                }
            }
        }
        self.sort();
    }

    /// Finds the hits of the paths from `first` onward that `cull`, or of those that do not. Says if there are others.
    #[inline(always)]
    fn intersect_some<S: Simd>(
        &mut self,
        simd: S,
        frame: &FrameContext<'_>,
        first: usize,
        cull: bool,
        traversal: &mut TraversalScratch,
    ) -> bool {
        let (mut queries, mut has_own, mut has_others) = (Queries::new(), false, false);
        for at in (first..self.count).step_by(LANES).take(QUERIES) {
            let indices = (lane_numbers(simd) + at as i32).min(self.count as i32 - 1);
            let [x, y, z, along_x, along_y, along_z, _, tag] = gather(&self.records[0], indices);
            let rays = Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) };
            let is_own = (tag.bitcast::<Ints<S>>() & PathFlag::CameraRay as i32)
                .simd_eq(PathFlag::CameraRay as i32 * i32::from(cull));
            queries.push(Query::new(
                rays,
                if cull { frame.view.t_max(&rays) } else { floats(simd, f32::INFINITY) },
                is_own & first_lanes(simd, self.count - at),
            ));
            (has_own, has_others) = (has_own | is_own.any_true(), has_others | !is_own.all_true());
        }
        if has_own {
            frame.tracer.trace(simd, &mut queries, QueryKind::ClosestHit { cull }, traversal);
            for (Query { hits, .. }, at) in queries.iter().zip((first..).step_by(LANES)) {
                let is_own = hits.distance.simd_gt(0.0);
                store(blend(is_own, hits.distance, load(simd, &self.distances, at)), &mut self.distances, at);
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
    fn hits<S: Simd>(&self, indices: Ints<S>) -> Hits<S> {
        let (simd, mut distances, mut instances, mut triangles) =
            (indices.simd, [0.0; LANES], [0; LANES], [0; LANES]);
        for (lane, at) in indices.to_array().into_iter().map(|index| index as usize).enumerate() {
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
        let (bin, mut starts) = (|instance: i32| (instance - NOTHING) as usize % BINS, [0; BINS + 1]);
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

    /// The hits of eight paths from this place in the order onward, and which of them there are.
    #[inline(always)]
    pub fn sorted_hits<S: Simd>(&self, simd: S, first: usize) -> (Hits<S>, Mask<S>) {
        let (hits, active) = (
            self.hits(load_ints(simd, &self.order, first)),
            first_lanes(simd, (self.len() - first).min(LANES)),
        );
        (Hits { instance: active.select(hits.instance, ints(simd, NOTHING)), ..hits }, active)
    }

    /// Those paths.
    #[inline(always)]
    pub fn sorted_paths<S: Simd>(&self, simd: S, first: usize) -> Paths<S> {
        let indices = load_ints(simd, &self.order, first);
        let [x, y, z, along_x, along_y, along_z, bsdf_pdf, tag] = gather(&self.records[0], indices);
        let [red, green, blue, distance_since_vertex, inner, middle, outer, bounces] =
            gather(&self.records[1], indices);
        let tag = tag.bitcast::<Ints<S>>();
        Paths {
            rays: Rays { origin: Vec3s::new(x, y, z), direction: Vec3s::new(along_x, along_y, along_z) },
            bsdf_pdf,
            distance_since_vertex,
            throughput: Vec3s::new(red, green, blue),
            media: MediumStack([inner.bitcast(), middle.bitcast(), outer.bitcast()]),
            slots: tag >> FLAG_BITS,
            flags: tag & ((1 << FLAG_BITS) - 1),
            bounces: bounces.bitcast(),
        }
    }
}
