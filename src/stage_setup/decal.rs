//! How a sprite's image lies on the picture.

use crate::math::{DMat2, DVec2, Mat2};
use crate::scene::stage::{Image, Sprite};

/// Sprites reach this share of a pixel past their edges, so that rounding leaves no gap between two that touch.
const OVERLAP: f64 = 1e-3;

/// The image is the unit square, and a sprite that repeats is several.
pub struct Decal {
    /// Where the first pixel lies.
    pub first: DVec2,
    /// From a pixel to the next across, and to the next down.
    pub steps: DMat2,
    pub low: DVec2,
    pub high: DVec2,
    /// From a normal map's tilt to the stage's.
    pub turn: Mat2,
    is_crisp: bool,
}

impl Decal {
    /// The first pixel's place and every pixel's sides are on the stage.
    #[inline]
    pub fn new(sprite: &Sprite, first: DVec2, pixel: DVec2) -> Self {
        let copies =
            if sprite.repeat { DVec2::from(sprite.size) / size_of(&sprite.image) } else { DVec2::ONE };
        let to_image = DMat2::from_diagonal(copies / DVec2::from(sprite.size)) * sprite.turn().transpose();
        let first = to_image * (first - DVec2::from(sprite.position)) + copies / 2.0;
        let (whole, steps) =
            (if sprite.repeat { first.floor() } else { DVec2::ZERO }, to_image * DMat2::from_diagonal(pixel));
        let margin = steps.abs() * DVec2::splat(OVERLAP);
        let turn =
            sprite.turn() * DMat2::from_diagonal(DVec2::new(1.0, if sprite.green_down { 1.0 } else { -1.0 }));
        Self {
            first: first - whole,
            steps,
            low: -whole - margin,
            high: copies - whole + margin,
            turn: turn.as_mat2(),
            is_crisp: sprite.nearest,
        }
    }

    /// On the stage.
    pub fn bounds(sprite: &Sprite) -> [DVec2; 2] {
        let (centre, half) =
            (DVec2::from(sprite.position), sprite.placement().matrix2.abs() * DVec2::splat(0.501));
        [centre - half, centre + half]
    }

    /// The mip level of one of its images that suits the pixels. It may lie between two.
    pub fn level(&self, image: &Image) -> f64 {
        let texels =
            (self.steps.x_axis * size_of(image)).length().max((self.steps.y_axis * size_of(image)).length());
        if self.is_crisp || texels < 1.001 {
            0.0
        } else {
            libm::log2(texels).min((image.texture().levels.len() - 1) as f64)
        }
    }
}

fn size_of(image: &Image) -> DVec2 {
    DVec2::new(image.width().into(), image.height().into())
}
