//! Reading and comparing pixels.

use rushlight::Picture;

/// RGBA, row by row from the top.
pub fn pixels(picture: &Picture) -> Vec<[u8; 4]> {
    picture.to_rgba8().as_chunks().0.to_vec()
}

pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    pixels(picture)[(y * picture.width() + x) as usize]
}

/// The pixel on the view axis, if the width and the height are odd.
pub fn centre(picture: &Picture) -> [u8; 4] {
    pixel(picture, picture.width() / 2, picture.height() / 2)
}

/// Each pixel's column and row, in the order of [`pixels`].
pub fn places(width: u32, height: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

/// How many pixels have a channel that differs by more than the tolerance.
#[track_caller]
pub fn count_differing(a: &[[u8; 4]], b: &[[u8; 4]], tolerance: u8) -> usize {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}

/// Compares the floats too, which show a change of rounding that the bytes would hide.
#[track_caller]
pub fn assert_identical(a: &Picture, b: &Picture, case: &str) {
    assert_eq!(count_differing(&pixels(a), &pixels(b), 0), 0, "pixels differ: {case}");
    let bits = |picture: &Picture| picture.to_linear().into_iter().map(f32::to_bits).collect::<Vec<_>>();
    assert!(bits(a) == bits(b), "floats differ: {case}");
}

/// What a transparent picture looks like on a white page.
pub fn over_white(picture: &Picture) -> Vec<[u8; 4]> {
    let laid = |[red, green, blue, alpha]: [u8; 4]| {
        [red, green, blue, 255]
            .map(|value| (255.0 - f32::from(255 - value) * f32::from(alpha) / 255.0).round() as u8)
    };
    pixels(picture).into_iter().map(laid).collect()
}

/// The peak signal-to-noise ratio between two pictures' colours, in decibels.
pub fn decibels(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    assert_eq!(a.len(), b.len());
    let errors = a.iter().zip(b).flat_map(|(a, b)| (0..3).map(|at| f64::from(a[at].abs_diff(b[at])).powi(2)));
    10.0 * (255.0 * 255.0 * 3.0 * a.len() as f64 / errors.sum::<f64>()).log10()
}
