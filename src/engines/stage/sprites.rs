//! Painting a sprite into a tile.

use super::grid::{Place, TILE, columns_from};
use super::layers::Layers;
use crate::math::lanes::*;
use crate::math::{DMat2, DVec2, Mat3, Vec2, Vec3, Vec3s};
use crate::scene::Mip;
use crate::scene::stage::{Image, Sprite};
use crate::shading::bilinear;

/// Sprites reach this share of a pixel past their edges, so that rounding leaves no gap between two that touch.
const OVERLAP: f64 = 1e-3;

pub fn bounds(sprite: &Sprite) -> [DVec2; 2] {
    let (centre, half) =
        (DVec2::from(sprite.position), sprite.placement().matrix2.abs() * DVec2::splat(0.501));
    [centre - half, centre + half]
}

#[simd]
pub fn paint<S: Simd>(simd: S, sprite: &Sprite, place: &Place, layers: &mut Layers) {
    // From here on the image is the unit square, and a sprite that repeats is several.
    let own_size = DVec2::new(sprite.image.width().into(), sprite.image.height().into());
    let copies = if sprite.repeat { DVec2::from(sprite.size) / own_size } else { DVec2::ONE };
    let to_image = DMat2::from_diagonal(copies / DVec2::from(sprite.size)) * sprite.turn().transpose();
    let first = to_image * (place.first - DVec2::from(sprite.position)) + copies / 2.0;
    let (whole, steps) = (
        if sprite.repeat { first.floor() } else { DVec2::ZERO },
        to_image * DMat2::from_diagonal(place.pixel),
    );
    let margin = steps.abs() * DVec2::splat(OVERLAP);
    let [first, low, high, across, down] =
        [first - whole, -whole - margin, copies - whole + margin, steps.x_axis, steps.y_axis]
            .map(|pair| pair.as_vec2());

    let colours = Reader::new(sprite, &sprite.image, steps);
    let normals = sprite.normal_map.as_ref().map(|map| Reader::new(sprite, map, steps));
    let turn =
        sprite.turn() * DMat2::from_diagonal(DVec2::new(1.0, if sprite.green_down { 1.0 } else { -1.0 }));
    let (turn, up) = (Mat3::from_mat2(turn.as_mat2()), Vec3s::splat(simd, Vec3::Z));
    let [columns, rows] = place.under(bounds(sprite));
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
    fn new(sprite: &Sprite, image: &'a Image, steps: DMat2) -> Self {
        let (levels, size) =
            (&image.texture().levels, DVec2::new(image.width().into(), image.height().into()));
        let texels = (steps.x_axis * size).length().max((steps.y_axis * size).length());
        let is_full_size = sprite.nearest || texels < 1.001;
        let level = if is_full_size { 0.0 } else { libm::log2(texels).min((levels.len() - 1) as f64) };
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
