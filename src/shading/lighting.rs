//! The light of lamps, dimmed by what lies between.

use super::lamp::Lamp;
use super::{Shader, Surface};
use crate::math::Vec3s;
use crate::math::lanes::*;
use crate::math::sampling::{Purpose, Sampler};
use crate::visibility::{SceneBvh, TraversalScratch};

/// A light that adds less than this is left out, and needs no shadow ray.
const NEGLIGIBLE: f32 = 1.0 / 65_536.0;

/// The means to cast shadows, and a count of the rays cast.
pub struct Shadows<'a> {
    pub scene_bvh: &'a SceneBvh,
    pub traversal: &'a mut TraversalScratch,
    pub rays: &'a mut u64,
    /// Rays for each light that has a size, at each hit.
    pub soft_rays: u32,
}

/// What a surface sends to the eye of a light in a unit direction. A white, matt one that faces the light sends 1.
pub trait Answer<S: Simd> {
    fn to(&self, toward: Vec3s<S>) -> Vec3s<S>;
}

/// RT's diffuse and Blinn-Phong terms, for rays in this direction.
pub struct Classic<'a, S: Simd> {
    pub surface: &'a Surface<S>,
    pub direction: Vec3s<S>,
}

impl<S: Simd> Answer<S> for Classic<'_, S> {
    #[inline(always)]
    fn to(&self, toward: Vec3s<S>) -> Vec3s<S> {
        let (surface, facing) = (self.surface, self.surface.lit_normal.dot(toward));
        surface.diffuse * only(facing.simd_gt(0.0), facing)
            + surface.specular * highlight(surface.lit_normal, toward - self.direction)
    }
}

/// What a lamp would add to eight hits if nothing stood between.
pub struct Offer<S: Simd> {
    pub light: Vec3s<S>,
    pub lanes: Mask<S>,
    pub toward: Vec3s<S>,
}

impl<S: Simd> Offer<S> {
    #[inline(always)]
    pub fn new(lamp: &Lamp, surface: &Surface<S>, answer: &impl Answer<S>, active: Mask<S>) -> Self {
        let to_light = lamp.seen_from(surface.position);
        let distance_squared = to_light.length_squared();
        let toward = to_light * distance_squared.sqrt().recip();
        let light = answer.to(toward) * lamp.colour * lamp.strength(toward, distance_squared);
        let lanes = active & (light.x + light.y + light.z).simd_gt(NEGLIGIBLE);
        Self { light: light.only(lanes), lanes, toward }
    }
}

impl Shader {
    /// Adds to `sum` what a surface gives back of every lamp.
    #[inline(always)]
    pub fn add_lamps<S: Simd>(
        &self,
        mut sum: Vec3s<S>,
        surface: &Surface<S>,
        answer: &impl Answer<S>,
        active: Mask<S>,
        sampler: &Sampler<S>,
        mut shadows: Option<&mut Shadows<'_>>,
    ) -> Vec3s<S> {
        for (number, lamp) in self.lamps.iter().enumerate() {
            let offer = Offer::new(lamp, surface, answer, active);
            if !offer.lanes.any_true() {
                continue;
            }
            sum += match &mut shadows {
                Some(shadows) => offer.light * self.share_seen(number, surface, &offer, sampler, shadows),
                None => offer.light,
            };
        }
        sum
    }

    /// How much of the lamp with this number can be seen.
    #[inline(always)]
    pub(super) fn share_seen<S: Simd>(
        &self,
        number: usize,
        surface: &Surface<S>,
        offer: &Offer<S>,
        sampler: &Sampler<S>,
        shadows: &mut Shadows<'_>,
    ) -> Floats<S> {
        let (lamp, origin) = (&self.lamps[number], surface.shadow_origin(offer.toward));
        match lamp.radius > 0.0 {
            true => self.share_of_disk(origin.simd(), number, origin, offer.lanes, sampler, shadows),
            false => shadows.share(self, lamp, origin, lamp.seen_from(origin), offer.lanes),
        }
    }

    /// How much of a sized light can be seen. It is sampled as a disk that faces the point.
    #[simd]
    fn share_of_disk<S: Simd>(
        &self,
        simd: S,
        number: usize,
        origin: Vec3s<S>,
        active: Mask<S>,
        sampler: &Sampler<S>,
        shadows: &mut Shadows<'_>,
    ) -> Floats<S> {
        let lamp = &self.lamps[number];
        let to_centre = lamp.seen_from(origin);
        let (across, up) = to_centre.unit().tangents();
        let mut sum = floats(simd, 0.0);
        for part in 0..shadows.soft_rays {
            let (x, y) = sampler.split(part, shadows.soft_rays).disk(Purpose::Light(number));
            sum += shadows.share(
                self,
                lamp,
                origin,
                to_centre + across * (x * lamp.radius) + up * (y * lamp.radius),
                active,
            );
        }
        sum / shadows.soft_rays as f32
    }
}

impl Shadows<'_> {
    /// Soft shadows get at least this many rays for each pixel, however few samples it has.
    pub const SOFT_RAYS: u32 = 16;

    #[inline(always)]
    fn share<S: Simd>(
        &mut self,
        shader: &Shader,
        lamp: &Lamp,
        origin: Vec3s<S>,
        to_light: Vec3s<S>,
        active: Mask<S>,
    ) -> Floats<S> {
        let (rays, reach) = lamp.rays(origin, to_light);
        if shader.has_cutouts {
            return shader.passage(active.token(), rays, reach, active, true, self);
        }
        *self.rays += LaneSet::of(active).size() as u64;
        self.scene_bvh.transmission(&rays, reach, active, true, self.traversal)
    }
}

/// The cosine between the normal and `halfway`, to the 50th power. `halfway` need not be a unit vector.
#[inline(always)]
fn highlight<S: Simd>(normal: Vec3s<S>, halfway: Vec3s<S>) -> Floats<S> {
    let along = normal.dot(halfway);
    let squared = along * along.abs() / halfway.length_squared();
    // Below this the power is under 1e-15, and on its way to slow subnormal numbers.
    let power_2 = only(squared.simd_gt(0.25), squared);
    let power_4 = power_2 * power_2;
    let power_8 = power_4 * power_4;
    let power_16 = power_8 * power_8;
    power_16 * power_16 * (power_16 * power_2)
}
