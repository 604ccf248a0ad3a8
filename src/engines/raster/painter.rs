//! Shading what the buffers show.

use super::buffers::Seen;
use super::projection::Projection;
use crate::engines::Shot;
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::Sampler;
use crate::shading::Shadows;
use crate::visibility::{Hits, Stacks};

/// One thread's means of shading.
pub struct Painter<'a> {
    pub shot: &'a Shot<'a>,
    pub projection: &'a Projection,
    pub stacks: &'a mut Stacks,
    pub rays: u64,
    pub has_hits: bool,
}

/// Eight pixels to shade. Those that show nothing are skipped.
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

impl Painter<'_> {
    /// The colours, and black where nothing is seen.
    #[simd]
    pub fn shade<S: Simd>(&mut self, simd: S, spots: &Spots<S>) -> Vec3s<S> {
        let (shot, &Spots { x, y, within, seen, .. }) = (self.shot, spots);
        let rays =
            shot.view.rays(x.to_float::<Floats<S>>() + within[0], y.to_float::<Floats<S>>() + within[1]);
        let distance = self.projection.distance(spots.nearness, rays.direction.dot(shot.view.forward));
        let hits = Hits { distance, body: seen.body, triangle: seen.triangle };
        let Some(surface) = shot.shader.surface(&shot.tracer.layout, &rays, &hits) else {
            return Vec3s::zero(simd);
        };
        self.has_hits = true;
        if let Some(value) = shot.unlit_value(&rays, &hits, &surface) {
            return value.only(hits.found());
        }
        // The first sample may have to stand for the whole pixel.
        let soft_rays = if spots.sample == 0 { Shadows::SOFT_RAYS } else { Shadows::SOFT_RAYS / 4 };
        let shadows = Shadows { tracer: shot.tracer, stacks: self.stacks, rays: &mut self.rays, soft_rays };
        let sampler = Sampler { x, y, index: ints(simd, spots.sample as i32), seed: shot.seed };
        let local = shot.shader.local_light(
            &surface,
            rays.direction,
            hits.found(),
            &sampler,
            shot.shadows.then_some(shadows),
        );
        // No ray follows a mirror, so it shows the background.
        (local + (Vec3s::splat(simd, shot.background) - local) * surface.reflect).only(hits.found())
    }
}
