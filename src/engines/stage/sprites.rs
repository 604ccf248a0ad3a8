//! Compositing a sprite into a tile.

use super::compositor::{Compositor, Paint};
use super::samples::{SampleGrid, TILE, columns_from};
use crate::math::lanes::*;
use crate::math::{Mat3, Vec2, Vec3, Vec3s};
use crate::scene::stage::{Image, Sprite};
use crate::shading::{bilinear, texels_at};
use crate::stage_setup::SpriteMapping;
use crate::texture::{Mip, TexelSpace};

#[simd]
pub fn paint<S: Simd>(simd: S, sprite: &Sprite, grid: &SampleGrid, compositor: &mut Compositor) {
    let mapping = SpriteMapping::new(sprite, grid.first, grid.pixel);
    let [first, low, high, across, down] =
        [mapping.first_uv, mapping.uv_min, mapping.uv_max, mapping.duv.x_axis, mapping.duv.y_axis]
            .map(|pair| pair.as_vec2());
    let colours = ImageSampler::new(sprite, &sprite.image, &mapping);
    let normals = sprite.normal_map.as_ref().map(|map| ImageSampler::new(sprite, map, &mapping));
    let glows = sprite.emission_map.as_ref().map(|map| ImageSampler::new(sprite, map, &mapping));
    let (tint, layer, gloss) = (Vec3::from(sprite.tint) * sprite.opacity, sprite.layer, sprite.gloss);
    let (normal_transform, up) = (Mat3::from_mat2(mapping.normal_transform), Vec3s::splat(simd, Vec3::Z));
    let [columns, rows] = grid.under(SpriteMapping::bounds(sprite));
    for row in rows {
        let start = first + down * row as f32;
        for column in columns.clone().step_by(LANES) {
            let (u, v) = (
                columns_from(simd, column) * across.x + start.x,
                columns_from(simd, column) * across.y + start.y,
            );
            let inside = u.simd_ge(low.x) & u.simd_le(high.x) & v.simd_ge(low.y) & v.simd_le(high.y);
            if !inside.any_true() {
                continue;
            }
            let (u, v) = if sprite.repeat { (u - u.floor(), v - v.floor()) } else { (u, v) };
            let (colour, alpha) = colours.sample(simd, u, v);
            if !(inside & alpha.simd_gt(0.0)).any_true() {
                continue;
            }
            let (at, colour, alpha) =
                (row * TILE + column, colour.only(inside) * tint, only(inside, alpha) * sprite.opacity);
            let mut normal = up;
            if let (Some(normals), false) = (&normals, sprite.unlit) {
                let (texel, weight) = normals.sample(simd, u, v);
                // Decodes 2 × texel − 1, for a premultiplied texel.
                normal = (texel + texel - weight).transformed(&normal_transform).unit_or(up);
            }
            match sprite.additive {
                true => compositor.add(at, colour, !sprite.unlit),
                false => compositor.blend_over(
                    at,
                    Paint { colour, alpha, normal: (!sprite.unlit).then_some(normal), layer, gloss },
                ),
            }
            if let Some(glows) = &glows {
                compositor.add(at, glows.sample(simd, u, v).0 * alpha, false);
            }
        }
    }
}

/// A trilinear sampler: the two mip levels nearest to a sprite's scale, each with its weight.
struct ImageSampler<'a> {
    levels: [(&'a Mip, f32); 2],
    is_nearest: bool,
    repeats: bool,
}

impl<'a> ImageSampler<'a> {
    fn new(sprite: &Sprite, image: &'a Image, mapping: &SpriteMapping) -> Self {
        let (level, mip) = (mapping.mip_level(image), |index: f64| {
            image.texture().level_from_texels(index as usize, TexelSpace::Stored)
        });
        let blend = level.fract() as f32;
        let levels = [(mip(level), 1.0 - blend), (mip(level.ceil()), blend)];
        Self { levels, is_nearest: sprite.nearest, repeats: sprite.repeat }
    }

    /// The premultiplied colour and the alpha.
    #[simd]
    fn sample<S: Simd>(&self, simd: S, u: Floats<S>, v: Floats<S>) -> (Vec3s<S>, Floats<S>) {
        let (mut colour, mut alpha) = (Vec3s::zero(simd), floats(simd, 0.0));
        for (mip, weight) in self.levels {
            if weight > 0.0 {
                let size = Vec2::new(mip.width as f32, mip.height as f32);
                let texel = match self.is_nearest {
                    true => texels_at(mip, self.index(u, size.x), self.index(v, size.y)),
                    false => bilinear(mip, self.address(u, size.x), self.address(v, size.y)),
                };
                colour += texel.0 * floats(simd, weight / 255.0);
                alpha += texel.1 * (weight / 255.0);
            }
        }
        (colour, alpha)
    }

    /// A sample on the border between two texels takes the later one, however its place was rounded.
    #[inline(always)]
    fn index<S: Simd>(&self, at: Floats<S>, texels: f32) -> Ints<S> {
        (saturate(at) * texels + 1e-3).min(if self.repeats { texels } else { texels - 1.0 }).to_int()
    }

    /// Clamps a coordinate to the edge, unless the image repeats.
    #[inline(always)]
    fn address<S: Simd>(&self, at: Floats<S>, texels: f32) -> Floats<S> {
        let at = saturate(at);
        if self.repeats { at } else { at.max(0.5 / texels).min(1.0 - 0.5 / texels) }
    }
}
