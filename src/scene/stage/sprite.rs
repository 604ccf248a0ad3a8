//! Pictures that lie on the floor.

use super::checks::{OUT_OF_RANGE, are_in_range, require};
use super::image::Image;
use crate::math::{DAffine2, DMat2, DVec2};

/// A picture on the floor. It is flipped, then rotated about its centre.
///
/// ```
/// use rushlight::stage::{Image, Sprite, Stage};
///
/// let mut sprite = Sprite::new(Image::from_rgba(1, 1, &[200, 40, 0, 255])?, [4.0, 4.0]);
/// (sprite.size, sprite.unlit) = ([8.0, 8.0], true);
/// let mut stage = Stage::new(8, 8);
/// stage.sprites.push(sprite);
/// assert_eq!(rushlight::render(&stage.into(), &Default::default())?.to_bytes()[..3], [200, 40, 0]);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its colours and alpha.
    pub image: Image,
    /// A tangent-space normal map, stretched over the image whatever its own size. Without one the sprite is flat.
    pub normal_map: Option<Image>,
    /// Whether green in the normal map means down the picture, as in DirectX, and not up.
    pub green_down: bool,
    /// The position of its centre.
    pub position: [f64; 2],
    /// The width and height; by default the image's.
    pub size: [f64; 2],
    /// Whether the image keeps its own size and tiles the sprite from the top left, instead of being stretched.
    pub repeat: bool,
    /// Degrees, clockwise.
    pub rotation: f64,
    /// Whether it is mirrored left to right, and top to bottom.
    pub flip: [bool; 2],
    /// Whether it is sampled with nearest-neighbour filtering, as for pixel art.
    pub nearest: bool,
    /// Whether it shows its own colours, whatever the light.
    pub unlit: bool,
    /// Whether it blocks light where its alpha is a half or more. One that repeats blocks with its whole rectangle.
    pub casts_shadow: bool,
    /// Its height as a shadow caster; infinite by default.
    pub height: f64,
}

impl Sprite {
    /// The image at its own size, with its centre here.
    pub fn new(image: Image, position: [f64; 2]) -> Self {
        let size = [image.width(), image.height()].map(f64::from);
        Self {
            image,
            normal_map: None,
            green_down: false,
            position,
            size,
            repeat: false,
            rotation: 0.0,
            flip: [false; 2],
            nearest: false,
            unlit: false,
            casts_shadow: false,
            height: f64::INFINITY,
        }
    }

    /// The matrix that flips and then rotates it.
    pub(crate) fn orientation(&self) -> DMat2 {
        // Quarter turns are made exact, so that rotated tiles still touch.
        let exact = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
        let (sine, cosine) = libm::sincos((self.rotation % 360.0).to_radians());
        let [x, y] = self.flip.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        DMat2::from_cols(
            DVec2::new(exact(cosine), exact(sine)) * x,
            DVec2::new(-exact(sine), exact(cosine)) * y,
        )
    }

    /// From the unit square, with the image's top left at the origin, to the stage.
    pub(crate) fn placement(&self) -> DAffine2 {
        let matrix = self.orientation() * DMat2::from_diagonal(self.size.into());
        DAffine2::from_mat2_translation(matrix, DVec2::from(self.position) - matrix * DVec2::splat(0.5))
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        require(
            are_in_range(&self.position) && are_in_range(&self.size) && are_in_range(&[self.rotation]),
            OUT_OF_RANGE,
        )?;
        require(self.size.iter().all(|&side| side > 0.0), "its size must be more than 0")?;
        require(self.height >= 0.0, "its height must be 0 or more")
    }
}
