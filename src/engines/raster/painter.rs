//! Shading what the buffers show.

use super::buffers::Seen;
use super::projection::Projection;
use crate::engines::{Follower, Shot};
use crate::job::Pass;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::shading::{Shadows, Surface};
use crate::visibility::{Body, Form, Hits, Instance, NOTHING, Rays, Stacks};

/// How many groups of eight pixels are shaded together.
pub const SPAN: usize = 16;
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
    groups: [Group<S>; SPAN],
    count: usize,
}

#[derive(Clone, Copy)]
pub struct Group<S: Simd> {
    pub spots: Spots<S>,
    rays: Rays<S>,
    hits: Hits<S>,
    surface: Surface<S>,
    /// Times the share of each pixel that is covered.
    pub colours: Vec3s<S>,
    pub coverage: Floats<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Vec3s::zero(simd);
        let spots = Spots::in_row((0, 0), Seen::splat(simd, NOTHING, 0), zero.x);
        let (rays, hits) = (Rays { origin: zero, direction: zero }, Hits::none(zero.x));
        Self {
            groups: [Group {
                spots,
                rays,
                hits,
                surface: Surface::blank(simd),
                colours: zero,
                coverage: zero.x,
            }; SPAN],
            count: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, spots: Spots<S>) {
        self.groups[self.count].spots = spots;
        self.count += 1;
    }

    pub fn is_full(&self) -> bool {
        self.count == SPAN
    }

    /// Empties it.
    pub fn take(&mut self) -> &[Group<S>] {
        &self.groups[..std::mem::take(&mut self.count)]
    }
}

impl Painter<'_> {
    /// Gives the span's groups their colours, and black where nothing is seen.
    ///
    /// Taking every group through one step before the next lets the processor overlap their waits.
    #[simd]
    pub fn shade<S: Simd>(&mut self, simd: S, span: &mut Span<S>) {
        let (shot, groups) = (self.shot, &mut span.groups[..span.count]);
        for Group { spots: Spots { x, y, within, seen, nearness, .. }, rays, hits, .. } in &mut *groups {
            *rays =
                shot.view.rays(x.to_float::<Floats<S>>() + within[0], y.to_float::<Floats<S>>() + within[1]);
            let distance = self.projection.distance(*nearness, rays.direction.dot(shot.view.forward));
            *hits = Hits { distance, body: seen.body, triangle: seen.triangle };
        }
        if matches!(shot.pass, Pass::Depth | Pass::Mask) && !shot.shader.has_cutouts {
            for Group { rays, hits, surface, colours, coverage, .. } in groups {
                *colours = shot.unlit_value(rays, hits, surface).unwrap_or(*colours).only(hits.found());
                *coverage = only(hits.found(), floats(simd, 1.0));
                self.has_hits |= hits.found().any_true();
            }
            return;
        }
        self.fetch_corners(groups);
        if shot.shader.style.is_layered {
            for Group { spots, rays, hits, colours, coverage, .. } in groups {
                let (shadows, sampler) = self.means_for(spots);
                (*colours, *coverage) =
                    Follower { shot, shadows, sampler, has_mirrors: false }.look(rays, hits);
                self.has_hits |= coverage.simd_gt(0.0).any_true();
            }
            return;
        }
        for Group { rays, hits, surface, .. } in &mut *groups {
            self.has_hits |= shot.shader.find_surface(&shot.tracer.layout, rays, hits, surface);
        }
        for Group { spots, rays, hits, surface, colours, coverage } in groups {
            (*colours, *coverage) = (Vec3s::zero(simd), only(hits.found(), floats(simd, 1.0)));
            if hits.found().any_true() {
                *colours = self.light(spots, rays, hits, surface).only(hits.found());
            }
        }
    }

    #[inline(always)]
    fn means_for<S: Simd>(&mut self, spots: &Spots<S>) -> (Shadows<'_>, Sampler<S>) {
        // The first sample may have to stand for the whole pixel.
        let soft_rays = if spots.sample == 0 { Shadows::SOFT_RAYS } else { Shadows::SOFT_RAYS / 4 };
        let sampler = Sampler {
            x: spots.x,
            y: spots.y,
            index: ints(spots.x.simd, spots.sample as i32),
            seed: self.shot.seed,
        };
        (Shadows { tracer: self.shot.tracer, stacks: self.stacks, rays: &mut self.rays, soft_rays }, sampler)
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

    #[inline(always)]
    fn light<S: Simd>(
        &mut self,
        spots: &Spots<S>,
        rays: &Rays<S>,
        hits: &Hits<S>,
        surface: &Surface<S>,
    ) -> Vec3s<S> {
        let (shot, simd) = (self.shot, spots.x.simd);
        if let Some(value) = shot.unlit_value(rays, hits, surface) {
            return value;
        }
        let (shadows, sampler) = self.means_for(spots);
        let local = shot.shader.local_light(
            surface,
            rays.direction,
            hits.found(),
            &sampler,
            shot.shadows.then_some(shadows),
        );
        // No ray follows a mirror, so it shows the background.
        local + (Vec3s::splat(simd, shot.film.background) - local) * surface.reflect
    }
}
