//! The affine map from the picture's pixels to a sprite's texture coordinates.

use crate::math::{DMat2, DVec2, Mat2};
use crate::scene::stage::{Image, Sprite};

/// Sprites extend this fraction of a pixel past their edges, so that rounding leaves no gap between two that touch.
const OVERLAP: f64 = 1e-3;

/// The image is the unit square in uv. A sprite that repeats covers several squares.
pub struct SpriteMapping {
    /// The uv of the first pixel.
    pub first_uv: DVec2,
    /// The derivatives of uv, per pixel across and per pixel down.
    pub duv: DMat2,
    /// The range of uv that the sprite covers.
    pub uv_min: DVec2,
    pub uv_max: DVec2,
    /// Rotates and flips a normal map's x and y into the stage's axes.
    pub normal_transform: Mat2,
    is_nearest: bool,
}

impl SpriteMapping {
    /// `origin` is the first pixel's position and `pixel` is a pixel's size, both in stage units.
    #[inline]
    pub fn new(sprite: &Sprite, origin: DVec2, pixel: DVec2) -> Self {
        let copies =
            if sprite.repeat { DVec2::from(sprite.size) / image_size(&sprite.image) } else { DVec2::ONE };
        let stage_to_uv =
            DMat2::from_diagonal(copies / DVec2::from(sprite.size)) * sprite.orientation().transpose();
        let first_uv = stage_to_uv * (origin - DVec2::from(sprite.position)) + copies / 2.0;
        let (whole, duv) = (
            if sprite.repeat { first_uv.floor() } else { DVec2::ZERO },
            stage_to_uv * DMat2::from_diagonal(pixel),
        );
        let margin = duv.abs() * DVec2::splat(OVERLAP);
        let normal_transform = sprite.orientation()
            * DMat2::from_diagonal(DVec2::new(1.0, if sprite.green_down { 1.0 } else { -1.0 }));
        Self {
            first_uv: first_uv - whole,
            duv,
            uv_min: -whole - margin,
            uv_max: copies - whole + margin,
            normal_transform: normal_transform.as_mat2(),
            is_nearest: sprite.nearest,
        }
    }

    /// The sprite's bounding box on the stage, padded against rounding.
    pub fn bounds(sprite: &Sprite) -> [DVec2; 2] {
        let (centre, half) =
            (DVec2::from(sprite.position), sprite.placement().matrix2.abs() * DVec2::splat(0.501));
        [centre - half, centre + half]
    }

    /// The mip level, possibly fractional, at which a texel of `image` is about one pixel.
    pub fn mip_level(&self, image: &Image) -> f64 {
        let texels = (self.duv.x_axis * image_size(image))
            .length()
            .max((self.duv.y_axis * image_size(image)).length());
        if self.is_nearest || texels < 1.001 {
            0.0
        } else {
            libm::log2(texels).min((image.texture().level_count() - 1) as f64)
        }
    }
}

fn image_size(image: &Image) -> DVec2 {
    DVec2::new(image.width().into(), image.height().into())
}
