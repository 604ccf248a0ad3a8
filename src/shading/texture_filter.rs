//! Trilinear texture filtering (Williams, "Pyramidal Parametrics", 1983), at several points of a long footprint.

use arrayvec::ArrayVec;

use super::options::Grazing;
use super::texture_footprint::{MOST_TAPS, TexelFootprint};
use crate::budget::Budget;
use crate::geometry::{PixelFootprint, UvCoordinates};
use crate::math::functions::log2;
use crate::math::lanes::*;
use crate::math::{Vec3s, prefetch};
use crate::picture::channels;
use crate::texture::{MOST_LEVELS, Minification, Mip, Sampling, TexelSpace, Texture, Wrap};

type Rgba<S> = (Vec3s<S>, Floats<S>);

/// Which texels eight pixels read, and with what weights. It serves every texture of one size and sampling.
pub struct TextureLookup<S: Simd> {
    /// For each point of the row in turn: each level's index, its weight and its taps. Neighbours mostly need the same two
    /// levels, so each is read in all lanes.
    levels: ArrayVec<(usize, Floats<S>, Taps<S>), { MOST_LEVELS * MOST_TAPS as usize }>,
}

/// The four texels around eight points of one level.
#[derive(Clone, Copy)]
struct Taps<S: Simd> {
    /// Of the top left one.
    offsets: [i32; LANES],
    right: Floats<S>,
    down: Floats<S>,
}

impl<S: Simd> TextureLookup<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { levels: ArrayVec::new() }
    }

    /// Whether one lookup serves both.
    #[inline(always)]
    pub fn is_shared_by(a: &Texture, b: &Texture) -> bool {
        (a.width, a.height, a.sampling) == (b.width, b.height, b.sampling)
    }

    #[simd]
    pub fn aim(
        &mut self,
        simd: S,
        texture: &Texture,
        uv: &UvCoordinates<S>,
        (footprint, grazing): (&PixelFootprint<S>, Grazing),
        active: Mask<S>,
    ) {
        let (&Texture { width, height, .. }, last) = (texture, (texture.level_count() - 1) as f32);
        let Sampling { wrap, is_crisp, minification, cutoff } = texture.sampling;
        let (vague, footprint) = (footprint.vague, TexelFootprint::new(footprint, uv, [width, height]));
        let (mut tap_squared, mut point, mut share) =
            (footprint.length_squared, [uv.u.value, uv.v.value], floats(simd, 1.0));
        let mut row = None;
        // The full size of a cut-out is all or nothing, so it cannot be averaged along a row.
        if grazing != Grazing::Blurred && minification == Minification::Trilinear && cutoff.is_none() {
            let lanes = active & footprint.is_narrow();
            if lanes.any_true() {
                tap_squared = lanes.select(footprint.tap_squared(), tap_squared);
            }
            if lanes.any_true() && grazing == Grazing::Filtered {
                let row = row.insert(footprint.row(point, tap_squared, lanes));
                (point, share) = (row.point(0), row.count.recip());
            }
        }
        let mut level = only(tap_squared.simd_gt(1.0), log2(tap_squared) * 0.5).min(last);
        if let Some(lanes) = vague {
            level = lanes.select(level.floor(), level);
        }
        let (mut u, mut v) = (wrapped(point[0], wrap[0]), wrapped(point[1], wrap[1]));
        if is_crisp || minification != Minification::Trilinear {
            let is_enlarged = !footprint.length_squared.simd_gt(1.0);
            let is_nearest = (is_enlarged & Mask::splat(simd, is_crisp))
                | (!is_enlarged & Mask::splat(simd, minification == Minification::Nearest));
            (u, v) = (is_nearest.select(centred(u, width), u), is_nearest.select(centred(v, height), v));
            level = only(Mask::splat(simd, minification == Minification::Trilinear), level);
        }

        let finest = active.select(level, floats(simd, last)).reduce_min() as i32;
        let coarsest = only(active, level).ceil().reduce_max() as i32;
        self.levels.clear();
        for index in finest..coarsest + 1 {
            let weight = (-(level - index as f32).abs() + 1.0).max(0.0);
            if (active & weight.simd_gt(0.0)).any_true() {
                self.levels.push((
                    index as usize,
                    weight * share,
                    Taps::new(texture.size_of(index as usize), u, v),
                ));
            }
        }
        let (Some(row), levels) = (row, self.levels.len()) else { return };
        for step in 1..row.longest {
            let [u, v] = row.point(step);
            let (u, v, goes_on) = (wrapped(u, wrap[0]), wrapped(v, wrap[1]), row.count.simd_gt(step as f32));
            for at in 0..levels {
                let (index, weight) = (self.levels[at].0, only(goes_on, self.levels[at].1));
                if weight.simd_gt(0.0).any_true() {
                    self.levels.push((index, weight, Taps::new(texture.size_of(index), u, v)));
                }
            }
        }
    }

    /// The weight of the levels other than the full size.
    #[inline(always)]
    pub fn shrinkage(&self, simd: S) -> Floats<S> {
        match self.levels.first() {
            Some((0, weight, _)) => -*weight + 1.0,
            _ => floats(simd, 1.0),
        }
    }

    /// Starts to load the texels of the first and the last lane, which share their cache lines with most of the others.
    #[inline(always)]
    pub fn prefetch(&self, simd: S, texture: &Texture, space: TexelSpace) {
        for (index, _, Taps { offsets, .. }) in &self.levels {
            let Some(mip) = texture.made_level(*index, space) else { return };
            for offset in [offsets[0], offsets[LANES - 1]] {
                prefetch(simd, &mip.bytes, offset as usize * mip.channels);
                prefetch(simd, &mip.bytes, offset as usize * mip.channels + mip.stride());
            }
        }
    }

    /// The first `CHANNELS` of red, green, blue and alpha, from 0 to 1. With `DECODES` the texels are sRGB and the colour is
    /// linear. `None` if the texture cannot be decoded.
    #[simd]
    pub fn read<const CHANNELS: usize, const DECODES: bool>(
        &self,
        simd: S,
        texture: &Texture,
        budget: &Budget,
    ) -> Option<Rgba<S>> {
        let space = if DECODES { TexelSpace::Linear } else { TexelSpace::Stored };
        let (mut sum, mut alpha) = (Vec3s::zero(simd), floats(simd, 0.0));
        for &(index, weight, ref taps) in &self.levels {
            let mip = texture.level(index, space, budget)?;
            let texels = taps.fetch(mip);
            // Most of an emissive texture is black, and needs no decoding.
            if DECODES
                && CHANNELS < 4
                && ((texels[0] | texels[1] | texels[2] | texels[3]) << 8_u32).simd_eq(0).all_true()
            {
                continue;
            }
            let texel = taps.mix::<DECODES>(texels);
            sum.x += texel.0.x * weight;
            if CHANNELS > 1 {
                (sum.y, sum.z) = (sum.y + texel.0.y * weight, sum.z + texel.0.z * weight);
            }
            if CHANNELS > 3 {
                alpha += texel.1 * weight;
            }
        }
        Some((
            if DECODES { sum } else { sum * floats(simd, 1.0 / 255.0) },
            if CHANNELS > 3 { alpha / 255.0 } else { alpha },
        ))
    }
}

