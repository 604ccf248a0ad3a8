//! How far away the surfaces are, for what is drawn in front of them.

use std::ops::Range;

/// A depth for each pixel of a part of the picture, row by row. It is 0 where there is no surface.
#[derive(Default)]
pub struct SurfaceDepths {
    pub pixels: [Range<usize>; 2],
    pub values: Vec<f32>,
}

impl SurfaceDepths {
    /// It is infinite where there is no surface, and outside the part.
    #[inline]
    pub fn at(&self, x: isize, y: isize) -> f32 {
        let ([columns, rows], x, y) = (&self.pixels, x.cast_unsigned(), y.cast_unsigned());
        let is_within = columns.contains(&x) && rows.contains(&y);
        match is_within.then(|| self.values[(y - rows.start) * columns.len() + x - columns.start]) {
            Some(depth) if depth > 0.0 => depth,
            _ => f32::INFINITY,
        }
    }

    /// The same, but a pixel that a surface may cover in part takes the depth of its nearest neighbour.
    pub fn near(&self, x: isize, y: isize) -> f32 {
        let around =
            || (0..9).map(|step| self.at(x + step % 3 - 1, y + step / 3 - 1)).fold(f32::INFINITY, f32::min);
        Some(self.at(x, y)).filter(|depth| depth.is_finite()).unwrap_or_else(around)
    }
}
