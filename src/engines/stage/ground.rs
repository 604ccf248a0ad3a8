//! A tile's colour and normal buffers, packed so that a whole picture's are quick to read.

use super::layers::Layers;
use super::place::CELLS;
use crate::job::Pass;
use crate::math::lanes::*;
use crate::math::{Vec3, Vec3s};
use crate::picture::{channels, pack};
use crate::visibility::NOTHING;

/// A normal's x and y have 11 bits, and its z has 10.
const NORMAL_STEPS: Vec3 = Vec3::new(1023.0, 1023.0, 511.0);

#[derive(Default)]
pub struct Ground {
    pub is_current: bool,
    albedo: Vec<i32>,
    normal: Vec<i32>,
    /// Empty if nothing glows.
    glow: Vec<i32>,
    /// The blocker that each pixel is inside. It is empty if there is none.
    pub owner: Vec<i32>,
}

impl Ground {
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, layers: &Layers) {
        self.albedo.resize(CELLS, 0);
        self.normal.resize(CELLS, 0);
        self.glow.resize(if layers.has_glow { CELLS } else { 0 }, 0);
        let half_step = floats(simd, 0.49 / 255.0);
        for at in (0..CELLS).step_by(LANES) {
            let alpha = load(simd, &layers.alpha, at) + half_step;
            pack(layers.albedo.get(simd, at) + half_step, alpha)
                .store_slice(&mut self.albedo[at..at + LANES]);
            if layers.has_glow {
                pack(layers.glow.get(simd, at) + half_step, alpha)
                    .store_slice(&mut self.glow[at..at + LANES]);
            }
            let steps = layers.normal.get(simd, at).unit_or(Vec3s::splat(simd, Vec3::Z)) * NORMAL_STEPS;
            (nearest(steps.x) << 21 | (nearest(steps.y) & 0x7FF) << 10 | nearest(steps.z) & 0x3FF)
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
    pub fn owner<S: Simd>(&self, simd: S, at: usize) -> Ints<S> {
        if self.owner.is_empty() { ints(simd, NOTHING) } else { load_ints(simd, &self.owner, at) }
    }

    /// What a pass records at eight pixels under this light, premultiplied, and its alpha.
    #[inline(always)]
    pub fn value<S: Simd>(&self, pass: Pass, at: usize, light: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let (simd, one) = (light.simd(), floats(light.simd(), 1.0));
        let (albedo, alpha) = channels(load_ints(simd, &self.albedo, at));
        let mut colour = match pass {
            Pass::Colour => albedo * light,
            Pass::Albedo => albedo,
            Pass::Normal => return (self.normal(simd, at).unit(), one),
            Pass::Mask | Pass::Depth => {
                return (Vec3s::splat(simd, Vec3::ONE).only(self.owner(simd, at).simd_gt(NOTHING)), one);
            }
        };
        if !self.glow.is_empty() {
            colour += channels(load_ints(simd, &self.glow, at)).0;
        }
        let colour = Vec3s::new(colour.x.min(alpha), colour.y.min(alpha), colour.z.min(alpha));
        (colour * floats(simd, 1.0 / 255.0), alpha * (1.0 / 255.0))
    }
}

#[inline(always)]
fn nearest<S: Simd>(value: Floats<S>) -> Ints<S> {
    (value + floats(value.simd, 0.5).copysign(value)).to_int()
}
