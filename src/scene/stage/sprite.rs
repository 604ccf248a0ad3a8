//! Pictures that lie on the floor.

use std::borrow::Cow;

use super::camera::rotation;
use super::checks::{OUT_OF_RANGE, are_in_range, check_look, check_standing, require};
use super::image::Image;
use crate::math::{DAffine2, DMat2, DVec2};
use crate::scene::time::Time;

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
    /// If that is infinite, light fades out over this distance into it. By default it does not fade.
    pub depth: f64,
    /// From 0 to 63. Higher layers lie on top, and lights can pick layers to reach or to ignore.
    pub layer: u8,
    /// The part of the image that it shows: left, top, width and height, in the image's pixels. Its maps are cut alike.
    pub rect: Option<[u32; 4]>,
    /// How many such rectangles it shows in turn. Each lies to the right of the last, or at the left of the next row.
    pub frames: u32,
    /// How many of those it shows in a second; 10 by default.
    pub rate: f64,
    /// Multiplies its colours.
    pub tint: [f32; 3],
    /// Multiplies its alpha.
    pub opacity: f32,
    /// Whether its colours add to what lies under it, as a flame's do, instead of covering that.
    pub additive: bool,
    /// Colours that it shows on top of its lit ones, even in the dark. It is stretched as the normal map is.
    pub emission_map: Option<Image>,
    /// The strength of its highlights, from 0 to 1.
    pub gloss: f32,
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
            depth: f64::INFINITY,
            layer: 0,
            rect: None,
            frames: 1,
            rate: 10.0,
            tint: [1.0; 3],
            opacity: 1.0,
            additive: false,
            emission_map: None,
            gloss: 0.0,
        }
    }

    /// A [rectangle](Self::rect) of a sheet at its own size, with its centre here.
    pub fn from_sheet(sheet: Image, rect: [u32; 4], position: [f64; 2]) -> Self {
        Self { rect: Some(rect), size: [rect[2], rect[3]].map(f64::from), ..Self::new(sheet, position) }
    }

    /// A picture that is one row of so many [frames](Self::frames), with its centre here.
    pub fn from_strip(strip: Image, frames: u32, position: [f64; 2]) -> Self {
        let rect = [0, 0, strip.width() / frames.max(1), strip.height()];
        Self { frames, ..Self::from_sheet(strip, rect, position) }
    }

    /// The same as it looks at this time, with pictures that it shows whole.
    pub(crate) fn at(&self, time: Time) -> Cow<'_, Self> {
        let frame = || (time.wrapped(self.rate, self.frames.into()) + 1e-9) as u32 % self.frames;
        let Some(rect) = self.rect.map(|rect| self.rect_of(frame(), rect).map(|number| number as u32)) else {
            return Cow::Borrowed(self);
        };
        let cut = |map: &Option<Image>| Some(map.as_ref()?.part_like(&self.image, rect));
        let (image, normal_map, emission_map) =
            (self.image.part(rect), cut(&self.normal_map), cut(&self.emission_map));
        Cow::Owned(Self { image, normal_map, emission_map, rect: None, frames: 1, ..self.clone() })
    }

    pub(crate) fn rect_of(&self, frame: u32, rect: [u32; 4]) -> [u64; 4] {
        let ([left, top, width, height], frame) = (rect.map(u64::from), u64::from(frame));
        let (in_row, place) = (
            (u64::from(self.image.width()).saturating_sub(left % width) / width).max(1),
            left / width + frame,
        );
        [left % width + place % in_row * width, top + place / in_row * height, width, height]
    }

    /// The matrix that flips and then rotates it.
    pub(crate) fn orientation(&self) -> DMat2 {
        let (turn, [x, y]) =
            (rotation(self.rotation), self.flip.map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }));
        DMat2::from_cols(turn.x_axis * x, turn.y_axis * y)
    }

    /// From the unit square, with the image's top left at the origin, to the stage.
    pub(crate) fn placement(&self) -> DAffine2 {
        let matrix = self.orientation() * DMat2::from_diagonal(self.size.into());
        DAffine2::from_mat2_translation(matrix, DVec2::from(self.position) - matrix * DVec2::splat(0.5))
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        require(
            are_in_range(&self.position) && are_in_range(&self.size) && are_in_range(&[self.rotation]),
            OUT_OF_RANGE,
        )?;
        require(self.size.iter().all(|&side| side > 0.0), "its size must be more than 0")?;
        check_standing(self.layer, self.depth)?;
        check_look(self.tint, self.opacity, self.gloss)?;
        require(
            self.frames > 0 && (0.0..=1e6).contains(&self.rate),
            "it needs a frame, and a rate from 0 to a million",
        )?;
        let is_within = |rect @ [_, _, width, height]: [u32; 4]| {
            let last = || self.rect_of(self.frames - 1, rect);
            let ends = |[left, top, width, height]: [u64; 4]| {
                left + width <= self.image.width().into() && top + height <= self.image.height().into()
            };
            width > 0 && height > 0 && ends(rect.map(u64::from)) && ends(last())
        };
        require(
            self.rect.map_or(self.frames == 1, is_within),
            "each of its frames needs a rectangle within its picture",
        )?;
        require(self.height >= 0.0, "its height must be 0 or more")
    }
}
