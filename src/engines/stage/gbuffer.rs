//! A tile's G-buffer, packed into 32 bits per plane so that a whole picture's is quick to read in every frame.

use super::compositor::Compositor;
use super::samples::TILE_PIXELS;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::{channels, pack};
use crate::settings::Pass;
use crate::visibility::NOTHING;

/// The scale of a packed normal: signed x and y in 11 bits each, and z in 10.
const NORMAL_STEPS: Vec3 = Vec3::new(1023.0, 1023.0, 511.0);

#[derive(Default)]
pub struct GBuffer {
    pub is_current: bool,
    albedo: Vec<i32>,
    normal: Vec<i32>,
    /// Empty if the tile has no unlit sprite.
    emissive: Vec<i32>,
    /// The index of the caster that covers each pixel. Empty if no caster overlaps the tile.
    pub caster_id: Vec<i32>,
}

impl GBuffer {
    /// The most that a pixel takes.
    pub const PIXEL_BYTES: usize = 16;

    #[inline(always)]
    pub fn pack_from<S: Simd>(&mut self, simd: S, compositor: &Compositor) {
        self.albedo.resize(TILE_PIXELS, 0);
        self.normal.resize(TILE_PIXELS, 0);
        self.emissive.resize(if compositor.has_emissive { TILE_PIXELS } else { 0 }, 0);
        // Packing truncates, so add just under half a step to round.
        let half_step = floats(simd, 0.49 / 255.0);
        for at in (0..TILE_PIXELS).step_by(LANES) {
            let alpha = load(simd, &compositor.alpha, at) + half_step;
            pack(compositor.albedo.get(simd, at) + half_step, alpha)
                .store_slice(&mut self.albedo[at..at + LANES]);
            if compositor.has_emissive {
                pack(compositor.emissive.get(simd, at) + half_step, alpha)
                    .store_slice(&mut self.emissive[at..at + LANES]);
            }
            let steps = compositor.normal.get(simd, at).unit_or(Vec3s::splat(simd, Vec3::Z)) * NORMAL_STEPS;
            (round_to_int(steps.x) << 21
                | (round_to_int(steps.y) & 0x7FF) << 10
                | round_to_int(steps.z) & 0x3FF)
                .store_slice(&mut self.normal[at..at + LANES]);
        }
        self.is_current = true;
    }

    #[inline(always)]
    pub fn normal<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        let packed = load_ints(simd, &self.normal, at);
        Vec3s::new(
            (packed >> 21).to_float(),
            (packed << 11 >> 21).to_float(),
            (packed << 22 >> 22).to_float(),
        ) * NORMAL_STEPS.recip()
    }

    #[inline(always)]
    pub fn caster_id<S: Simd>(&self, simd: S, at: usize) -> Ints<S> {
        if self.caster_id.is_empty() { ints(simd, NOTHING) } else { load_ints(simd, &self.caster_id, at) }
    }

    /// The value of a pass at eight pixels under this light, premultiplied, and its alpha.
    #[inline(always)]
    pub fn shade<S: Simd>(&self, pass: Pass, at: usize, light: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let (simd, one) = (light.simd(), floats(light.simd(), 1.0));
        let (albedo, alpha) = channels(load_ints(simd, &self.albedo, at));
        let mut colour = match pass {
            Pass::Colour => albedo * light,
            Pass::Albedo => albedo,
            Pass::Normal => return (self.normal(simd, at).unit(), one),
            _ => {
                return (Vec3s::splat(simd, Vec3::ONE).only(self.caster_id(simd, at).simd_gt(NOTHING)), one);
            }
        };
        if !self.emissive.is_empty() {
            colour += channels(load_ints(simd, &self.emissive, at)).0;
        }
        let colour = Vec3s::new(colour.x.min(alpha), colour.y.min(alpha), colour.z.min(alpha));
        (colour * floats(simd, 1.0 / 255.0), alpha * (1.0 / 255.0))
    }
}

#[inline(always)]
fn round_to_int<S: Simd>(value: Floats<S>) -> Ints<S> {
    (value + floats(value.simd, 0.5).copysign(value)).to_int()
}
