//! How two pictures differ.

use super::{Encoding, Picture};
use crate::error::{Error, Result};

/// The result of [`Picture::compare`].
///
/// ```
/// use rushlight::{Picture, PictureFormat, Scene, Settings};
///
/// let picture = rushlight::render(&Scene::open("demo:cube")?, &Settings::default().size(40, 30))?;
/// let saved = Picture::from_file("cube.png", &picture.encode(PictureFormat::Png)?)?;
/// assert_eq!(picture.compare(&saved, 0.0)?.pixels, 0);
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// How many pixels have a channel that differs by more than the tolerance.
    pub pixels: u64,
    /// The largest difference in any channel, in 255ths.
    pub largest: f32,
    /// The first picture dimmed to grey, with those pixels in red to yellow by how much they differ.
    pub picture: Picture,
}

impl Picture {
    /// Compares two pictures of one size, allowing each channel to differ by `tolerance` 255ths.
    ///
    /// Pictures are compared as bytes. If neither holds display colours (they are depths, normals or
    /// files of floats), they are compared as floats.
    pub fn compare(&self, other: &Picture, tolerance: f32) -> Result<Difference> {
        if (self.width, self.height) != (other.width, other.height) {
            let [a, b] = [self, other].map(|picture| format!("{}x{}", picture.width, picture.height));
            return Err(Error::settings(format!("the pictures differ in size: {a} and {b}")));
        }
        if tolerance.is_nan() || tolerance < 0.0 {
            return Err(Error::settings(format!("the tolerance must be 0 or more, not {tolerance}")));
        }
        let shown = self.to_rgba8();
        let deltas: Vec<f32> = if self.encoding != Encoding::Display && other.encoding != Encoding::Display {
            self.float_pixels().zip(other.float_pixels()).map(|(a, b)| max_delta(a, b) * 255.0).collect()
        } else {
            let other = other.to_rgba8();
            let pairs = shown.as_chunks().0.iter().zip(other.as_chunks().0);
            pairs.map(|(a, b): (&[u8; 4], &[u8; 4])| max_delta(a.map(f32::from), b.map(f32::from))).collect()
        };
        let mark = |(&delta, shown): (&f32, &[u8])| match delta > tolerance {
            true => [1.0, (delta / 128.0).min(1.0), 0.0],
            false => [f32::from(shown[1]) / 255.0 * 0.3; 3],
        };
        let marked = deltas.iter().zip(shown.chunks_exact(4)).flat_map(mark).collect();
        Ok(Difference {
            pixels: deltas.iter().filter(|&&delta| delta > tolerance).count() as u64,
            largest: deltas.iter().copied().fold(0.0, f32::max),
            picture: Picture::new((self.width, self.height), 3, Encoding::Display, marked),
        })
    }

    fn float_pixels(&self) -> impl Iterator<Item = [f32; 4]> {
        let pixels = self.values.chunks_exact(self.encoding.cells(self.channels));
        pixels.map(|pixel| match pixel[..self.channels] {
            [id] if self.encoding == Encoding::Id => [id.to_bits() as f32; 4],
            [x, y] => [x, y, 0.0, 1.0],
            [r, g, b, a] => [r, g, b, a],
            [r, g, b] => [r, g, b, 1.0],
            _ => [pixel[0], pixel[0], pixel[0], 1.0],
        })
    }
}

/// The largest difference in any channel. A NaN differs infinitely from any number.
fn max_delta(a: [f32; 4], b: [f32; 4]) -> f32 {
    let channel = |(a, b): (f32, f32)| if a.is_nan() != b.is_nan() { f32::INFINITY } else { (a - b).abs() };
    a.into_iter().zip(b).map(channel).fold(0.0, f32::max)
}