#[inline(always)]
fn wrapped<S: Simd>(at: Floats<S>, wrap: Wrap) -> Floats<S> {
    saturate(match wrap {
        Wrap::Repeat => at - at.floor(),
        Wrap::Clamp => at,
        Wrap::Mirror => (at - (at * 0.5 + 0.5).floor() * 2.0).abs(),
    })
}

#[inline(always)]
fn centred<S: Simd>(at: Floats<S>, texels: usize) -> Floats<S> {
    ((at * texels as f32).floor().min(texels as f32 - 1.0) + 0.5) / texels as f32
}

/// The colour and alpha from 0 to 255, for coordinates from 0 to 1.
#[inline(always)]
pub fn bilinear<S: Simd>(mip: &Mip, u: Floats<S>, v: Floats<S>) -> Rgba<S> {
    let taps = Taps::new([mip.width, mip.height], u, v);
    taps.mix::<false>(taps.fetch(mip))
}

/// The same for the texels in these columns and rows. One past the last is the first again.
#[inline(always)]
pub fn texels_at<S: Simd>(mip: &Mip, columns: Ints<S>, rows: Ints<S>) -> Rgba<S> {
    let (offsets, mut words) = ((rows + 1) * (mip.width + 2) as i32 + columns + 1, [0; LANES]);
    for (word, offset) in words.iter_mut().zip(*offsets) {
        *word = bytemuck::pod_read_unaligned(&mip.bytes[offset as u32 as usize * mip.channels..][..4]);
    }
    let words = Ints::load_array(columns.simd, words);
    channels(texel_pair((words, words), mip.channels).0)
}

