//! Shading what the buffers show.

use arrayvec::ArrayVec;

use super::buffers::Seen;
use super::projection::Projection;
use crate::engines::{Follower, Shot};
use crate::job::Pass;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::shading::{Lit, LitList, Shadows};
use crate::visibility::{Body, Form, Hits, Instance, NOTHING, QUERIES, Rays, Stacks};

/// How many groups of eight pixels are shaded together.
pub const SPAN: usize = QUERIES;
/// A mesh with fewer triangles stays in the cache.
const CACHED_TRIANGLES: usize = 16_384;

/// One thread's means of shading.
pub struct Painter<'a> {
    pub shot: &'a Shot<'a>,
    pub projection: &'a Projection,
    pub stacks: &'a mut Stacks,
    pub rays: u64,
    pub has_hits: bool,
    /// Whether the frame suits a palette of its triangles' colours.
    pub has_palette: bool,
}

/// Eight pixels to shade. Those that show nothing are skipped.
#[derive(Clone, Copy)]
pub struct Spots<S: Simd> {
    pub x: Ints<S>,
    pub y: Ints<S>,
    /// Where to shade, from each pixel's top left.
    pub within: [Floats<S>; 2],
    pub seen: Seen<S>,
    pub nearness: Floats<S>,
    /// Which sample of the pixels this is.
    pub sample: u32,
}

impl<S: Simd> Spots<S> {
    /// The centres of the eight pixels from (x, y) rightward.
    #[inline(always)]
    pub fn in_row((x, y): (usize, usize), seen: Seen<S>, nearness: Floats<S>) -> Self {
        let simd = nearness.simd;
        let (x, y) = (lane_numbers(simd) + x as i32, ints(simd, y as i32));
        Self { x, y, within: [floats(simd, 0.5); 2], seen, nearness, sample: 0 }
    }
}

/// Groups of eight pixels that are shaded together.
pub struct Span<S: Simd> {
    pub groups: ArrayVec<Group<S>, SPAN>,
    lit: LitList<S>,
}

#[derive(Clone, Copy)]
pub struct Group<S: Simd> {
    pub spots: Spots<S>,
    rays: Rays<S>,
    hits: Hits<S>,
    /// Times the share of each pixel that is covered.
    pub colours: Vec3s<S>,
    pub coverage: Floats<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { groups: ArrayVec::new(), lit: LitList::new() }
    }
}

impl Painter<'_> {
    #[inline(always)]
    pub fn add<S: Simd>(&self, spots: Spots<S>, span: &mut Span<S>) {
        let (view, Spots { x, y, within, seen, nearness, .. }) = (&self.shot.view, spots);
        let rays = view.rays(x.to_float::<Floats<S>>() + within[0], y.to_float::<Floats<S>>() + within[1]);
        let distance = self.projection.distance(nearness, rays.direction.dot(view.forward));
        let hits = Hits { distance, body: seen.body, triangle: seen.triangle };
        let coverage = only(hits.found(), floats(x.simd, 1.0));
        span.groups.push(Group { spots, rays, hits, colours: Vec3s::zero(x.simd), coverage });
    }

    /// Gives the span's groups their colours, and black where nothing is seen.
    ///
    /// Taking every group through one step before the next lets the processor overlap their waits.
    #[simd]
    pub fn shade<S: Simd>(&mut self, simd: S, span: &mut Span<S>) {
        let (shot, lit) = (self.shot, span.lit.first(simd, span.groups.len()));
        let groups = &mut span.groups[..];
        if matches!(shot.pass, Pass::Depth | Pass::Mask) && !shot.shader.has_cutouts {
            for (Group { rays, hits, colours, .. }, Lit { surface, .. }) in groups.iter_mut().zip(lit) {
                *colours = shot.unlit_value(rays, hits, surface).unwrap_or(*colours).only(hits.found());
                self.has_hits |= hits.found().any_true();
            }
            return;
        }
        self.fetch_corners(groups);
        if shot.shader.style.is_layered {
            for Group { spots, rays, hits, colours, coverage, .. } in groups {
                let (sampler, shadows) = (self.sampler(spots), self.shadows(spots));
                (*colours, *coverage) =
                    Follower { shot, shadows, sampler, has_mirrors: false }.look(rays, hits);
                self.has_hits |= coverage.simd_gt(0.0).any_true();
            }
            return;
        }
        for (Group { spots, rays, hits, .. }, lit) in groups.iter().zip(&mut *lit) {
            self.has_hits |= shot.shader.find_surface(&shot.tracer.layout, rays, hits, &mut lit.surface);
            (lit.direction, lit.active, lit.sampler) = (rays.direction, hits.found(), self.sampler(spots));
        }
        if let (Some(first), Pass::Colour) = (groups.first(), shot.pass) {
            let shadows = shot.shadows.then_some(self.shadows(&first.spots));
            shot.shader.local_light(simd, lit, shadows);
        }
        for (Group { rays, hits, colours, .. }, Lit { surface, light, .. }) in groups.iter_mut().zip(lit) {
            // No ray follows a mirror, so it shows the background.
            let colour = light.mixed(Vec3s::splat(simd, shot.film.background), surface.reflect);
            *colours = shot.unlit_value(rays, hits, surface).unwrap_or(colour).only(hits.found());
        }
    }

    #[inline(always)]
    fn sampler<S: Simd>(&self, spots: &Spots<S>) -> Sampler<S> {
        Sampler {
            x: spots.x,
            y: spots.y,
            index: ints(spots.x.simd, spots.sample as i32),
            seed: self.shot.seed,
        }
    }

    #[inline(always)]
    fn shadows<S: Simd>(&mut self, spots: &Spots<S>) -> Shadows<'_> {
        // The first sample may have to stand for the whole pixel.
        let soft_rays = if spots.sample == 0 { Shadows::SOFT_RAYS } else { Shadows::SOFT_RAYS / 4 };
        Shadows { tracer: self.shot.tracer, stacks: self.stacks, rays: &mut self.rays, soft_rays }
    }

    /// Brings a large mesh's corners into the cache all at once, where shading would wait for them one by one.
    #[inline(always)]
    fn fetch_corners<S: Simd>(&self, groups: &[Group<S>]) {
        let Some(number) = groups.first().map(|group| group.hits.body.reduce_max()) else { return };
        let Some(Body { form: Form::Mesh(Instance { mesh, .. }), .. }) =
            self.shot.tracer.layout.bodies.get(number as usize)
        else {
            return;
        };
        if mesh.triangles.len() < CACHED_TRIANGLES {
            return;
        }
        let (mut wanted, mut count) = ([0; (SPAN + 1) * LANES], 0);
        for Group { hits, .. } in groups {
            let is_new = hits.body.simd_eq(number)
                & !hits.triangle.simd_eq(hits.triangle.shift_elements_right::<1>(NOTHING));
            hits.triangle.compress(is_new).store_slice(&mut wanted[count..][..LANES]);
            count += LaneSet::of(is_new).size();
        }
        let corners = wanted[..count].iter().flat_map(|&triangle| mesh.triangles[triangle as usize]);
        std::hint::black_box(
            corners.fold(0, |bits, vertex| bits ^ mesh.vertices[vertex as usize].position[0].to_bits()),
        );
    }
}
