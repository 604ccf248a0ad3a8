//! Trilinear texture filtering (Williams, "Pyramidal Parametrics", 1983).

use crate::geometry::{PixelFootprint, UvCoordinates};
use crate::math::Vec3s;
use crate::math::functions::log2;
use crate::math::lanes::*;
use crate::picture::channels;
use crate::scene::{Mip, Sampling, Texture, Wrap};

/// Where eight pixels lie on a texture, whose width and height count as 1.
#[derive(Clone, Copy)]
pub struct TextureLookup<S: Simd> {
    uv: [Floats<S>; 2],
    /// The squares of the pixels' extents, across and down.
    extents: [Floats<S>; 2],
    active: Mask<S>,
}

impl<S: Simd> TextureLookup<S> {
    #[inline(always)]
    pub fn new(
        UvCoordinates { u, v }: &UvCoordinates<S>,
        footprint: &PixelFootprint<S>,
        active: Mask<S>,
    ) -> Self {
        let extents = [footprint.extent_squared(u.gradient), footprint.extent_squared(v.gradient)];
        Self { uv: [u.value, v.value], extents, active }
    }

    /// The trilinear colour from 0 to 1, and the alpha if it is asked for.
    #[simd]
    pub fn read<const HAS_ALPHA: bool>(&self, simd: S, texture: &Texture) -> Rgba<S> {
        let (full, last) = (&texture.levels[0], (texture.levels.len() - 1) as f32);
        let [wide, tall] = [full.width, full.height].map(|side| (side * side) as f32);
        let (across, down) = (self.extents[0] * wide, self.extents[1] * tall);
        let texels_squared = across.simd_gt(down).select(across, down);
        let level = only(texels_squared.simd_gt(1.0), log2(texels_squared) * 0.5).min(last);
        let Sampling { wrap, is_crisp } = texture.sampling;
        let (mut u, mut v) = (wrapped(self.uv[0], wrap[0]), wrapped(self.uv[1], wrap[1]));
        if is_crisp {
            (u, v) = (
                level.simd_eq(0.0).select(centred(u, full.width), u),
                level.simd_eq(0.0).select(centred(v, full.height), v),
            );
        }

        // Neighbours mostly need the same two levels, so each level is read in all lanes.
        let finest = self.active.select(level, floats(simd, last)).reduce_min() as usize;
        let coarsest = only(self.active, level).ceil().reduce_max() as usize;
        let (mut sum, mut alpha) = (Vec3s::zero(simd), floats(simd, 0.0));
        for index in finest..coarsest + 1 {
            let weight = (-(level - index as f32).abs() + 1.0).max(0.0);
            if (self.active & weight.simd_gt(0.0)).any_true() {
                let texel = bilinear(&texture.levels[index], u, v);
                sum += texel.0 * weight;
                if HAS_ALPHA {
                    alpha += texel.1 * weight;
                }
            }
        }
        (sum * floats(simd, 1.0 / 255.0), alpha / 255.0)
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
    let (simd, stride) = (u.simd, mip.width + 2);
    let (x, y) = (u * mip.width as f32 + 0.5, v * mip.height as f32 + 0.5);
    let (column, row): (Ints<S>, Ints<S>) = (x.to_int(), y.to_int());
    let (right, down) = (x - column.to_float::<Floats<S>>(), y - row.to_float::<Floats<S>>());
    let (offsets, mut upper, mut lower) = (*(row * stride as i32 + column), [0_u64; LANES], [0_u64; LANES]);
    for lane in 0..LANES {
        let texels = &mip.texels[offsets[lane] as u32 as usize..][..stride + 2];
        upper[lane] = bytemuck::cast([texels[0], texels[1]]);
        lower[lane] = bytemuck::cast([texels[stride], texels[stride + 1]]);
    }
    between(between_pairs(simd, upper, right), between_pairs(simd, lower, right), down)
}

type Rgba<S> = (Vec3s<S>, Floats<S>);

#[inline(always)]
fn between_pairs<S: Simd>(simd: S, pairs: [u64; LANES], t: Floats<S>) -> Rgba<S> {
    let [first, second]: [[i32; LANES]; 2] = bytemuck::cast(pairs);
    let (left, right) = Ints::load_array(simd, first).deinterleave(Ints::load_array(simd, second));
    between(channels(left), channels(right), t)
}

#[inline(always)]
fn between<S: Simd>(from: Rgba<S>, to: Rgba<S>, t: Floats<S>) -> Rgba<S> {
    (from.0 + (to.0 - from.0) * t, from.1 + (to.1 - from.1) * t)
}
