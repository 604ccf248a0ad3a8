//! A tile's G-buffer, packed into 32 bits per plane so that a whole picture's is quick to read in every frame.

use super::compositor::Compositor;
use super::samples::TILE_PIXELS;
use super::tops::Tops;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::{HALF_STEP, channels, pack};
use crate::settings::Pass;
use crate::stage_setup::maps::{FLAT, NORMAL_STEPS};

#[derive(Default)]
pub struct GBuffer {
    pub is_current: bool,
    pub albedo: Vec<i32>,
    pub normal: Vec<i32>,
    /// Empty if the tile has no unlit sprite.
    emissive: Vec<i32>,
    /// These two are empty unless the tile needs them.
    pub gloss: Vec<f32>,
    pub layers: Vec<u8>,
    pub tops: Tops,
}

impl GBuffer {
    /// The most that a pixel takes.
    pub const PIXEL_BYTES: usize = 17;

    /// Leaves the bare floor, or nothing.
    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, floor: Option<Vec3>) {
        let bare = floor.map_or(0, |floor| pack(Vec3s::splat(simd, floor + HALF_STEP), floats(simd, 1.0))[0]);
        for (plane, value) in [(&mut self.albedo, bare), (&mut self.normal, FLAT)] {
            plane.clear();
            plane.resize(TILE_PIXELS, value);
        }
        self.emissive.clear();
        self.gloss.clear();
    }

    /// Gives a clear compositor its colours and normals.
    #[inline(always)]
    pub fn unpack_into<S: Simd>(&self, simd: S, compositor: &mut Compositor) {
        for at in (0..TILE_PIXELS).step_by(LANES) {
            let (albedo, alpha) = channels(load_ints(simd, &self.albedo, at));
            compositor.albedo.set(at, albedo * floats(simd, 1.0 / 255.0));
            compositor.normal.set(at, self.normal(simd, at) * (alpha * (1.0 / 255.0)).max(1e-6));
            store(alpha * (1.0 / 255.0), &mut compositor.alpha, at);
        }
    }

    #[inline(always)]
    pub fn pack_from<S: Simd>(&mut self, simd: S, compositor: &Compositor) {
        self.albedo.resize(TILE_PIXELS, 0);
        self.normal.resize(TILE_PIXELS, 0);
        self.emissive.resize(if compositor.has_emissive { TILE_PIXELS } else { 0 }, 0);
        self.gloss.clone_from(&compositor.gloss);
        let half_step = floats(simd, HALF_STEP);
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
    }

    #[inline(always)]
    pub fn normal<S: Simd>(&self, simd: S, at: usize) -> Vec3s<S> {
        unpacked_normal(load_ints(simd, &self.normal, at))
    }

    /// Whether its colours are the product of its albedo and the light, and nothing else.
    pub fn is_diffuse(&self) -> bool {
        self.emissive.is_empty() && self.gloss.is_empty()
    }

    /// Eight pixels of one that is diffuse and opaque, packed. They are those that [`shade`](Self::shade) leads to.
    #[inline(always)]
    pub fn lit_bytes<S: Simd>(&self, at: usize, light: Vec3s<S>) -> Ints<S> {
        let (albedo, _) = channels(load_ints(light.simd(), &self.albedo, at));
        pack(albedo * light * floats(light.simd(), 1.0 / 255.0), floats(light.simd(), 1.0))
    }

    /// The value of a pass at eight pixels under this light and these highlights, premultiplied, and its alpha.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        pass: Pass,
        at: usize,
        (light, highlights): (Vec3s<S>, Option<Vec3s<S>>),
    ) -> (Vec3s<S>, Floats<S>) {
        let (simd, one) = (light.simd(), floats(light.simd(), 1.0));
        let (albedo, alpha) = channels(load_ints(simd, &self.albedo, at));
        let mut colour = match pass {
            Pass::Colour => albedo * light,
            Pass::Albedo => albedo,
            Pass::Normal => return (self.normal(simd, at).unit(), one),
            Pass::Light | Pass::Visibility => return (light, one),
            _ => return (Vec3s::splat(simd, Vec3::ONE).only(self.tops.cover(at).mask(simd)), one),
        };
        if let Some(highlights) = highlights {
            colour += highlights * (load(simd, &self.gloss, at) * 255.0);
        }
        if !self.emissive.is_empty() {
            colour += channels(load_ints(simd, &self.emissive, at)).0;
        }
        let colour = Vec3s::new(colour.x.min(alpha), colour.y.min(alpha), colour.z.min(alpha));
        (colour * floats(simd, 1.0 / 255.0), alpha * (1.0 / 255.0))
    }
}

#[inline(always)]
pub fn unpacked_normal<S: Simd>(packed: Ints<S>) -> Vec3s<S> {
    Vec3s::new((packed >> 21).to_float(), (packed << 11 >> 21).to_float(), (packed << 22 >> 22).to_float())
        * NORMAL_STEPS.recip()
}

#[inline(always)]
fn round_to_int<S: Simd>(value: Floats<S>) -> Ints<S> {
    (value + floats(value.simd, 0.5).copysign(value)).to_int()
}
