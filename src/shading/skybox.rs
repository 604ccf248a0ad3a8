//! A cube map that the camera sees where nothing is hit.

use super::options::Grazing;
use super::texture_filter::TextureLookup;
use crate::budget::Budget;
use crate::geometry::{CubeFaces, PixelFootprint};
use crate::math::Mat3;
use crate::math::lanes::*;
use crate::picture::{HALF_STEP, pack};
use crate::texture::Texture;
use crate::visibility::View;

/// Fills a row of the picture with RGBA pixels. `to_cube` takes the scene's axes to the cube map's.
#[simd]
pub fn draw_skybox<S: Simd>(
    simd: S,
    (texture, to_cube, budget): (&Texture, &Mat3, &Budget),
    view: &View,
    y: usize,
    row: &mut [[u8; 4]],
) {
    let (faces, mut lookup) = (CubeFaces::of_size(texture.width, texture.height), TextureLookup::new());
    for (x, pixels) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
        let x = (lane_numbers(simd) + x).to_float::<Floats<S>>() + 0.5;
        let (rays, lanes) = view.warped_rays(x, floats(simd, y as f32 + 0.5));
        let direction = rays.direction.transformed(to_cube);
        let footprint = PixelFootprint::new(direction, direction, floats(simd, view.pixel[1]));
        lookup.aim(
            simd,
            texture,
            &faces.at(direction),
            (&footprint, Grazing::Blurred),
            first_lanes(simd, LANES),
        );
        let Some((colour, _)) = lookup.read::<3, false>(simd, texture, budget) else {
            pixels.fill([0, 0, 0, u8::MAX]);
            continue;
        };
        let packed = pack((colour + floats(simd, HALF_STEP)).only(lanes), floats(simd, 1.0));
        pixels.iter_mut().zip(*packed).for_each(|(pixel, packed)| *pixel = packed.to_ne_bytes());
    }
}