impl<S: Simd> Taps<S> {
    #[inline(always)]
    fn new([width, height]: [usize; 2], u: Floats<S>, v: Floats<S>) -> Self {
        let (x, y) = (u * width as i32 as f32 + 0.5, v * height as i32 as f32 + 0.5);
        let (column, row): (Ints<S>, Ints<S>) = (x.to_int(), y.to_int());
        let (right, down) = (x - column.to_float::<Floats<S>>(), y - row.to_float::<Floats<S>>());
        Self { offsets: *(row * (width + 2) as i32 + column), right, down }
    }

    /// The packed texels: the upper left and right, and the lower left and right.
    #[inline(always)]
    fn fetch(&self, mip: &Mip) -> [Ints<S>; 4] {
        let (simd, mut upper, mut lower) = (self.right.simd, [0_u64; LANES], [0_u64; LANES]);
        // With two slices of one length, a lane needs only one check of its bounds.
        let below = &mip.bytes[mip.stride()..];
        // The narrow types tell the compiler that no sum can overflow.
        let (above, channels) = (&mip.bytes[..below.len()], usize::from(mip.channels as u8));
        for lane in 0..LANES {
            let start = self.offsets[lane] as u32 as usize * channels;
            upper[lane] = bytemuck::pod_read_unaligned(&above[start..start + Mip::PADDING]);
            lower[lane] = bytemuck::pod_read_unaligned(&below[start..start + Mip::PADDING]);
        }
        let [a, b, c, d]: [[i32; LANES]; 4] = bytemuck::cast([upper, lower]);
        let upper = Ints::load_array(simd, a).deinterleave(Ints::load_array(simd, b));
        let lower = Ints::load_array(simd, c).deinterleave(Ints::load_array(simd, d));
        let (upper, lower) = (texel_pair(upper, mip.channels), texel_pair(lower, mip.channels));
        [upper.0, upper.1, lower.0, lower.1]
    }

    /// Alpha is from 0 to 255, and so is the colour unless it is decoded.
    #[inline(always)]
    fn mix<const DECODES: bool>(&self, [a, b, c, d]: [Ints<S>; 4]) -> Rgba<S> {
        let upper = between(unpacked::<S, DECODES>(a), unpacked::<S, DECODES>(b), self.right);
        between(upper, between(unpacked::<S, DECODES>(c), unpacked::<S, DECODES>(d), self.right), self.down)
    }
}

/// The two texels at the start of eight bytes, as RGBA.
#[inline(always)]
fn texel_pair<S: Simd>((low, high): (Ints<S>, Ints<S>), channels: usize) -> (Ints<S>, Ints<S>) {
    const OPAQUE: i32 = 0xFF << 24;
    match channels {
        4 => (low, high),
        3 => (low | OPAQUE, (low >> 24 & 0xFF) | high << 8 | OPAQUE),
        _ => (((low & 0xFF) * 0x01_01_01) | OPAQUE, ((low >> 8 & 0xFF) * 0x01_01_01) | OPAQUE),
    }
}

#[inline(always)]
fn unpacked<S: Simd, const DECODES: bool>(texels: Ints<S>) -> Rgba<S> {
    let (Vec3s { x, y, z }, alpha) = channels(texels);
    (if DECODES { Vec3s::new(decoded(x), decoded(y), decoded(z)) } else { Vec3s::new(x, y, z) }, alpha)
}

/// From an sRGB byte to linear light. The curve is a minimax polynomial that is within 0.06 of a byte, and gives 1 at 255.
#[inline(always)]
fn decoded<S: Simd>(byte: Floats<S>) -> Floats<S> {
    const fn term(coefficient: f64, power: u32) -> f32 {
        (coefficient / 255_u64.pow(power) as f64) as f32
    }
    const TERMS: [f32; 5] = [
        term(0.001_079_45, 0),
        term(0.027_619_78, 1),
        term(0.565_406_49, 2),
        term(0.515_752_77, 3),
        term(-0.109_858_49, 4),
    ];
    let curve = (((byte * TERMS[4] + TERMS[3]) * byte + TERMS[2]) * byte + TERMS[1]) * byte + TERMS[0];
    byte.simd_gt(10.0).select(curve, byte * (1.0 / 255.0 / 12.92))
}

#[inline(always)]
fn between<S: Simd>(from: Rgba<S>, to: Rgba<S>, t: Floats<S>) -> Rgba<S> {
    (from.0 + (to.0 - from.0) * t, from.1 + (to.1 - from.1) * t)
}
