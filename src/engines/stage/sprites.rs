//! Painting a sprite into a tile.

use super::layers::Layers;
use super::place::{Place, TILE, columns_from};
use crate::math::lanes::*;
use crate::math::{Mat3, Vec2, Vec3, Vec3s};
use crate::scene::Mip;
use crate::scene::stage::{Image, Sprite};
use crate::shading::bilinear;
use crate::stage_setup::Decal;

#[simd]
pub fn paint<S: Simd>(simd: S, sprite: &Sprite, place: &Place, layers: &mut Layers) {
    let decal = Decal::new(sprite, place.first, place.pixel);
    let [first, low, high, across, down] =
        [decal.first, decal.low, decal.high, decal.steps.x_axis, decal.steps.y_axis]
            .map(|pair| pair.as_vec2());
    let colours = Reader::new(sprite, &sprite.image, &decal);
    let normals = sprite.normal_map.as_ref().map(|map| Reader::new(sprite, map, &decal));
    let (turn, up) = (Mat3::from_mat2(decal.turn), Vec3s::splat(simd, Vec3::Z));
    let [columns, rows] = place.under(Decal::bounds(sprite));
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
            let (colour, alpha) = colours.read(simd, u, v);
            if !(inside & alpha.simd_gt(0.0)).any_true() {
                continue;
            }
            let mut normal = up;
            if let (Some(normals), false) = (&normals, sprite.unlit) {
                let (tilt, weight) = normals.read(simd, u, v);
                normal = (tilt + tilt - weight).transformed(&turn).unit_or(up);
            }
            layers.cover(
                row * TILE + column,
                colour.only(inside),
                only(inside, alpha),
                (!sprite.unlit).then_some(normal),
            );
        }
    }
}

/// The one or two sizes of an image that suit a sprite, each with its weight.
struct Reader<'a> {
    levels: [(&'a Mip, f32); 2],
    is_crisp: bool,
    repeats: bool,
}

impl<'a> Reader<'a> {
    fn new(sprite: &Sprite, image: &'a Image, decal: &Decal) -> Self {
        let (levels, level) = (&image.texture().levels, decal.level(image));
        let share = level.fract() as f32;
        let levels = [(&levels[level as usize], 1.0 - share), (&levels[level.ceil() as usize], share)];
        Self { levels, is_crisp: sprite.nearest, repeats: sprite.repeat }
    }

    /// The premultiplied colour and the alpha.
    #[simd]
    fn read<S: Simd>(&self, simd: S, u: Floats<S>, v: Floats<S>) -> (Vec3s<S>, Floats<S>) {
        let (mut colour, mut alpha) = (Vec3s::zero(simd), floats(simd, 0.0));
        for (mip, weight) in self.levels {
            if weight > 0.0 {
                let size = Vec2::new(mip.width as f32, mip.height as f32);
                let texel = bilinear(mip, self.settle(u, size.x), self.settle(v, size.y));
                colour += texel.0 * floats(simd, weight / 255.0);
                alpha += texel.1 * (weight / 255.0);
            }
        }
        (colour, alpha)
    }

    /// Moves a coordinate to its texel's centre if texels are crisp, and off the border unless the image repeats.
    #[inline(always)]
    fn settle<S: Simd>(&self, at: Floats<S>, texels: f32) -> Floats<S> {
        let at = saturate(if self.is_crisp { ((at * texels + 1e-3).floor() + 0.5) / texels } else { at });
        if self.repeats { at } else { at.max(0.5 / texels).min(1.0 - 0.5 / texels) }
    }
}
